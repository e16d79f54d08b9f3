"""The paper's probabilities and Eq. 29, against the equations written as plain loops."""

import itertools
import math

import numpy as np
import pytest

from inquire_ros.learning import boltzmann
from inquire_ros.learning.information import information_gain, yes_no_gain
from inquire_ros.learning.pair_search import best_pair, pair_gains

LOGITS = np.random.default_rng(0).normal(size=(7, 5)) * 3
ODDS = np.exp(LOGITS).tolist()


def equation_29(table):
    total = 0.0
    for answer in range(len(table[0])):
        column = sum(row[answer] for row in table)
        for row in table:
            if row[answer] > 0:
                total += row[answer] * math.log(len(table) * row[answer] / column)
    return total / len(table)


def test_demonstration_is_equation_44():
    expected = [[e / sum(row) for e in row] for row in ODDS]
    np.testing.assert_allclose(boltzmann.demonstration_probabilities(LOGITS), expected)


def test_preference_is_equation_50():
    expected = [[row[i] / (row[1] + row[3]) for i in (1, 3)] for row in ODDS]
    np.testing.assert_allclose(boltzmann.preference_probabilities(LOGITS, 1, 3), expected)


def test_correction_is_equation_54_normalised():
    raw = [[e / (e + row[2]) for e in row] for row in ODDS]
    expected = [[p / sum(row) for p in row] for row in raw]
    np.testing.assert_allclose(boltzmann.correction_probabilities(LOGITS, 2), expected)


def test_binary_is_equation_60():
    found = boltzmann.binary_probabilities(LOGITS)
    for sample, row in enumerate(ODDS):
        for shown, odds in enumerate(row):
            others = (sum(row) - odds) / (len(row) - 1)
            np.testing.assert_allclose(
                found[sample, shown], np.array([others, odds]) / (others + odds)
            )


def test_gains_are_equation_29():
    for table in (
        boltzmann.demonstration_probabilities(LOGITS),
        boltzmann.correction_probabilities(LOGITS, 0),
        np.eye(4),
    ):
        assert information_gain(table) == pytest.approx(equation_29(table))
    binary = boltzmann.binary_probabilities(LOGITS)
    expected = [equation_29(binary[:, shown]) for shown in range(5)]
    np.testing.assert_allclose(information_gain(binary), expected)
    np.testing.assert_allclose(yes_no_gain(binary[..., 1]), expected)


def test_pair_gains_with_lapses_are_equation_29():
    lapse = np.linspace(0, 0.3, len(LOGITS))
    pairs = np.array(list(itertools.combinations(range(5), 2)))
    expected = [
        equation_29(
            [
                [(1 - slip) * row[i] / (row[a] + row[b]) + slip / 2 for i in (a, b)]
                for row, slip in zip(ODDS, lapse, strict=True)
            ]
        )
        for a, b in pairs
    ]
    np.testing.assert_allclose(pair_gains(LOGITS, *pairs.T, lapse), expected)
    first, second, gain = best_pair(LOGITS, lapse)
    assert [first, second] == pairs[np.argmax(expected)].tolist()
    assert gain == pytest.approx(max(expected), rel=1e-4)


def test_huge_logits_do_not_overflow():
    for table in (
        boltzmann.demonstration_probabilities(1e4 * LOGITS),
        boltzmann.correction_probabilities(1e4 * LOGITS, 1),
        boltzmann.binary_probabilities(1e4 * LOGITS),
    ):
        np.testing.assert_allclose(table.sum(axis=-1), 1)


@pytest.mark.parametrize("doubt", [10.0, 0.3, 0.03])
def test_the_pair_search_comes_within_a_hundredth_of_exhaustive_search(doubt):
    rng = np.random.default_rng(1)
    weights = rng.normal(size=6) + doubt * rng.normal(size=(100, 6))
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    logits = 20 * weights @ rng.uniform(size=(6, 400))
    assert best_pair(logits)[2] >= 0.99 * best_pair(logits, exhaustive=True)[2]


def test_a_barred_pair_is_not_chosen():
    first, second, _ = best_pair(LOGITS)
    assert best_pair(LOGITS, barred=[(second, first)])[:2] != (first, second)
    assert best_pair(LOGITS[:, :2], barred=[(0, 1)])[2] == -np.inf
