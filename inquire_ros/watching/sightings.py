"""Frames packed into arrays, with equal observations stored once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inquire_ros.watching.mdp import Array
from inquire_ros.watching.observations import ObservedFrame


@dataclass(frozen=True)
class Sightings:
    """U distinct observations, and a sparse (T, U) table of their weight in each of T steps."""

    symbols: NDArray[np.intp]
    eta: Array
    weights: Any

    @property
    def confounders(self) -> int:
        return self.eta.shape[1] - 1


def pack(steps: Sequence[Sequence[ObservedFrame]], sources: int) -> Sightings:
    """Frames of one step are nearly the same evidence, so they share a weight of 1."""
    from scipy.sparse import csr_matrix

    distinct: dict[tuple[int, tuple[float, ...]], int] = {}
    columns: list[int] = []
    ends = [0]
    for frames in steps:
        columns += [
            distinct.setdefault((seen.symbol, tuple(seen.eta)), len(distinct))
            for frame in frames
            for seen in frame.observations
        ]
        ends.append(len(columns))
    shares = np.repeat([1 / max(len(frames), 1) for frames in steps], np.diff(ends))
    weights = csr_matrix((shares, columns, ends), shape=(len(steps), len(distinct)))
    weights.sum_duplicates()
    eta = np.array([key[1] for key in distinct], dtype=float).reshape(-1, sources)
    symbols = np.array([key[0] for key in distinct], dtype=np.intp)
    return Sightings(symbols, eta / eta.sum(axis=1, keepdims=True), weights)
