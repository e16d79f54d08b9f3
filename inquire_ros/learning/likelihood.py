"""The likelihood of all answers for a direction, with the teacher's traits summed out.

Each answer's likelihood is given relative to that of a random answer. Arrays keep the particles
on the last axis.
"""

from collections.abc import Sequence

import numpy as np

from inquire_ros.learning.answer_models import (
    CORRECTION_RATIONALITY,
    LAPSE,
    TRAITS,
    chance_good,
    chance_of_rank,
    draws_among_better,
    with_lapses,
)
from inquire_ros.learning.boltzmann import logistic
from inquire_ros.learning.clues import Clue, Rivals
from inquire_ros.learning.queries import KINDS, Array


def log_sum_exp(values: Array, axis: int) -> Array:
    """log(sum(exp(values))). SciPy's is slow to import and to call."""
    peak = values.max(axis=axis, keepdims=True)
    return np.log(np.exp(values - peak).sum(axis=axis)) + peak.squeeze(axis)


class Likelihood:
    """Clues stacked by kind, to be scored for many directions at once."""

    def __init__(self, clues: Sequence[Clue]) -> None:
        self._count = len(clues)
        self._positions = {
            kind: np.array(at)
            for kind in KINDS
            if (at := [i for i, clue in enumerate(clues) if clue.kind == kind])
        }
        self._clues = {kind: [clues[i] for i in at] for kind, at in self._positions.items()}
        self._roots = {k: np.vstack([c.root for c in group]) for k, group in self._clues.items()}
        self._contrasts = {
            kind: np.stack([clue.contrast for clue in group]) for kind, group in self._clues.items()
        }

    def before_and_after(self, directions: Array, known: int) -> tuple[Array, Array]:
        """The log-likelihood of the first `known` clues, and of them all."""
        terms = self._terms(directions)
        before = {kind: term[self._positions[kind] < known].sum(0) for kind, term in terms.items()}
        after = {kind: term.sum(axis=0) for kind, term in terms.items()}
        size = len(directions)
        return log_sum_exp(_by_lapse(before, size), 0), log_sum_exp(_by_lapse(after, size), 0)

    def draw_traits(self, directions: Array, rng: np.random.Generator) -> Array:
        """One draw of the teacher for each direction, in the order of TRAIT_NAMES."""
        size = len(directions)
        totals = {kind: term.sum(axis=0) for kind, term in self._terms(directions).items()}

        def draw(log_chances: Array) -> Array:
            return (log_chances + rng.gumbel(size=(len(log_chances), size))).argmax(axis=0)

        lapse = draw(_by_lapse(totals, size))
        columns = [LAPSE.levels[lapse]]
        for kind, trait in TRAITS.items():
            fit = totals[kind][lapse, :, np.arange(size)].T if kind in totals else 0
            columns.append(trait.levels[draw(trait.log_prior[:, None] + fit)])
        return np.hstack(columns)

    def chances_of_mistake(self, directions: Array) -> Array:
        """For each clue, the posterior chance that it was a lapse and not meant."""
        terms = self._terms(directions)
        totals = {kind: term.sum(axis=0) for kind, term in terms.items()}
        by_lapse = _by_lapse(totals, len(directions))
        by_lapse -= log_sum_exp(by_lapse, 0)
        chances = np.zeros(self._count)
        for kind, term in terms.items():
            joint = totals[kind] + TRAITS[kind].log_prior[:, None]
            joint += (by_lapse - log_sum_exp(joint, 1))[:, None]
            lapsed = np.exp(joint - term) * LAPSE.levels[:, :, None]
            chances[self._positions[kind]] = lapsed.sum(axis=(1, 2)).mean(axis=1)
        return chances

    def _terms(self, directions: Array) -> dict[str, Array]:
        """Log-likelihoods by kind, as (clues, lapse levels, trait levels, particles)."""
        columns = np.ascontiguousarray(directions.T, dtype=np.float32)
        lapse = LAPSE.levels[:, :, None]
        return {
            kind: np.log(with_lapses(self._intended(kind, columns)[:, None], 1.0, lapse))
            for kind in self._clues
        }

    def _intended(self, kind: str, columns: Array) -> Array:
        """Likelihoods if the answers were meant, as (clues, trait levels, particles)."""
        clues, levels = self._clues[kind], TRAITS[kind].levels
        parts = (self._roots[kind] @ columns).reshape(len(clues), *columns.shape)
        spreads = np.sqrt(np.einsum("adm,adm->am", parts, parts)) + np.float32(1e-12)
        scores = (self._contrasts[kind] @ columns / spreads)[:, None]
        if kind == "preference":
            return 2 * logistic(levels * scores)
        if kind == "binary":
            signs = np.array([clue.sign for clue in clues], dtype=np.float32)[:, None, None]
            return 2 * chance_good(scores, signs * levels[:, :1], levels[:, 1:])

        rivals = [clue.rivals for clue in clues if clue.rivals]
        better = np.stack(
            [_count_better(r, columns / s) for r, s in zip(rivals, spreads, strict=True)]
        )
        counts = np.array([r.count for r in rivals], dtype=np.float32)[:, None, None]
        if kind == "demonstration":
            return (counts + 1) * chance_of_rank(better[:, None], counts, levels)

        # The share of candidates that beat what was shown is read off the normal curve.
        shown = np.stack([clue.shown for clue in clues if clue.shown is not None])
        draws = draws_among_better(levels[1:], logistic(-1.7 * shown @ columns / spreads)[:, None])
        searched = (counts + 1) * chance_of_rank(better[:, None], counts, draws)
        odds = np.array([clue.nudge_odds for clue in clues], dtype=np.float32)[:, None, None]
        nudged = np.broadcast_to(2 * odds, scores.shape)
        improved = logistic(CORRECTION_RATIONALITY * scores)
        return np.concatenate([nudged, searched], axis=1) * improved


def _count_better(rivals: Rivals, columns: Array) -> Array:
    leads = rivals.leads @ (0.5 * columns)
    return np.maximum(0.5 * (rivals.stands_for @ np.tanh(leads, out=leads) + rivals.count), 0)


def _by_lapse(totals: dict[str, Array], size: int) -> Array:
    """Log of prior times likelihood for each lapse level, as (levels, particles)."""
    joint = np.repeat(LAPSE.log_prior[:, None].astype(np.float64), size, axis=1)
    for kind, total in totals.items():
        joint += log_sum_exp(total + TRAITS[kind].log_prior[:, None], 1)
    return joint
