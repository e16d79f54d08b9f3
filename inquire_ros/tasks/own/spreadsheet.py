"""Cells and numbers from a CSV file, in the forms that spreadsheets save."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

MAX_BYTES = 64 * 2**20
Row = tuple[int, list[str]]  # The row's number as a spreadsheet shows it, and its cells.

_WRITTEN_WITH = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][+-]?\d+|%)?"
    )
    for mark, group in (".,", ",.")
}
_TYPOGRAPHY = str.maketrans({"\u2212": "-", "\u00a0": " ", "\u202f": " ", "\u2019": "'"})


def read_rows(path: Path) -> tuple[Row, list[Row], str]:
    """The header, the rows below it that hold anything, and the separator."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MAX_BYTES // 2**20} MB.")
    try:
        text = path.read_text(encoding="utf-8-sig").replace("\0", "")
    except UnicodeDecodeError:
        raise ValueError(f'{path} is not UTF-8 text: save it as "CSV UTF-8".') from None
    try:
        separator = max("\t;|,", key=lambda each: _agreement(_split(text, each, 50)))
        rows = _split(text, separator)
    except csv.Error as error:
        raise ValueError(f"{path} is not a CSV file: {error}.") from None
    if _usual_width(rows[:50]) == 1:
        separator, rows = ",", _split(text, ",")
    if not rows:
        raise ValueError(f"{path} is empty.")
    # A title above the table fills fewer cells than the table's rows do.
    width = _usual_width(rows[:50])
    start = next(i for i, (_, cells) in enumerate(rows) if _could_head(cells, width))
    return rows[start], rows[start + 1 :], separator


def decimal_mark(cells: Sequence[str]) -> str | None:
    """The decimal mark that most of these cells show, or None if none of them settles it."""
    votes: Counter[str] = Counter()
    for cell in cells:
        if "." in cell or "," in cell:
            fitting = [m for m, form in _WRITTEN_WITH.items() if form.fullmatch(_plain(cell))]
            if len(fitting) == 1:
                votes.update(fitting)
    return votes.most_common(1)[0][0] if votes else None


def parse_number(cell: str, mark: str | None, separator: str) -> float:
    """A cell's value. The error says what is wrong with it, for the caller to place."""
    text = _plain(cell)
    if not text:
        raise ValueError("the cell is empty")
    if text.lower() in ("true", "false"):
        return float(text.lower() == "true")
    doubtful = "," in text or ("." in text and separator == ";")
    if mark is None and doubtful and _WRITTEN_WITH["."].fullmatch(text):
        raise ValueError(
            f"{cell!r} may have a decimal mark or a thousands mark; save the numbers "
            "without thousands marks, or with another number of decimals"
        )
    mark = mark or "."
    if not _WRITTEN_WITH[mark].fullmatch(text):
        raise ValueError(f"{cell[:40]!r} is not a number like 12{mark}5")
    digits = re.sub(rf"[^\deE+\-{mark}]", "", text).replace(mark, ".")
    value = float(digits + "e-2" if text.endswith("%") else digits)
    if not math.isfinite(value):
        raise ValueError(f"{cell[:40]!r} is too large")
    return value


def _plain(cell: str) -> str:
    return cell.translate(_TYPOGRAPHY).replace(" %", "%")


def _split(text: str, separator: str, limit: int | None = None) -> list[Row]:
    records = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = ((number, [cell.strip() for cell in row]) for number, row in enumerate(records, 1))
    return list(islice((row for row in rows if any(row[1])), limit))


def _width(cells: list[str]) -> int:
    return max(i for i, cell in enumerate(cells, 1) if cell)


def _usual_width(rows: list[Row]) -> int:
    counts = Counter(_width(cells) for _, cells in rows)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _could_head(cells: list[str], width: int) -> bool:
    return _width(cells) >= width or sum(map(bool, cells)) > max(2, width // 2)


def _agreement(rows: list[Row]) -> int:
    """How many rows a separator cuts into the same number of cells, if that is more than one."""
    counts = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return max(counts.values(), default=0)
