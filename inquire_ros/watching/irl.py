"""Maximum causal entropy IRL: the weights under which counted steps are most probable."""

import numpy as np

from inquire_ros.watching.mdp import MDP, Array
from inquire_ros.watching.planning import evaluate, soft_log_policy

# The sd of a Gaussian prior on each feature's largest reward. Without one, a flawless expert
# would drive the weights to infinity.
PRIOR_SD = 10.0


def feature_ranges(mdp: MDP) -> Array:
    """Each feature's range (d,), or 1 where it is constant."""
    ranges = np.ptp(mdp.features, axis=(0, 1))
    return np.where(ranges > 0, ranges, 1.0)


def fit_weights(
    mdp: MDP, counts: Array, weights: Array | None = None, rounds: int = 50
) -> tuple[Array, Array]:
    """Maximise sum(counts * log pi) by Fisher scoring. Returns the weights and log pi (S, A)."""
    precision = (feature_ranges(mdp) / PRIOR_SD) ** 2

    def score(candidate: Array, log_policy: Array) -> float:
        return float((counts * log_policy).sum() - precision @ candidate**2 / 2)

    weights = np.zeros(mdp.n_features) if weights is None else weights
    log_policy = soft_log_policy(mdp, weights)
    for _ in range(rounds):
        slopes = log_policy_gradient(mdp, log_policy)
        gradient = np.tensordot(counts, slopes, 2) - precision * weights
        expected = counts.sum(axis=1, keepdims=True) * np.exp(log_policy)
        fisher = np.einsum("sa,sai,saj->ij", expected, slopes, slopes) + np.diag(precision)
        step = np.linalg.solve(fisher, gradient)
        if gradient @ step < 1e-6:
            break
        for _ in range(20):
            moved = soft_log_policy(mdp, weights + step, log_policy)
            if score(weights + step, moved) > score(weights, log_policy):
                weights, log_policy = weights + step, moved
                break
            step /= 2
        else:
            break
    return weights, log_policy


def log_policy_gradient(mdp: MDP, log_policy: Array) -> Array:
    """d log pi / d weights (S, A, d): the features that an action gains over the policy's mean."""
    ahead = evaluate(mdp, np.exp(log_policy), mdp.features)
    return mdp.features + mdp.discount * mdp.transitions @ ahead - ahead[:, None, :]
