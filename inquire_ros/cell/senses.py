"""The latest of everything that the sorter is told. It is told nothing else about the cell."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from inquire_ros.cell.profile import ArmProfile
from inquire_ros.cell.sight import Regions, View
from inquire_ros.cell.waypoints import Pose

# Slower than this, in rad/s, an arm is at rest.
AT_REST = 0.05


@dataclass(frozen=True)
class Timeouts:
    """Seconds without news before the arm stops, and how long a command may take."""

    joint_states: float = 0.5
    camera: float = 1.0
    # A command is overdue after `stretch` times its planned length, plus `slack` seconds.
    stretch: float = 2.0
    slack: float = 1.0


@dataclass(frozen=True)
class Reading:
    """Some joints at one time."""

    time: float
    positions: Pose
    velocities: Pose

    @property
    def at_rest(self) -> bool:
        return max(map(abs, self.velocities)) < AT_REST


@dataclass
class Senses:
    profile: ArmProfile
    now: float = 0.0
    arm: Reading | None = None
    fingers: Reading | None = None
    view: View | None = None
    regions: Regions | None = None
    # Where each quality of onion goes, or None until the rule is settled.
    rule: Mapping[str, str] | None = None

    def hear_joints(
        self,
        time: float,
        names: Sequence[str],
        positions: Sequence[float],
        velocities: Sequence[float] = (),
    ) -> None:
        """Take a joint state, with joints in any order. Only a whole, finite arm counts as news."""
        at = dict(zip(names, positions, strict=False))
        rates = dict(zip(names, velocities, strict=False))
        self.arm = _read(self.arm, time, self.profile.joint_names, at, rates)
        # Some grippers report a velocity of zero whatever they do.
        self.fingers = _read(self.fingers, time, [self.profile.gripper.joint], at, {})

    def stale(self, timeouts: Timeouts) -> str:
        """Which source has gone quiet, or nothing."""
        if self.arm is None:
            return f"no joint states with all of the arm's joints on {self.profile.joint_states}"
        if (age := self.now - self.arm.time) > timeouts.joint_states:
            return f"stale joint states: the newest is {age:.1f} s old"
        if self.view is None:
            return "no observations from the camera"
        if (age := self.now - self.view.time) > timeouts.camera:
            return f"stale camera: the newest frame is {age:.1f} s old"
        return ""


def _read(
    last: Reading | None,
    time: float,
    names: Sequence[str],
    at: Mapping[str, float],
    rates: Mapping[str, float],
) -> Reading | None:
    positions = tuple(at.get(name, math.nan) for name in names)
    if not all(map(math.isfinite, positions)) or (last and time == last.time):
        return last
    velocities = tuple(rates.get(name, math.nan) for name in names)
    if not all(map(math.isfinite, velocities)):
        before, seconds = (last.positions, time - last.time) if last else (positions, 1.0)
        velocities = tuple((b - a) / seconds for a, b in zip(before, positions, strict=True))
    return Reading(time, positions, velocities)
