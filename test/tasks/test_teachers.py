import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from inquire_ros.learning import Query
from inquire_ros.tasks.catalog import load_task
from inquire_ros.tasks.onion import expert_weights
from inquire_ros.tasks.teachers import (
    MistakenTeacher,
    NoisyTeacher,
    Oracle,
    PassingTeacher,
    best_correction,
)


def ask(teacher, kind, options, candidates, context=""):
    query = Query("q", kind, np.array(options, int), 0.0, context, candidates.features, 0)
    return teacher.answer(query, candidates, 0)


@pytest.fixture
def pizza():
    """The task, its true weights, some candidates, and their rows from worst to best."""
    task, rng = load_task("pizza"), np.random.default_rng(0)
    weights, candidates = task.true_weights(rng), task.candidates(0, 1000, rng)
    return task, weights, candidates, np.argsort(candidates.features @ weights)


def test_the_oracle_answers_each_kind_by_the_true_reward(pizza):
    task, weights, candidates, ranked = pizza
    oracle, rewards = Oracle(task, weights, 0), candidates.features @ weights
    assert ask(oracle, "preference", ranked[[500, 501]], candidates) == 1
    assert ask(oracle, "preference", ranked[[501, 500]], candidates) == 0
    assert ask(oracle, "binary", ranked[[800]], candidates) is True
    assert ask(oracle, "binary", ranked[[700]], candidates) is False
    assert ask(oracle, "correction", ranked[[500]], candidates) @ weights > rewards[ranked[500]]
    shown = ask(oracle, "demonstration", [], candidates)
    assert shown @ weights > rewards[ranked[990]]
    assert not (candidates.features == shown).all(axis=1).any(), "it has samples of its own"


def test_the_oracle_finds_nothing_better_than_the_optimum():
    task = load_task("parameters")
    candidates = task.candidates(0, 2, np.random.default_rng(0))
    assert ask(Oracle(task, candidates.features[0]), "correction", [0], candidates) is None


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.sampled_from(["parameters", "linear_system", "pizza"]), st.integers(0, 10**6))
def test_skipping_distances_never_changes_the_correction(name, seed):
    task, rng = load_task(name), np.random.default_rng(seed)
    shown, *better = task.sample(seed, 60, rng)
    gains = rng.exponential(size=len(better))
    ratios = gains / np.exp([task.distance(seed, shown, other) for other in better])
    assert best_correction(task, seed, shown, better, gains) == ratios.argmax()


@pytest.mark.parametrize(
    ("name", "weights"),
    [
        ("onion", expert_weights("standard")),
        ("onion", expert_weights("reversed")),
        ("gridworld", np.array([0.0, -0.6, 0.8, 0.0])),
    ],
)
def test_listed_contexts_get_the_plain_answer(name, weights):
    task = load_task(name)
    oracle = Oracle(task, weights)
    for context, candidates in task.fixed_contexts().items():
        *others, best = np.argsort(candidates.features @ weights)
        ideal = candidates.features[best]
        assert (ask(oracle, "demonstration", [], candidates, context) == ideal).all()
        assert ask(oracle, "correction", [best], candidates, context) is None
        assert ask(oracle, "binary", [best], candidates, context) is True
        for other in others:
            assert (ask(oracle, "correction", [other], candidates, context) == ideal).all()
            assert ask(oracle, "binary", [other], candidates, context) is False
            assert ask(oracle, "preference", [other, best], candidates, context) == 1


def test_the_noisy_teacher_prefers_by_the_logistic_law(pizza):
    task, weights, candidates, ranked = pizza
    rewards, pair = candidates.features @ weights, ranked[[400, 500]]
    expected = expit(np.diff(rewards[pair])[0] / (0.25 * rewards.std()))
    teacher = NoisyTeacher(task, weights)
    seen = np.mean([ask(teacher, "preference", pair, candidates) for _ in range(2000)])
    assert 0.6 < expected < 0.9
    assert seen == pytest.approx(expected, abs=0.03)


def test_a_mistake_is_wrong_in_every_kind(pizza):
    task, weights, candidates, ranked = pizza
    teacher, rewards = MistakenTeacher(task, weights, rate=1.0), candidates.features @ weights
    assert ask(teacher, "preference", ranked[[0, -1]], candidates) == 0
    assert ask(teacher, "binary", ranked[[0]], candidates) is True
    assert ask(teacher, "correction", ranked[[500]], candidates) @ weights < rewards[ranked[500]]
    shown = [ask(teacher, "demonstration", [], candidates) @ weights for _ in range(50)]
    assert rewards[ranked[300]] < np.median(shown) < rewards[ranked[700]]


@pytest.mark.parametrize(("kind", "lapse"), [(MistakenTeacher, 0), (PassingTeacher, None)])
def test_one_answer_in_ten_lapses(pizza, kind, lapse):
    task, weights, candidates, ranked = pizza
    teacher = kind(task, weights)
    answers = [ask(teacher, "preference", ranked[[0, -1]], candidates) for _ in range(2000)]
    assert set(answers) == {1, lapse}
    assert answers.count(lapse) / 2000 == pytest.approx(0.1, abs=0.02)


def test_bad_settings_are_refused(pizza):
    task, weights, *_ = pizza
    with pytest.raises(ValueError, match="4 finite numbers"):
        Oracle(task, [1, 2])
    with pytest.raises(ValueError, match="from 0 to 1"):
        PassingTeacher(task, weights, rate=10)
    with pytest.raises(ValueError, match="zero or more"):
        NoisyTeacher(task, weights, noise=np.nan)
