"""INQUIRE's own answer probabilities (appendix A.3).

Every function takes `logits`, beta * w . phi as (samples, candidates), and returns probabilities
with the samples on the first axis and the answers on the last.
"""

import numpy as np

from inquire_ros.learning.queries import Array


def logistic(x: Array) -> Array:
    """1 / (1 + exp(-x)), without overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def _softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def demonstration_probabilities(logits: Array) -> Array:
    """Eq. 44, as (samples, candidates)."""
    return _softmax(logits)


def preference_probabilities(logits: Array, first: Array | int, second: Array | int) -> Array:
    """Eq. 50, as (samples, [pairs,] 2)."""
    return _softmax(np.stack([logits[:, first], logits[:, second]], axis=-1))


def correction_probabilities(logits: Array, shown: int) -> Array:
    """Eq. 54, as (samples, candidates), normalised over the answers as Eq. 29 requires."""
    return _softmax(-np.logaddexp(0, logits[:, [shown]] - logits))


def binary_probabilities(logits: Array) -> Array:
    """Eq. 61 for every candidate, as (samples, candidates, [bad, good])."""
    good = _softmax(logits)
    bad = (1 - good) / max(logits.shape[1] - 1, 1)
    return np.stack([bad, good], axis=-1) / (bad + good)[..., None]
