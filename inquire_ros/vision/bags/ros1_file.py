"""Reads a ROS 1 bag: by its index if it has one, and from the start if it is cut off."""

import io
import struct
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

from rosbags.rosbag1.reader import Header, Reader, ReaderError, RecordType, read_bytes, read_uint32

from inquire_ros.vision.bags.part import MAX_RECORD_BYTES, Record, Topic, inflate

MAGIC = b"#ROSBAG V2.0\n"
# rosbags lets its decompressors' and its own look-ups' errors through on a damaged file.
_DAMAGE = (ReaderError, ValueError, LookupError, RuntimeError, AssertionError, struct.error)


class Ros1File:
    """A `Part`."""

    def __init__(self, path: Path) -> None:
        self.path, self.damaged, self._indexed = path, False, True
        self._scanned: dict[int, tuple[str, str]] = {}
        try:
            with Reader(path) as bag:
                self.topics = [
                    Topic(each.topic, each.msgtype, "ros1", each.msgcount)
                    for each in bag.connections
                ]
        except _DAMAGE:
            self.damaged, self._indexed = True, False
            counts = Counter(record.topic for record in self._scan())
            kinds = dict(self._scanned.values())
            self.topics = [Topic(name, kind, "ros1", counts[name]) for name, kind in kinds.items()]

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        if not self._indexed:
            yield from (record for record in self._scan() if record.topic in topics)
            return
        try:
            with Reader(self.path) as bag:
                if wanted := [each for each in bag.connections if each.topic in topics]:
                    for connection, time_ns, data in bag.messages(wanted):
                        yield Record(connection.topic, time_ns, data)
        except (*_DAMAGE, OSError):
            self.damaged = True

    def _scan(self) -> Iterator[Record]:
        with self.path.open("rb") as file:
            file.seek(len(MAGIC))
            try:
                while True:
                    yield from self._read_record(file)
            except _DAMAGE:
                return

    def _read_record(self, file: BinaryIO, in_chunk: bool = False) -> Iterator[Record]:
        header = Header.read(file)
        kind, length = header.get_uint8("op"), read_uint32(file)
        if length > MAX_RECORD_BYTES:
            raise ValueError("a record is damaged")
        if kind == RecordType.CHUNK and not in_chunk:
            # The chunk that was open when the recorder died still has the length 0.
            content = inflate(file.read(length or 2**26), header.get_string("compression"))
            inner = io.BytesIO(content)
            while inner.tell() < len(content):
                yield from self._read_record(inner, in_chunk=True)
            return
        data = read_bytes(file, length)
        if kind == RecordType.CONNECTION:
            fields = Header.read(io.BytesIO(length.to_bytes(4, "little") + data))
            message_type = fields.get_string("type").replace("/", "/msg/")
            self._scanned[header.get_uint32("conn")] = header.get_string("topic"), message_type
        elif kind == RecordType.MSGDATA:
            topic, _ = self._scanned[header.get_uint32("conn")]
            yield Record(topic, header.get_time("time"), data)
