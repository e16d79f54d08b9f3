"""JointTrajectory messages, as the sorter writes them and a simulated controller reads them."""

from collections.abc import Sequence

from rclpy.duration import Duration
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from inquire_ros.cell.motion import Point
from inquire_ros.cell.simulation.controller import Command, Knot
from inquire_ros.nodes.messages import doubles, seconds


def trajectory_message(names: Sequence[str], points: Sequence[Point]) -> JointTrajectory:
    """The stamp stays zero, which tells the controller to start on arrival."""
    return JointTrajectory(
        joint_names=list(names),
        points=[
            JointTrajectoryPoint(
                positions=doubles(point.positions),
                velocities=doubles(point.velocities),
                time_from_start=Duration(nanoseconds=round(point.time * 1e9)).to_msg(),
            )
            for point in points
        ],
    )


def command_from_message(message: JointTrajectory) -> Command:
    knots = [
        Knot(seconds(p.time_from_start), p.positions, p.velocities, p.accelerations, p.effort)
        for p in message.points
    ]
    return Command(message.joint_names, knots, seconds(message.header.stamp))
