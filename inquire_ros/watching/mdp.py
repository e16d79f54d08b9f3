"""A Markov decision process small enough to hold as tables."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

MAX_STATES = 500
MAX_PAIRS = 4000
MAX_FEATURES = 64


@dataclass(frozen=True, eq=False)
class MDP:
    """`transitions` is (S, A, S), `features` (S, A, d) and `start` (S,). Rewards are linear."""

    transitions: Array
    features: Array
    start: Array
    discount: float = 0.95
    name: str = ""

    def __post_init__(self) -> None:
        shape = self.transitions.shape
        if len(shape) != 3 or shape[0] != shape[2] or 0 in shape:
            raise ValueError(f"transitions must have shape (states, actions, states), not {shape}")
        if self.features.ndim != 3 or self.features.shape[:2] != shape[:2] or not self.n_features:
            raise ValueError(
                f"features must have shape ({shape[0]}, {shape[1]}, d), not {self.features.shape}"
            )
        if (
            shape[0] > MAX_STATES
            or shape[0] * shape[1] > MAX_PAIRS
            or self.n_features > MAX_FEATURES
        ):
            raise ValueError(
                f"an MDP may have at most {MAX_STATES} states, {MAX_PAIRS} state-action pairs and "
                f"{MAX_FEATURES} features, not {self.features.shape}"
            )
        if self.start.shape != shape[:1]:
            raise ValueError(f"start must have shape ({shape[0]},), not {self.start.shape}")
        if not np.isfinite(self.features).all():
            raise ValueError("features must be finite")
        if not 0 < self.discount < 1:
            raise ValueError(f"discount must lie between 0 and 1, not {self.discount}")
        _check_distributions(self.transitions, "transitions")
        _check_distributions(self.start, "start")

    @property
    def n_states(self) -> int:
        return self.transitions.shape[0]

    @property
    def n_actions(self) -> int:
        return self.transitions.shape[1]

    @property
    def n_features(self) -> int:
        return self.features.shape[2]


def _check_distributions(table: Array, name: str) -> None:
    sound = (table >= 0).all(axis=-1) & (np.abs(table.sum(axis=-1) - 1) < 1e-4)
    if not sound.all():
        where = np.argwhere(~sound)[0].tolist() if table.ndim > 1 else ""
        raise ValueError(
            f"{name}{where} is no distribution: its entries must be at least 0 and sum to 1"
        )
