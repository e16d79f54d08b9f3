"""Picks the command, and turns a refusal into one line and an exit code."""

import argparse
import importlib
import os
import sys
from collections.abc import Mapping, Sequence

from inquire_ros.refusal import describe

COMMANDS = {
    "run": "start the nodes: the sorting cell, the gridworld, teaching, or a replay",
    "blobs": "list the observations in a bag, a video or images",
    "watch": "learn a rule from a recording or an observation log",
    "calibrate": "write the calibration file for a cell",
    "waypoint": "save the arm's present pose as a waypoint",
    "report": "turn a journal into one HTML page",
    "bench": "reproduce the papers' experiments, or time the package",
}
BENCHMARKS = {
    "active": "INQUIRE's experiments, beside the published figures",
    "watching": "HB-IRL's experiments, with baselines",
    "speed": "the time that each feature takes",
}


def main() -> None:
    try:
        args = parse(sys.argv[1:])
        args.run(args)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (ValueError, OSError) as error:
        sys.exit(f"inquire: {describe(error)}")


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="inquire", description="Learn what a person wants by watching and asking."
    )
    _add_commands(parser, COMMANDS, words, prefix="")
    return parser.parse_args(words)


def _add_commands(
    parser: argparse.ArgumentParser, commands: Mapping[str, str], words: Sequence[str], prefix: str
) -> None:
    """Import the chosen command alone, so that no one waits for another's libraries."""
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in commands.items():
        command = subparsers.add_parser(name, help=summary, description=summary)
        if list(words[:1]) != [name]:
            continue
        if name == "bench":
            _add_commands(command, BENCHMARKS, words[1:], prefix="bench_")
            continue
        module = importlib.import_module(f"inquire_ros.cli.{prefix}{name}")
        add_json_flag(command)
        module.add_arguments(command)
        command.set_defaults(run=module.run)


def add_json_flag(parser: argparse.ArgumentParser, default: object = False) -> None:
    parser.add_argument(
        "--json", action="store_true", default=default, help="write only JSON to standard output"
    )
