"""What the nodes add to a question and an answer, what they use when idle, and a whole run."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator

import numpy as np
import psutil

from inquire_ros.bench.speed.timing import INQUIRE, Timing, median_ms
from inquire_ros.learning import choose_query
from inquire_ros.nodes.client import LearnerClient
from inquire_ros.nodes.harness import scratch_graph
from inquire_ros.nodes.messages import belief_from_message
from inquire_ros.tasks.catalog import load_task
from inquire_ros.tasks.teachers import Oracle


def measure(quick: bool) -> Iterator[Timing]:
    help_ms = median_ms(
        lambda: subprocess.run([*INQUIRE, "--help"], capture_output=True, check=True)
    )
    yield Timing("`inquire --help`", "command line", "", help_ms)
    for count in (100, 1000) if quick else (100, 1000, 10_000):
        yield from _question_and_answer(count, rounds=5 if quick else 20)
    yield from _idle(3 if quick else 15)
    for watch, onions in [(1, 2)] if quick else [(1, 2), (10, 20)]:
        words = ["run", "cell", "--watch", f"{watch}", "--onions", f"{onions}", "--json"]
        start = time.perf_counter()
        run = subprocess.run([*INQUIRE, *words], capture_output=True, check=True)
        took_s = time.perf_counter() - start
        right = f"{json.loads(run.stdout)['sorted_correctly']} right"
        yield Timing(
            "`inquire run cell`",
            "command line",
            f"watch {watch}, sort {onions}",
            took_s,
            "s",
            right,
        )


def _question_and_answer(count: int, rounds: int) -> Iterator[Timing]:
    """Each round makes the same choice in this process and through the service."""
    task = load_task("linear_system")
    rng = np.random.default_rng(0)
    teacher = Oracle(task, task.true_weights(rng), 0)
    laps = []
    with scratch_graph() as graph:
        graph.start("belief_update", task=task.name, journal=str(graph.folder / "journal.jsonl"))
        graph.start("query_generator")
        learner = LearnerClient(graph.node)
        for state in range(rounds):
            offered = task.offer(state, count, rng)
            belief = belief_from_message(learner.wait_for_belief())
            clock = [time.perf_counter()]
            choose_query(belief, {name: c.features for name, c in offered.items()})
            clock.append(time.perf_counter())
            query = learner.ask(offered)
            clock.append(time.perf_counter())
            answer = teacher.answer(query, offered[query.context], state)
            clock.append(time.perf_counter())
            learner.tell(query, answer)
            clock.append(time.perf_counter())
            learner.wait_for_belief()
            laps.append(1000 * np.diff([*clock, time.perf_counter()]))
    alone, served, _, acknowledged, updated = np.transpose(laps)
    size = f"{count} candidates"
    added = f"adds {statistics.median(served - alone):.1f} ms to the choice itself"
    yield Timing("next_query", "ROS", size, statistics.median(served), remark=added)
    yield Timing("give_feedback, to the reply", "ROS", size, statistics.median(acknowledged))
    yield Timing(
        "give_feedback, to the new belief", "ROS", size, statistics.median(acknowledged + updated)
    )


def _idle(seconds: float) -> Iterator[Timing]:
    """The simulated cell while it waits for a person who does not answer."""
    with scratch_graph() as graph:
        journal = str(graph.folder / "journal.jsonl")
        words = ["run", "cell", "--teacher", "person", "--watch", "0", "--journal", journal]
        quiet = subprocess.DEVNULL
        run = subprocess.Popen(
            [*INQUIRE, *words, "--namespace", graph.namespace], stdout=quiet, stderr=quiet
        )
        try:
            for name in ("console", "cell", "sorter", "perception"):
                graph.until(graph.health(name))
            time.sleep(3)
            nodes = psutil.Process(run.pid).children()
            for node in nodes:
                node.cpu_percent()
            time.sleep(seconds)
            used = {node.cmdline()[3]: node.cpu_percent() for node in nodes}
        finally:
            run.terminate()
            run.wait()
    each = ", ".join(f"{name} {share:.1f}" for name, share in sorted(used.items()))
    yield Timing("the busiest idle node", "ROS", "", max(used.values()), "% of a core", each)
