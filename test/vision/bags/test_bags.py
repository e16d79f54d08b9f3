"""The bags are written by rosbags, whose writers share no code with our readers."""

import shutil

import numpy as np
import pytest
from rosbags import rosbag1, rosbag2
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from inquire_ros.vision.bags.recorded_run import Change, Windows
from inquire_ros.vision.observe import observe_source
from inquire_ros.vision.sketch import sketch_cell
from inquire_ros.vision.sources import open_source

IMAGE, STRING, WATCHING = "sensor_msgs/msg/Image", "std_msgs/msg/String", "inquire_ros/msg/Watching"
ROS1, ROS2 = get_typestore(Stores.ROS1_NOETIC), get_typestore(Stores.ROS2_JAZZY)
ROS2.register(get_types_from_msg("std_msgs/Header header\nbool active", WATCHING))
SYMBOLS = [4, 7, 21, 20, 20]
STAMPS = [100 + index / 4 for index in range(20)]
# Noise keeps a chunk from shrinking to a few bytes, so that cutting a file cuts frames.
PIXELS = [
    (
        sketch_cell(320, 240) + np.random.default_rng(seed).integers(0, 4, (240, 320, 3), "u1")
    ).ravel()
    for seed in range(len(STAMPS))
]
FORMS = {
    "sqlite": (StoragePlugin.SQLITE3, None),
    "sqlite, file zstd": (StoragePlugin.SQLITE3, CompressionMode.FILE),
    "sqlite, message zstd": (StoragePlugin.SQLITE3, CompressionMode.MESSAGE),
    "mcap": (StoragePlugin.MCAP, None),
    "mcap, chunk zstd": (StoragePlugin.MCAP, CompressionMode.STORAGE),
    "mcap, file zstd": (StoragePlugin.MCAP, CompressionMode.FILE),
    "ros1": (None, None),
    "ros1, lz4": (None, rosbag1.Writer.CompressionFormat.LZ4),
    "ros1, bz2": (None, rosbag1.Writer.CompressionFormat.BZ2),
}


def header(stamp, store=ROS2):
    time = store.types["builtin_interfaces/msg/Time"](int(stamp), round(stamp % 1 * 1e9))
    return store.types["std_msgs/msg/Header"](*[0] * (store is ROS1), time, "")


def image(stamp, store=ROS2, data=PIXELS[0], encoding="rgb8"):
    return store.types[IMAGE](header(stamp, store), 240, 320, encoding, 0, 960, data)


def write(path, form="sqlite", entries=None):
    """`entries` are (topic, seconds, message or bytes). Returns the bag's one data file."""
    plugin, compression = FORMS[form]
    store = ROS2 if plugin else ROS1
    if entries is None:
        entries = [("/eye", t, image(t, store, p)) for t, p in zip(STAMPS, PIXELS, strict=True)]
    if plugin:
        writer = rosbag2.Writer(path, version=8, storage_plugin=plugin)
        if compression:
            writer.set_compression(compression, CompressionFormat.ZSTD)
    else:
        path.mkdir()
        writer = rosbag1.Writer(path / "a.bag")
        if compression:
            writer.set_compression(compression)
    serialize = store.serialize_cdr if plugin else store.serialize_ros1
    connections = {}
    with writer:
        for topic, seconds, message in entries:
            kind = getattr(message, "__msgtype__", IMAGE)
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=store)
            data = message if isinstance(message, bytes) else serialize(message, kind)
            writer.write(connections[topic], round(seconds * 1e9), data)
    return next(file for file in path.iterdir() if file.suffix != ".yaml")


def stamps(path, topic=None, **options):
    frames = list(observe_source(open_source(path, topic), **options))
    assert all([seen.symbol for seen in frame.observations] == SYMBOLS for frame in frames)
    return [frame.stamp for frame in frames]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_whole_and_cut_off(tmp_path, caplog, form):
    file = write(tmp_path / "bag", form)
    assert stamps(file.parent) == STAMPS
    assert open_source(file).total == len(STAMPS)
    assert not caplog.text

    file.write_bytes(file.read_bytes()[: int(0.62 * file.stat().st_size)])
    (file.parent / "metadata.yaml").unlink(missing_ok=True)
    kept = stamps(file.parent)
    assert 10 <= len(kept) <= 12
    assert kept == STAMPS[: len(kept)]
    (said,) = caplog.messages
    assert "cut off" in said


