"""Ask and learn in one process, with no ROS."""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from inquire_ros.learning.choice import choose_query
from inquire_ros.learning.ledger import Ledger
from inquire_ros.learning.queries import Answer, Array, Query, check_costs, check_kinds


class Learner(Ledger):
    """Learns the weights of a linear reward from the answers to questions that it chooses.

    `kinds` limits the kinds of question and `costs` prices them. The other options, such as
    `seed` and `journal`, are the Ledger's.
    """

    def __init__(
        self,
        n_features: int,
        *,
        kinds: Sequence[str] | None = None,
        costs: Mapping[str, float] | None = None,
        **options: Any,
    ) -> None:
        self.kinds = check_kinds(kinds)
        self.costs = check_costs(costs, self.kinds)
        super().__init__(n_features, **options)

    @property
    def weights(self) -> Array:
        """The estimate: a unit vector in the units of the features given."""
        return self.belief.weights

    @property
    def samples(self) -> Array:
        """(M, n_features) equally weighted draws from the belief."""
        return self.belief.samples

    def ask(self, features: ArrayLike, labels: Sequence[str] = ()) -> Query:
        """The best question about these (N, n_features) candidates."""
        return self.ask_among({"": features}, {"": labels})

    def ask_among(
        self, contexts: Mapping[str, Any], labels: Mapping[str, Sequence[str]] | None = None
    ) -> Query:
        """The best question about any of several states, each with its own candidates."""
        query = choose_query(
            self.belief,
            contexts,
            kinds=self.kinds,
            costs=self.costs,
            seed=self.header.seed,
            labels=labels,
        )
        self.register(query)
        return query

    def tell(self, query: Query, answer: Answer | Sequence[float]) -> None:
        """Learn from an answer, or from None for a pass."""
        if not isinstance(query, Query):
            raise ValueError(f"Expected a Query from ask, not {type(query).__name__}.")
        self.record(query.id, answer)
        _ = self.belief  # update now, so that the next ask does not pay for it
