"""The paper's four tasks, against plain restatements of their definitions."""

import math
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

from inquire_ros.tasks.catalog import load_task
from inquire_ros.tasks.pizza import RADIUS

NAMES = ["parameters", "linear_system", "lander", "pizza"]


@pytest.mark.parametrize("name", NAMES)
def test_candidates_are_reproducible_and_measured_as_one_alone_would_be(name):
    first = load_task(name).candidates(7, 4, np.random.default_rng(0))
    task = load_task(name)
    again = task.candidates(7, 4, np.random.default_rng(0))
    assert first.features.shape == (4, len(task.feature_names))
    np.testing.assert_array_equal(first.features, again.features)
    for trajectory, row in zip(first.trajectories, first.features, strict=True):
        np.testing.assert_allclose(task.features(7, trajectory.tolist()), row)
    assert np.linalg.norm(task.true_weights(np.random.default_rng(0))) == pytest.approx(1)


@pytest.mark.parametrize("name", NAMES)
def test_a_malformed_trajectory_is_refused(name):
    task = load_task(name)
    for bad in (np.full(task.shape, np.nan), np.ones(3), "left", None, {}):
        with pytest.raises(ValueError, match="finite numbers of shape"):
            task.features(0, bad)


@pytest.mark.parametrize("name", NAMES)
def test_floors_never_exceed_distances(name):
    task = load_task(name)
    for state in range(1 if name == "lander" else 5):
        shown, *others = task.sample(state, 5 if name == "lander" else 40, np.random.default_rng(1))
        exact = np.array([task.distance(state, shown, other) for other in others])
        assert (exact > 0).all()
        assert (task.distance_floors(state, shown, others) <= exact + 1e-12).all()
        assert task.distance(state, shown, shown) == pytest.approx(0, abs=1e-7)


def test_parameters_are_directions_and_distance_is_the_angle_over_pi():
    task = load_task("parameters")
    assert "demonstration" not in task.kinds
    np.testing.assert_allclose(task.features(0, [3, 4, 0, 0, 0, 0, 0, 0])[:2], [0.6, 0.8])
    assert task.distance(0, np.eye(8)[0], np.eye(8)[1]) == pytest.approx(0.5)
    with pytest.raises(ValueError, match="all be zero"):
        task.features(0, np.zeros(8))


def test_the_linear_system_matches_stepping_it():
    task = load_task("linear_system")
    controls = task.sample(3, 1, np.random.default_rng(0))[0]
    pose, poses, rows = task.start(3), [], []
    for control in controls:
        for _ in range(6):
            poses.append(pose)
            rows.append([math.exp(-abs(value)) for value in (*pose, *control)])
            pose = pose + control
    np.testing.assert_allclose(task.path(3, controls), poses)
    np.testing.assert_allclose(task.features(3, controls), np.mean(rows, axis=0))


def test_pizza_features_follow_the_nearest_topping():
    task = load_task("pizza")
    assert {len(task.toppings(state)) for state in range(300)} == set(range(1, 14))
    gap = min(math.dist((1, -2), topping) for topping in task.toppings(5))
    expected = [1 / 13.19, -2 / 13.19, gap / 26.38, abs(gap - 4) / 22.38]
    np.testing.assert_allclose(task.features(5, (1, -2)), expected)
    radii = np.linalg.norm(task.sample(0, 4000, np.random.default_rng(0)), axis=1)
    assert radii.max() <= RADIUS
    assert np.mean(radii < RADIUS / 2) == pytest.approx(0.25, abs=0.03)


def test_the_lander_flies_as_the_registered_environment_does():
    task = load_task("lander")
    controls = task.sample(11, 1, np.random.default_rng(0))[0]
    environment = gymnasium.make("LunarLander-v3", continuous=True)
    seen, ended = [environment.reset(seed=11)[0]], False
    while not ended:
        step = len(seen) - 1
        observation, _, ended, _, _ = environment.step(
            controls[step // 10] if step < 100 else np.zeros(2)
        )
        seen.append(observation)
    rows = [[math.hypot(x, y), abs(angle), math.hypot(u, v)] for x, y, u, v, angle, *_ in seen]
    closeness = np.exp(-np.array(rows, dtype=float))
    np.testing.assert_allclose(task.features(11, controls), [*closeness.mean(0), closeness[-1, 0]])


def test_a_falling_lander_stops_at_the_terrain():
    task = load_task("lander")
    for state in range(3):
        x, y, _ = task.path(state, np.zeros((10, 2)))[-1]
        assert 0 < y - np.interp(x, *task.terrain(state).T) < 0.12


def test_an_unknown_task_lists_the_choices():
    with pytest.raises(ValueError, match="onion, gridworld, parameters"):
        load_task("piza")


def test_the_gpl_library_is_not_loaded_until_a_teacher_corrects():
    script = (
        "import sys, numpy, inquire_ros.tasks.teachers, inquire_ros.tasks.catalog as c\n"
        f"for name in {NAMES}: c.load_task(name).offer(0, 2, numpy.random.default_rng(0))\n"
        "print('dtw' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
