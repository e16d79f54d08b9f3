"""A process ends, with its last words and its exit code, even if the middleware never lets go."""

import os
import subprocess

import pytest

pytest.importorskip("rclpy")

from inquire_ros.nodes.start import REFUSED, python_command

# Fast DDS sticks only in a rare race. This sticks every time, and likewise holds the GIL.
STUCK = """
import ctypes, os, signal
from rclpy.node import Node
Node.destroy_node = lambda node: ctypes.PyDLL(None).sleep(600)
"""
NODE = """
from inquire_ros.nodes.runtime import InquireNode, run_node
def make():
    node = InquireNode("stuck")
    node.close = lambda: print("closed")
    node.every(0.01, lambda: {ending})
    return node
run_node(make)
"""
WAYPOINT = """
from inquire_ros.cli.main import main
from inquire_ros.nodes import arm_joints
arm_joints.read_pose = lambda *_: (0.0, -1.5, 1.5, 0.0, 1.5, 0.0)
sys.argv[1:] = ["waypoint", "home", "--arm", "ur5e"]
main()
"""
# Each program, with its exit code and the ends of its standard output and error.
ENDINGS = [
    (NODE.format(ending="os.kill(os.getpid(), signal.SIGTERM)"), 0, "closed\n", ""),
    (NODE.format(ending="node.finish(ValueError('No.'))"), REFUSED, "closed\n", "inquire: No.\n"),
    (NODE.format(ending="{}['key']"), 1, "closed\n", "KeyError: 'key'\n"),
    (WAYPOINT, 0, ".\n", ""),
]


@pytest.mark.parametrize(
    ("program", "code", "out", "err"), ENDINGS, ids=["stopped", "refused", "crashed", "waypoint"]
)
def test_it_ends_though_the_middleware_is_stuck(tmp_path, program, code, out, err):
    ended = subprocess.run(
        python_command(STUCK + program),
        cwd=tmp_path,
        env={**os.environ, "PYTHONUNBUFFERED": ""},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert ended.returncode == code, ended.stderr
    assert ended.stdout.endswith(out) and ended.stderr.endswith(err)
    assert (tmp_path / "waypoints.yaml").exists() == (program is WAYPOINT)
