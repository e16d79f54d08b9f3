"""From a press in a real browser to the next question drawn, through the real nodes."""

import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from inquire_ros.bench.speed.timing import INQUIRE, Timing, median_ms
from inquire_ros.tasks.catalog import TASK_NAMES, load_task

# These keep Chromium from calling home.
_FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
_THINKING_S = 0.4
_PRESS_AND_WAIT = """async (selector) => {
  const panel = document.getElementById("question");
  const before = panel.dataset.id;
  const start = performance.now();
  document.querySelector(selector).click();
  while (!panel.dataset.id || panel.dataset.id === before) {
    if (performance.now() - start > 60000) throw new Error("no next question");
    await new Promise(requestAnimationFrame);
  }
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS.split())
        yield browser
        browser.close()


def measure(quick: bool) -> Iterator[Timing]:
    answers = 4 if quick else 12
    with tempfile.TemporaryDirectory() as scratch:
        tables = {rows: _write_table(Path(scratch), rows) for rows in (100, 1000, 10_000)}
        for rows, table in tables.items():
            reading = median_ms(partial(load_task, table))
            yield Timing("read a CSV task", "Python", f"{rows:,} rows of 8", reading)
        if not find_chromium() or not find_spec("playwright"):
            print("The console's timings need Chromium and playwright.", file=sys.stderr)
            return
        tasks = {name: name for name in TASK_NAMES}
        tasks |= {f"CSV of {rows:,} rows": table for rows, table in tables.items()}
        with chromium() as browser:
            for size in ("pizza", "lander") if quick else tasks:
                journal = Path(scratch, f"{size}.jsonl")
                with _teaching(tasks[size], journal) as url:
                    page = browser.new_page()
                    page.goto(url)
                    waits = [_answer(page) for _ in range(answers)]
                    page.close()
                remark = f"median of {answers}; the longest was {max(waits):.0f} ms"
                wait = statistics.median(waits)
                yield Timing("answer to next question", "console", size, wait, remark=remark)
        yield _time_report(Path(scratch, "pizza.jsonl"), answers)


def _answer(page: Any) -> float:
    """Give some answer to whatever is asked. Returns the wait for the next question in ms."""
    page.wait_for_selector("#question[aria-busy=false], #question:not([aria-busy])")
    ready = "#stage [data-answer]:enabled, #actions .good"
    page.wait_for_selector(f"{ready}, #send", timeout=60_000)
    if page.locator("#send").count():
        for key in ("ArrowLeft", "ArrowUp", "ArrowUp"):
            page.keyboard.press(key)
        ready = "#send"
    time.sleep(_THINKING_S)
    return float(page.evaluate(_PRESS_AND_WAIT, ready))


@contextmanager
def _teaching(task: str, journal: Path) -> Iterator[str]:
    command = [*INQUIRE, "run", "teach", "--task", task, "--journal", str(journal)]
    command += ["--namespace", f"console_speed_{os.getpid()}"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as run:
        try:
            said = ""
            for line in run.stdout or ():
                if address := re.search(r"http://\S+", said := line):
                    yield address[0]
                    return
            raise ValueError(f"The console did not start: {said}")
        finally:
            run.send_signal(signal.SIGINT)


def _write_table(folder: Path, rows: int) -> str:
    path = folder / f"{rows}.csv"
    values = np.random.default_rng(0).normal(size=(rows, 8)) * np.logspace(-2, 3, 8)
    np.savetxt(path, values, "%.6g", ",", header=",".join("abcdefgh"), comments="")
    return str(path)


def _time_report(journal: Path, answers: int) -> Timing:
    command = [*INQUIRE, "report", str(journal)]
    took = median_ms(lambda: subprocess.run(command, check=True, capture_output=True), 3)
    return Timing("inquire report", "command line", f"{answers} answers", took)
