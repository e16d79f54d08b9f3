"""Remember questions that were passed, so that the teacher is asked something else."""

import hashlib
from collections.abc import Sequence

import numpy as np

from inquire_ros.learning.queries import Answered, Array

_MEMORY = 20  # answers
_DISCOUNT = 0.6


def digest(*parts: object) -> str:
    """A short name for some arrays and plain values."""
    hasher = hashlib.sha256()
    for part in parts:
        is_array = isinstance(part, np.ndarray)
        hasher.update(np.ascontiguousarray(part).data if is_array else ascii(part).encode())
    return hasher.hexdigest()[:20]


def recent_passes(answers: Sequence[Answered]) -> tuple[str, ...]:
    """Keys, "kind:where:options", of recent passes whose kind has not been answered since."""
    passes: list[Answered] = []
    for answered in answers[-_MEMORY:]:
        if answered.answer is None:
            passes.append(answered)
        else:
            passes = [other for other in passes if other.query.kind != answered.query.kind]
    keys = []
    for answered in passes:
        query = answered.query
        # A demonstration shows no candidates, so fresh ones do not make it a new question.
        any_rows = query.kind == "demonstration" and answered is answers[-1]
        where = digest(query.context) if any_rows else digest(query.context, query.features)
        keys.append(f"{query.kind}:{where}:{','.join(map(str, query.options))}")
    return tuple(keys)


def barred_options(
    passed: Sequence[str], kind: str, context: str, features: Array
) -> list[tuple[int, ...]]:
    """The options of the passed questions of this kind about these candidates."""
    keys = [key.split(":") for key in passed if key.startswith(f"{kind}:")]
    here = (digest(context), digest(context, features)) if keys else ()
    return [
        tuple(int(row) for row in options.split(",") if row)
        for _, where, options in keys
        if where in here
    ]


def chance_of_answer(passed: Sequence[str], kind: str) -> float:
    """Falls with every recent pass on this kind: some teachers cannot give some kinds."""
    return _DISCOUNT ** sum(key.startswith(f"{kind}:") for key in passed)
