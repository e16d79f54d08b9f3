import json

import numpy as np
import pytest

from inquire_ros.cli.main import parse
from inquire_ros.learning import Learner, Ledger, choose_query

MARKUP = "<script>document.title='run'</script><b>x</b>"
TRUTH = np.array([0.001, -2.0])
WRONG = 12


def report(*words):
    args = parse(["report", *map(str, words)])
    args.run(args)


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    """Millimetres beside seconds, with a pass, an undo, and one answer that is plainly wrong."""
    path = tmp_path_factory.mktemp("report") / "day.jsonl"
    rng = np.random.default_rng(0)
    with Ledger(2, journal=path, task=MARKUP, feature_names=("<i>mm</i>", "s")) as ledger:
        for number in range(1, 15):
            rows = rng.random((20, 2)) * [1000, 1]
            if number == WRONG:
                rows = rows[np.argsort(rows @ TRUTH)[[0, -1]]]
            labels = {"<u>": [MARKUP] * len(rows)}
            kind = {3: "binary", 4: "demonstration", 5: "correction"}.get(number, "preference")
            query = choose_query(ledger.belief, {"<u>": rows}, kinds=[kind], labels=labels)
            ledger.register(query)
            rewards = rows @ TRUTH
            if kind == "preference":
                told = int(rewards[query.options].argmax()) ^ (number == WRONG)
            elif kind == "binary":
                told = bool(rewards[query.options[0]] > np.quantile(rewards, 0.75))
            else:
                told = rows[rewards.argmax()] + (kind == "correction") * 1e-3
            ledger.record(query.id, None if number == 1 else told)
            if number == 2:
                ledger.undo()
    return path


def test_json_tells_what_the_journal_holds(journal, capsys):
    before = journal.read_bytes()
    report(journal, "--json")
    found = json.loads(capsys.readouterr().out)
    assert journal.read_bytes() == before and not journal.with_suffix(".html").exists()
    assert found["contradictions"] == [WRONG]
    assert [entry["number"] for entry in found["answers"] if entry["undone"]] == [2]
    assert len(found["answers"]) == 14 and found["answers"][0]["answer"] is None
    assert found["doubt"][-1]["degrees"] < found["doubt"][0]["degrees"] / 4
    assert found["influence"]["<i>mm</i>"][0] > 0 > found["influence"]["s"][2]
    with Learner(2, journal=journal) as resumed:
        assert list(found["weights"].values()) == pytest.approx(resumed.weights, rel=0.2)


def test_the_page_stands_alone_and_labels_stay_text(journal, tmp_path, open_tab):
    report(journal, "-o", tmp_path / "page.html")
    page = open_tab((tmp_path / "page.html").as_uri()).page
    assert page.locator("script, b, i, u, link, [src]").count() == 0
    assert MARKUP in page.inner_text("h1") and MARKUP in page.inner_text("#question-3")
    assert page.inner_text("#contradictions") == f"Question {WRONG}."
    assert page.locator("#doubt circle").count() == 16


def test_a_journal_with_no_answers_and_a_refusal_to_overwrite_it(tmp_path):
    path = tmp_path / "day.html"
    Ledger(2, journal=path).close()
    with pytest.raises(ValueError, match="the journal itself"):
        report(path)
    report(path, "-o", tmp_path / "page.html")
    assert "No question was answered" in (tmp_path / "page.html").read_text()
