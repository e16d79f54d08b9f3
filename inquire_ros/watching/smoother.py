"""Forward-backward smoothing of a hidden Markov chain that may restart."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from inquire_ros.watching.mdp import Array

# No observation rules a hidden value out for good, so a log that breaks the MDP cannot give 0/0.
LEAST_LOG_RATIO = -60.0


@dataclass(frozen=True)
class Chain:
    """`transition` is (H, H), dense or sparse.

    Step t is drawn afresh from `start` (H,) with probability `restarts[t]`; step 0 always is.
    """

    transition: Any
    start: Array
    restarts: Array


def log_evidence(chain: Chain, log_likelihood: Array) -> float:
    """log p(observations), given their log-likelihood (T, H) at each step and hidden value."""
    return filter_forward(chain, log_likelihood)[2]


def smooth(chain: Chain, log_likelihood: Array) -> tuple[Array, float]:
    """The posterior (T, H) of the hidden value at each step, and log p(observations)."""
    posterior, likelihood, evidence = filter_forward(chain, log_likelihood)
    backward = np.ones(len(chain.start))
    restarts = chain.restarts.tolist()
    for t in range(len(posterior) - 1, 0, -1):
        ahead = likelihood[t] * backward
        backward = chain.transition @ ahead
        if restarts[t]:
            backward = (1 - restarts[t]) * backward + restarts[t] * (chain.start @ ahead)
        backward /= backward.max()
        posterior[t - 1] *= backward
    return posterior / posterior.sum(axis=1, keepdims=True), evidence


def filter_forward(chain: Chain, log_likelihood: Array) -> tuple[Array, Array, float]:
    """The filtered beliefs (T, H), the likelihoods scaled to peak at 1, and log p(observations)."""
    peaks = log_likelihood.max(axis=1, keepdims=True)
    likelihood = np.exp(np.maximum(log_likelihood - peaks, LEAST_LOG_RATIO))
    filtered = np.empty_like(likelihood)
    totals = np.empty(len(likelihood))
    onward = chain.transition.T
    predicted = chain.start
    for t, restart in enumerate(chain.restarts.tolist()):
        if t:
            predicted = onward @ filtered[t - 1]
            if restart:
                predicted = (1 - restart) * predicted + restart * chain.start
        totals[t] = total = predicted @ likelihood[t]
        np.multiply(predicted, likelihood[t] / total, out=filtered[t])
    return filtered, likelihood, float(np.log(totals).sum() + peaks.sum())
