"""How a teacher answers each kind of question, and the kinds of teacher thought possible.

Rewards here are standard scores: in units of their spread over the candidates on offer.
"""

from dataclasses import dataclass

import numpy as np

from inquire_ros.learning.boltzmann import logistic
from inquire_ros.learning.queries import Array


@dataclass(frozen=True)
class Trait:
    """The ways in which a teacher may give one kind of answer."""

    names: tuple[str, ...]
    levels: Array  # (levels, names)
    log_prior: Array  # (manners, levels)


def _trait(names: str, chances: dict[tuple[float, ...], tuple[float, float]]) -> Trait:
    """`chances` gives each level's prior odds for a sharp teacher and for a vague one."""
    sharp, vague = np.array(list(chances.values()), dtype=np.float32).T
    prior = np.stack([sharp, sharp, vague])
    levels = np.array(list(chances), dtype=np.float32)
    return Trait(tuple(names.split()), levels, np.log(prior / prior.sum(axis=1, keepdims=True)))


# A teacher has one manner for all kinds: sharp, sharp but careless, or vague. So what
# demonstrations show about the teacher also tells how far to trust a preference.
MANNER_LOG_PRIOR = np.log([0.45, 0.05, 0.5])
# The chance of answering at random, in each manner.
LAPSES = np.array([0.001, 0.2, 0.02], dtype=np.float32)

# A teacher's own trajectory is the best of some `draws`, or a Boltzmann choice at some
# `rationality`. A correction with neither is a nudge: a small change for the better.
TRAITS = {
    "demonstration": _trait(
        "demonstration_draws demonstration_rationality",
        {
            (30, 0): (2, 3),
            (200, 0): (12, 1),
            (1000, 0): (85, 0.5),
            (0, 2): (0.2, 30),
            (0, 4): (0.3, 50),
            (0, 8): (0.5, 15),
        },
    ),
    "preference": _trait(
        "preference_rationality",
        {(2,): (0.2, 25), (4,): (0.3, 50), (10,): (0.5, 20), (50,): (1, 4), (5000,): (98, 1)},
    ),
    "correction": _trait(
        "correction_draws correction_rationality",
        {
            (0, 0): (55, 55),
            (30, 0): (4, 1),
            (1000, 0): (40, 0.3),
            (0, 2): (0.2, 14),
            (0, 4): (0.2, 22),
            (0, 8): (0.3, 7),
        },
    ),
    "binary": _trait(
        "binary_rationality binary_threshold",
        {
            (rationality, threshold): chances
            for rationality, chances in ((3, (10, 85)), (12, (90, 15)))
            for threshold in (0.0, 0.25, 0.45, 0.65, 0.85)
        },
    ),
}
TRAIT_NAMES = ("lapse", *(name for trait in TRAITS.values() for name in trait.names))

# A Boltzmann choice is made among this many tries of the teacher's own.
BOLTZMANN_DRAWS = 1000
# How surely a correction is better than what was shown, in each manner.
IMPROVEMENT_RATIONALITIES = np.array([30, 30, 3], dtype=np.float32)
# Moving one spread of the features away from what was shown costs this share of the reward gained.
EFFORT = 0.3
# A teacher who corrects at all sees at least this much to gain, in spreads of the reward.
LEAST_STAKE = 0.3
# A nudge ends about as near to what was shown as this share of the candidates.
NUDGE_REACH = 0.05
# A teacher gives up on finding better tries when they are rarer than this.
RAREST_BETTER = 0.12


def with_lapses(intended: Array, at_random: float, lapse: Array | float) -> Array:
    """Mix the chance of an answer when meant with its chance when given at random."""
    mixed = (1 - lapse) * intended
    mixed += lapse * at_random
    return mixed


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
