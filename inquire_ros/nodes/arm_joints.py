"""Reading the arm's pose from its joint states, for `inquire waypoint`."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import JointState

from inquire_ros.cell.motion import largest_gap
from inquire_ros.cell.profile import ArmProfile
from inquire_ros.cell.senses import Reading, Senses
from inquire_ros.cell.waypoints import Pose
from inquire_ros.nodes.process import adopt, ros_process

# Best effort hears either kind of publisher, and only the newest state matters.
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_REST_SECONDS = 0.3


@contextmanager
def measured_pose(profile: ArmProfile, topic: str, timeout: float) -> Iterator[Pose]:
    """Join ROS and give the arm's pose. Save it in the block: the process exits when that ends."""
    with ros_process(refused=1, args=[]) as leaving:
        node = Node(f"inquire_waypoint_{os.getpid()}")
        adopt(node, leaving)
        yield read_pose(node, profile, topic, timeout)


def read_pose(node: Node, profile: ArmProfile, topic: str, timeout: float) -> Pose:
    """The arm's pose, once it has been still for a moment. It spins the node's executor."""
    senses = Senses(profile)
    names: set[str] = set()

    def hear(message: JointState) -> None:
        names.update(message.name)
        senses.hear_joints(time.monotonic(), message.name, message.position)

    node.create_subscription(JointState, topic, hear, NEWEST)
    first: Reading | None = None
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        node.executor.spin_once(timeout_sec=0.1)
        if (arm := senses.arm) is None:
            continue
        if first is None or largest_gap(first.positions, arm.positions) > profile.tolerance / 5:
            first = arm
        if arm.time - first.time >= _REST_SECONDS:
            return arm.positions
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
