"""Means over runs, with intervals and significance tests, beside the published values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from inquire_ros.bench.active import published
from inquire_ros.bench.active.agents import AGENTS, COPY, COPY_WITH_COSTS, COST_AWARE
from inquire_ros.bench.active.areas import cost_area, distance_area, performance_area
from inquire_ros.bench.active.experiments import EXPERIMENTS, Results, select
from inquire_ros.bench.active.trial import COLUMNS, Step

MEAN = "mean"
CONFIDENCE = 0.95
Measure = Callable[[Sequence[Step]], float]


@dataclass(frozen=True)
class Cell:
    mean: float
    margin: float | None  # half the 95% t interval over runs
    p: float | None  # of a two-sided paired t test against the table's reference agent
    published: float | None


@dataclass(frozen=True)
class Table:
    title: str
    reference: str
    decimals: int
    rows: dict[str, dict[str, Cell]]  # by agent, then by column or MEAN


@dataclass(frozen=True)
class Coverage:
    """How often the true weights lay inside an agent's 90% credible cap, after so many answers."""

    experiment: str
    agent: str
    answers: int
    runs: int
    inside: int
    interval: tuple[float, float]  # Wilson's, at 95%
    by_column: dict[str, int]


def build_tables(results: Results) -> dict[str, Table]:
    """Every table for which there are runs."""
    last = next(iter(results)).trial.sizes.queries
    half = last // 2
    free = [agent for agent in AGENTS if agent not in COST_AWARE]

    def table(
        title: str,
        measure: Measure,
        experiment: str = "paper",
        printed: Mapping[str, published.Row] | None = None,
        decimals: int = 2,
    ) -> Table:
        agents, reference = (AGENTS, COPY_WITH_COSTS) if measure is cost_area else (free, COPY)
        values = {agent: _values(results, experiment, agent, measure) for agent in agents}
        rows = {
            agent: _row(own, values[reference], (printed or {}).get(agent, ()))
            for agent, own in values.items()
            if own
        }
        return Table(
            f"{title}, with {EXPERIMENTS[experiment].description}", reference, decimals, rows
        )

    def distance_at(answer: int, experiment: str = "paper") -> Table:
        title = f"Distance at answer {answer}"
        return table(title, lambda steps: steps[answer].distance, experiment, decimals=3)

    tables = {
        "distance": table("Distance AUC (Figure 8)", distance_area, printed=published.DISTANCE),
        "performance": table(
            "Performance AUC (Figure 10)", performance_area, printed=published.PERFORMANCE
        ),
        "cost": table("Cost AUC (Figure 12)", cost_area, printed=published.COST, decimals=1),
        "halfway": distance_at(half),
        "last": distance_at(last),
        "new_rewards": table("Distance AUC", distance_area, "new_rewards"),
        "mistakes": distance_at(last, "mistakes"),
        "noise": table("Distance AUC", distance_area, "noise"),
    }
    return {name: each for name, each in tables.items() if each.rows}


def build_coverage(results: Results) -> list[Coverage]:
    """Only where rewards are drawn anew: one fixed reward says little about honest doubt."""
    last = next(iter(results)).trial.sizes.queries
    found = []
    for name, experiment in EXPERIMENTS.items():
        for agent in experiment.agents if experiment.new_rewards else ():
            columns = select(results, name, agent)
            runs = sum(map(len, columns.values()))
            for answers in sorted({last // 4, last // 2, last} - {0}) if runs else ():
                by_column = {
                    column: sum(steps[answers].distance <= steps[answers].cap for steps in each)
                    for column, each in columns.items()
                }
                inside = sum(by_column.values())
                low, high = stats.binomtest(inside, runs).proportion_ci(CONFIDENCE, "wilson")
                interval = float(low), float(high)
                found.append(Coverage(name, agent, answers, runs, inside, interval, by_column))
    return found


def _values(
    results: Results, experiment: str, agent: str, measure: Measure
) -> dict[str, NDArray[np.float64]]:
    columns = select(results, experiment, agent)
    return {
        column: np.array([measure(steps) for steps in runs]) for column, runs in columns.items()
    }


def _row(
    own: Mapping[str, NDArray[np.float64]],
    reference: Mapping[str, NDArray[np.float64]],
    printed: published.Row,
) -> dict[str, Cell]:
    known = dict(zip((*COLUMNS, MEAN), printed, strict=False))
    if any(known.get(column) and column not in own for column in COLUMNS):
        del known[MEAN]  # it is a mean over other columns than ours
    row = {}
    for name, columns in ({column: [column] for column in own} | {MEAN: list(own)}).items():
        values = np.mean([own[column] for column in columns], axis=0)
        p = None
        if all(column in reference for column in columns):
            p = _paired_p(values - np.mean([reference[column] for column in columns], axis=0))
        row[name] = Cell(float(values.mean()), _margin(values), p, known.get(name))
    return row


def _margin(values: NDArray[np.float64]) -> float | None:
    if len(values) < 2:
        return None
    return float(stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1) * stats.sem(values))


def _paired_p(differences: NDArray[np.float64]) -> float | None:
    return float(stats.ttest_1samp(differences, 0.0).pvalue) if np.ptp(differences) else None
