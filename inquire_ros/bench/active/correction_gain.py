"""The best correction to ask for, by Eq. 29 with Eq. 56 normalised over the answers."""

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from inquire_ros.learning.boltzmann import correction_probabilities
from inquire_ros.learning.information import information_gain

FINALISTS = 3


def best_correction_query(rewards: NDArray[np.float64]) -> tuple[int, float]:
    """The candidate and its gain. `rewards` (M, N) are already multiplied by beta."""
    finalists = np.argsort(-correction_gains(rewards))[:FINALISTS]
    gains = [float(information_gain(correction_probabilities(rewards, q))) for q in finalists]
    return int(finalists[np.argmax(gains)]), max(gains)


def correction_gains(rewards: NDArray[np.float64]) -> NDArray[np.float64]:
    """The gain of every candidate to about 1e-6, without the M * N * N logarithms.

    Eq. 29 is the entropy of the mean answer distribution, less the mean of each sample's entropy.
    """
    centred = rewards - (rewards.max(axis=1) + rewards.min(axis=1))[:, None] / 2
    totals, entropies = _totals_and_entropies(centred)
    exponentials = np.exp(centred).astype(np.float32)
    shares = (1 / (len(rewards) * totals.T)).astype(np.float32, order="C")
    mean_answers = np.empty((rewards.shape[1],) * 2, np.float32)
    better = np.empty_like(exponentials)
    for query, share in enumerate(shares):
        np.add(exponentials, exponentials[:, query, None], out=better)
        np.divide(exponentials, better, out=better)  # Eq. 56
        mean_answers[query] = share @ better
    mean_entropy = -(mean_answers * np.log(mean_answers)).sum(axis=1, dtype=np.float64)
    return mean_entropy - entropies.mean(axis=0)


def _totals_and_entropies(
    centred: NDArray[np.float64],
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each sample and query, the sum of Eq. 56 over answers, and the answers' entropy.

    For one sample both are smooth functions of the query's reward alone, so a few Chebyshev nodes
    give them everywhere.
    """
    reach = np.maximum(centred.max(axis=1, keepdims=True), 1e-9)
    nodes = chebyshev.chebpts1(8 + int(3 * reach.max()))
    at_nodes = np.empty((2, len(nodes), len(centred)))
    single = centred.astype(np.float32)
    for i, node in enumerate(nodes):
        inverse = 1 + np.exp((node * reach).astype(np.float32) - single)
        total = (1 / inverse).sum(axis=1)
        at_nodes[:, i] = np.log(total), (np.log(inverse) / inverse).sum(axis=1) / total
    log_totals, surprises = (
        chebyshev.chebval(
            centred / reach, chebyshev.chebfit(nodes, values, len(nodes) - 1)[:, :, None], False
        )
        for values in at_nodes
    )
    return np.exp(log_totals), log_totals + surprises
