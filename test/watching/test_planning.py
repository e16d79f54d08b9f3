import numpy as np
import pytest

from inquire_ros.watching.gridworld import gridworld_mdp
from inquire_ros.watching.irl import fit_weights, log_policy_gradient
from inquire_ros.watching.mdp import MDP
from inquire_ros.watching.onion import ACTIONS, ARRIVED, STATES, State, onion_mdp
from inquire_ros.watching.plan_table import soft_log_policies
from inquire_ros.watching.planning import greedy_policy, inverse_learning_error, soft_log_policy


def random_mdp(seed, features=3):
    rng = np.random.default_rng(seed)
    transitions = rng.dirichlet(np.full(6, 0.3), (6, 3))
    return MDP(transitions, rng.normal(size=(6, 3, features)), np.full(6, 1 / 6), 0.9)


def iterated_q(mdp, weights, value_of):
    q = np.zeros((mdp.n_states, mdp.n_actions))
    for _ in range(800):
        q = mdp.features @ weights + mdp.discount * mdp.transitions @ value_of(q, axis=1)
    return q


@pytest.mark.parametrize("mdp", [random_mdp(0), onion_mdp(), gridworld_mdp()])
@pytest.mark.parametrize("scale", [0, 1, 100])
def test_policies_match_value_iteration(mdp, scale):
    weights = scale * np.random.default_rng(1).normal(size=mdp.n_features)
    q = iterated_q(mdp, weights, np.logaddexp.reduce)
    expected = q - np.logaddexp.reduce(q, axis=1, keepdims=True)
    np.testing.assert_allclose(soft_log_policy(mdp, weights), expected, atol=1e-5)
    q = iterated_q(mdp, weights, np.max)
    np.testing.assert_allclose((greedy_policy(mdp, weights) * q).sum(1), q.max(1), atol=1e-4)


@pytest.mark.parametrize("mdp", [onion_mdp(), gridworld_mdp(), random_mdp(2, features=7)])
def test_tabled_policies_are_close_to_exact_ones(mdp):
    rng = np.random.default_rng(3)
    rewards = rng.normal(size=(200, mdp.n_features)) * np.geomspace(0.5, 50, 200)[:, None]
    error = np.abs(
        np.exp(soft_log_policies(mdp, rewards).T) - np.exp(soft_log_policy(mdp, rewards))
    )
    assert error.mean() < 0.003
    assert np.quantile(error, 0.99) < 0.05


def test_gradient_matches_finite_differences():
    mdp, weights = random_mdp(4), np.array([0.5, -1.0, 2.0])
    above, below = (soft_log_policy(mdp, weights + h * np.eye(3)) for h in (1e-5, -1e-5))
    slopes = log_policy_gradient(mdp, soft_log_policy(mdp, weights))
    np.testing.assert_allclose(slopes, np.moveaxis(above - below, 0, -1) / 2e-5, atol=1e-5)


def test_irl_recovers_the_weights_of_a_soft_expert():
    mdp, weights = random_mdp(5), np.array([0.5, -1.0, 2.0])
    counts = 1e5 * np.exp(soft_log_policy(mdp, weights))
    np.testing.assert_allclose(fit_weights(mdp, counts)[0], weights, atol=0.01)


def test_ile_by_hand():
    # Two states, and each action goes to the state of its number. Only state 1 pays.
    mdp = MDP(np.array([np.eye(2)] * 2), np.array([[[0.0]] * 2, [[1.0]] * 2]), np.eye(2)[0], 0.5)
    assert inverse_learning_error(mdp, np.ones(1), np.array([3.0])) == 0
    assert inverse_learning_error(mdp, np.ones(1), -np.ones(1)) == pytest.approx((1 - 0) + (2 - 1))


def test_the_onion_expert_inspects_then_sorts():
    policy = greedy_policy(onion_mdp(), np.array([1.0, 0, 0, 1]))
    assert len(STATES) == 15
    for state, action in {
        ARRIVED: "grip",
        State("unknown", True, "conveyor"): "to_inspection",
        State("unknown", True, "inspection"): "inspect",
        State("good", True, "inspection"): "to_conveyor",
        State("good", True, "conveyor"): "release",
        State("blemished", True, "inspection"): "to_bin",
        State("blemished", True, "bin"): "release",
    }.items():
        assert policy[STATES.index(state), ACTIONS.index(action)] == 1
    released = STATES.index(State("good", False, "conveyor"))
    assert onion_mdp().transitions[released, :, STATES.index(ARRIVED)].all()
