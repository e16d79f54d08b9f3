"""Finds the gripper-coloured and onion-coloured blobs of a picture."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from inquire_ros.vision.blemish import onion_pixels
from inquire_ros.vision.calibration import Calibration, Colour
from inquire_ros.vision.picture import REFERENCE_AREA, Picture

MAX_BLOBS = 64
_CLOSING = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Blob:
    """A patch of one colour with all that its outline encloses, in the frame's own pixels."""

    x: float
    y: float
    area: float
    length: float
    """The longest cross section."""
    outline: np.ndarray
    """(K, 2) points."""
    dark_share: float = 0.0

    def depth(self, x: float, y: float) -> float:
        """How far a point lies inside the outline. Outside, it is negative."""
        return float(cv2.pointPolygonTest(self.outline.astype(np.float32), (x, y), True))


def find_blobs(picture: Picture, calibration: Calibration) -> tuple[list[Blob], list[Blob]]:
    """Gripper blobs and onion blobs: at most MAX_BLOBS of each, the largest first."""
    hsv = cv2.cvtColor(picture.rgb, cv2.COLOR_RGB2HSV)
    gripper = colour_mask(hsv, calibration.gripper_colour)
    onion = colour_mask(hsv, calibration.onion_colour)
    smallest = calibration.smallest_area * gripper.size / REFERENCE_AREA
    grippers = [_measure(outline, picture) for outline in _outlines(gripper, smallest)]
    onions = []
    for coloured in _outlines(onion, smallest):
        outline, dark_share = onion_pixels(picture.rgb, gripper, coloured, calibration.dark_luma)
        onions.append(_measure(outline, picture, dark_share))
    return grippers, onions


def colour_mask(hsv: np.ndarray, colour: Colour) -> np.ndarray:
    """255 where OpenCV's 8-bit HSV, whose hue is in units of two degrees, has the colour."""
    first, last = (round(degrees / 2) for degrees in colour.hue)
    lows, highs = (
        (round(255 * saturation), round(255 * value))
        for saturation, value in zip(colour.saturation, colour.value, strict=True)
    )
    if first <= last:
        return cv2.inRange(hsv, (first, *lows), (last, *highs))
    return cv2.inRange(hsv, (first, *lows), (180, *highs)) | cv2.inRange(
        hsv, (0, *lows), (last, *highs)
    )


def _outlines(mask: np.ndarray, smallest: float) -> list[np.ndarray]:
    closed = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _CLOSING)
    contours, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    # A line one sample wide is a colour fringe along an edge, however long it is.
    large = [
        contour
        for contour in contours
        if _pixel_count(contour) >= smallest and cv2.contourArea(contour) > len(contour) / 4
    ]
    return sorted(large, key=_pixel_count, reverse=True)[:MAX_BLOBS]


def _pixel_count(outline: np.ndarray) -> float:
    """Pixels on and inside a contour, by Pick's theorem."""
    return cv2.contourArea(outline) + len(outline) / 2 + 1


def _measure(outline: np.ndarray, picture: Picture, dark_share: float = 0.0) -> Blob:
    rows, columns = picture.rgb.shape[:2]
    across, down = picture.width / columns, picture.height / rows
    moments = cv2.moments(outline)
    corners = cv2.convexHull(outline).astype(np.float32).view(np.complex64).ravel()
    return Blob(
        x=moments["m10"] / moments["m00"] * across,
        y=moments["m01"] / moments["m00"] * down,
        area=_pixel_count(outline) * across * down,
        length=(float(np.abs(corners[:, None] - corners).max()) + 1) * math.sqrt(across * down),
        outline=outline[:, 0] * (across, down),
        dark_share=dark_share,
    )
