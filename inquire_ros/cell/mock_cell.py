"""Any profile's arm with scripted onions, for tests and benchmarks that need no pictures."""

import math
from collections import deque
from collections.abc import Iterable
from pathlib import Path

import yaml

from inquire_ros.cell.motion import largest_gap
from inquire_ros.cell.profile import ArmProfile, Joint, load_profile
from inquire_ros.cell.simulation.controller import Command, Controller, Knot
from inquire_ros.cell.waypoints import PLACES, Pose, save_waypoint
from inquire_ros.cell.yaml_file import read_yaml
from inquire_ros.paths import config_path
from inquire_ros.watching.observations import BRIGHT, DARK, Observation, ObservedFrame

WIDTH, HEIGHT = 640, 480
REGIONS = {
    "conveyor": (0.0, 0.5, 0.4, 1.0),
    "inspection": (0.4, 0.0, 0.6, 0.5),
    "bin": (0.8, 0.5, 1.0, 1.0),
}
_TICK = 0.002
_BELT_SECONDS = 0.4


def mock_waypoints(profile: ArmProfile) -> dict[str, Pose]:
    """Distinct poses around the middle of each joint's range. They suit no real cell."""
    offsets = {"home": (0.0, -0.3)}
    for place, turn in zip(PLACES, (-0.3, 0.0, 0.3, 0.6), strict=True):
        offsets |= {f"{place}_approach": (turn, 0.0), place: (turn, 0.15)}
    middle = [(joint.lower + joint.upper) / 2 for joint in profile.joints]
    return {
        name: (middle[0] + turn, middle[1] + reach, *middle[2:])
        for name, (turn, reach) in offsets.items()
    }


def write_mock_files(folder: Path, arm: str, topics: bool) -> dict[str, str]:
    """The sorter's `arm` and `waypoints` parameters for this arm, with a quick gripper."""
    document = read_yaml(config_path("arms", f"{arm}.yaml"))
    document["gripper"]["seconds"] = 0.2
    if topics:
        document["controller"]["interface"], document["gripper"]["interface"] = (
            "topic",
            "trajectory",
        )
    files = {"arm": folder / "mock_arm.yaml", "waypoints": folder / "mock_waypoints.yaml"}
    files["arm"].write_text(yaml.safe_dump(document, sort_keys=False))
    profile = load_profile(files["arm"])
    for name, pose in mock_waypoints(profile).items():
        save_waypoint(files["waypoints"], profile, name, pose)
    return {name: str(path) for name, path in files.items()}


class MockCell:
    """The arm follows the simulated controller, which counts refusals and broken limits."""

    def __init__(self, profile: ArmProfile, onions: Iterable[str] = ()) -> None:
        self.profile, self.waypoints = profile, mock_waypoints(profile)
        self.arm = Controller(profile.joints, self.waypoints["home"], _TICK)
        fingers = Joint(profile.gripper.joint, -math.inf, math.inf, math.inf, math.inf)
        self.gripper = Controller([fingers], [profile.gripper.open], _TICK)
        self.waiting = deque(onions)
        self.held: str | None = None
        self.placed: list[tuple[str, str | None]] = []
        self.time = 0.0
        # What can go wrong: grasps that will miss, and the share of a held onion that shows.
        self.misses = 0
        self.showing = 1.0
        self._was_open = True
        self._belt_until = 0.0

    def place(self) -> str | None:
        """The waypoint that the arm is at."""
        pose = tuple(self.arm.positions)
        return next((n for n, p in self.waypoints.items() if largest_gap(pose, p) < 0.02), None)

    def halt(self) -> None:
        """What the real controller does when its goal is cancelled: stay here."""
        here = Knot(_TICK, list(self.arm.positions))
        self.arm.submit(Command(self.arm.joint_names, [here]), self.time)

    def run_until(self, time: float) -> None:
        if (ticks := int((time - self.time) / _TICK + 1e-6)) < 1:
            return
        self.arm.advance(self.time, ticks)
        self.gripper.advance(self.time, ticks)
        self.time += ticks * _TICK
        gripper = self.profile.gripper
        is_open = gripper.openness(self.gripper.positions[0]) > 0.7
        if self._was_open and not is_open and self.place() == "conveyor" and self.waiting:
            self.held = None if self.misses else self.waiting.popleft()
            self.misses = max(0, self.misses - 1)
        if self.held and is_open:
            self.placed.append((self.held, self.place()))
            self.held, self._belt_until = None, self.time + _BELT_SECONDS
        elif self.held and not self.gripper.is_moving(self.time):
            self.gripper.obstruct([(gripper.open + gripper.closed) / 2])
        self._was_open = is_open

    def joint_state(self) -> tuple[list[str], list[float], list[float]]:
        """Names, positions and velocities, sorted by name as a broadcaster may send them."""
        rows = sorted(
            (name, float(position), float(velocity))
            for part in (self.arm, self.gripper)
            for name, position, velocity in zip(
                part.joint_names, part.positions, part.velocities, strict=True
            )
        )
        return [row[0] for row in rows], [row[1] for row in rows], [row[2] for row in rows]

    def observe(self, stamp: float) -> ObservedFrame:
        """The onion at the pick spot, and the one held up for inspection."""
        seen = []
        if self.waiting and not self.held and self.time >= self._belt_until:
            seen.append(Observation(BRIGHT, (0.15, 0.0, 0.6, 0.25), 120.0, 360.0, 1500.0))
        if self.held and self.showing and self.place() == "inspection":
            symbol = DARK if self.held == "blemished" else BRIGHT
            seen.append(Observation(symbol, (0.8, 0, 0.1, 0.1), 320.0, 120.0, 1500 * self.showing))
        return ObservedFrame(stamp, tuple(seen))
