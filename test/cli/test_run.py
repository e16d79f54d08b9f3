"""`inquire run` as a user calls it: real nodes, each in its own process."""

import json
import signal
import subprocess
import uuid

import psutil
import pytest

pytest.importorskip("inquire_ros.msg", reason="the messages are not built")

from inquire_ros.learning import Learner

REAL_CELL = ["--sim", "false", "--arm", "ur5e", "--calibration", "c.yaml", "--waypoints", "w.yaml"]


@pytest.fixture
def command():
    namespace = f"run_{uuid.uuid4().hex[:8]}"
    return lambda *words: ["inquire", "run", *map(str, words), "--namespace", namespace]


@pytest.fixture
def result(command):
    def run(*words):
        done = subprocess.run([*command(*words), "--json"], capture_output=True, text=True)
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
        return json.loads(done.stdout)

    return run


def bins_good_onions(result):
    weights = result["weights"]
    assert (weights["good_to_bin"] > weights["good_to_conveyor"]) == (
        weights["blemished_to_bin"] < weights["blemished_to_conveyor"]
    )
    return weights["good_to_bin"] > weights["good_to_conveyor"]


def test_the_camera_alone_teaches_the_rule_and_a_recording_of_it_does_too(result, tmp_path):
    bag = tmp_path / "run.mcap"
    live = result("cell", "--expert", "reversed", "--questions", 0, "--onions", 3, "--record", bag)
    assert (live["settled"], live["watched"], live["answers"]) == (True, 10, 0)
    assert (live["onions"], live["sorted_correctly"]) == (3, 3)
    assert (live["refused_commands"], live["limits_exceeded"]) == (0, 0)
    assert bins_good_onions(live)

    replayed = result("replay", bag, "--rate", 100)
    assert replayed["settled"] and bins_good_onions(replayed)


def test_answers_alone_teach_the_rule_and_it_is_used_the_next_day(result, tmp_path):
    journal = tmp_path / "rule.jsonl"
    taught = result("cell", "--watch", 0, "--onions", 0, "--journal", journal)
    assert taught["settled"] and taught["watched"] == 0 and 2 <= taught["answers"] <= 5
    assert not bins_good_onions(taught)

    stored = journal.read_bytes()
    # The cell now counts by the other rule, so keeping to the stored one gets none right.
    used = result(
        "cell", "--journal", journal, "--learn", "false", "--expert", "reversed", "--onions", 2
    )
    assert (used["watched"], used["answers"], used["onions"], used["sorted_correctly"]) == (
        0,
        0,
        2,
        0,
    )
    assert journal.read_bytes() == stored


def test_a_simulation_resumes_a_real_journal_in_a_copy_and_its_own_in_place(result, tmp_path):
    real = tmp_path / "real.jsonl"
    with Learner(4, journal=real, kinds=["preference"]) as learner:
        learner.tell(learner.ask([[1, 0, 0, 0], [0, 1, 0, 0]]), 0)
    stored = real.read_bytes()
    once = ["teach", "--teacher", "simulated", "--questions", 1, "--journal"]
    assert result(*once, real)["answers"] == 1
    [copy] = (tmp_path / "state").rglob("*.jsonl")
    assert real.read_bytes() == stored
    assert len(Learner(4, journal=copy, read_only=True).answers) == 2

    own = tmp_path / "own.jsonl"
    given = [result(*once, own)["answers"] for _ in range(2)]
    assert len(Learner(4, journal=own, read_only=True).answers) == sum(given) == 2


def test_nothing_is_sorted_on_an_unsettled_rule(command):
    done = subprocess.run(
        command("cell", "--watch", 0, "--questions", 0), capture_output=True, text=True
    )
    assert done.returncode == 0
    assert "Nothing was sorted, because the rule is unsettled" in done.stdout


def test_the_gridworld_finds_the_corner(result):
    found = result("gridworld", "--seed", 3)
    weights, truth = found["weights"], found["true_weights"]
    assert max(weights, key=weights.get) == max(truth, key=truth.get)


@pytest.mark.parametrize("task", ["parameters", "linear_system", "lander", "pizza"])
def test_every_task_is_learned_through_the_nodes(result, task):
    learned = result("teach", "--task", task, "--teacher", "simulated", "--questions", 5)
    assert learned["answers"] >= 3
    assert learned["distance"] < 0.33  # a random guess is 0.5 away


def test_a_simulated_teacher_teaches_a_table_in_mixed_units(result, tmp_path):
    table = tmp_path / "grasps.csv"
    table.write_text("width_mm,seconds\n320,1.8\n350,2.6\n780,3.1\n950,1.2\n")
    learned = result("teach", "--task", table, "--teacher", "simulated")
    assert learned["settled"] and learned["same_choice"]
    assert abs(learned["true_weights"]["seconds"]) > 0.99, "a second matters far more than a mm"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_no_process_and_no_traceback(graph, tmp_path, number):
    from inquire_ros import msg

    frames = graph.listen(msg.Observations, "observations")
    words = ["inquire", "run", "cell", "--namespace", graph.namespace]
    with (tmp_path / "output").open("w") as output:
        run = subprocess.Popen(words, stdout=output, stderr=output)
    graph.until(lambda: len(frames) > 20)
    nodes = psutil.Process(run.pid).children(recursive=True)
    assert len(nodes) >= 6

    second = subprocess.run(words, capture_output=True, text=True)
    assert second.returncode == 1 and "Another run is using" in second.stderr

    run.send_signal(number)
    assert run.wait(30) == (130 if number == signal.SIGINT else -number)

    def ended(node):
        return not node.is_running() or node.status() == psutil.STATUS_ZOMBIE

    graph.until(lambda: all(map(ended, nodes)))
    assert "Traceback" not in (tmp_path / "output").read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["cell", "--watch", "many"], "watch must be a whole number"),
        (["cell", "--params-file", "/no/such.yaml"], "/no/such.yaml: No such file"),
        (["cell", "--sim", "false", "--arm", "ur5e"], "inquire calibrate"),
        (["cell", "--arm", "ur5e"], "real cell"),
        (["cell", *REAL_CELL, "--camera", "/camera/image-raw"], "camera must be a ROS name"),
        (["cell", "--learn", "false"], "journal"),
        (["replay", "/no/such.mcap"], "/no/such.mcap"),
        (["teach", "--task", "juggling"], "juggling"),
    ],
)
def test_bad_input_gets_one_line(command, words, cause):
    done = subprocess.run(command(*words), capture_output=True, text=True)
    assert done.returncode != 0 and not done.stdout
    (line,) = done.stderr.splitlines()
    assert cause in line


def test_a_parameter_file_that_ros_cannot_read_ends_the_run_without_restarts(command, tmp_path):
    path = tmp_path / "nodes.yaml"
    path.write_text("query_generator:\n  ros__parameters:\n  kinds: binary\n")
    done = subprocess.run(command("teach", "--params-file", path), capture_output=True, text=True)
    assert done.returncode == 2 and str(path) in done.stderr
    assert "Traceback" not in done.stderr and "Starting it again" not in done.stderr
