"""What is believed about the weights before any evidence.

Directions are over standardised features. Only a point's direction matters; its length is that
of a standard normal vector, which lets the sampler work in flat space.
"""

from dataclasses import dataclass

import numpy as np

from inquire_ros.learning.likelihood import log_sum_exp
from inquire_ros.learning.queries import Array
from inquire_ros.learning.scaling import unit

# Spreads further apart than this factor are taken as a sign of different units.
_SAME_UNITS = 30.0
_AS_GIVEN = 0.7
_ALIKE, _ALIKE_BOOST = 0.0, 4.0
_SPARSE, _SPARSE_BOOST = 0.0, 8.0


@dataclass(frozen=True)
class Prior:
    """A mixture of the directions of centred normal vectors."""

    widths: Array  # (components, d)
    axes: Array
    boosts: Array
    chances: Array

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        """(count, d) points."""
        normal = rng.standard_normal((count, self.widths.shape[1]))
        at = rng.choice(len(self.chances), count, p=self.chances)
        extra = np.sqrt(self.boosts[at]) * rng.standard_normal(count)
        directions = unit((normal + extra[:, None] * self.axes[at]) * self.widths[at])
        return directions * np.linalg.norm(rng.standard_normal(normal.shape), axis=1, keepdims=True)

    def log_density(self, points: Array) -> Array:
        """Up to a constant."""
        squares = np.square(points.T)
        length = squares.sum(axis=0)
        along = np.square(self.axes / self.widths @ points.T)
        stretch = self.widths**-2 @ squares - (self.boosts / (1 + self.boosts))[:, None] * along
        offsets = np.log(self.chances / np.sqrt(1 + self.boosts)) - np.log(self.widths).sum(axis=1)
        logs = offsets[:, None] - 0.5 * len(squares) * np.log(stretch / length)
        return log_sum_exp(logs, 0) - length / 2


def prior_for(spreads: Array) -> Prior:
    """Weights are alike either in the units given, or once each feature is standardised."""
    size = len(spreads)
    ones = np.ones(size)
    units = [(ones, 1.0)]
    if spreads.max() <= _SAME_UNITS * spreads.min():
        units = [(spreads, _AS_GIVEN), (ones, 1 - _AS_GIVEN)]
    shapes = [(ones * 0, 0.0, 1 - _ALIKE - _SPARSE), (unit(ones), _ALIKE_BOOST * size, _ALIKE)]
    shapes += [(axis, _SPARSE_BOOST * size, _SPARSE / size) for axis in np.eye(size)]
    parts = [(w, a, b, p * q) for w, p in units for a, b, q in shapes if p * q > 0]
    return Prior(*map(np.array, zip(*parts, strict=True)))
