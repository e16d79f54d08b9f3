"""The `recorder` node: writes the camera and all that was seen, asked and learned to one bag."""

import functools
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

import inquire_ros.msg as msg
from inquire_ros.nodes.camera import CameraSubscription
from inquire_ros.nodes.definitions import channel_of
from inquire_ros.nodes.runtime import DEEP, WARN, Health, InquireNode, run_node
from inquire_ros.vision.bags.writer import BagWriter, Channel
from inquire_ros.vision.camera_health import CameraHealth

# `belief` is last: once a run sees it subscribed to, it takes the recorder to be ready.
_TOPICS = (
    ("observations", msg.Observations, False),
    ("feedback", msg.Feedback, False),
    ("sorter/status", msg.SorterStatus, False),
    ("calibration", String, True),
    ("watching", msg.Watching, True),
    ("query", msg.Query, True),
    ("belief", msg.Belief, True),
)
_DEEP_LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_QUEUED_FRAMES = 100
_LAST_MESSAGES_S = 1.5
_QUIET_S = 0.2


class Recorder(InquireNode):
    def __init__(self) -> None:
        super().__init__("recorder")
        path = self.parameter("path", "", "A new .mcap file, or a new folder for a ROS 2 bag.")
        if not path:
            raise ValueError("The parameter path must name the bag to write.")
        self._camera = CameraSubscription(self, self._take_frame, _QUEUED_FRAMES, serialized=True)
        self._camera_channel = functools.cache(channel_of)
        self._bag = BagWriter(Path(path).expanduser())
        self._last_written = 0.0
        self._arrivals = CameraHealth()
        for topic, message_type, latched in _TOPICS:
            channel = channel_of(message_type, self.resolve_topic_name(topic), latched)
            self._bag.add(channel)
            write = functools.partial(self._write, channel)
            qos = _DEEP_LATCHED if latched else DEEP
            self.create_subscription(message_type, topic, write, qos, raw=True)
        self.every(1.0, self._bag.flush)

    def health(self) -> Health:
        counts = {channel.topic: count for channel, count in self._bag.counts.items()}
        if self._arrivals.dropped:
            return Health(WARN, f"The bag lacks {self._arrivals.dropped} camera frames", counts)
        return Health(message=f"Recording to {self._bag.path}", values=counts)

    def close(self) -> None:
        """Take in what is still queued or on its way, and then write the index."""
        self._last_written = start = time.monotonic()
        try:
            while time.monotonic() < min(start + _LAST_MESSAGES_S, self._last_written + _QUIET_S):
                self.executor.spin_once(timeout_sec=_QUIET_S / 4)
        finally:
            self._bag.close()
        if self._arrivals.dropped:
            self.get_logger().warning(self.health().message)

    def _take_frame(self, data: bytes, info: Mapping[str, Any]) -> None:
        self._arrivals.arrived(time.monotonic(), self._camera.sequence_number(info))
        self._write(self._camera_channel(self._camera.type, self._camera.topic), data)

    def _write(self, channel: Channel, data: bytes) -> None:
        # Simulated time may stand at zero or run backwards. The messages carry it in their stamps.
        self._bag.write(channel, time.time_ns(), data)
        self._last_written = time.monotonic()


def main() -> None:
    run_node(Recorder)
