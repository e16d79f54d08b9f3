"""The calibration file: where things happen in a cell, and how they look."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import combinations
from pathlib import Path
from typing import Any

import yaml

from inquire_ros.watching.onion_priors import LOOKS, POSITION_ROWS, prior_rows
from inquire_ros.whole_file import write_whole

REGION_NAMES = ("conveyor", "inspection", "bin")
MAX_FILE_BYTES = 1_000_000

Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Colour:
    """A box in HSV: hue in degrees, which may wrap through red; the others from 0 to 1."""

    hue: tuple[float, float]
    saturation: tuple[float, float]
    value: tuple[float, float]


@dataclass(frozen=True)
class Calibration:
    """Everything that differs between cells. Areas are in pixels of a 640x480 frame.

    The blemish rule and the gripper's area default to the supplement's (B.2.2, B.3.2).
    """

    regions: Mapping[str, Box] = field(default_factory=dict)
    gripper_colour: Colour = Colour((190.0, 260.0), (0.4, 1.0), (0.16, 1.0))
    gripper_area: float = 4000.0
    gripper_area_spread: float = 2100.0
    onion_colour: Colour = Colour((10.0, 62.0), (0.3, 1.0), (0.22, 1.0))
    dark_luma: float = 30.0
    dark_share: float = 0.12
    smallest_area: float = 100.0
    alpha: Mapping[str, Sequence[float]] | None = None


_NUMBER_RANGES = {
    "gripper_area": (1, 640 * 480),
    "gripper_area_spread": (1, 640 * 480),
    "dark_luma": (1, 255),
    "dark_share": (0.001, 1),
    "smallest_area": (16, 640 * 480),
}
_COLOUR_KEYS = ("gripper_colour", "onion_colour")
_KEYS = ("regions", *_COLOUR_KEYS, *_NUMBER_RANGES, "alpha")


def load_calibration(path: str | Path) -> Calibration:
    """Read a calibration file. A wrong one raises ValueError, naming the file and the key."""
    with Path(path).expanduser().open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    return parse_calibration(content, name=str(path))


def parse_calibration(text: str | bytes, name: str = "calibration") -> Calibration:
    """Read a calibration from YAML. What it leaves out keeps its default."""
    try:
        if len(text) > MAX_FILE_BYTES:
            raise ValueError(f"a calibration may hold at most {MAX_FILE_BYTES:,} bytes")
        return _from_document(yaml.load(text, UniqueKeyLoader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"{name}: line {line} is not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, RecursionError):
        raise ValueError(f"{name} is not a YAML text file.") from None
    except ValueError as error:
        raise ValueError(f"{name}: {str(error).rstrip('.')}.") from None


def dump_calibration(calibration: Calibration) -> str:
    """The YAML that `parse_calibration` reads back."""
    document = {key: value for key, value in asdict(calibration).items() if value}
    return yaml.dump(document, Dumper=_PlainDumper, sort_keys=False, default_flow_style=None)


def save_calibration(calibration: Calibration, path: Path) -> None:
    """Write the file whole or not at all, so that a full disk cannot cost the earlier one."""
    write_whole(path, dump_calibration(calibration))


def with_regions(calibration: Calibration, regions: Mapping[str, Box]) -> Calibration:
    """Moving a region drops the learned alpha, which would still describe the old places."""
    if regions == calibration.regions:
        return calibration
    return replace(calibration, regions=_distinct(regions), alpha=None)


def require_regions(calibration: Calibration | None) -> Mapping[str, Box]:
    """The regions, which are never guessed: a mirrored cell would teach the opposite rule."""
    if calibration is None or not calibration.regions:
        raise ValueError(
            "Learning from a camera needs a calibration with `regions` (conveyor, inspection, "
            "bin): make one with `inquire calibrate`, and pass it as --calibration FILE or "
            "calibration:=FILE."
        )
    return calibration.regions


def parse_box(value: Any, key: str) -> Box:
    """A region as fractions of the frame: left, top, right, bottom."""
    left, top, right, bottom = _numbers(value, key, ("left", "top", "right", "bottom"), 1)
    if left >= right or top >= bottom:
        raise ValueError(f"{key} is empty: it needs left < right and top < bottom")
    return left, top, right, bottom


class UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML would silently keep the last of two equal keys."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if _canonical(key.value) in seen:
                    line = key.start_mark.line + 1
                    raise ValueError(f"{key.value} is given a second time on line {line}")
                seen.add(_canonical(key.value))
        return super().construct_mapping(node, deep)


class _PlainDumper(yaml.SafeDumper):
    """People edit the file, so equal values are written out and not linked by anchors."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _from_document(document: Any) -> Calibration:
    given = _section(document, "", _KEYS)
    fields: dict[str, Any] = {}
    for key, value in given.items():
        if key == "regions":
            fields[key] = _regions(value)
        elif key in _COLOUR_KEYS:
            fields[key] = _colour(value, key)
        elif key in _NUMBER_RANGES:
            fields[key] = _number(value, key, *_NUMBER_RANGES[key])
        else:
            fields[key] = _alpha(value)
    if fields.get("alpha"):
        prior_rows(fields.get("regions", {}), fields["alpha"])
    return Calibration(**fields)


