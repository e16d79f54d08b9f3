"""Which agents meet which teachers, in which columns."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from inquire_ros.bench.active.agents import AGENTS, COPY, COST_AWARE, DEFAULT
from inquire_ros.bench.active.trial import BUDGET, COLUMNS, Sizes, Step, Trial, run_trial


@dataclass(frozen=True)
class Experiment:
    description: str
    agents: tuple[str, ...]
    teacher: str
    new_rewards: bool  # for each run; the paper keeps one true reward for each task


EXPERIMENTS = {
    "paper": Experiment("the paper's procedure", tuple(AGENTS), "oracle", False),
    "new_rewards": Experiment("a new true reward each run", (COPY, DEFAULT), "oracle", True),
    "mistakes": Experiment("10% outright mistakes", (COPY, DEFAULT), "mistaken", False),
    "noise": Experiment("a noisy teacher, new rewards", (DEFAULT,), "noisy", True),
}


@dataclass(frozen=True)
class Run:
    experiment: str
    agent: str
    trial: Trial


Results = dict[Run, list[Step]]


def plan_runs(
    seeds: range,
    sizes: Sizes,
    experiments: Collection[str] = tuple(EXPERIMENTS),
    agents: Collection[str] = tuple(AGENTS),
    columns: Collection[str] = COLUMNS,
) -> list[Run]:
    """Every run among the chosen experiments, agents and columns."""
    return [
        Run(name, agent, Trial(column, s, s if e.new_rewards else seeds[0], e.teacher, sizes))
        for name, e in EXPERIMENTS.items()
        for agent in e.agents
        for column in COLUMNS
        for s in seeds
        if name in experiments and agent in agents and column in columns
        if (agent, column) != ("demonstrations", "parameters/static")  # it has none (B.1)
    ]


def perform(run: Run) -> list[Step]:
    return run_trial(run.trial, AGENTS[run.agent], BUDGET if run.agent in COST_AWARE else np.inf)


def select(results: Results, experiment: str, agent: str) -> dict[str, list[list[Step]]]:
    """One agent's runs in each column that it has, in order of seed."""
    columns: dict[str, list[list[Step]]] = {column: [] for column in COLUMNS}
    for run in sorted(results, key=lambda run: run.trial.seed):
        if (run.experiment, run.agent) == (experiment, agent):
            columns[run.trial.column].append(results[run])
    return {column: runs for column, runs in columns.items() if runs}
