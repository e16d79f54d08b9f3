import os
from pathlib import Path

import pytest

from inquire_ros.nodes.start import loopback_only

# Set before rclpy is imported: test traffic stays on this machine, and off a robot's usual domain.
os.environ.update(loopback_only())
os.environ.setdefault("ROS_DOMAIN_ID", str(30 + os.getpid() % 60))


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


@pytest.fixture
def graph(tmp_path):
    pytest.importorskip("inquire_ros.msg", reason="the messages are not built")
    from inquire_ros.nodes.harness import Graph

    graph = Graph(tmp_path)
    yield graph
    graph.close()
    assert "Traceback" not in graph.logs(), graph.logs()
