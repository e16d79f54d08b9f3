import json

import cv2
import pytest

from inquire_ros.bench.watching.scripted_log import REGIONS, scripted_frames
from inquire_ros.bench.watching.trials import gridworld_trial
from inquire_ros.cell.simulation.video import expert_frames
from inquire_ros.cli.main import parse
from inquire_ros.learning import Learner
from inquire_ros.paths import config_path
from inquire_ros.tasks.onion import Onion, destinations, expert_weights
from inquire_ros.tasks.teachers import Oracle
from inquire_ros.vision.calibration import Calibration, dump_calibration
from inquire_ros.watching.log import log_line
from inquire_ros.watching.observations import ObservedFrame
from inquire_ros.watching.summary import read_summary


@pytest.fixture
def watch(capsys):
    def run(*words):
        args = parse(["watch", *map(str, words)])
        args.run(args)
        printed = capsys.readouterr().out
        return json.loads(printed) if args.json else printed

    return run


@pytest.fixture
def calibration(tmp_path):
    (tmp_path / "cell.yaml").write_text(dump_calibration(Calibration(regions=REGIONS)))
    return "--calibration", tmp_path / "cell.yaml"


def write_log(path, frames):
    path.write_text("".join(f"{log_line(frame)}\n" for frame in frames))
    return path


@pytest.mark.parametrize("expert", ["standard", "reversed"])
def test_a_video_file_teaches_either_rule(watch, tmp_path, expert):
    path = tmp_path / "expert.mp4"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 6, (640, 480))
    for _, rgb in expert_frames(0, 6, expert, fps=6):
        writer.write(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))
    writer.release()
    rule = watch(path, "--calibration", config_path("sim/calibration.yaml"), "--json")
    assert rule["settled"] and rule["unknown"] == []
    assert destinations(list(rule["weights"].values())) == destinations(expert_weights(expert))


def test_a_gridworld_log(watch, tmp_path):
    trial = gridworld_trial(0, 10, 9)
    rule = watch(write_log(tmp_path / "walks.JSONL", trial.frames), "--task", "gridworld", "--json")
    best = max(rule["weights"], key=rule["weights"].get)
    assert rule["settled"] and list(rule["weights"]).index(best) == trial.weights.argmax()


def test_what_watching_left_open_is_asked_about(watch, tmp_path, calibration):
    log = write_log(tmp_path / "good.jsonl", scripted_frames([("good", "conveyor")] * 10))
    journal = tmp_path / "journal.jsonl"
    rule = watch(log, *calibration, "--journal", journal, "--json")
    assert rule["unknown"] == ["blemished"] and not rule["settled"]

    contexts, teacher = Onion().fixed_contexts(), Oracle(Onion(), expert_weights("standard"))
    features = {name: each.features for name, each in contexts.items()}
    with Learner(4, journal=journal, read_evidence=read_summary) as learner:
        while learner.belief.unknown(features):
            query = learner.ask_among(features)
            assert query.context == "blemished" and len(learner.answers) < 2
            learner.tell(query, teacher.answer(query, contexts[query.context], 1))
        assert destinations(learner.weights) == {"good": "conveyor", "blemished": "bin"}


def test_a_journal_adds_up_recordings_and_a_bad_one_leaves_it_alone(watch, tmp_path, calibration):
    journal = tmp_path / "journal.jsonl"
    for onion in (("good", "bin"), ("blemished", "conveyor")):
        log = write_log(tmp_path / "log.jsonl", scripted_frames([onion] * 5))
        printed = watch(log, *calibration, "--journal", journal)
    assert "The rule is settled." in printed and "Put the good onion in the bin." in printed

    before = journal.read_bytes()
    log.write_text(log.read_text() + "{")
    with pytest.raises(ValueError, match=r"line \d+: it is not JSON"):
        watch(log, *calibration, "--journal", journal)
    assert journal.read_bytes() == before


def test_an_empty_scene_settles_nothing(watch, tmp_path, calibration):
    log = write_log(tmp_path / "log.jsonl", [ObservedFrame(t, ()) for t in range(500)])
    assert watch(log, *calibration, "--json")["unknown"] == ["good", "blemished"]


def test_refusals(watch, tmp_path, calibration):
    log = write_log(tmp_path / "log.jsonl", [])
    with pytest.raises(ValueError, match="inquire calibrate"):
        watch(log)
    with pytest.raises(ValueError, match="holds no frames"):
        watch(log, *calibration)
    with pytest.raises(ValueError, match="has no camera"):
        watch(tmp_path / "walks.mp4", "--task", "gridworld")
    with pytest.raises(FileNotFoundError):
        watch(tmp_path / "absent.jsonl")
