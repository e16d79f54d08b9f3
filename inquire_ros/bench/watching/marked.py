"""Experiments on trajectories with step marks."""

import time
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from inquire_ros.bench.watching.experiment import Experiment, Row, grouped
from inquire_ros.bench.watching.methods import METHODS, gibbs_counts, ours, score
from inquire_ros.bench.watching.trials import TRIALS, gridworld_trial
from inquire_ros.tasks.gridworld import Gridworld, ile
from inquire_ros.tasks.task_ledger import open_ledger, rule_of
from inquire_ros.watching.summary import Summary
from inquire_ros.watching.watcher import Watcher

TRAJECTORIES = (1, 2, 5, 10, 20)
CONFOUNDERS = (0, 1, 3, 9, 19)
USUAL_TRAJECTORIES = 10
USUAL_CONFOUNDERS = 9
CHECKED_SWEEPS = (5, 10, 20, 40, 80, 160)
# Mean ILEs this close count as equal.
EQUAL_ILE = 0.1


def baselines(seeds: Sequence[int]) -> Experiment:
    sizes = {(n, USUAL_CONFOUNDERS) for n in TRAJECTORIES}
    sizes |= {(USUAL_TRAJECTORIES, n) for n in CONFOUNDERS}
    cases = [(task, *size, seed) for task, size, seed in product(TRIALS, sorted(sizes), seeds)]
    return Experiment("Baselines", cases, _all_methods, _baseline_rows)


def corner(seeds: Sequence[int]) -> Experiment:
    cases = list(product((USUAL_TRAJECTORIES, 5), seeds))
    return Experiment("The gridworld's corner, through the belief", cases, _corner, _corner_rows)


def against_gibbs(seeds: Sequence[int]) -> Experiment:
    cases = list(product(TRIALS, seeds))
    return Experiment("The Gibbs sampler at equal ILE", cases, _race, _race_rows)


def _all_methods(task: str, trajectories: int, confounders: int, seed: int) -> list:
    trial = TRIALS[task](seed, trajectories, confounders)
    return [score(method, trial) for method in METHODS.values()]


def _baseline_rows(results: list[tuple[tuple, Any]]) -> list[Row]:
    return [
        {
            "task": task,
            "trajectories": trajectories,
            "confounders": confounders,
            "method": method,
            "mean ILE": float(iles.mean()),
            "standard error": float(iles.std() / np.sqrt(max(len(iles) - 1, 1))),
            "CPU s": float(np.median(seconds)),
        }
        for (task, trajectories, confounders), scores in grouped(results).items()
        for method, (iles, seconds) in zip(METHODS, np.transpose(scores, (1, 2, 0)), strict=True)
    ]


def _corner(trajectories: int, seed: int) -> tuple[float, ...]:
    """The path of `inquire watch`, and the same belief given the true trajectories."""
    trial = gridworld_trial(seed, trajectories, USUAL_CONFOUNDERS)
    start = time.process_time()
    watcher = Watcher(trial.model)
    for frame in trial.frames:
        watcher.add(frame)
    summary = watcher.fit()
    seconds = time.process_time() - start
    assert summary is not None
    weights, settled = _believe(summary)
    informed, _ = _believe(Summary(trial.model.mdp, trial.counts))
    right = weights.argmax() == trial.weights.argmax()
    return right, settled, ile(trial.weights, weights), ile(trial.weights, informed), seconds


def _believe(summary: Summary) -> tuple[np.ndarray, bool]:
    ledger = open_ledger(Gridworld())
    ledger.set_watched(summary)
    return ledger.belief.weights, rule_of(Gridworld(), ledger)["settled"]


def _corner_rows(results: list[tuple[tuple, Any]]) -> list[Row]:
    rows = []
    for (trajectories,), runs in grouped(results).items():
        right, settled, our_ile, informed_ile, seconds = np.transpose(runs)
        rows.append(
            {
                "trajectories": trajectories,
                "trials": len(runs),
                "right corner": int(right.sum()),
                "settled": int(settled.sum()),
                "settled wrongly": int(settled @ (1 - right)),
                "mean ILE": float(our_ile.mean()),
                "with true trajectories": float(informed_ile.mean()),
                "CPU s": float(np.median(seconds)),
            }
        )
    return rows


def _race(task: str, seed: int) -> list[tuple[float, float]]:
    """(ILE, seconds) of ours, then of the sampler after each checked number of sweeps."""
    trial = TRIALS[task](seed, USUAL_TRAJECTORIES, USUAL_CONFOUNDERS)
    scores = [score(ours, trial)]
    sweeps, spent = gibbs_counts(trial), 0.0
    for sweep in range(1, max(CHECKED_SWEEPS) + 1):
        start = time.process_time()
        counts = next(sweeps)
        spent += time.process_time() - start
        if sweep in CHECKED_SWEEPS:
            error, reading = score(lambda _, counts=counts: counts, trial)  # type: ignore[misc]
            scores.append((error, spent + reading))
    return scores


def _race_rows(results: list[tuple[tuple, Any]]) -> list[Row]:
    rows = []
    for (task,), runs in grouped(results).items():
        (our_ile, our_seconds), *sampled = np.mean(runs, axis=0).tolist()
        equal = [i for i, (error, _) in enumerate(sampled) if error <= our_ile + EQUAL_ILE]
        at = equal[0] if equal else -1
        rows.append(
            {
                "task": task,
                "our ILE": our_ile,
                "its ILE": sampled[at][0],
                "equal": bool(equal),
                "sweeps": CHECKED_SWEEPS[at],
                "its time / ours": sampled[at][1] / our_seconds,
            }
        )
    return rows
