"""A mock controller, camera and belief around the sorter, for tests and the hold benchmark."""

import threading
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

import inquire_ros.msg as msg
from inquire_ros.cell.mock_cell import HEIGHT, REGIONS, WIDTH, MockCell
from inquire_ros.cell.simulation.controller import Command, Controller, Knot, refusal
from inquire_ros.nodes import messages
from inquire_ros.nodes.arm_driver import action_type
from inquire_ros.nodes.arm_messages import command_from_message
from inquire_ros.nodes.client import call
from inquire_ros.nodes.runtime import LATCHED, InquireNode
from inquire_ros.tasks.onion import FEATURE_NAMES, expert_weights
from inquire_ros.vision.calibration import Calibration, dump_calibration

_FRAME_S = 1 / 30


class MockArm:
    """Serves a `MockCell` on the wall clock. Give the node a namespace that no real arm uses.

    `faults` may hold: joints, camera (silence), stuck, reject, abort, no_cancel.
    """

    def __init__(self, node: InquireNode, cell: MockCell, joint_rate: float = 50.0) -> None:
        self.node, self.cell = node, cell
        self.faults: set[str] = set()
        # Steady-clock times: of the last message sent on each source, and of each command taken.
        self.last_sent: dict[str, float] = {}
        self.commands: list[tuple[float, str]] = []
        self.planned_seconds = 0.0
        self.held = threading.Event()
        self._started = time.monotonic()
        self._goals: list[tuple[Any, Controller, Future]] = []
        self._pushes: list[Command] = []
        profile = cell.profile
        self._joints = node.create_publisher(JointState, profile.joint_states, 1)
        self._frames = node.create_publisher(msg.Observations, "observations", 10)
        self._enable = node.create_client(SetBool, "sorter/enable")
        for name, part in (
            (profile.controller.name, cell.arm),
            (profile.gripper.name, cell.gripper),
        ):
            take = partial(self._on_trajectory, part)
            node.create_subscription(JointTrajectory, f"{name}/joint_trajectory", take, 10)
        if profile.controller.interface == "action":
            name = f"{profile.controller.name}/follow_joint_trajectory"
            self._serve("follow_joint_trajectory", name, cell.arm)
        if profile.gripper.interface != "trajectory":
            name = f"{profile.gripper.name}/{profile.gripper.action}"
            self._serve(profile.gripper.interface, name, cell.gripper)
        node.every(1 / joint_rate, self._control)
        node.every(_FRAME_S, self._send_frame)

    def announce(self, settled: bool = True) -> None:
        """Publish the calibration and the standard expert's rule."""
        calibration = String(data=dump_calibration(Calibration(regions=REGIONS)))
        self.node.create_publisher(String, "calibration", LATCHED).publish(calibration)
        if settled:
            weights = messages.doubles(expert_weights("standard"))
            belief = msg.Belief(feature_names=list(FEATURE_NAMES), weights=weights, settled=True)
            self.node.create_publisher(msg.Belief, "belief", LATCHED).publish(belief)

    def enable(self, on: bool = True) -> SetBool.Response:
        """Blocks, so call it from a thread that does not spin the node."""
        return call(self.node, self._enable, SetBool.Request(data=on))

    def push(self, pose: Sequence[float], seconds: float) -> None:
        """Move the arm as a person's hand would, from any thread."""
        self._pushes.append(Command(self.cell.arm.joint_names, [Knot(seconds, pose)]))

    def _serve(self, interface: str, name: str, part: Controller) -> None:
        action = action_type(interface)

        def on_goal(goal: Any) -> GoalResponse:
            bad = refusal(self._command(part, goal), part.joint_names, self.cell.time)
            self._note("rejected" if bad or "reject" in self.faults else "goal")
            return (
                GoalResponse.REJECT if self.commands[-1][1] == "rejected" else GoalResponse.ACCEPT
            )

        def on_cancel(_handle: Any) -> CancelResponse:
            if "no_cancel" in self.faults:
                return CancelResponse.REJECT
            if part is self.cell.arm:
                self.cell.halt()
                self._note("cancel")
            return CancelResponse.ACCEPT

        async def execute(handle: Any) -> Any:
            if not handle.is_cancel_requested:
                self._submit(part, self._command(part, handle.request))
            ended, result = Future(), action.Result()
            self._goals.append((handle, part, ended))
            await ended
            if handle.is_cancel_requested:
                handle.canceled()
            elif "abort" in self.faults:
                if part is self.cell.arm:
                    self.cell.halt()
                    result.error_code = result.PATH_TOLERANCE_VIOLATED
                    result.error_string = "the arm lags behind"
                self._note("aborted")
                handle.abort()
            elif part is self.cell.gripper and self.cell.held:
                # As a gripper controller does by default, when it closes on something.
                result.stalled = True
                handle.abort()
            else:
                handle.succeed()
            return result

        ActionServer(
            self.node,
            action,
            name,
            execute,
            callback_group=ReentrantCallbackGroup(),
            goal_callback=on_goal,
            cancel_callback=on_cancel,
        )

    def _command(self, part: Controller, goal: Any) -> Command:
        if part is self.cell.arm:
            return command_from_message(goal.trajectory)
        position = goal.command.position
        positions = [position] if isinstance(position, float) else list(position)
        return Command(part.joint_names, [Knot(self.cell.profile.gripper.seconds, positions)])

    def _on_trajectory(self, part: Controller, message: JointTrajectory) -> None:
        is_hold = part is self.cell.arm and len(message.points) == 1
        self._submit(part, command_from_message(message))
        self._note("hold" if is_hold else "trajectory")

    def _submit(self, part: Controller, command: Command) -> None:
        if len(command.knots) > 1:
            self.planned_seconds = command.knots[-1].time
        if "stuck" not in self.faults:
            part.submit(command, self.cell.time)

    def _note(self, what: str) -> None:
        self.commands.append((time.monotonic(), what))
        if what in ("hold", "cancel"):
            self.held.set()

    def _control(self) -> None:
        self.cell.run_until(time.monotonic() - self._started)
        if self._pushes:
            self.cell.arm.submit(self._pushes.pop(0), self.cell.time)
        for goal in list(self._goals):
            handle, part, ended = goal
            finished = not part.is_moving(self.cell.time) and "stuck" not in self.faults
            if finished or handle.is_cancel_requested or "abort" in self.faults:
                self._goals.remove(goal)
                ended.set_result(None)
        if "joints" not in self.faults:
            names, positions, velocities = self.cell.joint_state()
            state = JointState(name=names, position=positions, velocity=velocities)
            state.header.stamp = self.node.get_clock().now().to_msg()
            self.last_sent["joints"] = time.monotonic()
            self._joints.publish(state)

    def _send_frame(self) -> None:
        if "camera" not in self.faults:
            frame = self.cell.observe(messages.seconds(self.node.get_clock().now().to_msg()))
            self.last_sent["camera"] = time.monotonic()
            self._frames.publish(messages.observations_to_message(frame, WIDTH, HEIGHT))
