"""The launch files under upstream's `ros2 launch`."""

import shutil
import subprocess
import uuid

import pytest

pytest.importorskip("inquire_ros.msg", reason="the messages are not built")
pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="ros2 is not on PATH")

# The run's own process loads the task too, to check it.
CRASHES_IN_THE_CONSOLE = """
import os, sys
from inquire_ros.tasks.pizza import Pizza

if sys.argv[0].endswith("console"):
    os._exit(1)
"""


def launch(file, **arguments):
    arguments["namespace"] = f"launch_{uuid.uuid4().hex[:8]}"
    words = [f"{name}:={value}" for name, value in arguments.items()]
    # Ctrl-C lets launch end its nodes, where a kill would leave them running.
    deadline = ["timeout", "--foreground", "--signal=INT", "--kill-after=20", "120"]
    command = [*deadline, "ros2", "launch", "inquire_ros", file, *words]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_a_run_ends_with_its_conductor():
    done = launch("teach.launch.py", task="pizza", teacher="simulated", questions=2)
    assert done.returncode == 0 and "Traceback" not in done.stdout, done.stdout


def test_a_missing_file_is_named():
    done = launch("teach.launch.py", params_file="/no/such.yaml")
    assert done.returncode == 1 and "/no/such.yaml: No such file" in done.stdout


def test_a_node_that_crashes_on_every_start_ends_the_run(tmp_path):
    (tmp_path / "crashing.py").write_text(CRASHES_IN_THE_CONSOLE)
    done = launch("teach.launch.py", task=f"{tmp_path}/crashing.py:Pizza")
    assert done.returncode == 1 and "The node console ended with code 1" in done.stdout
