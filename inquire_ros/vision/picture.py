"""A frame reduced to the size at which blobs are found, whatever the camera's resolution."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

REFERENCE_AREA = 640 * 480
WORKING_AREA = 320 * 240
MAX_PIXELS = 64_000_000
MAX_SIDE = 16_384


@dataclass(frozen=True)
class Picture:
    """`rgb` holds about WORKING_AREA samples of a frame of `width` by `height` pixels."""

    rgb: np.ndarray
    width: int
    height: int


def check_size(width: int, height: int) -> None:
    """Refuse an empty frame, or one so large that decoding it could exhaust memory."""
    if width < 1 or height < 1:
        raise ValueError(f"the frame is empty ({width}x{height})")
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise ValueError(
            f"the frame is {width}x{height}, and the limit is {MAX_PIXELS // 10**6} megapixels "
            f"and {MAX_SIDE} pixels a side"
        )


def sample(pixels: np.ndarray) -> np.ndarray:
    """Evenly spaced pixels. Averaging would read the whole frame and blur small blemishes."""
    height, width = pixels.shape[:2]
    shrink = math.sqrt(WORKING_AREA / (width * height))
    if shrink >= 1:
        return pixels
    size = max(1, round(width * shrink)), max(1, round(height * shrink))
    return cv2.resize(pixels, size, interpolation=cv2.INTER_NEAREST)


def picture_of(rgb: np.ndarray) -> Picture:
    """Reduce an (H, W, 3) array of uint8 in RGB order."""
    if not isinstance(rgb, np.ndarray) or rgb.dtype != np.uint8 or rgb.shape[2:] != (3,):
        raise ValueError("A frame must be a uint8 array of shape (height, width, 3), in RGB order.")
    height, width = rgb.shape[:2]
    check_size(width, height)
    return Picture(sample(rgb), width, height)
