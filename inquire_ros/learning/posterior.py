"""The one posterior over weights, from answers and from what was watched."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from inquire_ros.learning.clues import Clue, read_clue
from inquire_ros.learning.likelihood import Likelihood
from inquire_ros.learning.prior import prior_for
from inquire_ros.learning.queries import Answered, Array
from inquire_ros.learning.sampler import temper
from inquire_ros.learning.scaling import measure_scale, relative, unit

PARTICLES = 768
_IMPOSSIBLE = -1e12
_UNDO_DEPTH = 8  # posteriors kept, so that undo brings back the very same one
_STEPS = 7  # Metropolis steps after each of the first answers
_EARLY = 40
_EARLY_TRAJECTORIES = 14  # demonstrations and corrections, which cost the most to score
# A backlog beyond this many answers is taken in larger helpings, or resuming would be quadratic.
_ONE_BY_ONE = 200


class Evidence(Protocol):
    """Anything besides answers that bears on the weights."""

    def log_likelihood(self, rewards: Array) -> Array:
        """(M,) for (M, d) unit directions in the task's units, times the watching rationality."""

    def to_record(self) -> dict[str, Any]:
        """A form that JSON can hold."""


@dataclass(frozen=True, eq=False)
class Posterior:
    """Particles, and the evidence that they stand for."""

    answers: tuple[Answered, ...]
    clues: tuple[Clue | None, ...]  # one for each answer
    watched: Evidence | None
    scale: Array
    points: Array  # the sampler's coordinates: a direction, then the watching rationality's

    @property
    def spreads(self) -> Array:
        """Weights in the features' units, times these, are over standardised features."""
        return relative(self.scale) if len(self.scale) else np.ones(self.points.shape[1] - 1)

    def particles(self, seed: int) -> Array:
        """The rows of a Belief."""
        directions, rng = self.points[:, :-1], np.random.default_rng([seed, len(self.answers), 1])
        traits = Likelihood(self.clues).draw_traits(directions, rng)
        watching = _watching_rationality(self.points[:, -1])
        return np.hstack([unit(directions / self.spreads), traits, watching])

    def chances_of_mistake(self) -> dict[Answered, float]:
        """For each answer, the chance that it was not meant."""
        chances = Likelihood(self.clues).chances_of_mistake(self.points[:, :-1])
        return dict(zip(self.answers, chances.tolist(), strict=True))


class Inference:
    """Brings the posterior up to date, from the nearest one that it has already worked out.

    Answers are always taken in their order, even on resuming. Each was chosen to halve the belief
    of its time, and taking them all at once would miss the narrow region that they lead to.
    """

    def __init__(self, n_features: int, scale: Array, seed: int) -> None:
        self._n_features, self._scale, self._seed = n_features, scale, seed
        self._recent: deque[Posterior] = deque(maxlen=_UNDO_DEPTH)
        self._unwatched: Posterior | None = None  # where each refit of the watching starts

    def posterior(self, answers: Sequence[Answered], watched: Evidence | None) -> Posterior:
        """The posterior after these answers and this watching."""
        told = tuple(answered for answered in answers if answered.answer is not None)
        scale = self._scale
        if not len(scale):
            scale = np.ones(self._n_features) if watched is not None else _first_scale(told)
        usable = [
            known
            for known in (*self._recent, self._unwatched)
            if known
            and (known.watched is None or known.watched is watched)
            and known.answers == told[: len(known.answers)]
            and np.array_equal(known.scale, scale)
        ]
        now = max(usable, key=lambda p: (p.watched is watched, len(p.answers)), default=None)
        now = now or self._prior(scale)
        while (count := len(now.answers)) < len(told):
            batch = told[count : count + (1 if count < _ONE_BY_ONE else count // 10)]
            now = self._advance(now, batch, now.watched)
        if now.watched is None:
            self._unwatched = now
        return now if now.watched is watched else self._advance(now, (), watched)

    def _prior(self, scale: Array) -> Posterior:
        rng = np.random.default_rng(self._seed)
        prior = prior_for(relative(scale) if len(scale) else np.ones(self._n_features))
        points = np.column_stack([prior.draw(PARTICLES, rng), rng.standard_normal(PARTICLES)])
        return Posterior((), (), None, scale, points)

    def _advance(
        self, start: Posterior, more: tuple[Answered, ...], watched: Evidence | None
    ) -> Posterior:
        """Add answers, or the watching term, to a posterior."""
        scale, spreads, answers = start.scale, start.spreads, start.answers + more
        fresh = tuple(read_clue(answered, scale) if len(scale) else None for answered in more)
        prior, likelihood = prior_for(spreads), Likelihood(start.clues + fresh)

        def densities(points: Array) -> tuple[Array, Array]:
            directions, watching = points[:, :-1], points[:, -1]
            base = prior.log_density(directions) - watching**2 / 2
            before, after = likelihood.before_and_after(directions, len(start.clues))
            if watched is not None:
                rewards = unit(directions / spreads) * _watching_rationality(watching)
                seen = np.fmax(watched.log_likelihood(rewards), _IMPOSSIBLE)
                before, after = before + (seen if start.watched is watched else 0), after + seen
            return base + before, base + after

        points = start.points
        if any(fresh) or watched is not start.watched:
            steps = _steps_after(answers) if more else _STEPS
            rng = np.random.default_rng([self._seed, len(answers), 2])
            points = temper(points, densities, rng, steps)
        self._recent.append(Posterior(answers, start.clues + fresh, watched, scale, points))
        return self._recent[-1]


def _steps_after(answers: Sequence[Answered]) -> int:
    """A step costs more with every answer, so late answers get fewer: the wait stays level."""
    trajectories = sum(isinstance(answered.answer, np.ndarray) for answered in answers)
    load = max(1, len(answers) / _EARLY, trajectories / _EARLY_TRAJECTORIES)
    return max(2, round(_STEPS / load))


def _watching_rationality(normal: Array) -> Array:
    """Log-normal about 10, with 95% of it between 1 and 100."""
    return 10 ** (1 + np.clip(normal, -4, 4)[:, None] / 2)


def _first_scale(answers: Sequence[Answered]) -> Array:
    """The spread of the first candidates that differ from each other, or from the answer."""
    for answered in answers:
        rows = answered.query.features
        scale = measure_scale(rows)
        if not len(scale) and isinstance(answered.answer, np.ndarray):
            scale = measure_scale(np.stack([rows[0], answered.answer]))
        if len(scale):
            return scale
    return np.empty(0)
