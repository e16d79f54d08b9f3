"""Chooses a bag's camera topic, and reads what one of our own recordings says about it."""

import bisect
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from inquire_ros.vision.bags.bag import WATCHING, Bag
from inquire_ros.vision.bags.part import Topic
from inquire_ros.vision.calibration import Calibration, parse_calibration
from inquire_ros.vision.compressed import CompressedImage
from inquire_ros.vision.encodings import NotColour, RawImage
from inquire_ros.vision.frames import Frame, Source, Stamper, Unreadable, remark

_IMAGE_TYPES: dict[str, type[RawImage] | type[CompressedImage]] = {
    "sensor_msgs/msg/Image": RawImage,
    "sensor_msgs/msg/CompressedImage": CompressedImage,
}
_FRAMES_TRIED = 5


def open_bag(path: Path, files: list[Path], topic: str | None) -> Source:
    """The frames of `topic`, or of the bag's one colour camera."""
    bag = Bag(path, files)
    camera = _named_camera(bag, topic) if topic else _only_camera(bag)

    def read() -> Iterator[Frame]:
        bag.report_damage()
        yield from _frames(bag, camera)
        bag.report_damage()

    source = Source(f"{path}, topic {camera.name}", read, camera.count, _calibration(bag))
    windows = [each.name for each in bag.topics.values() if each.type == WATCHING]
    return replace(source, is_evidence=_watching_windows(bag, windows)) if windows else source


def _frames(bag: Bag, camera: Topic) -> Iterator[Frame]:
    stamper, stamp = Stamper(), 0.0
    for record in bag.records([camera.name]):
        try:
            message = bag.message(record)
        except ValueError as error:
            yield Frame(stamp, Unreadable(str(error)))
            continue
        header = message.header.stamp
        stamp = stamper.stamp(header.sec + header.nanosec / 1e9, record.time_ns / 1e9)
        yield Frame(stamp, _IMAGE_TYPES[camera.type].from_message(message))


def _named_camera(bag: Bag, name: str) -> Topic:
    for topic in _image_topics(bag):
        if topic.name.strip("/") == name.strip().strip("/"):
            if isinstance(fault := _fault(bag, topic), NotColour):
                raise ValueError(f"{bag.path}, topic {topic.name}: {fault}.")
            return topic
    raise ValueError(f"{bag.path} has no camera frames on {name}. {_contents(bag)}")


def _only_camera(bag: Bag) -> Topic:
    faults = {topic: _fault(bag, topic) for topic in _image_topics(bag)}
    sound = [topic for topic, fault in faults.items() if fault is None]
    if len(sound) > 1:
        raise ValueError(
            f"{bag.path} has several colour cameras. Choose one with --topic or topic:= from "
            f"{', '.join(topic.name for topic in sound)}."
        )
    # A camera whose first frames are corrupt may still recover.
    colour = sound or [topic for topic, fault in faults.items() if not isinstance(fault, NotColour)]
    if len(colour) == 1:
        return colour[0]
    if faults:
        found = "; ".join(f"topic {topic.name}: {fault}" for topic, fault in faults.items())
        raise ValueError(f"{bag.path}, {found}.")
    raise ValueError(f"{bag.path} has no camera topic. {_contents(bag)}")


def _image_topics(bag: Bag) -> list[Topic]:
    return [topic for topic in bag.topics.values() if topic.type in _IMAGE_TYPES and topic.count]


def _fault(bag: Bag, topic: Topic) -> ValueError | None:
    """Why none of the topic's first frames gives a colour picture."""
    fault = ValueError("no frame can be read")
    for frame in itertools.islice(_frames(bag, topic), _FRAMES_TRIED):
        try:
            frame.image.picture()
        except ValueError as error:
            fault = error
        else:
            return None
    return fault


def _contents(bag: Bag) -> str:
    listed = ", ".join(
        f"{topic.name} ({topic.type}{'' if topic.count else ', empty'})"
        for topic in bag.topics.values()
    )
    damage = " It is cut off or damaged." if bag.damaged else ""
    return (f"Its topics are {listed}." if listed else "It has no topics.") + damage


def _calibration(bag: Bag) -> Calibration | None:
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
            calibration = parse_calibration(bag.message(record).data, "Its calibration")
        except ValueError as error:
            remark(f"{bag.path}: {error}")
    return calibration


def _watching_windows(bag: Bag, topics: list[str]) -> Callable[[float], bool]:
    changes = []
    for record in bag.records(topics):
        message = bag.message(record)
        stamp = message.header.stamp
        changes.append((stamp.sec + stamp.nanosec / 1e9, message.active))
    changes.sort(key=lambda change: change[0])

    def is_evidence(stamp: float) -> bool:
        passed = bisect.bisect_right(changes, stamp, key=lambda change: change[0])
        return passed > 0 and changes[passed - 1][1]

    return is_evidence
