"""Straight moves in joint space that keep to an arm's limits, and how to stop one early."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from inquire_ros.cell.profile import ArmProfile, Joint
from inquire_ros.cell.waypoints import Pose

# Phases last whole milliseconds, so that rounding to a message's nanoseconds changes no limit.
TICKS_PER_SECOND = 1000
SHORTEST_HOLD = 0.1  # s
FRESH = 0.15  # s
SAME_LINE = 1e-6  # rad


@dataclass(frozen=True)
class Point:
    """Positions in rad and velocities in rad/s, `time` seconds after the motion starts."""

    time: float
    positions: Pose
    velocities: Pose


@dataclass(frozen=True)
class Motion:
    """The poses passed through, from the measured one on, and the points to send."""

    poses: tuple[Pose, ...]
    points: tuple[Point, ...]

    @property
    def duration(self) -> float:
        return self.points[-1].time


def plan_motion(profile: ArmProfile, start: Pose, through: Sequence[Pose]) -> Motion:
    """Go from rest at `start` to rest at each pose in turn, at the profile's speed.

    Each leg has a trapezoidal velocity, with a point wherever the acceleration changes. Between
    two such points the position is quadratic, which the controller's cubic spline reproduces
    exactly: so the limits hold between the points as well as at them.
    """
    poses = (start, *through)
    for pose in poses:
        profile.require_within_limits(pose, "The motion")
    points, ticks = [], 0
    for origin, target in pairwise(poses):
        travel = [b - a for a, b in zip(origin, target, strict=True)]
        ramp, cruise = _phases(profile, travel)
        peak = tuple(step * TICKS_PER_SECOND / (ramp + cruise) for step in travel)
        ramp_share = ramp / 2 / (ramp + cruise)
        for offset, share in {ramp: ramp_share, ramp + cruise: 1 - ramp_share}.items():
            positions = between(origin, target, share)
            points.append(Point((ticks + offset) / TICKS_PER_SECOND, positions, peak))
        ticks += 2 * ramp + cruise
        points.append(Point(ticks / TICKS_PER_SECOND, target, (0.0,) * len(target)))
    return Motion(poses, tuple(points))


def _phases(profile: ArmProfile, travel: Sequence[float]) -> tuple[int, int]:
    """Ticks of acceleration and of cruising, set by whichever joint needs longest."""
    moves = [(abs(step) / profile.speed, j) for step, j in zip(travel, profile.joints, strict=True)]
    at_top_speed = max(step / joint.velocity for step, joint in moves)
    squared = max(step / joint.acceleration for step, joint in moves)
    ramp_and_cruise = max(at_top_speed, math.sqrt(squared))
    # Twenty ticks at least: a controller's cycle must fit, however short the leg.
    ramp = max(20, math.ceil(squared / (ramp_and_cruise or 1) * TICKS_PER_SECOND))
    return ramp, max(0, math.ceil(ramp_and_cruise * TICKS_PER_SECOND) - ramp)


def plan_hold(
    joints: Sequence[Joint], positions: Pose, velocities: Pose, age: float, motion: Motion | None
) -> Point:
    """The point at which to stay, for an arm that was measured `age` seconds ago.

    A moving arm told to stay where it was measured would have to turn back. So it brakes along
    its line at the acceleration limit instead, and never past the end of its leg.
    """
    rest = (0.0,) * len(positions)
    if motion is None:
        return Point(SHORTEST_HOLD, positions, rest)
    braking = max(abs(v) / joint.acceleration for v, joint in zip(velocities, joints, strict=True))
    if braking < 1 / TICKS_PER_SECOND:
        # It can stop within one cycle. A spline would still swing, so it gets no velocities.
        return Point(SHORTEST_HOLD, positions, () if braking else rest)
    end = _end_of_leg(motion, positions, velocities)
    stop = tuple(
        min(max(p + v * (age + braking / 2), min(p, e)), max(p, e))
        for p, v, e in zip(positions, velocities, end, strict=True)
    )
    if age > FRESH:
        # The arm's velocity is unknown by now, and a spline from it could swing far past the stop.
        # Without velocities the controller goes there in a line, at under half the last speed.
        return Point(braking + 2 * age, stop, ())
    return Point(braking + age, stop, rest)


def _end_of_leg(motion: Motion, positions: Pose, velocities: Pose) -> Pose:
    """Where the arm is heading. A motion may go back over a leg, so nearness alone cannot tell."""
    legs = [(distance_to_leg(positions, a, b), b) for a, b in pairwise(motion.poses)]
    nearest = min(distance for distance, _ in legs)
    return max(
        (end for distance, end in legs if distance <= nearest + SAME_LINE),
        key=lambda end: sum(v * e for v, e in zip(velocities, end, strict=True)),
    )


def between(origin: Pose, target: Pose, share: float) -> Pose:
    return tuple(a + share * (b - a) for a, b in zip(origin, target, strict=True))


def largest_gap(one: Pose, other: Pose) -> float:
    """How far apart two poses are in the joint where they differ most."""
    return max(abs(a - b) for a, b in zip(one, other, strict=True))


def distance_to_leg(pose: Pose, origin: Pose, target: Pose) -> float:
    along = sum((p - a) * (b - a) for p, a, b in zip(pose, origin, target, strict=True))
    share = along / (math.dist(origin, target) ** 2 or 1)
    return math.dist(pose, between(origin, target, min(max(share, 0), 1)))
