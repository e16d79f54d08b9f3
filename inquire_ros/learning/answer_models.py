"""How a teacher answers each kind of question, and the kinds of teacher thought possible.

Rewards here are standard scores: in units of their spread over the candidates on offer.
"""

from dataclasses import dataclass

import numpy as np

from inquire_ros.learning.boltzmann import logistic
from inquire_ros.learning.queries import Array


@dataclass(frozen=True)
class Trait:
    """The values that some habits of a teacher may take, one row a level, and their prior."""

    names: tuple[str, ...]
    levels: Array
    log_prior: Array


def _trait(names: str, chances: dict[tuple[float, ...], float]) -> Trait:
    prior = np.array(list(chances.values()), dtype=np.float32)
    levels = np.array(list(chances), dtype=np.float32)
    return Trait(tuple(names.split()), levels, np.log(prior / prior.sum()))


# The chance of answering at random. It is shared by all kinds.
LAPSE = _trait("lapse", {(0.005,): 0.85, (0.2,): 0.15})
TRAITS = {
    "demonstration": _trait(
        "demonstration_draws", {(10,): 0.05, (60,): 0.1, (300,): 0.35, (1000,): 0.5}
    ),
    "preference": _trait(
        "preference_rationality", {(2,): 0.05, (6,): 0.1, (20,): 0.15, (100,): 0.7}
    ),
    # No draws stands for a teacher who only nudges what was shown.
    "correction": _trait("correction_draws", {(0,): 0.6, (30,): 0.1, (1000,): 0.3}),
    "binary": _trait(
        "binary_rationality binary_threshold",
        {
            (rationality, threshold): chance
            for rationality, chance in ((3, 0.3), (12, 0.7))
            for threshold in (0.0, 0.25, 0.45, 0.65, 0.85)
        },
    ),
}
TRAIT_NAMES = (*LAPSE.names, *(name for trait in TRAITS.values() for name in trait.names))

# How sharply a correction is better than what was shown.
CORRECTION_RATIONALITY = 30.0
# A nudge ends about as near to what was shown as this share of the candidates.
NUDGE_REACH = 0.05
# A teacher gives up on finding better tries when they are rarer than this.
RAREST_BETTER = 0.15


def with_lapses(intended: Array, at_random: float, lapse: Array | float) -> Array:
    """Mix the chance of an answer when meant with its chance when given at random."""
    return (1 - lapse) * intended + lapse * at_random


def chance_good(score: Array, rationality: Array, threshold: Array) -> Array:
    """The chance of calling a trajectory good. A preference is this on the margin, at zero."""
    return logistic(rationality * (score - threshold))


def chance_of_rank(better: Array, count: Array | float, draws: Array) -> Array:
    """The chance that the best of `draws` tries has `better` of `count` candidates above it.

    The tries are the teacher's own, so the rank is near geometric over 0 to `count`.
    """
    log_miss = np.log(np.maximum(count / (count + draws), 1e-9))
    return np.exp(better * log_miss) * (np.expm1(log_miss) / np.expm1((count + 1) * log_miss))


def draws_among_better(draws: Array, share_better: Array) -> Array:
    """A correction's tries all beat what was shown, so they are worth more tries made freely."""
    return draws / np.maximum(share_better, RAREST_BETTER)
