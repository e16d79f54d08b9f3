"""The gain (Eq. 29) of each kind of question in one context, and the best question of each."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from inquire_ros.learning.answer_models import (
    CORRECTION_RATIONALITY,
    chance_good,
    chance_of_rank,
    with_lapses,
)
from inquire_ros.learning.belief import Belief
from inquire_ros.learning.information import information_gain, yes_no_gain
from inquire_ros.learning.pair_search import best_pair, pair_gains
from inquire_ros.learning.queries import Array
from inquire_ros.learning.scaling import measure_scale, relative, standard_scores, standardise, unit

SAMPLES = 128
_NEIGHBOURS = 4
_NEIGHBOUR_POOL = 256
_CORRECTIONS_TRIED = 12


class Gains:
    """Scores questions about some candidates on the first SAMPLES particles of a belief."""

    def __init__(self, belief: Belief, features: Array) -> None:
        self._belief = belief
        directions, scale = belief.samples[:SAMPLES], belief.scale
        if len(scale):
            directions = unit(directions * relative(scale))
        else:
            scale = measure_scale([features])
        self._rows = standardise(features, features, scale if len(scale) else np.ones(1))
        self.scores = standard_scores(directions, self._rows)
        self._lapse = self._trait("lapse")

    def best(self, kind: str, barred: Collection[tuple[int, ...]] = ()) -> tuple[list[int], float]:
        """The options of the best question of this kind and its gain, -inf if there is none."""
        if kind == "demonstration":
            return [], -np.inf if () in barred else self.demonstration()
        if kind == "preference":
            if len(self._rows) < 2:
                return [], -np.inf
            *options, gain = best_pair(self._logits, self._lapse[:, 0], barred=barred)
            return [int(option) for option in options], gain
        allowed = np.setdiff1d(np.arange(len(self._rows)), [options[0] for options in barred])
        if not len(allowed):
            return [], -np.inf
        if kind == "binary":
            gains = self.binary()[allowed]
        else:
            allowed = allowed[np.argsort(-self._promise()[allowed], kind="stable")]
            allowed = allowed[:_CORRECTIONS_TRIED]
            gains = self.correction(allowed)
        return [int(allowed[gains.argmax()])], float(gains.max())

    def demonstration(self) -> float:
        """The gain of asking for a demonstration."""
        count = len(self._rows)
        draws = self._trait("demonstration_draws")
        chances = chance_of_rank(self._ranks, np.float32(max(count - 1, 1)), draws)
        return float(information_gain(self._over_answers(chances, self._lapse)))

    def preference(self, first: Array, second: Array) -> Array:
        """The gain of each given pair."""
        return pair_gains(self._logits, first, second, self._lapse[:, 0])

    def binary(self) -> Array:
        """The gain of asking whether each candidate is good."""
        traits = self._trait("binary_rationality"), self._trait("binary_threshold")
        return yes_no_gain(with_lapses(chance_good(self.scores, *traits), 0.5, self._lapse))

    def correction(self, shown: Array) -> Array:
        """The gain of asking for each given candidate to be corrected.

        An answer shows whether the teacher nudged or searched, so each way is scored apart.
        """
        searches = self._trait("correction_draws")[:, 0] > 0
        gains = (1 - searches.mean()) * self._nudge_gains(shown)
        if searches.any():
            ranks, lapse = self._ranks[searches], self._lapse[searches]
            draws = self._trait("correction_draws")[searches]
            for at, row in enumerate(shown):
                above = ranks[:, [row]]
                chances = chance_of_rank(ranks, above, draws) * (ranks <= above)
                gains[at] += searches.mean() * information_gain(self._over_answers(chances, lapse))
        return gains

    def _nudge_gains(self, shown: Array) -> Array:
        """A nudge heads toward or away from a near candidate, whichever is better."""
        pool = self._rows[:: -(-len(self._rows) // _NEIGHBOUR_POOL)]
        own = self._rows[shown]
        apart = np.square(pool).sum(axis=1) - 2 * own @ pool.T + np.square(own).sum(axis=1)[:, None]
        nearest = np.argsort(np.where(apart > 1e-4, apart, np.inf), axis=1, kind="stable")
        nearest = nearest[:, : min(_NEIGHBOURS, max(len(pool) - 1, 1))]
        partners = nearest * -(-len(self._rows) // _NEIGHBOUR_POOL)
        logits = np.float32(CORRECTION_RATIONALITY) * self.scores
        gains = pair_gains(
            logits, shown.repeat(nearest.shape[1]), partners.ravel(), self._lapse[:, 0]
        )
        return gains.reshape(nearest.shape).mean(axis=1)

    def _promise(self) -> Array:
        return -np.log1p(self._ranks).mean(axis=0)

    @staticmethod
    def _over_answers(chances: Array, lapse: Array) -> Array:
        chances = chances / chances.sum(axis=1, keepdims=True)
        return with_lapses(chances, 1 / chances.shape[1], lapse)

    def _trait(self, name: str) -> Array:
        return self._belief.trait(name)[:SAMPLES, None].astype(np.float32)

    @cached_property
    def _logits(self) -> Array:
        return self._trait("preference_rationality") * self.scores

    @cached_property
    def _ranks(self) -> Array:
        """How many candidates each sample puts above each one."""
        order = np.argsort(-self.scores, axis=1)
        ranks = np.empty_like(self.scores)
        np.put_along_axis(ranks, order, np.arange(order.shape[1], dtype=np.float32), axis=1)
        return ranks
