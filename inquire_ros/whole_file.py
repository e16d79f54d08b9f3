"""Replacing a file that took a person's time to make."""

import os
from pathlib import Path


def write_whole(path: Path, text: str) -> None:
    """After a full disk or a power cut, the file is either the old one or the new one."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
