"""`inquire blobs`: the observations in a bag, a video or images."""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from inquire_ros.cli.output import note, track

if TYPE_CHECKING:
    from inquire_ros.watching.observations import ObservedFrame

_FRAMES_LISTED = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a bag, a video, an image or a folder")
    parser.add_argument("--topic", metavar="T", help="the camera topic, if a bag has several")
    parser.add_argument("--calibration", metavar="F", help="a calibration file")
    parser.add_argument(
        "--annotate",
        type=Path,
        metavar="OUT",
        help="draw the blobs into a folder of images, one image, or a video (.mp4, .avi)",
    )
    parser.add_argument(
        "--fps", type=float, default=10.0, help="the rate of a folder of images (default: 10)"
    )


def run(args: argparse.Namespace) -> None:
    from inquire_ros.watching.log import log_line

    totals: Counter[str] = Counter()
    listed, count = [], 0
    for name, frame in _observe(args):
        count += 1
        if args.json:
            print(log_line(frame))
            continue
        kinds = _kinds(frame)
        totals += kinds
        if count <= _FRAMES_LISTED:
            listed.append(f"{name or f'{frame.stamp:.3f} s'}: {_in_words(kinds)}")
    if args.json:
        return
    if count <= _FRAMES_LISTED:
        print("\n".join(listed))
    print(f"{count} frame{'s' * (count != 1)}: {_in_words(totals)}.")
    if count > _FRAMES_LISTED:
        note("--json lists every observation, and --annotate OUT draws them.")


def _observe(args: argparse.Namespace) -> Iterator[tuple[str, "ObservedFrame"]]:
    from inquire_ros.vision.annotate import annotate
    from inquire_ros.vision.annotated_output import AnnotatedOutput
    from inquire_ros.vision.calibration import load_calibration
    from inquire_ros.vision.detector import observed_frame
    from inquire_ros.vision.observe import detect_source
    from inquire_ros.vision.sources import open_source

    given = load_calibration(args.calibration) if args.calibration else None
    source = open_source(args.input, args.topic, args.fps)
    calibration = given or source.calibration
    detected = track(detect_source(source, calibration), "Finding blobs", source.total)
    if not args.annotate:
        yield from ((frame.name, observed_frame(frame.stamp, found)) for frame, found in detected)
        return
    original = Path(args.input).expanduser().resolve()
    if original in (args.annotate.resolve(), (args.annotate / original.name).resolve()) or (
        args.annotate.resolve().parent == original and args.annotate.is_file()
    ):
        raise ValueError(f"--annotate {args.annotate} would write over the input.")
    with closing(AnnotatedOutput(args.annotate, source.total)) as output:
        for frame, found in detected:
            regions = calibration.regions if calibration else None
            output.write(frame, annotate(frame.image.rgb(), found, regions))
            yield frame.name, observed_frame(frame.stamp, found)
    note(f"Wrote {args.annotate}")


def _kinds(frame: "ObservedFrame") -> Counter[str]:
    from inquire_ros.watching.observations import BRIGHT, DARK

    names = {BRIGHT: "bright onion", DARK: "dark onion"}
    return Counter(names.get(seen.symbol, "gripper") for seen in frame.observations)


def _in_words(kinds: Counter[str]) -> str:
    counts = [f"{n} {kind} blob{'s' * (n != 1)}" for kind, n in sorted(kinds.items())]
    return ", ".join(counts) or "no blobs"
