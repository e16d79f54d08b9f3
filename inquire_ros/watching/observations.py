"""What a detector reports: symbols, each with a distribution over who caused it."""

from dataclasses import dataclass

GRID_COLUMNS = 5
GRID_ROWS = 4
BRIGHT = 20
DARK = 21
ONION_SYMBOLS = 22
ONION_SOURCES = ("subject", "person in a blue shirt", "other onions", "foreground person")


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
