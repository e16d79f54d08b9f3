"""Where things are in the cell, and how its camera sees them.

Metres throughout: x runs along the belt to the camera's right, y away from the camera, z up.
"""

from dataclasses import dataclass

import numpy as np

Point = tuple[float, float, float]

WIDTH, HEIGHT = 640, 480
FIELD_OF_VIEW = 30.0  # degrees, top to bottom

BELT_TOP = 0.8
BELT_HALF_WIDTH = 0.12
ONION_RADIUS = 0.045
ARM_BASE: Point = (-0.46, 0.56, BELT_TOP)
GRIPPER_OPEN = 0.13

# Where the centre of a held onion is at each place.
PLACES: dict[str, Point] = {
    "conveyor": (-0.36, 0.0, BELT_TOP + ONION_RADIUS),
    "inspection": (0.0, -0.04, 1.2),
    "bin": (0.44, 0.33, 1.03),
    "safe": (-0.76, 0.3, 1.0),
}
# The half-widths and rim height of the open boxes below two of those places.
BOXES: dict[str, Point] = {"bin": (0.17, 0.16, 0.95), "safe": (0.11, 0.11, 0.92)}


@dataclass(frozen=True)
class Look:
    """A camera position and a lighting. `tint` is the colour and strength of the lamps."""

    camera: Point = (0.0, -2.2, 2.0)
    target: Point = (0.0, 0.0, 1.16)
    lamp: Point = (0.3, 0.6, -0.75)
    tint: Point = (1.0, 1.0, 1.0)
    mirrored: bool = False

    def axes(self) -> np.ndarray:
        """The camera's right, up and forward directions, as rows."""
        forward = np.subtract(self.target, self.camera)
        right = np.cross(forward, (0.0, 0.0, 1.0))
        axes = np.array([right, np.cross(right, forward), forward])
        return axes / np.linalg.norm(axes, axis=1, keepdims=True)

    def project(self, points: np.ndarray) -> np.ndarray:
        """Where points (..., 3) appear, as fractions (..., 2) of the frame from its top left."""
        right, up, depth = np.moveaxis((points - np.array(self.camera)) @ self.axes().T, -1, 0)
        frame_height = 2 * depth * np.tan(np.radians(FIELD_OF_VIEW) / 2)
        across = right / frame_height * HEIGHT / WIDTH
        return 0.5 + np.stack([-across if self.mirrored else across, -up / frame_height], axis=-1)


LOOKS = {
    "default": Look(),
    "moved_camera": Look(camera=(0.6, -2.0, 2.25), target=(0.1, 0.0, 1.1)),
    "mirrored": Look(mirrored=True),
    "other_light": Look(lamp=(-0.7, 0.4, -0.6), tint=(0.72, 0.68, 0.6)),
    "cold_light": Look(lamp=(0.6, 0.1, -0.8), tint=(0.85, 1.0, 1.2)),
}


def find_look(name: str) -> Look:
    if name not in LOOKS:
        raise ValueError(f"There is no look named {name!r}: choose from {', '.join(LOOKS)}.")
    return LOOKS[name]


def regions(look: str = "default") -> dict[str, tuple[float, float, float, float]]:
    """The calibration's regions: a box around the gripper and its onion at each place."""
    around = np.array([(x, 0.0, z) for x in (-0.14, 0.14) for z in (-0.08, 0.24)])
    boxes = {}
    for name in ("conveyor", "inspection", "bin"):
        corners = find_look(look).project(around + PLACES[name]).clip(0, 1).round(2)
        (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        boxes[name] = (left, top, right, bottom)
    return boxes
