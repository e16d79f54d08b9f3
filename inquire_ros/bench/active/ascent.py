"""INQUIRE's weight update (A.4, A.5): each sample restarts at random and climbs Eq. 69."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from inquire_ros.tasks.task import unit

BETA = 20.0
SAMPLE_THRESHOLD = 1e-2  # a sample is taken once a step is shorter than this
ESTIMATE_THRESHOLD = 1e-5  # and climbs on towards the estimate until one is shorter than this
# Steps longer than the first threshold cross the sphere well within this many, unless they cycle.
MOST_STEPS = 500
LONGEST_MOVE = 0.02  # radians; short, so that a climb keeps to its own hill
SAME_PLACE = 0.01  # radians


@dataclass
class Feedback:
    """The set F of Eq. 64, with features already multiplied by beta."""

    differences: list[NDArray[np.float64]] = field(default_factory=list)
    # The features (N, d) of the others, less those of the one trajectory picked or rejected.
    picked: list[NDArray[np.float32]] = field(default_factory=list)
    rejected: list[NDArray[np.float32]] = field(default_factory=list)

    def add_comparison(self, better: NDArray[np.float64], worse: NDArray[np.float64]) -> None:
        """A preference or a correction."""
        self.differences.append(BETA * (better - worse))

    def add_verdict(
        self, one: NDArray[np.float64], among: NDArray[np.float64], *, good: bool
    ) -> None:
        """A demonstration or a good trajectory is c+. A bad one makes all the others c+."""
        others = among[(among != one).any(axis=1)]
        if len(others):
            (self.picked if good else self.rejected).append(
                (BETA * (others - one)).astype(np.float32)
            )

    def gradient(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """Eq. 69 at each row of `weights` (M, d)."""
        total = np.zeros_like(weights)
        if self.differences:
            differences = np.array(self.differences)
            total += expit(-weights @ differences.T) @ differences
        single = weights.astype(np.float32)
        for others in self.picked:
            pull, mass = _exponential_sums(single, others)
            total -= pull / (1 + mass)
        for others in self.rejected:
            pull, mass = _exponential_sums(single, others)
            total += pull / (mass * (1 + mass))
        return total


def _exponential_sums(
    weights: NDArray[np.float32], others: NDArray[np.float32]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Sums of exp(reward) * features, and of exp(reward), over the others.

    The paper's features differ by at most 2, so exp(40) is the most that float32 has to hold.
    """
    exponentials = weights @ others.T
    np.exp(exponentials, out=exponentials)
    mass = exponentials @ np.ones((len(others), 1), np.float32)
    return (exponentials @ others).astype(np.float64), mass.astype(np.float64)


def climb(
    feedback: Feedback, starts: NDArray[np.float64], step: float, threshold: float
) -> NDArray[np.float64]:
    """The paper's loop: add step * gradient and renormalise, until a move is under `threshold`."""
    weights, moving = starts.copy(), np.arange(len(starts))
    for _ in range(MOST_STEPS):
        here = weights[moving]
        there = unit(here + step * feedback.gradient(here))
        going = np.linalg.norm(there - here, axis=1) >= threshold
        moving = moving[going]
        if not len(moving):
            break
        weights[moving] = there[going]
    return weights


def converged_mean(
    feedback: Feedback, samples: NDArray[np.float64], step: float
) -> NDArray[np.float64]:
    """The mean of the samples once they have climbed to `ESTIMATE_THRESHOLD` (line 12).

    The paper's fixed step needs thousands of iterations for this. Here each sample climbs the same
    gradient and stops by the same rule, but by Barzilai-Borwein steps, and samples that meet go on
    as one.
    """
    total = np.zeros(samples.shape[1])
    weights, counts = samples, np.ones(len(samples))
    slopes, rates = _slopes(feedback, weights), np.full(len(samples), step)
    for _ in range(MOST_STEPS):
        first_near = (weights @ weights.T > np.cos(SAME_PLACE)).argmax(axis=1)
        counts = np.bincount(first_near, counts, len(weights)).astype(np.float64)
        steepness = np.linalg.norm(slopes, axis=1)
        arrived = step * steepness < ESTIMATE_THRESHOLD
        total += counts[arrived] @ weights[arrived]
        going = ~arrived & (counts > 0)
        weights, counts, slopes = weights[going], counts[going], slopes[going]
        if not len(weights):
            break
        rates = np.minimum(rates[going], LONGEST_MOVE / steepness[going])
        moved = unit(weights + rates[:, None] * slopes)
        new_slopes = _slopes(feedback, moved)
        moves, changes = moved - weights, slopes - new_slopes
        bend = np.sum(moves * changes, axis=1)
        rates = np.divide(bend, np.sum(changes**2, axis=1), out=2 * rates, where=bend > 0)
        weights, slopes = moved, new_slopes
    return unit(total + counts @ weights)


def _slopes(feedback: Feedback, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """The part of the gradient along the sphere, which is all that renormalising leaves."""
    gradient = feedback.gradient(weights)
    return gradient - np.sum(gradient * weights, axis=1, keepdims=True) * weights
