import cv2
import pytest

from inquire_ros.vision.observe import observe_source
from inquire_ros.vision.sketch import sketch_cell
from inquire_ros.vision.sources import open_source


def bgr(shift=0):
    return cv2.cvtColor(sketch_cell(320, 240, shift=shift), cv2.COLOR_RGB2BGR)


def write_video(path, codec, count=40):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), 20, (320, 240))
    for _ in range(count):
        video.write(bgr())
    video.release()
    return path


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "mp4v"), ("a b.AVI", "MJPG")])
def test_a_video_keeps_its_own_time(tmp_path, caplog, name, codec):
    source = open_source(write_video(tmp_path / name, codec))
    frames = list(observe_source(source))
    assert source.total == 40
    assert [frame.stamp for frame in frames] == pytest.approx([n / 20 for n in range(40)])
    assert [seen.symbol for seen in frames[-1].observations] == [4, 7, 21, 20, 20]
    assert not caplog.text


def test_a_cut_off_video_gives_what_it_has(tmp_path, caplog):
    path = write_video(tmp_path / "a.avi", "MJPG")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 15 < len(list(observe_source(open_source(path)))) < 25
    assert "cut off" in caplog.text


def test_a_folder_is_read_in_counting_order_past_what_is_no_image(tmp_path, caplog):
    for name, shift in [("f10.PNG", 140), ("f2.jpg", 0), ("f1.bmp", -140)]:
        cv2.imwrite(str(tmp_path / name), bgr(shift))
    for name in ("notes.txt", "._f1.jpg", "f5.jpg", "f6.jpg"):
        (tmp_path / name).write_text("no picture")
    frames = list(observe_source(open_source(tmp_path, fps=2)))
    assert [(f.stamp, f.observations[1].symbol) for f in frames] == [(0, 6), (0.5, 7), (2, 8)]
    (said,) = caplog.messages
    assert "skipped 2 of 5 frames (f5.jpg" in said


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.txt", "not a readable bag, video or image"),
        ("a.mp4", "not a readable"),
        ("a.jpg", "no usable frame"),
        ("a.mcap", "is not a ROS 1 bag"),
    ],
)
def test_other_files_are_refused_in_one_sentence(tmp_path, name, cause):
    (tmp_path / name).write_text("some words\n" * 500)
    with pytest.raises(ValueError, match=cause):
        list(observe_source(open_source(tmp_path / name)))


def test_missing_and_empty_inputs(tmp_path):
    with pytest.raises(FileNotFoundError):
        open_source(tmp_path / "nothing.mcap")
    with pytest.raises(ValueError, match="neither a bag nor images"):
        open_source(tmp_path)
