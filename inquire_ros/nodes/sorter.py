"""The node that sorts onions with an arm, from the camera's observations and the belief."""

import math
import time
from dataclasses import replace

from builtin_interfaces.msg import Time
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import SetBool

import inquire_ros.msg as msg
from inquire_ros.cell.profile import load_profile
from inquire_ros.cell.senses import Timeouts
from inquire_ros.cell.sight import view_of
from inquire_ros.cell.sorter import Sorter
from inquire_ros.cell.waypoints import load_waypoints
from inquire_ros.nodes.arm_answers import ArmAnswers
from inquire_ros.nodes.arm_driver import ArmDriver
from inquire_ros.nodes.arm_joints import NEWEST
from inquire_ros.nodes.arm_polling import Polled
from inquire_ros.nodes.messages import observations_from_message, seconds
from inquire_ros.nodes.runtime import ERROR, LATCHED, OK, WARN, Health, InquireNode, run_node
from inquire_ros.paths import config_path
from inquire_ros.tasks.onion import FEATURE_NAMES, destinations
from inquire_ros.vision.calibration import parse_calibration

_TICK_S = 0.1
_FAREWELL_S = 1.0


class SorterNode(InquireNode):
    def __init__(self) -> None:
        super().__init__("sorter")
        profile = load_profile(self.parameter("arm", "sim", "An arm profile's name, or its path."))
        path = self.parameter("waypoints", "", "The file of poses from `inquire waypoint`.")
        if not path and not profile.simulated:
            raise ValueError(
                "A real arm needs waypoints: teach them with `inquire waypoint`, "
                "and pass the file as waypoints:=FILE."
            )
        waypoints = load_waypoints(path or config_path("sim", "waypoints.yaml"), profile)
        speed = self.parameter("speed", 0.0, "Share of the limits; 0 takes the profile's.", 0, 1)
        profile = replace(profile, speed=speed or profile.speed)
        # A real arm's deadlines run on the steady clock, which neither stops nor jumps.
        self._lockstep = profile.simulated and self.get_parameter("use_sim_time").value
        self._driver = ArmDriver(self, profile, self._advance)
        self._sorter = Sorter(profile, waypoints, self._driver, self._timeouts())
        self._senses = self._sorter.senses
        self._answers = ArmAnswers(self, self._sorter, waypoints, self._tick)
        self._unanswered: msg.Observations | None = None
        self._reported = (False, self._sorter.reason)

        self._status = self.create_publisher(msg.SorterStatus, "sorter/status", 100)
        self._sources = [
            Polled(self, JointState, topic, self._on_joints, 10 if self._lockstep else NEWEST)
            for topic in {profile.joint_states, profile.gripper.joint_states} - {""}
        ]
        self._sources.append(Polled(self, msg.Observations, "observations", self._on_frame, 100))
        self.create_subscription(msg.Belief, "belief", self._on_belief, LATCHED)
        self.create_subscription(String, "calibration", self._on_calibration, LATCHED)
        self.create_service(SetBool, "sorter/enable", self._on_enable)
        self.every(_TICK_S, self._tick)

    def _timeouts(self) -> Timeouts:
        def limit(name: str, default: float, description: str, low: float) -> float:
            return self.parameter(name, default, description, low, 60)

        return Timeouts(
            limit(
                "joint_timeout", Timeouts.joint_states, "Seconds until joint states are stale.", 0.3
            ),
            limit("camera_timeout", Timeouts.camera, "Seconds until the camera is stale.", 0.3),
            limit("deadline_factor", Timeouts.stretch, "A move may take this times its plan.", 1),
            limit("deadline_slack", Timeouts.slack, "And this many seconds more.", 0.1),
        )

    def _now(self) -> float:
        if not self._lockstep:
            return time.monotonic()
        # /clock may arrive after the frame that it belongs to.
        view = self._senses.view
        return max(seconds(self.get_clock().now().to_msg()), view.time if view else 0.0)

    def _taken_at(self, stamp: Time) -> float:
        """A message's time on the sorter's clock. Its stamp gives away any backlog on the way."""
        taken = seconds(stamp)
        if self._lockstep:
            return taken
        age = self.get_clock().now().nanoseconds * 1e-9 - taken if taken else 0.0
        return time.monotonic() - max(age, 0.0)

    def _on_joints(self, message: JointState) -> bool:
        self._sorter.watch(self._now())
        taken, before = self._taken_at(message.header.stamp), self._senses.arm
        self._senses.hear_joints(taken, message.name, message.position, message.velocity)
        if self._answers.guiding and self._senses.arm:
            self._answers.guiding.follow(self._senses.arm.positions)
        if self._lockstep:
            if self._unanswered and taken >= seconds(self._unanswered.header.stamp):
                self._answer(self._unanswered)
            return True
        self._advance()
        # A gripper may share the topic from a publisher of its own, so neither may be skipped.
        return self._sorter.working or self._senses.arm is before

    def _on_frame(self, message: msg.Observations) -> bool:
        if self._unanswered and self._unanswered.header.stamp != message.header.stamp:
            self._answer(self._unanswered)
        arm = self._senses.arm
        behind = arm is not None and arm.time < seconds(message.header.stamp)
        if self._lockstep and self._sorter.enabled and behind:
            self._unanswered = message  # Its joint state is on the way.
        else:
            self._answer(message)
        return self._lockstep or self._sorter.working

    def _answer(self, message: msg.Observations) -> None:
        self._unanswered = None
        self._sorter.watch(self._now())
        taken, last = self._taken_at(message.header.stamp), self._senses.view
        if self._lockstep and last and taken < last.time:
            self._sorter.stop("time jumped back", fault=True)
        if last is None or taken != last.time:
            frame = observations_from_message(message)
            self._sorter.see(view_of(frame, message.width, message.height, taken))
            self._advance()
        status = msg.SorterStatus(
            enabled=self._sorter.enabled,
            step=self._step(),
            reason=self._sorter.reason,
            onions=self._sorter.routine.onions,
        )
        status.header.stamp = message.header.stamp
        self._status.publish(status)

    def _on_belief(self, belief: msg.Belief) -> None:
        usable = belief.settled and tuple(belief.feature_names) == FEATURE_NAMES
        whole = len(belief.weights) == len(FEATURE_NAMES) and all(
            map(math.isfinite, belief.weights)
        )
        self._senses.rule = destinations(belief.weights) if usable and whole else None

    def _on_calibration(self, message: String) -> None:
        try:
            self._senses.regions = parse_calibration(message.data).regions
        except ValueError as error:
            self.get_logger().error(f"Ignored: {error}")
        self._sorter.watch(self._now())

    def _on_enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        try:
            if not request.data:
                self._sorter.stop("disabled on request")
                self._answers.guiding = None
            elif self.finished.is_set():
                raise ValueError("Not enabled: the sorter is shutting down.")
            elif self._answers.guiding:
                raise ValueError(
                    "Not enabled: a person is guiding the arm. Disable to give that up."
                )
            else:
                self._tick()  # It must start from where the arm is now.
                self._sorter.enable(self._now())
            self._advance()
            response.success, response.message = True, self.health().message
        except ValueError as error:
            response.message = str(error)
        return response

    def _tick(self) -> None:
        for source in self._sources:
            source.poll()
        self._sorter.watch(self._now())
        self._report()

    def _advance(self) -> None:
        self._sorter.advance(self._now())
        self._report()

    def _report(self) -> None:
        """Say at once when the arm is enabled or stopped, without waiting for the next second."""
        sorter = self._sorter
        state = (sorter.enabled, "" if sorter.enabled else sorter.reason)
        if state != self._reported:
            self._reported = state
            self.publish_health()
            if sorter.faulted:
                self.get_logger().error(f"The arm is held: {sorter.reason}")

    def _step(self) -> str:
        return "guided" if self._answers.guiding else self._sorter.step

    def health(self) -> Health:
        sorter, routine = self._sorter, self._sorter.routine
        level = ERROR if sorter.faulted else OK if sorter.enabled and self._senses.rule else WARN
        values = {
            "enabled": sorter.enabled,
            "cannot be enabled": "" if sorter.enabled else sorter.unready(),
            "arm": self._senses.profile.name,
            "speed": self._senses.profile.speed,
            "onions": routine.onions,
            "set aside": routine.set_aside,
            "empty grasps": routine.empty_grasps,
        }
        message = ": ".join(filter(None, (self._step().capitalize(), sorter.reason)))
        return Health(level, message, values)

    def close(self) -> None:
        """A controller carries on with a motion whose sender has gone, so the hold must arrive."""
        self._sorter.watch(self._now())
        self._sorter.stop("shutting down")
        self._report()
        deadline = time.monotonic() + _FAREWELL_S
        while self._driver.stopping() and time.monotonic() < deadline:
            self.executor.spin_once(timeout_sec=0.02)
        self._driver.flush()


def main() -> None:
    run_node(SorterNode)
