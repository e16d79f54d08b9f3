"""The areas under a run's curves, as Figures 8, 10 and 12 sum them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inquire_ros.bench.active.trial import BUDGET, COSTS, Step


def distance_area(steps: Sequence[Step]) -> float:
    """The plain sum over queries, the one before any answer included."""
    return sum(step.distance for step in steps)


def performance_area(steps: Sequence[Step]) -> float:
    return sum(step.performance for step in steps)


def cost_curve(steps: Sequence[Step]) -> NDArray[np.float64]:
    """For each whole cost from 0 to the budget, the distance after the last query paid in full."""
    spent = np.cumsum([0, *(COSTS[step.kind] for step in steps[1:])])
    paid = np.searchsorted(spent, np.arange(BUDGET + 1), side="right") - 1
    return np.array([step.distance for step in steps])[paid]


def cost_area(steps: Sequence[Step]) -> float:
    return float(cost_curve(steps).sum())
