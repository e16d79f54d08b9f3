"""Writes a standard ROS 2 bag in MCAP: a bare file, or a folder with its metadata.yaml."""

import errno
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import yaml
from mcap.writer import CompressionType, Writer

# rosbag2's metadata version 5, which every distribution reads, numbers the policies as rmw does.
_NO_LIMIT = {"sec": 9223372036, "nsec": 854775807}
_LATCHED_PROFILE = {
    "history": 1,
    "depth": 1,
    "reliability": 1,
    "durability": 1,
    "deadline": dict(_NO_LIMIT),
    "lifespan": dict(_NO_LIMIT),
    "liveliness": 1,
    "liveliness_lease_duration": dict(_NO_LIMIT),
    "avoid_ros_namespace_conventions": False,
}


@dataclass(frozen=True)
class Channel:
    """`definition` is the .msg text of the type, followed by that of each type that it uses."""

    topic: str
    type: str
    definition: str
    latched: bool = False

    @property
    def qos(self) -> str:
        return yaml.safe_dump([_LATCHED_PROFILE], sort_keys=False) if self.latched else ""


class BagWriter:
    """A path that ends in .mcap becomes one file, and any other a folder. Neither may exist."""

    def __init__(self, path: Path) -> None:
        self._folder = None if path.suffix.lower() == ".mcap" else path
        self.path = path / f"{path.name}_0.mcap" if self._folder else path
        if path.exists():
            raise FileExistsError(
                errno.EEXIST, "it already exists, and a recording is never overwritten", str(path)
            )
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._file = self.path.open("xb")
        # zstd packs tighter, but cannot keep up with a noisy 1080p camera on one core.
        self._writer = Writer(self._file, compression=CompressionType.LZ4)
        self._writer.start(profile="ros2", library="inquire_ros")
        self._ids: dict[Channel, int] = {}
        self.counts: Counter[Channel] = Counter()
        self._first_ns = self._last_ns = 0

    def add(self, channel: Channel) -> int:
        """List a topic, even if nothing is ever written to it."""
        if channel not in self._ids:
            schema = self._writer.register_schema(
                channel.type, "ros2msg", channel.definition.encode()
            )
            self._ids[channel] = self._writer.register_channel(
                channel.topic, "cdr", schema, {"offered_qos_profiles": channel.qos}
            )
        return self._ids[channel]

    def write(self, channel: Channel, time_ns: int, data: bytes) -> None:
        """Readers sort by time, so a clock that is set back must not reorder the messages."""
        self._last_ns = max(time_ns, self._last_ns + 1)
        self._first_ns = self._first_ns or self._last_ns
        self._writer.add_message(self.add(channel), self._last_ns, data, self._last_ns)
        self.counts[channel] += 1

    def flush(self) -> None:
        """Hand the finished chunks to the system, so that a killed recorder keeps them."""
        self._file.flush()

    def close(self) -> None:
        """Write the index. A bag that got no message is removed, so that the name stays free."""
        metadata = self._metadata()
        with self._file:
            self._writer.add_metadata("rosbag2", {"serialized_metadata": yaml.safe_dump(metadata)})
            self._writer.finish()
        if not self.counts:
            self.path.unlink()
            if self._folder:
                self._folder.rmdir()
        elif self._folder:
            text = yaml.safe_dump({"rosbag2_bagfile_information": metadata}, sort_keys=False)
            (self._folder / "metadata.yaml").write_text(text, encoding="utf-8")

    def _metadata(self) -> dict[str, object]:
        def extent() -> dict[str, object]:
            return {
                "duration": {"nanoseconds": self._last_ns - self._first_ns},
                "starting_time": {"nanoseconds_since_epoch": self._first_ns},
                "message_count": self.counts.total(),
            }

        topics = [
            {
                "topic_metadata": {
                    "name": channel.topic,
                    "type": channel.type,
                    "serialization_format": "cdr",
                    "offered_qos_profiles": channel.qos,
                },
                "message_count": self.counts[channel],
            }
            for channel in self._ids
        ]
        return {
            "version": 5,
            "storage_identifier": "mcap",
            **extent(),
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [self.path.name],
            "files": [{"path": self.path.name, **extent()}],
        }
