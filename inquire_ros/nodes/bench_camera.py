"""A 1080p camera for `inquire bench speed`, which counts the frames that `perception` answers."""

import statistics
import threading
import time

from sensor_msgs.msg import Image

from inquire_ros import msg
from inquire_ros.cli.output import print_json
from inquire_ros.nodes import messages
from inquire_ros.nodes.camera import CAMERA_TOPIC, image_to_message
from inquire_ros.nodes.runtime import DEEP, InquireNode, run_node
from inquire_ros.vision.encodings import RawImage
from inquire_ros.vision.sketch import sketch_cell

_RATE_HZ = 30
_PATIENCE_S = 60


class BenchCamera(InquireNode):
    def __init__(self) -> None:
        super().__init__("bench_camera")
        self._count = _RATE_HZ * self.parameter("seconds", 60, "How long to send frames.", 1, 3600)
        self._camera = self.create_publisher(Image, CAMERA_TOPIC, 10)
        self._latencies: list[float] = []
        self.create_subscription(msg.Observations, "observations", self._take_answer, DEEP)
        threading.Thread(target=self._send, daemon=True).start()

    def _take_answer(self, answer: msg.Observations) -> None:
        self._latencies.append(time.time() - messages.seconds(answer.header.stamp))

    def _send(self) -> None:
        message = image_to_message(RawImage.from_array(sketch_cell(1920, 1080), "rgb8"))

        def send_and_wait(until: float) -> bool:
            message.header.stamp = messages.stamp_of(time.time())
            self._camera.publish(message)
            return not self.finished.wait(max(0, until - time.monotonic()))

        deadline = time.monotonic() + _PATIENCE_S
        while not self._latencies and send_and_wait(time.monotonic() + 0.5):
            if time.monotonic() > deadline:
                self.finish(TimeoutError("perception answered no frame."))
        self.finished.wait(1)
        self._latencies.clear()
        start = time.monotonic()
        if all(send_and_wait(start + sent / _RATE_HZ) for sent in range(1, self._count + 1)):
            rate_hz = self._count / (time.monotonic() - start)
            self.finished.wait(1)
            print_json(
                {
                    "sent": self._count,
                    "answered": len(self._latencies),
                    "rate_hz": rate_hz,
                    "latency_ms": 1000 * statistics.median(self._latencies or [float("nan")]),
                }
            )
        self.finish()


def main() -> None:
    run_node(BenchCamera)
