"""The gain (Eq. 29) of each kind of question in one context, and the best question of each."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from inquire_ros.learning.answer_models import (
    IMPROVEMENT_RATIONALITIES,
    RAREST_BETTER,
    TRAITS,
    chance_good,
    chance_of_rank,
    with_lapses,
)
from inquire_ros.learning.belief import Belief
from inquire_ros.learning.boltzmann import demonstration_probabilities
from inquire_ros.learning.information import TIED, information_gain, yes_no_gain
from inquire_ros.learning.pair_search import best_pair, pair_gains
from inquire_ros.learning.queries import Array
from inquire_ros.learning.scaling import (
    comparable,
    measure_scale,
    relative,
    standard_scores,
    standardise,
    unit,
)

SAMPLES = 100
# With the candidates as stand-ins for the teacher's tries, Eq. 29 promises more than a
# demonstration gives, by the time that a preference is a close rival.
DEMONSTRATION_YIELD = 0.85
_SCORE_GRID = np.linspace(-4, 4, 4097, dtype=np.float32)
_NUDGES = 64  # pairs averaged for a nudge's gain
_FEWEST_DRAWS_RESOLVED = 200  # from a short list, a teacher still picks the very best


class Gains:
    """Scores questions about some candidates on the first SAMPLES particles of a belief.

    The teacher's traits are averaged out of each answer's chance wherever they would show in it,
    so that a question earns nothing for what it reveals about the teacher alone.
    """

    def __init__(self, belief: Belief, features: Array) -> None:
        self._belief = belief
        samples, scale = belief.samples[:SAMPLES], belief.scale
        if not len(scale):
            # Nothing is known yet, so the samples serve in whatever units these candidates have.
            measured = measure_scale(features)
            scale = measured if len(measured) else np.ones(belief.n_features)
            samples = samples / relative(scale)
        self._samples = unit(samples * comparable(scale))
        rows = standardise(features, features, scale)
        self.scores = standard_scores(unit(samples * relative(scale)), rows)
        self._count = len(features)
        self._rivals = max(self._count - 1, 1)
        self._lapse = float(belief.trait("lapse").mean())

    def best(self, kind: str, barred: Collection[tuple[int, ...]] = ()) -> tuple[list[int], float]:
        """The options of the best question of this kind and its gain, -inf if there is none."""
        if kind == "demonstration":
            return [], -np.inf if () in barred else self.demonstration()
        if kind == "preference":
            if self._count < 2:
                return [], -np.inf
            first, second, gain = best_pair(
                self._logits, self._lapse, barred=barred, samples=self._samples
            )
            return [first, second], gain
        allowed = np.setdiff1d(np.arange(self._count), [options[0] for options in barred])
        if not len(allowed):
            return [], -np.inf
        if kind == "binary":
            gains = self.binary()[allowed]
            at = gains.argmax()
        else:
            # Of equally telling trajectories, the best is the least work to correct.
            gains = self.correction()[allowed]
            merit = self.scores.mean(axis=0)[allowed]
            at = np.where(gains >= gains.max() - TIED * abs(gains.max()), merit, -np.inf).argmax()
        return [int(allowed[at])], float(gains[at])

    def exhaustive_best(self, kind: str) -> float:
        """The most that any question of this kind gains. It is slow, and there to check `best`."""
        if kind == "preference":
            return best_pair(self._logits, self._lapse, exhaustive=True)[2]
        if kind == "correction":
            return float(self.correction().max())
        return self.best(kind)[1]

    def demonstration(self) -> float:
        """The gain of asking for a demonstration."""
        return DEMONSTRATION_YIELD * self._choice_gain(*self._levels("demonstration"))

    def binary(self) -> Array:
        """The gain of asking whether each candidate is good."""
        shares, levels = self._levels("binary")
        curve = shares @ chance_good(_SCORE_GRID, levels[:, :1], levels[:, 1:])
        steps = (self.scores - _SCORE_GRID[0]) / (_SCORE_GRID[1] - _SCORE_GRID[0]) + 0.5
        good = with_lapses(curve, 0.5, self._lapse).take(steps.astype(np.intp), mode="clip")
        return yes_no_gain(good)

    def correction(self) -> Array:
        """The gain of asking for each candidate to be corrected.

        An answer shows whether the teacher nudged or chose afresh, so each way is scored apart.
        Finding nothing better is a pass, which teaches nothing.
        """
        shares, levels = self._levels("correction")
        afresh = levels.any(axis=1)
        gains = np.full(self._count, shares[~afresh].sum() * self._nudge_gain())
        if afresh.any():
            # More tries than there are candidates would seem to tell less: always the same row.
            most = max(self._count, _FEWEST_DRAWS_RESOLVED)
            levels[:, 0] = np.minimum(levels[:, 0] / RAREST_BETTER, most)
            gain = self._choice_gain(shares[afresh] / shares[afresh].sum(), levels[afresh])
            # The teacher comes upon each better candidate about half the time.
            missed = np.exp2(-np.arange(30, dtype=np.float32)).take(self._ranks, mode="clip")
            gains += shares[afresh].sum() * gain * (1 - missed.mean(axis=0))
        return gains

    def _nudge_gain(self) -> float:
        """A nudge tells about half as much as a preference between candidates taken at random."""
        first = np.arange(min(self._count, _NUDGES))
        logits = self.scores[:, first] * IMPROVEMENT_RATIONALITIES[0]
        return float(pair_gains(logits, first, np.roll(first, 1), self._lapse).mean()) / 2

    def _choice_gain(self, shares: Array, levels: Array) -> float:
        """The gain from a trajectory of the teacher's own, with the candidates as its stand-ins."""
        draws, rationalities = levels.T
        ranks = np.arange(self._count, dtype=np.float32)
        by_rank = shares[draws > 0] @ chance_of_rank(ranks, self._rivals, draws[draws > 0, None])
        chances = by_rank.take(self._ranks)
        for share, rationality in zip(shares[draws == 0], rationalities[draws == 0], strict=True):
            chances += share * demonstration_probabilities(rationality * self.scores)
        return float(information_gain(with_lapses(chances, 1 / self._count, self._lapse)))

    def _levels(self, kind: str) -> tuple[Array, Array]:
        """The belief's share in each way of giving this kind of answer, and those ways."""
        trait = TRAITS[kind]
        held = np.ones((len(trait.levels), len(self._belief.particles)), dtype=bool)
        for name, values in zip(trait.names, trait.levels.T, strict=True):
            held &= values[:, None] == self._belief.trait(name).astype(np.float32)
        shares = held.mean(axis=1, dtype=np.float32)
        return shares[shares > 0], trait.levels[shares > 0]

    @cached_property
    def _logits(self) -> Array:
        rationality = self._belief.trait("preference_rationality")[:SAMPLES, None]
        return rationality.astype(np.float32) * self.scores

    @cached_property
    def _ranks(self) -> Array:
        """How many candidates each sample puts above each one. All samples break ties alike."""
        order = np.argsort(1e-13 * np.arange(self._count) - self.scores, axis=1)
        ranks = np.empty_like(order)
        np.put_along_axis(ranks, order, np.arange(self._count), axis=1)
        return ranks
