"""The linear dynamical system (INQUIRE, B.1): steer four coordinates towards the origin."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inquire_ros.tasks.array_task import ArrayTask
from inquire_ros.tasks.task import unit
from inquire_ros.tasks.warping import warped_distance, warped_floors

HOLD = 6  # steps for which each control is held
START_RANGE = 15.0


class LinearSystem(ArrayTask):
    """A trajectory is 15 controls in [-1, 1]^4, and each step adds the control to the pose."""

    name = "linear_system"
    feature_names = tuple(f"{what}_{i}" for what in ("near_goal", "gentle") for i in range(1, 5))
    shape = (15, 4)

    def start(self, state: int) -> NDArray[np.float64]:
        """The first pose."""
        return np.random.default_rng(state).uniform(0.0, START_RANGE, 4)

    def measure(self, state: int, trajectories: NDArray[np.float64]) -> NDArray[np.float64]:
        near_goal = np.exp(-np.abs(self._poses(state, trajectories))).mean(axis=0)
        return np.hstack([near_goal, np.exp(-np.abs(trajectories)).mean(axis=1)])

    def path(self, state: int, trajectory: Any) -> NDArray[np.float64]:
        """The pose (90, 4) before each step."""
        return self._poses(state, self.checked(trajectory)[None])[:, 0]

    def true_weights(self, rng: np.random.Generator) -> NDArray[np.float64]:
        return unit(np.concatenate([np.ones(4), rng.normal(0.0, 0.25, 4)]))

    def distance(self, state: int, a: Any, b: Any) -> float:
        poses = self._poses(state, np.array([a, b]))
        return warped_distance(poses[:, 0], poses[:, 1])

    def distance_floors(self, state: int, a: Any, others: Sequence[Any]) -> NDArray[np.float64]:
        paths = self._poses(state, np.asarray(others)).transpose(1, 0, 2)
        return warped_floors(self.path(state, a), paths)

    def _poses(self, state: int, trajectories: NDArray[np.float64]) -> NDArray[np.float64]:
        """Axes: (time, trajectory, coordinate)."""
        controls = np.ascontiguousarray(trajectories.transpose(1, 0, 2))
        corners = self.start(state) + HOLD * (controls.cumsum(axis=0) - controls)
        poses = corners[:, None] + np.arange(HOLD)[:, None, None] * controls[:, None]
        return poses.reshape(-1, *controls.shape[1:])
