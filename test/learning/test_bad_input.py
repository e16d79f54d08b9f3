"""Every refusal names its cause and leaves the belief as it was."""

from dataclasses import replace

import numpy as np
import pytest

from inquire_ros.learning import AlreadyAnswered, Learner, NothingToUndo, UnknownQuery
from inquire_ros.learning.ledger import MAX_PENDING

ROWS = np.random.default_rng(0).normal(size=(6, 3))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n_features": 0}, "from 1 to 256"),
        ({"n_features": 10**9}, "from 1 to 256"),
        ({"n_features": 2.5}, "from 1 to 256"),
        ({"seed": -1}, "seed"),
        ({"seed": "x"}, "seed"),
        ({"kinds": []}, "one or more"),
        ({"kinds": "binary"}, "list"),
        ({"kinds": ["ranking"]}, "ranking"),
        ({"costs": [1, 2]}, "map"),
        ({"costs": {"ranking": 1}}, "ranking"),
        ({"costs": {"binary": 0}}, "positive"),
        ({"costs": {"binary": float("nan")}}, "positive"),
        ({"costs": {"binary": "1"}}, "positive"),
        ({"scale": [1, 0, 1]}, "positive"),
        ({"scale": [1, 1]}, "3 positive"),
        ({"feature_names": ["a", "a", "b"]}, "different"),
        ({"feature_names": 3}, "strings"),
        ({"journal": 3}, "path"),
    ],
)
def test_bad_settings(options, cause):
    with pytest.raises(ValueError, match=cause):
        Learner(**{"n_features": 3, **options})


@pytest.mark.parametrize(
    ("features", "cause"),
    [
        (ROWS[:, :2], r"shape \(6, 2\)"),
        (ROWS[0], "shape"),
        (ROWS[:0], "shape"),
        ([[1, 2, 3], [1, 2]], "equal length"),
        ([["1", "2", "3"]], "real numbers"),
        (ROWS * 1j, "real numbers"),
        (None, "finite"),
        ([[0, 0, 0], [0, 0, np.nan]], r"entry \[1, 2\] is nan"),
        (ROWS * 1e200, "within"),
        (np.zeros((100_001, 3)), "limit is 100,000"),
        (np.broadcast_to(0.0, (10**9, 3)), "at most 5,000,000"),
    ],
)
def test_bad_candidates(features, cause):
    learner = Learner(3)
    with pytest.raises(ValueError, match=cause):
        learner.ask(features)
    assert not learner.pending


@pytest.mark.parametrize(
    ("contexts", "labels"),
    [
        ({}, None),
        ([ROWS], None),
        ({1: ROWS}, None),
        ({"a": ROWS}, {"a": ["x"]}),
        ({"a": ROWS}, {"b": []}),
        ({"a": ROWS}, {"a": 3}),
    ],
)
def test_bad_contexts(contexts, labels):
    with pytest.raises(ValueError, match=r"(?i)contexts|labels"):
        Learner(3).ask_among(contexts, labels)


@pytest.mark.parametrize(
    ("kind", "answers"),
    [
        ("preference", [2, -1, True, 0.5, "0", ROWS[0]]),
        ("binary", [2, "yes", ROWS[0]]),
        ("demonstration", [0, True, ROWS, [1, 2], [1, 2, np.inf], "abc"]),
        ("correction", [1, [np.nan] * 3]),
    ],
)
def test_bad_answers(kind, answers):
    learner = Learner(3, kinds=[kind])
    query = learner.ask(ROWS)
    for answer in answers:
        with pytest.raises(ValueError, match=kind):
            learner.tell(query, answer)
    assert (learner.revision, learner.answers, len(learner.pending)) == (0, [], 1)


@pytest.mark.parametrize(
    "change",
    [
        {"id": ""},
        {"kind": "x"},
        {"options": [0, 6]},
        {"options": [0]},
        {"gain": np.nan},
        {"features": ROWS.T},
    ],
)
def test_bad_queries(change):
    query = Learner(3, kinds=["preference"]).ask(ROWS)
    learner = Learner(3)
    with pytest.raises(ValueError, match=r"query|kind|features"):
        learner.register(replace(query, **change))
    assert not learner.pending


def test_an_answer_counts_once_and_cannot_be_changed():
    learner = Learner(3, kinds=["preference"])
    query = learner.ask(ROWS)
    assert learner.record(query.id, 0) == learner.record(query.id, 0) == 1
    learner.register(query)
    for other in (1, None):
        with pytest.raises(AlreadyAnswered):
            learner.tell(query, other)
    with pytest.raises(ValueError, match="another query"):
        learner.register(replace(query, features=ROWS + 1))
    with pytest.raises(UnknownQuery):
        learner.record("other", 0)
    assert len(learner.answers) == 1
    learner.undo(query.id)
    for query_id in (query.id, ""):
        with pytest.raises(NothingToUndo):
            learner.undo(query_id)


def test_unanswered_queries_do_not_pile_up():
    learner = Learner(3, kinds=["binary"])
    queries = [learner.ask(ROWS + shift) for shift in range(MAX_PENDING + 1)]
    assert [query.id for query in learner.pending] == [query.id for query in queries[1:]]


def test_the_callers_arrays_are_copied():
    learner, rows = Learner(3, kinds=["demonstration"]), ROWS.copy()
    learner.tell(learner.ask(rows), rows[0])
    rows[:] = 0
    np.testing.assert_array_equal(learner.answers[0].query.features, ROWS)
    np.testing.assert_array_equal(learner.answers[0].answer, ROWS[0])


@pytest.mark.filterwarnings("ignore:invalid value")
def test_evidence_that_is_not_a_number_is_refused(choices):
    learner = Learner(4)
    with pytest.raises(ValueError, match="NaN"):
        learner.set_watched(choices([np.nan, 0, 0, 0]))
    assert (learner.watched, learner.revision) == (None, 0)
