"""A user's own task: a Python class, a gymnasium environment or a CSV file."""

from pathlib import Path

from inquire_ros.tasks.own.environment import GymTask
from inquire_ros.tasks.own.imported import import_task
from inquire_ros.tasks.own.table import TableTask, read_table
from inquire_ros.tasks.task import Task

__all__ = ["GymTask", "TableTask", "Task", "load_own_task"]


def load_own_task(name: str) -> Task:
    """The task named as `file.csv`, `module:name` or `file.py:name`."""
    if name.lower().endswith(".csv"):
        return read_table(Path(name).expanduser())
    return import_task(name)
