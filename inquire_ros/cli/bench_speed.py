"""`inquire bench speed`: times each feature through each interface, at several sizes."""

import argparse
import dataclasses
import importlib

from inquire_ros.cli.output import print_json, track

AREAS = ("learning", "watching", "vision", "arm", "ros", "shift", "console")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", nargs="+", choices=AREAS, default=AREAS, help="areas to time")
    parser.add_argument("--quick", action="store_true", help="small sizes and few repeats")


def run(args: argparse.Namespace) -> None:
    rows = []
    if not args.json:
        print("| Feature | Through | Size | Result | Remark |\n|---|---|---|---|---|")
    for area in track(args.only, "Timing", len(args.only)):
        for row in importlib.import_module(f"inquire_ros.bench.speed.{area}").measure(args.quick):
            rows.append({"area": area, **dataclasses.asdict(row)})
            if not args.json:
                result = f"{float(f'{row.value:.3g}'):g} {row.unit}"
                cells = (row.feature, row.interface, row.size, result, row.remark)
                print(f"| {' | '.join(cells)} |", flush=True)
    if args.json:
        print_json(rows)
