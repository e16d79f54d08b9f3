import cv2
import pytest

from inquire_ros.cli.main import parse
from inquire_ros.vision.annotated_output import write_image
from inquire_ros.vision.calibration import load_calibration
from inquire_ros.vision.sketch import sketch_cell
from inquire_ros.watching.log import log_line
from inquire_ros.watching.observations import Observation, ObservedFrame

REGIONS = "--conveyor 0,.5,.4,1 --inspection .4,0,.6,.5 --bin .8,.5,1,1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_image(tmp_path / "cell.png", sketch_cell(1280, 960))


def calibrate(words):
    args = parse(["calibrate", *words.split()])
    args.run(args)
    return load_calibration(args.output)


def test_regions_and_then_examples_build_one_file():
    first = calibrate(REGIONS)
    assert first.regions["bin"] == (0.8, 0.5, 1, 1)
    second = calibrate(
        "cell.png --calibration calibration.yaml --gripper cell.png "
        "--good cell.png@120,500 --blemished cell.png@0.5,0.5"
    )
    assert second.regions == first.regions
    assert second.gripper_area == pytest.approx(60 * 65, rel=0.05)
    assert second.onion_colour.hue[0] < 33 < second.onion_colour.hue[1] < 50
    assert second.dark_luma == 30
    assert 0.03 < second.dark_share < (14 / 26) ** 2
    assert cv2.imread("calibration-preview.png").shape == (960, 1920, 3)


def test_alpha_is_learned_from_a_control_run_and_dropped_when_a_region_moves(tmp_path):
    path = [(15, 20)] * 15 + [(2, 20)] * 15 + [(15, 20)] * 25 + [(2, 21)] * 15 + [(19, 21)] * 15
    frames = [
        ObservedFrame(
            index / 10,
            (Observation(place, (0.85, 0.15, 0, 0)), Observation(look, (0.8, 0, 0.1, 0.1))),
        )
        for index, (place, look) in enumerate(path * 5)
    ]
    (tmp_path / "run.jsonl").write_text("\n".join(map(log_line, frames)))
    alpha = calibrate(f"{REGIONS} --control run.jsonl").alpha
    for name, cell in {"conveyor": 15, "inspection": 2, "bin": 19}.items():
        assert alpha[name][cell] > 70
    assert calibrate("--calibration calibration.yaml --bin .7,0,1,.4").alpha is None


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "Give regions"),
        ("--bin .8,.5,1,1", "--conveyor and --inspection too"),
        (f"{REGIONS} --bin 500,240,640,480", "--bin takes numbers from 0 to 1"),
        (f"{REGIONS} --conveyor .8,.5,1,1 --bin .8,.5,1,1", "same box"),
        ("--control cell.png", "Rough boxes"),
        (f"{REGIONS} --control cell.png", "show no onion being picked"),
        ("--gripper cell.png@0.3,0.9", "is grey"),
        ("cell.png --picture cell.png", "is an input"),
        (f"{REGIONS} -o mine.yaml", "mine.yaml exists"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, words, cause):
    (tmp_path / "mine.yaml").write_text("# mine")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(ValueError, match=cause):
        calibrate(words)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
