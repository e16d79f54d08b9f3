"""Any gymnasium environment as a task, given a function that measures an episode."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inquire_ros.tasks.task import Task

Measure = Callable[[list[Any], list[Any]], Mapping[str, float]]
FILM_FRAMES = 24


class GymTask(Task):
    """A trajectory is `moves` random actions, each held for `hold` steps. The state is the seed.

    `environment` is a registered id or an instance. `measure(observations, actions)` returns an
    episode's features by name; there is one more observation than there are actions.
    """

    def __init__(
        self,
        environment: Any,
        measure: Measure,
        *,
        moves: int = 10,
        hold: int = 5,
        pool_size: int = 300,
    ) -> None:
        import gymnasium

        if moves < 1 or hold < 1:
            raise ValueError("moves and hold must be at least 1.")
        if isinstance(environment, str):
            environment = gymnasium.make(environment)
        self._environment, self._measure = environment, measure
        self._moves, self._hold, self.pool_size = moves, hold, pool_size
        measured = measure(*self._episode(0, self.sample(0, 1, np.random.default_rng(0))[0]))
        if not isinstance(measured, Mapping):
            raise ValueError("The feature function must return a dict from names to numbers.")
        self.feature_names = tuple(measured)

    def sample(self, state: int, count: int, rng: np.random.Generator) -> list[list[Any]]:
        space = self._environment.action_space
        space.seed(int(rng.integers(2**31)))
        return [[space.sample() for _ in range(self._moves)] for _ in range(count)]

    def features(self, state: int, trajectory: Any) -> NDArray[np.float64]:
        measured = self._measure(*self._episode(state, trajectory))
        return np.array([measured[name] for name in self.feature_names], dtype=float)

    def path(self, state: int, trajectory: Any) -> NDArray[np.float64]:
        """The observations over time, (steps, k), for an environment that draws no picture."""
        from gymnasium.spaces import flatten

        space = self._environment.observation_space
        observations, _ = self._episode(state, trajectory)
        return np.array([flatten(space, each) for each in observations], dtype=float)

    def picture(self, state: int, trajectory: Any) -> list[NDArray[np.uint8]] | None:
        """A short film of the episode, if the environment has render_mode="rgb_array"."""
        if self._environment.render_mode != "rgb_array":
            return None
        film: list[NDArray[np.uint8]] = []
        stride = max(1, self._moves * self._hold // FILM_FRAMES)

        def shoot(step: int) -> None:
            if step % stride == 0:
                film.append(np.array(self._environment.render()))

        self._episode(state, trajectory, shoot)
        return film

    def _episode(
        self, state: int, trajectory: Any, on_step: Callable[[int], None] = lambda step: None
    ) -> tuple[list[Any], list[Any]]:
        # Copied, because some environments return one array and change it in place.
        observations = [deepcopy(self._environment.reset(seed=state)[0])]
        actions: list[Any] = []
        on_step(0)
        for action in (move for move in trajectory for _ in range(self._hold)):
            observation, _, terminated, truncated, _ = self._environment.step(action)
            observations.append(deepcopy(observation))
            actions.append(action)
            on_step(len(actions))
            if terminated or truncated:
                break
        return observations, actions
