"""Draws what the detector saw: each blob's outline, symbol and eta."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from inquire_ros.vision.calibration import Box
from inquire_ros.vision.detector import Detection
from inquire_ros.watching.observations import BRIGHT, DARK, GRID_COLUMNS, GRID_ROWS

_STYLES = {BRIGHT: ("bright", (90, 255, 90)), DARK: ("dark", (255, 90, 230))}
_GRIPPER_STYLE = ("gripper", (90, 235, 255))
_REGION_COLOUR = (255, 255, 255)
_GRID_COLOUR = (128, 128, 128)


def annotate(
    rgb: np.ndarray, detections: Sequence[Detection], regions: Mapping[str, Box] | None = None
) -> np.ndarray:
    """A copy of the frame with the gripper grid, the regions and the detections drawn on it."""
    canvas = np.array(rgb, order="C")
    height, width = canvas.shape[:2]
    zoom = max(0.8, (width * height / (640 * 480)) ** 0.5)
    for column in range(1, GRID_COLUMNS):
        canvas[::3, column * width // GRID_COLUMNS] = _GRID_COLOUR
    for row in range(1, GRID_ROWS):
        canvas[row * height // GRID_ROWS, ::3] = _GRID_COLOUR
    for name, box in (regions or {}).items():
        left, top, right, bottom = (round(v) for v in np.multiply(box, [width - 1, height - 1] * 2))
        cv2.rectangle(canvas, (left, top), (right, bottom), _REGION_COLOUR, round(zoom))
        draw_label(canvas, [name], (left, top), _REGION_COLOUR, zoom)
    # The likeliest subject goes last, so that no other label covers its own.
    for detection in sorted(detections, key=lambda each: each.observation.eta[0]):
        seen, outline = detection.observation, detection.blob.outline.round().astype(np.int32)
        name, colour = _STYLES.get(seen.symbol, _GRIPPER_STYLE)
        cv2.polylines(canvas, [outline], True, colour, round(1.5 * zoom), cv2.LINE_AA)
        eta = " ".join(f"{round(share, 2):g}".lstrip("0") or "0" for share in seen.eta)
        corner = int(outline[:, 0].max() + 4 * zoom), int(outline[:, 1].min())
        draw_label(canvas, [f"{seen.symbol} {name}", eta], corner, colour, zoom)
    return canvas


def draw_label(
    canvas: np.ndarray,
    lines: Sequence[str],
    corner: tuple[int, int],
    colour: tuple[int, int, int],
    zoom: float,
) -> None:
    font, scale, weight = cv2.FONT_HERSHEY_SIMPLEX, 0.36 * zoom, max(1, int(zoom))
    pitch, pad = round(12 * zoom), round(3 * zoom)
    width = max(cv2.getTextSize(line, font, scale, weight)[0][0] for line in lines) + 2 * pad
    height = pitch * len(lines) + pad
    left = max(0, min(corner[0], canvas.shape[1] - width))
    top = max(0, min(corner[1], canvas.shape[0] - height))
    canvas[top : top + height, left : left + width] //= 3
    for row, line in enumerate(lines, 1):
        origin = left + pad, top + row * pitch - 1
        cv2.putText(canvas, line, origin, font, scale, colour, weight, cv2.LINE_AA)
