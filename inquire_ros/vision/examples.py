"""Reads `inquire calibrate`'s examples: IMAGE, IMAGE@X,Y or a folder of images."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from inquire_ros.vision.blobs import Blob
from inquire_ros.vision.calibration import Calibration
from inquire_ros.vision.detector import Detector
from inquire_ros.vision.fitting import Example, Point
from inquire_ros.vision.observe import decoded
from inquire_ros.vision.picture import picture_of
from inquire_ros.vision.sources import open_source
from inquire_ros.watching.observations import BRIGHT

MAX_EXAMPLES = 50
_WITH_POINT = re.compile(r"(.+)@\s*(\d*\.?\d+)\s*[,; ]\s*(\d*\.?\d+)\s*")


def split_point(text: str) -> tuple[Path, Point | None]:
    """The path, and the point after its @ if it has one."""
    if match := _WITH_POINT.fullmatch(text):
        return Path(match[1]), (float(match[2]), float(match[3]))
    return Path(text), None


def read_examples(text: str, kind: str, calibration: Calibration) -> Iterator[Example]:
    """`kind` is gripper, good or blemished. A point is in fractions or, above 1, in pixels."""
    path, given = split_point(text)
    source = open_source(path)
    if (source.total or 0) > MAX_EXAMPLES:
        raise ValueError(f"{path} holds {source.total} frames. Give at most {MAX_EXAMPLES} stills.")
    for frame, rgb in decoded(source, lambda each: each.image.rgb()):
        point = given or _likeliest(rgb, kind, calibration)
        if max(point) > 1:
            point = point[0] / rgb.shape[1], point[1] / rgb.shape[0]
        points: dict[str, Any] = {kind: [point]}
        yield Example(rgb, name=frame.name or path.name, **points)


def _likeliest(rgb: np.ndarray, kind: str, calibration: Calibration) -> Point:
    """The blob most likely to be the subject's, or the middle if none has the present colour."""
    found = [
        (detection.observation.eta[0], detection.blob)
        for detection in Detector(calibration).detect(picture_of(rgb))
        if (detection.observation.symbol < BRIGHT) == (kind == "gripper")
    ]
    if not found:
        return 0.5, 0.5
    x, y = _on_colour(max(found, key=lambda pair: (pair[0], pair[1].area))[1])
    return x / rgb.shape[1], y / rgb.shape[0]


def _on_colour(blob: Blob) -> np.ndarray:
    """A point just inside the outline. A gripper's own centre can lie between its fingers."""
    centre = np.array([blob.x, blob.y])
    nearest = blob.outline[np.linalg.norm(blob.outline - centre, axis=1).argmin()]
    return centre if blob.depth(blob.x, blob.y) > 0 else nearest + 0.3 * (nearest - centre)
