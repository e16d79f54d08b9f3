"""What is believed about the weights before any evidence.

Directions are over standardised features. Only a point's direction matters; its length is that
of a standard normal vector, which lets the sampler work in flat space.
"""

from dataclasses import dataclass

import numpy as np

from inquire_ros.learning.likelihood import log_sum_exp
from inquire_ros.learning.queries import Array
from inquire_ros.learning.scaling import mixed_units, unit

# No answer could resolve a weight whose effect is smaller than this, beside the largest.
_NARROWEST = 1e-4


@dataclass(frozen=True)
class Prior:
    """A mixture of the directions of centred normal vectors."""

    widths: Array  # (components, d)
    chances: Array

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        """(count, d) points."""
        normal = rng.standard_normal((count, self.widths.shape[1]))
        widths = self.widths[rng.choice(len(self.chances), count, p=self.chances)]
        return unit(normal * widths) * np.linalg.norm(normal, axis=1, keepdims=True)

    def log_density(self, points: Array) -> Array:
        """Up to a constant."""
        squares = np.square(points.T)
        length = squares.sum(axis=0)
        stretch = self.widths**-2 @ squares / length
        offsets = np.log(self.chances) - np.log(self.widths).sum(axis=1)
        return log_sum_exp(offsets[:, None] - 0.5 * len(squares) * np.log(stretch), 0) - length / 2


def prior_for(spreads: Array) -> Prior:
    """Weights are alike either in the units given, or once each feature is standardised."""
    as_given = 0.1 if mixed_units(spreads) else 0.7
    widths = np.stack([np.maximum(spreads, _NARROWEST), np.ones_like(spreads)])
    return Prior(widths, np.array([as_given, 1 - as_given]))
