"""A journal told again: the rule, how doubt fell, and every question with its answer."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from inquire_ros.learning import Belief, Event, JournalContents, Ledger, Query, rule_summary
from inquire_ros.learning.scaling import relative, unit
from inquire_ros.tasks.catalog import load_task
from inquire_ros.watching.summary import read_summary

# An answer contradicts the rest when it is more likely a slip than meant.
CONTRADICTS = 0.5
# Each point of the doubt curve costs an update of the belief.
_MOST_POINTS = 40


def build_report(
    journal: JournalContents, track: Callable[[Sequence[Event]], Iterable[Event]] = iter
) -> dict[str, Any]:
    """The report as JSON. It runs none of a user's code, whatever task the journal names."""
    names = journal.feature_names or tuple(f"feature {i + 1}" for i in range(journal.n_features))
    changes = [event for event in journal.events if event.type != "query"]
    ledger = Ledger(journal.n_features, seed=journal.seed, scale=journal.scale)
    stride = 1 + len(changes) // _MOST_POINTS
    doubt = [{"step": 0, "after": "start", "answers": 0, "degrees": _doubt(ledger.belief)}]
    told: list[dict[str, Any]] = []
    standing: dict[str, dict[str, Any]] = {}
    for step, event in enumerate(track(changes), 1):
        if event.query is None:
            ledger.set_watched(read_summary(event.watched or {}))
        elif event.type == "undo":
            ledger.undo(event.query.id)
            standing.pop(event.query.id)["undone"] = True
        else:
            ledger.register(event.query)
            ledger.record(event.query.id, event.answer)
            told.append({"number": len(told) + 1, "step": step} | _entry(event.query, event))
            standing[event.query.id] = told[-1]
        if step % stride == 0 or step == len(changes):
            point = {"step": step, "after": event.type, "answers": len(standing)}
            doubt.append(point | {"degrees": _doubt(ledger.belief)})
    for answered, chance in zip(ledger.answers, ledger.surprises(), strict=True):
        standing[answered.query.id] |= {"slip": chance, "contradicts": chance > CONTRADICTS}
    belief = ledger.belief
    return {
        "task": journal.task,
        **rule_summary(belief, names, _whole_rule(journal)),
        "influence": dict(zip(names, _influence(belief), strict=True)),
        "watched": ledger.watched is not None,
        "doubt": doubt,
        "answers": told,
        "contradictions": [entry["number"] for entry in told if entry["contradicts"]],
    }


def render_report(report: dict[str, Any]) -> str:
    """One HTML page that loads nothing and runs no script. All text in it is escaped."""
    import jinja2

    template = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(template).render(report)


def _entry(query: Query, event: Event) -> dict[str, Any]:
    def candidate(row: int) -> dict[str, Any]:
        label = query.labels[row] if query.labels else ""
        return {"row": int(row), "label": label, "features": query.features[row].tolist()}

    answer: Any = event.answer
    if isinstance(answer, np.ndarray):
        rows = np.flatnonzero((query.features == answer).all(axis=1))
        own = {"row": None, "label": "", "features": answer.tolist()}
        answer = candidate(rows[0]) if len(rows) else own
    return {
        "id": query.id,
        "time": event.time,
        "kind": query.kind,
        "context": query.context,
        "gain": query.gain,
        "options": [candidate(row) for row in query.options],
        "answer": answer,
        "undone": False,
        "slip": 0.0,
        "contradicts": False,
    }


def _whole_rule(journal: JournalContents) -> dict[str, Any]:
    """The contexts by which the rule can be called settled: those that never change."""
    if journal.task in ("onion", "gridworld"):
        task = load_task(journal.task)
        if task.feature_names == journal.feature_names:
            return {name: each.features for name, each in task.fixed_contexts().items()}
    asked = [event.query for event in journal.events if event.query]
    return {"": asked[-1].features} if asked and journal.task.lower().endswith(".csv") else {}


def _scaled(belief: Belief) -> Any:
    """The samples in units of each feature's scale, where millimetres compare with seconds."""
    return unit(belief.samples * relative(belief.scale)) if len(belief.scale) else belief.samples


def _doubt(belief: Belief) -> float:
    """The angle in degrees around the samples' mean that holds 90% of them."""
    samples = _scaled(belief)
    cosine = np.quantile(samples @ unit(samples.mean(axis=0)), 0.1)
    return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))


def _influence(belief: Belief) -> list[list[float]]:
    return np.quantile(_scaled(belief), [0.05, 0.5, 0.95], axis=0).T.tolist()
