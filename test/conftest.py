import os
import signal
import subprocess
import threading
import time
import uuid
from pathlib import Path

import pytest

# Set before rclpy is imported: test traffic stays on this machine, and off a robot's usual domain.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ.pop("ROS_STATIC_PEERS", None)
os.environ.setdefault("ROS_DOMAIN_ID", str(30 + os.getpid() % 60))
if os.environ.get("ROS_DISTRO") == "humble":
    os.environ["ROS_LOCALHOST_ONLY"] = "1"


@pytest.fixture(autouse=True)
def private_state(tmp_path, monkeypatch):
    """Default journals go here, and never into the home folder."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture(scope="session")
def shared_data():
    folder = os.environ.get("INQUIRE_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("INQUIRE_TEST_DATA does not name the folder of public recordings and photos")
    return Path(folder)


class Graph:
    """Real nodes in processes of their own, and a spinning node to talk to them from."""

    def __init__(self, folder):
        import rclpy
        from rclpy.executors import SingleThreadedExecutor
        from rclpy.signals import SignalHandlerOptions

        from inquire_ros.nodes.runtime import InquireNode

        self.folder = folder
        self.namespace = f"/test_{uuid.uuid4().hex[:8]}"
        self.arguments = ["-r", f"__ns:={self.namespace}", "-r", f"/clock:={self.namespace}/clock"]
        self.processes = []
        rclpy.init(
            args=["--ros-args", *self.arguments], signal_handler_options=SignalHandlerOptions.NO
        )
        self.node = InquireNode("probe")
        self.executor = SingleThreadedExecutor()
        self.executor.add_node(self.node)
        self.thread = threading.Thread(target=self.spin, daemon=True)
        self.thread.start()

    def spin(self):
        while not self.node.finished.is_set():
            self.executor.spin_once(timeout_sec=0.05)

    def start(self, executable, **parameters):
        """Start a node. Its output goes to the file `process.log`."""
        from inquire_ros.nodes.start import node_command

        log = self.folder / f"{executable}-{len(self.processes)}.log"
        with log.open("w") as output:
            command = node_command(executable, parameters, self.arguments)
            process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        process.log = log
        self.processes.append(process)
        return process

    def listen(self, message_type, topic, qos=100):
        """A list that grows with every message on the topic."""
        heard = []
        self.node.create_subscription(message_type, topic, lambda m: heard.append(m), qos)
        return heard

    def health(self, name):
        """A function that gives this node's latest DiagnosticStatus, or None before the first."""
        from diagnostic_msgs.msg import DiagnosticArray

        heard = self.listen(DiagnosticArray, "/diagnostics")
        full_name = f"{self.namespace}/{name}"
        return lambda: next((s for m in heard[::-1] for s in m.status if s.name == full_name), None)

    def until(self, condition, timeout=60):
        """Wait for `condition()` to be true, and return it."""
        deadline = time.monotonic() + timeout
        while not (result := condition()):
            assert time.monotonic() < deadline, "timed out\n" + self.logs()
            time.sleep(0.01)
        return result

    def logs(self):
        return "\n".join(f"--- {p.log.name}\n{p.log.read_text()}" for p in self.processes)

    def close(self):
        import rclpy

        for process in self.processes:
            process.send_signal(signal.SIGTERM)
        try:
            for process in self.processes:
                process.wait(20)
        finally:
            for process in self.processes:
                process.kill()
            self.node.finish()
            self.thread.join()
            self.node.destroy_node()
            rclpy.shutdown()
        assert "Traceback" not in self.logs(), self.logs()


@pytest.fixture
def graph(tmp_path):
    pytest.importorskip("inquire_ros.msg", reason="the messages are not built")
    graph = Graph(tmp_path)
    yield graph
    graph.close()
