"""The observation log: one JSON line per frame."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from inquire_ros.watching.observations import Observation, ObservedFrame, check_frame

MAX_LINE_LENGTH = 1_000_000
# Around a record: white space, a byte order mark, and the separators that other writers use.
_PADDING = " \t\n\ufeff,\x1e"


def log_line(frame: ObservedFrame) -> str:
    """One frame as a line of JSON, without the line ending. Absent fields are left out."""
    record: dict[str, Any] = {"stamp": float(frame.stamp)}
    if frame.episode is not None:
        record["episode"] = int(frame.episode)
    record["observations"] = [_observation_record(seen) for seen in frame.observations]
    return json.dumps(record, allow_nan=False)


def read_log(
    path: Path | str, check: Callable[[ObservedFrame], None] = check_frame
) -> Iterator[ObservedFrame]:
    """Stream a log's frames. What is malformed, or fails `check`, is refused by line number."""
    # Undecodable bytes are replaced, so that the refusal can name their line.
    with Path(path).open(encoding="utf-8", errors="replace") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH + 1), ""), 1):
            text = line.strip(_PADDING)
            try:
                if len(line) > MAX_LINE_LENGTH:
                    raise ValueError(f"it is over the limit of {MAX_LINE_LENGTH:,} characters")
                if not text:
                    continue
                frame = _parse_frame(text)
                check(frame)
            except ValueError as error:
                raise ValueError(f"{path}, line {number}: {error}") from None
            yield frame


def _observation_record(seen: Observation) -> dict[str, Any]:
    record: dict[str, Any] = {"symbol": int(seen.symbol), "eta": [float(p) for p in seen.eta]}
    for key, value in (("x", seen.x), ("y", seen.y), ("area", seen.area)):
        if value is not None:
            record[key] = float(value)
    return record


def _parse_frame(text: str) -> ObservedFrame:
    try:
        record = _fields(json.loads(text), "a frame", ("stamp", "observations"))
    except json.JSONDecodeError as error:
        if "\ufffd" in text:
            raise ValueError("it is not UTF-8 text") from None
        raise ValueError(
            f"it is not JSON for one whole frame ({error.msg} at column {error.colno})"
        ) from None
    except RecursionError:
        raise ValueError("it is nested too deeply to be a frame") from None
    if not isinstance(record["observations"], list):
        raise ValueError("observations must be a list")
    episode = record.get("episode")
    return ObservedFrame(
        _number(record["stamp"], "stamp"),
        tuple(map(_parse_observation, record["observations"])),
        None if episode is None else _whole_number(episode, "episode"),
    )


def _parse_observation(value: Any) -> Observation:
    record = _fields(value, "an observation", ("symbol", "eta"))
    if not isinstance(record["eta"], list):
        raise ValueError("eta must be a list of numbers")
    return Observation(
        _whole_number(record["symbol"], "symbol"),
        tuple([_number(p, "each entry of eta") for p in record["eta"]]),
        *[None if record.get(k) is None else _number(record[k], k) for k in ("x", "y", "area")],
    )


def _fields(value: Any, what: str, required: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{what} must be a JSON object")
    record = {key.lower(): item for key, item in value.items()}
    for key in required:
        if key not in record:
            raise ValueError(f'{what} needs "{key}"')
    return record


def _number(value: Any, name: str) -> float:
    # Exact types, since a bool is an int to isinstance.
    if type(value) is float or (type(value) is int and abs(value) < 1e300):
        return float(value)
    raise ValueError(f"{name} must be a number, not {json.dumps(value)[:40]}")


def _whole_number(value: Any, name: str) -> int:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise ValueError(f"{name} must be a whole number, not {json.dumps(value)[:40]}")
