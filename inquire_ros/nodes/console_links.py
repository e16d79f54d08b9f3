"""What `console/link.py` asks for, over the real services and topics."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import String
from std_srvs.srv import SetBool

import inquire_ros.msg as msg
import inquire_ros.srv as srv
from inquire_ros.console.link import Outdated
from inquire_ros.learning import Answer, Query
from inquire_ros.nodes import messages
from inquire_ros.nodes.client import LearnerClient, Refused, call
from inquire_ros.nodes.runtime import LATCHED, InquireNode
from inquire_ros.tasks.task import Candidates

# After this long the page says that a node is not responding, and goes on trying.
_PATIENCE_S = 5.0
_STOP_PATIENCE_S = 2.0
# Too short for `call` to send a request again: an undo that names no query would count twice.
_ONE_ATTEMPT_S = 2.5
_FRAME_AGE_S = 2.5


class RosLearner:
    def __init__(self, node: InquireNode, on_belief: Callable[[msg.Belief], None]) -> None:
        self._node = node
        self.client = LearnerClient(node, on_belief, _PATIENCE_S)
        self._register = node.create_client(srv.RegisterQuery, "register_query")
        self._undo = node.create_client(srv.Undo, "undo")

    def ask(self, contexts: Mapping[str, Candidates], kinds: Sequence[str], origin: str) -> Query:
        return self.client.ask(contexts, kinds, origin)

    def register(self, query: Query) -> None:
        request = srv.RegisterQuery.Request(query=messages.query_to_message(query))
        call(self._node, self._register, request, _PATIENCE_S)

    def tell(self, query: Query, answer: Answer) -> None:
        with _named_refusals():
            try:
                self.client.tell(query, answer)
            except Refused as refusal:
                if refusal.code != msg.Status.UNKNOWN_QUERY:
                    raise
                self.register(query)
                self.client.tell(query, answer)

    def undo(self, query_id: str) -> None:
        with _named_refusals():
            try:
                if query_id:
                    self.client.undo(query_id)
                else:
                    call(self._node, self._undo, srv.Undo.Request(), _ONE_ATTEMPT_S)
            except Refused as refusal:
                # An earlier copy of this request got through, and only its reply was lost.
                if refusal.code != msg.Status.NOTHING_TO_UNDO:
                    raise


@contextmanager
def _named_refusals() -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        if refusal.code == msg.Status.ALREADY_ANSWERED:
            raise Outdated("Someone else answered that question first.") from None
        if refusal.code == msg.Status.STORAGE_FAILED:
            raise OSError(str(refusal)) from None
        raise


class RosCell:
    def __init__(self, node: InquireNode, learner: RosLearner) -> None:
        self._node = node
        self.set_watching = learner.client.set_watching
        self._enable = node.create_client(SetBool, "sorter/enable")
        self._annotated = Glimpse(node, "perception/annotated")
        self._raw = Glimpse(node, "camera/image_raw")
        self._in_force = ""
        self._calibrations = node.create_publisher(String, "calibration", LATCHED)
        node.create_subscription(String, "calibration", self._take_calibration, LATCHED)

    def stop_sorter(self) -> None:
        reply = call(self._node, self._enable, SetBool.Request(data=False), _STOP_PATIENCE_S)
        if not reply.success:
            raise ValueError(reply.message)

    def frame(self, annotated: bool) -> NDArray[np.uint8] | None:
        return (self._annotated if annotated else self._raw).frame()

    def calibration(self) -> str:
        return self._in_force

    def use_calibration(self, text: str) -> None:
        self._in_force = text
        self._calibrations.publish(String(data=text))

    def _take_calibration(self, message: String) -> None:
        self._in_force = message.data


class Glimpse:
    """Subscribes to an image topic only while its frames are being asked for."""

    def __init__(self, node: InquireNode, topic: str) -> None:
        self._node, self._topic = node, topic
        self._subscription: Any = None
        self._wanted_until = 0.0
        self._latest: tuple[float, bytes, type] | None = None
        self._arrived = threading.Condition()
        # Subscriptions are made and dropped on the thread that spins.
        self._wanted = node.create_guard_condition(self._subscribe)

    def frame(self) -> NDArray[np.uint8] | None:
        from inquire_ros.nodes.camera import image_from_message

        asked = time.monotonic()
        self._wanted_until = asked + _FRAME_AGE_S
        if self._subscription is None:
            self._wanted.trigger()
        with self._arrived:
            while not (latest := self._latest) or latest[0] < asked - _FRAME_AGE_S:
                if time.monotonic() > asked + _FRAME_AGE_S or self._node.finished.is_set():
                    self._wanted.trigger()  # the camera may have come back in another form
                    return None
                self._arrived.wait(0.1)
        return image_from_message(deserialize_message(*latest[1:])).rgb()

    def _subscribe(self) -> None:
        self._unsubscribe()
        base = self._node.resolve_topic_name(self._topic)
        for topic in (base, f"{base}/compressed"):
            if offers := self._node.get_publishers_info_by_topic(topic):
                kind = CompressedImage if "Compressed" in offers[0].topic_type else Image
                reliable = offers[0].qos_profile.reliability == ReliabilityPolicy.RELIABLE
                policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
                self._subscription = self._node.create_subscription(
                    kind,
                    topic,
                    lambda data, kind=kind: self._take(data, kind),
                    QoSProfile(depth=1, reliability=policy),
                    raw=True,
                )
                return

    def _take(self, data: bytes, kind: type) -> None:
        now = time.monotonic()
        with self._arrived:
            self._latest = (now, data, kind) if now < self._wanted_until else None
            self._arrived.notify_all()
        if self._latest is None:
            self._unsubscribe()

    def _unsubscribe(self) -> None:
        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
            self._subscription = None
