import errno
import json
import os
import resource
import signal
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inquire_ros.learning import (
    KINDS,
    Learner,
    Ledger,
    Query,
    ReadOnly,
    default_journal_path,
    read_journal,
)
from inquire_ros.learning.queries import OPTION_COUNTS

ROWS = np.random.default_rng(0).normal(size=(5, 4))
TRUTH = np.array([0.1, -0.7, 0.5, 0.5])
quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)


def question(name, kind="binary", rows=ROWS, text=""):
    options = np.arange(OPTION_COUNTS[kind])
    return Query(name, kind, options, 0.5, text, rows, 0, (text,) * len(rows), text)


def state(ledger):
    def plain(query):
        return [np.asarray(value, dtype=object).tolist() for value in vars(query).values()]

    answers = [(plain(told.query), repr(told.answer)) for told in ledger.answers]
    watched = ledger.watched and ledger.watched.to_record()
    return ledger.revision, answers, [plain(query) for query in ledger.pending], watched


@pytest.fixture(scope="module")
def written():
    """The bytes of a journal of three answers."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "journal.jsonl"
        with Ledger(4, journal=path, task="onion", feature_names=list("abcd")) as ledger:
            for name in "xyz":
                ledger.register(question(name))
                ledger.record(name, True)
        return path.read_bytes()


@pytest.fixture
def path(tmp_path, written):
    path = tmp_path / "journal.jsonl"
    path.write_bytes(written)
    return path


@quick
@given(
    st.lists(
        st.tuples(
            st.sampled_from([*KINDS, "pass", "ask", "undo", "watch", "restart"]),
            st.text(max_size=5),
            st.floats(-1e90, 1e90),
        ),
        max_size=12,
    )
)
def test_any_history_is_resumed_exactly(choices, steps):
    with tempfile.TemporaryDirectory() as folder:
        options = {"journal": Path(folder) / "new" / "j", "read_evidence": choices.read}
        ledger = Ledger(4, **options)
        for number, (step, text, value) in enumerate([*steps, ("restart", "", 0.0)]):
            if step == "restart":
                before = state(ledger)
                ledger.close()
                ledger = Ledger(4, **options)
                assert state(ledger) == before
            elif step == "watch":
                ledger.set_watched(choices([abs(value), 0, 1, 2]))
            elif step == "undo":
                if ledger.answers:
                    ledger.undo()
            else:
                kind = step if step in KINDS else "binary"
                ledger.register(question(str(number), kind, ROWS * value, text))
                told = {"binary": value > 0, "preference": int(value > 0), "pass": None}
                if step != "ask":
                    ledger.record(str(number), told.get(step, ROWS[0] * value))
        ledger.close()


@quick
@given(st.floats(0, 1))
def test_a_journal_cut_anywhere_keeps_every_whole_answer(written, share):
    cut = written[: round(share * len(written))]
    whole = sum(line.endswith(b"}") and b'"answer"' in line for line in cut.split(b"\n"))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "j"
        path.write_bytes(cut)
        with Ledger(4, journal=path) as ledger:
            assert len(ledger.answers) == whole
            ledger.register(question("new"))
            ledger.record("new", False)
        assert len(Ledger(4, journal=path, read_only=True).answers) == whole + 1


@quick
@given(st.floats(0, 1), st.sampled_from(b"7x{"))
def test_a_changed_byte_is_refused_and_the_file_left_alone(written, share, byte):
    at = round(share * (len(written) - 2))
    damaged = written[:at] + bytes([byte]) + written[at + 1 :]
    if damaged == written:
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "j"
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match=r"damaged|version"):
            Ledger(4, journal=path)
        assert path.read_bytes() == damaged


def test_a_lost_line_is_damage(path, written):
    lines = written.splitlines(keepends=True)
    for lost in range(len(lines) - 1):
        path.write_bytes(b"".join(lines[:lost] + lines[lost + 1 :]))
        with pytest.raises(ValueError, match="damaged"):
            read_journal(path)


def test_a_torn_last_record_is_dropped_with_a_message(path, written, caplog):
    path.write_bytes(written[:-9])
    with Ledger(4, journal=path) as ledger:
        assert [query.id for query in ledger.pending] == ["z"]
    assert "unfinished record at line 8" in caplog.text


def test_records_run_together_are_not_taken_for_one_torn_record(path, written):
    joined = written.replace(b"\n", b"\r")
    path.write_bytes(joined)
    with pytest.raises(ValueError, match="damaged"):
        Ledger(4, journal=path)
    assert path.read_bytes() == joined


def test_an_editors_changes_do_no_harm(path, written):
    for changed in (b"\xef\xbb\xbf" + written.replace(b"\n", b"\r\n\r\n"), written.rstrip()):
        path.write_bytes(changed)
        with Ledger(4, journal=path) as ledger:
            ledger.undo()
        assert len(Ledger(4, journal=path, read_only=True).answers) == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"task": "pizza"}, "'onion', not 'pizza'"),
        ({"n_features": 5}, "4 features, not 5"),
        ({"feature_names": list("abdc")}, "a, b, c, d"),
    ],
)
def test_another_tasks_journal_is_refused_untouched(path, written, options, cause):
    path.write_bytes(written[:-9])
    with pytest.raises(ValueError, match=cause):
        Ledger(**{"n_features": 4, "journal": path, **options})
    assert path.read_bytes() == written[:-9]
    Ledger(4, journal=path).close()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b'{"type": "journal", "version": 2}\n', "version 2"),
        (b"my notes", "not a journal"),
        (b'{"stamp": 1}\n', "not a journal"),
    ],
)
def test_other_files_are_refused_untouched(path, text, cause):
    path.write_bytes(text)
    with pytest.raises(ValueError, match=cause):
        Ledger(4, journal=path)
    assert path.read_bytes() == text


def test_one_writer_and_any_number_of_readers(path, written):
    with Ledger(4, journal=path):
        with pytest.raises(ValueError, match="another writer"):
            Ledger(4, journal=path)
        reader = Learner(4, journal=path, read_only=True)
    assert len(reader.answers) == 3
    for change in (reader.undo, lambda: reader.ask(ROWS), lambda: reader.record("x", True)):
        with pytest.raises(ReadOnly):
            change()
    assert path.read_bytes() == written


def test_an_answer_is_synced_before_it_is_acknowledged(path, monkeypatch):
    synced = []
    with Ledger(4, journal=path) as ledger:
        ledger.register(question("new"))
        monkeypatch.setattr(os, "fsync", lambda _: synced.append(path.read_bytes()))
        ledger.record("new", False)
    assert json.loads(synced[-1].splitlines()[-1])["answer"] is False


def test_a_full_disk_is_an_error_that_changes_nothing(path):
    with Ledger(4, journal=path) as ledger:
        ledger.register(question("new"))
        before, stored = state(ledger), path.read_bytes()
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(stored) + 20, limits[1]))
        try:
            with pytest.raises(OSError, match="Could not write the journal") as caught:
                ledger.record("new", True)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            signal.signal(signal.SIGXFSZ, handler)
        assert caught.value.errno == errno.EFBIG
        assert (state(ledger), path.read_bytes()) == (before, stored)
        ledger.record("new", True)
    assert len(Ledger(4, journal=path, read_only=True).answers) == 4


def test_a_deleted_journal_is_an_error(path):
    with Ledger(4, journal=path) as ledger:
        path.unlink()
        with pytest.raises(OSError, match="deleted"):
            ledger.undo()


def test_refits_do_not_grow_the_journal(path, choices):
    with Ledger(4, journal=path) as ledger:
        for refit in range(100):
            ledger.set_watched(choices([refit, 0, 0, 0, *range(3000)]))
        assert path.stat().st_size < 300_000
        with pytest.raises(ValueError, match="another writer"):
            Ledger(4, journal=path)
        ledger.undo()
        before = state(ledger)
    with pytest.raises(ValueError, match="read_evidence"):
        Ledger(4, journal=path)
    assert state(Ledger(4, journal=path, read_evidence=choices.read, read_only=True)) == before
    assert list(path.parent.iterdir()) == [path]


def test_the_same_candidates_are_stored_once(path):
    assert path.read_text().count('"type": "candidates"') == 1


def test_the_resumed_belief_is_the_one_that_was_left(tmp_path, teach):
    with Learner(4, seed=5, journal=tmp_path / "j") as learner:
        teach(learner, TRUTH, 20, np.random.default_rng(1))
        learner.undo()
        teach(learner, TRUTH, 25, np.random.default_rng(2))
    with Learner(4, journal=tmp_path / "j") as resumed:
        np.testing.assert_array_equal(resumed.samples, learner.samples)


def test_with_watching_it_matches_within_sampling_error(tmp_path, teach, choices):
    options = {"journal": tmp_path / "j", "read_evidence": choices.read}
    with Learner(4, **options) as learner:
        learner.set_watched(choices([30, 0, 0, 0]))
        teach(learner, TRUTH, 6, np.random.default_rng(1))
    with Learner(4, **options) as resumed:
        cap = learner.belief.cap_angle()
        assert np.arccos(resumed.weights @ learner.weights) < 0.25 * cap
        assert resumed.belief.cap_angle() == pytest.approx(cap, rel=0.3)


def test_the_default_path_stays_in_the_state_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    assert default_journal_path("onion", "7") == tmp_path / "inquire_ros" / "onion-7.jsonl"
    assert default_journal_path("../a/b.csv", "x/y").parent == tmp_path / "inquire_ros"
