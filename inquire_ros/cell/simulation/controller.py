"""A simulated joint_trajectory_controller with its default parameters, on joints that obey it.

It shares nothing with the sorter's planner, so that it can catch the planner's mistakes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inquire_ros.cell.profile import Joint

_STILL = float(np.finfo(np.float32).eps)  # the real controller's test of the last velocity
_ROUNDING = 1e-6  # the share of a limit that arithmetic may add


@dataclass(frozen=True)
class Knot:
    """A trajectory point. As in the message, a field that is not given is empty."""

    time: float
    positions: Sequence[float]
    velocities: Sequence[float] = ()
    accelerations: Sequence[float] = ()
    effort: Sequence[float] = ()


@dataclass(frozen=True)
class Command:
    """A JointTrajectory. Times count from `stamp`, or from now if that is zero."""

    joint_names: Sequence[str]
    knots: Sequence[Knot]
    stamp: float = 0.0


def refusal(command: Command, joint_names: Sequence[str], now: float) -> str:
    """Why the real controller would reject the command, or "" if it would run it."""
    knots, size = command.knots, len(joint_names)
    if sorted(command.joint_names) != sorted(joint_names):
        return f"it must name exactly the joints {', '.join(joint_names)}"
    if not knots:
        return "it has no points"
    if any(abs(velocity) > _STILL for velocity in knots[-1].velocities):
        return "its last velocity is not zero"
    if command.stamp and command.stamp + knots[-1].time < now:
        return "it ends in the past"
    if any(after.time <= before.time for before, after in pairwise(knots)):
        return "its times do not strictly increase"
    for knot in knots:
        if len(knot.positions) != size or {len(knot.velocities), len(knot.accelerations)} - {
            0,
            size,
        }:
            return "a point does not have one value for each joint"
        if len(knot.effort):
            return "it has efforts, and these joints take positions"
    return ""


def _derivatives(knot: Knot) -> np.ndarray:
    """Positions, then velocities if given, then accelerations if both are."""
    rows = [knot.positions]
    if len(knot.velocities):
        rows += [knot.velocities, *([knot.accelerations] if len(knot.accelerations) else [])]
    return np.array(rows, dtype=float)


def _polynomial(start: np.ndarray, end: np.ndarray, seconds: float) -> np.ndarray:
    """The line, cubic or quintic that meets all the derivatives that both ends give.

    Coefficients (6, joints), lowest first, in a time that runs from 0 to 1.
    """
    order = min(len(start), len(end))
    at_start = np.array([[1, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0], [0, 0, 2, 0, 0, 0]])
    at_end = np.array([[1, 1, 1, 1, 1, 1], [0, 1, 2, 3, 4, 5], [0, 0, 2, 6, 12, 20]])
    conditions = np.vstack([at_start[:order], at_end[:order]])[:, : 2 * order]
    scale = seconds ** np.arange(order)[:, None]
    coefficients = np.zeros((6, start.shape[1]))
    coefficients[: 2 * order] = np.linalg.solve(
        conditions, np.vstack([start[:order] * scale, end[:order] * scale])
    )
    return coefficients


class Controller:
    """Follows commands exactly, and counts those that it refuses or that break a limit.

    Like the real one, it does not check limits before it moves. They are measured afterwards from
    the positions at each control tick, so a jump in position or in velocity is caught too.
    """

    def __init__(self, joints: Sequence[Joint], positions: Sequence[float], tick: float) -> None:
        self.joint_names = tuple(joint.name for joint in joints)
        self.positions = np.array(positions, dtype=float)
        self.velocities = np.zeros(len(joints))
        self.refused = 0
        self.exceeded = 0
        self.last_fault = ""
        self._lower, self._upper, self._top_speed, self._top_acceleration = np.array(
            [(j.lower, j.upper, j.velocity, j.acceleration) for j in joints]
        ).T
        self._tick = tick
        self._recent = np.tile(self.positions, (2, 1))
        self._times = np.empty(0)
        self._segments = np.empty((0, 6, len(joints)))
        self._goal = self.positions
        self._broken: set[str] = set()

    def is_moving(self, now: float) -> bool:
        return bool(len(self._times) and now < self._times[-1])

    def submit(self, command: Command, now: float) -> None:
        """Replace the motion in progress, unless the command is refused."""
        if reason := refusal(command, self.joint_names, now):
            self.refused += 1
            self.last_fault = f"A trajectory was refused because {reason}."
            return
        self._broken = set()
        # An obstructed joint is not where it was told to be, and it has not jumped there.
        self._recent += self.positions - self._recent[-1]
        columns = [list(command.joint_names).index(name) for name in self.joint_names]
        states = [_derivatives(knot)[:, columns] for knot in command.knots]
        times = [(command.stamp or now) + knot.time for knot in command.knots]
        if not all(np.isfinite(state).all() for state in states):
            # The real controller passes these on, and the drives stop on them.
            self._count("position", "a value that is not finite")
            states, times = [self.positions[None]], [now]
        if times[0] > now:
            present = np.array([self.positions, self.velocities, np.zeros_like(self.positions)])
            states, times = [present, *states], [now, *times]
        self._times, self._goal = np.array(times), states[-1][0]
        self._segments = np.array(
            [
                _polynomial(start, end, seconds)
                for (start, end), seconds in zip(pairwise(states), np.diff(times), strict=True)
            ]
        )

    def advance(self, now: float, ticks: int) -> np.ndarray:
        """Run on from `now`, and return the positions after each tick, (ticks, joints)."""
        path = np.tile(self._goal, (ticks, 1))
        self.velocities = np.zeros_like(self._goal)
        times = now + self._tick * np.arange(1, ticks + 1)
        times = times[times < self._times[-1]] if self.is_moving(now) else times[:0]
        if len(times):
            index = np.searchsorted(self._times, times, side="right") - 1
            seconds = np.diff(self._times)[index]
            powers = ((times - self._times[index]) / seconds)[:, None] ** np.arange(6)
            path[: len(times)] = np.einsum("tk,tkj->tj", powers, self._segments[index])
            if len(times) == ticks:
                slopes = np.arange(1, 6) * powers[-1, :5] / seconds[-1]
                self.velocities = slopes @ self._segments[index[-1], 1:]
        self._check_limits(path)
        self.positions = path[-1]
        return path

    def obstruct(self, positions: Sequence[float]) -> None:
        """The joints are held here: they report it, and the next command starts from it."""
        self.positions = np.array(positions, dtype=float)
        self.velocities = np.zeros_like(self.positions)

    def _check_limits(self, path: np.ndarray) -> None:
        history = np.vstack([self._recent, path])
        self._recent = history[-2:].copy()
        speed = np.diff(history, axis=0) / self._tick
        acceleration = np.diff(speed, axis=0) / self._tick
        beyond = {
            "position": (path < self._lower - _ROUNDING) | (path > self._upper + _ROUNDING),
            "velocity": np.abs(speed[1:]) > self._top_speed * (1 + _ROUNDING),
            "acceleration": np.abs(acceleration) > self._top_acceleration * (1 + _ROUNDING),
        }
        for limit, where in beyond.items():
            if where.any():
                self._count(limit, self.joint_names[int(where.any(axis=0).argmax())])

    def _count(self, limit: str, culprit: str) -> None:
        if limit not in self._broken:
            self._broken.add(limit)
            self.exceeded += 1
            self.last_fault = f"The {limit} limit was exceeded by {culprit}."
