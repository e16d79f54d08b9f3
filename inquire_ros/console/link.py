"""What the console needs from the rest of the system. `nodes/console.py` supplies it over ROS.

Every call may block, and raises TimeoutError when the node that serves it does not reply.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from inquire_ros.learning import Answer, Belief, Query
from inquire_ros.tasks.task import Candidates


class Outdated(ValueError):
    """The request is about a question or an answer that is no longer the present one."""


@dataclass(frozen=True)
class Knowledge:
    """The belief, and what the node that holds it says about it."""

    belief: Belief
    feature_names: tuple[str, ...]
    answers: int
    passes: int
    watching: bool


@dataclass(frozen=True)
class SorterState:
    enabled: bool
    step: str
    reason: str
    onions: int


@dataclass(frozen=True)
class CellState:
    """`scripted` is true while a simulation decides when watching starts and stops."""

    sorter: SorterState | None
    scripted: bool


class LearnerLink(Protocol):
    def ask(self, contexts: Mapping[str, Candidates], kinds: Sequence[str], origin: str) -> Query:
        """The best question, from a belief that includes every answer given here."""

    def register(self, query: Query) -> None:
        """Make a question pending."""

    def tell(self, query: Query, answer: Answer) -> None:
        """Returns once the answer is on disk. Raises Outdated if another was given first."""

    def undo(self, query_id: str) -> None:
        """Retract the answer to this query, or the last one if the id is empty."""


class CellLink(Protocol):
    def set_watching(self, active: bool) -> None: ...

    def stop_sorter(self) -> None: ...

    def frame(self, annotated: bool) -> NDArray[np.uint8] | None:
        """A fresh RGB frame, or None if the camera sends none."""

    def calibration(self) -> str:
        """The YAML in force, or an empty string."""

    def use_calibration(self, text: str) -> None: ...
