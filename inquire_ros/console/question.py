"""A query as the page shows it, and the page's reply as an answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from inquire_ros.console.scenes import Scene, Setting
from inquire_ros.learning import Answer, Query

_FIELDS = {
    "preference": "choice: 0 or 1",
    "binary": "good: true or false",
    "correction": "row or trajectory",
    "demonstration": "row or trajectory",
}


@dataclass(frozen=True)
class Question:
    query: Query
    scene: Scene
    setting: Setting
    shown: dict[str, Any]


def pose(query: Query, scene: Scene, setting: Setting) -> Question:
    """Work out all that the page draws. This runs the task's code."""
    shown = {
        "kind": query.kind,
        "scene": scene.name,
        "backdrop": scene.backdrop(setting),
        "options": [scene.view_row(setting, int(row)) for row in query.options],
    }
    return Question(query, scene, setting, shown)


def read_answer(question: Question, reply: Mapping[str, Any]) -> Answer:
    kind, features = question.query.kind, question.query.features
    if len(reply) == 1:
        ((field, value),) = reply.items()
        if field == "pass" and value is True:
            return None
        if (kind, field, type(value)) == ("binary", "good", bool):
            return value
        if (kind, field, type(value)) == ("preference", "choice", int) and value in (0, 1):
            return value
        if kind in ("correction", "demonstration"):
            if field == "row" and type(value) is int and 0 <= value < len(features):
                return features[value]
            if field == "trajectory":
                return question.scene.features(question.setting, value)
    raise ValueError(f"A {kind} question is answered with pass: true, or with {_FIELDS[kind]}.")
