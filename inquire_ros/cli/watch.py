"""`inquire watch`: learn a rule from a recording or an observation log."""

import argparse
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, cast

from inquire_ros.cli.output import note, print_json, print_rule, track

if TYPE_CHECKING:
    from inquire_ros.vision.calibration import Calibration
    from inquire_ros.watching.model import Model
    from inquire_ros.watching.observations import ObservedFrame
    from inquire_ros.watching.summary import Summary

_LOG_SUFFIXES = (".jsonl", ".ndjson", ".json")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input", metavar="INPUT", help="a bag, a video, images, or an observation log (.jsonl)"
    )
    parser.add_argument("--task", choices=("onion", "gridworld"), default="onion")
    parser.add_argument("--topic", metavar="T", help="the camera topic, if a bag has several")
    parser.add_argument(
        "--calibration", metavar="F", help="the cell's calibration, unless the bag carries one"
    )
    parser.add_argument(
        "--journal", metavar="F", help="add to what this journal holds; a new one is created"
    )
    parser.add_argument(
        "--fps", type=float, default=10.0, help="the rate of a folder of images (default: 10)"
    )


def run(args: argparse.Namespace) -> None:
    from inquire_ros.tasks.catalog import load_task
    from inquire_ros.tasks.task_ledger import open_ledger, rule_of
    from inquire_ros.watching.watcher import Watcher

    task = load_task(args.task)
    model, frames = _open(args)
    with closing(open_ledger(task, args.journal)) as ledger:
        watcher = Watcher(model, resume=cast("Summary | None", ledger.watched))
        count = 0
        for frame in frames:
            watcher.add(frame)
            count += 1
        summary = watcher.fit()
        if summary is not None and count:
            ledger.set_watched(summary)
        elif not args.journal:
            raise ValueError(f"{args.input} holds no frames to learn from.")
        rule = rule_of(task, ledger)
    if summary is None or not summary.counts.any():
        hint = " `inquire blobs --annotate` shows what the camera sees." * (args.task == "onion")
        note(f"No one was seen at work in {count} frames.{hint}")
    if args.json:
        print_json({**rule, "frames": count})
    else:
        print_rule(rule, task)


def _open(args: argparse.Namespace) -> tuple["Model", Iterable["ObservedFrame"]]:
    from inquire_ros.watching.gridworld import gridworld_model

    path = Path(args.input).expanduser()
    is_log = path.suffix.lower() in _LOG_SUFFIXES
    if is_log:
        path.open("rb").close()  # A missing log is the first thing to say.
        if args.topic:
            raise ValueError(f"{path} is not a bag, so it has no topic {args.topic}.")
    if args.task == "gridworld":
        if not is_log:
            raise ValueError("The gridworld has no camera: give an observation log (.jsonl).")
        return gridworld_model(), _log_frames(path, gridworld_model())

    from inquire_ros.vision.calibration import load_calibration

    calibration = load_calibration(args.calibration) if args.calibration else None
    if is_log:
        model = _onion_model(calibration)
        return model, _log_frames(path, model)

    from inquire_ros.vision.observe import observe_source
    from inquire_ros.vision.sources import open_source

    source = open_source(path, args.topic, args.fps)
    calibration = calibration or source.calibration
    frames = observe_source(source, calibration, evidence_only=True)
    return _onion_model(calibration), track(frames, "Watching", source.total)


def _onion_model(calibration: "Calibration | None") -> "Model":
    from inquire_ros.vision.calibration import require_regions
    from inquire_ros.watching.onion import onion_model

    return onion_model(require_regions(calibration), calibration.alpha if calibration else None)


def _log_frames(path: Path, model: "Model") -> Iterable["ObservedFrame"]:
    from inquire_ros.watching.log import read_log

    return track(read_log(path, model.checker()), "Watching")
