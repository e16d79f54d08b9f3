"""Simulated observations that come from the subject or from a confounder (HB-IRL's B.3.1)."""

import numpy as np
from numpy.typing import NDArray

from inquire_ros.watching.mdp import Array
from inquire_ros.watching.observations import Observation, ObservedFrame

PEAK = 0.6
PEAK_IS_TRUE = 0.8


def random_confounders(confounders: int, symbols: int, rng: np.random.Generator) -> Array:
    """B.2.1 (E, K): each confounder's distribution is a row of exponential draws, normalised."""
    return rng.dirichlet(np.ones(symbols), confounders)


def confounded_symbols(
    subject: Array, confounders: Array, count: int, rng: np.random.Generator
) -> tuple[NDArray[np.int64], Array]:
    """Symbols (count,) and their eta (count, E + 1). Every source is equally likely."""
    emissions = np.vstack([subject, confounders])
    sources = rng.integers(len(emissions), size=count)
    symbols = rng.multinomial(1, emissions[sources]).argmax(axis=1)
    guesses = rng.integers(len(emissions), size=count)
    peaks = np.where(rng.random(count) < PEAK_IS_TRUE, sources, guesses)
    eta = np.where(np.eye(len(emissions))[peaks], PEAK, (1 - PEAK) / len(emissions))
    # As printed, B.3.1's eta does not sum to 1.
    return symbols, np.round(eta / eta.sum(axis=1, keepdims=True), 9)


def frame_of(stamp: float, episode: int, symbols: NDArray[np.int64], eta: Array) -> ObservedFrame:
    observations = map(Observation, symbols.tolist(), map(tuple, eta.tolist()))
    return ObservedFrame(stamp, tuple(observations), episode)
