from itertools import combinations

import numpy as np
import pytest

from inquire_ros.bench.active.agents import AGENTS
from inquire_ros.bench.active.correction_gain import correction_gains
from inquire_ros.bench.active.dempref import DemPref, most_removing_pair
from inquire_ros.bench.active.inquire import Inquire, best_question
from inquire_ros.bench.active.trial import Sizes, Trial, run_trial
from inquire_ros.learning import KINDS, Query
from inquire_ros.tasks.catalog import load_task
from inquire_ros.tasks.parameters import angle_between
from inquire_ros.tasks.task import unit


def equation_29(odds):
    """For unnormalised answer probabilities (samples, answers)."""
    p = odds / odds.sum(axis=1, keepdims=True)
    return np.sum(p * np.log(len(p) * p / p.sum(axis=0))) / len(p)


def every_gain(kind, logits):
    e = np.exp(logits)
    count = e.shape[1]
    if kind == "demonstration":
        return {(): equation_29(e)}
    if kind == "preference":
        return {pair: equation_29(e[:, pair]) for pair in combinations(range(count), 2)}
    if kind == "correction":
        return {(q,): equation_29(e / (e + e[:, [q]])) for q in range(count)}
    others = [np.delete(e, q, axis=1).mean(axis=1) for q in range(count)]
    return {(q,): equation_29(np.column_stack([others[q], e[:, q]])) for q in range(count)}


def logits_of(name, doubt, count):
    task, rng = load_task(name), np.random.default_rng(0)
    truth = task.true_weights(rng)
    samples = unit(truth + doubt * rng.standard_normal((100, len(truth))))
    return 20 * samples @ task.candidates(0, count, rng).features.T


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("name", "doubt"), [("parameters", 9), ("linear_system", 0.1)])
def test_the_copy_asks_what_exhaustive_search_would(kind, name, doubt):
    logits = logits_of(name, doubt, 150)
    gains = every_gain(kind, logits)
    options, gain = best_question(kind, logits)
    assert gain == pytest.approx(max(gains.values()), rel=1e-3)
    assert gain == pytest.approx(gains[tuple(options)], rel=1e-3)


@pytest.mark.parametrize("name", ["parameters", "linear_system", "pizza"])
def test_interpolated_correction_gains_match_the_dense_ones(name):
    logits = logits_of(name, 1, 60)
    expected = list(every_gain("correction", logits).values())
    np.testing.assert_allclose(correction_gains(logits), expected, atol=5e-6)


def test_costs_divide_gain_by_their_logarithm():
    task = load_task("pizza")
    features = task.candidates(0, 40, np.random.default_rng(0)).features
    kinds = ["demonstration", "binary"]
    dear, cheap = (Inquire(task, 0, [kind]).ask(features).gain for kind in kinds)
    for factor, kind in [(0.99, "demonstration"), (1.01, "binary")]:
        costs = {"demonstration": np.exp(factor * dear / cheap), "binary": np.e}
        assert Inquire(task, 0, kinds, costs).ask(features).kind == kind


def test_dempref_finds_the_pair_that_removes_most_volume():
    rewards = logits_of("pizza", 1, 25) / 20

    def removed(a, b):
        return np.mean(1 - np.minimum(1, np.exp(5 * (rewards[:, a] - rewards[:, b]))))

    volumes = {(a, b): min(removed(a, b), removed(b, a)) for a, b in combinations(range(25), 2)}
    pair, volume = most_removing_pair(rewards)
    assert tuple(sorted(pair)) == max(volumes, key=volumes.get)
    assert volume == pytest.approx(max(volumes.values()), abs=1e-5)


def test_dempref_samples_its_posterior_with_the_demonstration_as_prior():
    rng, agent = np.random.default_rng(0), DemPref(load_task("pizza"), 0)
    rows, shown = rng.standard_normal((4, 4)), np.array([0.0, 30.0, 0.0, 0.0])
    first = agent.ask(rows)
    agent.tell(first, shown)
    assert (first.kind, agent.ask(rows).kind) == ("demonstration", "preference")
    agent.tell(Query("", "preference", np.array([0, 1]), 0.0, "", rows, 0), 1)
    cube = rng.uniform(-1, 1, (200_000, 4))
    ball = cube[np.linalg.norm(cube, axis=1) <= 1]
    density = np.exp(0.1 * ball @ shown + np.minimum(0, 5 * ball @ (rows[1] - rows[0])))
    assert angle_between(agent.weights, density @ ball) < 0.03


@pytest.mark.parametrize("agent", ["inquire", "preferences", "corrections", "dempref", "random"])
def test_agents_learn(agent):
    sizes = Sizes(candidates=60, queries=15, test_states=2)
    trials = [Trial("parameters/static", seed, seed, sizes=sizes) for seed in range(3)]
    assert np.mean([run_trial(trial, AGENTS[agent])[-1].distance for trial in trials]) < 0.3
