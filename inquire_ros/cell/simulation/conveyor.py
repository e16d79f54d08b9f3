"""The onions: the belt that brings them, the fingers that hold them and where they end up."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from inquire_ros.cell.simulation.layout import (
    BELT_HALF_WIDTH,
    BELT_TOP,
    BOXES,
    ONION_RADIUS,
    PLACES,
)
from inquire_ros.cell.simulation.onion_skin import BLEMISHED_SKINS

SPACING = 0.44  # m between onions on the belt
_BELT_SPEED = 0.7  # m/s
_ENTRY = 4  # onions join the belt this many spacings before the pick spot, out of sight
_EXIT = -1.3  # and leave it at this x
_GRASP_TOLERANCE = 0.02  # m between the centres of the fingers and of the onion
_GRAVITY = 9.81
_PICK = np.array(PLACES["conveyor"])


@dataclass(eq=False)
class Onion:
    """One onion. `destination` is None until it has been put down for good."""

    skin: int
    for_arm: bool
    position: np.ndarray = field(default_factory=_PICK.copy)
    destination: str | None = None
    handled: bool = False
    fall_speed: float = 0.0

    @property
    def quality(self) -> str:
        return "blemished" if self.skin in BLEMISHED_SKINS else "good"


def place_below(position: np.ndarray) -> str:
    """Where an onion lands if it is let go at `position`."""
    for name, (wide, deep, _) in BOXES.items():
        if np.all(np.abs(position - PLACES[name])[:2] < (wide, deep)):
            return name
    return "conveyor" if abs(position[1]) < BELT_HALF_WIDTH else "floor"


class Conveyor:
    """An indexing belt, running towards -x. It presents one onion at a time at the pick spot.

    A seeded share `slips` of the arm's grasps come up empty.
    """

    def __init__(self, rng: np.random.Generator, slips: float) -> None:
        self._rng, self._slips = rng, slips
        self._waiting: deque[Onion] = deque()
        self._to_travel = 0.0
        self._last_opening = 0.0
        self.onions: list[Onion] = []
        self.presented: Onion | None = None
        self.held: Onion | None = None
        self.travelled = 0.0

    @property
    def moving(self) -> bool:
        return self._to_travel > 0

    def load(self, onions: Iterable[Onion]) -> None:
        self._waiting.extend(onions)

    def step(self, seconds: float, tool: np.ndarray, opening: float) -> list[Onion]:
        """Advance with the working gripper at `tool`, its fingers told to be `opening` apart.

        Returns the onions whose destination has just become final.
        """
        self._grip(tool, opening)
        self._fall(seconds)
        self._run_belt(seconds)
        finished = []
        onion = self.presented
        if onion is not None and onion.destination is None and self._is_put_down(onion, tool):
            onion.destination = place_below(onion.position)
            finished.append(onion)
            self.presented = None
        if self.presented is None and not self.moving:
            self._index()
        return finished

    def _grip(self, tool: np.ndarray, opening: float) -> None:
        touching = opening < 2 * ONION_RADIUS
        just_touched = touching and self._last_opening >= 2 * ONION_RADIUS
        self._last_opening = opening
        onion = self.presented
        if not touching:
            self.held = None
        elif (
            just_touched
            and onion is not None
            and np.linalg.norm(onion.position - tool) < _GRASP_TOLERANCE
            and not (onion.for_arm and self._rng.random() < self._slips)
        ):
            self.held, onion.handled = onion, True
        if self.held is not None:
            self.held.position = tool.copy()

    def _is_put_down(self, onion: Onion, tool: np.ndarray) -> bool:
        """It has been let go, and the fingers are too far off to take it again."""
        clear = np.linalg.norm(onion.position - tool) > 2 * ONION_RADIUS
        return bool(onion.handled and onion is not self.held and clear)

    def _fall(self, seconds: float) -> None:
        for onion in self.onions:
            rest = _PICK[2] if abs(onion.position[1]) < BELT_HALF_WIDTH else 0.0
            if onion is self.held or onion.position[2] <= rest:
                onion.fall_speed = 0.0
                continue
            onion.fall_speed += _GRAVITY * seconds
            onion.position[2] = max(rest, onion.position[2] - onion.fall_speed * seconds)
        self.onions = [
            onion
            for onion in self.onions
            if onion.destination is None
            or (onion.position[0] > _EXIT and onion.position[2] > BELT_TOP - 0.2)
        ]

    def _index(self) -> None:
        """Present the onion that has reached the pick spot, or else move up by one spacing."""
        queue = [onion for onion in self.onions if onion.destination is None]
        if queue and queue[0].position[0] < _PICK[0] + SPACING / 2:
            self.presented = queue[0]
            return
        if self._waiting:
            onion = self._waiting.popleft()
            onion.position[0] += _ENTRY * SPACING
            self.onions.append(onion)
        if self.onions:
            self._to_travel = SPACING

    def _run_belt(self, seconds: float) -> None:
        distance = min(self._to_travel, _BELT_SPEED * seconds)
        self._to_travel -= distance
        self.travelled += distance
        for onion in self.onions:
            if onion.destination in (None, "conveyor"):
                onion.position[0] -= distance
