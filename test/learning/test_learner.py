import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inquire_ros.learning import KINDS, Belief, Learner, choose_query, rule_summary

ONION = {"good": np.eye(4)[:2], "blemished": np.eye(4)[2:]}
STANDARD = np.array([0.5, -0.5, -0.5, 0.5])
TRUTH = np.array([0.1, -0.7, 0.5, 0.5])


def angle(a, b):
    return np.degrees(np.arccos(np.clip(a @ b / np.linalg.norm(a) / np.linalg.norm(b), -1, 1)))


def settle(learner, truth, answer):
    while learner.belief.unknown(ONION) and len(learner.answers) < 8:
        query = learner.ask_among(ONION)
        learner.tell(query, answer(query, truth))
    for rows in ONION.values():
        assert (rows @ learner.weights).argmax() == (rows @ truth).argmax()
    return len(learner.answers)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_alone_finds_the_weights(kind, teach):
    learner = Learner(4, kinds=[kind])
    queries = teach(learner, TRUTH, 20, np.random.default_rng(0))
    assert {query.kind for query in queries} == {kind}
    assert angle(learner.weights, TRUTH) < 15
    assert np.linalg.norm(learner.weights) == pytest.approx(1)


@pytest.mark.parametrize("kinds", [None, *([kind] for kind in KINDS)])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_few_answers_settle_the_onion_rule(kinds, sign, answer):
    for seed in range(3):
        learner = Learner(4, seed=seed, kinds=kinds, scale=np.ones(4))
        assert learner.belief.unknown(ONION) == ["good", "blemished"]
        assert 2 <= settle(learner, sign * STANDARD, answer) <= (5 if kinds else 3)


@pytest.mark.parametrize("seen", [5, 800])
def test_it_asks_about_what_watching_left_open(seen, answer, choices):
    learner = Learner(4, scale=np.ones(4))
    evidence = choices([seen, 0, 0, 0])
    learner.set_watched(evidence)
    summary = rule_summary(learner.belief, "abcd", ONION)
    assert (summary["settled"], summary["unknown"]) == (False, ["blemished"])
    assert evidence.calls < 40
    assert learner.ask_among(ONION).context == "blemished"
    assert settle(learner, STANDARD, answer) <= 2


def test_a_refit_replaces_the_last(choices):
    learner = Learner(4, scale=np.ones(4))
    learner.set_watched(choices([500, 0, 0, 500]))
    assert learner.weights @ STANDARD > 0.9
    learner.set_watched(choices([0, 20, 20, 0]))
    assert learner.weights @ STANDARD < -0.9


@pytest.mark.parametrize(("units", "offset"), [(1e-6, 0.0), (3700.0, 0.0), (1.0, 250.0)])
def test_a_common_scale_or_a_shift_changes_nothing(units, offset, teach):
    plain, changed = Learner(4), Learner(4)
    asked = teach(plain, TRUTH, 10, np.random.default_rng(1))
    again = teach(changed, TRUTH, 10, np.random.default_rng(1), units, offset * np.arange(4))
    assert [(q.kind, q.options.tolist()) for q in asked] == [
        (q.kind, q.options.tolist()) for q in again
    ]
    np.testing.assert_allclose(plain.weights, changed.weights, atol=1e-6)


def test_mixed_units_need_no_scaling(teach):
    units = np.array([2000.0, 0.5, 30.0, 1e-3])
    learner = Learner(4)
    teach(learner, TRUTH, 15, np.random.default_rng(2), units)
    assert angle(learner.weights * units, TRUTH) < 8


def test_it_recovers_from_a_mistake_and_points_to_it(answer, teach):
    learner, rng = Learner(4, kinds=["demonstration", "preference"]), np.random.default_rng(3)
    query = learner.ask(rng.normal(size=(200, 4)))
    learner.tell(query, answer(query, -TRUTH))
    teach(learner, TRUTH, 19, rng)
    assert angle(learner.weights, TRUTH) < 12
    first, *others = learner.surprises()
    assert first > 0.9
    assert max(others) < 0.5


def test_only_the_ratios_of_costs_matter_and_they_steer_the_kind():
    rows = np.random.default_rng(4).normal(size=(100, 4))
    for unit in (1e-9, 0.5, 1e9):
        for cheap in KINDS:
            costs = {kind: unit * (1 if kind == cheap else 50) for kind in KINDS}
            assert Learner(4, costs=costs).ask(rows).kind == cheap


