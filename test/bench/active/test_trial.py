from dataclasses import replace

import numpy as np
import pytest

from inquire_ros.bench.active.agents import AGENTS
from inquire_ros.bench.active.areas import cost_area, distance_area, performance_area
from inquire_ros.bench.active.lander_bank import BankedLander, bank_path, banked_flights
from inquire_ros.bench.active.trial import Sizes, Step, Trial, banks_needed, run_trial
from inquire_ros.learning import Query

SMALL = Sizes(candidates=12, queries=4, test_states=2, lander_states=2)


class Stubborn:
    """Always asks for a demonstration and never changes its mind."""

    def __init__(self, weights):
        self.weights, self.samples = weights, weights[None]

    def ask(self, features):
        return Query("", "demonstration", np.array([], int), 0.0, "", features, 0)

    def tell(self, query, answer):
        pass


@pytest.mark.parametrize(("sign", "distance", "performance"), [(1, 0, 5), (-1, 5, 0)])
def test_the_truth_scores_best_and_its_opposite_worst(sign, distance, performance):
    def make(task, seed):
        return Stubborn(sign * task.true_weights(None))

    steps = run_trial(Trial("pizza/changing", 0, 0, sizes=SMALL), make)
    assert distance_area(steps) == pytest.approx(distance, abs=1e-6)
    assert performance_area(steps) == pytest.approx(performance)


def test_agents_meet_the_same_candidates_whatever_they_ask():
    trial, offered = Trial("linear_system/changing", 3, 0, sizes=SMALL), {}
    for name in ("random", "binary"):

        def make(task, seed, name=name):
            agent = AGENTS[name](task, seed)
            ask, seen = agent.ask, offered.setdefault(name, [])
            agent.ask = lambda features: (seen.append(features), ask(features))[1]
            return agent

        run_trial(trial, make)
    assert len(offered["random"]) == 4
    np.testing.assert_array_equal(offered["random"], offered["binary"])


def test_a_run_stops_when_its_budget_is_spent():
    steps = run_trial(Trial("pizza/static", 0, 0, sizes=SMALL), AGENTS["demonstrations"], 40)
    assert [step.kind for step in steps] == ["", "demonstration", "demonstration"]


def test_the_cost_area_counts_a_query_once_it_is_paid_for():
    steps = [
        Step(number, kind, False, 0.0, distance, 0.0, 0.0)
        for number, (kind, distance) in enumerate([("", 0.5), ("binary", 0.4), ("correction", 0.1)])
    ]
    assert cost_area(steps) == pytest.approx(5 * 0.5 + 15 * 0.4 + 181 * 0.1)


def test_the_bank_never_deals_a_flight_twice_in_one_query():
    task, rng = BankedLander(9), np.random.default_rng(0)
    hands = [task.offer(0, 3, rng)[""], *(task.candidates(0, 3, rng) for _ in range(3))]
    assert [len(hand.features) for hand in hands] == [3, 3, 3, 0]
    assert len(np.unique(np.vstack([hand.features for hand in hands]), axis=0)) == 9
    path, row = hands[0].trajectories[0], hands[0].features[0]
    assert row[3] == pytest.approx(np.exp(-np.hypot(*path[-1])))


@pytest.mark.parametrize(("column", "candidates"), [("lander/static", 4), ("lander/changing", 5)])
def test_banks_needed_are_the_files_that_a_run_makes(column, candidates):
    banked_flights.cache_clear()
    trial = Trial(column, 1, 1, sizes=replace(SMALL, candidates=candidates))
    run_trial(trial, AGENTS["random"])
    made = set(bank_path(0, 0).parent.iterdir())
    assert made == {bank_path(*bank) for bank in banks_needed(trial)}
    assert not banks_needed(trial) & banks_needed(replace(trial, seed=1001, reward_seed=1001))
