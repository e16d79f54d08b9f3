"""The likelihood of all answers for a direction, with the teacher's traits summed out.

Each answer's likelihood is given relative to that of a random answer. Arrays keep the particles
on the last axis.
"""

from collections.abc import Sequence

import numpy as np

from inquire_ros.learning.answer_models import (
    EFFORT,
    IMPROVEMENT_RATIONALITIES,
    LAPSES,
    LEAST_STAKE,
    MANNER_LOG_PRIOR,
    TRAITS,
    chance_good,
    chance_of_rank,
    draws_among_better,
    with_lapses,
)
from inquire_ros.learning.boltzmann import logistic
from inquire_ros.learning.clues import Clue
from inquire_ros.learning.queries import KINDS, Array


def log_sum_exp(values: Array, axis: int) -> Array:
    """log(sum(exp(values))). SciPy's is slow to import and to call."""
    peak = values.max(axis=axis, keepdims=True)
    return np.log(np.exp(values - peak).sum(axis=axis)) + peak.squeeze(axis)


class Likelihood:
    """Clues stacked by kind, to be scored for many directions at once. None counts for nothing."""

    def __init__(self, clues: Sequence[Clue | None]) -> None:
        self._count = len(clues)
        self._positions = {
            kind: np.array(at)
            for kind in KINDS
            if (at := [i for i, clue in enumerate(clues) if clue and clue.kind == kind])
        }
        self._clues = {k: [c for c in clues if c and c.kind == k] for k in self._positions}
        self._roots = {k: np.vstack([c.root for c in group]) for k, group in self._clues.items()}
        self._contrasts = {
            kind: np.stack([clue.contrast for clue in group]) for kind, group in self._clues.items()
        }

    def before_and_after(self, directions: Array, known: int) -> tuple[Array, Array]:
        """The log-likelihood of the first `known` clues, and of them all."""
        before, after = {}, {}
        for kind, term in self._terms(directions).items():
            old = np.searchsorted(self._positions[kind], known)
            before[kind] = term[:old].sum(axis=0)
            after[kind] = before[kind] + term[old:].sum(axis=0)
        size = len(directions)
        return log_sum_exp(_by_manner(before, size), 0), log_sum_exp(_by_manner(after, size), 0)

    def draw_traits(self, directions: Array, rng: np.random.Generator) -> Array:
        """One draw of the teacher for each direction, in the order of TRAIT_NAMES."""
        size = len(directions)
        totals = {kind: term.sum(axis=0) for kind, term in self._terms(directions).items()}

        def draw(log_chances: Array) -> Array:
            return (log_chances + rng.gumbel(size=(len(log_chances), size))).argmax(axis=0)

        manner = draw(_by_manner(totals, size))
        columns = [LAPSES[manner, None]]
        for kind, trait in TRAITS.items():
            fit = totals[kind][manner, :, np.arange(size)].T if kind in totals else 0
            columns.append(trait.levels[draw(trait.log_prior[manner].T + fit)])
        return np.hstack(columns)

    def chances_of_mistake(self, directions: Array) -> Array:
        """For each clue, the posterior chance that it was a lapse and not meant."""
        terms = self._terms(directions)
        totals = {kind: term.sum(axis=0) for kind, term in terms.items()}
        by_manner = _by_manner(totals, len(directions))
        by_manner -= log_sum_exp(by_manner, 0)
        chances = np.zeros(self._count)
        for kind, term in terms.items():
            joint = totals[kind] + TRAITS[kind].log_prior[..., None]
            joint += (by_manner - log_sum_exp(joint, 1))[:, None]
            lapsed = np.exp(joint - term) * LAPSES[:, None, None]
            chances[self._positions[kind]] = lapsed.sum(axis=(1, 2)).mean(axis=1)
        return chances

    def _terms(self, directions: Array) -> dict[str, Array]:
        """Log-likelihoods by kind, as (clues, manners, trait levels, particles)."""
        columns = np.ascontiguousarray(directions.T, dtype=np.float32)
        terms = {}
        for kind in self._clues:
            mixed = with_lapses(self._intended(kind, columns), 1.0, LAPSES[:, None, None])
            terms[kind] = np.log(mixed, out=mixed)
        return terms

    def _intended(self, kind: str, columns: Array) -> Array:
        """Likelihoods if the answers were meant, as (clues, manners or 1, levels, particles)."""
        clues, levels = self._clues[kind], TRAITS[kind].levels
        parts = (self._roots[kind] @ columns).reshape(len(clues), *columns.shape)
        spreads = np.sqrt(np.einsum("adm,adm->am", parts, parts)) + np.float32(1e-12)
        scores = (self._contrasts[kind] @ columns / spreads)[:, None, None]
        if kind == "preference":
            return 2 * logistic(levels * scores)
        if kind == "binary":
            signs = np.array([clue.sign for clue in clues], dtype=np.float32)[:, None, None, None]
            return 2 * chance_good(scores, signs * levels[:, :1], levels[:, 1:])
        chosen = np.stack(
            [_own_choice(clue, levels, columns / s) for clue, s in zip(clues, spreads, strict=True)]
        )[:, None]
        if kind == "demonstration":
            return chosen
        # A Boltzmann choice is loose enough to end below what was shown.
        improved = logistic(IMPROVEMENT_RATIONALITIES[:, None, None] * scores)
        return chosen * np.where(levels[:, 1:] > 0, np.float32(1), improved)


def _own_choice(clue: Clue, levels: Array, columns: Array) -> Array:
    """(levels, particles) for a teacher's own trajectory. The columns give standard scores."""
    rivals = clue.rivals
    assert rivals is not None
    leads = rivals.leads @ columns
    likelihoods = np.full((len(levels), columns.shape[1]), 2 * clue.nudge_odds, dtype=np.float32)

    searching = levels[:, 0] > 0
    draws = levels[searching, :1]
    if clue.shown is not None and clue.detours is not None:
        leads -= np.outer(
            clue.detours, EFFORT * (np.maximum(clue.contrast @ columns, 0) + LEAST_STAKE)
        )
        # The share of candidates that beat what was shown is read off the normal curve.
        draws = draws_among_better(draws, logistic(-1.7 * clue.shown @ columns))
    ahead = rivals.stands_for @ np.clip(leads, -rivals.width, rivals.width) / rivals.width
    better = np.maximum(ahead + rivals.count, 0) / 2
    likelihoods[searching] = (rivals.count + 1) * chance_of_rank(better, rivals.count, draws)

    # Eq. 44 among the teacher's own tries, which may well lack a candidate that outshines the
    # answer. Each rationality is twice the last, so one exponential serves them all.
    odds = np.exp(np.clip(leads, -8, 8, out=leads), out=leads)
    for level in np.flatnonzero(levels[:, 1]):
        np.square(odds, out=odds)
        chance = np.reciprocal(1 + rivals.tried @ odds).mean(axis=0)
        likelihoods[level] = (rivals.count + 1) * rivals.share_tried * chance
    return likelihoods


def _by_manner(totals: dict[str, Array], size: int) -> Array:
    """Log of prior times likelihood for each manner, as (manners, particles)."""
    joint = np.repeat(MANNER_LOG_PRIOR[:, None], size, axis=1)
    for kind, total in totals.items():
        joint += log_sum_exp(total + TRAITS[kind].log_prior[..., None], 1)
    return joint
