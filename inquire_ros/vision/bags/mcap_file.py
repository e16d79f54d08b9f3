"""Reads an MCAP file: by its index if it has one, and from the start if it is cut off."""

import io
import struct
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO

import zstandard
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.reader import SeekingReader
from mcap.records import Channel, Chunk, McapRecord, Message, Schema
from mcap.summary import Summary

from inquire_ros.vision.bags.part import MAX_RECORD_BYTES, Record, Topic, inflate

MAGIC = b"\x89MCAP0\r\n"
_DAMAGE = (McapError, struct.error, ValueError, OverflowError, zstandard.ZstdError)


class McapFile:
    """A `Part`. With `zstd`, the whole file is compressed, and is unpacked as it is read."""

    def __init__(self, path: Path, zstd: bool = False) -> None:
        self.path, self.damaged, self._zstd = path, False, zstd
        self._summary = None if zstd else self._read_summary()
        if self._summary and self._summary.statistics and self._summary.channels:
            schemas, self._channels = self._summary.schemas, self._summary.channels
            counts = Counter(self._summary.statistics.channel_message_counts)
        else:
            schemas, self._channels, counts, self._summary = {}, {}, Counter(), None
            for record in self._scan():
                if isinstance(record, Schema):
                    schemas[record.id] = record
                elif isinstance(record, Channel):
                    self._channels[record.id] = record
                elif isinstance(record, Message):
                    counts[record.channel_id] += 1
        self.topics = []
        for channel in self._channels.values():
            name = schemas[channel.schema_id].name if channel.schema_id in schemas else ""
            kind = name if "/msg/" in name else name.replace("/", "/msg/")
            self.topics.append(
                Topic(channel.topic, kind, channel.message_encoding, counts[channel.id])
            )

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        wanted = {key: each.topic for key, each in self._channels.items() if each.topic in topics}
        indexed = self._summary and self._summary.chunk_indexes
        for record in self._chunks_with(wanted) if indexed else self._scan():
            if isinstance(record, Message) and record.channel_id in wanted:
                yield Record(wanted[record.channel_id], record.log_time, record.data)

    def _read_summary(self) -> Summary | None:
        with self.path.open("rb") as file:
            try:
                return SeekingReader(file, record_size_limit=MAX_RECORD_BYTES).get_summary()
            except (*_DAMAGE, OSError, StopIteration):
                return None

    def _chunks_with(self, channels: Collection[int]) -> Iterator[McapRecord]:
        assert self._summary
        with self.path.open("rb") as file:
            for index in sorted(self._summary.chunk_indexes, key=lambda c: c.chunk_start_offset):
                held = index.message_index_offsets
                if held and held.keys().isdisjoint(channels):
                    continue
                try:
                    file.seek(index.chunk_start_offset)
                    yield from _read_record(file)
                except _DAMAGE:
                    self.damaged = True

    def _scan(self) -> Iterator[McapRecord]:
        with zstandard.open(self.path) if self._zstd else self.path.open("rb") as file:
            try:
                file.read(len(MAGIC))
                while True:
                    yield from _read_record(file)
            except _EndOfData:
                return
            except _DAMAGE:
                self.damaged = True


class _EndOfData(McapError):
    """The file's data section has ended as it should."""


def _read_record(file: IO[bytes], in_chunk: bool = False) -> Iterator[McapRecord]:
    """The next record, or those in the next chunk. mcap's own readers drop a cut-off chunk."""
    opcode, length = struct.unpack("<BQ", file.read(9))
    if opcode in (Opcode.DATA_END, Opcode.FOOTER):
        raise _EndOfData
    if not opcode or length > MAX_RECORD_BYTES:
        raise ValueError("a record is damaged")
    body = file.read(length)
    stream = ReadDataStream(io.BytesIO(body))
    if opcode == Opcode.CHUNK and not in_chunk:
        chunk = Chunk.read(stream)
        content = inflate(chunk.data, chunk.compression)
        inner = io.BytesIO(content)
        while inner.tell() < len(content):
            yield from _read_record(inner, in_chunk=True)
    if len(body) < length:
        raise ValueError("a record is cut off")
    if opcode == Opcode.MESSAGE:
        yield Message.read(stream, length)
    elif opcode == Opcode.CHANNEL:
        yield Channel.read(stream)
    elif opcode == Opcode.SCHEMA:
        yield Schema.read(stream)
