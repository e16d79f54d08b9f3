"""Find the task that `module:name` refers to, and try it before anyone depends on it."""

import importlib
import sys
import traceback
from contextlib import suppress
from pathlib import Path

import numpy as np

from inquire_ros.learning import KINDS
from inquire_ros.tasks.catalog import TASK_NAMES
from inquire_ros.tasks.external import ExternalTask
from inquire_ros.tasks.task import Task


def import_task(reference: str) -> Task:
    """Import `module:name` or `file.py:name`: a Task, its class, or a function that makes one."""
    source, _, attribute = reference.rpartition(":")
    if not source or not attribute:
        raise ValueError(f"Name your own task as module:name or file.csv, not {reference!r}.")
    folder, module_name = Path.cwd(), source
    if source.endswith(".py"):
        file = Path(source).expanduser().resolve()
        folder, module_name = file.parent, file.stem
    # An installed command does not look in the working folder, where users keep their file.
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        found = getattr(importlib.import_module(module_name), attribute)
        task = found() if callable(found) else found
    except Exception as error:
        raise ValueError(f"Cannot load the task {reference}: {describe_failure(error)}") from error
    if not isinstance(task, Task):
        raise ValueError(
            f"{reference} gives a {type(task).__name__}, not a task: subclass Task, or wrap a "
            "gymnasium environment in GymTask, both from inquire_ros.tasks.own."
        )
    # The nodes and the journals know a built-in task by its name.
    if getattr(task, "name", "") in ("", *TASK_NAMES, ExternalTask.name):
        _assign(task, "name", f"{module_name}:{attribute}")
    _try_out(task, reference)
    return task


def describe_failure(error: Exception) -> str:
    """One line for an exception in a user's code, with the place in that code."""
    ours = (str(Path(__file__).parents[2]), sys.prefix, sys.base_prefix, "<")
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(ours)
    ]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())}{place}"


def _assign(task: Task, name: str, value: object) -> None:
    """A user's task may be a frozen dataclass, or give the value as a property."""
    with suppress(AttributeError):
        object.__setattr__(task, name, value)


def _try_out(task: Task, reference: str) -> None:
    names = getattr(task, "feature_names", ())
    if isinstance(names, str) or len(names) == 0 or len(set(names)) < len(names):
        raise ValueError(f"{reference} needs feature_names: a different name for each feature.")
    _assign(task, "feature_names", tuple(str(name) for name in names))
    if not task.kinds or not set(task.kinds) <= set(KINDS):
        raise ValueError(f"The kinds of {reference} must be among {', '.join(KINDS)}.")
    try:
        offered = task.offer(0, 2, np.random.default_rng(0))
        tables = [np.asarray(each.features, dtype=float) for each in offered.values()]
    except NotImplementedError:
        raise ValueError(f"{reference} needs the methods sample and features.") from None
    except Exception as error:
        raise ValueError(f"The task {reference} failed: {describe_failure(error)}") from error
    for features in tables:
        if features.ndim != 2 or features.shape[1] != len(names):
            raise ValueError(
                f"{reference} names {len(names)} features, but gives features of shape "
                f"{features.shape[1:]} for a trajectory."
            )
        for name, column in zip(names, features.T, strict=True):
            if not np.isfinite(column).all():
                raise ValueError(f"The feature {name!r} of {reference} is not a finite number.")
