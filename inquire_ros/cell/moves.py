"""Single moves of the arm and the gripper, each checked against the joint states.

A move is a generator: it yields while it waits, and is resumed whenever there is news.
"""

from collections.abc import Callable, Generator
from typing import Protocol

from inquire_ros.cell.motion import Motion, Point, largest_gap, plan_hold, plan_motion
from inquire_ros.cell.routes import route, way_in
from inquire_ros.cell.senses import Reading, Senses, Timeouts
from inquire_ros.cell.waypoints import Pose, Waypoints

Waiting = Generator[None, None, None]
# Fingers are open beyond this share of the stroke, and still below this many strokes a second.
OPEN = 0.97
STILL = 0.05
# An arm that has been left alone may be this many tolerances from where it was left.
PUSHED = 5
# Seconds after which a command that was due is dropped, since the arm may be anywhere by then.
LATEST_COMMAND = 1.0


class Stop(Exception):
    """The arm must hold until it is enabled again. The message says why."""


class Driver(Protocol):
    """The way to the controllers."""

    def move(self, motion: Motion) -> None: ...

    def grip(self, position: float) -> None: ...

    def hold(self, point: Point | None, fingers: float | None) -> None:
        """Cancel any goal, and keep the arm and the fingers at the positions that are given."""

    def busy(self) -> bool:
        """Whether a goal still awaits its result. Raises Stop if one has failed."""

    def missing(self) -> str:
        """Which controller cannot be reached, or nothing."""


class Moves:
    def __init__(
        self, senses: Senses, driver: Driver, waypoints: Waypoints, timeouts: Timeouts
    ) -> None:
        self._senses, self._driver = senses, driver
        self._waypoints, self._timeouts = waypoints, timeouts
        self._profile = senses.profile
        self._at: str | None = None
        # Where the arm stood once enabled. It waits there, at no waypoint, for the rule to settle.
        self._found_at: Pose | None = None
        self._motion: Motion | None = None
        self._gripping = False

    @property
    def is_open(self) -> bool:
        return self._openness() >= OPEN

    @property
    def is_holding(self) -> bool:
        return self._profile.gripper.empty_within < self._openness() < OPEN

    def go(self, target: str) -> Waiting:
        """Move to a waypoint, by way of the approach poses."""
        if self._at is None:
            yield from self._until(lambda: self._arm().at_rest, 0.0, "the arm did not come to rest")
            first = way_in(self._arm().positions, self._waypoints)
            names = [first, *route(first, target)]
        else:
            names = route(self._at, target)
        poses = [self._waypoints[name] for name in names]
        while poses and self._is_at(poses[0]):
            del poses[0]
        if poses:
            try:
                self._motion = motion = plan_motion(self._profile, self._arm().positions, poses)
            except ValueError as error:
                raise Stop(str(error)) from None
            self._driver.move(motion)
            # A motion may end where it begins, so being there proves nothing until it is due.
            due = self._senses.now + motion.duration - 1e-6
            yield from self._until(
                lambda: self._arm().time >= due and self._arm().at_rest and self._is_at(poses[-1]),
                motion.duration,
                f"the arm did not reach {target}",
            )
        self._at, self._motion = target, None

    def open(self) -> Waiting:
        yield from self._grip(self._profile.gripper.open, lambda: self.is_open, "open")

    def close(self) -> Waiting:
        """Close until the fingers stop, on an onion or on each other."""
        gripper = self._profile.gripper
        slow = STILL * abs(gripper.open - gripper.closed)
        due = self._senses.now + gripper.seconds

        def stopped() -> bool:
            fingers = self._senses.fingers
            still = (
                fingers is not None and fingers.time >= due and abs(fingers.velocities[0]) < slow
            )
            return still and not self.is_open

        yield from self._grip(gripper.closed, stopped, "close")

    def read_fingers(self) -> Waiting:
        """Wait for news of the gripper, which may report far less often than the arm."""
        since = self._senses.now - self._timeouts.joint_states
        yield from self._until(
            lambda: self._senses.fingers is not None and self._senses.fingers.time >= since,
            0.0,
            f"no joint states for {self._profile.gripper.joint}",
        )

    def check(self) -> None:
        """Raise Stop if a goal has failed, or if something else has moved the waiting arm."""
        self._driver.busy()
        arm = self._arm()
        if self._found_at is None and arm.at_rest:
            self._found_at = arm.positions
        left_at = self._waypoints[self._at] if self._at else self._found_at
        if left_at is not None and self._motion is None:
            gap = largest_gap(arm.positions, left_at)
            if gap > PUSHED * self._profile.tolerance:
                where = self._at or "where it was enabled"
                raise Stop(f"something else moved the arm {gap:.2f} rad from {where}")

    def hold(self) -> None:
        """Stop whatever is moving. Fingers that have finished closing keep their grip."""
        arm, fingers = self._arm(), self._senses.fingers
        age = max(0.0, self._senses.now - arm.time)
        if age > self._timeouts.joint_states + LATEST_COMMAND:
            # This process was suspended. A hold at the last known pose would pull the arm back.
            self._driver.hold(None, None)
        else:
            joints = self._profile.joints
            point = plan_hold(joints, arm.positions, arm.velocities, age, self._motion)
            self._driver.hold(point, fingers.positions[0] if self._gripping and fingers else None)
        self._at = self._found_at = self._motion = None
        self._gripping = False

    def _grip(self, position: float, done: Callable[[], bool], verb: str) -> Waiting:
        self._gripping = True
        self._driver.grip(position)
        yield from self._until(done, self._profile.gripper.seconds, f"the gripper did not {verb}")
        self._gripping = False

    def _until(self, done: Callable[[], bool], planned: float, failure: str) -> Waiting:
        allowed = planned * self._timeouts.stretch + self._timeouts.slack
        deadline = self._senses.now + allowed
        while self._driver.busy() or not done():
            if self._senses.now > deadline:
                raise Stop(f"missed deadline: {failure} within {allowed:.1f} s")
            yield

    def _arm(self) -> Reading:
        assert self._senses.arm is not None, "the sorter is enabled only once it has joint states"
        return self._senses.arm

    def _is_at(self, pose: Pose) -> bool:
        return largest_gap(self._arm().positions, pose) <= self._profile.tolerance

    def _openness(self) -> float:
        assert self._senses.fingers is not None, "read_fingers comes first"
        return self._profile.gripper.openness(self._senses.fingers.positions[0])
