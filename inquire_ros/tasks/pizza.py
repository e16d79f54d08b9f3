"""Pizza arrangement (INQUIRE, B.1): where the next topping goes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inquire_ros.tasks.array_task import ArrayTask
from inquire_ros.tasks.task import unit

RADIUS = 13.19  # cm, of the disc in which a topping's centre may lie
SPACING = 4.0  # cm
MOST_TOPPINGS = 13


class Pizza(ArrayTask):
    """A trajectory is the (x, y) of one more topping, in cm from the centre."""

    name = "pizza"
    feature_names = ("x", "y", "gap", "gap_off_4_cm")
    shape = (2,)

    def toppings(self, state: int) -> NDArray[np.float64]:
        """The positions (n, 2) of the toppings already there."""
        rng = np.random.default_rng(state)
        return self.sample(state, int(rng.integers(1, MOST_TOPPINGS + 1)), rng)

    def sample(self, state: int, count: int, rng: np.random.Generator) -> NDArray[np.float64]:
        radius = RADIUS * np.sqrt(rng.random(count))
        bearing = rng.uniform(0.0, 2 * np.pi, count)
        return np.column_stack([radius * np.cos(bearing), radius * np.sin(bearing)])

    def measure(self, state: int, trajectories: NDArray[np.float64]) -> NDArray[np.float64]:
        gap = np.linalg.norm(trajectories[:, None] - self.toppings(state), axis=2).min(axis=1)
        off_spacing = np.abs(gap - SPACING) / (2 * RADIUS - SPACING)
        return np.column_stack([trajectories / RADIUS, gap / (2 * RADIUS), off_spacing])

    def true_weights(self, rng: np.random.Generator) -> NDArray[np.float64]:
        """Evenly spaced, and to the left."""
        return unit([-5.0, 0.0, 0.0, -80.0])

    def distance(self, state: int, a: Any, b: Any) -> float:
        return float(np.linalg.norm(np.subtract(a, b)))

    def distance_floors(self, state: int, a: Any, others: Sequence[Any]) -> NDArray[np.float64]:
        return np.linalg.norm(np.asarray(others) - a, axis=1)
