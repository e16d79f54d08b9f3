"""belief_update and query_generator as processes of their own, over real DDS."""

import os
import random
import threading

import numpy as np
import pytest

pytest.importorskip("inquire_ros.msg", reason="the messages are not built")

from inquire_ros import msg, srv
from inquire_ros.learning import Ledger, read_journal
from inquire_ros.nodes.client import LearnerClient, Refused, call
from inquire_ros.nodes.runtime import LATCHED, WARN
from inquire_ros.tasks.task import Candidates

TRUTH = np.array([0.8, -0.6, 0.0])
EXTERNAL = {"task": "external", "features": "speed, noise, height"}


def offer(seed):
    features = np.random.default_rng(seed).normal(size=(40, 3))
    return {"": Candidates(features, features)}


def preferred(query):
    return int(np.argmax(query.features[query.options] @ TRUTH))


def teach(learner, rounds):
    for seed in range(rounds):
        query = learner.ask(offer(seed), ["preference"])
        learner.tell(query, preferred(query))
    return learner.wait_for_belief()


@pytest.fixture
def journal(tmp_path):
    return str(tmp_path / "2024: a 'journal' #1.jsonl")


def test_answers_teach_the_weights_and_appear_on_topics(graph, journal):
    feedback = graph.listen(msg.Feedback, "feedback")
    queries = graph.listen(msg.Query, "query", LATCHED)
    graph.start("belief_update", journal=journal, **EXTERNAL)
    graph.start("query_generator")
    learner = LearnerClient(graph.node)
    belief = teach(learner, 12)

    assert belief.feature_names == ["speed", "noise", "height"]
    assert belief.answers == 12
    assert np.dot(belief.weights, TRUTH) > 0.9
    graph.until(lambda: feedback and queries and feedback[-1].query_id == queries[-1].id)

    learner.undo(queries[-1].id)
    with pytest.raises(Refused):
        learner.undo(queries[-1].id)
    assert learner.wait_for_belief().answers == 11


def test_refusals_have_named_codes_and_change_nothing(graph, journal):
    graph.start("belief_update", journal=journal, **EXTERNAL)
    graph.start("query_generator")
    learner = LearnerClient(graph.node)
    give = graph.node.create_client(srv.GiveFeedback, "give_feedback")
    ask = graph.node.create_client(srv.NextQuery, "next_query")

    def refusal(action, *arguments):
        with pytest.raises(Refused) as caught:
            action(*arguments)
        return caught.value.code, str(caught.value)

    def send(**fields):
        return call(graph.node, give, srv.GiveFeedback.Request(feedback=msg.Feedback(**fields)))

    def offer_raw(**fields):
        return call(graph.node, ask, srv.NextQuery.Request(contexts=[msg.Candidates(**fields)]))

    assert refusal(learner.undo, "")[0] == msg.Status.NOTHING_TO_UNDO
    answered = learner.ask(offer(0), ["preference"])
    learner.tell(answered, 0)
    pending = learner.ask(offer(1), ["demonstration"])
    before = learner.wait_for_belief()

    bad = msg.Status.BAD_INPUT
    for action, code, cause in [
        (lambda: send(query_id="nope", choice=0), msg.Status.UNKNOWN_QUERY, "nope"),
        (lambda: send(query_id=answered.id, choice=1), msg.Status.ALREADY_ANSWERED, "answer"),
        (lambda: send(query_id=pending.id), bad, "exactly one"),
        (lambda: send(query_id=pending.id, verdict=7), bad, "verdict"),
        (lambda: send(query_id=pending.id, choice=0), bad, "demonstration"),
        (lambda: send(query_id=pending.id, features=[1.0, 2.0]), bad, "3"),
        (lambda: send(query_id=pending.id, features=[1.0, np.nan, 0.0]), bad, "NaN"),
        (lambda: offer_raw(n_features=3, features=[1.0] * 7), bad, "7 numbers"),
        (lambda: offer_raw(n_features=2, features=[1.0, 2.0, 3.0, 4.0]), bad, "3"),
        (lambda: offer_raw(n_features=3, features=[np.nan] * 6), bad, "NaN"),
        (lambda: learner.ask(offer(0), ["riddle"]), bad, "riddle"),
        (lambda: learner.set_watching(True), msg.Status.REFUSED, "cannot be watched"),
    ]:
        got, text = refusal(action)
        assert got == code and cause.lower() in text.lower(), text

    learner.tell(answered, 0)
    assert learner.revision == before.revision
    learner.tell(pending, None)
    after = learner.wait_for_belief()
    assert (after.answers, after.passes) == (1, 1)
    np.testing.assert_allclose(after.weights, before.weights)


