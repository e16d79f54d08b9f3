"""The sorter in a process of its own, against a mock controller over DDS."""

import json
import signal
import subprocess
import time

import numpy as np
import pytest

pytest.importorskip("inquire_ros.msg", reason="the messages are not built")

from std_srvs.srv import SetBool, Trigger

from inquire_ros import msg, srv
from inquire_ros.bench.speed.timing import INQUIRE
from inquire_ros.cell.mock_cell import MockCell, write_mock_files
from inquire_ros.cell.profile import load_profile
from inquire_ros.cell.waypoints import taught_waypoints
from inquire_ros.learning import Query
from inquire_ros.nodes.arm_mock import MockArm
from inquire_ros.nodes.arm_trial import Trial
from inquire_ros.nodes.client import LearnerClient, call
from inquire_ros.nodes.messages import query_to_message
from inquire_ros.nodes.runtime import ERROR
from inquire_ros.tasks.onion import Onion, destinations

# So that a busy test machine is not taken for a fault.
PATIENT = {"joint_timeout": 2.0, "camera_timeout": 2.0, "deadline_slack": 3.0}
INTERFACES = ["topic", "action"]


class Rig(Trial):
    def __init__(self, graph, interface, arm="ur5e", settled=True, speed=0.05):
        if interface == "action":
            pytest.importorskip("control_msgs.action", reason="control_msgs is not installed")
        super().__init__(graph, interface, arm, settled=settled, speed=speed, **PATIENT)
        self.health = graph.health("sorter")

    def assert_held(self, reason):
        self.graph.until(self.mock.held.is_set)
        self.graph.until(lambda: self.health() and reason in self.health().message)
        self.graph.until(lambda: not self.cell.arm.is_moving(self.cell.time))
        assert self.cell.place() is None, "it should have stopped short of every waypoint"
        assert self.cell.arm.refused == 0

    def assert_stays_held(self):
        self.mock.faults.clear()
        sent, statuses = self.motions(), self.graph.listen(msg.SorterStatus, "sorter/status")
        self.graph.until(lambda: len(statuses) > 10)
        assert not any(status.enabled for status in statuses)
        assert self.motions() == sent

    def motions(self):
        return sum(what in ("goal", "trajectory") for _, what in self.mock.commands)

    def ask(self, service, kind, **request):
        client = self.graph.node.create_client(kind, service)
        return call(self.graph.node, client, kind.Request(**request))


@pytest.mark.parametrize(
    ("interface", "arm"), [("topic", "ur5e"), *(("action", a) for a in ("ur5e", "fr3"))]
)
def test_it_sorts_through_each_kind_of_controller_and_gripper(graph, interface, arm):
    rig = Rig(graph, interface, arm, speed=1.0)
    rig.cell.waiting.extend(["blemished", "good"])
    rig.enable()
    graph.until(lambda: len(rig.cell.placed) == 2)
    assert rig.cell.placed == [("blemished", "bin"), ("good", "conveyor")]
    assert (rig.cell.arm.refused, rig.cell.arm.exceeded, rig.cell.gripper.refused) == (0, 0, 0)


@pytest.mark.parametrize("interface", INTERFACES)
def test_each_cause_holds_the_arm_and_is_named_in_diagnostics(graph, interface):
    rig = Rig(graph, interface)
    rig.set_moving()
    assert rig.mock.enable(False).success
    rig.assert_held("disabled on request")
    assert rig.mock.commands[-1][1] == {"topic": "hold", "action": "cancel"}[interface]
    for fault, reason in (("joints", "stale joint states"), ("camera", "stale camera")):
        rig.set_moving()
        rig.mock.faults.add(fault)
        rig.assert_held(reason)
        assert rig.health().level == ERROR
        assert reason in rig.mock.enable().message
        rig.assert_stays_held()


@pytest.mark.parametrize("interface", INTERFACES)
def test_an_arm_that_does_not_arrive_misses_its_deadline(graph, interface):
    rig = Rig(graph, interface, speed=1.0)
    rig.guide_to("home", offset=0.1)
    rig.mock.faults.add("stuck")
    rig.enable()
    rig.assert_held("missed deadline")


