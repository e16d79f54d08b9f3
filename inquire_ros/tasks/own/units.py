"""A simulated teacher's reward for a user's task, whose features may be in any units."""

import numpy as np
from numpy.typing import NDArray

from inquire_ros.learning.scaling import measure_scale
from inquire_ros.tasks.task import Task, unit


def feature_spread(task: Task, rng: np.random.Generator) -> NDArray[np.float64]:
    """The task's own scale, or how much each feature varies among its candidates."""
    if task.scale is not None:
        return np.asarray(task.scale, dtype=np.float64)
    offered = task.offer(0, task.pool_size, rng).values()
    spread = measure_scale(np.concatenate([each.features for each in offered], dtype=np.float64))
    return spread if len(spread) else np.ones(len(task.feature_names))


def teacher_weights(
    task: Task, spread: NDArray[np.float64], rng: np.random.Generator
) -> NDArray[np.float64]:
    """The task's own true weights, or random ones under which no feature counts for its unit."""
    weights = task.true_weights(rng)
    return unit(weights / spread if type(task).true_weights is Task.true_weights else weights)
