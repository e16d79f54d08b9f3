"""A folder of results: a file for each finished run, so that an interrupted benchmark resumes."""

import csv
import json
from dataclasses import asdict, astuple, fields
from pathlib import Path

from inquire_ros.bench.active.experiments import Results, Run
from inquire_ros.bench.active.trial import Step


def save_run(folder: Path, run: Run, steps: list[Step]) -> None:
    path = _path(folder, run)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps([asdict(step) for step in steps]))
    partial.replace(path)


def load_runs(folder: Path, runs: list[Run]) -> Results:
    """Those of the runs that have been finished."""
    results = {}
    for run in runs:
        path = _path(folder, run)
        if path.exists():
            try:
                results[run] = [Step(**step) for step in json.loads(path.read_text())]
            except (TypeError, ValueError) as error:
                raise ValueError(f"{path} is damaged: delete it to repeat that run.") from error
    return results


def write_csv(path: Path, results: Results) -> None:
    """A row for each query of each run."""
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        heads = ["experiment", "agent", "column", "teacher", "seed", "reward_seed"]
        writer.writerow(heads + [field.name for field in fields(Step)])
        for run, steps in results.items():
            t = run.trial
            known = (run.experiment, run.agent, t.column, t.teacher, t.seed, t.reward_seed)
            writer.writerows(known + astuple(step) for step in steps)


def _path(folder: Path, run: Run) -> Path:
    """Every setting is in the name, so that a run is never taken for one with other settings."""
    trial = run.trial
    settings = (*trial.column.split("/"), trial.seed, trial.reward_seed, *astuple(trial.sizes))
    return folder / "runs" / run.agent / run.experiment / f"{'-'.join(map(str, settings))}.json"
