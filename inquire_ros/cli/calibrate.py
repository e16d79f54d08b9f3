"""`inquire calibrate`: writes the calibration file, and a picture of what it will see."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inquire_ros.cli.output import note, print_json, track

if TYPE_CHECKING:
    from inquire_ros.vision.calibration import Calibration
    from inquire_ros.watching.observations import ObservedFrame

_REGIONS = {
    "conveyor": "where onions are picked up and put back",
    "inspection": "where they are held up to be looked at",
    "bin": "where they are dropped in the bin",
}
_EXAMPLES = {"gripper": "the gripper", "good": "a good onion", "blemished": "a blemished onion"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input", nargs="?", metavar="INPUT", help="a bag, video or image of the cell, to draw on"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("calibration.yaml"),
        metavar="F",
        help="the file to write (default: calibration.yaml)",
    )
    parser.add_argument(
        "--calibration", type=Path, metavar="F", help="a file to start from; it may be the output"
    )
    parser.add_argument("--force", action="store_true", help="replace an existing output")
    parser.add_argument(
        "--picture", type=Path, metavar="PNG", help="default: the output's name + -preview.png"
    )
    parser.add_argument("--topic", metavar="T", help="the camera topic, if a bag has several")
    regions = parser.add_argument_group("regions, as fractions of the frame")
    for name, meaning in _REGIONS.items():
        regions.add_argument(f"--{name}", metavar="LEFT,TOP,RIGHT,BOTTOM", help=meaning)
    examples = parser.add_argument_group(
        "examples", "Whole camera frames, or folders of them. @X,Y points at the thing."
    )
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    for name, thing in _EXAMPLES.items():
        examples.add_argument(f"--{name}", metavar="IMAGE[@X,Y]", help=f"shows {thing}", **several)
    parser.add_argument(
        "--control",
        metavar="RUN",
        help="recordings or logs of sorting with no one else about, to learn alpha from",
        **several,
    )


def run(args: argparse.Namespace) -> None:
    from inquire_ros.vision.annotated_output import write_image
    from inquire_ros.vision.calibration import Calibration, load_calibration, save_calibration
    from inquire_ros.vision.examples import read_examples
    from inquire_ros.vision.fitting import fit_calibration
    from inquire_ros.vision.preview import draw_preview, telling_frame
    from inquire_ros.vision.sources import open_source

    picture = args.picture or args.output.with_name(f"{args.output.stem}-preview.png")
    _check_arguments(args, picture)
    videos = [name for name in (args.input, *args.control) if name and not _is_log(name)]
    scene = open_source(videos[0], args.topic) if videos else None
    start = load_calibration(args.calibration) if args.calibration else scene and scene.calibration
    calibration = _with_regions(start or Calibration(), args)

    examples = [
        (kind, example)
        for kind in _EXAMPLES
        for text in getattr(args, kind)
        for example in read_examples(text, kind, calibration)
    ]
    calibration = fit_calibration(calibration, [example for _, example in examples])
    if bool(args.good) != bool(args.blemished):
        note("The blemish thresholds are unchanged: fitting them takes --good and --blemished.")
    if args.control:
        calibration = _with_alpha(calibration, args)

    frames = [(Path(videos[0]).name, telling_frame(scene, calibration))] if scene else []
    frames += [(f"{example.name} (--{kind})", example.rgb) for kind, example in examples]
    write_image(picture, draw_preview(frames, calibration))
    save_calibration(calibration, args.output)
    if not calibration.regions:
        note("There are no regions yet. Learning needs --conveyor, --inspection and --bin.")
    if args.json:
        print_json({"file": str(args.output), "picture": str(picture), **asdict(calibration)})
    else:
        print(f"Wrote {args.output}. Check {picture} to see what it finds.")


def _check_arguments(args: argparse.Namespace, picture: Path) -> None:
    from inquire_ros.vision.examples import split_point

    examples = [split_point(text)[0] for kind in _EXAMPLES for text in getattr(args, kind)]
    inputs = [*examples, *(Path(name) for name in (args.input, *args.control) if name)]
    if not (inputs or args.calibration or any(getattr(args, name) for name in _REGIONS)):
        raise ValueError("Give regions, examples or control runs: see inquire calibrate --help.")
    for path in (args.output, picture):
        if path.resolve() in [each.resolve() for each in inputs]:
            raise ValueError(f"{path} is an input, and would be written over.")
    if picture.resolve() == args.output.resolve():
        raise ValueError("--picture and --output name the same file.")
    is_update = args.calibration and args.calibration.resolve() == args.output.resolve()
    if args.output.exists() and not (is_update or args.force):
        raise ValueError(
            f"{args.output} exists. Build on it with --calibration {args.output}, or replace it "
            "with --force."
        )


def _with_regions(calibration: "Calibration", args: argparse.Namespace) -> "Calibration":
    from inquire_ros.vision.calibration import parse_box, with_regions

    given = {n: parse_box(getattr(args, n), f"--{n}") for n in _REGIONS if getattr(args, n)}
    regions = {**calibration.regions, **given}
    if regions and (missing := [f"--{name}" for name in _REGIONS if name not in regions]):
        raise ValueError(f"A cell has three regions: give {' and '.join(missing)} too.")
    moved = with_regions(calibration, regions)
    if calibration.alpha and not (moved.alpha or args.control):
        note("The regions have moved, so the alpha learned from control runs is dropped.")
    return moved


def _with_alpha(calibration: "Calibration", args: argparse.Namespace) -> "Calibration":
    from inquire_ros.vision.observe import observe_source
    from inquire_ros.vision.sources import open_source
    from inquire_ros.watching.control_runs import learn_alpha
    from inquire_ros.watching.log import read_log

    if not calibration.regions:
        raise ValueError(
            "Control runs cannot tell the conveyor from the bin by themselves: give --conveyor, "
            "--inspection and --bin too. Rough boxes will do."
        )

    def frames() -> Iterator["ObservedFrame"]:
        for name in args.control:
            if _is_log(name):
                yield from read_log(name)
            else:
                source = open_source(name, args.topic)
                observed = observe_source(source, calibration, evidence_only=True)
                yield from track(observed, Path(name).name, source.total)

    return replace(calibration, alpha=learn_alpha(frames(), calibration.regions))


def _is_log(name: str) -> bool:
    return name.lower().endswith(".jsonl")
