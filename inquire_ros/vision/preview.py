"""The picture of what a calibration will see, on example frames side by side."""

from collections.abc import Sequence
from itertools import islice

import cv2
import numpy as np

from inquire_ros.vision.annotate import annotate, draw_label
from inquire_ros.vision.calibration import Calibration
from inquire_ros.vision.detector import Detection, Detector
from inquire_ros.vision.frames import Source
from inquire_ros.vision.observe import decoded
from inquire_ros.vision.picture import picture_of
from inquire_ros.watching.observations import BRIGHT, GRID_COLUMNS, GRID_ROWS

_TILE_WIDTH, _TILE_HEIGHT = 640, 480
_MOST_TILES, _TILES_A_ROW = 12, 3
_FRAMES_SEARCHED = 300
_WHITE = (255, 255, 255)


def telling_frame(source: Source, calibration: Calibration) -> np.ndarray:
    """The early frame that best shows the gripper with an onion, or else the first."""
    detector = Detector(calibration)

    def clarity(detections: Sequence[Detection]) -> float:
        seen = [detection.observation for detection in detections]
        grippers = [each.eta[0] for each in seen if each.symbol < BRIGHT]
        onions = [each.eta[0] for each in seen if each.symbol >= BRIGHT]
        return max(grippers, default=0) + max(onions, default=0)

    early = islice(decoded(source, lambda frame: frame.image.picture()), _FRAMES_SEARCHED)
    frame, _ = max(early, key=lambda pair: clarity(detector.detect(pair[1])))
    return frame.image.rgb()


def draw_preview(frames: Sequence[tuple[str, np.ndarray]], calibration: Calibration) -> np.ndarray:
    """Each named frame with its blobs and the regions. With no frame, the regions alone."""
    blank = np.full((_TILE_HEIGHT, _TILE_WIDTH, 3), 70, np.uint8)
    shown = list(frames[:_MOST_TILES]) or [("no frame", blank)]
    tiles = [_tile(name, rgb, calibration) for name, rgb in shown]
    across = min(len(tiles), _TILES_A_ROW)
    tiles += [np.zeros_like(blank)] * (-len(tiles) % across)
    return np.vstack([np.hstack(tiles[at : at + across]) for at in range(0, len(tiles), across)])


def _tile(name: str, rgb: np.ndarray, calibration: Calibration) -> np.ndarray:
    drawn = annotate(rgb, Detector(calibration).detect(picture_of(rgb)), calibration.regions)
    zoom = min(_TILE_WIDTH / rgb.shape[1], _TILE_HEIGHT / rgb.shape[0])
    width, height = (max(1, round(side * zoom)) for side in rgb.shape[1::-1])
    tile = np.zeros((_TILE_HEIGHT, _TILE_WIDTH, 3), np.uint8)
    tile[:height, :width] = cv2.resize(drawn, (width, height), interpolation=cv2.INTER_AREA)
    # The grid doubles as a ruler, to read regions and points from.
    for step in np.arange(1, GRID_COLUMNS) / GRID_COLUMNS:
        draw_label(tile, [f"{step:g}"], (round(step * width), 0), _WHITE, 1)
    for step in np.arange(1, GRID_ROWS) / GRID_ROWS:
        draw_label(tile, [f"{step:g}"], (0, round(step * height)), _WHITE, 1)
    draw_label(tile, [name], (0, _TILE_HEIGHT), _WHITE, 1.2)
    return tile
