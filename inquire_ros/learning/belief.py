"""What has been learned: particles, and the summaries that people and nodes read from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from inquire_ros.learning.answer_models import TRAIT_NAMES
from inquire_ros.learning.queries import Array, check_contexts, check_numbers
from inquire_ros.learning.scaling import (
    check_scale,
    comparable,
    relative,
    standard_scores,
    standardise,
    unit,
)

SETTLED_SHARE = 0.95
# Asking may stop when acting now is expected to lose less than this share of what is at stake.
ENOUGH_REGRET = 0.01

_MEDIAN_STEPS = 12
_COLUMNS = (*TRAIT_NAMES, "watching_rationality")


@dataclass(frozen=True, eq=False)
class Belief:
    """Equally weighted particles: a unit direction in the features' units, then teacher traits."""

    particles: Array
    scale: Array
    n_features: int
    revision: int = 0
    passed: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        size = self.n_features + len(_COLUMNS)
        shape = np.shape(self.particles)
        if len(shape) != 2 or shape[1] != size or not shape[0]:
            raise ValueError(f"A belief needs particles of {size} numbers, not shape {shape}.")
        object.__setattr__(self, "particles", check_numbers(self.particles, "The particles"))
        object.__setattr__(self, "scale", check_scale(self.scale, self.n_features))

    @property
    def samples(self) -> Array:
        """(M, n_features) draws of the weights, as unit vectors."""
        return self.particles[:, : self.n_features].copy()

    @property
    def weights(self) -> Array:
        """The estimate: a unit vector."""
        return self._centre.copy()

    @cached_property
    def _centre(self) -> Array:
        """The geometric median, by Weiszfeld's steps: stray samples would drag the mean."""
        samples = self._comparable(self.samples)
        pulls = np.ones(len(samples))
        for _ in range(_MEDIAN_STEPS):
            total = pulls @ samples
            centre = unit(total) if total.any() else samples[0]
            pulls = 1 / (np.linalg.norm(samples - centre, axis=1) + 1e-9)
        return unit(centre / comparable(self.scale))

    def _comparable(self, weights: Array) -> Array:
        return unit(weights * comparable(self.scale))

    def _angles(self, weights: Array) -> Array:
        cosines = self._comparable(weights) @ self._comparable(self._centre)
        return np.arccos(np.clip(cosines, -1, 1))

    def trait(self, name: str) -> Array:
        """(M,) draws of one of the teacher's traits, such as "lapse"."""
        return self.particles[:, self.n_features + _COLUMNS.index(name)]

    def intervals(self) -> tuple[Array, Array]:
        """The lower and upper ends of each weight's 90% interval."""
        lower, upper = np.quantile(self.samples, [0.05, 0.95], axis=0)
        return lower, upper

    def cap_angle(self, mass: float = 0.9) -> float:
        """The angle in radians around the estimate that holds this share of the belief.

        With features in mixed units, angles are between the weights of standardised features.
        """
        return float(np.quantile(self._angles(self.samples), mass))

    def covers(self, weights: Array, mass: float = 0.9) -> bool:
        """Whether these weights lie in the credible cap around the estimate."""
        weights = check_numbers(weights, "The weights")
        if weights.shape != (self.n_features,) or not weights.any():
            raise ValueError(f"The weights must be {self.n_features} numbers, not all zero.")
        return bool(self._angles(weights) <= self.cap_angle(mass))

    def unknown(self, contexts: Mapping[str, Array]) -> list[str]:
        """The contexts in which under 95% of the samples agree on the best row."""
        return [
            name
            for name, scores in self._scores(contexts, self.samples).items()
            if np.bincount(scores.argmax(axis=1)).max() < SETTLED_SHARE * len(scores)
        ]

    def regret(self, contexts: Mapping[str, Array]) -> float:
        """The expected loss from acting on the estimate, in the context where it is largest.

        Zero is picking the best candidate, one the worst.
        """
        losses = [0.0]
        for scores in self._scores(contexts, np.vstack([self._centre, self.samples])).values():
            picked, best = scores[1:, scores[0].argmax()], scores[1:].max(axis=1)
            losses.append(float(np.mean((best - picked) / (np.ptp(scores[1:], axis=1) + 1e-12))))
        return max(losses)

    def enough(self, contexts: Mapping[str, Array]) -> bool:
        """Whether more answers would hardly change what is chosen among these candidates."""
        return not self.unknown(contexts) or self.regret(contexts) < ENOUGH_REGRET

    def _scores(self, contexts: Mapping[str, Array], weights: Array) -> dict[str, Array]:
        scale = self.scale if len(self.scale) else np.ones(self.n_features)
        directions = unit(weights * relative(scale))
        checked = check_contexts(contexts, self.n_features) if contexts else {}
        return {
            name: standard_scores(directions, standardise(rows, rows, scale))
            for name, rows in checked.items()
        }


def rule_summary(
    belief: Belief, feature_names: Sequence[str], contexts: Mapping[str, Array]
) -> dict[str, Any]:
    """The rule as JSON. With no contexts to judge it by, it is never called settled."""
    lower, upper = belief.intervals()
    unknown = belief.unknown(contexts)
    bounds = np.column_stack([lower, upper]).tolist()
    return {
        "weights": dict(zip(feature_names, belief.weights.tolist(), strict=True)),
        "intervals": dict(zip(feature_names, bounds, strict=True)),
        "settled": bool(contexts) and not unknown,
        "unknown": unknown,
    }
