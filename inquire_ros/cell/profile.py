"""An arm's joints, limits, controller and gripper, from `config/arms/<name>.yaml`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inquire_ros.cell.yaml_file import choice, entries, number, positive, read_yaml
from inquire_ros.paths import config_path

ARM_INTERFACES = ("action", "topic")
GRIPPER_INTERFACES = ("gripper_command", "parallel_gripper_command", "trajectory")
DEFAULT_SPEED = 0.1
_ROS_NAME = re.compile(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)


@dataclass(frozen=True)
class Joint:
    """Limits in rad, rad/s and rad/s^2, or in metres for a sliding joint."""

    name: str
    lower: float
    upper: float
    velocity: float
    acceleration: float


@dataclass(frozen=True)
class Controller:
    """A joint_trajectory_controller, and whether its action or its topic is used."""

    name: str
    interface: str = "action"


@dataclass(frozen=True)
class Gripper:
    """A gripper with one reported joint. Positions are in that joint's units."""

    interface: str
    name: str
    joint: str
    open: float
    closed: float
    # Seconds allowed for a full stroke.
    seconds: float = 1.0
    # Newtons, for the action interfaces.
    effort: float = 20.0
    # Fingers that end within this fraction of the stroke from `closed` hold nothing.
    empty_within: float = 0.1
    # The action's name under `name`, and the topic with this joint if it is not the arm's.
    action: str = "gripper_cmd"
    joint_states: str = ""

    def openness(self, position: float) -> float:
        """0 when closed and 1 when open, whichever way the joint counts."""
        return (position - self.closed) / (self.open - self.closed)


@dataclass(frozen=True)
class ArmProfile:
    name: str
    joints: tuple[Joint, ...]
    controller: Controller
    gripper: Gripper
    # The fraction of the velocity and acceleration limits to use.
    speed: float = DEFAULT_SPEED
    joint_states: str = "joint_states"
    # How near every joint must be to a pose to have arrived, in rad.
    tolerance: float = 0.01
    # Only the simulated arm, which has no person beside it, says so.
    simulated: bool = False

    @property
    def joint_names(self) -> tuple[str, ...]:
        return tuple(joint.name for joint in self.joints)

    def require_within_limits(self, pose: Sequence[float], what: str) -> None:
        for joint, position in zip(self.joints, pose, strict=True):
            if not joint.lower <= position <= joint.upper:
                raise ValueError(
                    f"{what} has {joint.name} at {position:.4f}, "
                    f"outside its limits of {joint.lower:.4f} to {joint.upper:.4f}."
                )


def load_profile(name: str | Path) -> ArmProfile:
    """The profile that comes with the package under this name, or the one at this path."""
    known = {path.stem: path for path in config_path("arms").glob("*.yaml")}
    path = known.get(str(name).lower(), Path(name).expanduser())
    if not path.is_file():
        raise ValueError(
            f"No arm profile {str(name)!r}: give a YAML file or one of {', '.join(sorted(known))}."
        )
    found = entries(
        read_yaml(path),
        str(path),
        ("joints", "controller", "gripper"),
        ("speed", "joint_states", "tolerance", "simulated"),
    )
    if not isinstance(found["joints"], dict) or not found["joints"]:
        raise ValueError(f"{path}: joints must map each joint's name to its limits.")
    controller = entries(found["controller"], f"{path}: controller", ("name",), ("interface",))
    return ArmProfile(
        name=path.stem,
        joints=tuple(_joint(str(k), v, f"{path}: {k}") for k, v in found["joints"].items()),
        controller=Controller(
            check_ros_name(controller["name"], f"{path}: controller name"),
            choice(controller.get("interface", "action"), f"{path}: interface", ARM_INTERFACES),
        ),
        gripper=_gripper(found["gripper"], f"{path}: gripper"),
        speed=check_speed(found.get("speed", DEFAULT_SPEED), f"{path}: speed"),
        joint_states=check_ros_name(
            found.get("joint_states", "joint_states"), f"{path}: joint_states"
        ),
        tolerance=positive(found.get("tolerance", ArmProfile.tolerance), f"{path}: tolerance"),
        simulated=found.get("simulated") is True,
    )


def check_speed(value: Any, where: str = "speed") -> float:
    speed = positive(value, where)
    if speed > 1:
        raise ValueError(f"{where} is a fraction of the limits, at most 1, not {value!r}.")
    return speed


def check_ros_name(value: Any, where: str) -> str:
    if not isinstance(value, str) or not _ROS_NAME.fullmatch(value):
        raise ValueError(f"{where} must be a ROS name, not {value!r}.")
    return value


def _joint(name: str, value: Any, where: str) -> Joint:
    found = entries(value, where, ("lower", "upper", "velocity", "acceleration"))
    lower, upper = (number(found[key], f"{where} {key}") for key in ("lower", "upper"))
    if lower >= upper:
        raise ValueError(f"{where} has a lower limit that is not below its upper limit.")
    rates = (positive(found[key], f"{where} {key}") for key in ("velocity", "acceleration"))
    return Joint(name, lower, upper, *rates)


def _gripper(value: Any, where: str) -> Gripper:
    amounts, names = ("seconds", "effort", "empty_within"), ("action", "joint_states")
    found = entries(value, where, ("interface", "name", "joint", "open", "closed"), amounts + names)
    options: dict[str, Any] = {
        key: (positive if key in amounts else check_ros_name)(found[key], f"{where} {key}")
        for key in amounts + names
        if key in found
    }
    gripper = Gripper(
        choice(found["interface"], f"{where} interface", GRIPPER_INTERFACES),
        check_ros_name(found["name"], f"{where} name"),
        str(found["joint"]),
        number(found["open"], f"{where} open"),
        number(found["closed"], f"{where} closed"),
        **options,
    )
    if gripper.open == gripper.closed:
        raise ValueError(f"{where} has the same position for open and closed.")
    if gripper.empty_within >= 1:
        raise ValueError(f"{where} empty_within is a fraction of the stroke, below 1.")
    return gripper