@pytest.mark.parametrize("form", ["sqlite", "mcap", "mcap, chunk zstd", "ros1", "ros1, lz4"])
def test_damage_anywhere_gives_frames_or_a_refusal(tmp_path, form):
    store = ROS2 if FORMS[form][0] else ROS1
    tiny = store.types[IMAGE](header(1, store), 2, 2, "rgb8", 0, 6, np.zeros(12, "u1"))
    file = write(tmp_path / "bag", form, [("/eye", seconds, tiny) for seconds in range(1, 9)])
    whole, rng, outcomes = file.read_bytes(), np.random.default_rng(0), set()
    filled = np.flatnonzero(~np.isin(np.frombuffer(whole, "u1"), list(b"\0 ")))
    for trial in range(120):
        at = int(rng.choice(filled))
        file.write_bytes(whole[:at] + rng.bytes(2) + (whole[at + 2 :] if trial % 4 else b""))
        try:
            outcomes.add(len(list(observe_source(open_source(file)))))
        except ValueError as error:
            assert file.name in str(error)
    assert max(outcomes) == 8


def test_parts_are_read_in_order_and_a_lost_one_is_named(tmp_path, caplog):
    (tmp_path / "bag?#").mkdir()
    for number in (10, 2, 0):
        part = write(tmp_path / f"p{number}", entries=[("/eye", 5, image(number + 1))])
        shutil.move(part, tmp_path / "bag?#" / f"run_{number}.db3")
    (tmp_path / "bag?#/metadata.yaml").write_text("paths:\n- run_0.db3\n- run_1.db3\n")
    assert stamps(tmp_path / "bag?#") == [1, 3, 11]
    assert "lacks its part run_1.db3" in caplog.text


def test_one_colour_topic_is_chosen_and_several_are_listed(tmp_path):
    entries = [("/depth", 1, image(1, encoding="16UC1")), ("/left", 2, image(2))]
    assert stamps(write(tmp_path / "one", entries=entries)) == [2]
    two = write(tmp_path / "two", entries=[*entries, ("/right", 3, image(3))])
    assert stamps(two, "right") == [3]
    for topic, cause in [
        (None, "from /left, /right"),
        ("/depth", "colour camera"),
        ("/x", "/left"),
    ]:
        with pytest.raises(ValueError, match=cause):
            open_source(two, topic)


def test_corrupt_frames_are_counted_reported_once_and_skipped(tmp_path, caplog):
    messages = [image(1, data=PIXELS[0][:30]), image(2), b"\0\1\0\0junk", b"", image(5)]
    assert stamps(write(tmp_path / "bag", entries=[("/eye", 9, m) for m in messages])) == [2, 5]
    (said,) = caplog.messages
    assert "skipped 3 of 5 frames (frame 1: size mismatch" in said


def test_unstamped_frames_take_the_time_of_recording(tmp_path):
    entries = [("/eye", seconds, image(0)) for seconds in (50, 50.5, 52)]
    assert stamps(write(tmp_path / "bag", entries=entries)) == [0, 0.5, 2]


def test_our_own_bag_carries_its_calibration_and_windows(tmp_path):
    changes = [(100.9, True), (102.1, False), (104.5, True)]
    entries = [("/cell/calibration", 99, ROS2.types[STRING]("dark_luma: 33"))]
    entries += [
        ("/cell/watching", t + 0.4, ROS2.types[WATCHING](header(t), on)) for t, on in changes
    ]
    entries += [("/cell/eye", t, image(t)) for t in STAMPS]
    file = write(tmp_path / "bag", "mcap", sorted(entries, key=lambda entry: entry[1]))
    assert open_source(file).calibration.dark_luma == 33
    assert stamps(file) == STAMPS
    assert stamps(file, evidence_only=True) == [101, 101.25, 101.5, 101.75, 102, 104.5, 104.75]


def test_a_bag_in_which_watching_was_never_on_says_so(tmp_path, caplog):
    entries = [("/watching", 99, ROS2.types[WATCHING](header(99), False))]
    entries += [("/eye", t, image(t)) for t in STAMPS]
    assert stamps(write(tmp_path / "bag", "mcap", entries), evidence_only=True) == []
    (said,) = caplog.messages
    assert f"watching was off in all {len(STAMPS)} frames" in said


def test_a_window_does_not_reopen_when_time_loops():
    windows = Windows([Change(0, 0, True), Change(9.5, 30, False)])
    held = [windows.holds_next(recorded % 20, recorded) for recorded in range(60)]
    assert held == [True] * 30 + [False] * 30
