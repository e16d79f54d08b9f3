"""Move particles from one distribution to another: tempering, resampling and Metropolis steps."""

from collections.abc import Callable

import numpy as np

from inquire_ros.learning.queries import Array

# Log densities of (particles, dimensions) points under the old and the new distribution.
Densities = Callable[[Array], tuple[Array, Array]]

_KEPT = 0.4  # effective share of the particles that each stage keeps
_MAX_STAGES = 60
_STAGE_STEPS = 4
_DEGREES = 5.0


def temper(points: Array, densities: Densities, rng: np.random.Generator, steps: int = 7) -> Array:
    """Turn equally weighted draws from the old distribution into draws from the new."""
    logs = np.stack(densities(points))
    heat, stride = 0.0, 0.7
    for stage in range(_MAX_STAGES):
        change = logs[1] - logs[0]
        rise = 1 - heat if stage == _MAX_STAGES - 1 else _largest_rise(change, 1 - heat)
        done = rise == 1 - heat
        heat += rise
        chosen = _resample(_weights(rise * change), rng)
        points, logs = points[chosen], logs[:, chosen]
        mix = np.array([1 - heat, heat])
        for step in range(steps if done else min(steps, _STAGE_STEPS)):
            if step % 3 == 2:
                proposed, correction = _propose_by_difference(points, rng), np.zeros(len(points))
            else:
                proposed, correction = _propose_by_fit(points, stride, rng)
            new_logs = np.stack(densities(proposed))
            accept = -rng.exponential(size=len(points)) < mix @ (new_logs - logs) + correction
            points[accept], logs[:, accept] = proposed[accept], new_logs[:, accept]
            if step % 3 != 2:
                stride = float(np.clip(stride * np.exp(2 * (accept.mean() - 0.3)), 0.02, 1.0))
        if done:
            break
    return points


def _weights(log_weights: Array) -> Array:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def _largest_rise(change: Array, most: float) -> float:
    """The largest power of `change`, up to `most`, that leaves enough particles in play."""
    rise = most
    while rise > 1e-12 and 1 / np.square(_weights(rise * change)).sum() < _KEPT * len(change):
        rise *= 0.8
    return rise


def _resample(weights: Array, rng: np.random.Generator) -> Array:
    """Systematic resampling, shuffled so that any slice of the result is a fair sample."""
    marks = (rng.random() + np.arange(len(weights))) / len(weights)
    return rng.permutation(np.minimum(np.searchsorted(weights.cumsum(), marks), len(weights) - 1))


def _propose_by_fit(points: Array, stride: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """A Crank-Nicolson step that preserves a Student t fitted to the particles.

    At a stride of one it is a fresh draw from the fit. Each half of the particles is moved by
    the fit to the other half: a fit that includes the particle itself shrinks the belief.
    """
    count, size = points.shape
    proposed, correction = np.empty_like(points), np.empty(count)
    halves = slice(0, count // 2), slice(count // 2, count)
    for moved, fitted in (halves, halves[::-1]):
        centre = points[fitted].mean(axis=0)
        offsets = points[fitted] - centre
        covariance = offsets.T @ offsets / len(offsets)
        covariance += np.diag((size / count) ** 2 * covariance.diagonal() + 1e-12)
        root = np.linalg.cholesky(covariance)
        old = (points[moved] - centre) @ np.linalg.inv(root).T
        old_far = _DEGREES + np.einsum("md,md->m", old, old)
        width = np.sqrt(old_far / rng.chisquare(_DEGREES + size, len(old)))[:, None]
        new = np.sqrt(1 - stride**2) * old + stride * width * rng.standard_normal(old.shape)
        new_far = _DEGREES + np.einsum("md,md->m", new, new)
        proposed[moved] = centre + new @ root.T
        correction[moved] = 0.5 * (_DEGREES + size) * np.log(new_far / old_far)
    return proposed, correction


def _propose_by_difference(points: Array, rng: np.random.Generator) -> Array:
    """Differential evolution at mixed step sizes, which suits beliefs that no one fit covers."""
    count, size = points.shape
    steps = 10 ** rng.uniform(-1, 0.2, (count, 1)) / np.sqrt(size)
    return points + steps * (points[rng.permutation(count)] - points[rng.permutation(count)])
