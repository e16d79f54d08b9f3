"""Fits a box in HSV to the patches of colour that a person pointed at."""

from collections.abc import Sequence

import cv2
import numpy as np

from inquire_ros.vision.calibration import Colour
from inquire_ros.vision.picture import Picture

_LEAST_SATURATION = 0.15
_LEAST_VALUE = 0.14
# A patch runs on while it stays this near to the colour at the point.
_HUE_REACH = 14.0
_SATURATION_KEPT = 0.6
_VALUE_KEPT = 0.4
_HUE_MARGIN = 10.0


def patch_at(picture: Picture, point: tuple[float, float], label: str) -> np.ndarray:
    """Rows of (hue in degrees, saturation, value) for the patch of one colour at a point."""
    hsv = cv2.cvtColor(picture.rgb.astype(np.float32) / 255, cv2.COLOR_RGB2HSV)
    hue, saturation, value = cv2.split(hsv)
    rows, columns = np.indices(hue.shape)
    distance = np.hypot(columns - point[0] * hue.shape[1], rows - point[1] * hue.shape[0])
    # The point may be on a highlight or a blemish, so the nearest coloured pixels stand for it.
    near = (saturation > _LEAST_SATURATION) & (value > _LEAST_VALUE)
    near &= distance < max(3, 0.04 * hue.shape[1])
    if np.count_nonzero(near) < 9:
        raise ValueError(f"The {label} is grey, white or black. Point at a coloured part.")
    near &= distance <= distance[near].min() + 3
    alike = (
        (np.abs(_turn(hue, _mean_hue(hue[near]))) <= _HUE_REACH)
        & (saturation >= _SATURATION_KEPT * np.median(saturation[near]))
        & (value >= max(_LEAST_VALUE, _VALUE_KEPT * np.median(value[near])))
    )
    if not (alike & near).any():
        raise ValueError(f"The {label} lies between two colours. Point at its middle.")
    _, labels = cv2.connectedComponents(alike.view(np.uint8))
    return hsv[labels == np.bincount(labels[alike & near]).argmax()]


def fit_colour(patches: Sequence[np.ndarray]) -> Colour:
    """A box around every patch, with room for shading that the examples did not show."""
    centre = _mean_hue(np.array([_mean_hue(patch[:, 0]) for patch in patches]))
    turns = np.array([np.percentile(_turn(patch[:, 0], centre), [2, 98]) for patch in patches])
    saturation, value = np.min([np.percentile(patch[:, 1:], 5, axis=0) for patch in patches], 0)
    first, last = centre + turns.min() - _HUE_MARGIN, centre + turns.max() + _HUE_MARGIN
    return Colour(
        hue=(float(round(first) % 360), float(round(last) % 360)),
        saturation=(round(max(_LEAST_SATURATION, 0.75 * float(saturation)), 2), 1.0),
        value=(round(max(_LEAST_VALUE, 0.45 * float(value)), 2), 1.0),
    )


def hues_overlap(one: Colour, other: Colour) -> bool:
    """Whether some hue belongs to both colours."""

    def holds(colour: Colour, hue: float) -> bool:
        first, last = colour.hue
        return first <= hue <= last if first <= last else not last < hue < first

    return holds(one, other.hue[0]) or holds(other, one.hue[0])


def _mean_hue(degrees: np.ndarray) -> float:
    return float(np.angle(np.exp(1j * np.radians(degrees)).mean(), deg=True))


def _turn(degrees: np.ndarray, centre: float) -> np.ndarray:
    """The signed angle from `centre`, so that reds either side of zero are neighbours."""
    return (degrees - centre + 180) % 360 - 180
