"""What a task gives the learner: candidate trajectories and their features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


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
