"""HB-IRL on video, where a step lasts many frames and nothing marks where it ends.

Time is cut into ticks. The hidden value is a phase: the step under way, or that the subject is
absent. Each step shows in many frames, so the smoother does without the learned policy, which
could otherwise confirm itself on an empty scene.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inquire_ros.watching.clutter import discount_clutter
from inquire_ros.watching.emissions import (
    Emissions,
    dirichlet_mean,
    expected_symbols,
    step_log_likelihood,
)
from inquire_ros.watching.mdp import Array
from inquire_ros.watching.model import Model, Pace
from inquire_ros.watching.planning import soft_log_policy
from inquire_ros.watching.sightings import pack
from inquire_ros.watching.smoother import Chain, smooth
from inquire_ros.watching.ticks import TICK, Ticks

ROUNDS = 3
# Chances in one tick that the subject leaves, and that an absent one appears.
LEAVE = 1e-6
APPEAR = 1e-3
# A step is counted once its posterior rises above SURE, and is over once it falls below OVER.
SURE = 0.85
OVER = 0.3


@dataclass(frozen=True)
class Phases:
    """The H steps that change something, and the chain over them and then absence, by tick."""

    states: NDArray[np.intp]
    actions: NDArray[np.intp]
    transition: Array
    start: Array


def build_phases(model: Model, pace: Pace) -> Phases:
    """A step that changes nothing looks like a pause, and steps with one effect look alike."""
    mdp = model.mdp
    policy = np.exp(soft_log_policy(mdp, pace.neutral_weights))
    first: dict[tuple[int, bytes], int] = {}
    chances = np.zeros_like(policy)
    for s, a in np.ndindex(policy.shape):
        if mdp.transitions[s, a, s] < 1 or mdp.features[s, a].any():
            effect = mdp.transitions[s, a].tobytes() + mdp.features[s, a].tobytes()
            chances[s, first.setdefault((s, effect), a)] += policy[s, a]
    states, actions = np.nonzero(chances)
    choice = chances[states, actions] / chances.sum(axis=1)[states]
    onward = mdp.transitions[states, actions][:, states] * choice
    ends = 1 - np.exp(-TICK / pace.durations[states, actions])
    working = np.diag(1 - ends) + ends[:, None] * onward
    # A subject may come into view at any point of the job, though mostly at its start.
    entry = (mdp.start[states] + 0.1 / mdp.n_states) * choice
    entry /= entry.sum()
    transition = np.zeros((len(states) + 1,) * 2)
    transition[:-1, :-1] = (1 - LEAVE) * working
    transition[-1, :-1] = APPEAR * entry
    transition[:, -1] = 1 - transition.sum(axis=1)
    return Phases(states, actions, transition, np.append(entry, 1) / 2)


def smooth_stream(model: Model, phases: Phases, ticks: Ticks, sources: int) -> tuple[Array, Array]:
    """The posterior (T, H) of each phase, and the symbols (H, K) that the subject emitted in it."""
    seen = discount_clutter(model, pack(ticks.frames, sources))
    chain = Chain(phases.transition, phases.start, np.array(ticks.restarts))
    alpha = model.alpha[phases.states, phases.actions]
    others = model.confounder_prior(seen.confounders)
    weights = np.asarray(seen.weights.sum(axis=0)).ravel()
    absent = dirichlet_mean(np.ones(model.n_symbols), model.channels)
    subject = dirichlet_mean(alpha, model.channels)
    confounders = others + np.array(
        [np.bincount(seen.symbols, weights * eta, model.n_symbols) for eta in seen.eta.T[1:]]
    ).reshape(others.shape)
    for _ in range(ROUNDS):
        emissions = Emissions(
            np.vstack([subject, absent]), dirichlet_mean(confounders, model.channels)
        )
        posterior, _ = smooth(chain, step_log_likelihood(seen, emissions))
        symbols = expected_symbols(seen, emissions, posterior)
        subject = _anchored_mean(model, alpha, symbols.subject[:-1])
        confounders = others + symbols.confounders
    return posterior[:, :-1], symbols.subject[:-1]


def sure_steps(posterior: Array) -> NDArray[np.bool_]:
    """(T, H): true at the one tick where the smoother becomes sure of each step."""
    ticks = np.arange(len(posterior))[:, None]
    last_sure, last_over = (
        np.maximum.accumulate(np.where(condition, ticks, -1))
        for condition in (posterior > SURE, posterior < OVER)
    )
    return np.diff((last_sure > last_over).astype(np.int8), axis=0, prepend=0) > 0


def _anchored_mean(model: Model, alpha: Array, symbols: Array) -> Array:
    """The posterior mean of O, with data held to each channel's trust.

    Phases with one prior share one O. Otherwise chance differences between them, in where the
    gripper was, would come to stand for the quality of an onion that was never seen.
    """
    updated = alpha.copy()
    for channel in model.channels:
        prior = alpha[:, channel.symbols]
        pooled = (prior[:, None] == prior).all(axis=2) @ symbols[:, channel.symbols]
        most = channel.trust * prior.sum(axis=1, keepdims=True)
        updated[:, channel.symbols] += pooled * most / np.maximum(pooled.sum(axis=1)[:, None], most)
    return dirichlet_mean(updated, model.channels)
