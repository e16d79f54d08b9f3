"""The curves behind the tables, and the mix of kinds over time."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from inquire_ros.bench.active.agents import (
    AGENTS,
    COPY,
    COPY_WITH_COSTS,
    COST_AWARE,
    DEFAULT,
    DEFAULT_WITH_COSTS,
)
from inquire_ros.bench.active.areas import cost_curve
from inquire_ros.bench.active.experiments import Results, select
from inquire_ros.bench.active.trial import COLUMNS, Step
from inquire_ros.learning import KINDS

DPI = 110
# The agents that choose among kinds stand out; the others keep matplotlib's colours, thinly.
_CHOOSERS = {
    COPY: ("black", "-"),
    COPY_WITH_COSTS: ("black", "--"),
    DEFAULT: ("crimson", "-"),
    DEFAULT_WITH_COSTS: ("crimson", "--"),
}
_OTHERS = dict(
    zip(
        [a for a in AGENTS if a not in _CHOOSERS], ("C0", "C1", "C2", "C4", "C9", "C7"), strict=True
    )
)


def draw_plots(results: Results, folder: Path) -> None:
    """Save each plot for which there are runs as a PNG file."""
    free = [agent for agent in AGENTS if agent not in COST_AWARE]
    distance = "distance to the true weights"
    figures = {
        "distance": _curves(results, "paper", free, _distances, "answers", distance),
        "performance": _curves(results, "paper", free, _performances, "answers", "performance"),
        "cost": _curves(results, "paper", list(AGENTS), cost_curve, "cost", distance),
        "mistakes": _curves(results, "mistakes", free, _distances, "answers, 10% wrong", distance),
        "kinds": _kinds(results),
    }
    for name, figure in figures.items():
        if figure is not None:
            figure.savefig(folder / f"{name}.png", dpi=DPI)


def _distances(steps: Sequence[Step]) -> list[float]:
    return [step.distance for step in steps]


def _performances(steps: Sequence[Step]) -> list[float]:
    return [step.performance for step in steps]


def _curves(
    results: Results,
    experiment: str,
    agents: Sequence[str],
    curve: Callable[[Sequence[Step]], ArrayLike],
    x_label: str,
    y_label: str,
) -> Figure | None:
    runs = {agent: found for agent in agents if (found := select(results, experiment, agent))}
    if not runs:
        return None
    figure = Figure(figsize=(13, 6.2))
    grid = figure.subplots(2, 4, sharex=True, sharey=True)
    panels = dict(zip((*COLUMNS, "mean of the columns"), grid.flat, strict=True))
    for agent, columns in runs.items():
        curves = {column: np.array([curve(s) for s in each]) for column, each in columns.items()}
        curves["mean of the columns"] = np.mean(list(curves.values()), axis=0)
        for name, values in curves.items():
            _draw_mean(panels[name], agent, values)
    for name, panel in panels.items():
        panel.set_title(_title(name), fontsize=10)
        panel.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        panel.grid(alpha=0.25)
    figure.supxlabel(f"{x_label} (shaded: one standard error)", fontsize=10)
    figure.supylabel(y_label, fontsize=10)
    _legend(figure, grid.flat[-1])
    return figure


def _draw_mean(panel: Axes, agent: str, curves: np.ndarray) -> None:
    """`curves` has a row for each run."""
    mean = curves.mean(axis=0)
    if agent not in _CHOOSERS:
        panel.plot(mean, color=_OTHERS[agent], linewidth=1, label=agent)
        return
    colour, dashes = _CHOOSERS[agent]
    panel.plot(mean, dashes, color=colour, linewidth=2, label=agent, zorder=3)
    error = curves.std(axis=0) / np.sqrt(max(len(curves) - 1, 1))
    panel.fill_between(range(len(mean)), mean - error, mean + error, color=colour, alpha=0.15, lw=0)


def _kinds(results: Results) -> Figure | None:
    runs = {agent: found for agent in _CHOOSERS if (found := select(results, "paper", agent))}
    if not runs:
        return None
    figure = Figure(figsize=(15, 1.1 + 1.8 * len(runs)))
    grid = figure.subplots(len(runs), len(COLUMNS), sharex=True, sharey=True, squeeze=False)
    for panels, (agent, columns) in zip(grid, runs.items(), strict=True):
        panels[0].set_ylabel(agent)
        for column, each in columns.items():
            panel = panels[COLUMNS.index(column)]
            _draw_mix(panel, each)
    for column, top in zip(COLUMNS, grid[0], strict=True):
        top.set_title(_title(column), fontsize=10)
    figure.supxlabel("query (bars: share of runs; an agent with costs stops at the budget)")
    _legend(figure, panel)
    return figure


def _draw_mix(panel: Axes, runs: list[list[Step]]) -> None:
    queries = np.arange(1, max(map(len, runs)))
    below = np.zeros(len(queries))
    for number, kind in enumerate(KINDS):
        asked = [step.query for steps in runs for step in steps if step.kind == kind]
        share = np.bincount(np.array(asked, int), minlength=len(queries) + 1)[1:] / len(runs)
        panel.bar(queries, share, width=1.0, bottom=below, color=f"C{number}", label=kind)
        below += share
    panel.xaxis.set_major_locator(MaxNLocator(4, integer=True))


def _title(column: str) -> str:
    return column.replace("_", " ").replace("/", ", ")


def _legend(figure: Figure, panel: Axes) -> None:
    handles, labels = panel.get_legend_handles_labels()
    figure.legend(
        handles, labels, loc="upper center", ncols=len(labels), frameon=False, fontsize=8.5
    )
    figure.set_layout_engine("constrained", rect=(0, 0, 1, 1 - 0.35 / figure.get_figheight()))
