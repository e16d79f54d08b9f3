"""A drawn cell whose right symbols are known, for tests and benchmarks."""

import cv2
import numpy as np

GRIPPER = (25, 70, 210)
ONION = (215, 140, 50)
BLEMISH = (12, 10, 8)
TABLE = (120, 122, 124)


def sketch_cell(
    width: int = 640, height: int = 480, clutter: int = 0, shift: int = 0
) -> np.ndarray:
    """A gripper in grid cell 7 with a blemished onion, a shirt in cell 4 and two good onions.

    `clutter` adds up to 30 onions on a black belt. `shift` moves the gripper to the right, in
    pixels of a 640x480 frame.
    """
    rgb = np.full((height, width, 3), TABLE, np.uint8)
    zoom = (width * height / (640 * 480)) ** 0.5

    def place(x: float, y: float) -> tuple[int, int]:
        return round(x * width / 640), round(y * height / 480)

    def disc(x: float, y: float, radius: float, colour: tuple[int, int, int]) -> None:
        cv2.circle(rgb, place(x, y), round(radius * zoom), colour, cv2.FILLED, cv2.LINE_AA)

    cv2.rectangle(rgb, place(290 + shift, 140), place(350 + shift, 205), GRIPPER, cv2.FILLED)
    cv2.rectangle(rgb, place(530, 5), place(635, 150), GRIPPER, cv2.FILLED)
    disc(320 + shift, 238, 26, ONION)
    disc(322 + shift, 240, 14, BLEMISH)
    disc(60, 250, 24, ONION)
    disc(130, 60, 9, ONION)
    if clutter:
        cv2.rectangle(rgb, place(0, 300), place(640, 480), BLEMISH, cv2.FILLED)
    for index in range(min(clutter, 30)):
        disc(32 + 64 * (index % 10), 332 + 58 * (index // 10), 20, ONION)
    return rgb
