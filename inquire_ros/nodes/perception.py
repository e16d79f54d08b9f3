"""The `perception` node: one Observations message for every sound camera frame."""

import time
from collections.abc import Mapping
from typing import Any

import cv2
from sensor_msgs.msg import Image
from std_msgs.msg import String

import inquire_ros.msg as msg
from inquire_ros.nodes import messages
from inquire_ros.nodes.calibration_topic import CalibrationLatch
from inquire_ros.nodes.camera import CameraSubscription, image_from_message, image_to_message
from inquire_ros.nodes.runtime import DEEP, LATCHED, OK, WARN, Health, InquireNode, run_node
from inquire_ros.vision.annotate import annotate
from inquire_ros.vision.calibration import load_calibration, parse_calibration
from inquire_ros.vision.camera_health import CameraHealth
from inquire_ros.vision.detector import Detector, observed_frame
from inquire_ros.vision.encodings import RawImage
from inquire_ros.vision.frames import Stamper
from inquire_ros.vision.sources import silence_codecs

# Large frames come in bursts whenever the middleware has had to send a fragment again.
_QUEUED_FRAMES = 30
_LONGEST_WAIT_NS = 300_000_000


class Perception(InquireNode):
    def __init__(self) -> None:
        super().__init__("perception")
        path = self.parameter(
            "calibration", "", "A calibration file, which is then sent on the calibration topic."
        )
        self._detector = Detector()
        if path:
            self._detector = Detector(load_calibration(path))
            CalibrationLatch(self, self._detector.calibration)
        self._health = CameraHealth()
        self._stamper = Stamper()
        self._answered_ns = 0
        self._observations = self.create_publisher(msg.Observations, "observations", DEEP)
        self._annotated = self.create_publisher(Image, "perception/annotated", 1)
        self.create_subscription(String, "calibration", self._take_calibration, LATCHED)
        self._camera = CameraSubscription(self, self._take_frame, _QUEUED_FRAMES)

    def health(self) -> Health:
        now, camera = time.monotonic(), self._camera
        warning = self._health.warning(now, camera.topic)
        values = {
            **self._health.values(now),
            "topic": camera.topic,
            "reliability": "reliable" if camera.reliable else "best effort",
        }
        return Health(WARN if warning else OK, warning or "Watching the camera", values)

    def _take_calibration(self, message: String) -> None:
        try:
            self._detector = Detector(parse_calibration(message.data))
        except ValueError as error:
            self.get_logger().error(f"Keeping the calibration in force. The new {error}")

    def _is_backlog(self, received_ns: int | None) -> bool:
        """Whether a frame has waited too long behind another.

        One that was sent only after the last answer, as in lockstep, is answered however late.
        """
        if not received_ns or received_ns > self._answered_ns:
            return False
        return time.time_ns() - received_ns > _LONGEST_WAIT_NS

    def _take_frame(self, message: Any, info: Mapping[str, Any]) -> None:
        now, sent_ns = time.monotonic(), info.get("source_timestamp") or time.time_ns()
        self._health.arrived(now, self._camera.sequence_number(info))
        if self._is_backlog(info.get("received_timestamp")):
            self._health.dropped += 1
            return
        image = image_from_message(message)
        try:
            picture = image.picture()
        except ValueError as error:
            if self._health.skipped(str(error)):
                self.get_logger().warning(f"Skipping a frame on {self._camera.topic}: {error}.")
            return
        detections = self._detector.detect(picture)
        stamp = messages.seconds(message.header.stamp)
        arrival = self.get_clock().now().nanoseconds / 1e9
        frame = observed_frame(self._stamper.stamp(stamp, arrival), detections)
        answer = messages.observations_to_message(frame, picture.width, picture.height)
        if frame.stamp == stamp:
            answer.header.stamp = message.header.stamp  # A float cannot hold its nanoseconds.
        answer.header.frame_id = message.header.frame_id
        self._answered_ns = time.time_ns()
        self._observations.publish(answer)
        self._health.observed(now, frame, (time.time_ns() - sent_ns) / 1e9)
        if self._annotated.get_subscription_count():
            drawn = annotate(image.rgb(), detections, self._detector.calibration.regions)
            annotated = image_to_message(RawImage.from_array(drawn, "rgb8"))
            annotated.header = answer.header
            self._annotated.publish(annotated)


def main() -> None:
    # The pictures are so small that OpenCV's threads would spend more on waking than they save.
    cv2.setNumThreads(1)
    silence_codecs()
    run_node(Perception)
