"""`inquire report`: a journal as one HTML page, or as JSON."""

import argparse
from pathlib import Path

from inquire_ros.cli.output import note, print_json, track


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("journal", type=Path, help="the journal; it is only read")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        help="the page to write (default: beside the journal, or none with --json)",
    )


def run(args: argparse.Namespace) -> None:
    from inquire_ros.console.report import build_report, render_report
    from inquire_ros.learning import read_journal

    source = args.journal.expanduser()
    journal = read_journal(source)
    page = args.output or (None if args.json else source.with_suffix(".html"))
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The report is a web page, so its name must end in .html, not {page}.")
    if page and page.exists() and page.samefile(source):
        raise ValueError(f"{page} is the journal itself: give another --output.")
    report = build_report(journal, lambda events: track(events, "Reading", len(events)))
    if page:
        page.write_text(render_report(report), encoding="utf-8")
        (note if args.json else print)(f"Wrote {page}")
    if args.json:
        print_json(report)
