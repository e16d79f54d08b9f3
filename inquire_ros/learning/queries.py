"""Questions and answers, and the checks that everything from outside must pass."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

KINDS = ("demonstration", "preference", "correction", "binary")
OPTION_COUNTS = {"demonstration": 0, "preference": 2, "correction": 1, "binary": 1}

MAX_FEATURES = 256
MAX_CANDIDATES = 100_000
MAX_VALUES = 5_000_000
MAX_CONTEXTS = 256
MAX_MAGNITUDE = 1e100

Array: TypeAlias = NDArray[Any]
Answer: TypeAlias = int | bool | Array | None


@dataclass(frozen=True, eq=False)
class Query:
    """One question: `options` are the rows of `features` to show, `gain` is in nats."""

    id: str
    kind: str
    options: Array
    gain: float
    context: str
    features: Array
    revision: int
    labels: tuple[str, ...] = ()
    origin: str = ""


@dataclass(frozen=True, eq=False)
class Answered:
    """A question and what the teacher said. An answer of None is a pass."""

    query: Query
    answer: Answer


def is_whole(value: object) -> bool:
    """Whether this is an integer, and not a bool in disguise."""
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def check_numbers(values: object, what: str) -> Array:
    """A read-only float64 copy, so that the caller's later edits change nothing here."""
    try:
        given = np.asarray(values)
        if given.dtype.kind not in "biufO":
            raise TypeError(given.dtype)
        if given.size > MAX_VALUES:
            raise MemoryError
        numbers = np.array(given, dtype=np.float64, order="C")
    except MemoryError:
        raise ValueError(f"{what} must hold at most {MAX_VALUES:,} numbers.") from None
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{what} must be real numbers, in rows of equal length.") from None
    bad = ~(np.abs(numbers) <= MAX_MAGNITUDE)
    if bad.any():
        at = np.argwhere(bad)[0].tolist()
        raise ValueError(
            f"{what} must be finite and within ±{MAX_MAGNITUDE:g}, "
            f"but entry {at} is {numbers[tuple(at)]}."
        )
    numbers.flags.writeable = False
    return numbers


def check_features(features: object, n_features: int, context: str = "") -> Array:
    """The candidates of one context, as (N, n_features)."""
    what = f"The features of {context!r}" if context else "The features"
    rows = check_numbers(features, what)
    if rows.ndim != 2 or rows.shape[1] != n_features or not len(rows):
        raise ValueError(
            f"{what} must have one row of {n_features} numbers for each candidate, "
            f"but have shape {rows.shape}."
        )
    if len(rows) > MAX_CANDIDATES:
        raise ValueError(f"{what} have {len(rows):,} candidates; the limit is {MAX_CANDIDATES:,}.")
    return rows


def check_contexts(contexts: Mapping[str, Any], n_features: int) -> dict[str, Array]:
    """The candidates of every context on offer."""
    if not isinstance(contexts, Mapping) or not all(isinstance(name, str) for name in contexts):
        raise ValueError("Contexts must map names to the features of their candidates.")
    if not 1 <= len(contexts) <= MAX_CONTEXTS:
        raise ValueError(f"Offer from 1 to {MAX_CONTEXTS} contexts, not {len(contexts)}.")
    return {name: check_features(rows, n_features, name) for name, rows in contexts.items()}


def check_strings(texts: Sequence[str], what: str) -> tuple[str, ...]:
    """Several strings, and not the letters of one."""
    listed = isinstance(texts, Collection) and not isinstance(texts, str)
    if not listed or not all(isinstance(text, str) for text in texts):
        raise ValueError(f"{what} must be a list of strings.")
    return tuple(texts)


def check_labels(labels: Sequence[str], count: int) -> tuple[str, ...]:
    """No labels, or one for each of `count` candidates."""
    labels = check_strings(labels, "Labels")
    if len(labels) not in (0, count):
        raise ValueError(f"There are {len(labels)} labels for {count} candidates.")
    return labels


def check_kinds(kinds: Sequence[str] | None) -> tuple[str, ...]:
    """The kinds allowed, in the order of KINDS. None allows all."""
    if kinds is None:
        return KINDS
    if not check_strings(kinds, "Kinds"):
        raise ValueError(f"Kinds must be a list of one or more of {', '.join(KINDS)}.")
    for kind in kinds:
        if kind not in KINDS:
            raise ValueError(f"Unknown kind {kind!r}; choose from {', '.join(KINDS)}.")
    return tuple(kind for kind in KINDS if kind in kinds)


def check_costs(costs: Mapping[str, float] | None, kinds: Sequence[str]) -> dict[str, float]:
    """The cost of each kind allowed. Only their ratios matter; one left out costs 1."""
    if costs is not None and not isinstance(costs, Mapping):
        raise ValueError("Costs must map kinds of question to positive numbers.")
    if not costs:
        return dict.fromkeys(kinds, 1.0)
    check_kinds(list(costs))
    for kind, cost in costs.items():
        if isinstance(cost, bool) or not isinstance(cost, Real) or not 0 < float(cost) < math.inf:
            raise ValueError(f"The cost of {kind} must be a positive number, not {cost!r}.")
    return {kind: float(costs.get(kind, 1.0)) for kind in kinds}


def check_seed(seed: int) -> int:
    """A seed that NumPy accepts and JSON can hold."""
    if not is_whole(seed) or seed < 0:
        raise ValueError(f"The seed must be a whole number, zero or more, not {seed!r}.")
    return int(seed)


def check_query(query: Query, n_features: int) -> Query:
    """A private copy of a query, which may have been built by anyone."""
    if not isinstance(query, Query):
        raise ValueError(f"Expected a Query, not {type(query).__name__}.")
    if not all(isinstance(text, str) for text in (query.id, query.context, query.origin)):
        raise ValueError("A query's id, context and origin must be strings.")
    if not query.id:
        raise ValueError("A query needs an id.")
    check_kinds([query.kind])
    features = check_features(query.features, n_features, query.context)
    options, count = check_numbers(query.options, "The options"), OPTION_COUNTS[query.kind]
    if options.shape != (count,) or not all(o % 1 == 0 and 0 <= o < len(features) for o in options):
        raise ValueError(
            f"A {query.kind} query shows {count} of rows 0 to {len(features) - 1}, "
            f"not {options.tolist()}."
        )
    if not isinstance(query.gain, Real) or not math.isfinite(query.gain):
        raise ValueError(f"A query's gain must be a finite number, not {query.gain!r}.")
    if not is_whole(query.revision):
        raise ValueError(f"A query's revision must be a whole number, not {query.revision!r}.")
    return Query(
        query.id,
        query.kind,
        options.astype(np.int64),
        float(query.gain),
        query.context,
        features,
        int(query.revision),
        check_labels(query.labels, len(features)),
        query.origin,
    )


def check_answer(query: Query, answer: Any) -> Answer:
    """The answer in its plain form: int, bool, float64 vector or None."""
    if answer is None:
        return None
    if query.kind == "preference":
        if not is_whole(answer) or answer not in (0, 1):
            raise ValueError(
                f"A preference is answered with position 0 or 1 in the options, not {answer!r}."
            )
        return int(answer)
    if query.kind == "binary":
        if not isinstance(answer, bool | np.bool_):
            raise ValueError(f"A binary query is answered with True or False, not {answer!r}.")
        return bool(answer)
    features = check_numbers(answer, f"The features of a {query.kind}")
    if features.shape != query.features.shape[1:]:
        raise ValueError(
            f"A {query.kind} is answered with {query.features.shape[1]} features, "
            f"not with shape {features.shape}."
        )
    return features
