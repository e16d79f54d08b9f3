"""A recording as a whole: one file or a folder of parts, in any of the three formats."""

import functools
import re
import struct
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import zstandard
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from inquire_ros.vision.bags import mcap_file, ros1_file, sqlite_file
from inquire_ros.vision.bags.part import Part, Record, Topic, inflate
from inquire_ros.vision.frames import remark

WATCHING = "inquire_ros/msg/Watching"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class Bag:
    """The parts are found without metadata.yaml, which a cut-off recording lacks."""

    def __init__(self, path: Path, files: list[Path]) -> None:
        self.path = path
        self._parts = [_open_part(file) for file in files]
        self._reported: set[Path] = set()
        self.topics: dict[str, Topic] = {}
        for topic in (topic for part in self._parts for topic in part.topics):
            earlier = self.topics[topic.name].count if topic.name in self.topics else 0
            self.topics[topic.name] = replace(topic, count=earlier + topic.count)
        for missing in _missing_parts(path, files):
            remark(f"{path} lacks its part {missing}: using the frames of the others.")

    @property
    def damaged(self) -> bool:
        return any(part.damaged for part in self._parts)

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        for part in self._parts:
            if any(topic.name in topics and topic.count for topic in part.topics):
                yield from part.records(topics)

    def report_damage(self) -> None:
        """Say, once for each, which parts were found cut off or damaged."""
        for part in self._parts:
            if part.damaged and part.path not in self._reported:
                self._reported.add(part.path)
                remark(f"{part.path} is cut off or damaged: using the frames that it has.")

    def message(self, record: Record) -> Any:
        """Deserialize a record of a standard type. A corrupt one raises ValueError."""
        topic, data = self.topics[record.topic], record.data
        if topic.serialization not in ("cdr", "ros1"):
            raise ValueError(f"the messages are serialized as {topic.serialization!r}, not by ROS")
        try:
            if topic.serialization == "ros1":
                return _types(Stores.ROS1_NOETIC).deserialize_ros1(data, topic.type)
            # rosbag2 can compress each message. CDR itself never starts with these bytes.
            if data.startswith(_ZSTD_MAGIC):
                data = inflate(data, "zstd")
            return _types(Stores.ROS2_HUMBLE).deserialize_cdr(data, topic.type)
        except (SerdeError, ValueError, IndexError, AssertionError, struct.error) as error:
            raise ValueError(f"the message is not a valid {topic.type}") from error


def header_seconds(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nanosec * 1e-9)


@functools.cache
def _types(distribution: Stores) -> Typestore:
    """The types read here are the same in every distribution of ROS 2."""
    types = get_typestore(distribution)
    types.register(get_types_from_msg("std_msgs/Header header\nbool active", WATCHING))
    return types


def _open_part(path: Path) -> Part:
    with path.open("rb") as file:
        start = file.read(16)
    zstd = start.startswith(_ZSTD_MAGIC)
    if zstd:
        try:
            with zstandard.open(path) as file:
                start = file.read(16)
        except zstandard.ZstdError:
            raise ValueError(f"{path} is a damaged zstd file.") from None
    if start.startswith(sqlite_file.MAGIC):
        return sqlite_file.SqliteFile(path, zstd)
    if start.startswith(ros1_file.MAGIC) and not zstd:
        return ros1_file.Ros1File(path)
    # A recorder that dies just after a split leaves an empty last part.
    if start.startswith(mcap_file.MAGIC) or not start:
        return mcap_file.McapFile(path, zstd)
    raise ValueError(f"{path} is not a ROS 1 bag, an MCAP file or a ROS 2 sqlite3 file.")


def _missing_parts(path: Path, files: list[Path]) -> list[str]:
    metadata = path / "metadata.yaml"
    if not metadata.is_file():
        return []
    listed = re.findall(rb"([^\s/'\"]+\.(?:db3|mcap))\b", metadata.read_bytes())
    names = dict.fromkeys(name.decode(errors="replace") for name in listed)
    return [name for name in names if not any(name in file.name for file in files)]
