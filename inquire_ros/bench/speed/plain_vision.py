"""The baseline: the blob finder as one would first write it, on every pixel of the frame."""

import cv2
import numpy as np

from inquire_ros.vision.blobs import colour_mask
from inquire_ros.vision.calibration import Calibration
from inquire_ros.vision.detector import grid_symbol
from inquire_ros.vision.picture import REFERENCE_AREA
from inquire_ros.watching.observations import BRIGHT, DARK

_BT709 = np.array([[0.2126, 0.7152, 0.0722]], np.float32)
_CLOSING = np.ones((5, 5), np.uint8)


def plain_symbols(rgb: np.ndarray, calibration: Calibration) -> list[int]:
    """HSV, two masks, closing, connected components and float luma. It misses rim blemishes."""
    height, width = rgb.shape[:2]
    smallest = calibration.smallest_area * width * height / REFERENCE_AREA
    hsv = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)
    luma = cv2.transform(rgb.astype(np.float32), _BT709)
    symbols = []
    for colour in (calibration.gripper_colour, calibration.onion_colour):
        mask = cv2.morphologyEx(colour_mask(hsv, colour), cv2.MORPH_CLOSE, _CLOSING)
        _, labels, boxes, centres = cv2.connectedComponentsWithStats(mask)
        for label in np.flatnonzero(boxes[1:, cv2.CC_STAT_AREA] >= smallest) + 1:
            if colour is calibration.gripper_colour:
                symbols.append(grid_symbol(centres[label, 0] / width, centres[label, 1] / height))
                continue
            left, top, across, down, _ = boxes[label]
            box = np.s_[top : top + down, left : left + across]
            body = (labels[box] == label).view(np.uint8)
            outlines, _ = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            cv2.drawContours(body, outlines, -1, 1, cv2.FILLED)
            share = np.mean(luma[box][body.view(bool)] < calibration.dark_luma)
            symbols.append(DARK if share >= calibration.dark_share else BRIGHT)
    return sorted(symbols)
