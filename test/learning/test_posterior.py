"""The sampler against answers known in closed form or by brute force."""

import numpy as np
import pytest

from inquire_ros.learning import Learner
from inquire_ros.learning.clues import read_clue
from inquire_ros.learning.likelihood import Likelihood
from inquire_ros.learning.prior import prior_for
from inquire_ros.learning.sampler import temper


def test_tempering_reaches_a_sharp_far_normal():
    rng, centre, widths = np.random.default_rng(0), np.array([3, -2, 0]), np.array([1e-3, 0.1, 2])

    def densities(points):
        return -np.square(points).sum(1) / 2, -np.square((points - centre) / widths).sum(1) / 2

    scores = (temper(rng.normal(size=(800, 3)), densities, rng) - centre) / widths
    np.testing.assert_allclose(scores.mean(axis=0), 0, atol=0.2)
    np.testing.assert_allclose(scores.std(axis=0), 1, atol=0.15)


def test_the_priors_draws_follow_its_density():
    prior, rng = prior_for(np.array([1.0, 0.2])), np.random.default_rng(1)
    points = prior.draw(40_000, rng)
    counts, edges = np.histogram(np.arctan2(*np.abs(points.T[::-1])), 20, (0, np.pi / 2))
    angles = (edges[1:] + edges[:-1]) / 2
    density = np.exp(prior.log_density(np.column_stack([np.cos(angles), np.sin(angles)])))
    np.testing.assert_allclose(counts / counts.sum(), density / density.sum(), atol=0.005)


def test_the_particles_match_importance_sampling(teach):
    learner, rng = Learner(3, scale=np.ones(3)), np.random.default_rng(2)
    teach(learner, np.array([0.6, 0.0, -0.8]), 4, rng, candidates=40)
    clues = [read_clue(told, np.ones(3)) for told in learner.answers]
    directions = rng.normal(size=(100_000, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    weights = np.exp(Likelihood([c for c in clues if c]).before_and_after(directions, 0)[1])
    weights /= weights.sum()
    np.testing.assert_allclose(learner.samples.mean(axis=0), weights @ directions, atol=0.04)
    inside = directions @ learner.weights > np.cos(learner.belief.cap_angle())
    assert weights[inside].sum() == pytest.approx(0.9, abs=0.05)
