"""Commands to ros2_control's controllers, as action goals or on their topics."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.action import ActionClient
from rclpy.duration import Duration
from rclpy.qos import QoSProfile
from trajectory_msgs.msg import JointTrajectory

from inquire_ros.cell.motion import SHORTEST_HOLD, Motion, Point
from inquire_ros.cell.moves import LATEST_COMMAND, Stop
from inquire_ros.cell.profile import ArmProfile
from inquire_ros.nodes.arm_messages import trajectory_message
from inquire_ros.nodes.runtime import InquireNode

# DDS would deliver a command that a broken network had delayed, however late. It expires instead.
_EXPIRING = QoSProfile(depth=10, lifespan=Duration(seconds=LATEST_COMMAND))
_SUCCEEDED, _CANCELED = 4, 5  # action_msgs/GoalStatus
_ALREADY_OVER = (2, 3)  # action_msgs/CancelGoal: an unknown goal, and one that has ended


class Goals:
    """One action server, and the latest goal sent to it."""

    def __init__(self, node: InquireNode, action: Any, name: str, news: Callable[[], None]) -> None:
        self.name, self._news = name, news
        self.client = ActionClient(node, action, name, goal_service_qos_profile=_EXPIRING)
        self.failure = ""
        # Goals that have been told to stop, and whose server has not yet answered that.
        self.stopping = 0
        self._sent: Any = None
        self._handle: Any = None

    @property
    def busy(self) -> bool:
        return self._sent is not None

    def send(self, goal: Any) -> None:
        self._sent = self.client.send_goal_async(goal)
        self._sent.add_done_callback(self._on_reply)

    def cancel(self, otherwise: Callable[[], None]) -> None:
        """Cancel the goal. `otherwise` runs if none has been accepted, or the server refuses.

        A late refusal does not count: by then the arm is far from where it was to be held.
        """
        sent, handle = self._sent, self._handle
        deadline = time.monotonic() + LATEST_COMMAND
        self._sent, self._handle, self.failure = None, None, ""

        def on_answer(future: Any) -> None:
            self.stopping -= 1
            answer = future.result()
            refused = not answer.goals_canceling and answer.return_code not in _ALREADY_OVER
            if refused and not self.busy and time.monotonic() < deadline:
                otherwise()

        def on_reply(future: Any) -> None:
            if future.result().accepted:
                future.result().cancel_goal_async().add_done_callback(on_answer)
            else:
                self.stopping -= 1

        self.stopping += sent is not None
        if handle is not None:
            on_reply(sent)
            return
        if sent is not None:
            sent.add_done_callback(on_reply)
        otherwise()

    def _on_reply(self, sent: Any) -> None:
        if sent is not self._sent:
            return
        if sent.result().accepted:
            self._handle = sent.result()
            self._handle.get_result_async().add_done_callback(lambda f: self._on_result(sent, f))
        else:
            self._end(f"{self.name} rejected the goal")

    def _on_result(self, sent: Any, future: Any) -> None:
        if sent is not self._sent:
            return
        status, result = future.result().status, future.result().result
        code = getattr(result, "error_code", 0)
        # Unless allow_stalling is set, a gripper controller aborts when it closes on something.
        if (status == _SUCCEEDED and not code) or getattr(result, "stalled", False):
            self._end("")
        elif status == _CANCELED:
            self._end(f"the goal of {self.name} was cancelled by something else")
        else:
            detail = f" with code {code}: {result.error_string}" if code else ""
            self._end(f"{self.name} aborted the goal{detail}")

    def _end(self, failure: str) -> None:
        self._sent, self._handle, self.failure = None, None, failure
        self._news()


class ArmDriver:
    """`cell.moves.Driver` on ROS. `news` is called whenever a goal ends."""

    def __init__(self, node: InquireNode, profile: ArmProfile, news: Callable[[], None]) -> None:
        self._profile = profile
        arm, gripper = profile.controller, profile.gripper
        # Lockstep makes a simulation as slow as its machine, and no command of it may expire.
        qos = 10 if profile.simulated else _EXPIRING

        def topic(controller: str) -> Any:
            return node.create_publisher(JointTrajectory, f"{controller}/joint_trajectory", qos)

        # The arm's topic also carries the hold, when there is no goal to cancel.
        self._arm_topic = topic(arm.name)
        self._gripper_topic = topic(gripper.name) if gripper.interface == "trajectory" else None
        self._arm_goals = self._gripper_goals = None
        if arm.interface == "action":
            self._follow = action_type("follow_joint_trajectory")
            self._arm_goals = Goals(node, self._follow, f"{arm.name}/follow_joint_trajectory", news)
        if gripper.interface != "trajectory":
            self._command = action_type(gripper.interface)
            name = f"{gripper.name}/{gripper.action}"
            self._gripper_goals = Goals(node, self._command, name, news)
        self._goals = [goals for goals in (self._arm_goals, self._gripper_goals) if goals]

    def move(self, motion: Motion) -> None:
        trajectory = trajectory_message(self._profile.joint_names, motion.points)
        if self._arm_goals:
            self._arm_goals.send(self._follow.Goal(trajectory=trajectory))
        else:
            self._arm_topic.publish(trajectory)

    def grip(self, position: float) -> None:
        gripper = self._profile.gripper
        if self._gripper_goals is None:
            self._move_fingers(position, gripper.seconds)
            return
        goal = self._command.Goal()
        if gripper.interface == "gripper_command":
            goal.command.position, goal.command.max_effort = position, gripper.effort
        else:
            goal.command.name = [gripper.joint]
            goal.command.position, goal.command.effort = [position], [gripper.effort]
        self._gripper_goals.send(goal)

    def hold(self, point: Point | None, fingers: float | None) -> None:
        def publish() -> None:
            if point:
                self._arm_topic.publish(trajectory_message(self._profile.joint_names, [point]))

        if self._arm_goals:
            self._arm_goals.cancel(otherwise=publish)
        else:
            publish()
        if self._gripper_goals:
            self._gripper_goals.cancel(otherwise=lambda: None)
        elif fingers is not None:
            self._move_fingers(fingers, SHORTEST_HOLD)

    def busy(self) -> bool:
        for goals in self._goals:
            if goals.failure:
                raise Stop(goals.failure)
        return any(goals.busy for goals in self._goals)

    def missing(self) -> str:
        for goals in self._goals:
            if not goals.client.server_is_ready():
                return f"no action server at {goals.name}"
        for topic in (None if self._arm_goals else self._arm_topic, self._gripper_topic):
            if topic and not topic.get_subscription_count():
                return f"no controller listens on {topic.topic_name}"
        return ""

    def stopping(self) -> bool:
        """Whether a controller has yet to answer a cancel."""
        return any(goals.stopping for goals in self._goals)

    def flush(self) -> None:
        """Let the last messages leave. Their acknowledgement can lag by seconds."""
        for topic in filter(None, (self._arm_topic, self._gripper_topic)):
            topic.wait_for_all_acked(Duration(seconds=0.2))

    def _move_fingers(self, position: float, seconds: float) -> None:
        assert self._gripper_topic is not None
        point = Point(seconds, (position,), (0.0,))
        self._gripper_topic.publish(trajectory_message([self._profile.gripper.joint], [point]))


def action_type(interface: str) -> Any:
    """Imported when needed, so that an arm on topics runs without control_msgs."""
    name = interface.title().replace("_", "")
    try:
        import control_msgs.action

        return getattr(control_msgs.action, name)
    except (ImportError, AttributeError):
        raise ValueError(
            f"This arm's profile needs {name} from control_msgs: install "
            "ros-$ROS_DISTRO-control-msgs, or choose another interface in the profile."
        ) from None
