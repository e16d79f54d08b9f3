"""INQUIRE as published: the question with most gain by Eq. 29, on samples that climb Eq. 69."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from inquire_ros.bench.active.ascent import BETA, SAMPLE_THRESHOLD, Feedback, climb, converged_mean
from inquire_ros.bench.active.correction_gain import best_correction_query
from inquire_ros.learning import Answer, Query
from inquire_ros.learning.boltzmann import binary_probabilities, demonstration_probabilities
from inquire_ros.learning.information import information_gain
from inquire_ros.learning.pair_search import best_pair
from inquire_ros.learning.queries import OPTION_COUNTS
from inquire_ros.tasks.task import Task, unit

SAMPLES = 100  # M
# The authors' scripts use ten times A.5's steps and thresholds alike, so they stop at one slope.
STEP = 5e-3
PIZZA_STEP = 1e-3


class Inquire:
    """With `costs`, each gain is divided by ln(cost), as in the authors' code."""

    def __init__(
        self,
        task: Task,
        seed: int,
        kinds: Sequence[str] | None = None,
        costs: Mapping[str, float] | None = None,
    ) -> None:
        self._kinds = kinds or task.kinds
        self._divisors = {kind: np.log(costs[kind]) if costs else 1.0 for kind in self._kinds}
        self._step = PIZZA_STEP if task.name == "pizza" else STEP
        self._shape = (SAMPLES, len(task.feature_names))
        self._rng = np.random.default_rng(seed)
        self._feedback = Feedback()
        self._update()

    def ask(self, features: NDArray[np.float64]) -> Query:
        logits = BETA * self.samples @ features.T
        best = {kind: best_question(kind, logits) for kind in self._kinds}
        kind = max(best, key=lambda kind: best[kind][1] / self._divisors[kind])
        options, gain = best[kind]
        return Query("", kind, np.array(options, int), gain, "", features, 0)

    def tell(self, query: Query, answer: Answer) -> None:
        if answer is not None:
            self._add(query, np.asarray(answer))
        self._update()

    def _add(self, query: Query, answer: NDArray[np.float64]) -> None:
        """Table 1's c+ and c-."""
        shown = query.features[query.options]
        if query.kind == "demonstration":
            self._feedback.add_verdict(answer, query.features, good=True)
        elif query.kind == "preference":
            self._feedback.add_comparison(shown[int(answer)], shown[1 - int(answer)])
        elif query.kind == "correction":
            self._feedback.add_comparison(answer, shown[0])
        else:
            self._feedback.add_verdict(shown[0], query.features, good=bool(answer))

    def _update(self) -> None:
        starts = unit(self._rng.standard_normal(self._shape))
        self.samples = climb(self._feedback, starts, self._step, SAMPLE_THRESHOLD)
        self.weights = converged_mean(self._feedback, self.samples, self._step)


class RandomQuestions(Inquire):
    """INQUIRE's update, after a kind and candidates that were drawn at random."""

    def ask(self, features: NDArray[np.float64]) -> Query:
        kind = self._kinds[int(self._rng.integers(len(self._kinds)))]
        options = self._rng.choice(len(features), OPTION_COUNTS[kind], replace=False)
        return Query("", kind, options, 0.0, "", features, 0)


def best_question(kind: str, logits: NDArray[np.float64]) -> tuple[list[int], float]:
    """The options and the gain of the best question of one kind, for beta * rewards (M, N)."""
    if kind == "demonstration":
        return [], float(information_gain(demonstration_probabilities(logits)))
    if kind == "preference":
        first, second, gain = best_pair(logits)
        return [first, second], gain
    if kind == "correction":
        shown, gain = best_correction_query(logits)
        return [shown], gain
    gains = information_gain(binary_probabilities(logits))
    return [int(gains.argmax())], float(gains.max())
