"""What a task gives the learner: candidate trajectories and their features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Candidates:
    """Trajectories that can be compared with each other, and one row of features for each."""

    trajectories: Sequence[Any] | NDArray[np.float64]
    features: NDArray[np.float64]
    labels: tuple[str, ...] = ()


class Task:
    """A task. States are numbered, so that any process can rebuild one from its number."""

    name: str
    feature_names: tuple[str, ...]
    kinds: tuple[str, ...] = ("demonstration", "preference", "correction", "binary")
    scale: tuple[float, ...] | None = None  # of each feature; None leaves it to the learner
    pool_size: int = 1000  # candidates to offer for one question

    def sample(
        self, state: int, count: int, rng: np.random.Generator
    ) -> Sequence[Any] | NDArray[np.float64]:
        """Draw `count` trajectories that start in `state`."""
        raise NotImplementedError

    def features(self, state: int, trajectory: Any) -> NDArray[np.float64]:
        """The features of one trajectory, which need not be one that `sample` drew."""
        raise NotImplementedError

    def candidates(self, state: int, count: int, rng: np.random.Generator) -> Candidates:
        """Draw trajectories and measure them. Override this to do both at once, faster."""
        trajectories = self.sample(state, count, rng)
        return Candidates(trajectories, np.array([self.features(state, t) for t in trajectories]))

    def offer(self, state: int, count: int, rng: np.random.Generator) -> dict[str, Candidates]:
        """The contexts that the learner may choose among. Most tasks have one, unnamed."""
        return {"": self.candidates(state, count, rng)}

    def fixed_contexts(self) -> dict[str, Candidates]:
        """The contexts that make up the whole rule, where there are few enough to list."""
        return {}

    def true_weights(self, rng: np.random.Generator) -> NDArray[np.float64]:
        """A unit reward for a simulated teacher. By default, any direction is as likely."""
        return unit(rng.standard_normal(len(self.feature_names)))

    def distance(self, state: int, a: Any, b: Any) -> float:
        """How far a teacher must move trajectory `a` to make it `b` (delta in Eq. 74)."""
        return float(np.linalg.norm(self.features(state, a) - self.features(state, b)))

    def distance_floors(self, state: int, a: Any, others: Sequence[Any]) -> NDArray[np.float64]:
        """Cheap lower bounds on `distance` from `a`, which spare a teacher most exact ones."""
        return np.zeros(len(others))


def unit(vectors: ArrayLike) -> NDArray[np.float64]:
    """Scale to length one along the last axis."""
    array = np.asarray(vectors, dtype=np.float64)
    return array / np.linalg.norm(array, axis=-1, keepdims=True)
