"""The default's own gains and likelihood, against plain loops and exhaustive search."""

import math

import numpy as np
import pytest

from inquire_ros.learning import KINDS, Learner
from inquire_ros.learning.answer_models import chance_of_rank
from inquire_ros.learning.gains import DEMONSTRATION_YIELD, SAMPLES, Gains

TRUTH = np.array([0.1, -0.7, 0.5, 0.5])


@pytest.fixture(scope="module")
def belief(teach):
    learner = Learner(4, scale=np.ones(4), kinds=["preference"])
    teach(learner, TRUTH, 3, np.random.default_rng(0))
    return learner.belief


def plain_gain(table):
    columns = np.sum(table, axis=0)
    return sum(
        p * math.log(len(table) * p / total)
        for row in table
        for p, total in zip(row, columns, strict=True)
    ) / len(table)


def plain_chances(belief, kind, options, rows, sample):
    """The chance of each answer under one sample, as docs/asking.md states it."""
    rewards = rows @ belief.samples[sample]
    scores = (rewards - rewards.mean()) / rewards.std()
    if kind == "preference":
        margin = scores[options[0]] - scores[options[1]]
        first = (1 + math.tanh(belief.trait("preference_rationality")[sample] * margin / 2)) / 2
        meant = np.array([first, 1 - first])
    elif kind == "binary":
        above = scores[options[0]] - belief.trait("binary_threshold")
        good = np.mean(1 / (1 + np.exp(-belief.trait("binary_rationality") * above)))
        meant = np.array([good, 1 - good])
    else:
        ranks = np.array([(scores > score).sum() for score in scores])
        draws = belief.trait("demonstration_draws")[:, None]
        by_rank = ((len(rows) - 1) / (len(rows) - 1 + draws)) ** ranks
        odds = by_rank * np.exp(belief.trait("demonstration_rationality")[:, None] * scores)
        meant = (odds / odds.sum(axis=1, keepdims=True)).mean(axis=0)
    lapse = belief.trait("lapse").mean()
    return (1 - lapse) * meant + lapse / len(meant)


@pytest.mark.parametrize("kind", ["demonstration", "preference", "binary"])
def test_the_gain_is_equation_29(belief, kind):
    rows = np.random.default_rng(1).normal(size=(12, 4))
    options, gain = Gains(belief, rows).best(kind)
    table = [plain_chances(belief, kind, options, rows, sample) for sample in range(SAMPLES)]
    share = DEMONSTRATION_YIELD if kind == "demonstration" else 1
    assert gain == pytest.approx(share * plain_gain(table), rel=2e-3)


@pytest.mark.parametrize("answers", [0, 4, 15])
def test_the_choice_is_within_a_hundredth_of_exhaustive_search(answers, teach):
    learner, rng = Learner(4), np.random.default_rng(answers)
    teach(learner, TRUTH, answers, rng)
    rows = rng.uniform(size=(1000, 4))
    gains = Gains(learner.belief, rows)
    assert learner.ask(rows).gain >= 0.99 * max(map(gains.exhaustive_best, KINDS))
    for kind in KINDS:
        assert gains.best(kind)[1] >= 0.99 * gains.exhaustive_best(kind)


def test_the_rank_of_a_best_try_matches_simulation():
    rng = np.random.default_rng(2)
    best = rng.random((20_000, 40)).max(axis=1, keepdims=True)
    ranks = (rng.random((20_000, 100)) > best).sum(axis=1)
    expected = chance_of_rank(np.arange(101), 100, np.array(40.0))
    assert expected.sum() == pytest.approx(1)
    np.testing.assert_allclose(np.bincount(ranks, minlength=101) / len(ranks), expected, atol=0.01)
