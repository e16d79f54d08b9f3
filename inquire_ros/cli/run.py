"""`inquire run`: the launch files' nodes, for machines without `ros2 launch`."""

import argparse
import importlib.util
import sys

from inquire_ros.cli.main import add_json_flag
from inquire_ros.cli.output import note
from inquire_ros.runs.scenarios import SCENARIOS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    scenarios = parser.add_subparsers(dest="scenario", required=True, metavar="SCENARIO")
    for name, scenario in SCENARIOS.items():
        options = scenarios.add_parser(name, help=scenario.summary, description=scenario.summary)
        for setting in scenario.settings:
            if setting.name == "bag":
                options.add_argument("bag", metavar="BAG", help=setting.help)
                continue
            choices = ("true", "false") if setting.kind is bool else setting.choices
            options.add_argument(
                "--" + setting.name.replace("_", "-"),
                default=setting.default,
                metavar="|".join(choices) or ("N" if setting.kind is not str else None),
                help=setting.help + (f" (default: {setting.default})" if setting.default else ""),
            )
        add_json_flag(options, default=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> None:
    from inquire_ros.runs.plan import planned
    from inquire_ros.runs.supervisor import supervise

    if not (importlib.util.find_spec("rclpy") and importlib.util.find_spec("inquire_ros.msg")):
        raise ValueError(
            "The nodes need rclpy and this package's messages: install it with pip or colcon."
        )
    with planned(args.scenario, vars(args), json=args.json) as plan:
        for remark in plan.remarks:
            note(remark)
        code = supervise(plan, args.json, note)
    sys.exit(code)
