"""The observation models O, and the part of EM that sums out each observation's source."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inquire_ros.watching.mdp import Array
from inquire_ros.watching.model import Channel
from inquire_ros.watching.sightings import Sightings


@dataclass(frozen=True)
class Emissions:
    """Tables over K symbols: (H, K) for the subject's hidden values, (E, K) for confounders."""

    subject: Array
    confounders: Array


def dirichlet_mean(alpha: Array, channels: Sequence[Channel]) -> Array:
    """The mean of Dirichlet(alpha), with each channel a distribution of its own."""
    mean = np.empty(alpha.shape)
    for channel in channels:
        part = alpha[..., channel.symbols]
        mean[..., channel.symbols] = part / part.sum(axis=-1, keepdims=True)
    return mean


def step_log_likelihood(seen: Sightings, emissions: Emissions) -> Array:
    """(T, H): the sum over a step's observations of log sum_z eta[z] O[z][symbol]."""
    subject, confounders = source_masses(seen, emissions)
    return seen.weights @ np.log(subject + confounders.sum(axis=1, keepdims=True))


def expected_symbols(seen: Sightings, emissions: Emissions, posterior: Array) -> Emissions:
    """How often each source emitted each symbol, given the hidden values' posterior (T, H)."""
    subject, confounders = source_masses(seen, emissions)
    shares = (seen.weights.T @ posterior) / (subject + confounders.sum(axis=1, keepdims=True))
    by_symbol = np.arange(emissions.subject.shape[1])[:, None] == seen.symbols
    return Emissions(
        (by_symbol @ (shares * subject)).T,
        (by_symbol @ (shares.sum(axis=1, keepdims=True) * confounders)).T,
    )


def source_masses(seen: Sightings, emissions: Emissions) -> tuple[Array, Array]:
    """eta[z] O[z][symbol] for the subject (U, H) and for the confounders (U, E)."""
    return (
        seen.eta[:, :1] * emissions.subject.T[seen.symbols],
        seen.eta[:, 1:] * emissions.confounders.T[seen.symbols],
    )
