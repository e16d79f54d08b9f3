"""Find the most informative pair of candidates without scoring them all."""

from collections.abc import Collection

import numpy as np

from inquire_ros.learning.information import TIED, yes_no_gain
from inquire_ros.learning.queries import Array

_BLOCK = 512  # pairs scored at once, so that the work stays in cache
_SCREENED = 400  # candidates whose pairs are all screened
_SHORTLIST = 2500
_CLIMBS = 3


def pair_gains(logits: Array, first: Array, second: Array, lapse: Array | float = 0.0) -> Array:
    """Eq. 29 for the given pairs, from (samples, candidates) logits.

    Each sample prefers by Eq. 50, but with chance `lapse` answers at random.
    """
    halves = np.ascontiguousarray(0.5 * logits.T)
    heed = np.asarray(0.5 * (1 - lapse), dtype=logits.dtype)
    gains = np.empty(len(first))
    for start in range(0, len(first), _BLOCK):
        block = slice(start, start + _BLOCK)
        yes = 0.5 + heed * np.tanh(halves[first[block]] - halves[second[block]])
        gains[block] = yes_no_gain(yes.T)
    return gains


def best_pair(
    logits: Array,
    lapse: Array | float = 0.0,
    *,
    barred: Collection[tuple[int, ...]] = (),
    samples: Array | None = None,
    exhaustive: bool = False,
) -> tuple[int, int, float]:
    """The two rows with the most gain, and that gain (-inf if every pair is barred).

    A cheap score shortlists pairs that split the samples evenly and widely. Then members of the
    best pairs are tried with every other partner. Many pairs tie at nearly one bit: given the
    `samples` of the weights, the tie goes to the pair that cuts across their widest spread.
    """
    count = logits.shape[1]
    logits = np.asfortranarray(logits - logits.mean(axis=1, keepdims=True), dtype=np.float32)

    def score(first: Array, second: Array) -> Array:
        gains = pair_gains(logits, first, second, lapse)
        gains[first == second] = -np.inf
        for a, b in barred:
            gains[((first == a) & (second == b)) | ((first == b) & (second == a))] = -np.inf
        return gains

    exhaustive = exhaustive or count * (count - 1) // 2 <= _SHORTLIST + _CLIMBS * count
    first, second = np.triu_indices(count, 1) if exhaustive else _shortlist(logits)
    gains = score(first, second)
    climbed = np.zeros(count, dtype=bool)
    for _ in range(0 if exhaustive else _CLIMBS):
        best = np.where(climbed[first] & climbed[second], -np.inf, gains).argmax()
        row = second[best] if climbed[first[best]] else first[best]
        climbed[row] = True
        rows, partners = np.full(count, row), np.arange(count)
        first, second = np.append(first, rows), np.append(second, partners)
        gains = np.append(gains, score(rows, partners))
    best = gains.argmax()
    if samples is not None and gains[best] > 0:
        offsets = (samples - samples.mean(axis=0)).astype(np.float32)
        tied = np.flatnonzero(gains >= (1 - TIED) * gains[best])
        votes = np.tanh((logits[:, first[tied]] - logits[:, second[tied]]) / 2)
        best = tied[np.square(offsets.T @ votes).sum(axis=0).argmax()]
    low, high = sorted((int(first[best]), int(second[best])))
    return low, high, float(gains[best])


def _shortlist(logits: Array) -> tuple[Array, Array]:
    """The pairs that would gain most if each pair's margin were normal across the samples."""
    sharpness = logits.std(axis=1, keepdims=True) + np.float32(1e-12)
    rewards = logits / sharpness
    rows = np.sort(np.argsort(-rewards.var(axis=0), kind="stable")[:_SCREENED])
    mean = rewards[:, rows].mean(axis=0)
    doubt = (rewards[:, rows] - mean) / np.float32(np.sqrt(len(rewards)))
    variance = _squared_distances(doubt)
    # Gain falls with the margin's mean, and with the answer's noise, both relative to its spread.
    noise = np.float32(3 * np.minimum(1 / sharpness, 1).mean())
    uneven = np.square(mean[:, None] - mean) / variance
    picked = _lowest(uneven + (np.sqrt(variance) + noise) * noise / variance, _SHORTLIST)
    first, second = np.divmod(picked, len(rows))
    return rows[first], rows[second]


def _squared_distances(columns: Array) -> Array:
    own = np.square(columns).sum(axis=0)
    distances = (-2 * columns).T @ columns
    distances += own
    distances += own[:, None]
    return np.maximum(distances, np.float32(1e-12), out=distances)


def _lowest(losses: Array, count: int) -> Array:
    """The flat indices of about `count` lowest entries above a symmetric matrix's diagonal."""
    np.fill_diagonal(losses, np.inf)
    every = 7  # a sample is enough to place the cut
    sample = losses.ravel()[1::every]
    at = min(2 * count // every, len(sample) - 1)
    found = np.flatnonzero(losses <= np.partition(sample, at)[at])
    return found[found // len(losses) < found % len(losses)][: 2 * count]
