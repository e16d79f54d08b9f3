"""The expert: a person who picks, inspects and places onions with a hand-held gripper."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from inquire_ros.cell.simulation.conveyor import Conveyor
from inquire_ros.cell.simulation.layout import GRIPPER_OPEN, ONION_RADIUS, PLACES

RULES = {
    "standard": {"good": "conveyor", "blemished": "bin"},
    "reversed": {"good": "bin", "blemished": "conveyor"},
}
_SQUEEZED = 2 * ONION_RADIUS - 0.005
_HOVER = np.add(PLACES["conveyor"], (0.0, 0.0, 0.11))
_PAUSE_CHANCE = 0.08  # after each move


@dataclass(frozen=True)
class _Move:
    """To a pose (x, y, z, opening), rising by `arc` metres on the way."""

    pose: np.ndarray
    seconds: float
    arc: float = 0.0


class Expert:
    """Sorts whatever the conveyor presents for the expert, at an uneven pace."""

    def __init__(self, name: str, conveyor: Conveyor, rng: np.random.Generator) -> None:
        if name not in RULES:
            raise ValueError(f"There is no expert named {name!r}: choose from {', '.join(RULES)}.")
        self.rule = RULES[name]
        self._conveyor, self._rng = conveyor, rng
        self._pose = self._start = np.append(_HOVER, GRIPPER_OPEN)
        self._moves = self._work()
        self._move = _Move(self._pose, 0.1)
        self._elapsed = 0.0

    @property
    def tool(self) -> np.ndarray:
        return self._pose[:3]

    @property
    def opening(self) -> float:
        return float(self._pose[3])

    def step(self, seconds: float) -> None:
        if self._elapsed >= self._move.seconds:
            self._start, self._move, self._elapsed = self._pose, next(self._moves), 0.0
        self._elapsed += seconds
        phase = min(self._elapsed / self._move.seconds, 1.0)
        eased = phase**2 * (3 - 2 * phase)
        self._pose = self._start + eased * (self._move.pose - self._start)
        self._pose[2] += self._move.arc * np.sin(np.pi * eased)

    def _work(self) -> Iterator[_Move]:
        while True:
            onion = self._conveyor.presented
            if onion is None or onion.for_arm:
                yield _Move(self._pose, 0.05)
                continue
            pace = self._rng.uniform(0.8, 1.3)
            for move in self._sort(self.rule[onion.quality]):
                yield _Move(move.pose, move.seconds * pace * self._rng.uniform(0.8, 1.2), move.arc)
                if self._rng.random() < _PAUSE_CHANCE:
                    yield _Move(move.pose, self._rng.uniform(0.3, 1.5))

    def _sort(self, destination: str) -> Iterator[_Move]:
        pick = PLACES["conveyor"]
        inspect = PLACES["inspection"] + self._rng.uniform(-0.025, 0.025, 3)
        place = PLACES[destination] + self._rng.uniform(-0.02, 0.02, 3) * (1, 1, 0)
        yield _Move(np.append(pick, GRIPPER_OPEN), 0.3)
        yield _Move(np.append(pick, _SQUEEZED), 0.25)
        yield _Move(np.append(inspect, _SQUEEZED), 0.65, arc=0.06)
        yield _Move(np.append(inspect + self._rng.uniform(-0.015, 0.015, 3), _SQUEEZED), 0.8)
        yield _Move(np.append(place, _SQUEEZED), 0.65, arc=0.06)
        yield _Move(np.append(place, GRIPPER_OPEN), 0.4)
        if destination == "bin":
            yield _Move(np.append(_HOVER, GRIPPER_OPEN), 0.8, arc=0.05)
        else:
            yield _Move(np.append(_HOVER, GRIPPER_OPEN), 0.3)