@pytest.mark.parametrize("kinds", [None, ["preference"], ["correction"], ["binary"]])
def test_a_passed_question_is_not_asked_again(kinds):
    learner, rows = Learner(4, kinds=kinds), np.random.default_rng(5).normal(size=(50, 4))
    before, asked = learner.samples, set()
    for _ in range(6):
        query = learner.ask(rows)
        asked.add((query.kind, *query.options))
        learner.tell(query, None)
    assert len(asked) == 6
    np.testing.assert_array_equal(learner.samples, before)


def test_a_teacher_who_never_demonstrates_is_soon_asked_other_things(answer):
    learner, rng = Learner(4), np.random.default_rng(6)
    for _ in range(20):
        query = learner.ask(rng.normal(size=(200, 4)))
        learner.tell(
            query, answer(query, TRUTH) if query.kind in ("preference", "binary") else None
        )
    assert sum(told.answer is None for told in learner.answers) <= 7


def test_the_only_question_is_asked_again_after_a_pass():
    learner = Learner(4, kinds=["preference"])
    learner.tell(learner.ask(ONION["good"]), None)
    assert learner.ask(ONION["good"]).options.tolist() == [0, 1]


def test_undo_brings_back_the_same_belief_and_reopens_the_query(teach):
    learner, rng = Learner(4, kinds=["preference"]), np.random.default_rng(7)
    teach(learner, TRUTH, 3, rng)
    before = learner.samples
    (query,) = teach(learner, TRUTH, 1, rng)
    told = learner.answers[-1].answer
    learner.undo()
    np.testing.assert_array_equal(learner.samples, before)
    learner.tell(query, 1 - told)
    assert [len(learner.answers), learner.answers[-1].answer] == [4, 1 - told]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kinds", [None, *([kind] for kind in KINDS)])
@pytest.mark.parametrize("count", [2, 300])
def test_identical_candidates_and_constant_features_are_ordinary(kinds, count, answer):
    learner, rng = Learner(4, kinds=kinds), np.random.default_rng(8)
    query = learner.ask(np.full((count, 4), 0.1))
    assert query.gain == pytest.approx(0, abs=1e-4)
    learner.tell(query, answer(query, TRUTH))
    for _ in range(8):
        rows = np.repeat(rng.normal(size=(20, 4)), 3, axis=0)
        rows[:, 0] = 0.1
        query = learner.ask(rows)
        learner.tell(query, answer(query, TRUTH))
    assert angle(learner.weights[1:], TRUTH[1:]) < 30


def test_one_feature_and_one_candidate():
    learner = Learner(1, kinds=["demonstration"])
    learner.tell(learner.ask([[2.0]]), [-3.0])
    assert learner.weights.tolist() == [-1.0]
    with pytest.raises(ValueError, match="two candidates"):
        Learner(1, kinds=["preference"]).ask([[2.0]])


def test_a_belief_rebuilt_from_its_fields_asks_the_same(teach):
    learner, rng = Learner(4), np.random.default_rng(9)
    teach(learner, TRUTH, 4, rng)
    belief, rows = learner.belief, rng.normal(size=(100, 4))
    copy = Belief(belief.particles.copy(), belief.scale.copy(), 4, belief.revision, belief.passed)
    assert choose_query(copy, {"": rows}).id == learner.ask(rows).id


def test_it_knows_when_it_has_heard_enough(teach):
    learner, rng = Learner(4), np.random.default_rng(10)
    contexts = {"": rng.normal(size=(500, 4))}
    assert not learner.belief.enough(contexts)
    teach(learner, TRUTH, 25, rng)
    assert learner.belief.enough(contexts)
    assert learner.belief.covers(learner.weights)
    assert not learner.belief.covers(TRUTH + np.array([0.5, 0, 0, 0]))


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.integers(0, 2**32), st.sampled_from(KINDS), st.integers(1, 5), st.sampled_from([0, 3, 40])
)
def test_any_finite_input_keeps_the_belief_finite(seed, kind, size, decades):
    learner, rng = Learner(size, kinds=[kind]), np.random.default_rng(seed)
    for _ in range(4):
        units = 10 ** rng.uniform(-decades, decades, size)
        rows = rng.integers(-1, 2, (rng.choice([2, 3, 150]), size)) * units
        query = learner.ask(rows)
        assert 0 <= query.gain < 5
        own = rows[0] if rng.random() < 0.5 else rng.normal(size=size)
        coin = int(rng.integers(2))
        learner.tell(query, {"preference": coin, "binary": bool(coin)}.get(kind, own))
        assert np.linalg.norm(learner.weights) == pytest.approx(1)
    assert all(0 <= chance < 1.001 for chance in learner.surprises())
    assert 0 <= learner.belief.regret({"": rows}) <= 1
