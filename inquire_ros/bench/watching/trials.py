"""Simulated trajectories with step marks, and the truth behind them."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from inquire_ros.cell.simulation.layout import regions
from inquire_ros.tasks.confounding import confounded_symbols, frame_of, random_confounders
from inquire_ros.tasks.gridworld_env import GridworldEnv, expert_trajectories
from inquire_ros.watching.gridworld import gridworld_model
from inquire_ros.watching.mdp import Array
from inquire_ros.watching.model import Model
from inquire_ros.watching.observations import ONION_SYMBOLS, ObservedFrame
from inquire_ros.watching.onion import ACTIONS, STATES, onion_mdp, row_names
from inquire_ros.watching.onion_priors import prior_rows
from inquire_ros.watching.planning import greedy_policy

OBSERVATIONS = 20
# Two onions, each from its arrival to the next one's.
ONION_STEPS = 12


@dataclass(frozen=True)
class Trial:
    """A learner gets `model` and `frames`. The rest is for scoring, and for the oracles."""

    model: Model
    frames: list[ObservedFrame]
    weights: Array
    counts: Array
    subject_emissions: Array
    confounder_emissions: Array


def gridworld_trial(seed: int, trajectories: int, confounders: int) -> Trial:
    env = GridworldEnv(seed, confounders, OBSERVATIONS)
    model, frames = gridworld_model(), []
    counts = np.zeros(model.alpha.shape[:2])
    for trajectory in islice(expert_trajectories(env, seed), trajectories):
        for state, action, frame in trajectory:
            counts[state, action] += 1
            frames.append(frame)
    return Trial(model, frames, env.weights, counts, env.emissions, env.confounder_emissions)


def onion_trial(seed: int, trajectories: int, confounders: int) -> Trial:
    """The onion MDP under the gridworld's kind of confounders. Odd seeds reverse the expert.

    The subject's true O is a draw from the prior that the simulated cell's regions give.
    """
    rng = np.random.default_rng(seed)
    mdp, rows = onion_mdp(), prior_rows(regions())
    alpha = np.array([np.append(rows[row_names(s)[0]], rows[s.quality]) for s in STATES])
    subject = np.array([rng.dirichlet(row) for row in alpha])
    alpha, subject = (np.repeat(each[:, None], len(ACTIONS), axis=1) for each in (alpha, subject))
    others = random_confounders(confounders, ONION_SYMBOLS, rng)
    weights = np.array([0.0, 1, 1, 0] if seed % 2 else [1.0, 0, 0, 1])
    policy = greedy_policy(mdp, weights)
    counts = np.zeros(policy.shape)
    frames: list[ObservedFrame] = []
    for episode in range(trajectories):
        chances = mdp.start
        for _ in range(ONION_STEPS):
            state = rng.choice(mdp.n_states, p=chances)
            action = rng.choice(mdp.n_actions, p=policy[state])
            counts[state, action] += 1
            symbols, eta = confounded_symbols(subject[state, action], others, OBSERVATIONS, rng)
            frames.append(frame_of(float(len(frames)), episode, symbols, eta))
            chances = mdp.transitions[state, action]
    return Trial(Model(mdp, alpha), frames, weights, counts, subject, others)


TRIALS = {"gridworld": gridworld_trial, "onion": onion_trial}
