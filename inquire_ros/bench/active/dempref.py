"""DemPref (Palan et al., RSS 2019): a demonstration as the prior, then volume removal."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from inquire_ros.learning import Answer, Query
from inquire_ros.tasks.task import Task, unit

BETA_DEMONSTRATION = 0.1
BETA_PREFERENCE = 5.0
CHAINS = 1000  # all of them give the estimate
QUERY_SAMPLES = 100  # M
MOVES = 30  # Metropolis steps after each answer


class DemPref:
    """Keeps Metropolis chains in the unit ball. Its one demonstration counts as a query."""

    def __init__(self, task: Task, seed: int) -> None:
        size = len(task.feature_names)
        self._rng = np.random.default_rng(seed)
        radii = self._rng.random((CHAINS, 1)) ** (1 / size)
        self._chains = radii * unit(self._rng.standard_normal((CHAINS, size)))
        self._wants_demonstration = "demonstration" in task.kinds
        self._demonstrated = np.zeros(size)
        self._differences = np.empty((0, size))

    @property
    def weights(self) -> NDArray[np.float64]:
        return unit(self._chains.mean(axis=0))

    @property
    def samples(self) -> NDArray[np.float64]:
        return unit(self._chains)

    def ask(self, features: NDArray[np.float64]) -> Query:
        """The query's gain is the volume that it removes."""
        if self._wants_demonstration:
            return Query("", "demonstration", np.array([], int), 0.0, "", features, 0)
        pair, volume = most_removing_pair(self._chains[:QUERY_SAMPLES] @ features.T)
        return Query("", "preference", pair, volume, "", features, 0)

    def tell(self, query: Query, answer: Answer) -> None:
        self._wants_demonstration = False
        if answer is None:
            return
        before = self._log_density(self._chains)
        if query.kind == "demonstration":
            self._demonstrated += answer
        else:
            first, second = query.features[query.options]
            difference = second - first if answer else first - second
            self._differences = np.vstack([self._differences, difference])
        shares = softmax(self._log_density(self._chains) - before)
        self._chains = self._rng.choice(self._chains, CHAINS, p=shares)
        self._move()

    def _log_density(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        preferences = np.minimum(0, BETA_PREFERENCE * weights @ self._differences.T).sum(axis=1)
        density = BETA_DEMONSTRATION * weights @ self._demonstrated + preferences
        return np.where(np.square(weights).sum(axis=1) <= 1, density, -np.inf)

    def _move(self) -> None:
        chains, density = self._chains, self._log_density(self._chains)
        stride = np.linalg.cholesky(np.cov(chains.T) * 2 / chains.shape[1])
        for _ in range(MOVES):
            proposed = chains + self._rng.standard_normal(chains.shape) @ stride.T
            new_density = self._log_density(proposed)
            accepted = density - new_density < self._rng.exponential(size=CHAINS)
            chains[accepted], density[accepted] = proposed[accepted], new_density[accepted]


def most_removing_pair(rewards: NDArray[np.float64]) -> tuple[NDArray[np.int_], float]:
    """The pair whose less telling answer removes most volume, for rewards (M, N)."""
    worth = np.exp(BETA_PREFERENCE * rewards.T).astype(np.float32, order="C")
    inverse = 1 / (len(rewards) * worth)
    # Choosing a over b keeps min(1, worth[a] / worth[b]) of each sample.
    kept = np.ones((len(worth),) * 2, np.float32)
    for b in range(1, len(worth)):
        lesser = np.minimum(worth[:b], worth[b])
        kept[b, :b] = np.maximum(lesser @ inverse[b], np.einsum("am,am->a", lesser, inverse[:b]))
    return np.array(np.unravel_index(kept.argmin(), kept.shape)), float(1 - kept.min())
