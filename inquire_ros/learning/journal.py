"""The journal: every question, answer, undo and what was watched, in order."""

import base64
import logging
import os
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

import numpy as np

from inquire_ros.learning.journal_file import JournalFile, Record, encode, scan
from inquire_ros.learning.passes import digest
from inquire_ros.learning.queries import Answer, Array, Query, check_answer, check_query, check_seed
from inquire_ros.learning.scaling import check_scale

VERSION = 1
# Replaced summaries of watching are cleared out once they pass this size and half the file.
_STALE_BYTES = 256 * 2**10

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Event:
    """One thing that happened, and the revision of the belief after it."""

    type: str  # "query", "answer", "undo" or "watched"
    revision: int
    query: Query | None = None  # for all but "watched"
    answer: Answer = None
    watched: Record | None = None
    time: str = field(
        default_factory=lambda: datetime.now(timezone.utc).isoformat(timespec="seconds")
    )


@dataclass(frozen=True, eq=False)
class JournalContents:
    """A journal's header and its events. `scale` is empty unless the task gave one."""

    task: str
    feature_names: tuple[str, ...]
    scale: Array
    seed: int
    n_features: int
    simulated: bool = False  # begun with a simulated expert or teacher
    events: tuple[Event, ...] = ()


def default_journal_path(task: str, run_id: str) -> Path:
    """Where a run keeps its journal unless told otherwise."""
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    name = quote(f"{Path(task).name[-60:]}-{run_id}".replace(":", "-"), safe="")
    return state / "inquire_ros" / f"{name}.jsonl"


def read_journal(path: Path | str) -> JournalContents:
    """Read a journal without changing or locking it."""
    path = Path(path).expanduser()
    with path.open("rb") as file:
        contents = _Reader(file, path).contents
    if contents is None:
        raise ValueError(f"The journal {path} is empty.")
    return contents


def copy_for_simulation(path: Path, copy: Path) -> None:
    """Write a journal that holds all that `path` does, and is marked as simulated."""
    with path.open("rb") as file, closing(JournalFile(copy)) as target:
        target.rewrite(
            {**record, "simulated": True} if record["type"] == "journal" else record
            for _, record, _ in scan(file, path, VERSION)
        )


class _Reader:
    """Turns a file's records into events."""

    def __init__(self, file: BinaryIO, path: Path) -> None:
        self.size = self.told = 0
        self.watched_sizes: list[int] = []
        self.candidates: dict[str, tuple[Array, tuple[str, ...]]] = {}
        self._queries: dict[str, Query] = {}
        header, events = None, []
        for number, record, end in scan(file, path, VERSION):
            try:
                if header is None:
                    header = _read_header(record)
                elif event := self._read(record, header.n_features):
                    events.append(event)
            except (LookupError, TypeError, ValueError) as error:
                raise ValueError(
                    f"{path} is damaged at or before line {number}; it was left as it is."
                ) from error
            if record["type"] == "watched":
                self.watched_sizes.append(end - self.size)
            self.size = end
        self.contents = header and JournalContents(**{**vars(header), "events": tuple(events)})

    def _read(self, record: Record, n_features: int) -> Event | None:
        what = record["type"]
        if what == "candidates":
            rows = np.frombuffer(base64.b64decode(record["features"]), "<f8")
            self.candidates[record["id"]] = rows.reshape(-1, n_features), tuple(record["labels"])
            return None
        if record["told"] != self.told:
            raise ValueError("a line is missing or repeated")
        self.told += what in ("answer", "undo")
        revision, time = int(record["revision"]), record["time"]
        if what == "watched":
            return Event(what, revision, watched=dict(record["watched"]), time=time)
        if what == "query":
            features, labels = self.candidates[record["candidates"]]
            fields = {name: record[name] for name in _QUERY_FIELDS}
            query = Query(**fields, features=features, labels=labels, revision=record["chosen_at"])
            self._queries[query.id] = check_query(query, n_features)
        elif what not in ("answer", "undo"):
            raise ValueError(what)
        query = self._queries[record["id"]]
        answer = check_answer(query, record["answer"]) if what == "answer" else None
        return Event(what, revision, query, answer, time=time)


_QUERY_FIELDS = ("id", "kind", "context", "options", "gain", "origin")


def _read_header(record: Record) -> JournalContents:
    if record["type"] != "journal":
        raise ValueError(record["type"])
    n_features = int(record["n_features"])
    scale = check_scale(record["scale"], n_features)
    names = tuple(record["feature_names"])
    seed, simulated = check_seed(record["seed"]), record["simulated"]
    return JournalContents(record["task"], names, scale, seed, n_features, simulated)


class Journal:
    """A journal open for writing. Nothing in the file changes before `begin`."""

    def __init__(self, path: Path | str) -> None:
        self._file = JournalFile(Path(path).expanduser())
        try:
            reader = _Reader(self._file.file, self._file.path)
        except BaseException:
            self.close()
            raise
        self._found, self._sound_size = reader.contents, reader.size
        self._told = reader.told
        self._stored = set(reader.candidates)
        self._watched_sizes = reader.watched_sizes

    def take_contents(self) -> JournalContents | None:
        """What the file held when it was opened, if anything. It is handed over only once."""
        found, self._found = self._found, None
        return found

    def begin(self, header: JournalContents) -> None:
        """Drop a torn last record, and write the header if the file is new."""
        self._file.keep(self._sound_size)
        if not self._sound_size:
            record = {
                "type": "journal",
                "version": VERSION,
                "task": header.task,
                "n_features": header.n_features,
                "feature_names": header.feature_names,
                "scale": header.scale.tolist(),
                "seed": header.seed,
                "simulated": header.simulated,
            }
            self._file.append(encode(record))

    def append(self, event: Event) -> None:
        """Returns once the event is on disk."""
        record: Record = {"type": event.type, "revision": event.revision, "time": event.time}
        record["told"] = self._told
        query = event.query
        if query is None:
            record["watched"] = event.watched
        elif event.type == "query":
            record |= {name: getattr(query, name) for name in _QUERY_FIELDS}
            record["options"] = query.options.tolist()
            record["shown"] = query.features[query.options].tolist()
            record["chosen_at"] = query.revision
            record["candidates"] = self._store_candidates(query)
        else:
            record["id"] = query.id
            if event.type == "answer":
                record["answer"] = np.asarray(event.answer).tolist()
        line = encode(record)
        self._file.append(line)
        self._told += event.type in ("answer", "undo")
        if query is None:
            self._watched_sizes.append(len(line))
            if sum(self._watched_sizes[:-1]) > max(_STALE_BYTES, self._file.size // 2):
                self._compact(event.revision)

    def _store_candidates(self, query: Query) -> str:
        """Candidates are written once, however many queries are about them."""
        name = digest(query.features, query.labels)
        if name not in self._stored:
            rows = base64.b64encode(query.features.astype("<f8").tobytes()).decode()
            record = {"type": "candidates", "id": name, "labels": query.labels, "features": rows}
            self._file.append(encode(record))
            self._stored.add(name)
        return name

    def _compact(self, newest: int) -> None:
        records = (record for _, record, _ in scan(self._file.file, self._file.path, VERSION))
        try:
            self._file.rewrite(
                r for r in records if r["type"] != "watched" or r["revision"] == newest
            )
        except (OSError, ValueError) as error:
            # The event itself is safe on disk, so this must not be reported as its failure.
            _log.warning("%s could not be compacted: %s", self._file.path, error)
        del self._watched_sizes[:-1]

    def close(self) -> None:
        """Let another writer have it."""
        self._file.close()
