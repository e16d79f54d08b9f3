import time

import cv2
import pytest

pytest.importorskip("inquire_ros.msg", reason="the messages are not built")

from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import String

from inquire_ros import msg
from inquire_ros.nodes.camera import image_from_message, image_to_message
from inquire_ros.nodes.runtime import LATCHED, OK, WARN
from inquire_ros.vision import compressed
from inquire_ros.vision.encodings import RawImage
from inquire_ros.vision.sketch import sketch_cell

SYMBOLS = [4, 7, 21, 20, 20]
RGB = sketch_cell(320, 240)
RAW = RawImage.from_array(RGB, "rgb8")
JPEG = compressed.CompressedImage("jpeg", cv2.imencode(".jpg", RGB[..., ::-1])[1].tobytes())


def stamped(image, sec, nanosec=0):
    message = image_to_message(image)
    message.header.stamp.sec, message.header.stamp.nanosec = sec, nanosec
    return message


def answer(graph, heard, camera, message):
    """Send a frame until discovery lets it through, and return the symbols that answer it."""

    def send():
        camera.publish(message)
        time.sleep(0.1)
        return [each for each in heard if each.header.stamp == message.header.stamp]

    return [seen.symbol for seen in graph.until(send)[0].observations]


def values(status):
    return {pair.key: pair.value for pair in status.values}


def test_it_follows_the_camera_through_each_qos_and_transport(graph):
    heard, health = graph.listen(msg.Observations, "observations"), graph.health("perception")
    process = graph.start("perception")
    assert graph.until(health).level == WARN
    assert "No frame has arrived" in health().message
    cameras = [
        (Image, "camera/image_raw", qos_profile_sensor_data, RAW, "best effort"),
        (CompressedImage, "camera/image_raw/compressed", 5, JPEG, "reliable"),
        (CompressedImage, "camera/image_raw", qos_profile_sensor_data, JPEG, "best effort"),
    ]
    for index, (kind, topic, qos, image, reliability) in enumerate(cameras):
        camera = graph.node.create_publisher(kind, topic, qos)
        message = stamped(image, 1_800_000_000 + index, 123_456_789)
        assert answer(graph, heard, camera, message) == SYMBOLS
        graph.until(lambda wanted=reliability: values(health())["reliability"] == wanted)
        graph.node.destroy_publisher(camera)
    assert not process.log.read_text()


def test_corrupt_frames_time_jumps_calibration_and_annotation(graph, tmp_path):
    (tmp_path / "cell.yaml").write_text("dark_share: 0.9")
    heard, health = graph.listen(msg.Observations, "observations"), graph.health("perception")
    calibrations = graph.listen(String, "calibration", LATCHED)
    pictures = graph.listen(Image, "perception/annotated")
    camera = graph.node.create_publisher(Image, "camera/image_raw", 10)
    process = graph.start("perception", calibration=str(tmp_path / "cell.yaml"))
    assert answer(graph, heard, camera, stamped(RAW, 50)) == [4, 7, 20, 20, 20]
    assert "dark_share: 0.9" in graph.until(lambda: calibrations)[0].data

    for length in (30, 40):
        camera.publish(stamped(RawImage("rgb8", 320, 240, 960, bytes(length)), 51))
    graph.until(lambda: health() and values(health())["corrupt_frames"] == "2")
    assert answer(graph, heard, camera, stamped(RAW, 0))
    assert answer(graph, heard, camera, stamped(RAW, 2))
    assert process.log.read_text().count("size mismatch") == 1
    assert 51 not in [each.header.stamp.sec for each in heard]

    graph.node.create_publisher(String, "calibration", LATCHED).publish(String(data=""))
    seconds = iter(range(3, 1000))
    graph.until(lambda: answer(graph, heard, camera, stamped(RAW, next(seconds))) == SYMBOLS)
    drawn = image_from_message(graph.until(lambda: pictures)[0]).rgb()
    assert 0.01 < (drawn != RGB).any(axis=2).mean() < 0.3
    graph.until(lambda: camera.publish(stamped(RAW, next(seconds))) or health().level == OK)
    assert values(health())["time_jumps_back"] == "1"


def test_frames_that_waited_behind_others_are_dropped_and_counted(graph):
    heard, health = graph.listen(msg.Observations, "observations"), graph.health("perception")
    camera = graph.node.create_publisher(CompressedImage, "camera/image_raw/compressed", 100)
    process = graph.start("perception")
    answer(graph, heard, camera, stamped(JPEG, 1))
    # Each of these takes the node far longer to decode than it takes to send.
    large = cv2.imencode(".png", sketch_cell(4000, 3000))[1].tobytes()
    for sec in range(10, 35):
        camera.publish(stamped(compressed.CompressedImage("png", large), sec))
    assert answer(graph, heard, camera, stamped(JPEG, 99)) == SYMBOLS
    answered = sum(10 <= each.header.stamp.sec < 35 for each in heard)
    assert 0 < answered < 25
    graph.until(lambda: health() and int(values(health())["dropped_frames"]) >= 25 - answered)
    assert process.poll() is None
