"""`inquire waypoint`: save the pose that the arm has been jogged to."""

import argparse
from pathlib import Path

from inquire_ros.cell.profile import check_ros_name, load_profile
from inquire_ros.cell.waypoints import WAYPOINTS, save_waypoint, taught_waypoints
from inquire_ros.cell.yaml_file import positive
from inquire_ros.cli.output import print_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", type=str.lower, choices=WAYPOINTS, metavar="NAME", help=", ".join(WAYPOINTS)
    )
    parser.add_argument("--arm", required=True, help="ur5e, fr3, or the path of a profile")
    parser.add_argument(
        "--waypoints",
        type=Path,
        default=Path("waypoints.yaml"),
        metavar="FILE",
        help="the file to add it to (default: %(default)s)",
    )
    parser.add_argument("--topic", help="the joint states (default: the profile's topic)")
    parser.add_argument(
        "--timeout", type=float, default=10.0, help="seconds to wait (default: %(default)g)"
    )


def run(args: argparse.Namespace) -> None:
    profile, path = load_profile(args.arm), args.waypoints.expanduser()
    topic = check_ros_name(args.topic or profile.joint_states, "--topic")
    timeout = positive(args.timeout, "--timeout")
    if not path.absolute().parent.is_dir():
        raise ValueError(f"The folder {path.parent} does not exist.")
    replacing = args.name in taught_waypoints(path, profile)
    try:
        from inquire_ros.nodes.arm_joints import measured_pose
    except ImportError as error:
        raise ValueError(f"Reading joint states needs ROS 2: {error}.") from None

    with measured_pose(profile, topic, timeout) as pose:
        missing = save_waypoint(path, profile, args.name, pose)
        if args.json:
            joints = dict(zip(profile.joint_names, pose, strict=True))
            print_json({"name": args.name, "joints": joints, "file": str(path), "missing": missing})
            return
        print(f"{'Replaced' if replacing else 'Saved'} {args.name} in {path}.")
        print(f"Still to teach: {', '.join(missing)}." if missing else "Every waypoint is taught.")
