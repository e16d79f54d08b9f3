from itertools import islice

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from inquire_ros.tasks.confounding import confounded_symbols
from inquire_ros.tasks.gridworld import draw_policies, ile, save_policies, true_weights
from inquire_ros.tasks.gridworld_env import GridworldEnv, expert_trajectories
from inquire_ros.watching.gridworld import gridworld_mdp, gridworld_model, true_emissions


@pytest.mark.parametrize("confounders", [0, 1, 9, 40])
def test_the_environment_passes_gymnasiums_checks(confounders):
    env = GridworldEnv(confounders=confounders)
    check_env(env, skip_render_check=True)
    np.testing.assert_allclose(env.reset(seed=0)[0]["eta"].sum(axis=1), 1, atol=1e-6)


def test_moves_and_symbols_by_hand():
    top_right, right, slip = 4, 3, 0.1 / 3
    moves = gridworld_mdp().transitions[top_right, right]
    assert moves[[4, 3, 9]] == pytest.approx([0.9 + slip, slip, slip])
    closeness = np.exp([-2, 0, -np.sqrt(8), -2])
    assert true_emissions()[top_right, 0] == pytest.approx(closeness / closeness.sum())
    assert gridworld_model().alpha[top_right, 0].tolist() == [1, 4, 1, 1]


def test_eta_peaks_at_the_true_source_as_often_as_b31_says():
    # Each source has a symbol of its own, which gives the truth away.
    symbols, eta = confounded_symbols(np.eye(4)[0], np.eye(4)[1:], 20_000, np.random.default_rng(0))
    assert np.mean(eta.argmax(axis=1) == symbols) == pytest.approx(0.8 + 0.2 / 4, abs=0.01)
    assert sorted(eta[0]) == pytest.approx(np.array([0.1, 0.1, 0.1, 0.6]) / 0.9)


@pytest.mark.parametrize("seed", range(4))
def test_the_expert_ends_in_the_corner_of_its_seed(seed):
    walks = list(islice(expert_trajectories(GridworldEnv(seed), seed), 20))
    assert {len(walk) for walk in walks} == {10}
    ends = np.bincount([walk[-1][0] for walk in walks])
    assert ends.argmax() == (0, 4, 20, 24)[true_weights(seed).argmax()]


def test_policies_are_scored_and_drawn(tmp_path):
    truth, wrong = np.eye(4)[[1, 2]]
    assert ile(truth, 3 * truth) == 0 and ile(truth, wrong) > 300
    lines = draw_policies(truth, wrong).splitlines()
    assert lines[1].split()[:5] == list(">>>>*") and lines[5].split()[5:] == list("*<<<<")
    save_policies(truth, wrong, tmp_path / "policies.png")
    assert (tmp_path / "policies.png").read_bytes().startswith(b"\x89PNG")
