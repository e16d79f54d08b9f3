"""A stream of frames, whatever it is read from."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from inquire_ros.vision.calibration import Calibration
from inquire_ros.vision.compressed import CompressedImage
from inquire_ros.vision.encodings import RawImage
from inquire_ros.vision.picture import Picture

# What a reader has to say without stopping. Unless logging is set up, it goes to standard error.
remark = logging.getLogger("inquire_ros.vision").warning


@dataclass(frozen=True)
class Unreadable:
    """Stands where a frame could not be taken from its recording, so that it is counted."""

    reason: str

    def rgb(self) -> np.ndarray:
        raise ValueError(self.reason)

    def picture(self) -> Picture:
        raise ValueError(self.reason)


@dataclass(frozen=True)
class Frame:
    """An image that is not yet decoded, stamped in seconds. `name` is its file, if it has one."""

    stamp: float
    image: RawImage | CompressedImage | Unreadable
    name: str = ""
    is_evidence: bool = True
    """False outside the `watching` windows of a bag that this package recorded."""


@dataclass(frozen=True)
class Source:
    """Each iteration streams the frames from the start."""

    name: str
    read: Callable[[], Iterator[Frame]]
    total: int | None
    calibration: Calibration | None = None
    """The one in force, in a bag that this package recorded."""

    def __iter__(self) -> Iterator[Frame]:
        return self.read()


class Stamper:
    """Header stamps, kept moving by the time of arrival where a driver leaves them at zero."""

    def __init__(self) -> None:
        self._unstamped_since: float | None = None

    def stamp(self, header_s: float, arrival_s: float) -> float:
        if header_s:
            self._unstamped_since = None
            return header_s
        if self._unstamped_since is None:
            self._unstamped_since = arrival_s
        return max(0.0, arrival_s - self._unstamped_since)
