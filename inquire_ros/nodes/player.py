"""The `player` node: plays a recording as the camera, in step with `perception`."""

import threading
import time
from collections.abc import Iterator
from itertools import chain
from typing import Any

from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import String

import inquire_ros.msg as msg
import inquire_ros.srv as srv
from inquire_ros.nodes import messages
from inquire_ros.nodes.camera import CAMERA_TOPIC, image_to_message
from inquire_ros.nodes.runtime import DEEP, LATCHED, Health, InquireNode, run_node
from inquire_ros.vision.calibration import dump_calibration, load_calibration, require_regions
from inquire_ros.vision.encodings import RawImage
from inquire_ros.vision.frames import Frame, Unreadable
from inquire_ros.vision.observe import decoded
from inquire_ros.vision.sources import open_source

# A frame that gets no answer is sent again after this long, and then after twice as long.
_RESEND_S = 3.0
_PATIENCE_S = 60.0
_LONGEST_PAUSE_S = 1.0
# Once we see perception, it may still be finding the nodes that listen to it.
_DISCOVERY_S = 0.5
_POLL_S = 0.05


class Player(InquireNode):
    """Waits for each frame's observations before the next, so a slow machine loses none."""

    def __init__(self) -> None:
        super().__init__("player")
        bag = self.parameter("bag", "", "A bag, a video, an image or a folder of images.")
        topic = self.parameter("topic", "", "The camera topic, if the bag has several.")
        path = self.parameter("calibration", "", "A calibration file, if the bag carries none.")
        self._rate = self.parameter(
            "rate", 1.0, "Speed, as a multiple of the recording's. 0 is as fast as can be.", 0, 1000
        )
        given = load_calibration(path) if path else None
        source = open_source(bag, topic or None)
        calibration = given or source.calibration
        require_regions(calibration)
        assert calibration

        # Corrupt frames are left out here, since perception would never answer them.
        sound = decoded(source, lambda frame: frame.image.picture(), evidence_only=True)
        frames = (frame for frame, _ in sound)
        first = next(frames, None)
        self._frames: Iterator[Frame] = chain([first] if first else [], frames)
        base = self.resolve_topic_name(CAMERA_TOPIC)
        if first is None or isinstance(first.image, RawImage):
            self._camera = self.create_publisher(Image, base, 5)
        else:
            self._camera = self.create_publisher(CompressedImage, f"{base}/compressed", 5)
        self._time = self.create_publisher(Clock, "/clock", 10)
        self._status_publisher = self.create_publisher(msg.CellStatus, "sim/status", LATCHED)
        self._status = msg.CellStatus(onions=source.total or 0)
        self._status_publisher.publish(self._status)
        self.create_publisher(String, "calibration", LATCHED).publish(
            String(data=dump_calibration(calibration))
        )
        self._awaited = messages.stamp_of(0)
        self._answered = threading.Event()
        self._thread = threading.Thread(target=self._play, daemon=True)
        self._answers = self.resolve_topic_name("observations")
        self.create_subscription(msg.Observations, "observations", self._take_observations, DEEP)
        self.create_service(srv.StartCell, "sim/start", self._start)

    def health(self) -> Health:
        state = "Playing" if self._thread.is_alive() else "Ended"
        values = {"frames_sent": self._status.watched, "frames": self._status.onions}
        return Health(message=state if self._thread.ident else "Waiting to start", values=values)

    def close(self) -> None:
        if self._thread.is_alive():
            self._thread.join(2)

    def _start(self, _request: Any, response: Any) -> Any:
        if self._thread.ident is None:
            self._status.expert_working = True
            self._status_publisher.publish(self._status)
            self._thread.start()
        return response

    def _take_observations(self, message: msg.Observations) -> None:
        if message.header.stamp == self._awaited:
            self._answered.set()

    def _play(self) -> None:
        try:
            self._wait_for_perception()
            due, previous = time.monotonic(), None
            for frame in self._frames:
                if previous is not None and self._rate:
                    pause = min(max(frame.stamp - previous, 0) / self._rate, _LONGEST_PAUSE_S)
                    due = max(due + pause, time.monotonic() - _LONGEST_PAUSE_S)
                previous = frame.stamp
                if self.finished.wait(max(0, due - time.monotonic())):
                    return
                self._send(frame)
            self._status.onions, self._status.expert_working = self._status.watched, False
            self._status_publisher.publish(self._status)
        except Exception as error:
            self.finish(error)

    def _wait_for_perception(self) -> None:
        deadline = time.monotonic() + _PATIENCE_S
        while not (self._camera.get_subscription_count() and self.count_publishers(self._answers)):
            if self.finished.wait(_POLL_S) or time.monotonic() > deadline:
                raise TimeoutError(f"perception did not start in {_PATIENCE_S:g} s.")
        self.finished.wait(_DISCOVERY_S)

    def _send(self, frame: Frame) -> None:
        assert not isinstance(frame.image, Unreadable)
        message = image_to_message(frame.image)
        # perception would take a stamp of zero for none at all.
        message.header.stamp = self._awaited = messages.stamp_of(frame.stamp or 1e-9)
        message.header.frame_id = "camera"
        self._time.publish(Clock(clock=message.header.stamp))
        self._answered.clear()
        start = time.monotonic()
        next_send, interval = start, _RESEND_S
        while not self.finished.is_set():
            if time.monotonic() > start + _PATIENCE_S:
                raise TimeoutError(f"perception answered no frame in {_PATIENCE_S:g} s.")
            if time.monotonic() >= next_send:
                self._camera.publish(message)
                next_send, interval = time.monotonic() + interval, 2 * interval
            if self._answered.wait(_POLL_S):
                self._status.header.stamp = message.header.stamp
                self._status.watched += 1
                self._status_publisher.publish(self._status)
                return


def main() -> None:
    run_node(Player)
