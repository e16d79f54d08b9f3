"""Soft policies for a thousand rewards at once, from a table of policies solved beforehand.

A fixed policy's soft value is linear in the weights, and touches the optimal value at the
reward that it was solved for. So the best tabled policy errs only in the second order, and a
few backups remove most of that.
"""

from functools import lru_cache

import numpy as np

from inquire_ros.watching.mdp import MDP, Array
from inquire_ros.watching.planning import evaluate, soft_log_policy

TABLE_SIZE = 512
BACKUPS = 4
# Past these sizes a table covers too little of the sphere, or takes too long to solve.
MAX_TABLED_FEATURES = 4
MAX_TABLED_STATES = 50


def soft_log_policies(mdp: MDP, weights: Array) -> Array:
    """Log policies (A, S, M) for `weights` (M, d): approximate on a small MDP, else exact."""
    if mdp.n_features > MAX_TABLED_FEATURES or mdp.n_states > MAX_TABLED_STATES:
        return np.array([soft_log_policy(mdp, w) for w in weights]).T
    table = _value_table(mdp)
    affine = np.column_stack([weights, np.ones(len(weights))]).astype(np.float32)
    nearest = (affine @ table.mean(axis=1).T).argmax(axis=1)
    values = np.einsum("msk,mk->sm", table[nearest], affine)
    # Particles go last, so that every reduction runs over long contiguous rows.
    rewards = _by_action(mdp.features) @ affine[:, :-1].T
    onward = mdp.discount * _by_action(mdp.transitions)
    for _ in range(BACKUPS):
        q = (rewards + onward @ values).reshape(mdp.n_actions, mdp.n_states, -1)
        top = q.max(axis=0)
        q -= top
        # Denormal results would slow exp down many times over.
        spread = np.log(np.exp(np.maximum(q, np.float32(-30))).sum(axis=0))
        values = top + spread
    return q - spread


def _by_action(table: Array) -> np.ndarray:
    return table.swapaxes(0, 1).reshape(-1, table.shape[2]).astype(np.float32)


@lru_cache(maxsize=8)
def _value_table(mdp: MDP) -> np.ndarray:
    """(policies, S, d + 1): each policy's discounted features, then its discounted entropy."""
    rng = np.random.default_rng(0)
    directions = rng.normal(size=(TABLE_SIZE, mdp.n_features))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    log_policy = soft_log_policy(mdp, directions * np.geomspace(0.3, 100, TABLE_SIZE)[:, None])
    features = np.broadcast_to(mdp.features, (TABLE_SIZE, *mdp.features.shape))
    gains = np.concatenate([features, -log_policy[..., None]], axis=-1)
    return evaluate(mdp, np.exp(log_policy), gains).astype(np.float32)
