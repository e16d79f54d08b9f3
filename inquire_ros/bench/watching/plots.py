"""The baselines' ILE and time, against the number of trajectories and of confounders."""

from pathlib import Path

from matplotlib.figure import Figure

from inquire_ros.bench.watching.experiment import Row
from inquire_ros.bench.watching.marked import USUAL_CONFOUNDERS, USUAL_TRAJECTORIES
from inquire_ros.bench.watching.methods import METHODS
from inquire_ros.bench.watching.trials import TRIALS

HELD = {
    "trajectories": ("confounders", USUAL_CONFOUNDERS),
    "confounders": ("trajectories", USUAL_TRAJECTORIES),
}
MARKERS = "osv^Dx"


def save_plots(rows: list[Row], folder: Path) -> list[Path]:
    paths = []
    for name, measure in (("ile", "mean ILE"), ("time", "CPU s")):
        paths.append(folder / f"watching-{name}.png")
        _figure(rows, measure).savefig(paths[-1], dpi=100)
    return paths


def _figure(rows: list[Row], measure: str) -> Figure:
    figure = Figure(figsize=(9, 6.5))
    for task, panels in zip(TRIALS, figure.subplots(2, 2, sharey="row"), strict=True):
        for (varied, (held, value)), axes in zip(HELD.items(), panels, strict=True):
            for method, marker in zip(METHODS, MARKERS, strict=True):
                line = [
                    r for r in rows if (r["task"], r["method"], r[held]) == (task, method, value)
                ]
                places = range(len(line))
                heights = [row[measure] for row in line]
                width = 3 if method == "ours" else 1.2
                axes.plot(places, heights, marker=marker, linewidth=width, label=method)
            axes.set_xticks(places, [row[varied] for row in line])
            axes.set(title=f"{task}, {value} {held}", xlabel=varied, ylabel=measure)
            if measure == "mean ILE":
                axes.set_yscale("symlog", linthresh=1)
            else:
                axes.set_yscale("log")
            axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="lower center", ncol=3)
    figure.tight_layout(rect=(0, 0.08, 1, 1))
    return figure
