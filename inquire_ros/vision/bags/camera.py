"""Chooses a bag's camera topic, and reads what one of our own recordings says about it."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from inquire_ros.vision.bags.bag import Bag, header_seconds
from inquire_ros.vision.bags.part import Topic
from inquire_ros.vision.bags.recorded_run import Windows, recorded_calibration, watching_changes
from inquire_ros.vision.compressed import CompressedImage
from inquire_ros.vision.encodings import NotColour, RawImage
from inquire_ros.vision.frames import Frame, Source, Stamper, Unreadable

_IMAGE_TYPES: dict[str, type[RawImage] | type[CompressedImage]] = {
    "sensor_msgs/msg/Image": RawImage,
    "sensor_msgs/msg/CompressedImage": CompressedImage,
}
_FRAMES_TRIED = 5


def open_bag(path: Path, files: list[Path], topic: str | None) -> Source:
    """The frames of `topic`, or of the bag's one colour camera."""
    bag = Bag(path, files)
    camera = _named_camera(bag, topic) if topic else _only_camera(bag)

    changes = watching_changes(bag)

    def read() -> Iterator[Frame]:
        bag.report_damage()
        yield from _frames(bag, camera, Windows(changes))
        bag.report_damage()

    return Source(f"{path}, topic {camera.name}", read, camera.count, recorded_calibration(bag))


def _frames(bag: Bag, camera: Topic, windows: Windows) -> Iterator[Frame]:
    stamper, stamp = Stamper(), 0.0
    for record in bag.records([camera.name]):
        image: RawImage | CompressedImage | Unreadable
        recorded = record.time_ns / 1e9
        try:
            message = bag.message(record)
        except ValueError as error:
            image = Unreadable(str(error))
        else:
            image = _IMAGE_TYPES[camera.type].from_message(message)
            stamp = stamper.stamp(header_seconds(message), recorded)
        yield Frame(stamp, image, is_evidence=windows.holds_next(stamp, recorded))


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
    for frame in itertools.islice(_frames(bag, topic, Windows(None)), _FRAMES_TRIED):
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