def test_query_generator_says_when_belief_update_is_missing(graph):
    health = graph.health("query_generator")
    graph.start("query_generator")
    status = graph.until(health)
    assert (status.level, status.message) == (WARN, "Waiting for belief_update")
    with pytest.raises(TimeoutError, match="has not sent revision"):
        LearnerClient(graph.node, patience_s=5).ask(offer(0))


def test_a_stored_rule_is_used_and_left_unchanged(graph, journal):
    teacher = graph.start("belief_update", journal=journal, **EXTERNAL)
    graph.start("query_generator")
    learner = LearnerClient(graph.node)
    taught = teach(learner, 4)
    teacher.terminate()
    teacher.wait()
    stored = graph.folder.joinpath(journal).read_bytes()

    graph.start("belief_update", journal=journal, learn=False, run_id="today", **EXTERNAL)
    resumed = learner.wait_for_belief(lambda belief: belief.run_id == "today")
    assert resumed.answers == 4
    assert np.dot(resumed.weights, taught.weights) > 0.97
    with pytest.raises(Refused) as caught:
        learner.undo("")
    assert caught.value.code == msg.Status.REFUSED
    assert graph.folder.joinpath(journal).read_bytes() == stored


def test_a_misspelt_parameter_is_pointed_out(graph):
    node = graph.start("query_generator", kind="binary", seed=1)
    graph.until(graph.health("query_generator"))
    (line,) = node.log.read_text().splitlines()
    assert "no parameter kind," in line and "Did you mean kinds?" in line


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"task": "juggling"}, "juggling"),
        ({"refit_period": -1}, "refit_period"),
        ({"seed": "one"}, "seed"),
        ({"calibration": "/no/such/cell.yaml"}, "cell.yaml"),
    ],
)
def test_a_bad_parameter_ends_the_node_with_one_line(graph, parameters, cause):
    node = graph.start("belief_update", **parameters)
    assert node.wait(60) == 2
    (line,) = node.log.read_text().splitlines()
    assert cause in line


KILLS = int(os.environ.get("INQUIRE_KILLS", "3"))


@pytest.mark.timeout(120 + 30 * KILLS)
def test_no_acknowledged_answer_is_lost_or_doubled_by_kill_9(graph, journal):
    graph.start("query_generator")
    learner = LearnerClient(graph.node, patience_s=90)
    acknowledged = []
    stop = threading.Event()
    failures = []

    def answer_until_stopped():
        try:
            while not stop.is_set():
                query = learner.ask(offer(len(acknowledged)), ["preference"])
                learner.tell(query, preferred(query))
                acknowledged.append(query)
        except Exception as error:
            failures.append(error)

    teacher = threading.Thread(target=answer_until_stopped)
    node = graph.start("belief_update", journal=journal, **EXTERNAL)
    teacher.start()
    moments = random.Random(0)
    for _ in range(KILLS):
        so_far = len(acknowledged)
        graph.until(lambda so_far=so_far: failures or len(acknowledged) > so_far, timeout=90)
        stop.wait(moments.uniform(0, 0.15))
        node.kill()
        node.wait()
        node = graph.start("belief_update", journal=journal, **EXTERNAL)
    stop.set()
    teacher.join()
    assert not failures

    belief = learner.wait_for_belief()
    assert belief.answers == len(acknowledged)
    stored = [e.query.id for e in read_journal(journal).events if e.type == "answer"]
    assert stored == [query.id for query in acknowledged]
    assert np.dot(belief.weights, uninterrupted(acknowledged).weights) > 0.98


def uninterrupted(queries):
    ledger = Ledger(3, seed=1)
    for query in queries:
        ledger.register(query)
        ledger.record(query.id, preferred(query))
    return ledger.belief
