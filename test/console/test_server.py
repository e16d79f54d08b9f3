import http.client
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from inquire_ros.console.guard import host_allowed
from inquire_ros.console.server import Console
from inquire_ros.tasks.own import Task


def send(room, path, body=None, token=True, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", room.console.port, timeout=30)
    if token:
        headers["Authorization"] = f"Bearer {room.console.token if token is True else token}"
    content = body if body is None or isinstance(body, str) else json.dumps(body)
    connection.request("GET" if body is None else "POST", path, content, headers)
    response = connection.getresponse()
    text = response.read().decode()
    connection.close()
    return response.status, json.loads(text) if text.startswith("{") else text


def state_with(room, key, other_than=None):
    deadline = time.monotonic() + 30
    while not (state := send(room, "/api/state")[1])[key] or state[key] == other_than:
        assert time.monotonic() < deadline, state
        time.sleep(0.01)
    return state


def answer(room, question, **reply):
    return send(room, "/api/answer", {"query_id": question["id"], "reply": reply})


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"token": False}, 401),
        ({"token": "wrong"}, 401),
        ({"token": "é"}, 401),
        ({"Host": "elsewhere.example"}, 403),
        ({"Host": "localhost.elsewhere.example"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_stranger_changes_nothing_and_sees_nothing(classroom, headers, status):
    room = classroom("onion")
    question = state_with(room, "question")["question"]
    body = {"query_id": question["id"], "reply": {"choice": 0}, "active": True}
    for path in ("answer", "undo", "preview", "stop", "watching", "still", "calibration"):
        assert send(room, f"/api/{path}", body, **headers)[0] == status
    for path in ("state", "events", "camera", "still", "calibration", "picture", "candidates"):
        assert send(room, f"/api/{path}", **headers)[0] == status
    assert send(room, "/", **headers)[0] == (200 if status == 401 else 403)
    assert not room.ledger.answers and not room.calls
    assert send(room, "/api/answer", body)[0] == 200
    assert send(room, "/api/camera")[0] == 204 and room.calls == ["frame"]


def test_only_the_pages_own_files_are_served(classroom):
    room = classroom("onion")
    assert send(room, "/static/scenes/onion.js", token=False)[0] == 200
    for path in ("/static/../server.py", "/static/%2e%2e/server.py", "/static/..%2fserver.py"):
        assert send(room, path, token=False)[0] in (401, 403, 404)


@pytest.mark.parametrize(
    ("header", "bound_to", "allowed"),
    [
        ("localhost:9", "127.0.0.1", True),
        ("[::1]:9", "127.0.0.1", True),
        ("192.0.2.1:9", "127.0.0.1", False),
        ("192.0.2.1:9", "0.0.0.0", True),
        (socket.gethostname(), "0.0.0.0", True),
        ("elsewhere.example", "0.0.0.0", False),
        ("", "0.0.0.0", False),
        ("[", "0.0.0.0", False),
    ],
)
def test_which_hosts_name_the_console(header, bound_to, allowed):
    assert host_allowed(header, bound_to) is allowed


def test_it_listens_on_loopback_and_names_a_port_in_use(classroom):
    room = classroom("onion")
    assert room.url.startswith("http://127.0.0.1:")
    with pytest.raises(ValueError, match=f"port {room.console.port}: Address already in use"):
        Console(None, room, room, port=room.console.port)


def test_racing_answers_and_undos_count_once(classroom):
    room = classroom("onion")
    question = state_with(room, "question")["question"]
    with ThreadPoolExecutor(4) as tabs:
        statuses = list(tabs.map(lambda i: answer(room, question, choice=i % 2)[0], range(4)))
        assert statuses in ([200, 409, 200, 409], [409, 200, 409, 200])
        assert len(room.ledger.answers) == 1
        second = state_with(room, "question", question)["question"]
        answer(room, second, choice=0)
        undo = send(room, "/api/state")[1]["undo"]
        statuses = list(tabs.map(lambda _: send(room, "/api/undo", undo)[0], range(4)))
    assert sorted(statuses) == [200, 409, 409, 409]
    assert answer(room, second, choice=0)[0] == 409, "a late copy of the retracted answer"
    assert [told.query.id for told in room.ledger.answers] == [question["id"]]


def resumed(classroom):
    """Two answers stand that this console did not take, so it cannot name them in an undo."""
    room = classroom("onion")
    asked = state_with(room, "question")["question"]
    for _ in range(2):
        room.tell(room.ask(room.task.fixed_contexts(), (), "yesterday"), 0)
    state_with(room, "told", 1)
    return room, asked, send(room, "/api/state")[1]["undo"]


def test_an_earlier_lessons_answer_is_undone_once_though_the_belief_lags(classroom, monkeypatch):
    room, _, undo = resumed(classroom)
    monkeypatch.setattr(room, "announce", lambda: None)
    assert [send(room, "/api/undo", undo)[0] for _ in range(2)] == [200, 409]
    assert len(room.ledger.answers) == 1


def test_a_question_follows_an_undo_whose_belief_arrives_before_its_reply(classroom):
    room, asked, undo = resumed(classroom)
    assert send(room, "/api/undo", undo)[0] == 200
    assert state_with(room, "question", asked)["told"] == 1


def test_bad_answers_are_refused_and_change_nothing(classroom):
    room = classroom("pizza", "correction")
    question = state_with(room, "question")["question"]
    trajectories = ([1], [np.nan, 0], [20, 0], "here", [[1], 2], None, [10**400, 0])
    others = ({}, {"choice": 0}, {"row": -1}, {"row": True}, {"pass": True, "row": 0})
    for reply in (*({"trajectory": each} for each in trajectories), *others):
        assert answer(room, question, **reply)[0] == 400, reply
    for body in ("", "[]", "[" * 100_000, '{"query_id": 1}'):
        assert send(room, "/api/answer", body)[0] == 400
    assert not room.ledger.answers
    assert answer(room, question, trajectory=[1, 2])[0] == 200


def test_an_answer_that_cannot_be_stored_is_not_acknowledged(classroom, monkeypatch):
    room = classroom("onion")
    question = state_with(room, "question")["question"]

    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(room.ledger, "record", full)
        status, reply = answer(room, question, choice=0)
    assert status == 507 and "No space left" in reply["error"]
    assert answer(room, question, choice=0)[0] == 200


class Stalling(Task):
    """Its second state takes as long as the test wishes, and its third fails."""

    name, feature_names, pool_size = "stalling", ("state", "x"), 200
    stalled = True

    def sample(self, state, count, rng):
        if state == 1 and self.stalled:
            time.sleep(0.2)
        return rng.random(count) * (1 // (state - 2))

    def features(self, state, x):
        return np.array([state, x + (state == 1)])


def test_a_slow_task_never_holds_up_the_next_question_and_a_failure_is_shown(classroom):
    room = classroom(Stalling())
    states = []
    question = None
    while 1 not in states:
        question = state_with(room, "question", question)["question"]
        states.append(question["options"][0]["features"][0])
        room.task.stalled = len(states) < 3
        time.sleep(0.3 * (states[-1] == 1))
        answer(room, question, **{"pass": True})
    assert states[:3] == [0, 0, 0]
    assert "ZeroDivisionError" in state_with(room, "problem")["problem"]
    assert state_with(room, "question", question)["question"]["options"][0]["features"][0] > 2
