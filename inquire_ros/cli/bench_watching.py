"""`inquire bench watching`: HB-IRL's experiments, with baselines."""

import argparse
import importlib
from pathlib import Path
from typing import Any

from inquire_ros.cli.output import note, print_json, track

# Each experiment's module, and how many seeds it takes by default.
EXPERIMENTS = {
    "baselines": ("marked", 20),
    "corner": ("marked", 100),
    "against_gibbs": ("marked", 20),
    "looks": ("video", 20),
    "streams": ("video", 6),
    "only_good": ("video", 10),
    "nobody": ("video", 1),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "experiments",
        nargs="*",
        metavar="EXPERIMENT",
        help=f"any of {', '.join(EXPERIMENTS)} (default: all)",
    )
    parser.add_argument("--seeds", type=int, metavar="N", help="runs for each setting")
    parser.add_argument("--first-seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument("--quick", action="store_true", help="two seeds, and no video unless named")
    parser.add_argument(
        "--out", type=Path, default=Path(), metavar="FOLDER", help="for the plots (default: here)"
    )


def run(args: argparse.Namespace) -> None:
    for name in args.experiments:
        if name not in EXPERIMENTS:
            raise ValueError(f"Unknown experiment {name!r}: choose from {', '.join(EXPERIMENTS)}.")
    if args.first_seed < 0 or (args.seeds is not None and args.seeds < 1):
        raise ValueError("--seeds must be at least 1, and --first-seed at least 0.")
    usual = [n for n, (module, _) in EXPERIMENTS.items() if not args.quick or module != "video"]
    names = args.experiments or usual
    if "baselines" in names:
        args.out.mkdir(parents=True, exist_ok=True)
    tables = {name: _run_experiment(name, args) for name in names}
    if args.json:
        print_json(tables)


def _run_experiment(name: str, args: argparse.Namespace) -> list[dict[str, Any]]:
    module, seeds = EXPERIMENTS[name]
    seeds = args.seeds or (min(seeds, 2) if args.quick else seeds)
    plan = getattr(importlib.import_module(f"inquire_ros.bench.watching.{module}"), name)
    experiment = plan(range(args.first_seed, args.first_seed + seeds))
    cases = track(experiment.cases, experiment.title, len(experiment.cases))
    rows = experiment.summarise([(case, experiment.run(*case)) for case in cases])
    if not args.json:
        _print_table(experiment.title, rows)
    if name == "baselines":
        from inquire_ros.bench.watching.plots import save_plots

        for path in save_plots(rows, args.out):
            note(f"Wrote {path}")
    return list(rows)


def _print_table(title: str, rows: list[dict[str, Any]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*rows[0], title=title, box=None)
    for row in rows:
        table.add_row(*(f"{v:.3f}" if isinstance(v, float) else str(v) for v in row.values()))
    Console(width=120).print(table, "")
