"""Reduce one answer to the few numbers that its likelihood needs."""

from dataclasses import dataclass

import numpy as np

from inquire_ros.learning.answer_models import BOLTZMANN_DRAWS, NUDGE_REACH, chance_of_rank
from inquire_ros.learning.boltzmann import logistic
from inquire_ros.learning.queries import Answered, Array
from inquire_ros.learning.scaling import standard_scores, standardise

_CLOSE_RIVALS = 80
_OTHER_RIVALS = 48
_PROBES = 128  # directions tried in picking them
_SETS_OF_TRIES = 16
# A wider step favours directions in which the best candidates stand far apart.
_WIDTH = 0.095


@dataclass(frozen=True)
class Rivals:
    """The candidates that a teacher's own trajectory should beat."""

    leads: Array  # (rivals, d): each one's features less the answer's
    stands_for: Array  # (rivals,): how many candidates each represents
    tried: Array  # (sets, rivals): how many of those are in each plausible set of tries
    share_tried: float  # the chance that a set holds any one candidate
    rows: Array  # (rivals,): where each is among all the candidates that differ from the answer
    count: int
    width: float  # the lead, in spreads of the reward, at which a rival counts fully as better


@dataclass(frozen=True)
class Clue:
    """One answer in standardised features. For a direction w, |root @ w| is the reward's spread."""

    kind: str
    root: Array
    contrast: Array  # chosen less rejected, or for a binary query the one shown
    sign: float = 1.0  # -1 for "bad"
    shown: Array | None = None
    rivals: Rivals | None = None
    detours: Array | None = None  # how much further each rival is from what was shown, in spreads
    nudge_odds: float = 1.0  # how much likelier a nudge is to end this near than a random answer


def read_clue(answered: Answered, scale: Array) -> Clue | None:
    """None if the answer says nothing: a pass, or a choice among identical things."""
    query, answer = answered.query, answered.answer
    if answer is None:
        return None
    rows = standardise(query.features, query.features, scale)
    shown = rows[query.options]
    if query.kind in ("preference", "binary"):
        if not rows.any():
            return None
        if query.kind == "binary":
            return Clue(query.kind, _root(rows), shown[0], 1.0 if answer else -1.0)
        return Clue(query.kind, _root(rows), shown[answer] - shown[1 - answer])
    own = standardise(np.asarray(answer), query.features, scale)
    others = rows[(rows != own).any(axis=1)]
    if not len(others) or (query.kind == "correction" and (own == shown[0]).all()):
        return None
    if not rows.any():
        rows = np.stack([own, -own]) / 2
    root = _root(rows)
    rivals = _pick_rivals(own, others, rows, root)
    if query.kind == "demonstration":
        return Clue(query.kind, root, own, rivals=rivals)

    # One nudge in five may end anywhere: features only hint at how far apart trajectories are.
    distances, moved = np.linalg.norm(others - shown[0], axis=1), np.linalg.norm(own - shown[0])
    nearer = np.count_nonzero((distances > 0) & (distances < moved))
    near = chance_of_rank(np.array(nearer), len(others), np.array(1 / NUDGE_REACH))
    return Clue(
        query.kind,
        root,
        own - shown[0],
        shown=shown[0],
        rivals=rivals,
        detours=(distances[rivals.rows] - moved) / np.linalg.norm(root),
        nudge_odds=0.8 * float(near) * (len(others) + 1) + 0.2,
    )


def _root(rows: Array) -> Array:
    wide = rows.astype(np.float64)
    values, vectors = np.linalg.eigh(wide.T @ wide / len(rows))
    return (vectors * np.sqrt(np.maximum(values, 0)) @ vectors.T).astype(np.float32)


def _pick_rivals(own: Array, others: Array, rows: Array, root: Array) -> Rivals:
    """Keep the candidates that compete where the answer is plausible, and a sample of the rest."""
    rng = np.random.default_rng(0)
    whiten = np.linalg.pinv(root.astype(np.float64), rcond=1e-3)
    toward = whiten @ own
    noise = rng.normal(size=(_PROBES, len(own))) / np.sqrt(len(own))
    probes = toward / (np.linalg.norm(toward) + 1e-12) + noise * rng.uniform(0.2, 2, (_PROBES, 1))
    scores = standard_scores(probes @ whiten, np.vstack([own, others]))
    beats = logistic((scores[:, 1:] - scores[:, :1]) / np.float32(0.2))
    plausible = 1 / (3 + beats.sum(axis=1)) ** 2

    # Ranks are counted softly, over a width that suits how thinly the best candidates are spread.
    top = np.sort(scores, axis=1)[:, ::-1]
    tail = top[:, : min(3, len(others))].mean(axis=1) - top[:, min(30, len(others))]
    width = np.clip(_WIDTH * (plausible @ tail) / plausible.sum(), 0.006, 0.8)

    order = np.argsort(-(plausible @ beats), kind="stable")
    edges = np.arange(len(order) + 1)
    if len(order) > _CLOSE_RIVALS + _OTHER_RIVALS:
        # Each of the rest stands for a band of like ones, the wider the less they compete.
        bands = np.geomspace(_CLOSE_RIVALS, len(order), _OTHER_RIVALS + 1).round().astype(int)
        edges = np.union1d(edges[:_CLOSE_RIVALS], bands)
    order, stands_for = order[(edges[:-1] + edges[1:]) // 2], np.diff(edges).astype(np.float32)

    share = BOLTZMANN_DRAWS / (BOLTZMANN_DRAWS + len(others))
    # The sets differ between answers, or their small errors would add up.
    tried = _sets_of_tries(share * stands_for, np.random.default_rng(order[0]))
    return Rivals(others[order] - own, stands_for, tried, share, order, len(others), float(width))


def _sets_of_tries(expected: Array, rng: np.random.Generator) -> Array:
    """(sets, rivals) counts, whose mean for each rival is as near `expected` as the sets allow."""
    turns = rng.permuted(np.indices((_SETS_OF_TRIES, len(expected)))[0], axis=0)
    offsets = (turns + rng.random(len(expected))) / _SETS_OF_TRIES
    return np.floor(expected + offsets).astype(np.float32)
