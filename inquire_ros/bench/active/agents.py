"""Every agent in the benchmark, by name."""

from collections.abc import Mapping
from functools import partial

from inquire_ros.bench.active.dempref import DemPref
from inquire_ros.bench.active.inquire import Inquire, RandomQuestions
from inquire_ros.bench.active.trial import COSTS, AgentMaker
from inquire_ros.learning import Learner
from inquire_ros.tasks.task import Task

COPY, COPY_WITH_COSTS = "inquire", "inquire_with_costs"
DEFAULT, DEFAULT_WITH_COSTS = "default", "default_with_costs"
COST_AWARE = (COPY_WITH_COSTS, DEFAULT_WITH_COSTS)


def _default(task: Task, seed: int, costs: Mapping[str, float] | None = None) -> Learner:
    """It is told which kinds the task has, and nothing else about it."""
    return Learner(len(task.feature_names), seed=seed, kinds=task.kinds, costs=costs)


AGENTS: dict[str, AgentMaker] = {
    "random": RandomQuestions,
    "dempref": DemPref,
    "binary": partial(Inquire, kinds=["binary"]),
    "corrections": partial(Inquire, kinds=["correction"]),
    "demonstrations": partial(Inquire, kinds=["demonstration"]),
    "preferences": partial(Inquire, kinds=["preference"]),
    COPY: Inquire,
    COPY_WITH_COSTS: partial(Inquire, costs=COSTS),
    DEFAULT: _default,
    DEFAULT_WITH_COSTS: partial(_default, costs=COSTS),
}