def _canonical(key: Any) -> str:
    return re.sub(r"[-\s]", "_", str(key).strip().lower()).replace("color", "colour")


def _section(value: Any, where: str, keys: Sequence[str]) -> dict[str, Any]:
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise ValueError(f"{where or 'the file'} must hold keys among {', '.join(keys)}")
    for key in value:
        if _canonical(key) not in keys:
            path = f"{where}.{key}" if where else key
            raise ValueError(f"unknown key {path}; the keys are {', '.join(keys)}")
    return {_canonical(key): item for key, item in value.items() if item is not None}


def _regions(value: Any) -> Mapping[str, Box]:
    given = _section(value, "regions", REGION_NAMES)
    if not given:
        return {}
    for name in REGION_NAMES:
        if name not in given:
            raise ValueError(f"regions.{name} is missing")
    return _distinct({name: parse_box(given[name], f"regions.{name}") for name in REGION_NAMES})


def _distinct(regions: Mapping[str, Box]) -> Mapping[str, Box]:
    for one, other in combinations(regions, 2):
        if regions[one] == regions[other]:
            raise ValueError(f"regions.{other} is the same box as regions.{one}")
    return regions


def _colour(value: Any, key: str) -> Colour:
    ranges = asdict(getattr(Calibration, key))
    for name, item in _section(value, key, tuple(ranges)).items():
        low, high = _numbers(item, f"{key}.{name}", ("low", "high"), 360 if name == "hue" else 1)
        if low > high and name != "hue":
            raise ValueError(f"{key}.{name} must be [low, high], but {low:g} is above {high:g}")
        ranges[name] = (low, high)
    return Colour(**ranges)


def _alpha(value: Any) -> dict[str, list[float]] | None:
    rows = {}
    for name, row in _section(value, "alpha", (*POSITION_ROWS, *LOOKS)).items():
        if not isinstance(row, list):
            raise ValueError(f"alpha.{name} must be a list of counts")
        rows[name] = [_number(count, f"alpha.{name}", 0, 1e12) for count in row]
    return rows or None


def _numbers(value: Any, key: str, names: Sequence[str], largest: float) -> list[float]:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, str):
        value = re.findall(r"[^,;\s]+", value)
    if not isinstance(value, list | tuple) or len(value) != len(names):
        raise ValueError(f"{key} must be {len(names)} numbers: [{', '.join(names)}]")
    return [_number(item, key, 0, largest) for item in value]


def _number(value: Any, key: str, lowest: float, highest: float) -> float:
    is_scalar = isinstance(value, int | float | str)
    try:
        number = float(value) if is_scalar and not isinstance(value, bool) else math.nan
    except (ValueError, OverflowError):
        number = math.nan
    if not lowest <= number <= highest:
        found = repr(value) if is_scalar else f"a {type(value).__name__}"
        raise ValueError(f"{key} takes numbers from {lowest:g} to {highest:g}, not {found}")
    return number
