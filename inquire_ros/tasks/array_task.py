"""Tasks whose trajectories are arrays of one shape, measured many at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from inquire_ros.tasks.task import Candidates, Task


class ArrayTask(Task):
    """A subclass gives `shape`, `measure` and `path`. Entries are drawn uniformly from [-1, 1]."""

    shape: tuple[int, ...]

    def measure(self, state: int, trajectories: NDArray[np.float64]) -> NDArray[np.float64]:
        """The features (N, d) of trajectories (N, *shape)."""
        raise NotImplementedError

    def path(self, state: int, trajectory: Any) -> NDArray[np.float64]:
        """The poses (T, k) that a trajectory passes through, for drawing and for distances."""
        return self.checked(trajectory)[None]

    def sample(self, state: int, count: int, rng: np.random.Generator) -> NDArray[np.float64]:
        return rng.uniform(-1.0, 1.0, (count, *self.shape))

    def features(self, state: int, trajectory: Any) -> NDArray[np.float64]:
        return self.measure(state, self.checked(trajectory)[None])[0]

    def candidates(self, state: int, count: int, rng: np.random.Generator) -> Candidates:
        trajectories = self.sample(state, count, rng)
        return Candidates(trajectories, self.measure(state, trajectories))

    def checked(self, trajectory: Any) -> NDArray[np.float64]:
        """The trajectory as an array, or a ValueError that says what one looks like."""
        refusal = f"A {self.name} trajectory is an array of finite numbers of shape {self.shape}."
        try:
            array = np.asarray(trajectory, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise ValueError(refusal) from error
        if array.shape != self.shape or not np.isfinite(array).all():
            raise ValueError(refusal)
        return array
