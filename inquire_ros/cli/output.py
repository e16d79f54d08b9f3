"""Results go to standard output; progress and remarks go to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

    from inquire_ros.tasks.task import Task

T = TypeVar("T")


def progress_bars() -> "Progress":
    """Bars on standard error. Where that is no terminal, each is printed once, when it ends."""
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        redirect_stdout=False,
        refresh_per_second=4,
    )


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield `items` behind a progress bar, where a person is there to see it."""
    if not sys.stderr.isatty():
        yield from items
        return
    with progress_bars() as bars:
        yield from bars.track(items, total=total, description=description)


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def print_rule(summary: Mapping[str, Any], task: "Task") -> None:
    """Print what `learning.rule_summary` returns, and what it means in each known context."""
    width = max(map(len, summary["weights"]))
    for name, weight in summary["weights"].items():
        lower, upper = summary["intervals"][name]
        print(f"  {name:<{width}}  {weight:+.2f}   90% between {lower:+.2f} and {upper:+.2f}")
    if summary["settled"]:
        print("The rule is settled.")
    elif summary["unknown"]:
        unknown = ", ".join(name for name in summary["unknown"] if name)
        print("The rule is unsettled." + (f" Still unknown: {unknown}." if unknown else ""))
    for name, context in task.fixed_contexts().items():
        if context.labels and name not in summary["unknown"]:
            best = (context.features @ list(summary["weights"].values())).argmax()
            print(f"{context.labels[best]}.")
