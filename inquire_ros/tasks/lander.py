"""The lunar lander (INQUIRE, B.1), flown in gymnasium's continuous LunarLander."""

from typing import Any

import numpy as np
from gymnasium.envs.box2d import lunar_lander
from numpy.typing import NDArray

from inquire_ros.tasks.array_task import ArrayTask
from inquire_ros.tasks.task import unit
from inquire_ros.tasks.warping import warped_distance

HOLD = 10  # steps for which each control is held
MOST_STEPS = 450


def fly(state: int, controls: NDArray[np.float64]) -> NDArray[np.float64]:
    """Gymnasium's observations (T, 8), from the reset until the lander rests, crashes or leaves."""
    # A new environment costs little beside a flight, and lets threads fly at the same time.
    environment = lunar_lander.LunarLander(continuous=True)
    actions = np.zeros((MOST_STEPS, 2))
    actions[: HOLD * len(controls)] = controls.repeat(HOLD, axis=0)
    observations = [environment.reset(seed=int(state))[0]]
    for action in actions:
        observation, _, ended, _, _ = environment.step(action)
        observations.append(observation)
        if ended:
            break
    return np.array(observations, dtype=np.float64)


def flight_features(flight: NDArray[np.float64]) -> NDArray[np.float64]:
    """The four features of the observations that `fly` returns."""
    near_pad = np.exp(-np.hypot(flight[:, 0], flight[:, 1]))
    upright = np.exp(-np.abs(flight[:, 4]))
    slow = np.exp(-np.hypot(flight[:, 2], flight[:, 3]))
    return np.array([near_pad.mean(), upright.mean(), slow.mean(), near_pad[-1]])


class Lander(ArrayTask):
    """A trajectory is 10 (main, side) throttles, then a coast. The state is the reset seed."""

    name = "lander"
    feature_names = ("near_pad", "upright", "slow", "ends_near_pad")
    shape = (10, 2)
    pool_size = 200  # each candidate is a simulated flight, and a person is waiting

    def measure(self, state: int, trajectories: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.array([flight_features(fly(state, controls)) for controls in trajectories])

    def path(self, state: int, trajectory: Any) -> NDArray[np.float64]:
        """Poses (T, 3): x and y in half screens from where it stands on the pad, and radians."""
        return fly(state, self.checked(trajectory))[:, [0, 1, 4]]

    def terrain(self, state: int) -> NDArray[np.float64]:
        """The corners (11, 2) of the ground, left to right, in the units of `path`."""
        environment = lunar_lander.LunarLander(continuous=True)
        environment.reset(seed=int(state))
        ground = [polygon[0] for polygon in environment.sky_polys] + [environment.sky_polys[-1][1]]
        half_screen = np.array([lunar_lander.VIEWPORT_W, lunar_lander.VIEWPORT_H]) / (
            2 * lunar_lander.SCALE
        )
        standing = environment.helipad_y + lunar_lander.LEG_DOWN / lunar_lander.SCALE
        return (np.array(ground) - [half_screen[0], standing]) / half_screen

    def true_weights(self, rng: np.random.Generator) -> NDArray[np.float64]:
        return unit([0.55, 0.55, 0.41, 0.48])

    def distance(self, state: int, a: Any, b: Any) -> float:
        return warped_distance(self.path(state, a), self.path(state, b))
