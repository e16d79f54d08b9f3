"""Reads a ROS 2 sqlite3 file, whole or cut off."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path

import apsw
import zstandard

from inquire_ros.vision.bags.part import Record, Topic

MAGIC = b"SQLite format 3\0"


class SqliteFile:
    """A `Part`. With `zstd` it is unpacked into a temporary file, since SQLite must seek."""

    def __init__(self, path: Path, zstd: bool = False) -> None:
        self.path, self.damaged, self._database = path, False, path
        if zstd:
            self._folder = tempfile.TemporaryDirectory(prefix="inquire-bag-")
            self._database = Path(self._folder.name, "unpacked.db3")
            with (
                zstandard.open(path) as packed,
                self._database.open("wb") as unpacked,
                suppress(zstandard.ZstdError),
            ):
                shutil.copyfileobj(packed, unpacked)
        topics = list(self._rows("SELECT id, name, type, serialization_format FROM topics"))
        counts = Counter(key for (key,) in self._rows("SELECT topic_id FROM messages NOT INDEXED"))
        self._names = {key: str(name) for key, name, _, _ in topics}
        self.topics = [
            Topic(str(name), str(kind), str(form), counts[key]) for key, name, kind, form in topics
        ]

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        keys = ",".join(str(key) for key, name in self._names.items() if name in topics)
        # The index of a cut-off file may point past its end, so the sorting is done here.
        query = (
            "SELECT ifnull(timestamp + 0, 0), id, topic_id FROM messages NOT INDEXED "
            f"WHERE topic_id IN ({keys})"
        )
        with closing(self._connect()) as database:
            for time_ns, row, key in sorted(self._rows(query)):
                try:
                    # Reading a frame as a blob saves the copy that SELECT would make of it.
                    with database.blob_open("main", "messages", "data", row, False) as blob:
                        data = blob.read()
                except apsw.Error:
                    self.damaged = True
                else:
                    yield Record(self._names[key], time_ns, data)

    def _rows(self, query: str) -> Iterator[tuple]:
        try:
            with closing(self._connect()) as database:
                yield from database.execute(query)
        except (apsw.Error, UnicodeDecodeError):
            self.damaged = True

    def _connect(self) -> apsw.Connection:
        # A recorder that was killed leaves its last messages in a log, which `immutable` ignores.
        log = Path(f"{self._database}-wal")
        mode = "mode=ro" if log.exists() and log.stat().st_size else "immutable=1"
        database = apsw.Connection(
            f"{self._database.absolute().as_uri()}?{mode}",
            flags=apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI,
        )
        # Without this, SQLite refuses all of a file that is shorter than its header says.
        database.execute("PRAGMA writable_schema = ON")
        return database
