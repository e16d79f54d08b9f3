"""The tables as Markdown that also reads well in a terminal."""

from collections.abc import Iterable, Sequence

from inquire_ros.bench.active.experiments import EXPERIMENTS
from inquire_ros.bench.active.tables import MEAN, Cell, Coverage, Table
from inquire_ros.bench.active.trial import COLUMNS

KEY = (
    "Each cell is the mean over runs and its 95% interval, then the published value in brackets.\n"
    "Stars mark a difference from the reference agent in a paired t test: "
    "* p < 0.05, ** p < 0.01, *** p < 0.001."
)


def format_report(
    tables: Iterable[Table], coverage: Sequence[Coverage], columns: Sequence[str] = (*COLUMNS, MEAN)
) -> str:
    """All the tables, in the given columns."""
    parts = [KEY]
    for table in tables:
        shown = [c for c in columns if any(c in row for row in table.rows.values())]
        body = [
            [agent, *(_cell(row[c], table.decimals) if c in row else "n/a" for c in shown)]
            for agent, row in table.rows.items()
        ]
        parts += [f"## {table.title}", _grid([f"agent (against {table.reference})", *shown], body)]
    if coverage:
        heads = ["with", "agent", "answers", "runs", "inside", "95% interval"]
        parts += ["## True weights inside the 90% cap", _grid(heads, list(map(_covered, coverage)))]
    return "\n\n".join(parts) + "\n"


def _cell(cell: Cell, decimals: int) -> str:
    text = f"{cell.mean:.{decimals}f}"
    if cell.margin is not None:
        text += f" ± {cell.margin:.{decimals}f}"
    if cell.p is not None:
        text += "*" * sum(cell.p < level for level in (0.05, 0.01, 0.001))
    return text if cell.published is None else f"{text} [{cell.published:.2f}]"


def _covered(row: Coverage) -> list[str]:
    low, high = row.interval
    figures = [str(row.answers), str(row.runs), f"{row.inside / row.runs:.0%}"]
    return [EXPERIMENTS[row.experiment].description, row.agent, *figures, f"{low:.0%}-{high:.0%}"]


def _grid(heads: list[str], body: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(heads, *body, strict=True)]
    lines = [heads, ["-" * width for width in widths], *body]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)
