"""The `console` node: serves the teaching page, and connects it to the other nodes."""

import json
import os
import time
from pathlib import Path

import inquire_ros.msg as msg
from inquire_ros.console.guard import is_loopback
from inquire_ros.console.link import CellState, Knowledge, SorterState
from inquire_ros.console.server import Console
from inquire_ros.nodes import messages
from inquire_ros.nodes.console_links import RosCell, RosLearner
from inquire_ros.nodes.runtime import (
    LATCHED,
    LATCHED_HISTORY,
    OK,
    WARN,
    Health,
    InquireNode,
    run_node,
)
from inquire_ros.tasks.catalog import load_task

_SORTER_SILENCE_S = 5.0


class ConsoleNode(InquireNode):
    def __init__(self) -> None:
        super().__init__("console")
        name = self.parameter(
            "task", "onion", "A task's name, module:name, a CSV file, or external."
        )
        host = self.parameter("host", "127.0.0.1", "The address to listen on.") or "127.0.0.1"
        port = self.parameter("port", 0, "The port. 0 takes any free one.", 0, 65535)
        calibration = self.parameter("calibration", "", "The file to save a calibration to.")
        address_file = self.parameter(
            "address_file", "", "Keeps the port and the token for a restarted console."
        )
        self._scripted = self.parameter(
            "watch_first", False, "Ask nothing until a simulated expert has been watched."
        )
        task = None if name == "external" else load_task(name)
        address = _earlier_address(address_file) or {"port": port}
        self._cell_state: CellState | None = None
        self._sorter: SorterState | None = None
        self._sorter_heard = 0.0
        self._began_watching = False
        self._learner = RosLearner(self, self._take_belief)
        self._console = Console(
            task,
            self._learner,
            RosCell(self, self._learner),
            host=host,
            seed=self.seed_parameter(),
            calibration=calibration,
            learn=self.parameter("learn", True, "False asks nothing: the rule cannot change."),
            **address,
        )
        self._lesson = self._console.lesson
        self.create_subscription(msg.Query, "query", self._take_query, LATCHED)
        self.create_subscription(msg.Feedback, "feedback", self._take_feedback, LATCHED_HISTORY)
        if name == "onion":
            self.create_subscription(msg.SorterStatus, "sorter/status", self._take_sorter, 1)
            self.every(1.0, self._report_cell)
        if address_file:
            with os.fdopen(os.open(address_file, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
                json.dump({"port": self._console.port, "token": self._console.token}, file)
        if not is_loopback(host):
            self.get_logger().warning(
                f"The console listens on {host}. Its traffic is not encrypted, so anyone who can "
                "read this network can take the token."
            )
        self._console.start(self.finish)
        print(f"Teach the robot at {self._console.url}", flush=True)

    def health(self) -> Health:
        problem = self._lesson.problem
        if self._lesson.knowledge is None:
            problem = "Waiting for belief_update"
        return Health(WARN if problem else OK, problem or "Ready", {"port": self._console.port})

    def close(self) -> None:
        self._console.close()

    def _take_belief(self, message: msg.Belief) -> None:
        self._began_watching |= message.watching or messages.seconds(message.watched_until) > 0
        self._scripted = self._scripted and (message.watching or not self._began_watching)
        knowledge = Knowledge(
            messages.belief_from_message(message),
            tuple(message.feature_names),
            message.answers,
            message.passes,
            watching=message.watching or self._scripted,
        )
        self._console.post(self._lesson.heard_belief, knowledge)

    def _take_query(self, message: msg.Query) -> None:
        self._console.post(self._lesson.heard_query, messages.query_from_message(message))

    def _take_feedback(self, message: msg.Feedback) -> None:
        self._console.post(self._lesson.heard_feedback, message.query_id)

    def _take_sorter(self, status: msg.SorterStatus) -> None:
        self._sorter_heard = time.monotonic()
        sorter = SorterState(status.enabled, status.step, status.reason, status.onions)
        if sorter != self._sorter:
            self._sorter = sorter
            self._report_cell()

    def _report_cell(self) -> None:
        if time.monotonic() > self._sorter_heard + _SORTER_SILENCE_S:
            self._sorter = None
        # Once a cell has been seen, its stop button stays, even if the sorter falls silent.
        if self._cell_state or self._sorter or self.count_publishers("observations"):
            state = CellState(self._sorter, self._scripted)
            if state != self._cell_state:
                self._cell_state = state
                self._console.post(self._console.heard_cell, state)


def _earlier_address(path: str) -> dict | None:
    return json.loads(Path(path).read_text()) if path and Path(path).exists() else None


def main() -> None:
    run_node(ConsoleNode)
