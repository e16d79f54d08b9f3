"""Simulated teachers: the oracle of INQUIRE's B.2, and ones that are noisy, mistaken or pass."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inquire_ros.tasks.task import Candidates, Task

if TYPE_CHECKING:
    from inquire_ros.learning import Answer, Query

GOOD_QUANTILE = 0.75  # alpha in Eq. 75
# Eq. 72's rejection sampling never ends for a near-optimal query, so it stops after this many sets.
MOST_SETS = 10


class Oracle:
    """Answers by the true reward, from `samples` trajectories of its own, drawn for each query.

    In a context that the task lists in full, it considers exactly what is listed.
    """

    def __init__(
        self, task: Task, true_weights: ArrayLike, seed: int = 0, *, samples: int | None = None
    ) -> None:
        self.task = task
        self.true_weights = np.asarray(true_weights, dtype=np.float64)
        size = len(task.feature_names)
        if self.true_weights.shape != (size,) or not np.isfinite(self.true_weights).all():
            raise ValueError(f"The true weights of {task.name} must be {size} finite numbers.")
        self._samples = task.pool_size if samples is None else samples
        self._listed = task.fixed_contexts()
        # A stream of its own, so that a learner with the same seed draws other trajectories.
        self._rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(0x7EAC,)))

    def answer(self, query: Query, candidates: Candidates, state: int) -> Answer:
        """Answer a query about `candidates`, in the form that `Learner.tell` takes."""
        shown = self._judge(candidates.features[query.options], candidates)
        if query.kind == "preference":
            return int(shown.argmax())  # Eq. 71
        if query.kind == "correction" and query.context not in self._listed:
            return self._correct(state, candidates, int(query.options[0]), shown[0])
        own = self._own_set(query, state).features
        if query.kind == "binary":
            return bool(shown[0] >= np.quantile(own @ self.true_weights, GOOD_QUANTILE))  # Eq. 75
        rewards = self._judge(own, candidates)
        best = own[rewards.argmax()]  # Eq. 71
        if query.kind == "correction":
            unchanged = np.array_equal(best, candidates.features[query.options[0]])
            return None if unchanged or rewards.max() <= shown[0] else best
        return best

    def _judge(self, features: NDArray[np.float64], offered: Candidates) -> NDArray[np.float64]:
        """The rewards as this teacher sees them."""
        return features @ self.true_weights

    def _own_set(self, query: Query, state: int) -> Candidates:
        if query.context in self._listed:
            return self._listed[query.context]
        return self.task.candidates(state, self._samples, self._rng)

    def _correct(self, state: int, offered: Candidates, row: int, reward: float) -> Answer:
        """Eqs. 72-74: among better trajectories, maximise (reward gained) / exp(distance)."""
        trajectories: list[Any] = []
        features: list[NDArray[np.float64]] = []
        gains: list[float] = []
        for _ in range(MOST_SETS):
            own = self.task.candidates(state, self._samples, self._rng)
            gained = self._judge(own.features, offered) - reward
            better = np.flatnonzero(gained > 0)[: self._samples - len(gains)]
            trajectories.extend(own.trajectories[i] for i in better)
            features.extend(own.features[better])
            gains.extend(gained[better])
            if len(gains) == self._samples:
                break
        if not gains:
            return None
        shown = offered.trajectories[row]
        return features[best_correction(self.task, state, shown, trajectories, np.array(gains))]


def best_correction(
    task: Task, state: int, shown: Any, better: list[Any], gains: NDArray[np.float64]
) -> int:
    """The index that maximises log(gain) - distance, measuring only those that could still win."""
    log_gains = np.log(gains)
    ceilings = log_gains - task.distance_floors(state, shown, better)
    best, best_score = 0, -np.inf
    for i in np.argsort(-ceilings):
        if ceilings[i] <= best_score:
            break
        score = log_gains[i] - task.distance(state, shown, better[i])
        if score > best_score:
            best, best_score = int(i), score
    return best


class NoisyTeacher(Oracle):
    """Misjudges every reward by Gumbel noise, which makes its choices Boltzmann-rational.

    `noise` is the temperature, in standard deviations of the offered candidates' rewards.
    """

    def __init__(
        self,
        task: Task,
        true_weights: ArrayLike,
        seed: int = 0,
        *,
        noise: float = 0.25,
        samples: int | None = None,
    ) -> None:
        if not 0 <= noise < np.inf:
            raise ValueError(f"A teacher's noise must be zero or more, not {noise}.")
        super().__init__(task, true_weights, seed, samples=samples)
        self._noise = noise

    def _judge(self, features: NDArray[np.float64], offered: Candidates) -> NDArray[np.float64]:
        temperature = self._noise * np.std(offered.features @ self.true_weights)
        errors = self._rng.gumbel(-np.euler_gamma, 1.0, len(features))  # with mean zero
        return features @ self.true_weights + temperature * errors


class _LapsingTeacher(Oracle):
    """The oracle, except on a fraction `rate` of the queries."""

    def __init__(
        self,
        task: Task,
        true_weights: ArrayLike,
        seed: int = 0,
        *,
        rate: float = 0.1,
        samples: int | None = None,
    ) -> None:
        if not 0 <= rate <= 1:
            raise ValueError(f"A teacher's rate of lapses must be from 0 to 1, not {rate}.")
        super().__init__(task, true_weights, seed, samples=samples)
        self._rate = rate
        # Apart from the samples, so that every learner meets the lapses at the same turns.
        self._turns = self._rng.spawn(1)[0]

    def _lapses(self) -> bool:
        return bool(self._turns.random() < self._rate)


class MistakenTeacher(_LapsingTeacher):
    """Now and then answers outright wrongly.

    It then gives the opposite preference or verdict, demonstrates a random trajectory other than
    the best, or "corrects" to a random worse one.
    """

    def answer(self, query: Query, candidates: Candidates, state: int) -> Answer:
        if not self._lapses():
            return super().answer(query, candidates, state)
        if query.kind in ("preference", "binary"):
            opposite = not super().answer(query, candidates, state)
            return opposite if query.kind == "binary" else int(opposite)
        own = self._own_set(query, state).features
        rewards = own @ self.true_weights
        if query.kind == "correction":
            worse = own[rewards < candidates.features[query.options[0]] @ self.true_weights]
        else:
            worse = own[rewards < rewards.max()]
        return self._rng.choice(worse) if len(worse) else None


class PassingTeacher(_LapsingTeacher):
    """Now and then declines to answer."""

    def answer(self, query: Query, candidates: Candidates, state: int) -> Answer:
        return None if self._lapses() else super().answer(query, candidates, state)


TEACHERS: dict[str, type[Oracle]] = {
    "oracle": Oracle,
    "noisy": NoisyTeacher,
    "mistaken": MistakenTeacher,
    "passing": PassingTeacher,
}
