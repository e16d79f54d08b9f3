"""Blocking calls that drive the simulated cell, the gridworld or a recording's player."""

import time
from collections.abc import Callable

from std_srvs.srv import SetBool

import inquire_ros.msg as msg
import inquire_ros.srv as srv
from inquire_ros.nodes.client import PATIENCE_S, call
from inquire_ros.nodes.runtime import InquireNode

# A simulator whose count stands still this long is stuck. One onion takes about a second.
_STALL_S = 4 * PATIENCE_S


class SimulatorClient:
    def __init__(self, node: InquireNode) -> None:
        self._node = node
        self._status = msg.CellStatus()
        self._sorter = msg.SorterStatus()
        self._start = node.create_client(srv.StartCell, "sim/start")
        self._enable = node.create_client(SetBool, "sorter/enable")
        node.create_subscription(msg.CellStatus, "sim/status", self._take_status, 10)
        node.create_subscription(msg.SorterStatus, "sorter/status", self._take_sorter, 10)

    def wait_for_listener(self, name: str, topic: str) -> None:
        def listening() -> bool:
            topic_name = self._node.resolve_topic_name(topic)
            return any(
                s.node_name == name for s in self._node.get_subscriptions_info_by_topic(topic_name)
            )

        self._wait(listening, lambda: f"{name} has not subscribed to {topic}")

    def start(self, for_expert: int = 0, for_arm: int = 0) -> None:
        """Supply onions or trajectories, or start playing a recording."""
        call(self._node, self._start, srv.StartCell.Request(for_expert=for_expert, for_arm=for_arm))

    def wait_for_expert(
        self, count: int, on_progress: Callable[[msg.CellStatus], None]
    ) -> msg.CellStatus:
        def done() -> bool:
            status = self._status
            on_progress(status)
            return bool(status.watched >= max(count, 1) and not status.expert_working)

        self._wait(done, lambda: "no more frames are getting through; see /diagnostics")
        return self._status

    def sort(self, count: int, on_progress: Callable[[int], None]) -> msg.CellStatus:
        """Supply `count` onions, and have them sorted, unless a person stops the arm."""
        self.start(for_arm=count)

        def done() -> bool:
            on_progress(self._status.onions)
            if self._status.onions >= count or self._sorter.reason == "disabled on request":
                return True
            # A sorter starts disabled, and so does one that was restarted.
            if not self._sorter.enabled:
                call(self._node, self._enable, SetBool.Request(data=True))
                self._node.finished.wait(0.2)
            return False

        self._wait(done, lambda: f"the sorter says: {self._sorter.reason or self._sorter.step}")
        call(self._node, self._enable, SetBool.Request(data=False))
        return self._status

    def _wait(self, done: Callable[[], bool], why_not: Callable[[], str]) -> None:
        count, counted_at = None, 0.0
        while not done():
            if count != (count := (self._status.watched, self._status.onions)):
                counted_at = time.monotonic()
            if self._node.finished.wait(0.05) or time.monotonic() - counted_at > _STALL_S:
                raise TimeoutError(f"The run has stood still for {_STALL_S:g} s: {why_not()}.")

    def _take_status(self, status: msg.CellStatus) -> None:
        self._status = status

    def _take_sorter(self, status: msg.SorterStatus) -> None:
        self._sorter = status
