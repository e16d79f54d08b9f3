import signal
import time

import pytest

pytest.importorskip("inquire_ros.msg", reason="the messages are not built")

from rclpy.serialization import serialize_message
from sensor_msgs.msg import Image
from std_msgs.msg import String

from inquire_ros import msg, srv
from inquire_ros.nodes.camera import image_to_message
from inquire_ros.nodes.client import call
from inquire_ros.nodes.definitions import channel_of
from inquire_ros.nodes.messages import seconds, stamp_of
from inquire_ros.nodes.runtime import LATCHED
from inquire_ros.paths import config_path
from inquire_ros.vision.annotated_output import write_image
from inquire_ros.vision.bags.writer import BagWriter
from inquire_ros.vision.encodings import RawImage
from inquire_ros.vision.sketch import sketch_cell

CALIBRATION = config_path("sim", "calibration.yaml")


def recorded_run(path):
    """Frames 0 to 59 at 8 Hz. Frame 7 is corrupt, and watching stops before frame 50."""
    bag = BagWriter(path)

    def write(topic, message, stamp=None):
        if stamp is not None:
            message.header.stamp = stamp_of(stamp)
        bag.write(channel_of(type(message), topic), time.time_ns(), serialize_message(message))

    write("/calibration", String(data=CALIBRATION.read_text()))
    write("/watching", msg.Watching(active=True), 0)
    write("/watching", msg.Watching(active=False), 49.5 / 8)
    for index in range(60):
        frame = image_to_message(RawImage.from_array(sketch_cell(320, 240), "rgb8"))
        write("/eye", Image(encoding="rgb8") if index == 7 else frame, index / 8)
    bag.close()


def play(graph, while_playing=lambda heard: None):
    heard = graph.listen(msg.Observations, "observations")
    statuses = graph.listen(msg.CellStatus, "sim/status", LATCHED)
    graph.until(lambda: graph.node.count_publishers("observations") and statuses)
    start = graph.node.create_client(srv.StartCell, "sim/start")
    for _ in range(2):
        call(graph.node, start, srv.StartCell.Request())
    while_playing(heard)
    graph.until(lambda: statuses[-1].watched and not statuses[-1].expert_working)
    graph.until(lambda: heard and heard[-1].header.stamp == statuses[-1].header.stamp)
    return list(dict.fromkeys(seconds(each.header.stamp) for each in heard)), statuses[-1]


def test_a_stalled_perception_gets_every_frame_that_is_evidence(graph, tmp_path):
    recorded_run(tmp_path / "run.mcap")
    calibrations = graph.listen(String, "calibration", LATCHED)
    player = graph.start("player", bag=str(tmp_path / "run.mcap"), rate=8.0)
    perception = graph.start("perception")

    def stall(heard):
        graph.until(lambda: heard)
        perception.send_signal(signal.SIGSTOP)
        time.sleep(1)
        perception.send_signal(signal.SIGCONT)

    stamps, status = play(graph, stall)
    assert stamps == pytest.approx([n / 8 for n in range(50) if n != 7], abs=1e-6)
    assert (status.watched, status.onions) == (49, 49)
    assert "conveyor" in calibrations[0].data
    assert player.log.read_text().count("skipped 1 of 50") == 1


def test_images_are_played_compressed_and_only_with_regions(graph, tmp_path):
    for index in range(3):
        write_image(tmp_path / f"{index}.jpg", sketch_cell())
    refused = graph.start("player", bag=str(tmp_path))
    assert refused.wait(60) == 2
    assert "inquire calibrate" in refused.log.read_text()
    graph.start("player", bag=str(tmp_path), calibration=str(CALIBRATION), rate=0.0)
    graph.start("perception")
    assert play(graph)[0] == pytest.approx([0, 0.1, 0.2], abs=1e-6)
