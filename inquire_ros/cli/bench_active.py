"""`inquire bench active`: INQUIRE's experiments, with the default learner beside its agents."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from inquire_ros.bench.active.agents import AGENTS
from inquire_ros.bench.active.experiments import EXPERIMENTS, Results, Run, perform, plan_runs
from inquire_ros.bench.active.lander_bank import bank_path, fill_bank
from inquire_ros.bench.active.store import load_runs, save_run, write_csv
from inquire_ros.bench.active.trial import COLUMNS, Sizes, banks_needed
from inquire_ros.cli.output import note, print_json, track

QUICK = Sizes(candidates=100, queries=6, test_states=2, lander_states=3)
RUNS, QUICK_RUNS = 10, 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FOLDER",
        help="for tables, plots and CSV; runs found there are not repeated "
        "(default: results/active, or results/active-quick)",
    )
    parser.add_argument(
        "--quick", action="store_true", help="a small version, not comparable with the paper"
    )
    parser.add_argument(
        "--runs", type=int, metavar="N", help=f"for each agent and column (default: {RUNS})"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="of the first run; tune from 1000 up"
    )
    for name, choices in (("experiments", EXPERIMENTS), ("agents", AGENTS), ("columns", COLUMNS)):
        parser.add_argument(
            f"--{name}",
            nargs="+",
            choices=list(choices),
            default=list(choices),
            metavar="NAME",
            help=f"only these, of: {', '.join(choices)}",
        )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=int, metavar="N", help="processes (default: one a core)")
    where.add_argument("--dask", metavar="ADDRESS", help="run on this Dask scheduler's workers")


def run(args: argparse.Namespace) -> None:
    runs = _plan(args)
    args.out = args.out or Path("results/active-quick" if args.quick else "results/active")
    args.out.mkdir(parents=True, exist_ok=True)
    results = load_runs(args.out, runs)
    if results:
        note(f"Reusing {len(results)} of {len(runs)} runs from {args.out}.")
    missing = [each for each in runs if each not in results]
    banks = {bank for each in missing for bank in banks_needed(each.trial)}
    unflown = sorted(bank for bank in banks if not bank_path(*bank).exists())
    list(_spread(fill_bank, unflown, "Flying landers", args))
    for finished, steps in _spread(perform, missing, "Running", args):
        save_run(args.out, finished, steps)
        results[finished] = steps
    _publish({each: results[each] for each in runs}, args)


def _plan(args: argparse.Namespace) -> list[Run]:
    for name, least in (("runs", 1), ("jobs", 1), ("seed", 0)):
        value = getattr(args, name)
        if value is not None and value < least:
            raise ValueError(f"--{name} must be at least {least}, not {value}.")
    seeds = range(args.seed, args.seed + (args.runs or (QUICK_RUNS if args.quick else RUNS)))
    sizes = QUICK if args.quick else Sizes()
    runs = plan_runs(seeds, sizes, args.experiments, args.agents, args.columns)
    if not runs:
        raise ValueError("None of those agents takes part in those experiments and columns.")
    return runs


def _spread(
    function: Callable[[Any], Any], items: Sequence[Any], description: str, args: argparse.Namespace
) -> Iterator[tuple[Any, Any]]:
    from inquire_ros.bench.active.workers import on_cluster, on_cores

    if not items:
        return iter(())
    if args.dask:
        return track(on_cluster(function, items, args.dask), description, len(items))
    return track(on_cores(function, items, args.jobs or -1), description, len(items))


def _publish(results: Results, args: argparse.Namespace) -> None:
    from inquire_ros.bench.active.plots import draw_plots
    from inquire_ros.bench.active.report import format_report
    from inquire_ros.bench.active.tables import MEAN, build_coverage, build_tables

    tables, coverage = build_tables(results), build_coverage(results)
    write_csv(args.out / "raw.csv", results)
    (args.out / "tables.md").write_text(format_report(tables.values(), coverage), encoding="utf-8")
    draw_plots(results, args.out)
    if args.json:
        print_json(
            {
                "tables": {name: asdict(table) for name, table in tables.items()},
                "coverage": [asdict(row) for row in coverage],
            }
        )
    else:
        print(format_report(tables.values(), coverage, [MEAN]))
    note(f"Every column, the plots and the raw results are in {args.out}.")
