"""The onion sorting MDP of the HB-IRL supplement (B.1.2), and its model for watching."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from inquire_ros.watching.mdp import MDP
from inquire_ros.watching.model import Channel, Model, Pace
from inquire_ros.watching.observations import BRIGHT, ONION_SOURCES, ONION_SYMBOLS
from inquire_ros.watching.onion_priors import Regions, prior_rows


class State(NamedTuple):
    quality: str
    gripped: bool
    place: str


ARRIVED = State("unknown", False, "conveyor")
STATES = tuple(
    State(quality, gripped, place)
    for quality in ("unknown", "good", "blemished")
    for gripped, place in (
        (False, "conveyor"),
        (True, "conveyor"),
        (True, "inspection"),
        (True, "bin"),
        (False, "bin"),
    )
)
ACTIONS = ("grip", "inspect", "release", "to_inspection", "to_conveyor", "to_bin")
FEATURE_NAMES = ("good_to_conveyor", "good_to_bin", "blemished_to_conveyor", "blemished_to_bin")

# B.3.2 gives the subject at least 0.5 of any blue blob and 0.15 of any orange one. The low
# trust on onions keeps a good one brighter than a blemished one, whatever is watched.
GRIPPER = Channel(slice(0, BRIGHT), eta_floor=0.5, trust=1.0, places=True)
ONION = Channel(slice(BRIGHT, ONION_SYMBOLS), eta_floor=0.15, trust=0.2)
# Mean seconds. The durations are geometric, so steps several times shorter or longer fit too.
STEP_SECONDS = 1.0
GLANCE_SECONDS = 0.25
NEUTRAL_REWARD = 60.0


@cache
def onion_mdp() -> MDP:
    """As B.1.2, except that a release ends the onion and the next one arrives unknown."""
    transitions = np.zeros((len(STATES), len(ACTIONS), len(STATES)))
    features = np.zeros((len(STATES), len(ACTIONS), len(FEATURE_NAMES)))
    for s, state in enumerate(STATES):
        for a, action in enumerate(ACTIONS):
            outcomes = _outcomes(state, action)
            transitions[s, a, [STATES.index(each) for each in outcomes]] = 1 / len(outcomes)
            feature = f"{state.quality}_to_{state.place}"
            if action == "release" and state.gripped and feature in FEATURE_NAMES:
                features[s, a, FEATURE_NAMES.index(feature)] = 1
    return MDP(transitions, features, np.eye(len(STATES))[STATES.index(ARRIVED)], 0.9, "onion")


def onion_model(regions: Regions, alpha: Mapping[str, Sequence[float]] | None = None) -> Model:
    """The model for video. Priors come from `regions`, or from control runs' `alpha` if given."""
    rows = prior_rows(regions, alpha)
    by_state = np.array([np.concatenate([rows[name] for name in row_names(s)]) for s in STATES])
    durations = np.full((len(STATES), len(ACTIONS)), STEP_SECONDS)
    durations[:, [ACTIONS.index("grip"), ACTIONS.index("inspect")]] = GLANCE_SECONDS
    return Model(
        onion_mdp(),
        np.repeat(by_state[:, None], len(ACTIONS), axis=1),
        np.ones((len(ONION_SOURCES) - 1, ONION_SYMBOLS)),
        (GRIPPER, ONION),
        Pace(durations, np.full(len(FEATURE_NAMES), NEUTRAL_REWARD)),
    )


def row_names(state: State) -> tuple[str, str]:
    """Which priors a state uses: one for the gripper's position, one for the onion's look.

    The look tells quality only at the inspection spot. Over the conveyor and the bin, other
    onions lie next to the gripper too.
    """
    where = state.place if state.gripped else "picking" if state == ARRIVED else "between_onions"
    return where, state.quality if state.place == "inspection" else "unknown"


def _outcomes(state: State, action: str) -> list[State]:
    if state == ARRIVED:
        return [state._replace(gripped=action == "grip")]
    if not state.gripped:
        return [ARRIVED]
    if action == "inspect" and state == State("unknown", True, "inspection"):
        return [state._replace(quality=quality) for quality in ("good", "blemished")]
    if action == "release" and state.place != "inspection":
        return [state._replace(gripped=False)]
    if action.startswith("to_"):
        return [state._replace(place=action.removeprefix("to_"))]
    return [state]
