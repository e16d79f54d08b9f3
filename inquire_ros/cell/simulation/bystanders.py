"""The two people who have nothing to do with the work, and confuse the camera."""

import numpy as np

from inquire_ros.cell.simulation.layout import Point

MAX_OCCLUSION = 0.6
_AISLE = -0.5  # the y of the foreground person's path
_WALKING_SPEED = 1.4  # m/s
_OUT_OF_SIGHT = 1.4  # m to either side
_HIDING_WIDTH = 0.25  # m of the path from which the person hides the gripper


def blue_shirt_position(time: float, phase: float) -> np.ndarray:
    """Someone who potters about behind the bin, in and out of the frame."""
    x = 1.32 + 0.22 * np.sin(0.37 * time + phase) + 0.08 * np.sin(0.93 * time)
    return np.array([x, 1.5 + 0.2 * np.sin(0.23 * time + 2 * phase), 0.0])


class PasserBy:
    """Crosses the foreground now and then.

    With `occlusion` above zero, stops on each crossing to peer at the work, standing between it
    and the camera for that fraction of the time.
    """

    def __init__(self, rng: np.random.Generator, occlusion: float, camera: Point) -> None:
        if not 0 <= occlusion <= MAX_OCCLUSION:
            raise ValueError(f"Occlusion must be from 0 to {MAX_OCCLUSION}, not {occlusion}.")
        self._rng, self._occlusion, self._camera = rng, occlusion, camera
        self._direction = 1
        self._plan(0.0)

    def _plan(self, now: float) -> None:
        """Fix the next crossing: when it ends, and between which times the person stands still."""
        walk = _OUT_OF_SIGHT / _WALKING_SPEED
        if self._occlusion:
            period = self._rng.uniform(6, 10)
            stay = max(self._occlusion * period - _HIDING_WIDTH / _WALKING_SPEED, 0.0)
        else:
            period, stay = self._rng.uniform(12, 30), 0.0
        self._direction *= -1
        self._arrives = now + self._rng.uniform(walk, period - stay - walk)
        self._leaves, self._ends = self._arrives + stay, now + period

    def position(self, time: float, work: np.ndarray) -> np.ndarray | None:
        """Where the person stands, or None when away. Time must not go back."""
        while time >= self._ends:
            self._plan(self._ends)
        walked = _WALKING_SPEED * (min(time - self._arrives, 0) + max(time - self._leaves, 0))
        if abs(walked) >= _OUT_OF_SIGHT:
            return None
        x, y, _ = self._camera
        in_line = x + (work[0] - x) * (_AISLE - y) / (work[1] - y)
        along = in_line * (1 - abs(walked) / _OUT_OF_SIGHT) + self._direction * walked
        # Raised to the height of a tall person, whose shoulders hide the inspection spot too.
        return np.array([along, _AISLE, 0.22])
