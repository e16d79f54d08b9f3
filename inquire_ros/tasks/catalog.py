"""Find a task by its name."""

from importlib import import_module

from inquire_ros.tasks.task import Task

# Each class lives in the module of its task's name, which is imported only when asked for.
_CLASSES = {
    "onion": "Onion",
    "gridworld": "Gridworld",
    "parameters": "Parameters",
    "linear_system": "LinearSystem",
    "lander": "Lander",
    "pizza": "Pizza",
}
TASK_NAMES = tuple(_CLASSES)


def load_task(name: str) -> Task:
    """A built-in task, a user's own as `module:name`, or a table of candidates as `file.csv`."""
    if name in _CLASSES:
        return getattr(import_module(f"inquire_ros.tasks.{name}"), _CLASSES[name])()
    if ":" in name or name.lower().endswith(".csv"):
        return import_module("inquire_ros.tasks.own").load_own_task(name)
    raise ValueError(
        f"Unknown task {name!r}: choose one of {', '.join(TASK_NAMES)}, "
        "or give your own as module:name or file.csv."
    )
