"""Reading the cell's YAML files, with errors that name the file and the entry."""

import math
from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml

from inquire_ros.vision.calibration import UniqueKeyLoader

MAX_BYTES = 1_000_000


def read_yaml(path: Path) -> Any:
    """The file's contents."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is over the limit of {MAX_BYTES} bytes.")
    try:
        return yaml.load(path.read_bytes(), UniqueKeyLoader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def entries(
    value: Any, where: str, required: Collection[str], optional: Collection[str] = ()
) -> dict[str, Any]:
    """A mapping with just these keys, in any letter case. A misspelt limit must not pass."""
    if not isinstance(value, dict):
        raise ValueError(f"{where} must be a mapping of {', '.join([*required, *optional])}.")
    found = {str(key).strip().lower(): item for key, item in value.items()}
    if unknown := [key for key in found if key not in required and key not in optional]:
        raise ValueError(
            f"{where} has an unknown entry {unknown[0]!r}: "
            f"the choices are {', '.join([*required, *optional])}."
        )
    if missing := [key for key in required if key not in found]:
        raise ValueError(f"{where} lacks {', '.join(missing)}.")
    return found


def number(value: Any, where: str) -> float:
    """A finite number. YAML 1.1 reads `1e-3` as text, so text is converted too."""
    try:
        result = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError):
        result = math.nan
    if not math.isfinite(result):
        raise ValueError(f"{where} must be a finite number, not {value!r}.")
    return result


def positive(value: Any, where: str) -> float:
    result = number(value, where)
    if result <= 0:
        raise ValueError(f"{where} must be above zero, not {value!r}.")
    return result


def choice(value: Any, where: str, choices: Collection[str]) -> str:
    result = str(value).strip().lower()
    if result not in choices:
        raise ValueError(f"{where} must be one of {', '.join(choices)}, not {value!r}.")
    return result
