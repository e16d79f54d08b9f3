"""From the boxes and marks that a person made to a calibration that is saved and in force."""

import itertools
import shutil
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inquire_ros.console.link import CellLink
from inquire_ros.learning import default_journal_path
from inquire_ros.vision.calibration import (
    REGION_NAMES,
    dump_calibration,
    parse_box,
    parse_calibration,
    save_calibration,
    with_regions,
)
from inquire_ros.vision.fitting import Example, fit_calibration

_MARKED = ("gripper", "good", "blemished")
_MOST_MARKS = 60


def calibrate(
    cell: CellLink,
    path: str,
    regions: Mapping[str, Any],
    marks: Sequence[Any],
    stills: Mapping[str, NDArray[np.uint8]],
) -> str:
    """Fit, save, and only then put in force. Returns what to tell the person."""
    before = parse_calibration(cell.calibration())
    boxes = {name: parse_box(regions.get(name), f"The {name} box") for name in REGION_NAMES}
    fitted = fit_calibration(before, _examples(marks, stills))
    if boxes != before.regions:
        fitted = with_regions(fitted, _rounded(boxes))
    target = Path(path).expanduser().resolve() if path else _default_path()
    target.parent.mkdir(parents=True, exist_ok=True)
    backup = _back_up(target)
    save_calibration(fitted, target)
    cell.use_calibration(dump_calibration(fitted))
    dropped = before.alpha is not None and fitted.alpha is None
    message = " The priors from control runs were for the old boxes, and are left out." * dropped
    kept = f" The old one is kept as {backup.name}." if backup else ""
    return f"Saved to {target}, and in use now.{kept}{message}"


def _examples(marks: Sequence[Any], stills: Mapping[str, NDArray[np.uint8]]) -> list[Example]:
    if len(marks) > _MOST_MARKS:
        raise ValueError(f"There are {len(marks)} marks, and {_MOST_MARKS} are the most.")
    points: dict[str, dict[str, Any]] = {}
    for mark in marks:
        try:
            on_still = points.setdefault(mark["still"], {what: [] for what in _MARKED})
            on_still[mark["what"]].append((float(mark["x"]), float(mark["y"])))
        except (TypeError, KeyError):
            raise ValueError(f"A mark needs still, x, y and what: {', '.join(_MARKED)}.") from None
    if not points.keys() <= stills.keys():
        raise ValueError("Some marks are on a picture that is no longer kept. Remove them.")
    return [
        Example(stills[still], name=f"picture {number}", **marked)
        for number, (still, marked) in enumerate(points.items(), 1)
    ]


def _rounded(boxes: Mapping[str, Sequence[float]]) -> dict[str, Any]:
    return {name: tuple(round(edge, 3) for edge in box) for name, box in boxes.items()}


def _default_path() -> Path:
    """Beside the journals."""
    return default_journal_path("", "").with_name("calibration.yaml")


def _back_up(target: Path) -> Path | None:
    if not target.exists():
        return None
    stamp = time.strftime("%Y%m%d-%H%M%S")
    names = (target.with_name(f"{target.name}.{stamp}-{n}.bak") for n in itertools.count(1))
    backup = next(name for name in names if not name.exists())
    shutil.copy2(target, backup)
    return backup
