"""The one posterior over weights, from answers and from what was watched."""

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
    particles: Array  # as in Belief


def infer(
    answers: Sequence[Answered],
    watched: Evidence | None,
    *,
    n_features: int,
    scale: Array,
    seed: int,
    start: Posterior | None = None,
) -> Posterior:
    """Sample the posterior. It carries on from `start` if the evidence only adds answers to it."""
    answers = tuple(answered for answered in answers if answered.answer is not None)
    if not len(scale):
        scale = np.ones(n_features) if watched is not None else _first_scale(answers)
    spreads = relative(scale) if len(scale) else np.ones(n_features)
    prior = prior_for(spreads)

    clues: list[Clue | None] = []
    if start and np.array_equal(start.scale, scale):
        read = dict(zip(start.answers, start.clues, strict=True))
        if start.watched is not watched or answers[: len(start.answers)] != start.answers:
            start = None
    else:
        start, read = None, {}
    if start and len(answers) == len(start.answers):
        return start
    for answered in answers:
        fresh = answered not in read and len(scale)
        clues.append(read_clue(answered, scale) if fresh else read.get(answered))
    likelihood = Likelihood([clue for clue in clues if clue])
    known = sum(clue is not None for clue in start.clues) if start else 0

    def densities(points: Array) -> tuple[Array, Array]:
        directions, watching = points[:, :-1], points[:, -1]
        base = prior.log_density(directions) - watching**2 / 2
        before, after = likelihood.before_and_after(directions, known)
        if watched is not None:
            rewards = unit(directions / spreads) * _watching_rationality(watching)
            seen = np.nan_to_num(watched.log_likelihood(rewards), nan=_IMPOSSIBLE)
            seen = np.maximum(seen, _IMPOSSIBLE)
            before, after = before + (seen if start else 0), after + seen
        return base + before, base + after

    rng = np.random.default_rng([seed, len(answers)])
    if start:
        points = start.points
    else:
        points = np.column_stack([prior.draw(PARTICLES, rng), rng.standard_normal(PARTICLES)])
    if watched is not None or any(clues):
        points = temper(points, densities, rng)
    particles = np.hstack(
        [
            unit(points[:, :-1] / spreads),
            likelihood.draw_traits(points[:, :-1], rng),
            _watching_rationality(points[:, -1]),
        ]
    )
    particles.flags.writeable = False
    return Posterior(answers, tuple(clues), watched, scale, points, particles)


def chances_of_mistake(posterior: Posterior) -> dict[str, float]:
    """For the id of each answer that says anything, the chance that it was not meant."""
    pairs = [(a, clue) for a, clue in zip(posterior.answers, posterior.clues, strict=True) if clue]
    chances = Likelihood([clue for _, clue in pairs]).chances_of_mistake(posterior.points[:, :-1])
    return {a.query.id: float(chance) for (a, _), chance in zip(pairs, chances, strict=True)}


def _watching_rationality(normal: Array) -> Array:
    """Log-normal about 10, with 95% of it between 1 and 100."""
    return 10 ** (1 + np.clip(normal, -4, 4)[:, None] / 2)


def _first_scale(answers: Sequence[Answered]) -> Array:
    """The spread of the first candidates that differ from each other, or from the answer."""
    for answered in answers:
        rows = answered.query.features
        scale = measure_scale([rows])
        if not len(scale) and isinstance(answered.answer, np.ndarray):
            scale = measure_scale([np.stack([rows[0], answered.answer])])
        if len(scale):
            return scale
    return np.empty(0)
