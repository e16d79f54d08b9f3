from pathlib import Path

import pytest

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


def test_a_namespace_holds_one_run_at_a_time():
    with planned("gridworld", {"namespace": "plan_c"}):
        with (
            pytest.raises(ValueError, match="Another run"),
            planned("cell", {"namespace": "/plan_c/"}),
        ):
            pass
        with planned("cell", {"namespace": "plan_d"}) as other:
            assert other.namespace == "/plan_d"
