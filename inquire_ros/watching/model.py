"""What HB-IRL assumes before it watches: an MDP, and Dirichlet priors on who emits what."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from inquire_ros.watching.mdp import MDP, Array
from inquire_ros.watching.observations import ObservedFrame, check_frame

MAX_SOURCES = 256


@dataclass(frozen=True)
class Channel:
    """Symbols that one detector tells apart, such as the positions of a blue blob."""

    symbols: slice
    # The subject's eta that the detector gives every blob, whatever it looks like.
    eta_floor: float = 0.0
    # In a stream, data weigh at most this many times the subject's prior.
    trust: float = 1.0
    # The symbols are places, and the subject is in only one at a time.
    places: bool = False


@dataclass(frozen=True)
class Pace:
    """How steps spread over a stream that has no step marks."""

    # Mean seconds (S, A) that a step lasts.
    durations: Array
    # Weights (d,) of a subject who gets on with the job, but prefers no outcome to another.
    neutral_weights: Array


@dataclass(frozen=True)
class Model:
    """`alpha` (S, A, K) is the subject's prior over K symbols.

    `confounder_alpha` is (E, K), or None for flat priors on as many confounders as eta lists.
    With no `pace`, each frame is one step.
    """

    mdp: MDP
    alpha: Array
    confounder_alpha: Array | None = None
    channels: tuple[Channel, ...] = (Channel(slice(None)),)
    pace: Pace | None = None

    def __post_init__(self) -> None:
        pairs = (self.mdp.n_states, self.mdp.n_actions)
        if self.alpha.ndim != 3 or self.alpha.shape[:2] != pairs or not self.n_symbols:
            raise ValueError(
                f"alpha must have shape ({pairs[0]}, {pairs[1]}, symbols), not {self.alpha.shape}"
            )
        others = self.confounder_alpha
        if others is not None and (others.ndim != 2 or others.shape[1] != self.n_symbols):
            raise ValueError(
                f"confounder_alpha must have shape (confounders, {self.n_symbols}), "
                f"not {others.shape}"
            )
        for name, table in (("alpha", self.alpha), ("confounder_alpha", others)):
            if table is not None and not (np.isfinite(table) & (table > 0)).all():
                raise ValueError(f"{name} must be finite and above 0: add a little to any zeros")

    @property
    def n_symbols(self) -> int:
        return self.alpha.shape[2]

    def confounder_prior(self, confounders: int) -> Array:
        if self.confounder_alpha is None:
            return np.ones((confounders, self.n_symbols))
        return self.confounder_alpha

    def check(self, frame: ObservedFrame, sources: int | None = None) -> int | None:
        """Refuse a frame that does not fit. Returns the number of sources, once that is known."""
        check_frame(frame)
        if self.confounder_alpha is not None:
            sources = len(self.confounder_alpha) + 1
        for seen in frame.observations:
            if seen.symbol >= self.n_symbols:
                raise ValueError(
                    f"symbol {seen.symbol} is unknown: this task has 0 to {self.n_symbols - 1}"
                )
            sources = sources or len(seen.eta)
            if len(seen.eta) != sources:
                raise ValueError(
                    f"eta has {len(seen.eta)} entries and needs {sources}: the subject, then "
                    "each confounder"
                )
        if sources is not None and sources > MAX_SOURCES:
            raise ValueError(f"eta has {sources} entries, and the limit is {MAX_SOURCES}")
        return sources

    def checker(self) -> Callable[[ObservedFrame], None]:
        """`check` for the frames of one log in turn. With it, `read_log` names the bad line."""
        sources = None

        def check(frame: ObservedFrame) -> None:
            nonlocal sources
            sources = self.check(frame, sources)

        return check
