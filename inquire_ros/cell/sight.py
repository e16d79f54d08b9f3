"""Finding the one onion that matters among everything the camera reports."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from inquire_ros.watching.observations import BRIGHT, DARK, ObservedFrame

Regions = Mapping[str, Sequence[float]]
SUBJECT, FOREGROUND = 0, 3
# Between frames, a steady onion moves under this share of its radius and keeps this much area.
DRIFT = 0.15
AREA_KEPT = 0.9


@dataclass(frozen=True)
class Onion:
    """An onion's blob. `x` and `y` are fractions of the frame; the rest is in pixels."""

    x: float
    y: float
    centre: tuple[float, float]
    area: float
    dark: bool
    by_gripper: bool

    def is_near(self, other: "Onion", radii: float) -> bool:
        return math.dist(self.centre, other.centre) <= radii * math.sqrt(self.area / math.pi)


@dataclass(frozen=True)
class View:
    """The onions in one frame, and when it was taken, on the sorter's clock."""

    time: float
    onions: tuple[Onion, ...]

    def within(self, region: Sequence[float]) -> list[Onion]:
        left, top, right, bottom = region
        return [o for o in self.onions if left <= o.x <= right and top <= o.y <= bottom]

    def held_in(self, region: Sequence[float]) -> list[Onion]:
        """The blobs by the gripper, unless they disagree: a hand can pass for a good onion."""
        held = [onion for onion in self.within(region) if onion.by_gripper]
        return held if len({onion.dark for onion in held}) == 1 else []


def view_of(frame: ObservedFrame, width: int, height: int, time: float) -> View:
    """Keep the onions that have a place in the picture and are not likely a passer-by's."""
    onions = []
    for seen in frame.observations:
        if seen.symbol not in (BRIGHT, DARK) or not (width and height and seen.eta):
            continue
        if seen.x is None or seen.y is None or seen.area is None or not 0 < seen.area < math.inf:
            continue
        source = seen.eta.index(max(seen.eta))
        if source != FOREGROUND:
            place = seen.x / width, seen.y / height
            dark = seen.symbol == DARK
            onions.append(Onion(*place, (seen.x, seen.y), seen.area, dark, source == SUBJECT))
    return View(time, tuple(onions))


class Steady:
    """Waits for one onion to look the same for a while.

    An onion that is rolling past moves, and one that somebody is walking in front of changes its
    area, so neither counts.
    """

    def __init__(self, frames: int, seconds: float) -> None:
        self._frames, self._seconds = frames, seconds
        self._first: Onion | None = None
        self._since = 0.0
        self._count = 0

    def add(self, time: float, onions: Sequence[Onion]) -> Onion | None:
        """Take one frame's candidates, and return the onion once it has been steady."""
        onion, first = max(onions, key=lambda onion: onion.area, default=None), self._first
        if onion is None or first is None or not _alike(first, onion):
            self._first, self._since, self._count = onion, time, 0
        self._count += 1
        steady = self._count >= self._frames and time - self._since >= self._seconds
        return onion if steady else None


def _alike(one: Onion, other: Onion) -> bool:
    return (
        one.dark == other.dark
        and one.is_near(other, DRIFT)
        and min(one.area, other.area) >= AREA_KEPT * max(one.area, other.area)
    )
