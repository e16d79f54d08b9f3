"""HB-IRL where each frame is one step: EM over trajectories, sources, O and the reward."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inquire_ros.watching.emissions import (
    Emissions,
    dirichlet_mean,
    expected_symbols,
    step_log_likelihood,
)
from inquire_ros.watching.irl import feature_ranges, fit_weights
from inquire_ros.watching.mdp import MDP, Array
from inquire_ros.watching.model import Model
from inquire_ros.watching.observations import ObservedFrame
from inquire_ros.watching.planning import soft_log_policy
from inquire_ros.watching.sightings import Sightings
from inquire_ros.watching.smoother import Chain, log_evidence, smooth

MAX_ROUNDS = 30
# EM stops when a round gains less than this many nats a step.
TOLERANCE = 4e-3
# The chance of a new trajectory at each step of a log that has no episode marks.
UNMARKED_RESTART = 0.05
# What a feature is worth to a rival subject who cares for it.
RIVAL_REWARD = 8.0
# Nats that fitting the weights can gain by chance, and that are therefore not evidence.
CHANCE_GAIN = 3.0
# Nats by which a purposeful subject must win before a window counts at all.
MARGIN = 1.0
MAX_DENSE_PAIRS = 300


@dataclass(frozen=True)
class StepFit:
    """The most probable weights, the expected steps (S, A) under them, and the learned O."""

    weights: Array
    counts: Array
    emissions: Emissions


def restart_chances(frames: Sequence[ObservedFrame]) -> Array:
    """(T,): 1 where the episode changes or time jumps back."""
    chances = np.ones(len(frames))
    for t in range(1, len(frames)):
        before, now = frames[t - 1], frames[t]
        if now.episode == before.episode and now.stamp >= before.stamp:
            chances[t] = UNMARKED_RESTART if now.episode is None else 0.0
    return chances


def policy_chain(mdp: MDP, log_policy: Array, restarts: Array) -> Chain:
    """The chain over (state, action) pairs that a subject with this policy follows."""
    from scipy.sparse import csr_matrix

    policy = np.exp(log_policy)
    start = (mdp.start[:, None] * policy).ravel()
    onward = mdp.transitions.reshape(policy.size, mdp.n_states)
    if policy.size <= MAX_DENSE_PAIRS:
        return Chain((onward[:, :, None] * policy).reshape(policy.size, -1), start, restarts)
    pairs = np.arange(policy.size)
    choose = csr_matrix((policy.ravel(), (pairs // mdp.n_actions, pairs)))
    return Chain(csr_matrix(onward) @ choose, start, restarts)


def prior_emissions(model: Model, confounders: int) -> Emissions:
    return Emissions(
        dirichlet_mean(model.alpha.reshape(-1, model.n_symbols), model.channels),
        dirichlet_mean(model.confounder_prior(confounders), model.channels),
    )


def posterior_alpha(model: Model, symbols: Emissions) -> Emissions:
    """The Dirichlet parameters after these counts of symbols."""
    return Emissions(
        model.alpha.reshape(-1, model.n_symbols) + symbols.subject,
        model.confounder_prior(len(symbols.confounders)) + symbols.confounders,
    )


def best_rival(model: Model, seen: Sightings, restarts: Array) -> tuple[Array, Array]:
    """The weights and log policy of the rival that does best under the priors' O."""
    rivals = _rivals(model.mdp)
    log_policies = soft_log_policy(model.mdp, rivals)
    log_likelihood = step_log_likelihood(seen, prior_emissions(model, seen.confounders))
    best = _evidences(model.mdp, log_policies, restarts, log_likelihood).argmax()
    return rivals[best], log_policies[best]


def fit_steps(model: Model, seen: Sightings, restarts: Array) -> StepFit:
    """Run EM from the best rival."""
    mdp = model.mdp
    emissions = prior_emissions(model, seen.confounders)
    weights, log_policy = best_rival(model, seen, restarts)
    previous = -np.inf
    for _ in range(MAX_ROUNDS):
        chain = policy_chain(mdp, log_policy, restarts)
        posterior, evidence = smooth(chain, step_log_likelihood(seen, emissions))
        counts = posterior.sum(axis=0).reshape(log_policy.shape)
        alpha = posterior_alpha(model, expected_symbols(seen, emissions, posterior))
        emissions = Emissions(
            dirichlet_mean(alpha.subject, model.channels),
            dirichlet_mean(alpha.confounders, model.channels),
        )
        weights, log_policy = fit_weights(mdp, counts, weights, rounds=2)
        if evidence - previous < TOLERANCE * len(restarts):
            break
        previous = evidence
    return StepFit(weights, counts, emissions)


def expected_steps(model: Model, seen: Sightings, restarts: Array) -> tuple[Array, float]:
    """Expected counts (S, A), and the share of them (0 to 1) that the observations bear out.

    Expected counts read as if the steps had been seen, even where they only echo the fitted
    policy. So they are averaged over the fit and its rivals, each by its probability. They may
    then favour a purposeful subject only by as much as the observations do, whether against an
    aimless subject or against none.
    """
    mdp = model.mdp
    fit = fit_steps(model, seen, restarts)
    log_policies = soft_log_policy(mdp, np.vstack([_rivals(mdp), fit.weights]))
    # The subject's learned O is fitted to the winner, so the contest uses the prior's.
    fair = Emissions(prior_emissions(model, 0).subject, fit.emissions.confounders)
    log_likelihood = step_log_likelihood(seen, fair)
    evidences = _evidences(mdp, log_policies, restarts, log_likelihood)
    evidences[-1] -= CHANCE_GAIN
    chances = np.exp(evidences - evidences.max())
    chances[chances < 1e-3] = 0
    chances /= chances.sum()
    counts = chances[-1] * fit.counts
    for rival in np.flatnonzero(chances[:-1]):
        posterior, _ = smooth(policy_chain(mdp, log_policies[rival], restarts), log_likelihood)
        counts += chances[rival] * posterior.sum(axis=0).reshape(counts.shape)
    no_purpose = max(evidences[0], _evidence_without_subject(model, seen))
    shown = evidences.max() - no_purpose - MARGIN
    if shown <= 0:
        return counts, 0.0
    claimed = (counts * (fit_weights(mdp, counts, fit.weights)[1] - log_policies[0])).sum()
    return counts, float(shown / max(claimed, shown))


def _rivals(mdp: MDP) -> Array:
    """An aimless subject, one who cares for every feature, then one for each feature alone."""
    keen = RIVAL_REWARD / feature_ranges(mdp)
    return np.vstack([np.zeros(mdp.n_features), keen, np.diag(keen)])


def _evidences(mdp: MDP, log_policies: Array, restarts: Array, log_likelihood: Array) -> Array:
    return np.array(
        [log_evidence(policy_chain(mdp, each, restarts), log_likelihood) for each in log_policies]
    )


def _evidence_without_subject(model: Model, seen: Sightings) -> float:
    """log p(observations) if whatever seemed to be the subject was one of the confounders."""
    prior = model.confounder_prior(seen.confounders)
    confounders = dirichlet_mean(prior, model.channels)
    always = np.ones((seen.weights.shape[0], 1))
    for _ in range(10):
        anyone = dirichlet_mean(confounders.sum(axis=0, keepdims=True) + 1e-9, model.channels)
        emissions = Emissions(anyone, confounders)
        counts = expected_symbols(seen, emissions, always).confounders
        confounders = dirichlet_mean(prior + counts, model.channels)
    return float(step_log_likelihood(seen, emissions).sum())
