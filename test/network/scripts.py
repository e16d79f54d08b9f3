"""Run as `scripts.py NAME FOLDER THERE...`, where THERE is what runs a command on the other host.

DDS reads a process's network interfaces once, so these cannot run inside pytest.
"""

import array
import json
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from sensor_msgs.msg import Image

from inquire_ros import msg
from inquire_ros.cell.mock_cell import MockCell, write_mock_files
from inquire_ros.cell.profile import load_profile
from inquire_ros.nodes.arm_mock import MockArm
from inquire_ros.nodes.harness import Graph
from inquire_ros.nodes.runtime import LATCHED, InquireNode, run_node
from inquire_ros.nodes.start import node_command


def visibility(graph, there):
    heard = graph.listen(msg.Belief, "belief", LATCHED)
    words = ["inquire", "run", "cell", "--watch", "1", "--onions", "0"]
    run = [*there, *words, "--namespace", graph.namespace]
    hidden, names = subprocess.Popen(run), set()
    while hidden.poll() is None:
        names.update(graph.node.get_node_names())
        time.sleep(0.1)
    assert hidden.returncode == 0
    assert not heard and names == {"probe"}, names

    shown = subprocess.Popen([*run, "--network", "true"])
    graph.until(lambda: heard)
    shown.terminate()
    shown.wait()


def partition(graph, there):
    """The cameras and perception are on the other host: a simulated cell's, and a real arm's."""
    simulated = ["-r", "__ns:=/cell"]
    for node in ("cell", "perception"):
        subprocess.Popen([*there, *node_command(node, {}, simulated)])
    subprocess.Popen(node_command("belief_update", {"watching": False}, simulated))
    subprocess.Popen(node_command("sorter", {"use_sim_time": True}, simulated))
    cell_status = graph.listen(msg.CellStatus, "/cell/sim/status")

    subprocess.Popen([*there, sys.executable, __file__, "camera", "--ros-args", *graph.arguments])
    subprocess.Popen([*there, *node_command("perception", {}, graph.arguments)])
    files = write_mock_files(graph.folder, "ur5e", topics=True)
    arm = MockArm(graph.node, MockCell(load_profile(files["arm"]), ()))
    arm.faults.add("camera")
    arm.announce()
    graph.start("sorter", **files, joint_timeout=5.0, camera_timeout=5.0)
    health = graph.health("sorter")
    statuses = graph.listen(msg.SorterStatus, "sorter/status")
    graph.until(lambda: arm.enable().success)

    script = {"questions": 0, "onions": 1, "json": True}
    conductor = subprocess.Popen(
        node_command("conductor", script, simulated), stdout=subprocess.PIPE
    )
    graph.until(lambda: cell_status and cell_status[-1].watched >= 1, timeout=120)
    assert statuses[-1].enabled
    subprocess.run([*there, "ip", "link", "set", "wire", "down"], check=True)
    time.sleep(1)
    watched, answered = cell_status[-1].watched, len(statuses)
    time.sleep(9)
    assert cell_status[-1].watched == watched < 5 and len(statuses) == answered
    assert "stale camera" in health().message
    subprocess.run([*there, "ip", "link", "set", "wire", "up"], check=True)

    result = json.loads(conductor.communicate()[0])
    assert (result["settled"], result["watched"], result["sorted_correctly"]) == (True, 10, 1)
    graph.until(lambda: len(statuses) > answered + 10)
    assert not any(status.enabled for status in statuses[answered:])
    graph.until(lambda: arm.enable().success)


def camera():
    node = InquireNode("camera")
    frames = node.create_publisher(Image, "camera/image_raw", 1)
    image = Image(
        height=48, width=64, encoding="rgb8", step=192, data=array.array("B", bytes(9216))
    )

    def send():
        image.header.stamp = node.get_clock().now().to_msg()
        frames.publish(image)

    node.every(0.1, send)
    return node


if __name__ == "__main__":
    if sys.argv[1] == "camera":
        run_node(camera)
    else:
        name, folder, *there = sys.argv[1:]
        with closing(Graph(Path(folder), hidden=False)) as graph:
            {"visibility": visibility, "partition": partition}[name](graph, there)
