"""Onion sorting as something to ask about: where a good or a blemished onion goes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inquire_ros.tasks.task import Candidates, Task

QUALITIES = ("good", "blemished")
DESTINATIONS = ("conveyor", "bin")
FEATURE_NAMES = tuple(f"{quality}_to_{place}" for quality in QUALITIES for place in DESTINATIONS)
EXPERTS = ("standard", "reversed")


def expert_weights(expert: str) -> NDArray[np.float64]:
    """The standard expert keeps good onions and bins blemished ones. The reversed one swaps."""
    if expert not in EXPERTS:
        raise ValueError(f"Unknown expert {expert!r}: choose {' or '.join(EXPERTS)}.")
    standard = np.array([0.5, -0.5, -0.5, 0.5])
    return standard if expert == "standard" else -standard


def destinations(weights: ArrayLike) -> dict[str, str]:
    """Where the greedy policy of these weights sends each quality of onion."""
    best = np.reshape(weights, (len(QUALITIES), len(DESTINATIONS))).argmax(axis=1)
    return {quality: DESTINATIONS[i] for quality, i in zip(QUALITIES, best, strict=True)}


class Onion(Task):
    """A trajectory is a destination. Even states hold a good onion, odd ones a blemished one."""

    name = "onion"
    feature_names = FEATURE_NAMES
    scale = (1.0, 1.0, 1.0, 1.0)
    pool_size = len(DESTINATIONS)

    def sample(self, state: int, count: int, rng: np.random.Generator) -> tuple[str, ...]:
        """Both destinations, whatever the count: there are no others."""
        return DESTINATIONS

    def features(self, state: int, trajectory: Any) -> NDArray[np.float64]:
        if trajectory not in DESTINATIONS:
            raise ValueError(f"An onion goes to {' or '.join(DESTINATIONS)}, not {trajectory!r}.")
        name = f"{QUALITIES[state % 2]}_to_{trajectory}"
        return np.eye(len(FEATURE_NAMES))[FEATURE_NAMES.index(name)]

    def offer(self, state: int, count: int, rng: np.random.Generator) -> dict[str, Candidates]:
        return self.fixed_contexts()

    def fixed_contexts(self) -> dict[str, Candidates]:
        return {
            quality: Candidates(
                DESTINATIONS,
                np.array([self.features(state, place) for place in DESTINATIONS]),
                tuple(f"Put the {quality} onion {to}" for to in ("on the conveyor", "in the bin")),
            )
            for state, quality in enumerate(QUALITIES)
        }

    def true_weights(self, rng: np.random.Generator) -> NDArray[np.float64]:
        return expert_weights("standard")
