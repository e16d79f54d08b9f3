"""HB-IRL: fitting marked steps and long streams, and scoring the summary for the belief."""

import pickle
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from inquire_ros.bench.speed.timing import INQUIRE, Timing, median_ms
from inquire_ros.bench.watching.methods import GIBBS_SWEEPS, gibbs
from inquire_ros.bench.watching.scripted_log import REGIONS, scripted_frames
from inquire_ros.bench.watching.trials import gridworld_trial
from inquire_ros.vision.calibration import Calibration, dump_calibration
from inquire_ros.watching.log import log_line
from inquire_ros.watching.model import Model
from inquire_ros.watching.observations import ObservedFrame
from inquire_ros.watching.onion import onion_model
from inquire_ros.watching.planning import soft_log_policy
from inquire_ros.watching.summary import Summary
from inquire_ros.watching.watcher import Watcher

RULE = (("good", "conveyor"), ("blemished", "bin"))
SHIFT_HZ = 10


def measure(quick: bool) -> Iterator[Timing]:
    yield from _gridworld((5, 10) if quick else (5, 10, 100))
    yield from _streams((1,) if quick else (1, 6, 60))
    yield from _scoring((1000,) if quick else (100, 1000, 10_000))
    if not quick:
        yield from _shift(8)


def _fit(model: Model, frames: Iterable[ObservedFrame]) -> Summary | None:
    watcher = Watcher(model)
    for frame in frames:
        watcher.add(frame)
    return watcher.fit()


def _gridworld(sizes: Iterable[int]) -> Iterator[Timing]:
    for trajectories in sizes:
        trial = gridworld_trial(0, trajectories, 9)
        ours = median_ms(partial(_fit, trial.model, trial.frames))
        remark = f"{GIBBS_SWEEPS} Gibbs sweeps: {median_ms(partial(gibbs, trial), 1):.0f} ms"
        yield Timing(
            "fit the gridworld", "Python", f"{trajectories} trajectories", ours, "ms", remark
        )


def _streams(lengths: Iterable[int]) -> Iterator[Timing]:
    for minutes in lengths:
        frames = list(islice(scripted_frames(cycle(RULE), 30), 1800 * minutes))
        size = f"{minutes} min at 30 Hz"
        fitting = median_ms(partial(_fit, onion_model(REGIONS), frames), 1)
        yield Timing("fit a stream", "Python", size, fitting)
        with tempfile.TemporaryDirectory() as folder:
            log, calibration = Path(folder, "log.jsonl"), Path(folder, "cell.yaml")
            log.write_text("".join(f"{log_line(frame)}\n" for frame in frames))
            calibration.write_text(dump_calibration(Calibration(regions=REGIONS)))
            command = [*INQUIRE, "watch", str(log), "--calibration", str(calibration)]
            run = partial(subprocess.run, command, check=True, capture_output=True)
            yield Timing("fit a stream", "command line", size, median_ms(run, 1))


def _scoring(sizes: Iterable[int]) -> Iterator[Timing]:
    summary = _fit(onion_model(REGIONS), scripted_frames(RULE * 5))
    assert summary is not None
    for particles in sizes:
        rewards = np.random.default_rng(0).normal(0, 10, (particles, 4))
        ours = median_ms(partial(summary.log_likelihood, rewards))
        exact = median_ms(partial(soft_log_policy, summary.mdp, rewards), 1)
        remark = f"exact planning: {exact:.0f} ms"
        yield Timing(
            "score what was watched", "Python", f"{particles} particles", ours, "ms", remark
        )


def _shift(hours: int) -> Iterator[Timing]:
    watcher, frames = Watcher(onion_model(REGIONS)), scripted_frames(cycle(RULE), SHIFT_HZ)
    for hour in range(1, hours + 1):
        for frame in islice(frames, 3600 * SHIFT_HZ):
            watcher.add(frame)
        if hour in (1, hours):
            remark = f"holding {len(pickle.dumps(watcher)) // 1000} kB"
            yield Timing("refit", "Python", f"after {hour} h", median_ms(watcher.fit), "ms", remark)
