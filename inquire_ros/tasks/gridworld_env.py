"""The gridworld of HB-IRL's B.1.1, seen through B.2.1's symbols and B.3.1's eta."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from inquire_ros.tasks.confounding import confounded_symbols, frame_of, random_confounders
from inquire_ros.tasks.gridworld import true_weights
from inquire_ros.watching.gridworld import gridworld_mdp, true_emissions
from inquire_ros.watching.model import MAX_SOURCES
from inquire_ros.watching.observations import MAX_OBSERVATIONS, ObservedFrame
from inquire_ros.watching.planning import greedy_policy


class GridworldEnv(gymnasium.Env):
    """`world` fixes the rewarded corner and the confounders; `reset(seed=)` fixes the rest.

    Actions are up, down, left and right. An observation holds the agent's own `state`, and the
    `symbols` and `eta` that a learner who watches it gets.
    """

    def __init__(
        self, world: int = 0, confounders: int = 9, observations: int = 20, steps: int = 10
    ) -> None:
        if not 0 <= confounders < MAX_SOURCES:
            raise ValueError(f"Confounders must be from 0 to {MAX_SOURCES - 1}, not {confounders}.")
        if not 1 <= observations <= MAX_OBSERVATIONS:
            raise ValueError(
                f"Observations a step must be from 1 to {MAX_OBSERVATIONS}, not {observations}."
            )
        if steps < 1:
            raise ValueError(f"A trajectory needs at least one step, not {steps}.")
        self.mdp = gridworld_mdp()
        self.weights = true_weights(world)
        self.emissions = true_emissions()
        symbols = self.emissions.shape[2]
        rng = np.random.default_rng([world, 1])
        self.confounder_emissions = random_confounders(confounders, symbols, rng)
        self.action_space = spaces.Discrete(self.mdp.n_actions)
        self.observation_space = spaces.Dict(
            state=spaces.Discrete(self.mdp.n_states),
            symbols=spaces.MultiDiscrete([symbols] * observations),
            eta=spaces.Box(0, 1, (observations, confounders + 1), np.float64),
        )
        self._observations, self._steps = observations, steps
        self._state = self._taken = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        super().reset(seed=seed)
        self._taken = 0
        return self._enter(self.mdp.start), {}

    def step(self, action: int) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise ValueError(f"An action is 0 (up), 1 (down), 2 (left) or 3 (right), not {action}.")
        reward = float(self.mdp.features[self._state, action] @ self.weights)
        self._taken += 1
        observation = self._enter(self.mdp.transitions[self._state, action])
        return observation, reward, False, self._taken >= self._steps, {}

    def _enter(self, chances: np.ndarray) -> dict[str, Any]:
        self._state = int(self.np_random.choice(len(chances), p=chances))
        symbols, eta = confounded_symbols(
            self.emissions[self._state, 0],
            self.confounder_emissions,
            self._observations,
            self.np_random,
        )
        return {"state": self._state, "symbols": symbols, "eta": eta}


def expert_trajectories(
    env: GridworldEnv, seed: int
) -> Iterator[list[tuple[int, int, ObservedFrame]]]:
    """The optimal expert's trajectories, without end: (state, action, frame), a second apart."""
    policy = greedy_policy(env.mdp, env.weights)
    stamps = count(1.0)
    for episode in count():
        seen, _ = env.reset(seed=None if episode else seed)
        trajectory, over = [], False
        while not over:
            action = int(env.np_random.choice(env.mdp.n_actions, p=policy[seen["state"]]))
            frame = frame_of(next(stamps), episode, seen["symbols"], seen["eta"])
            trajectory.append((seen["state"], action, frame))
            seen, _, _, over, _ = env.step(action)
        yield trajectory
