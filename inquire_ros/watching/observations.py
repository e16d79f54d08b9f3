"""What a detector reports: symbols, each with a distribution over who caused it."""

import math
from dataclasses import dataclass

GRID_COLUMNS = 5
GRID_ROWS = 4
BRIGHT = 20
DARK = 21
ONION_SYMBOLS = 22
ONION_SOURCES = ("subject", "person in a blue shirt", "other onions", "foreground person")
MAX_OBSERVATIONS = 2000
# Wide enough for an eta that was rounded to two decimals when it was written.
ETA_TOLERANCE = 0.05


@dataclass(frozen=True, slots=True)
class Observation:
    """One symbol. `eta` lists the subject first; position and area are in pixels."""

    symbol: int
    eta: tuple[float, ...]
    x: float | None = None
    y: float | None = None
    area: float | None = None


@dataclass(frozen=True, slots=True)
class ObservedFrame:
    """Everything seen in one camera frame or gridworld step, stamped in seconds."""

    stamp: float
    observations: tuple[Observation, ...]
    episode: int | None = None


def check_frame(frame: ObservedFrame) -> None:
    """Raise ValueError for a frame that no task could accept."""
    if not abs(frame.stamp) < 1e12:
        raise ValueError(f"stamp must be a finite time in seconds, not {frame.stamp}")
    if len(frame.observations) > MAX_OBSERVATIONS:
        raise ValueError(
            f"a frame has {len(frame.observations)} observations, and the limit is "
            f"{MAX_OBSERVATIONS}"
        )
    for seen in frame.observations:
        if not (seen.symbol >= 0 and seen.symbol % 1 == 0):
            raise ValueError(f"symbol {seen.symbol} is unknown: symbols count up from 0")
        if not abs(sum(seen.eta) - 1) <= ETA_TOLERANCE or min(seen.eta) < 0:
            raise ValueError(
                f"eta {list(seen.eta[:12])} is no distribution: its entries must be at least 0 "
                "and sum to 1"
            )
        for name, value in (("x", seen.x), ("y", seen.y), ("area", seen.area)):
            if value is not None and not math.isfinite(value):
                raise ValueError(f"{name} must be finite or left out, not {value}")
