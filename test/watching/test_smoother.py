from itertools import product

import numpy as np
import pytest

from inquire_ros.watching import steps
from inquire_ros.watching.emissions import Emissions, expected_symbols, step_log_likelihood
from inquire_ros.watching.gridworld import gridworld_mdp
from inquire_ros.watching.observations import Observation, ObservedFrame
from inquire_ros.watching.planning import soft_log_policy
from inquire_ros.watching.sightings import pack
from inquire_ros.watching.smoother import Chain, smooth


@pytest.mark.parametrize("restarts", [(1, 0, 0), (1, 1, 0), (1, 0.3, 0.3)])
def test_against_enumerating_every_trajectory_and_source(restarts):
    rng = np.random.default_rng(0)
    chain = Chain(rng.dirichlet([1] * 3, 3), rng.dirichlet([1] * 3), np.array(restarts))
    emissions = Emissions(rng.dirichlet([1] * 2, 3), rng.dirichlet([1] * 2, 2))
    seen = [
        (t, Observation(k, tuple(rng.dirichlet([1] * 3))))
        for t, k in zip((0, 0, 2, 2), (0, 1, 1, 1), strict=True)
    ]
    seen.append(seen[-1])

    total, hidden, symbols = 0.0, np.zeros((3, 3)), np.zeros((5, 2))
    for path, sources in product(product(range(3), repeat=3), product(range(3), repeat=len(seen))):
        chance = chain.start[path[0]]
        for t in (1, 2):
            moved = chain.transition[path[t - 1], path[t]]
            chance *= (1 - restarts[t]) * moved + restarts[t] * chain.start[path[t]]
        emitted = np.zeros((5, 2))
        for (t, each), source in zip(seen, sources, strict=True):
            row = emissions.confounders[source - 1] if source else emissions.subject[path[t]]
            chance *= each.eta[source] * row[each.symbol]
            emitted[2 + source if source else path[t], each.symbol] += 1
        total += chance
        hidden[range(3), path] += chance
        symbols += chance * emitted

    frames = [[ObservedFrame(t, tuple(o for at, o in seen if at == t))] for t in range(3)]
    packed = pack(frames, 3)
    posterior, evidence = smooth(chain, step_log_likelihood(packed, emissions))
    counts = expected_symbols(packed, emissions, posterior)
    assert evidence == pytest.approx(np.log(total))
    np.testing.assert_allclose(posterior, hidden / total)
    np.testing.assert_allclose(np.vstack([counts.subject, counts.confounders]), symbols / total)


def test_a_long_log_that_breaks_the_chain_stays_finite():
    restarts = np.zeros(10_000)
    chain = Chain(np.array([[0.0, 1], [1, 0]]), np.array([1.0, 0]), restarts)
    posterior, evidence = smooth(chain, np.tile([0.0, -5000.0], (len(restarts), 1)))
    assert np.isfinite(evidence)
    np.testing.assert_allclose(posterior[:, 0], np.arange(1, len(restarts) + 1) % 2)


def test_the_sparse_chain_of_a_large_mdp_gives_the_same_posterior(monkeypatch):
    log_policy = soft_log_policy(gridworld_mdp(), np.array([3.0, 0, 1, 0]))
    log_likelihood = np.random.default_rng(0).normal(size=(6, 100))
    dense = smooth(steps.policy_chain(gridworld_mdp(), log_policy, np.zeros(6)), log_likelihood)
    monkeypatch.setattr(steps, "MAX_DENSE_PAIRS", 0)
    sparse = smooth(steps.policy_chain(gridworld_mdp(), log_policy, np.zeros(6)), log_likelihood)
    np.testing.assert_allclose(sparse[0], dense[0])
