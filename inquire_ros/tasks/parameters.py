"""Parameter estimation (INQUIRE, B.1): each trajectory is itself a guess at the weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inquire_ros.tasks.array_task import ArrayTask
from inquire_ros.tasks.task import unit


def angle_between(a: ArrayLike, b: ArrayLike) -> NDArray[np.float64]:
    """The angle over pi, from 0 to 1: the paper's distance between weight vectors."""
    return np.arccos(np.clip(np.sum(unit(a) * unit(b), axis=-1), -1.0, 1.0)) / np.pi


class Parameters(ArrayTask):
    """There is no state, and no demonstration, which would give the answer away."""

    name = "parameters"
    feature_names = tuple(f"parameter_{i}" for i in range(1, 9))
    kinds = ("preference", "correction", "binary")
    shape = (8,)

    def sample(self, state: int, count: int, rng: np.random.Generator) -> NDArray[np.float64]:
        return unit(super().sample(state, count, rng))

    def measure(self, state: int, trajectories: NDArray[np.float64]) -> NDArray[np.float64]:
        if not trajectories.any(axis=1).all():
            raise ValueError("The parameters cannot all be zero: they give a direction.")
        return unit(trajectories)

    def distance(self, state: int, a: Any, b: Any) -> float:
        return float(angle_between(a, b))

    def distance_floors(self, state: int, a: Any, others: Sequence[Any]) -> NDArray[np.float64]:
        return angle_between(a, others)
