"""The numbers from which the page draws each task. `static/scenes/` holds the other half."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from inquire_ros.tasks import linear_system, pizza
from inquire_ros.tasks.own import GymTask
from inquire_ros.tasks.task import Candidates

_MOST_POSES, _MOST_LINES = 200, 8


@dataclass(frozen=True)
class Setting:
    """One state of the world, and the candidates in it."""

    state: int
    context: str
    candidates: Candidates


class Scene:
    """Any task: each candidate is a card with its label, its picture or path, and its features.

    `task` is None for candidates that another node offered.
    """

    name = "cards"
    # For each feature, what a positive and a negative weight mean.
    phrases: ClassVar[Mapping[str, tuple[str, str]]] = {}

    def __init__(self, task: Any) -> None:
        self.task = task

    def backdrop(self, setting: Setting) -> dict[str, Any]:
        """What all candidates in this state have in common."""
        features = setting.candidates.features
        return {
            "context": setting.context,
            "lowest": features.min(axis=0).tolist(),
            "highest": features.max(axis=0).tolist(),
        }

    def view_row(self, setting: Setting, row: int) -> dict[str, Any]:
        offered = setting.candidates
        view = {
            "row": row,
            "label": offered.labels[row] if offered.labels else "",
            "features": offered.features[row].tolist(),
            "picture": hasattr(self.task, "picture"),
        }
        if hasattr(self.task, "path"):
            path = np.asarray(self.task.path(setting.state, offered.trajectories[row]), dtype=float)
            path = path.reshape(len(path), -1)[:: 1 + len(path) // _MOST_POSES, :_MOST_LINES]
            view["plane"] = path.shape[1] == 2 and not isinstance(self.task, GymTask)
            view["path"] = np.nan_to_num(path).tolist()
        return view

    def view(self, setting: Setting, trajectory: Any) -> dict[str, Any]:
        """A trajectory that a person is making."""
        raise ValueError("On this task, answer with the row of one of the candidates.")

    def features(self, setting: Setting, trajectory: Any) -> NDArray[np.float64]:
        self.view(setting, trajectory)
        return self.task.features(setting.state, trajectory)


class Places(Scene):
    """Onion and gridworld, where each candidate is a place to go to."""

    def backdrop(self, setting: Setting) -> dict[str, Any]:
        rows = range(len(setting.candidates.features))
        return {"context": setting.context, "places": [self.view_row(setting, r) for r in rows]}

    def view_row(self, setting: Setting, row: int) -> dict[str, Any]:
        feature = self.task.feature_names[setting.candidates.features[row].argmax()]
        return {"row": row, "place": feature.rpartition("_to_")[2]}


class OnionScene(Places):
    name = "onion"


class GridworldScene(Places):
    name = "gridworld"


class Editable(Scene):
    """Tasks whose trajectories are arrays, which a person makes on the page."""

    def backdrop(self, setting: Setting) -> dict[str, Any]:
        return {}

    def view_row(self, setting: Setting, row: int) -> dict[str, Any]:
        return self.view(setting, setting.candidates.trajectories[row])

    def view(self, setting: Setting, trajectory: Any) -> dict[str, Any]:
        array = self.task.checked(trajectory)
        if not self.allows(array):
            raise ValueError(f"This trajectory is beyond the limits of the {self.name} task.")
        return {"trajectory": array.tolist()}

    def allows(self, trajectory: NDArray[np.float64]) -> bool:
        return bool(np.abs(trajectory).max() <= 1)


class ParametersScene(Editable):
    name = "parameters"


class PizzaScene(Editable):
    name = "pizza"
    phrases: ClassVar = {
        "x": ("Further right", "Further left"),
        "y": ("Further up", "Further down"),
        "gap": ("Far from the other toppings", "Close to another topping"),
        "gap_off_4_cm": ("Not 4 cm from the nearest topping", "4 cm from the nearest topping"),
    }

    def backdrop(self, setting: Setting) -> dict[str, Any]:
        return {"radius": pizza.RADIUS, "toppings": _rounded(self.task.toppings(setting.state))}

    def allows(self, trajectory: NDArray[np.float64]) -> bool:
        return bool(np.hypot(*trajectory) <= pizza.RADIUS + 1e-6)


class LinearSystemScene(Editable):
    name = "linear_system"
    phrases: ClassVar = {
        f"{feature}_{i}": (f"Robot {robot} {more}", f"Robot {robot} {less}")
        for i, (robot, axis, line) in enumerate(
            [(r, *way) for r in "12" for way in (("sideways", "column"), ("up and down", "row"))], 1
        )
        for feature, more, less in (
            ("near_goal", f"stays in the goal's {line}", f"keeps off the goal's {line}"),
            ("gentle", f"moves gently {axis}", f"moves fast {axis}"),
        )
    }

    def backdrop(self, setting: Setting) -> dict[str, Any]:
        return {"start": self.task.start(setting.state).tolist(), "reach": linear_system.HOLD}


class LanderScene(Editable):
    name = "lander"
    phrases: ClassVar = {
        "near_pad": ("Staying near the pad", "Keeping away from the pad"),
        "upright": ("Staying upright", "Tilting"),
        "slow": ("Flying slowly", "Flying fast"),
        "ends_near_pad": ("Ending on the pad", "Ending away from the pad"),
    }

    def backdrop(self, setting: Setting) -> dict[str, Any]:
        from inquire_ros.tasks.lander import HOLD

        return {"terrain": _rounded(self.task.terrain(setting.state)), "hold": HOLD}

    def view(self, setting: Setting, trajectory: Any) -> dict[str, Any]:
        view = super().view(setting, trajectory)
        return view | {"path": _rounded(self.task.path(setting.state, trajectory))}


_SCENES = (OnionScene, GridworldScene, ParametersScene, PizzaScene, LinearSystemScene, LanderScene)


def scene_for(task: Any) -> Scene:
    """A user's task gets cards, even if it shares a built-in task's name."""
    module = type(task).__module__
    return next((s for s in _SCENES if module == f"inquire_ros.tasks.{s.name}"), Scene)(task)


def _rounded(values: NDArray[np.float64]) -> list[Any]:
    return np.round(values, 3).tolist()
