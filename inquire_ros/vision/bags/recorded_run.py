"""What a bag of one of our own runs says: its calibration, and which frames were evidence."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from inquire_ros.vision.bags.bag import WATCHING, Bag, header_seconds
from inquire_ros.vision.calibration import Calibration, parse_calibration
from inquire_ros.vision.frames import remark

# A recorder may write messages of different topics out of order by at most this much.
_DISORDER_S = 5.0


class Change(NamedTuple):
    """Watching starts or stops with the frame stamped `stamp`."""

    stamp: float
    recorded: float
    active: bool


class Windows:
    """Follows the changes through one pass over the frames. With None, all are evidence."""

    def __init__(self, changes: Sequence[Change] | None) -> None:
        self._coming = deque(changes or ())
        self._active = changes is None

    def holds_next(self, stamp: float, recorded: float) -> bool:
        """Stamps alone would not do, since they repeat when a looping bag was the camera."""
        while self._coming:
            change = self._coming[0]
            later = recorded - change.recorded
            if later < -_DISORDER_S or (later <= _DISORDER_S and stamp < change.stamp):
                break
            self._active = self._coming.popleft().active
        return self._active


def watching_changes(bag: Bag) -> list[Change] | None:
    """None if the bag has no `watching` topic."""
    topics = [topic.name for topic in bag.topics.values() if topic.type == WATCHING]
    if not topics:
        return None
    changes = []
    for record in bag.records(topics):
        message = bag.message(record)
        changes.append(Change(header_seconds(message), record.time_ns / 1e9, message.active))
    return changes


def recorded_calibration(bag: Bag) -> Calibration | None:
    """The last one in force. Another package's topic of that name is no concern of ours."""
    if not any(topic.type.startswith("inquire_ros/") for topic in bag.topics.values()):
        return None
    topics = [
        topic.name
        for topic in bag.topics.values()
        if topic.type == "std_msgs/msg/String" and topic.name.split("/")[-1] == "calibration"
    ]
    calibration = None
    for record in bag.records(topics):
        try:
            calibration = parse_calibration(bag.message(record).data, "its calibration")
        except ValueError as error:
            remark(f"{bag.path}: {error}")
    return calibration
