"""Choose the context, the kind and the question with the most information for its cost."""

from collections.abc import Mapping, Sequence

import numpy as np

from inquire_ros.learning.belief import Belief
from inquire_ros.learning.gains import Gains
from inquire_ros.learning.passes import barred_options, chance_of_answer, digest
from inquire_ros.learning.queries import (
    Array,
    Query,
    check_contexts,
    check_costs,
    check_kinds,
    check_labels,
    check_seed,
)


def choose_query(
    belief: Belief,
    contexts: Mapping[str, Array],
    *,
    kinds: Sequence[str] | None = None,
    costs: Mapping[str, float] | None = None,
    seed: int = 0,
    labels: Mapping[str, Sequence[str]] | None = None,
    origin: str = "",
) -> Query:
    """The best question about any context. The same arguments give the same query and id."""
    contexts = check_contexts(contexts, belief.n_features)
    prices = check_costs(costs, check_kinds(kinds))
    seed = check_seed(seed)
    if labels is not None and not (isinstance(labels, Mapping) and set(labels) <= set(contexts)):
        raise ValueError("Labels must map the names of offered contexts to their labels.")
    names = {
        context: check_labels((labels or {}).get(context, ()), len(features))
        for context, features in contexts.items()
    }
    # When every question has been passed, the oldest passes are forgotten first.
    for forgotten in range(len(belief.passed) + 1):
        if best := _best(belief, contexts, prices, belief.passed[forgotten:]):
            context, kind, options, gain = best
            features = contexts[context]
            shown = np.array(options, dtype=np.int64)
            name = digest(
                seed, belief.revision, kind, context, origin, names[context], shown, features
            )
            return Query(
                name, kind, shown, gain, context, features, belief.revision, names[context], origin
            )
    raise ValueError("A preference needs at least two candidates.")


def _best(
    belief: Belief, contexts: Mapping[str, Array], costs: Mapping[str, float], passed: Sequence[str]
) -> tuple[str, str, list[int], float] | None:
    best, best_worth = None, -np.inf
    cheapest = min(costs.values())
    for context, features in contexts.items():
        gains = Gains(belief, features)
        for kind, cost in costs.items():
            rate = chance_of_answer(passed, kind) * (cheapest / cost)
            if kind in ("preference", "binary") and rate * np.log(2) <= best_worth:
                continue  # two answers cannot carry more than one bit
            options, gain = gains.best(kind, barred_options(passed, kind, context, features))
            if gain > -np.inf and rate * max(gain, 0.0) > best_worth:
                best_worth = rate * max(gain, 0.0)
                best = context, kind, options, max(gain, 0.0)
    return best
