"""The expected information in an answer (INQUIRE Eq. 29), in nats."""

import numpy as np

from inquire_ros.learning.queries import Array

# Gains within this share of each other are as good as equal.
TIED = 0.005


def _p_log_p(p: Array) -> Array:
    return p * np.log(np.maximum(p, 1e-30))


def information_gain(probabilities: Array) -> Array:
    """Eq. 29 for (samples, ..., answers): the mean's entropy less the mean entropy."""
    return (_p_log_p(probabilities).mean(axis=0) - _p_log_p(probabilities.mean(axis=0))).sum(-1)


def yes_no_gain(yes: Array) -> Array:
    """Eq. 29 for questions with two answers, from (samples, ...) chances of one of them."""
    mean = yes.mean(axis=0)
    return (_p_log_p(yes) + _p_log_p(1 - yes)).mean(axis=0) - _p_log_p(mean) - _p_log_p(1 - mean)
