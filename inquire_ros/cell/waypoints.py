"""The poses that an integrator teaches, and the file that holds them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from inquire_ros.cell.profile import ArmProfile
from inquire_ros.cell.yaml_file import choice, entries, number, read_yaml
from inquire_ros.whole_file import write_whole

Pose = tuple[float, ...]
Waypoints = Mapping[str, Pose]

PLACES = ("conveyor", "inspection", "bin", "safe")
WAYPOINTS = ("home", *(name for place in PLACES for name in (f"{place}_approach", place)))


def load_waypoints(path: str | Path, profile: ArmProfile) -> dict[str, Pose]:
    """Every waypoint, as positions in the profile's joint order. No pose is ever guessed."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise ValueError(f"No waypoints file {path}: teach the poses with `inquire waypoint`.")
    waypoints = taught_waypoints(path, profile)
    if missing := [name for name in WAYPOINTS if name not in waypoints]:
        raise ValueError(f"{path} lacks {', '.join(missing)}: teach each with `inquire waypoint`.")
    return waypoints


def taught_waypoints(path: Path, profile: ArmProfile) -> dict[str, Pose]:
    """The waypoints saved so far, which may be none."""
    contents = read_yaml(path) if path.exists() else None
    if contents is None:
        return {}
    listed = entries(contents, str(path), ("waypoints",))["waypoints"]
    waypoints = {}
    for name, joints in entries(listed or {}, f"{path}: waypoints", (), WAYPOINTS).items():
        where = f"{path}: {name}"
        found = entries(joints, where, [joint.lower() for joint in profile.joint_names])
        pose = tuple(number(found[j.lower()], f"{where} {j}") for j in profile.joint_names)
        profile.require_within_limits(pose, where)
        waypoints[name] = pose
    return waypoints


def save_waypoint(path: Path, profile: ArmProfile, name: str, pose: Sequence[float]) -> list[str]:
    """Add or replace one pose, and return the names still to teach."""
    name = choice(name, "The waypoint", WAYPOINTS)
    profile.require_within_limits(pose, "The arm")
    waypoints = {**taught_waypoints(path, profile), name: tuple(map(float, pose))}
    listed = {
        key: dict(zip(profile.joint_names, waypoints[key], strict=True))
        for key in WAYPOINTS
        if key in waypoints
    }
    write_whole(path, yaml.safe_dump({"waypoints": listed}, sort_keys=False))
    return [key for key in WAYPOINTS if key not in waypoints]
