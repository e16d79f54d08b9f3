"""A shift through `belief_update`: hours of observations, and a question every five minutes."""

import itertools
import statistics
import time
from collections.abc import Iterator

import psutil

import inquire_ros.msg as msg
from inquire_ros.bench.speed.timing import Timing
from inquire_ros.cell.simulation.video import expert_frames
from inquire_ros.nodes.client import LearnerClient
from inquire_ros.nodes.harness import scratch_graph
from inquire_ros.nodes.messages import observations_to_message, stamp_of
from inquire_ros.nodes.runtime import DEEP
from inquire_ros.paths import config_path
from inquire_ros.tasks.onion import Onion, expert_weights
from inquire_ros.tasks.teachers import Oracle
from inquire_ros.vision.calibration import load_calibration
from inquire_ros.vision.detector import Detector

_CAMERA_HZ = 10
_QUESTIONS_AN_HOUR = 12
# Frames are sent this much faster than a camera would, so the node is refitting as answers come.
_SPEED_UP = 150


def measure(quick: bool) -> Iterator[Timing]:
    calibration = config_path("sim", "calibration.yaml")
    detector = Detector(load_calibration(calibration))
    video = expert_frames(0, 4 if quick else 20, fps=_CAMERA_HZ)
    loop = itertools.cycle([observations_to_message(detector.observe(rgb, t)) for t, rgb in video])
    task = Onion()
    contexts = task.fixed_contexts()
    teacher = Oracle(task, expert_weights("standard"), 0)
    hours = 1 if quick else 8
    with scratch_graph() as graph:
        journal = graph.folder / "journal.jsonl"
        node = graph.start(
            "belief_update", calibration=str(calibration), journal=str(journal), refit_period=0.5
        )
        graph.start("query_generator")
        learner = LearnerClient(graph.node)
        health = graph.health("belief_update")
        observations = graph.node.create_publisher(msg.Observations, "observations", DEEP)
        graph.until(observations.get_subscription_count)
        sent = 0
        for hour in range(1, hours + 1):
            replies, beliefs = [], []
            for _ in range(_QUESTIONS_AN_HOUR):
                for frame in itertools.islice(loop, 3600 * _CAMERA_HZ // _QUESTIONS_AN_HOUR):
                    sent += 1
                    frame.header.stamp = stamp_of(sent / _CAMERA_HZ)
                    observations.publish(frame)
                    if sent % 30 == 0:
                        time.sleep(30 / _CAMERA_HZ / _SPEED_UP)
                query = learner.ask(contexts)
                start = time.perf_counter()
                learner.tell(query, teacher.answer(query, contexts[query.context], 0))
                replies.append(1000 * (time.perf_counter() - start))
                learner.wait_for_belief()
                beliefs.append(1000 * (time.perf_counter() - start))
            if hour not in (1, 2, hours):
                continue
            size = f"hour {hour}"
            time.sleep(2)
            taken = {pair.key: pair.value for pair in health().values}["frames watched"]
            remark = (
                f"{taken} of {sent} frames taken; journal {journal.stat().st_size / 1e3:.0f} kB"
            )
            yield Timing(
                "belief_update's memory",
                "ROS",
                size,
                psutil.Process(node.pid).memory_info().rss / 1e6,
                "MB",
                remark,
            )
            remark = f"slowest {max(replies):.0f} ms; belief at {statistics.median(beliefs):.0f} ms"
            yield Timing(
                "reply to an answer while watching",
                "ROS",
                size,
                statistics.median(replies),
                remark=remark,
            )
