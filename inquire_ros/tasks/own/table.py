"""A task from a CSV file: one candidate a row, one feature a column."""

import logging
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inquire_ros.learning.queries import MAX_CANDIDATES, MAX_FEATURES, MAX_VALUES
from inquire_ros.tasks.own.spreadsheet import Row, decimal_mark, parse_number, read_rows
from inquire_ros.tasks.task import Candidates, Task

TEXT_COLUMNS = ("label", "image")
IMAGE_TYPES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff")


class TableTask(Task):
    """A fixed list of candidates. A trajectory is the index of a row."""

    def __init__(
        self,
        name: str,
        feature_names: tuple[str, ...],
        features: NDArray[np.float64],
        labels: tuple[str, ...],
        images: tuple[Path | None, ...],
    ) -> None:
        self.name, self.feature_names, self.images = name, feature_names, images
        self.rows = Candidates(range(len(features)), features, labels)

    def sample(self, state: int, count: int, rng: np.random.Generator) -> list[int]:
        return list(rng.integers(len(self.images), size=count))

    def features(self, state: int, trajectory: Any) -> NDArray[np.float64]:
        return self.rows.features[int(trajectory)]

    def candidates(self, state: int, count: int, rng: np.random.Generator) -> Candidates:
        return self.rows

    def fixed_contexts(self) -> dict[str, Candidates]:
        return {"": self.rows}

    def picture(self, state: int, trajectory: Any) -> Path | None:
        return self.images[int(trajectory)]


def read_table(path: Path) -> TableTask:
    """Read a CSV whose columns are features, but for the optional `label` and `image`."""
    header, rows, separator = read_rows(path)
    if rows and {"total", "totals", "grand total"} & {cell.lower() for cell in rows[-1][1]}:
        rows.pop()
    if not 2 <= len(rows) <= MAX_CANDIDATES:
        raise ValueError(
            f"{path} needs a header and 2 to {MAX_CANDIDATES:,} rows, but has {len(rows):,}."
        )
    columns = _columns(path, header, rows)
    text = {name.lower(): columns.pop(name) for name in list(columns) if _is_text(name)}
    for name in [name for name, cells in columns.items() if _holds_words(cells)]:
        logging.getLogger(__name__).warning(
            "%s: the column %r is text, so it is left out.", path, name
        )
        del columns[name]
    if not 1 <= len(columns) <= MAX_FEATURES:
        raise ValueError(
            f"{path} needs 1 to {MAX_FEATURES} columns of numbers, but has {len(columns)}."
        )
    if len(rows) * len(columns) > MAX_VALUES:
        raise ValueError(f"{path} holds more than the limit of {MAX_VALUES:,} numbers.")
    mark = decimal_mark([cell for cells in columns.values() for cell in cells[:1000]])
    features = np.empty((len(rows), len(columns)))
    for i, (number, _) in enumerate(rows):
        for j, (name, cells) in enumerate(columns.items()):
            try:
                features[i, j] = parse_number(cells[i], mark, separator)
            except ValueError as error:
                raise ValueError(f"{path}, row {number}, column {name!r}: {error}.") from None
    blank = [""] * len(rows)
    labels = tuple(
        " ".join(label.split()) or f"Item {i}"
        for i, label in enumerate(text.get("label", blank), 1)
    )
    images = tuple(
        _image(path, row[0], cell) for row, cell in zip(rows, text.get("image", blank), strict=True)
    )
    return TableTask(path.name, tuple(columns), features, labels, images)


def _is_text(name: str) -> bool:
    return name.lower() in TEXT_COLUMNS


def _holds_words(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    values = ("true", "false", "nan", "inf")
    return bool(filled) and all(c[0].isalpha() and c.lower() not in values for c in filled)


def _columns(path: Path, header: Row, rows: list[Row]) -> dict[str, list[str]]:
    header_number, names = header
    numeric = [re.fullmatch(r"[-+]?[\d.,]*\d([eE][-+]?\d+)?", name) for name in names if name]
    if numeric[-1] and all(numeric[1:]) and not _is_text(names[0]):
        raise ValueError(f"{path}, row {header_number}: the first row must name the columns.")
    for number, cells in rows:
        if any(cells[len(names) :]):
            raise ValueError(
                f"{path}, row {number}, column {len(names) + 1}: the row has more cells than the "
                "header has names."
            )
    columns: dict[str, list[str]] = {}
    for j, name in enumerate(names):
        column = [cells[j] if j < len(cells) else "" for _, cells in rows]
        place = f"{path}, row {header_number}, column {j + 1}"
        if not name:
            # pandas and R write the row numbers in a first column that has no name.
            if any(column) and not (j == 0 and all(cell.isdigit() for cell in column)):
                raise ValueError(f"{place}: the column has no name.")
        elif name.lower() in map(str.lower, columns):
            raise ValueError(f"{place}: two columns are named {name!r}.")
        else:
            columns[name] = column
    return columns


def _image(path: Path, number: int, cell: str) -> Path | None:
    if not cell:
        return None
    image = path.parent / cell.replace("\\", "/")
    place = f"{path}, row {number}, column 'image'"
    if image.suffix.lower() not in IMAGE_TYPES:
        raise ValueError(f"{place}: {cell!r} must end in one of {', '.join(IMAGE_TYPES)}.")
    if not image.is_file():
        raise ValueError(f"{place}: there is no file {image}.")
    return image.resolve()
