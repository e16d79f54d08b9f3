"""A frame through Python, through `inquire blobs`, and from a live camera."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from rosbags.rosbag2 import Writer
from rosbags.typesys import Stores, get_typestore

from inquire_ros.bench.speed.plain_vision import plain_symbols
from inquire_ros.bench.speed.timing import INQUIRE, Timing, median_ms
from inquire_ros.vision.calibration import Calibration
from inquire_ros.vision.detector import Detector
from inquire_ros.vision.sketch import sketch_cell
from inquire_ros.watching.log import read_log

_DISTINCT_FRAMES = 10
# A child's peak memory starts at its parent's, so a small process starts the one that is measured.
_STOPWATCH = """
import json, os, resource, subprocess, sys, time
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
start = time.perf_counter()
with open(sys.argv[1], "w") as log:
    subprocess.run(sys.argv[2:], stdout=log, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss]))
"""


def measure(quick: bool) -> Iterator[Timing]:
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield from _in_memory(quick)
        # 730 raw frames at 720p make a bag of 2 GB.
        count = 30 if quick else 730
        yield from _through_blobs("raw", count, clutter=0)
        yield from _through_blobs("JPEG", count, clutter=0)
        yield from _through_blobs("raw", count, clutter=30)
    finally:
        cv2.setNumThreads(threads)
    yield from _live(seconds=2 if quick else 60)


def _frames(width: int, height: int, clutter: int) -> list[np.ndarray]:
    """The drawn cell with a moving gripper and a sensor's noise."""
    noise = np.random.default_rng(0).normal(0, 3, (height, width, 3)).astype(np.float32)
    return [
        np.clip(sketch_cell(width, height, clutter, shift=8 * index) + noise, 0, 255).astype("u1")
        for index in range(_DISTINCT_FRAMES)
    ]


def _baseline_ms(frames: list[np.ndarray]) -> float:
    return median_ms(lambda: [plain_symbols(rgb, Calibration()) for rgb in frames]) / len(frames)


def _in_memory(quick: bool) -> Iterator[Timing]:
    for width, height in [(320, 240), (1280, 720), (3840, 2400)][: 2 if quick else 3]:
        rgb = sketch_cell(width, height)
        ours = median_ms(partial(Detector().observe, rgb, 0.0), repeats=50)
        remark = f"plain pipeline: {_baseline_ms([rgb]):.2f} ms"
        yield Timing("Find blobs in a frame", "Python", f"{width}x{height}", ours, remark=remark)


def _through_blobs(form: str, count: int, clutter: int) -> Iterator[Timing]:
    frames = _frames(1280, 720, clutter)
    with tempfile.TemporaryDirectory(prefix="inquire-bench-") as folder:
        bag, log = Path(folder, "bag"), Path(folder, "log.jsonl")
        _write_bag(bag, frames, count, compressed=form == "JPEG")
        gigabytes = sum(file.stat().st_size for file in bag.iterdir()) / 1e9
        blobs = [*INQUIRE, "blobs", str(bag), "--json"]
        stopwatch = [sys.executable, "-c", _STOPWATCH, str(log), *blobs]
        runs = [json.loads(subprocess.check_output(stopwatch)) for _ in range(3)]
        found = [sorted(seen.symbol for seen in frame.observations) for frame in read_log(log)]
    wall_s, cpu_s, peak_kb = np.median(runs, axis=0)
    expected = [plain_symbols(rgb, Calibration()) for rgb in frames]
    same = sum(symbols == expected[index % len(frames)] for index, symbols in enumerate(found))
    ours, plain = 1000 * wall_s / count, _baseline_ms(frames)
    size = f"{count} {form} 720p frames, {len(expected[0])} blobs each"
    remark = (
        f"one core, start-up and reading included; CPU {1000 * cpu_s / count:.2f} ms; "
        f"{ours / plain:.2f} of the plain pipeline's {plain:.1f} ms from memory; "
        f"same symbols in {same} of {count}"
    )
    yield Timing("A frame of a sqlite3 bag", "command line", size, ours, remark=remark)
    if form == "raw" and not clutter:
        yield Timing("Peak memory", "command line", f"{gigabytes:.2f} GB bag", peak_kb / 1e3, "MB")


def _write_bag(path: Path, frames: list[np.ndarray], count: int, compressed: bool) -> None:
    store = get_typestore(Stores.ROS2_HUMBLE)
    kind = "sensor_msgs/msg/CompressedImage" if compressed else "sensor_msgs/msg/Image"
    contents: list[tuple]
    if compressed:
        contents = [("jpeg", cv2.imencode(".jpg", rgb[..., ::-1])[1].ravel()) for rgb in frames]
    else:
        height, width, _ = frames[0].shape
        contents = [(height, width, "rgb8", 0, 3 * width, rgb.ravel()) for rgb in frames]
    with Writer(path, version=8) as writer:
        connection = writer.add_connection("/camera", kind, typestore=store)
        for index in range(count):
            time_ns = 10**9 + index * 10**9 // 30
            stamp = store.types["builtin_interfaces/msg/Time"](*divmod(time_ns, 10**9))
            header = store.types["std_msgs/msg/Header"](stamp, "camera")
            message = store.types[kind](header, *contents[index % len(frames)])
            writer.write(connection, time_ns, store.serialize_cdr(message, kind))


def _live(seconds: int) -> Iterator[Timing]:
    from inquire_ros.nodes.bench_camera import feed_perception

    count = 30 * seconds
    rate_hz, latencies = feed_perception(count, 30)
    size = f"{count} raw 1080p frames at {rate_hz:.1f} Hz, reliable"
    lost = 100 * (1 - len(latencies) / count)
    yield Timing("Frames lost between two processes", "ROS", size, lost, "%")
    if latencies:
        yield Timing("From a frame to its observations", "ROS", size, 1000 * np.median(latencies))
