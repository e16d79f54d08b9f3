from pathlib import Path

import pytest

from inquire_ros.learning import Learner, read_journal
from inquire_ros.runs.plan import planned


def test_a_simulation_stays_on_this_machine_even_where_ros_was_sourced(monkeypatch):
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")
    monkeypatch.setenv("ROS_DISTRO", "jazzy")
    with planned("cell", {"namespace": "plan_a"}) as plan:
        assert plan.environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"
        assert plan.remappings == {"sorter/enable": "sim/sorter/enable", "/clock": "/plan_a/clock"}
    with planned("cell", {"namespace": "plan_a", "network": "True"}) as plan:
        assert not plan.environment


def test_a_persons_answers_get_a_lasting_journal_and_a_simulated_teachers_do_not(tmp_path):
    with planned("teach", {"namespace": "plan_b"}) as plan:
        journal = plan.nodes["belief_update"]["journal"]
        assert Path(journal).is_relative_to(tmp_path)
        assert journal in plan.remarks[0]
    with planned("teach", {"namespace": "plan_b", "teacher": "simulated"}) as plan:
        scratch = Path(plan.nodes["belief_update"]["journal"]).parent
        assert scratch.is_dir() and not plan.remarks
    assert not scratch.exists()


@pytest.fixture
def taught(tmp_path):
    """A journal of one answer that no simulation gave."""
    path = tmp_path / "real.jsonl"
    with Learner(4, journal=path, task="onion", kinds=["preference"]) as learner:
        learner.tell(learner.ask([[1, 0, 0, 0], [0, 1, 0, 0]]), 0)
    return path


def journal_of(scenario, journal, **settings):
    with planned(scenario, {"namespace": "plan_e", "journal": str(journal), **settings}) as plan:
        kept = plan.nodes["belief_update"]["journal"]
        assert kept in plan.remarks[-1]
        return Path(kept)


@pytest.mark.parametrize(
    ("scenario", "settings", "copied"),
    [
        ("cell", {}, True),
        ("cell", {"watch": "0"}, True),
        ("cell", {"teacher": "person"}, True),
        ("cell", {"teacher": "person", "watch": "0"}, False),
        ("cell", {"learn": "false"}, False),
        ("teach", {"teacher": "simulated"}, True),
        ("teach", {}, False),
        ("replay", {"bag": "shift.mcap"}, False),
    ],
)
def test_simulated_evidence_goes_into_a_copy_of_a_real_journal(taught, scenario, settings, copied):
    before = taught.read_bytes()
    kept = journal_of(scenario, taught, **settings)
    assert (kept != taught) == copied == read_journal(kept).simulated
    assert taught.read_bytes() == before
    assert kept.read_bytes().splitlines()[1:] == before.splitlines()[1:]
    assert journal_of(scenario, kept, **settings) == kept


def test_no_copy_is_made_of_another_tasks_journal(taught, tmp_path):
    with pytest.raises(ValueError, match=r"real\.jsonl is a journal of the task 'onion'"):
        journal_of("gridworld", taught)
    assert list(tmp_path.rglob("*.jsonl")) == [taught]


def test_a_simulated_learner_refuses_a_real_journal(taught):
    before = taught.read_bytes()
    with pytest.raises(ValueError, match="not begun by a simulation"):
        Learner(4, journal=taught, simulated=True)
    assert taught.read_bytes() == before


def test_a_namespace_holds_one_run_at_a_time():
    with planned("gridworld", {"namespace": "plan_c"}):
        with (
            pytest.raises(ValueError, match="Another run"),
            planned("cell", {"namespace": "/plan_c/"}),
        ):
            pass
        with planned("cell", {"namespace": "plan_d"}) as other:
            assert other.namespace == "/plan_d"
