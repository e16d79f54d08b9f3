"""Turns a frame into observations: a symbol (supplement B.2.2) and an eta (B.3.2) per blob."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from inquire_ros.vision.blobs import Blob, find_blobs
from inquire_ros.vision.calibration import Calibration
from inquire_ros.vision.picture import REFERENCE_AREA, Picture, picture_of
from inquire_ros.watching.observations import (
    BRIGHT,
    DARK,
    GRID_COLUMNS,
    GRID_ROWS,
    Observation,
    ObservedFrame,
)

# The peak of B.3.2's 1842.35 * N(4000, 2100), kept when the area and spread are calibrated.
_PEAK = 1842.35 / (2100 * math.sqrt(2 * math.pi))
_LARGE_ONION_AREA = 500
_ETA_BESIDE_GRIPPER = (0.8, 0.0, 0.1, 0.1)
_ETA_LARGE = (0.15, 0.0, 0.6, 0.25)
_ETA_SMALL = (0.15, 0.0, 0.25, 0.6)


@dataclass(frozen=True)
class Detection:
    """A blob and the observation that it stands for."""

    blob: Blob
    observation: Observation


@dataclass(frozen=True)
class Detector:
    """The blob finder of one cell. It keeps nothing from one frame to the next."""

    calibration: Calibration = field(default_factory=Calibration)

    def observe(self, rgb: np.ndarray, stamp: float) -> ObservedFrame:
        """The observations in an (H, W, 3) uint8 frame."""
        return observed_frame(stamp, self.detect(picture_of(rgb)))

    def detect(self, picture: Picture) -> list[Detection]:
        """Gripper blobs and then onion blobs, each with its observation."""
        grippers, onions = find_blobs(picture, self.calibration)
        to_reference = REFERENCE_AREA / (picture.width * picture.height)
        detections = []
        for blob in grippers:
            eta = gripper_eta(blob.area * to_reference, self.calibration)
            symbol = grid_symbol(blob.x / picture.width, blob.y / picture.height)
            detections.append(_detection(blob, symbol, eta))
        for blob in onions:
            symbol = DARK if blob.dark_share >= self.calibration.dark_share else BRIGHT
            detections.append(_detection(blob, symbol, _onion_eta(blob, grippers, to_reference)))
        return detections


def observed_frame(stamp: float, detections: Sequence[Detection]) -> ObservedFrame:
    """What learning needs of a frame's detections."""
    return ObservedFrame(stamp, tuple(detection.observation for detection in detections))


def grid_symbol(across: float, down: float) -> int:
    """The cell, counted row by row, of a point given as fractions of the frame."""
    column = min(int(across * GRID_COLUMNS), GRID_COLUMNS - 1)
    return min(int(down * GRID_ROWS), GRID_ROWS - 1) * GRID_COLUMNS + column


def gripper_eta(area: float, calibration: Calibration) -> tuple[float, ...]:
    """The nearer a blue blob is to the gripper's usual area, the likelier it is the gripper."""
    deviations = (area - calibration.gripper_area) / calibration.gripper_area_spread
    subject = round(0.5 + _PEAK * math.exp(-0.5 * deviations**2), 4)
    return subject, round(1 - subject, 4), 0.0, 0.0


def _onion_eta(onion: Blob, grippers: Sequence[Blob], to_reference: float) -> tuple[float, ...]:
    def distance(gripper: Blob) -> float:
        return math.hypot(gripper.x - onion.x, gripper.y - onion.y)

    closest = min(grippers, key=distance, default=None)
    if closest is not None and distance(closest) < closest.length + onion.length:
        return _ETA_BESIDE_GRIPPER
    return _ETA_LARGE if onion.area * to_reference > _LARGE_ONION_AREA else _ETA_SMALL


def _detection(blob: Blob, symbol: int, eta: tuple[float, ...]) -> Detection:
    place = round(blob.x, 1), round(blob.y, 1)
    return Detection(blob, Observation(symbol, eta, *place, area=round(blob.area)))
