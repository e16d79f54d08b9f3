"""Ours and the baselines. Each turns a trial into counts of steps, which the same IRL reads."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from inquire_ros.bench.watching.gibbs import gibbs_sweeps
from inquire_ros.bench.watching.trials import Trial
from inquire_ros.watching.irl import fit_weights
from inquire_ros.watching.mdp import Array
from inquire_ros.watching.model import Model
from inquire_ros.watching.planning import inverse_learning_error
from inquire_ros.watching.sightings import Sightings, pack
from inquire_ros.watching.steps import expected_steps, restart_chances

GIBBS_SWEEPS = 100
# An alpha this large leaves O where it is.
CERTAIN = 1e6


def ours(trial: Trial) -> Array:
    return _counts(trial, trial.model, _seen(trial))


def gibbs(trial: Trial) -> Array:
    return next(islice(gibbs_counts(trial), GIBBS_SWEEPS - 1, None))


def gibbs_counts(trial: Trial) -> Iterator[Array]:
    rng = np.random.default_rng(0)
    return gibbs_sweeps(trial.model, _seen(trial), restart_chances(trial.frames), rng)


def ignoring_confounders(trial: Trial) -> Array:
    """Every observation is taken for the subject's."""
    seen = _seen(trial)
    return _counts(trial, trial.model, replace(seen, eta=np.ones((len(seen.eta), 1))))


def flat_priors(trial: Trial) -> Array:
    flat = replace(trial.model, alpha=np.ones_like(trial.model.alpha))
    return _counts(trial, flat, _seen(trial))


def true_observation_model(trial: Trial) -> Array:
    subject, others = (
        CERTAIN * each + 1e-6 for each in (trial.subject_emissions, trial.confounder_emissions)
    )
    return _counts(trial, Model(trial.model.mdp, subject, others), _seen(trial))


def true_trajectories(trial: Trial) -> Array:
    return trial.counts


METHODS: dict[str, Callable[[Trial], Array]] = {
    "ours": ours,
    "Gibbs sampler": gibbs,
    "ignoring confounders": ignoring_confounders,
    "flat priors": flat_priors,
    "true observation model": true_observation_model,
    "true trajectories": true_trajectories,
}


def score(method: Callable[[Trial], Array], trial: Trial) -> tuple[float, float]:
    """The ILE of the most probable weights, and the CPU seconds that it took to find them."""
    start = time.process_time()
    weights, _ = fit_weights(trial.model.mdp, method(trial))
    seconds = time.process_time() - start
    return inverse_learning_error(trial.model.mdp, trial.weights, weights), seconds


def _seen(trial: Trial) -> Sightings:
    return pack([[frame] for frame in trial.frames], len(trial.confounder_emissions) + 1)


def _counts(trial: Trial, model: Model, seen: Sightings) -> Array:
    return expected_steps(model, seen, restart_chances(trial.frames))[0]
