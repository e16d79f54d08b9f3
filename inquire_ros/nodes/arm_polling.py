"""A subscription that costs little while the sorter has nothing to do."""

from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile

# So that a flood on one topic cannot keep the sorter from its deadlines.
_MOST_PER_POLL = 20


class Polled(MutuallyExclusiveCallbackGroup):
    """Waking rclpy's executor costs far more than taking a message, and an arm sends 500 a second.

    `take` returns whether the next message is wanted at once. If not, the executor ignores the
    subscription, and messages wait for `poll`.
    """

    def __init__(
        self, node: Node, kind: Any, topic: str, take: Callable[[Any], bool], qos: QoSProfile | int
    ) -> None:
        super().__init__()
        self._kind, self._take, self._eager = kind, take, True
        self._subscription = node.create_subscription(
            kind, topic, self._deliver, qos, callback_group=self
        )

    def can_execute(self, entity: Any) -> bool:
        return self._eager and super().can_execute(entity)

    def poll(self) -> None:
        for _ in range(_MOST_PER_POLL):
            if self._eager:
                return
            with self._subscription.handle:
                taken = self._subscription.handle.take_message(self._kind, False)
            if taken is None:
                return
            self._deliver(taken[0])
        self._eager = True

    def _deliver(self, message: Any) -> None:
        self._eager = self._take(message)
