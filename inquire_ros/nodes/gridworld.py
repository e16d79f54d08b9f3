"""The gridworld's expert as a node: it publishes what a learner would observe of it."""

import inquire_ros.msg as msg
import inquire_ros.srv as srv
from inquire_ros.nodes.messages import observations_to_message, stamp_of
from inquire_ros.nodes.runtime import DEEP, LATCHED, OK, WARN, Health, InquireNode, run_node
from inquire_ros.tasks.gridworld_env import GridworldEnv, expert_trajectories
from inquire_ros.watching.model import MAX_SOURCES

# On the wall clock. Slow enough that a long run does not overflow a subscriber's queue.
_TRAJECTORY_S = 0.05


class GridworldNode(InquireNode):
    def __init__(self) -> None:
        super().__init__("gridworld")
        seed = self.seed_parameter()
        confounders = self.parameter(
            "confounders", 9, "Sources of observations besides the expert.", 0, MAX_SOURCES - 1
        )
        self._trajectories = expert_trajectories(GridworldEnv(seed, confounders), seed)
        self._watched = self._to_come = 0
        self._stamp = 0.0
        self._observations = self.create_publisher(msg.Observations, "observations", DEEP)
        self._status = self.create_publisher(msg.CellStatus, "sim/status", LATCHED)
        self._timer = self.every(_TRAJECTORY_S, self._demonstrate)
        self._timer.cancel()
        self._publish_status()
        self.create_service(srv.StartCell, "sim/start", self._start)

    def _start(
        self, request: srv.StartCell.Request, response: srv.StartCell.Response
    ) -> srv.StartCell.Response:
        if request.for_arm:
            refusal = "The gridworld has no arm: for_arm must be 0."
            response.status = msg.Status(code=msg.Status.BAD_INPUT, message=refusal)
        # A caller that lost the reply asks again, and must not get the trajectories twice.
        elif request.for_expert and not self._to_come:
            self._to_come = request.for_expert
            self._timer.reset()
        return response

    def _demonstrate(self) -> None:
        if not self._observations.get_subscription_count():
            return
        for _, _, frame in next(self._trajectories):
            self._observations.publish(observations_to_message(frame))
            self._stamp = frame.stamp
        self._watched += 1
        self._to_come -= 1
        if not self._to_come:
            self._timer.cancel()
        self._publish_status()

    def _publish_status(self) -> None:
        status = msg.CellStatus(watched=self._watched, expert_working=bool(self._to_come))
        status.header.stamp = stamp_of(self._stamp)
        self._status.publish(status)

    def health(self) -> Health:
        values = {"trajectories shown": self._watched, "to come": self._to_come}
        if self._to_come and not self._observations.get_subscription_count():
            return Health(WARN, "Waiting for a subscriber to observations", values)
        return Health(OK, "Demonstrating" if self._to_come else "Idle", values)


def main() -> None:
    run_node(GridworldNode)
