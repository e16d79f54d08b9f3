import json

import cv2
import numpy as np
import pytest

from inquire_ros.cli.main import parse
from inquire_ros.vision.annotated_output import write_image
from inquire_ros.vision.sketch import sketch_cell
from inquire_ros.vision.sources import open_source


@pytest.fixture
def blobs(capsys):
    def run(*words):
        args = parse(["blobs", *map(str, words)])
        args.run(args)
        out = capsys.readouterr().out
        return [json.loads(line) for line in out.splitlines()] if args.json else out

    return run


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for index in range(8):
        write_image(tmp_path / "in" / f"{index}.png", sketch_cell(321, 241))
    return tmp_path / "in"


def test_the_log_and_the_summary(blobs, folder):
    log = blobs(folder, "--json")
    assert [frame["stamp"] for frame in log] == [index / 10 for index in range(8)]
    assert log[0]["observations"][2]["symbol"] == 21
    assert log[0]["observations"][2]["eta"] == [0.8, 0, 0.1, 0.1]
    assert "8 frames: 16 bright onion blobs, 8 dark onion blobs, 16 gripper blobs" in blobs(folder)


def test_a_calibration_is_used(blobs, folder, tmp_path):
    (tmp_path / "cell.yaml").write_text("dark_share: 0.9")
    assert "dark" not in blobs(folder, "--calibration", tmp_path / "cell.yaml")


@pytest.mark.parametrize("name", ["out", "new/out.mp4", "out.avi"])
def test_annotation_draws_every_frame(blobs, folder, tmp_path, name):
    blobs(folder, "--annotate", tmp_path / name, "--fps", 5)
    frames = list(open_source(tmp_path / name, fps=5))
    assert [frame.stamp for frame in frames] == pytest.approx([index / 5 for index in range(8)])
    drawn = cv2.resize(frames[-1].image.rgb(), (321, 241)).astype(int)
    dark_outline = np.minimum(drawn[..., 0], drawn[..., 2]) - drawn[..., 1] > 20
    assert dark_outline[105:135, 145:175].sum() > 40
    assert not dark_outline[105:145, 10:45].any()


@pytest.mark.parametrize(("source", "out"), [("", ""), ("0.png", "0.png"), ("0.png", "")])
def test_annotation_never_writes_over_the_input(blobs, folder, source, out):
    with pytest.raises(ValueError, match="write over the input"):
        blobs(folder / source, "--annotate", folder / out)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("images.bag", "colour camera is needed"),
        ("ros1-profile.mcap", "colour camera is needed"),
        ("short-frames", "/test/sensor_msgs/image: size mismatch: a 640x480 .* holds 30"),
        ("split-no-camera", "no camera topic. Its topics are AAA .* HHH"),
        ("zstd-no-camera", "no camera topic. Its topics are /rosout"),
    ],
)
def test_public_recordings_that_must_be_refused(blobs, shared_data, name, said):
    with pytest.raises(ValueError, match=said):
        blobs(shared_data / "recordings" / name)


def test_public_recordings_with_one_frame(blobs, shared_data):
    assert len(blobs(shared_data / "recordings/raspicam-jpg.bag", "--json")) == 1
    (raw,), (jpeg,) = (
        blobs(shared_data / f"recordings/spot-{form}.bag", "--json")
        for form in ("raw", "compressed")
    )
    # The scene holds one blue bowl and two red boxes, which a swap of red and blue would reverse.
    for frame in (raw, jpeg):
        assert [seen["symbol"] for seen in frame["observations"] if seen["symbol"] < 20] == [12]


def test_every_public_photo_has_onion_blobs(blobs, shared_data):
    log = blobs(shared_data / "onions", "--json")
    assert len(log) == 37
    assert all(any(seen["symbol"] >= 20 for seen in frame["observations"]) for frame in log)
