"""The 5 x 5 gridworld of the HB-IRL supplement (B.1.1 and B.2.1)."""

from functools import cache

import numpy as np

from inquire_ros.watching.mdp import MDP, Array
from inquire_ros.watching.model import Model

SIDE = 5
FEATURE_NAMES = ("top_left", "top_right", "bottom_left", "bottom_right")
# Cells are (row, column), and states count row by row.
CELLS = np.array(list(np.ndindex(SIDE, SIDE)))
CORNERS = np.array([(0, 0), (0, SIDE - 1), (SIDE - 1, 0), (SIDE - 1, SIDE - 1)])
# Up, down, left, right.
MOVES = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
SUCCESS = 0.9


@cache
def gridworld_mdp() -> MDP:
    targets = np.clip(CELLS[:, None] + MOVES, 0, SIDE - 1) @ (SIDE, 1)
    slips = np.where(np.eye(len(MOVES)), SUCCESS, (1 - SUCCESS) / (len(MOVES) - 1))
    transitions = slips @ np.eye(len(CELLS))[targets]
    in_corner = (CELLS[:, None] == CORNERS).all(axis=2).astype(float)
    start = np.full(len(CELLS), 1 / len(CELLS))
    return MDP(transitions, _for_every_action(in_corner), start, 0.95, "gridworld")


def true_emissions() -> Array:
    """B.2.1 (S, A, 4): the subject names a corner less often the further away it is."""
    closeness = np.exp(-np.linalg.norm(CELLS[:, None] - CORNERS, axis=2) / 2)
    return _for_every_action(closeness / closeness.sum(axis=1, keepdims=True))


def gridworld_model(confounder_emissions: Array | None = None) -> Model:
    """B.2.1's informative alpha for the subject. Confounders' is flat unless their O is given."""
    others = None if confounder_emissions is None else np.ceil(3 * confounder_emissions)
    return Model(gridworld_mdp(), np.ceil(5 * true_emissions()), others)


def _for_every_action(table: Array) -> Array:
    return np.repeat(table[:, None], len(MOVES), axis=1)
