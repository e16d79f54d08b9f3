"""Experiments on rendered video of the cell. The learner gets the frames and `regions` alone."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np

from inquire_ros.bench.watching.experiment import Experiment, Row, grouped
from inquire_ros.bench.watching.faults import FAULTS
from inquire_ros.cell.simulation.video import LOOKS, expert_frames, idle_frames, regions
from inquire_ros.learning import Ledger, choose_query
from inquire_ros.tasks.onion import EXPERTS, Onion, destinations, expert_weights
from inquire_ros.tasks.task_ledger import open_ledger, rule_of
from inquire_ros.tasks.teachers import Oracle
from inquire_ros.vision.calibration import Calibration
from inquire_ros.vision.detector import Detector
from inquire_ros.watching.observations import ObservedFrame
from inquire_ros.watching.onion import onion_model
from inquire_ros.watching.watcher import Watcher

ONIONS = 10
OCCLUSION = 0.3
FPS = 8
IDLE_SECONDS = 600
MOST_QUESTIONS = 5


def looks(seeds: Sequence[int]) -> Experiment:
    cases = list(product(LOOKS, seeds))
    return Experiment("Video with 30% of frames occluded", cases, _look, _look_rows)


def streams(seeds: Sequence[int]) -> Experiment:
    cases = [(seed,) for seed in seeds]
    return Experiment("Frame rates and faults", cases, _faulty_streams, _stream_rows)


def only_good(seeds: Sequence[int]) -> Experiment:
    cases = [(seed,) for seed in seeds]
    return Experiment("Only good onions, then questions", cases, _only_good, _only_good_rows)


def nobody(seeds: Sequence[int]) -> Experiment:
    cases = list(product(LOOKS, seeds))
    return Experiment("Ten minutes of bystanders alone", cases, _nobody, _nobody_rows)


def observe(frames: Iterable[tuple[float, np.ndarray]]) -> list[ObservedFrame]:
    detector = Detector(Calibration())
    return [detector.observe(rgb, stamp) for stamp, rgb in frames]


def watch(frames: Iterable[ObservedFrame], look: str = "default") -> Ledger:
    watcher, ledger = Watcher(onion_model(regions(look))), open_ledger(Onion())
    for frame in frames:
        watcher.add(frame)
    if summary := watcher.fit():
        ledger.set_watched(summary)
    return ledger


def _expert(seed: int) -> str:
    return EXPERTS[seed % 2]


def _judge(ledger: Ledger, seed: int) -> tuple[bool, bool, bool]:
    """Whether the estimate is the expert's rule, is settled, and is sure of anything wrong."""
    rule = rule_of(Onion(), ledger)
    truth = destinations(expert_weights(_expert(seed)))
    wrong = {q for q, place in destinations(ledger.belief.weights).items() if place != truth[q]}
    return not wrong, rule["settled"], bool(wrong - set(rule["unknown"]))


def _verdicts(runs: Sequence[tuple[bool, bool, bool]]) -> Row:
    right, settled, misled = np.sum(runs, axis=0).tolist()
    return {"runs": len(runs), "right rule": right, "settled": settled, "sure but wrong": misled}


def _look(look: str, seed: int) -> tuple[bool, bool, bool]:
    frames = observe(expert_frames(seed, ONIONS, _expert(seed), look, OCCLUSION, FPS))
    return _judge(watch(frames, look), seed)


def _look_rows(results: list[tuple[tuple, Any]]) -> list[Row]:
    return [{"look": look, **_verdicts(runs)} for (look,), runs in grouped(results).items()]


def _faulty_streams(seed: int) -> dict[str, tuple[bool, bool, bool]]:
    frames = observe(expert_frames(seed, ONIONS, _expert(seed), fps=60))
    rng = np.random.default_rng(seed)
    return {name: _judge(watch(fault(frames, rng)), seed) for name, fault in FAULTS.items()}


def _stream_rows(results: list[tuple[tuple, Any]]) -> list[Row]:
    return [{"stream": name, **_verdicts([run[name] for _, run in results])} for name in FAULTS]


def _only_good(seed: int) -> tuple[bool, bool, bool, int]:
    task, video = Onion(), expert_frames(seed, ONIONS, _expert(seed), fps=FPS, qualities=["good"])
    ledger = watch(observe(video))
    unknown = rule_of(task, ledger)["unknown"]
    teacher, contexts = Oracle(task, expert_weights(_expert(seed)), seed), task.fixed_contexts()
    asked: list[str] = []
    while len(asked) < MOST_QUESTIONS and not rule_of(task, ledger)["settled"]:
        query = choose_query(ledger.belief, {n: c.features for n, c in contexts.items()}, seed=seed)
        ledger.register(query)
        ledger.record(query.id, teacher.answer(query, contexts[query.context], 0))
        asked.append(query.context)
    right, settled, _ = _judge(ledger, seed)
    return unknown == ["blemished"], asked[:1] == ["blemished"], right and settled, len(asked)


def _only_good_rows(results: list[tuple[tuple, Any]]) -> list[Row]:
    unknown, first, right, answers = zip(*(run for _, run in results), strict=True)
    return [
        {
            "runs": len(results),
            "only blemished unknown": sum(unknown),
            "asked about it first": sum(first),
            "then settled rightly": sum(right),
            "most answers": max(answers),
        }
    ]


def _nobody(look: str, seed: int) -> tuple[int, int]:
    ledger = watch(observe(idle_frames(seed, IDLE_SECONDS, look=look, fps=5)), look)
    assert ledger.watched is not None
    steps = np.sum(ledger.watched.to_record()["counts"])
    return int(steps), 2 - len(rule_of(Onion(), ledger)["unknown"])


def _nobody_rows(results: list[tuple[tuple, Any]]) -> list[Row]:
    return [
        dict(zip(("look", "runs", "steps counted", "contexts settled"), row, strict=True))
        for (look,), runs in grouped(results).items()
        for row in [(look, len(runs), *np.sum(runs, axis=0).tolist())]
    ]
