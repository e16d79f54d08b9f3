"""Put features of any units and offsets on one footing."""

import numpy as np

from inquire_ros.learning.queries import Array, check_numbers

# Distances are kept within this range, in spreads, so that float32 can square and invert them.
_NEAREST, _FARTHEST = 1e-9, 1e6
# Spreads further apart than this factor are taken as a sign of different units.
_SAME_UNITS = 30.0


def check_scale(scale: object, n_features: int) -> Array:
    """A task's own scale for each feature, or an empty array for none."""
    values = check_numbers(() if scale is None else scale, "The scale")
    if values.shape not in ((0,), (n_features,)) or not (values > 0).all():
        raise ValueError(f"The scale must be {n_features} positive numbers.")
    return values


def measure_scale(rows: Array) -> Array:
    """Each feature's spread over some candidates, or an empty array if nothing varies.

    A constant feature takes the largest spread, so that its unknown weight stays small.
    """
    varies = np.ptp(rows, axis=0) > 1e-14 * np.abs(rows).max(axis=0)
    spread = np.where(varies, rows.std(axis=0), 0.0)
    return np.where(spread > 0, spread, spread.max()) if spread.any() else np.empty(0)


def relative(scale: Array) -> Array:
    """The scale without its common factor, rounded as in `standardise`."""
    return np.maximum(scale / scale.max(), 1e-30).astype(np.float32).astype(np.float64)


def mixed_units(scale: Array) -> bool:
    """Whether the features' spreads differ too much for their weights to be compared as given."""
    return bool(len(scale) and relative(scale).min() < 1 / _SAME_UNITS)


def comparable(scale: Array) -> Array | float:
    """What to multiply weights by before measuring angles between them."""
    return relative(scale) if mixed_units(scale) else 1.0


def standardise(rows: Array, candidates: Array, scale: Array) -> Array:
    """Rows measured from the candidates' mean, in units of the scale.

    Rounding to float32 also wipes out the last bits that a shift or a change of units leaves,
    which would otherwise send the sampler down another path.
    """
    centred = rows - candidates[0] - (candidates - candidates[0]).mean(axis=0)
    spreads = np.clip(centred / scale, -_FARTHEST, _FARTHEST).astype(np.float32)
    spreads[np.abs(spreads) < _NEAREST] = 0
    return spreads


def unit(vectors: Array) -> Array:
    """Each row at length one."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def standard_scores(directions: Array, rows: Array) -> Array:
    """(samples, candidates) rewards of standardised rows, each sample's at a spread of one."""
    rewards = directions.astype(np.float32) @ rows.T
    return rewards / (rewards.std(axis=1, keepdims=True) + np.float32(1e-12))
