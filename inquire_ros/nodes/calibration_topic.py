"""Sending the calibration in force on the `calibration` topic."""

import time
from collections.abc import Mapping
from typing import Any

from std_msgs.msg import String

from inquire_ros.nodes.runtime import LATCHED, InquireNode
from inquire_ros.vision.calibration import Calibration, dump_calibration, parse_calibration


class CalibrationLatch:
    """Sends a calibration, and takes over any that is sent later.

    A restarted node gets every publisher's last message, in no fixed order, so they must all agree.
    """

    def __init__(self, node: InquireNode, calibration: Calibration) -> None:
        self._publisher = node.create_publisher(String, "calibration", LATCHED)
        self._send(dump_calibration(calibration))
        node.create_subscription(String, "calibration", self._follow, LATCHED)

    def _send(self, text: str) -> None:
        self._text, self._sent_ns = text, time.time_ns()
        self._publisher.publish(String(data=text))

    def _follow(self, message: String, info: Mapping[str, Any]) -> None:
        # Following an older message, such as an echo of its own, could go on for ever.
        if message.data == self._text or 0 < info["source_timestamp"] < self._sent_ns:
            return
        try:
            parse_calibration(message.data)
        except ValueError:
            return  # The nodes that use it say why it is not in force.
        self._send(message.data)
