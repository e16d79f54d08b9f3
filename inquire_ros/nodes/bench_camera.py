"""A reliable 1080p camera for `inquire bench speed`, with `perception` in another process."""

import time
from typing import NamedTuple

from sensor_msgs.msg import Image

import inquire_ros.msg as msg
from inquire_ros.nodes import messages
from inquire_ros.nodes.camera import CAMERA_TOPIC, image_to_message
from inquire_ros.nodes.harness import scratch_graph
from inquire_ros.nodes.runtime import DEEP
from inquire_ros.vision.encodings import RawImage
from inquire_ros.vision.sketch import sketch_cell


class Feed(NamedTuple):
    """`rate_hz` is the one achieved. There is a latency for each frame that was answered."""

    rate_hz: float
    latencies_s: list[float]


def feed_perception(count: int, rate_hz: float) -> Feed:
    """Send `count` frames on time, whether or not they are answered."""
    message = image_to_message(RawImage.from_array(sketch_cell(1920, 1080), "rgb8"))
    latencies: list[float] = []

    def take_answer(answer: msg.Observations) -> None:
        latencies.append(time.time() - messages.seconds(answer.header.stamp))

    with scratch_graph() as graph:
        camera = graph.node.create_publisher(Image, CAMERA_TOPIC, 10)
        graph.node.create_subscription(msg.Observations, "observations", take_answer, DEEP)
        graph.start("perception")

        def send_and_wait(until: float) -> list[float]:
            message.header.stamp = messages.stamp_of(time.time())
            camera.publish(message)
            time.sleep(max(0, until - time.monotonic()))
            return latencies

        graph.until(lambda: send_and_wait(time.monotonic() + 0.5))
        time.sleep(1)
        latencies.clear()
        start = time.monotonic()
        for sent in range(1, count + 1):
            send_and_wait(start + sent / rate_hz)
        achieved_hz = count / (time.monotonic() - start)
        time.sleep(1)
        return Feed(achieved_hz, list(latencies))
