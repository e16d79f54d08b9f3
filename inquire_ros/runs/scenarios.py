"""The nodes of each kind of run, with their parameters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from inquire_ros.paths import config_path
from inquire_ros.runs import settings
from inquire_ros.runs.settings import Setting


@dataclass(frozen=True)
class Cast:
    """The nodes of a run. A parameter that is None or empty is left to the parameter files."""

    task: str
    nodes: Mapping[str, Mapping[str, Any]]
    simulated: bool = True
    has_clock: bool = False
    remappings: Mapping[str, str] = field(default_factory=dict)

    @property
    def simulates_evidence(self) -> bool:
        """Whether a simulated expert is watched, or a simulated teacher asked."""
        script = self.nodes.get("conductor", {})
        asked = script.get("questions") and script.get("teacher") != "person"
        return bool(script.get("watch") or asked)


@dataclass(frozen=True)
class Scenario:
    summary: str
    settings: tuple[Setting, ...]
    cast: Callable[[SimpleNamespace], Cast]


def _console(given: SimpleNamespace, task: str, **more: Any) -> dict[str, Any]:
    return {"task": task, "host": given.host, "port": given.port, "seed": given.seed, **more}


def _cell(given: SimpleNamespace) -> Cast:
    return _simulated_cell(given) if given.sim else _real_cell(given)


def _simulated_cell(given: SimpleNamespace) -> Cast:
    for name in ("arm", "waypoints", "camera"):
        if getattr(given, name):
            raise ValueError(f"{name} is for a real cell: set sim to false as well.")
    person = given.teacher == "person"
    nodes: dict[str, dict[str, Any]] = {
        "cell": {
            "seed": given.seed,
            "expert": given.expert,
            "look": given.look,
            "real_time": person,
            "calibration": given.calibration,
        },
        "perception": {},
        "belief_update": {"watching": False},
        "query_generator": {},
        "sorter": {
            "arm": "sim",
            "waypoints": str(config_path("sim", "waypoints.yaml")),
            "speed": given.speed,
        },
        "conductor": {
            "scenario": "cell",
            "teacher": given.teacher,
            "expert": given.expert,
            "watch": given.watch if given.learn else 0,
            "questions": given.questions if given.learn else 0,
            "onions": given.onions,
        },
    }
    if person:
        nodes["console"] = _console(given, "onion", watch_first=bool(given.learn and given.watch))
    # Under this name, the conductor's call cannot enable a real arm on the same machine.
    return Cast("onion", nodes, has_clock=True, remappings={"sorter/enable": "sim/sorter/enable"})


def _real_cell(given: SimpleNamespace) -> Cast:
    from inquire_ros.cell.profile import check_ros_name, load_profile
    from inquire_ros.cell.waypoints import load_waypoints
    from inquire_ros.vision.calibration import load_calibration, require_regions

    how = {
        "arm": "name ur5e, fr3 or a profile file",
        "calibration": "make it with `inquire calibrate`",
        "waypoints": "teach them with `inquire waypoint`",
    }
    if missing := [f"{name} ({way})" for name, way in how.items() if not getattr(given, name)]:
        raise ValueError(f"A real cell cannot start without {' and '.join(missing)}.")
    if given.teacher == "simulated":
        raise ValueError("A real cell needs a person as its teacher.")
    if given.camera:
        check_ros_name(given.camera, "camera")
    require_regions(load_calibration(given.calibration))
    load_waypoints(given.waypoints, load_profile(given.arm))
    nodes = {
        "perception": {"calibration": given.calibration},
        "belief_update": {"watching": False},
        "query_generator": {},
        "sorter": {"arm": given.arm, "waypoints": given.waypoints, "speed": given.speed},
        "console": _console(given, "onion", calibration=given.calibration),
    }
    remappings = {"camera/image_raw": given.camera} if given.camera else {}
    return Cast("onion", nodes, simulated=False, remappings=remappings)


def _gridworld(given: SimpleNamespace) -> Cast:
    conductor = {
        "scenario": "gridworld",
        "watch": given.watch if given.learn else 0,
        "questions": given.questions if given.learn else 0,
        "picture": given.picture,
    }
    nodes = {
        "gridworld": {"seed": given.seed},
        "belief_update": {},
        "query_generator": {},
        "conductor": conductor,
    }
    return Cast("gridworld", nodes)


def _teach(given: SimpleNamespace) -> Cast:
    from inquire_ros.tasks.catalog import load_task

    # Checked here, because every node would refuse a wrong task with a message of its own.
    if given.task != "external":
        load_task(given.task)
    elif given.teacher != "person":
        raise ValueError("An external task needs a person as its teacher.")
    nodes: dict[str, dict[str, Any]] = {
        "belief_update": {"features": given.features, "watching": False},
        "query_generator": {},
    }
    if given.teacher == "person":
        nodes["console"] = _console(given, given.task)
    else:
        questions = given.questions if given.learn else 0
        nodes["conductor"] = {"scenario": "teach", "expert": given.expert, "questions": questions}
    return Cast(given.task, nodes)


def _replay(given: SimpleNamespace) -> Cast:
    if not given.bag:
        raise ValueError("A replay needs a bag.")
    if not given.learn:
        raise ValueError("A replay only learns, so learn must be true.")
    player = {name: getattr(given, name) for name in ("bag", "topic", "rate", "calibration")}
    nodes = {
        "player": player,
        "perception": {},
        "belief_update": {},
        "conductor": {"scenario": "replay"},
    }
    return Cast("onion", nodes, has_clock=True)


SCENARIOS = {
    "cell": Scenario("watch, ask and sort onions", settings.CELL + settings.COMMON, _cell),
    "gridworld": Scenario(
        "watch and ask in the gridworld", settings.GRIDWORLD + settings.COMMON, _gridworld
    ),
    "teach": Scenario(
        "teach a task by answering questions", settings.TEACH + settings.COMMON, _teach
    ),
    "replay": Scenario("learn from a recording", settings.REPLAY + settings.COMMON, _replay),
}
