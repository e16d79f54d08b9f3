"""The simulated cell as a node, in lockstep with perception and the sorter."""

import array
import time
from dataclasses import replace
from functools import partial

from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

import inquire_ros.msg as msg
import inquire_ros.srv as srv
from inquire_ros.cell.simulation.controller import Controller
from inquire_ros.cell.simulation.expert import RULES
from inquire_ros.cell.simulation.layout import HEIGHT, LOOKS, WIDTH, regions
from inquire_ros.cell.simulation.world import FPS, World
from inquire_ros.nodes.arm_messages import command_from_message
from inquire_ros.nodes.calibration_topic import CalibrationLatch
from inquire_ros.nodes.messages import doubles, stamp_of
from inquire_ros.nodes.runtime import DEEP, LATCHED, OK, WARN, Health, InquireNode, run_node
from inquire_ros.vision.calibration import Calibration, load_calibration

# On the wall clock.
_RESEND_S = 0.5
_STALLED_S = 2.0
_IDLE_FRAME_S = 2.0
# In simulated time: how long the sorter may just look at a waiting onion before the cell idles.
_LINGER_S = 5.0


class CellNode(InquireNode):
    """Sends a frame, and moves on only once perception and the sorter have both answered it."""

    def __init__(self) -> None:
        super().__init__("cell")
        seed = self.seed_parameter()
        expert = self.parameter("expert", "standard", "The expert's rule.", choices=list(RULES))
        look = self.parameter("look", "default", "Camera and lighting.", choices=list(LOOKS))
        self._real_time = self.parameter("real_time", False, "Run no faster than the wall clock.")
        path = self.parameter("calibration", "", "A file to publish in place of the cell's own.")
        calibration = load_calibration(path) if path else Calibration()
        calibration = replace(calibration, regions=calibration.regions or regions(look))
        self._world = world = World(seed, expert, look)

        self._images = self.create_publisher(Image, "camera/image_raw", 2)
        self._sim_clock = self.create_publisher(Clock, "/clock", 10)
        self._joint_states = self.create_publisher(JointState, world.profile.joint_states, 10)
        self._status = self.create_publisher(msg.CellStatus, "sim/status", LATCHED)
        CalibrationLatch(self, calibration)

        for name, controller in (
            (world.profile.controller.name, world.arm),
            (world.profile.gripper.name, world.gripper),
        ):
            take = partial(self._take_command, controller)
            self.create_subscription(JointTrajectory, f"{name}/joint_trajectory", take, 10)
        self.create_subscription(msg.Observations, "observations", self._take_observations, DEEP)
        self.create_subscription(msg.SorterStatus, "sorter/status", self._take_sorter_status, DEEP)

        self._awaited: set[str] = set()
        self._sorter_enabled = False
        self._last_activity = 0.0
        self._last_request: srv.StartCell.Request | None = None
        self._timer = self.every(_RESEND_S, self._on_timer)
        # An executor runs this after the subscriptions that are ready, so a command that was sent
        # just before the sorter's answer still takes effect in this frame.
        self._go_on = self.create_guard_condition(self._advance)
        self._take_frame()
        self.create_service(srv.StartCell, "sim/start", self._start)

    def _start(
        self, request: srv.StartCell.Request, response: srv.StartCell.Response
    ) -> srv.StartCell.Response:
        # A caller that lost the reply asks again, and must not get the onions twice.
        if request == self._last_request and self._world.unfinished:
            return response
        try:
            self._world.load(request.for_expert, request.for_arm)
        except ValueError as error:
            response.status = msg.Status(code=msg.Status.BAD_INPUT, message=str(error))
            return response
        self._last_request = request
        self._wake()
        return response

    def _take_command(self, controller: Controller, message: JointTrajectory) -> None:
        controller.submit(command_from_message(message), self._world.time)
        self._wake()

    def _take_observations(self, message: msg.Observations) -> None:
        self._answered("perception", message.header)

    def _take_sorter_status(self, message: msg.SorterStatus) -> None:
        if message.enabled != self._sorter_enabled:
            self._sorter_enabled = message.enabled
            self._wake()
        self._answered("sorter", message.header)

    def _answered(self, who: str, header: Header) -> None:
        if who in self._awaited and header.stamp == self._header.stamp:
            self._awaited.remove(who)
            self._schedule()

    def _wake(self) -> None:
        self._last_activity = self._world.time
        self._schedule()

    def _is_busy(self) -> bool:
        world = self._world
        lingering = world.unfinished and world.time < self._last_activity + _LINGER_S
        return bool(world.in_motion or lingering or world.time == self._last_activity)

    def _schedule(self) -> None:
        """Once the frame has been answered, arrange for the next."""
        if self._awaited:
            return
        period = (1 / FPS if self._real_time else 0.0) if self._is_busy() else _IDLE_FRAME_S
        remaining = self._taken_at + period - time.monotonic()
        if remaining > 0:
            self._set_timer(remaining)
        else:
            self._go_on.trigger()

    def _set_timer(self, delay_s: float) -> None:
        self._timer.timer_period_ns = round(delay_s * 1e9)
        self._timer.reset()

    def _on_timer(self) -> None:
        if self._awaited:
            self._send_frame()
        else:
            self._advance()

    def _advance(self) -> None:
        if self._awaited:
            return
        if self._world.in_motion:
            self._last_activity = self._world.time
        self._world.step()
        self._take_frame()

    def _take_frame(self) -> None:
        self._taken_at = time.monotonic()
        self._header = Header(stamp=stamp_of(self._world.time), frame_id="camera")
        self._image = Image(
            header=self._header, height=HEIGHT, width=WIDTH, encoding="rgb8", step=3 * WIDTH
        )
        self._image.data = array.array("B", self._world.draw().tobytes())
        self._awaited = {"perception", "sorter"}
        self._send_frame()

    def _send_frame(self) -> None:
        world, tally = self._world, self._world.tally
        arm, gripper = world.arm, world.gripper
        # The frame goes first, because a transport with a small buffer drops what precedes it.
        self._images.publish(self._image)
        self._sim_clock.publish(Clock(clock=self._header.stamp))
        self._joint_states.publish(
            JointState(
                header=Header(stamp=self._header.stamp),
                name=[*arm.joint_names, *gripper.joint_names],
                position=doubles([*arm.positions, *gripper.positions]),
                velocity=doubles([*arm.velocities, *gripper.velocities]),
            )
        )
        self._status.publish(
            msg.CellStatus(
                header=self._header,
                watched=tally.watched,
                expert_working=world.expert_working,
                onions=tally.onions,
                sorted_correctly=tally.sorted_correctly,
                set_aside=tally.set_aside,
                refused_commands=arm.refused + gripper.refused,
                limits_exceeded=arm.exceeded + gripper.exceeded,
            )
        )
        self._set_timer(_RESEND_S)

    def health(self) -> Health:
        world = self._world
        values = {"time": world.time, "onions to come": world.unfinished}
        if self._awaited and time.monotonic() > self._taken_at + _STALLED_S:
            # The sorter cannot answer a frame that perception has not.
            who = "perception" if "perception" in self._awaited else "the sorter"
            return Health(WARN, f"Waiting for {who} to answer a frame", values)
        if fault := world.arm.last_fault or world.gripper.last_fault:
            return Health(WARN, fault, values)
        return Health(OK, "Running" if self._is_busy() else "Idle", values)

    def close(self) -> None:
        self._world.close()


def main() -> None:
    run_node(CellNode)
