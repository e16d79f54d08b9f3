"""What the readers of the three bag formats have in common."""

import bz2
import io
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import lz4.frame
import zstandard

# No record of a sound bag comes near this, and a damaged length must not exhaust memory.
MAX_RECORD_BYTES = 2**30


@dataclass(frozen=True)
class Topic:
    """`type` is in ROS 2's spelling. `serialization` is "cdr" or "ros1" if we can read it."""

    name: str
    type: str
    serialization: str
    count: int


class Record(NamedTuple):
    """One serialized message, and when it was recorded in nanoseconds."""

    topic: str
    time_ns: int
    data: bytes


class Part(Protocol):
    """One file of a recording."""

    path: Path
    topics: list[Topic]
    damaged: bool
    """It is cut off or damaged. Reading may find that out later than opening."""

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        """Every whole message on these topics that can still be read."""


def inflate(data: bytes, compression: str) -> bytes:
    """As much of a chunk as is there: the last one of a cut-off file still holds frames."""
    try:
        if compression == "zstd":
            reader = zstandard.ZstdDecompressor().stream_reader(data, read_across_frames=True)
            whole = io.BytesIO()
            while whole.tell() < MAX_RECORD_BYTES and (block := reader.read(2**22)):
                whole.write(block)
            return whole.getvalue()
        if compression == "lz4":
            blocks: list[bytes] = []
            decompressor = lz4.frame.LZ4FrameDecompressor()
            while len(blocks) < MAX_RECORD_BYTES // 2**22 and not decompressor.eof:
                blocks.append(decompressor.decompress(data, 2**22))
                if not blocks[-1]:
                    break
                data = b""
            return b"".join(blocks)
        if compression == "bz2":
            return bz2.BZ2Decompressor().decompress(data, MAX_RECORD_BYTES)
    except (zstandard.ZstdError, RuntimeError, OSError) as error:
        raise ValueError(f"a {compression} chunk is damaged") from error
    if compression not in ("", "none"):
        raise ValueError(f"the compression {compression!r} is unknown")
    return data
