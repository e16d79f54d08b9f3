"""A file of checksummed JSON lines that survives crashes and has one writer."""

import contextlib
import fcntl
import json
import logging
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

Record = dict[str, Any]

MAX_LINE_BYTES = 128 * 2**20
_OPENING = b'{"type": "journal"'

_log = logging.getLogger(__name__)


def _checksum(record: Record) -> str:
    return f"{zlib.crc32(json.dumps(record, sort_keys=True, allow_nan=False).encode()):08x}"


def encode(record: Record) -> bytes:
    """One line. The checksum covers the values, so line endings and spacing may change."""
    try:
        plain = json.loads(json.dumps(record, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise ValueError(f"The journal cannot hold this {record['type']}: {error}.") from None
    line = json.dumps({**plain, "crc": _checksum(plain)}).encode() + b"\n"
    if len(line) > MAX_LINE_BYTES:
        raise ValueError(f"A journal record is limited to {MAX_LINE_BYTES // 2**20} MiB.")
    return line


def _decode(line: bytes) -> Record | None:
    with contextlib.suppress(ValueError, RecursionError):
        record = json.loads(line.decode("utf-8-sig"))
        if isinstance(record, dict) and record.pop("crc", None) == _checksum(record):
            return record
    return None


def scan(file: BinaryIO, path: Path, version: int) -> Iterator[tuple[int, Record, int]]:
    """Each sound record with its line number and the offset of its end."""
    file.seek(0)
    offset, started = 0, False
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), start=1):
        offset += len(line)
        if not line.removeprefix(b"\xef\xbb\xbf").strip():
            continue
        if not started:
            _check_version(line, path, version)
        record = _decode(line)
        if record is None:
            torn = _unfinished(line) and not file.read(1)
            if not started and not (torn and _OPENING.startswith(line[: len(_OPENING)])):
                raise ValueError(f"{path} is not a journal, or its first line is damaged.")
            if not torn:
                raise ValueError(f"{path} is damaged at line {number}; it was left as it is.")
            _log.warning("%s: dropped the unfinished record at line %d.", path, number)
            return
        started = True
        yield number, record, offset


def _unfinished(line: bytes) -> bool:
    """A crash leaves one record without its end; a power cut may leave zeros in it instead."""
    several = re.search(rb'"crc": "[0-9a-f]{8}"}\s*[^\s\0]', line)
    return not several and (not line.endswith(b"\n") or b"\0" in line)


def _check_version(line: bytes, path: Path, version: int) -> None:
    """Comes before the checksum, which a newer format might compute in another way."""
    try:
        header = json.loads(line.decode("utf-8-sig"))
        newer = header["type"] == "journal" and header["version"] > version
    except (ValueError, LookupError, TypeError, RecursionError):
        return
    if newer:
        raise ValueError(
            f"{path} is a version {header['version']} journal, and this release reads up to "
            f"version {version}."
        )


class JournalFile:
    """Holds the lock, and makes each append whole and durable or leaves no trace of it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._target = path.resolve()
        self._target.parent.mkdir(parents=True, exist_ok=True)
        if self._target.exists() and not self._target.is_file():
            raise ValueError(f"The journal {path} must be a file.")
        while True:
            self.file = self._open_locked(self._target)
            # The writer before us may have swapped in a compacted file since we opened this one.
            if os.path.samestat(os.fstat(self.file.fileno()), self._target.stat()):
                break
            self.file.close()
        self.size = 0
        self._entry_synced = False

    def _open_locked(self, path: Path) -> BinaryIO:
        file = path.open("a+b")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
            raise ValueError(f"The journal {self.path} is in use by another writer.") from None
        return file

    def keep(self, size: int) -> None:
        """Cut off whatever follows the last sound record, which ends at `size`."""
        self.size = size
        if os.fstat(self.file.fileno()).st_size > size:
            os.ftruncate(self.file.fileno(), size)
        if size and os.pread(self.file.fileno(), 1, size - 1) != b"\n":
            self.append(b"\n")

    def append(self, data: bytes) -> None:
        """Returns once `data` is on disk."""
        descriptor = self.file.fileno()
        try:
            status = os.fstat(descriptor)
            if not status.st_nlink:
                raise OSError(0, "it has been deleted or replaced")
            if status.st_size > self.size:  # an earlier failure could not be cleaned up
                os.ftruncate(descriptor, self.size)
            rest = memoryview(data)
            while rest:
                rest = rest[os.write(descriptor, rest) :]
            os.fsync(descriptor)
            self._sync_entry()
        except OSError as error:
            with contextlib.suppress(OSError):
                os.ftruncate(descriptor, self.size)
            message = f"Could not write the journal {self.path}: {error.strerror}."
            raise OSError(error.errno, message) from error
        self.size += len(data)

    def rewrite(self, records: Iterable[Record]) -> None:
        """Swap in a file of these records. A crash at any moment leaves the old or the new."""
        spare = self._target.with_name(self._target.name + ".compacting")
        spare.unlink(missing_ok=True)
        file = self._open_locked(spare)
        try:
            os.fchmod(file.fileno(), os.fstat(self.file.fileno()).st_mode)
            file.writelines(map(encode, records))
            file.flush()
            os.fsync(file.fileno())
            spare.replace(self._target)
        except (OSError, ValueError):
            spare.unlink(missing_ok=True)
            file.close()
            raise
        self.file.close()
        self.file, self.size, self._entry_synced = file, file.tell(), False
        self._sync_entry()

    def _sync_entry(self) -> None:
        """A new file is only durable once its directory is."""
        if not self._entry_synced:
            directory = os.open(self._target.parent, os.O_RDONLY)
            try:
                os.fsync(directory)
            finally:
                os.close(directory)
            self._entry_synced = True

    def close(self) -> None:
        """Release the lock."""
        self.file.close()