def test_a_rejected_goal_an_aborted_goal_and_a_refused_cancel_each_end_in_a_hold(graph):
    rig = Rig(graph, "action")
    rig.set_moving()
    rig.mock.faults.add("abort")
    rig.assert_held("aborted the goal with code -4: the arm lags behind")
    rig.assert_stays_held()

    rig.mock.faults.add("reject")
    rig.enable()
    rig.assert_held("rejected the goal")
    rig.assert_stays_held()

    rig.set_moving()
    rig.mock.faults.add("no_cancel")
    rig.mock.enable(False)
    rig.assert_held("disabled on request")
    assert rig.mock.commands[-1][1] == "hold"


def test_a_cancel_that_is_answered_late_does_not_pull_the_arm_back(graph):
    rig = Rig(graph, "action")
    rig.set_moving()
    rig.mock.faults.add("no_cancel")
    # The mock's one thread stands still, as if the network were down, while its arm moves on.
    graph.executor.create_task(time.sleep, PATIENT["joint_timeout"] + 2)
    graph.until(lambda: rig.health() and "stale" in rig.health().message)
    rig.assert_stays_held()
    assert not rig.mock.held.is_set()


@pytest.mark.parametrize("interface", INTERFACES)
def test_ctrl_c_and_sigterm_deliver_the_hold_and_a_restart_stays_held(graph, interface):
    rig = Rig(graph, interface)
    for number in (signal.SIGINT, signal.SIGTERM):
        rig.set_moving()
        rig.process.send_signal(number)
        assert rig.process.wait(20) == 0
        rig.assert_held("shutting down")
        if number == signal.SIGINT:
            rig.start()
            rig.assert_stays_held()


def test_hand_guided_answers_teach_the_rule_and_a_correction_is_acted_out_first(graph):
    rig = Rig(graph, "topic", settled=False, speed=1.0)
    graph.start("belief_update", task="onion", watching=False)
    graph.start("query_generator")
    learner, contexts = LearnerClient(graph.node), Onion().fixed_contexts()
    assert "No question" in rig.ask("sorter/show", Trigger).message
    wanted = {"good": "bin", "blemished": "conveyor"}

    def guide(quality):
        graph.until(lambda: quality in rig.ask("sorter/guide", SetBool, data=True).message)
        assert "guiding" in rig.mock.enable().message
        for stop in ("home", "inspection", wanted[quality]):
            rig.guide_to(stop)
        return graph.until(lambda: rig.ask("sorter/guide", SetBool, data=False).success)

    learner.ask({"good": contexts["good"]}, ["demonstration"])
    guide("good")
    assert destinations(learner.wait_for_belief(lambda b: b.answers == 1).weights)["good"] == "bin"
    assert rig.motions() == 0

    # The arm proposes the bin for a blemished onion, and the person takes it to the conveyor.
    offered = contexts["blemished"]
    query = Query("wrong", "correction", np.array([1]), 0.1, "blemished", offered.features, 1)
    rig.ask("register_query", srv.RegisterQuery, query=query_to_message(query))
    graph.until(lambda: "only while it is enabled" in rig.ask("sorter/show", Trigger).message)
    rig.enable()
    assert "blemished onion in the bin" in rig.ask("sorter/show", Trigger).message
    graph.until(lambda: rig.cell.place() == "inspection")
    graph.until(lambda: rig.cell.place() == "bin_approach")
    guide("blemished")
    assert destinations(learner.wait_for_belief(lambda b: b.answers == 2).weights) == wanted


def test_a_real_arm_without_waypoints_is_refused_in_one_line(graph):
    process = graph.start("sorter", arm="ur5e")
    assert process.wait(60) == 2
    assert (
        process.log.read_text().splitlines()[-1].startswith("inquire: A real arm needs waypoints")
    )


def test_inquire_waypoint_saves_the_measured_pose(graph, tmp_path):
    cell = MockCell(load_profile(write_mock_files(tmp_path, "fr3", topics=True)["arm"]))
    MockArm(graph.node, cell)
    path = tmp_path / "taught.yaml"

    def teach(arm, *more):
        options = ["--arm", arm, "--waypoints", path, "--topic", f"{graph.namespace}/joint_states"]
        command = [*INQUIRE, "waypoint", "bin", *options, *more]
        return subprocess.run(command, capture_output=True, text=True, timeout=60)

    assert "bin_approach" in json.loads(teach("fr3", "--json", "--timeout", "30").stdout)["missing"]
    assert taught_waypoints(path, cell.profile) == {"bin": cell.waypoints["home"]}
    path.unlink()
    refused = teach("ur5e", "--timeout", "2")
    assert refused.returncode == 1
    assert len(refused.stderr.splitlines()) == 1
    assert not path.exists()
