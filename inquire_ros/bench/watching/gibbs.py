"""A Gibbs sampler of the same model: the baseline that exact smoothing replaces."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from inquire_ros.watching.emissions import Emissions, dirichlet_mean
from inquire_ros.watching.irl import fit_weights
from inquire_ros.watching.mdp import Array
from inquire_ros.watching.model import Model
from inquire_ros.watching.sightings import Sightings
from inquire_ros.watching.smoother import Chain, filter_forward
from inquire_ros.watching.steps import best_rival, policy_chain, posterior_alpha, prior_emissions


def gibbs_sweeps(
    model: Model, seen: Sightings, restarts: Array, rng: np.random.Generator
) -> Iterator[Array]:
    """Counts (S, A) after each sweep, averaged over the later half of the sweeps so far.

    A sweep draws all sources, then whole trajectories at once, then O. The weights then take one
    step towards the averaged counts, as in Monte Carlo EM. They start where ours do.
    """
    mdp, table = model.mdp, seen.weights.tocoo()
    steps, columns = (np.repeat(each, table.data.astype(int)) for each in (table.row, table.col))
    symbols, eta = seen.symbols[columns], seen.eta[columns]
    emissions = prior_emissions(model, seen.confounders)
    weights, log_policy = best_rival(model, seen, restarts)
    sources = _draw(eta, rng)
    totals = [np.zeros(log_policy.size)]
    while True:
        ours = sources == 0
        by_step = _tally(steps[ours], symbols[ours], len(restarts), model.n_symbols)
        chain = policy_chain(mdp, log_policy, restarts)
        path = sample_path(chain, by_step @ np.log(emissions.subject.T), rng)
        counts = Emissions(
            _tally(path[steps[ours]], symbols[ours], log_policy.size, model.n_symbols),
            _tally(sources[~ours] - 1, symbols[~ours], seen.confounders, model.n_symbols),
        )
        alpha = posterior_alpha(model, counts)
        emissions = Emissions(
            *(
                dirichlet_mean(rng.standard_gamma(each) + 1e-100, model.channels)
                for each in (alpha.subject, alpha.confounders)
            )
        )
        subject = emissions.subject[path[steps], symbols]
        sources = _draw(eta * np.column_stack([subject, emissions.confounders.T[symbols]]), rng)
        totals.append(totals[-1] + np.bincount(path, minlength=log_policy.size))
        burnt = (len(totals) - 1) // 2
        mean = (totals[-1] - totals[burnt]).reshape(log_policy.shape) / (len(totals) - 1 - burnt)
        weights, log_policy = fit_weights(mdp, mean, weights, rounds=1)
        yield mean


def sample_path(chain: Chain, log_likelihood: Array, rng: np.random.Generator) -> NDArray[np.intp]:
    """One draw (T,) from the posterior, by filtering forwards and sampling backwards."""
    filtered, _, _ = filter_forward(chain, log_likelihood)
    path = np.empty(len(filtered), dtype=np.intp)
    chances = filtered[-1]
    for t, draw in reversed(list(enumerate(rng.random(len(filtered))))):
        cumulative = chances.cumsum()
        path[t] = h = cumulative.searchsorted(draw * cumulative[-1])
        restart = chain.restarts[t]
        arrival = (1 - restart) * chain.transition[:, h] + restart * chain.start[h]
        chances = filtered[t - 1] * arrival
    return path


def _draw(masses: Array, rng: np.random.Generator) -> NDArray[np.intp]:
    cumulative = masses.cumsum(axis=1)
    return (cumulative < rng.random((len(masses), 1)) * cumulative[:, -1:]).sum(axis=1)


def _tally(rows: NDArray[np.intp], columns: NDArray[np.intp], height: int, width: int) -> Array:
    counts = np.bincount(rows * width + columns, minlength=height * width)
    return counts.reshape(height, width).astype(float)
