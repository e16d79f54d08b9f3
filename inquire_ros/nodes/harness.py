"""Nodes in processes of their own, and a node to talk to them from: for tests and benchmarks."""

import os
import subprocess
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.signals import SignalHandlerOptions

from inquire_ros.nodes.process import adopt
from inquire_ros.nodes.runtime import InquireNode
from inquire_ros.nodes.start import loopback_only, node_command

T = TypeVar("T")


class NodeProcess(subprocess.Popen[bytes]):
    """A node whose output goes to the file `log`."""

    def __init__(self, command: Sequence[str], log: Path) -> None:
        self.log = log
        with log.open("w") as output:
            super().__init__(command, stdout=output, stderr=subprocess.STDOUT)


class Graph:
    """Nodes in a namespace of their own, `hidden` from other hosts. Close it when done."""

    def __init__(self, folder: Path, hidden: bool = True) -> None:
        if hidden:
            os.environ.update(loopback_only())
        self.folder = folder
        self.namespace = f"/test_{uuid.uuid4().hex[:8]}"
        self.arguments = ["-r", f"__ns:={self.namespace}", "-r", f"/clock:={self.namespace}/clock"]
        self.processes: list[NodeProcess] = []
        rclpy.init(
            args=["--ros-args", *self.arguments], signal_handler_options=SignalHandlerOptions.NO
        )
        self.node = InquireNode("probe")
        self._leaving = ExitStack()
        self.executor = adopt(self.node, self._leaving)
        self.thread = threading.Thread(target=self._spin, daemon=True)
        self.thread.start()

    def _spin(self) -> None:
        while not self.node.finished.is_set():
            self.executor.spin_once(timeout_sec=0.05)

    def start(self, executable: str, **parameters: object) -> NodeProcess:
        log = self.folder / f"{executable}-{len(self.processes)}.log"
        self.processes.append(
            NodeProcess(node_command(executable, parameters, self.arguments), log)
        )
        return self.processes[-1]

    def listen(self, message_type: Any, topic: str, qos: Any = 100) -> list[Any]:
        """A list that grows with every message on the topic."""
        heard: list[Any] = []
        self.node.create_subscription(message_type, topic, lambda m: heard.append(m), qos)
        return heard

    def health(self, name: str) -> Callable[[], Any]:
        """A function that gives this node's latest DiagnosticStatus, or None before the first."""
        heard = self.listen(DiagnosticArray, "/diagnostics")
        full_name = f"{self.namespace}/{name}"
        return lambda: next((s for m in heard[::-1] for s in m.status if s.name == full_name), None)

    def until(self, condition: Callable[[], T], timeout: float = 60) -> T:
        """Wait for `condition()` to be true, and return it."""
        deadline = time.monotonic() + timeout
        while not (result := condition()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Nothing happened in {timeout} s.\n{self.logs()}")
            time.sleep(0.01)
        return result

    def logs(self) -> str:
        return "\n".join(f"--- {p.log.name}\n{p.log.read_text()}" for p in self.processes)

    def close(self) -> None:
        for process in self.processes:
            process.terminate()
        try:
            for process in self.processes:
                process.wait(20)
        finally:
            for process in self.processes:
                process.kill()
            self.node.finish()
            self.thread.join()
            self._leaving.close()
            rclpy.shutdown()


@contextmanager
def scratch_graph() -> Iterator[Graph]:
    with tempfile.TemporaryDirectory() as folder, closing(Graph(Path(folder))) as graph:
        yield graph
