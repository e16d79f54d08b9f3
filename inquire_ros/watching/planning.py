"""Exact planning: soft (maximum causal entropy) and greedy policies, and the ILE between them."""

import numpy as np

from inquire_ros.watching.mdp import MDP, Array


def evaluate(mdp: MDP, policy: Array, gains: Array) -> Array:
    """Discounted sums (..., S, k) of `gains` (..., S, A, k) under `policy` (..., S, A)."""
    rows = policy[..., None, :]
    flow = np.eye(mdp.n_states) - mdp.discount * (rows @ mdp.transitions)[..., 0, :]
    return np.asarray(np.linalg.solve(flow, (rows @ gains)[..., 0, :]), dtype=float)


def soft_log_policy(mdp: MDP, weights: Array, guess: Array | None = None) -> Array:
    """log pi = Q - V, with V = log sum exp Q, for `weights` (..., d). Returns (..., S, A).

    Soft policy iteration is Newton's method on the soft Bellman equation, so a handful of
    rounds do the work of hundreds of backups. `guess` is a log policy to start from.
    """
    rewards = np.tensordot(weights, mdp.features, (-1, -1))
    log_policy = _log_softmax(rewards) if guess is None else guess
    for _ in range(mdp.n_states + 50):
        policy = np.exp(log_policy)
        values = evaluate(mdp, policy, (rewards - log_policy)[..., None])[..., 0]
        log_policy = _log_softmax(_back_up(mdp, rewards, values))
        if np.abs(np.exp(log_policy) - policy).max() < 1e-7:
            break
    return log_policy


def greedy_policy(mdp: MDP, weights: Array) -> Array:
    """The optimal policy (S, A). Actions that tie share the probability."""
    rewards = mdp.features @ weights
    policy = np.full(rewards.shape, 1 / mdp.n_actions)
    for _ in range(mdp.n_states + 50):
        q = _back_up(mdp, rewards, policy_values(mdp, policy, weights))
        best = q >= q.max(axis=1, keepdims=True) - 1e-9 * np.abs(q).max()
        previous, policy = policy, best / best.sum(axis=1, keepdims=True)
        if np.array_equal(previous, policy):
            break
    return policy


def policy_values(mdp: MDP, policy: Array, weights: Array) -> Array:
    """The value (S,) of following `policy` when the reward has these weights."""
    return evaluate(mdp, policy, (mdp.features @ weights)[..., None])[..., 0]


def inverse_learning_error(mdp: MDP, true_weights: Array, weights: Array) -> float:
    """ILE: the sum over states of the true value lost by acting greedily on `weights`."""
    expert, learned = (
        policy_values(mdp, greedy_policy(mdp, w), true_weights) for w in (true_weights, weights)
    )
    return float(np.abs(expert - learned).sum())


def _back_up(mdp: MDP, rewards: Array, values: Array) -> Array:
    return rewards + mdp.discount * np.tensordot(values, mdp.transitions, (-1, -1))


def _log_softmax(q: Array) -> Array:
    shifted = q - q.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
