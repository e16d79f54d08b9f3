"""The subject's alpha for onions, from where things happen in the picture."""

from collections.abc import Mapping, Sequence

import numpy as np

from inquire_ros.watching.mdp import Array
from inquire_ros.watching.observations import GRID_COLUMNS, GRID_ROWS

Regions = Mapping[str, Sequence[float]]

PLACES = ("conveyor", "inspection", "bin")
POSITION_ROWS = ("picking", *PLACES, "between_onions")
# Bright, then dark. A blemish can face away, or a sound onion lie next to a blemished one.
LOOKS = {"good": (0.95, 0.05), "blemished": (0.3, 0.7), "unknown": (0.6, 0.4)}
# B.4 scales each alpha to this sum.
STRENGTH = 100.0
# How far, as a fraction of the frame, a gripper's centre strays from a region and from a route.
REGION_BLUR = 0.03
ROUTE_BLUR = 0.1
ROUTE_SHARE = 0.25
STRAY_SHARE = 0.03
# Control runs must show blemished onions dark this much more often than good ones.
LEAST_CONTRAST = 0.2


def prior_rows(
    regions: Regions, alpha: Mapping[str, Sequence[float]] | None = None
) -> dict[str, Array]:
    """Dirichlet parameters by name: over the gripper's 20 cells, or over bright and dark."""
    rows = {name: np.array(look) for name, look in LOOKS.items()}
    learned = _checked(alpha or {})
    if not set(POSITION_ROWS) <= set(learned):
        rows |= _position_rows(regions)
    rows |= learned
    # The stray share also smooths away the zeros that control runs leave.
    rows = {
        name: (1 - STRAY_SHARE) * row / row.sum() + STRAY_SHARE / len(row)
        for name, row in rows.items()
    }
    if rows["blemished"][1] - rows["good"][1] < LEAST_CONTRAST:
        raise ValueError(
            "alpha.blemished must be clearly darker than alpha.good: fit the blemish thresholds "
            "with `inquire calibrate`"
        )
    return {name: STRENGTH * row for name, row in rows.items()}


def _checked(alpha: Mapping[str, Sequence[float]]) -> dict[str, Array]:
    sizes = dict.fromkeys(POSITION_ROWS, GRID_COLUMNS * GRID_ROWS) | dict.fromkeys(LOOKS, 2)
    if not isinstance(alpha, Mapping):
        raise ValueError(f"alpha must hold keys among {', '.join(sizes)}")
    rows = {}
    for name, given in alpha.items():
        if name not in sizes:
            raise ValueError(f"alpha.{name} is unknown: the keys are {', '.join(sizes)}")
        try:
            row = np.array(given, dtype=float)
        except (TypeError, ValueError):
            row = np.empty(0)
        if row.shape != (sizes[name],) or not (row.min() >= 0 and 0 < row.sum() < np.inf):
            raise ValueError(f"alpha.{name} must list {sizes[name]} counts, not all of them 0")
        rows[name] = row
    return rows


def _position_rows(regions: Regions) -> dict[str, Array]:
    for place in PLACES:
        if place not in regions:
            raise ValueError(f"regions.{place} is missing: make it with `inquire calibrate`")
    boxes = {place: np.reshape(regions[place], (2, 2)) for place in PLACES}
    rows = {place: _cells(_points_in(box), REGION_BLUR) for place, box in boxes.items()}
    centres = {place: box.mean(axis=0) for place, box in boxes.items()}

    def route(start: str, end: str) -> Array:
        return _cells(np.linspace(centres[start], centres[end], 11)[2:-2], ROUTE_BLUR)

    # The empty gripper goes anywhere, and its way back from the bin often crosses the inspection
    # spot. Only a visit to the conveyor itself starts a new onion.
    anywhere = np.full(GRID_COLUMNS * GRID_ROWS, 1 / (GRID_COLUMNS * GRID_ROWS))
    rows["between_onions"] = (route("bin", "conveyor") + anywhere + rows["inspection"]) / 3
    rows["picking"] = rows["conveyor"]
    for place in ("conveyor", "bin"):
        rows[place] = (1 - ROUTE_SHARE) * rows[place] + ROUTE_SHARE * route("inspection", place)
    return rows


def _points_in(box: Array) -> Array:
    """Points (N, 2) spread evenly over a box, given as its two corners."""
    xs, ys = np.linspace(box[0], box[1], 17)[1::2].T
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def _cells(points: Array, blur: float) -> Array:
    """The share (20,) of each grid cell in these points, each spread by a logistic of sd `blur`."""
    across, down = (
        np.diff(np.tanh(0.907 * (np.linspace(0, 1, count + 1) - along[:, None]) / blur), axis=1)
        for count, along in zip((GRID_COLUMNS, GRID_ROWS), points.T, strict=True)
    )
    shares = (down.T @ across).ravel()
    return shares / shares.sum()
