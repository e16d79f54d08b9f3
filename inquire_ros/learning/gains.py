"""The gain (Eq. 29) of each kind of question in one context, and the best question of each."""

from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from inquire_ros.learning.answer_models import (
    IMPROVEMENT_RATIONALITIES,
    TRAITS,
    chance_good,
    chance_of_rank,
    draws_among_better,
    with_lapses,
)
from inquire_ros.learning.belief import Belief
from inquire_ros.learning.boltzmann import demonstration_probabilities
from inquire_ros.learning.information import information_gain, yes_no_gain
from inquire_ros.learning.pair_search import best_pair, pair_gains
from inquire_ros.learning.queries import Array
from inquire_ros.learning.scaling import measure_scale, relative, standard_scores, standardise, unit

SAMPLES = 128
_NUDGES = 64
_CORRECTIONS_TRIED = 3


class Gains:
    """Scores questions about some candidates on the first SAMPLES particles of a belief.

    The teacher's traits are averaged out of each answer's chance wherever they would show in it,
    so that a question earns nothing for what it reveals about the teacher alone.
    """

    def __init__(self, belief: Belief, features: Array) -> None:
        self._belief = belief
        directions, scale = belief.samples[:SAMPLES], belief.scale
        if len(scale):
            directions = unit(directions * relative(scale))
        else:
            scale = measure_scale([features])
        rows = standardise(features, features, scale if len(scale) else np.ones(1))
        self.scores = standard_scores(directions, rows)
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
            first, second, gain = best_pair(self._logits, self._lapse, barred=barred)
            return [first, second], gain
        allowed = np.setdiff1d(np.arange(self._count), [options[0] for options in barred])
        if not len(allowed):
            return [], -np.inf
        if kind == "binary":
            gains = self.binary()[allowed]
        else:
            allowed = self._promising(allowed)
            gains = self.correction(allowed)
        return [int(allowed[gains.argmax()])], float(gains.max())

    def exhaustive_best(self, kind: str) -> float:
        """The most that any question of this kind gains. It is slow, and there to check `best`."""
        if kind == "preference":
            return best_pair(self._logits, self._lapse, exhaustive=True)[2]
        if kind == "correction":
            return float(self.correction(np.arange(self._count)).max())
        return self.best(kind)[1]

    def demonstration(self) -> float:
        """The gain of asking for a demonstration."""
        chances = np.zeros_like(self.scores)
        for share, (draws, rationality) in self._levels("demonstration"):
            if draws:
                chances += share * chance_of_rank(self._ranks, self._rivals, draws)
            else:
                chances += share * demonstration_probabilities(rationality * self.scores)
        return self._choice_gain(chances)

    def binary(self) -> Array:
        """The gain of asking whether each candidate is good."""
        good = np.zeros_like(self.scores)
        for share, traits in self._levels("binary"):
            good += share * chance_good(self.scores, *traits)
        return yes_no_gain(with_lapses(good, 0.5, self._lapse))

    def correction(self, shown: Array) -> Array:
        """The gain of asking for each given candidate to be corrected.

        An answer shows whether the teacher nudged or chose afresh, so each way is scored apart.
        Finding nothing better is a pass, which teaches nothing.
        """
        nudging, soft = 0.0, np.zeros_like(self.scores)
        for share, (draws, rationality) in self._levels("correction"):
            if rationality:
                soft += share * demonstration_probabilities(rationality * self.scores)
            elif not draws:
                nudging = share
        gains = np.full(len(shown), nudging * self._nudge_gain())
        if nudging < 1:
            searches = list(self._searches(shown))
            for at, success in enumerate(self._success(shown)):
                chances = soft + sum(
                    share * chance_of_rank(self._ranks, self._rivals, draws[:, [at]])
                    for share, draws in searches
                )
                gains[at] += (1 - nudging) * success * self._choice_gain(chances / (1 - nudging))
        return gains

    def _searches(self, shown: Array) -> Iterator[tuple[float, Array]]:
        """For each number of tries at a correction: its chance, and its worth in free draws."""
        for share, (draws, _) in self._levels("correction"):
            if draws:
                yield share, draws_among_better(draws, self._ranks[:, shown] / self._rivals)

    def _success(self, shown: Array) -> Array:
        """The chance of finding something better, if each better candidate is found half the time."""
        return 1 - np.exp2(-np.minimum(self._ranks[:, shown], 30)).mean(axis=0)

    def _promising(self, shown: Array) -> Array:
        """Those worth scoring in full: sure to be improved on, but only by very good tries."""
        promise = 1 + 1e-4 * self.scores[:, shown].mean(axis=0)
        for share, draws in self._searches(shown):
            promise += share * np.log(draws).mean(axis=0)
        order = np.argsort(-promise * self._success(shown), kind="stable")
        return shown[order[:_CORRECTIONS_TRIED]]

    def _nudge_gain(self) -> float:
        """A nudge tells about half as much as a preference between candidates taken at random."""
        first = np.arange(min(self._count, _NUDGES))
        logits = self.scores[:, first] * IMPROVEMENT_RATIONALITIES[0]
        return float(pair_gains(logits, first, np.roll(first, 1), self._lapse).mean()) / 2

    def _choice_gain(self, chances: Array) -> float:
        return float(information_gain(with_lapses(chances, 1 / self._count, self._lapse)))

    def _levels(self, kind: str) -> Iterator[tuple[float, Array]]:
        """Each way of giving this kind of answer that the belief holds, after its share."""
        names = TRAITS[kind].names
        traits = np.column_stack([self._belief.trait(name) for name in names]).astype(np.float32)
        levels, counts = np.unique(traits, axis=0, return_counts=True)
        return zip((counts / len(traits)).tolist(), levels, strict=True)

    @cached_property
    def _logits(self) -> Array:
        rationality = self._belief.trait("preference_rationality")[:SAMPLES, None]
        return rationality.astype(np.float32) * self.scores

    @cached_property
    def _ranks(self) -> Array:
        """How many candidates each sample puts above each one. All samples break ties alike."""
        order = np.argsort(1e-13 * np.arange(self._count) - self.scores, axis=1)
        ranks = np.empty_like(self.scores)
        np.put_along_axis(ranks, order, np.arange(self._count), axis=1)
        return ranks
