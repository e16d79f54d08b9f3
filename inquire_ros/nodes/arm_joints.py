"""Reading joint states: cheaply for the sorter, and once for a waypoint."""

import os
import time
from collections.abc import Callable
from typing import Any

import rclpy
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import JointState

from inquire_ros.cell.motion import largest_gap
from inquire_ros.cell.profile import ArmProfile
from inquire_ros.cell.senses import Reading, Senses
from inquire_ros.cell.waypoints import Pose

# Best effort hears either kind of publisher, and only the newest state matters.
_NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_REST_SECONDS = 0.3


class _Gate(MutuallyExclusiveCallbackGroup):
    """While it is shut the executor does not wake for its subscription."""

    is_open = True

    def can_execute(self, entity: Any) -> bool:
        return self.is_open and super().can_execute(entity)


class JointStates:
    """A driver may send 500 states a second, and taking them all costs Python much of a core.

    So after a state for which `hear` returns False, no other is taken until `sample` is called.
    """

    def __init__(
        self, node: Node, topic: str, hear: Callable[[JointState], bool], lossless: bool
    ) -> None:
        self._gate, self._hear = _Gate(), hear
        qos = 10 if lossless else _NEWEST
        node.create_subscription(JointState, topic, self._take, qos, callback_group=self._gate)

    def sample(self) -> None:
        self._gate.is_open = True

    def _take(self, message: JointState) -> None:
        self._gate.is_open = self._hear(message)


def read_pose(profile: ArmProfile, topic: str, timeout: float) -> Pose:
    """The arm's pose, once it has been still for a moment."""
    senses = Senses(profile)
    names: set[str] = set()

    def hear(message: JointState) -> None:
        names.update(message.name)
        senses.hear_joints(time.monotonic(), message.name, message.position)

    context = rclpy.Context()
    rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = Node(f"inquire_waypoint_{os.getpid()}", context=context)
        node.create_subscription(JointState, topic, hear, _NEWEST)
        executor = SingleThreadedExecutor(context=context)
        executor.add_node(node)
        first: Reading | None = None
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            executor.spin_once(timeout_sec=0.1)
            if (arm := senses.arm) is None:
                continue
            if first is None or largest_gap(first.positions, arm.positions) > profile.tolerance / 5:
                first = arm
            if arm.time - first.time >= _REST_SECONDS:
                return arm.positions
    finally:
        context.shutdown()
    if senses.arm:
        raise ValueError(f"The arm did not stand still within {timeout:g} s, so nothing was saved.")
    if not names:
        raise ValueError(
            f"No joint states on {topic} in {timeout:g} s: is the arm's driver running?"
        )
    raise ValueError(
        f"{topic} has {', '.join(sorted(names))}, but the profile {profile.name} needs a finite "
        f"position for each of {', '.join(profile.joint_names)}."
    )
