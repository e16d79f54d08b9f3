"""What every experiment is: cases to run one by one, and rows that sum them up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]


@dataclass(frozen=True)
class Experiment:
    """`run(*case)` gives one result for each case, and `summarise` takes (case, result) pairs."""

    title: str
    cases: Sequence[tuple]
    run: Callable[..., Any]
    summarise: Callable[[list[tuple[tuple, Any]]], list[Row]]


def grouped(results: list[tuple[tuple, Any]]) -> dict[tuple, list[Any]]:
    """Results whose cases differ only in the seed, which comes last."""
    groups: dict[tuple, list[Any]] = {}
    for case, result in results:
        groups.setdefault(case[:-1], []).append(result)
    return groups
