"""How long `Learner` keeps a person waiting, beside Eq. 29 computed densely."""

import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from inquire_ros.bench.speed.timing import Timing, median_ms
from inquire_ros.learning import KINDS, Learner, Ledger
from inquire_ros.learning.gains import Gains
from inquire_ros.learning.information import information_gain
from inquire_ros.learning.queries import Array
from inquire_ros.tasks.parameters import Parameters
from inquire_ros.tasks.task import unit
from inquire_ros.tasks.teachers import Oracle

DENSE_SAMPLES = 100
DENSE_RATIONALITY = 20.0


def measure(quick: bool) -> Iterator[Timing]:
    """The usual size is 1000 candidates of 8 features, at the 20th answer."""
    count = 200 if quick else 1000
    size = f"N={count}, 8 features"
    dense = median_ms(partial(_dense_gains, count, count // 4), repeats=1)
    cached = median_ms(partial(_dense_gains, count, 1), repeats=1)
    yield Timing("dense Eq. 29, as tensors", "Python", f"{size}, M=100", dense)
    yield Timing("dense Eq. 29, a query at a time", "Python", f"{size}, M=100", cached)

    def lead(spent: float) -> str:
        return f"{dense / spent:.0f} and {cached / spent:.0f} times faster than the dense runs"

    for kinds in (KINDS, *([kind] for kind in KINDS)):
        name = "all kinds" if kinds is KINDS else kinds[0]
        learner, asks, tells = _teach(count, 8, 20, kinds)
        slowest, last = max(asks), statistics.median(tells[-3:])
        yield Timing(
            f"ask, {name}", "Python", f"{size}, slowest of 20", slowest, remark=lead(slowest)
        )
        yield Timing(f"tell, {name}", "Python", f"{size}, answer 20", last, remark=lead(last))
        yield Timing(f"ask memory, {name}", "Python", size, _peak_megabytes(learner, count), "MB")

    yield Timing(
        "chosen gain against exhaustive search",
        "Python",
        size,
        100 * _worst_share_of_best_gain(count),
        "%",
        "worst of each kind, after 0, 5 and 20 answers",
    )
    sizes = [(100, 8, 20)] if quick else [(100, 8, 20), (10_000, 8, 20), (1000, 50, 20)]
    for candidates, features, answers in [*sizes, (count, 8, 40 if quick else 200)]:
        _, asks, tells = _teach(candidates, features, answers, KINDS)
        label = f"N={candidates}, {features} features, answer {answers}"
        yield Timing("ask, all kinds", "Python", label, statistics.median(asks[-5:]))
        yield Timing("tell, all kinds", "Python", label, statistics.median(tells[-5:]))
    yield from _journal(count, 40 if quick else 200)


def _dense_gains(count: int, block: int) -> tuple[Array, Array]:
    """Eq. 29 on Eqs. 52 and 56 for every pair and correction, in float64, `block` rows at once.

    The paper builds whole tensors; quarters keep that under 2 GB. Single rows stay in cache.
    """
    rng = np.random.default_rng(0)
    rewards = unit(rng.normal(size=(DENSE_SAMPLES, 8))) @ unit(rng.normal(size=(count, 8))).T
    odds = np.exp(DENSE_RATIONALITY * rewards)
    pairs, corrections = np.empty((count, count)), np.empty(count)
    for start in range(0, count, block):
        shown = slice(start, start + block)
        other = odds[:, None] / (odds[:, None] + odds[:, shown, None])
        pairs[shown] = information_gain(np.moveaxis(np.stack([other, 1 - other]), 0, -1))
        corrections[shown] = information_gain(other / other.sum(axis=-1, keepdims=True))
    return pairs, corrections


def _task(features: int) -> Parameters:
    task = Parameters()
    task.feature_names = tuple(map(str, range(features)))
    task.shape = (features,)
    return task


def _teach(
    count: int, features: int, answers: int, kinds: Sequence[str]
) -> tuple[Learner, list[float], list[float]]:
    """A taught learner, and the milliseconds of each ask and of each tell that was no pass."""
    task, rng = _task(features), np.random.default_rng(0)
    teacher = Oracle(task, task.true_weights(rng), samples=1000)
    learner, asks, tells = Learner(features, kinds=kinds), [], []
    for _ in range(answers):
        candidates = task.candidates(0, count, rng)
        asks.append(median_ms(partial(learner.ask, candidates.features), repeats=3))
        query = learner.pending[-1]
        answer = teacher.answer(query, candidates, 0)
        spent = median_ms(partial(learner.tell, query, answer), repeats=1)
        if answer is not None:
            tells.append(spent)
    return learner, asks, tells


def _peak_megabytes(learner: Learner, count: int) -> float:
    features = _task(8).candidates(0, count, np.random.default_rng(1)).features
    tracemalloc.start()
    try:
        learner.ask(features)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def _worst_share_of_best_gain(count: int) -> float:
    features = _task(8).candidates(0, count, np.random.default_rng(1)).features
    shares = []
    for answers in (0, 5, 20):
        gains = Gains(_teach(count, 8, answers, ["preference", "correction"])[0].belief, features)
        shares += [gains.best(kind)[1] / gains.exhaustive_best(kind) for kind in KINDS]
    return min(shares)


def _journal(count: int, answers: int) -> Iterator[Timing]:
    rng = np.random.default_rng(0)
    template = Learner(8, kinds=["preference"]).ask(rng.normal(size=(count, 8)))
    registers, records = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "journal.jsonl"
        with Ledger(8, journal=path) as ledger:
            for number in range(answers):
                query = replace(template, id=str(number), features=rng.normal(size=(count, 8)))
                answer = int(query.features[query.options, 0].argmax())
                registers.append(median_ms(partial(ledger.register, query), repeats=1))
                records.append(median_ms(partial(ledger.record, query.id, answer), repeats=1))
        start = time.perf_counter()
        resumed = Ledger(8, journal=path, read_only=True).belief
        resuming = 1000 * (time.perf_counter() - start)
    size = f"N={count}, 8 features"
    yield Timing("journal a query", "Python", size, statistics.median(registers))
    for last in (20, answers):
        spent = statistics.median(records[last - 10 : last])
        yield Timing("journal an answer", "Python", f"{size}, answer {last}", spent)
    yield Timing("resume a journal", "Python", f"{size}, {resumed.revision} answers", resuming)
