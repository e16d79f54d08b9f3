"""A task's belief in one process, as the `belief_update` node holds it."""

from pathlib import Path
from typing import Any

from inquire_ros.learning import Ledger, rule_summary
from inquire_ros.tasks.task import Task
from inquire_ros.watching.summary import read_summary


def open_ledger(
    task: Task,
    journal: Path | str | None = None,
    seed: int = 0,
    read_only: bool = False,
    simulated: bool = False,
) -> Ledger:
    """A journal that exists is resumed, with what was watched."""
    return Ledger(
        len(task.feature_names),
        seed=seed,
        journal=journal,
        task=task.name,
        feature_names=task.feature_names,
        scale=task.scale,
        read_evidence=read_summary,
        read_only=read_only,
        simulated=simulated,
    )


def rule_of(task: Task, ledger: Ledger) -> dict[str, Any]:
    contexts = {name: each.features for name, each in task.fixed_contexts().items()}
    return rule_summary(ledger.belief, task.feature_names, contexts)
