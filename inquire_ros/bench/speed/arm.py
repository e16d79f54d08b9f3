"""How soon the hold follows each cause of a stop, what an idle sorter costs, and planning time."""

import importlib.util
import math
import signal
import statistics
import sys
import time
from collections.abc import Iterator
from functools import partial

import psutil

from inquire_ros.bench.speed.timing import Timing, median_ms
from inquire_ros.cell.mock_cell import mock_waypoints
from inquire_ros.cell.motion import plan_motion
from inquire_ros.cell.profile import load_profile
from inquire_ros.cell.senses import Timeouts
from inquire_ros.nodes.arm_trial import Trial
from inquire_ros.nodes.harness import scratch_graph

_SIGNALS = {"Ctrl-C": signal.SIGINT, "SIGTERM": signal.SIGTERM}
_FAULTS = {
    "stale joint states": "joints",
    "stale camera": "camera",
    "missed deadline": "stuck",
    "rejected goal": "reject",
    "aborted goal": "abort",
}


def measure(quick: bool) -> Iterator[Timing]:
    profile = load_profile("fr3")
    home, *poses = mock_waypoints(profile).values()
    for legs in (1, 3, 30):
        plan = partial(plan_motion, profile, home, (poses * legs)[:legs])
        yield Timing("plan a motion", "Python", f"{legs} legs", median_ms(plan, 21))
    for interface in ("topic", "action"):
        yield from _holds(interface, repeats=1 if quick else 3)
    for rate in (500,) if quick else (50, 500):
        yield from _idle(rate, seconds=2 if quick else 8)


def _holds(interface: str, repeats: int) -> Iterator[Timing]:
    if interface == "action" and not importlib.util.find_spec("control_msgs"):
        print("control_msgs is not installed, so the action is not timed.", file=sys.stderr)
        return
    causes = [
        c for c in ("disable", *_FAULTS, *_SIGNALS) if interface == "action" or "goal" not in c
    ]
    with scratch_graph() as graph:
        trial = Trial(graph, interface)
        for cause in causes:
            delays = [1000 * _hold_delay(trial, cause) for _ in range(repeats)]
            remark = f"slowest of {repeats}; median {statistics.median(delays):.0f} ms"
            yield Timing(f"hold after {cause}", "ROS", interface, max(delays), remark=remark)


def _hold_delay(trial: Trial, cause: str) -> float:
    """Seconds from when the cause is due until the controller has the hold or the cancel."""
    mock, fault, timeouts = trial.mock, _FAULTS.get(cause, ""), Timeouts()
    mock.faults.clear()
    mock.commands.clear()
    if fault in ("stuck", "reject"):
        trial.guide_to("home", offset=0.03)
        mock.faults.add(fault)
        trial.enable()
    else:
        trial.set_moving()
        mock.faults.add(fault)
    due = time.monotonic()
    if cause in _SIGNALS:
        trial.process.send_signal(_SIGNALS[cause])
    elif cause == "disable":
        mock.enable(False)
    trial.graph.until(mock.held.is_set)

    # The first of each kind of command.
    when = {what: moment for moment, what in reversed(mock.commands)}
    if fault in ("joints", "camera"):
        due = mock.last_sent[fault] + (
            timeouts.camera if fault == "camera" else timeouts.joint_states
        )
    elif fault == "stuck":
        due = mock.commands[0][0] + mock.planned_seconds * timeouts.stretch + timeouts.slack
    elif fault:
        due = when["rejected" if fault == "reject" else "aborted"]
    if cause in _SIGNALS:
        trial.process.wait()
        trial.start()
    return when.get("cancel", when.get("hold", math.nan)) - due


def _idle(joint_rate: int, seconds: float) -> Iterator[Timing]:
    size = f"{joint_rate} joint states and 30 frames a second"
    with scratch_graph() as graph:
        trial = Trial(graph, "topic", joint_rate=joint_rate, speed=1.0)
        trial.enable()
        graph.until(lambda: trial.cell.place() == "conveyor_approach")
        time.sleep(0.5)
        for state in ("enabled, with no onion in view", "disabled"):
            share = psutil.Process(trial.process.pid).cpu_percent(seconds)
            yield Timing("idle sorter", "ROS", size, share, "% of a core", state)
            trial.mock.enable(False)
