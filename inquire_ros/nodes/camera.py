"""A subscription that follows whatever the camera's publisher offers."""

import array
from collections.abc import Callable, Mapping
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription
from sensor_msgs.msg import CompressedImage, Image

from inquire_ros.nodes.runtime import InquireNode
from inquire_ros.vision import compressed, encodings

try:
    from rclpy.event_handler import SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import SubscriptionEventCallbacks

CAMERA_TOPIC = "camera/image_raw"
TRANSPORTS = ("auto", "raw", "compressed")
_TYPES = {"sensor_msgs/msg/Image": Image, "sensor_msgs/msg/CompressedImage": CompressedImage}
_LOOK_S = 0.25


class CameraSubscription:
    """Calls `on_frame(message, info)`, where `info` is what the middleware says of the message.

    A best-effort subscriber loses most large frames of a reliable publisher, and a reliable one
    gets nothing from a best-effort publisher, so no fixed choice would do.
    """

    def __init__(
        self,
        node: InquireNode,
        on_frame: Callable[[Any, Mapping[str, Any]], None],
        depth: int,
        serialized: bool = False,
    ) -> None:
        self._node, self._on_frame, self._depth = node, on_frame, depth
        self._serialized = serialized
        transport = node.parameter(
            "transport",
            "auto",
            "Take raw frames, or those on <topic>/compressed. auto prefers raw.",
            choices=TRANSPORTS,
        )
        base = node.resolve_topic_name(CAMERA_TOPIC)
        both = [base, f"{base}/compressed"]
        self._candidates = {"auto": both, "raw": both[:1], "compressed": both[1:]}[transport]
        self._subscription: Any = None
        self._publishers = 0
        # Subscribing before any camera is there means that its first frame is not missed.
        self.topic = self._candidates[0]
        self.type = CompressedImage if self.topic.endswith("/compressed") else Image
        self.reliable = True
        self._subscribe()
        node.every(_LOOK_S, self._follow_publishers)

    def sequence_number(self, info: Mapping[str, Any]) -> int | None:
        """The publisher's count of a frame. Those of two publishers cannot be told apart."""
        return info.get("publication_sequence_number") if self._publishers < 2 else None

    def _follow_publishers(self) -> None:
        for topic in self._candidates:
            found = self._node.get_publishers_info_by_topic(topic)
            if offers := [offer for offer in found if offer.topic_type in _TYPES]:
                self._publishers = len(offers)
                reliable = all(
                    offer.qos_profile.reliability == ReliabilityPolicy.RELIABLE for offer in offers
                )
                wanted = topic, _TYPES[offers[0].topic_type], reliable
                if wanted != (self.topic, self.type, self.reliable):
                    self.topic, self.type, self.reliable = wanted
                    self._subscribe()
                return
        self._publishers = 0

    def _subscribe(self) -> None:
        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
        policy = ReliabilityPolicy.RELIABLE if self.reliable else ReliabilityPolicy.BEST_EFFORT
        has_info = hasattr(
            Subscription, "CallbackType"
        )  # Humble gives a callback the message only.
        self._subscription = self._node.create_subscription(
            self.type,
            self.topic,
            self._on_frame if has_info else lambda message: self._on_frame(message, {}),
            QoSProfile(depth=self._depth, reliability=policy),
            raw=self._serialized,
            # rclpy would warn of a mismatch that is about to be put right.
            event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
        )


def image_from_message(message: Any) -> encodings.RawImage | compressed.CompressedImage:
    kind = encodings.RawImage if isinstance(message, Image) else compressed.CompressedImage
    return kind.from_message(message)


def image_to_message(image: encodings.RawImage | compressed.CompressedImage) -> Any:
    data = array.array("B")
    data.frombytes(memoryview(image.data).cast("B"))
    if isinstance(image, compressed.CompressedImage):
        return CompressedImage(format=image.format, data=data)
    return Image(
        encoding=image.encoding,
        width=image.width,
        height=image.height,
        step=image.step,
        is_bigendian=int(image.big_endian),
        data=data,
    )
