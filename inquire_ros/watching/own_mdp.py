"""Learn the reward of your own MDP from an observation log."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from inquire_ros.watching.irl import fit_weights
from inquire_ros.watching.log import read_log
from inquire_ros.watching.mdp import MDP, Array
from inquire_ros.watching.model import Model, Pace
from inquire_ros.watching.observations import ObservedFrame
from inquire_ros.watching.planning import greedy_policy
from inquire_ros.watching.summary import Summary
from inquire_ros.watching.watcher import Watcher

MAX_STREAM_PAIRS = 500


@dataclass(frozen=True)
class LearnedReward:
    """`weights` is a unit vector, or all zeros if the log shows no purposeful subject.

    `policy` (S, A) is greedy for it. `summary` is the evidence, for a learner that goes on to ask.
    """

    weights: Array
    policy: Array
    summary: Summary


def learn_reward(
    transitions: ArrayLike,
    features: ArrayLike,
    alpha: ArrayLike,
    log: Path | str | Iterable[ObservedFrame],
    *,
    confounder_alpha: ArrayLike | None = None,
    start: ArrayLike | None = None,
    discount: float = 0.95,
    step_seconds: float | None = None,
) -> LearnedReward:
    """HB-IRL on an MDP of S states, A actions, d features and K symbols.

    `transitions` is (S, A, S), `features` (S, A, d) or (S, d), and the subject's `alpha`
    (S, A, K) or (S, K). `confounder_alpha` (E, K) defaults to flat and `start` (S,) to uniform.
    Each frame of the log is one step, unless `step_seconds` says how long a step usually lasts.
    """
    table = _numbers(transitions, "transitions")
    if table.ndim != 3 or not table.size:
        raise ValueError(
            f"transitions must have shape (states, actions, states), not {table.shape}"
        )
    states, actions, _ = table.shape
    first = np.full(states, 1 / states) if start is None else _numbers(start, "start")
    mdp = MDP(table, _by_action(features, "features", actions), first, discount)
    others = None if confounder_alpha is None else _numbers(confounder_alpha, "confounder_alpha")
    model = Model(mdp, _by_action(alpha, "alpha", actions), others, pace=_pace(mdp, step_seconds))
    watcher = Watcher(model)
    for frame in read_log(log, model.checker()) if isinstance(log, str | Path) else log:
        watcher.add(frame)
    summary = watcher.fit()
    if summary is None:
        raise ValueError("the log holds no frames")
    weights, _ = fit_weights(mdp, summary.counts)
    weights /= np.linalg.norm(weights) or 1.0
    return LearnedReward(weights, greedy_policy(mdp, weights), summary)


def _numbers(values: ArrayLike, name: str) -> Array:
    try:
        return np.array(values, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a rectangular array of numbers") from None


def _by_action(values: ArrayLike, name: str, actions: int) -> Array:
    table = _numbers(values, name)
    return np.repeat(table[:, None], actions, axis=1) if table.ndim == 2 else table


def _pace(mdp: MDP, step_seconds: float | None) -> Pace | None:
    if step_seconds is None:
        return None
    if not 0.25 <= step_seconds <= 15:
        raise ValueError(f"step_seconds must be from 0.25 to 15, not {step_seconds}")
    if mdp.n_states * mdp.n_actions > MAX_STREAM_PAIRS:
        raise ValueError(f"with step_seconds, the limit is {MAX_STREAM_PAIRS} state-action pairs")
    return Pace(np.full((mdp.n_states, mdp.n_actions), step_seconds), np.zeros(mdp.n_features))
