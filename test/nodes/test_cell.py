"""The cell's process over real DDS. The test answers frames in place of perception and sorter."""

import pytest

pytest.importorskip("inquire_ros.msg", reason="the messages are not built")

from builtin_interfaces.msg import Duration
from rclpy.qos import QoSProfile
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import String
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from inquire_ros import msg, srv
from inquire_ros.cell.simulation.layout import regions
from inquire_ros.nodes.client import Refused, call
from inquire_ros.nodes.messages import seconds
from inquire_ros.nodes.runtime import LATCHED, WARN
from inquire_ros.vision.calibration import parse_calibration


class Peers:
    def __init__(self, graph, answering=("perception", "sorter")):
        self.graph, self.answering, self.stamps = graph, set(answering), []
        self.statuses = graph.listen(msg.CellStatus, "sim/status", LATCHED)
        self.health = graph.health("cell")
        self._observations = graph.node.create_publisher(msg.Observations, "observations", 10)
        self._sorter = graph.node.create_publisher(msg.SorterStatus, "sorter/status", 10)
        self._start = graph.node.create_client(srv.StartCell, "sim/start")
        graph.node.create_subscription(Image, "camera/image_raw", self._answer, 2)

    def _answer(self, image):
        self.image = image
        self.stamps.append(round(seconds(image.header.stamp), 6))
        if "perception" in self.answering:
            self._observations.publish(msg.Observations(header=image.header))
        if "sorter" in self.answering:
            self._sorter.publish(msg.SorterStatus(header=image.header))

    def start(self, **onions):
        call(self.graph.node, self._start, srv.StartCell.Request(**onions))

    def wait_for_status(self, condition):
        self.graph.until(lambda: self.statuses and condition(self.statuses[-1]))

    def wait_for_health(self, words):
        self.graph.until(lambda: self.health() and words in self.health().message)


def test_it_waits_for_late_and_silent_peers_and_loses_no_frame(graph):
    graph.start("cell", look="mirrored")
    peers = Peers(graph, answering=[])
    clocks = graph.listen(Clock, "/clock")
    peers.start(for_expert=3)
    peers.start(for_expert=3)
    peers.wait_for_health("Waiting for perception")
    assert peers.health().level == WARN
    peers.answering.add("perception")
    peers.wait_for_health("Waiting for the sorter")
    assert set(peers.stamps) == {0.1}

    peers.answering.add("sorter")
    peers.wait_for_status(lambda status: status.watched >= 1)
    peers.answering.clear()
    graph.until(lambda: peers.stamps.count(peers.stamps[-1]) >= 3)
    peers.answering.update(("perception", "sorter"))
    peers.wait_for_health("Idle")

    assert (peers.statuses[-1].watched, peers.statuses[-1].expert_working) == (3, False)
    frames = sorted(set(peers.stamps))
    assert frames == [round(0.1 * number, 6) for number in range(1, len(frames) + 1)]
    assert seconds(clocks[-1].clock) > 10
    assert (peers.image.encoding, len(peers.image.data)) == ("rgb8", 640 * 480 * 3)
    calibrations = graph.listen(String, "calibration", LATCHED)
    assert parse_calibration(graph.until(lambda: calibrations)[0].data).regions == regions(
        "mirrored"
    )


def test_the_arm_obeys_trajectories_and_counts_bad_ones(graph):
    graph.start("cell")
    peers = Peers(graph)
    states = graph.listen(JointState, "sim/joint_states")
    arm = graph.node.create_publisher(JointTrajectory, "sim/arm_controller/joint_trajectory", 10)
    graph.until(lambda: states and arm.get_subscription_count())
    names, pose = states[0].name[:6], [-2.0, 0.5, 1.0, 1.5, 0.25, -2.0]
    assert states[0].name == [*(f"sim_joint_{n}" for n in range(1, 7)), "sim_gripper"]

    point = JointTrajectoryPoint(
        positions=pose, velocities=[0.0] * 6, time_from_start=Duration(sec=1)
    )
    arm.publish(JointTrajectory(joint_names=names, points=[point]))
    graph.until(lambda: list(states[-1].position[:6]) == pose)
    assert peers.statuses[-1].limits_exceeded == 0

    arm.publish(JointTrajectory(joint_names=names[:5], points=[point]))
    peers.wait_for_status(lambda status: status.refused_commands == 1)
    point.positions[4] = 3.0
    point.time_from_start.sec = 3
    arm.publish(JointTrajectory(joint_names=names, points=[point]))
    peers.wait_for_status(lambda status: status.limits_exceeded == 1)
    peers.wait_for_health("position limit was exceeded by sim_joint_5")

    with pytest.raises(Refused, match="onions at a time"):
        peers.start(for_arm=4_000_000_000)


def test_a_calibration_file_is_published_with_the_cells_regions_if_it_has_none(graph, tmp_path):
    path = tmp_path / "darker.yaml"
    path.write_text("dark_luma: 45\n")
    graph.start("cell", calibration=str(path))
    calibrations = graph.listen(String, "calibration", LATCHED)
    calibration = parse_calibration(graph.until(lambda: calibrations)[0].data)
    assert (calibration.dark_luma, calibration.regions) == (45, regions())

    everything = graph.listen(
        String, "calibration", QoSProfile(depth=9, durability=LATCHED.durability)
    )
    graph.until(lambda: everything)
    # As the console does. A node that starts after the console has died must still get the new one.
    console = graph.node.create_publisher(String, "calibration", LATCHED)
    console.publish(String(data="dark_luma: 50"))
    graph.until(lambda: sum(heard.data == "dark_luma: 50" for heard in everything) == 2)
    graph.node.destroy_publisher(console)
    late = graph.listen(String, "calibration", LATCHED)
    assert graph.until(lambda: late)[0].data == "dark_luma: 50"
