"""Runs a plan's nodes as child processes, for machines without `ros2 launch`."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable

from inquire_ros.nodes.start import REFUSED, node_command
from inquire_ros.runs.plan import Plan
from inquire_ros.runs.restarts import Restarts

_GRACE_S = 2.5
_PR_SET_PDEATHSIG = 1


def supervise(plan: Plan, json: bool, say: Callable[[str], None]) -> int:
    """Run until the conductor ends, a node refuses or a signal arrives. Returns the exit code."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda caught, _frame: signals.append(caught))
    running: dict[str, subprocess.Popen[bytes]] = {}
    restarts = Restarts()
    try:
        for name in plan.nodes:
            running[name] = _start(plan, name, json)
        while not signals:
            time.sleep(0.05)
            for name, process in running.items():
                code = process.poll()
                if code is None or signals:
                    continue
                if code == REFUSED or (code == 0 and name == "conductor"):
                    return code
                how = f"was killed by signal {-code}" if code < 0 else f"ended with code {code}"
                if not restarts.grant(name):
                    raise ChildProcessError(f"The node {name} {how}, so the run cannot go on.")
                say(f"The node {name} {how}. Starting it again.")
                running[name] = _start(plan, name, json)
        return 128 + signals[0]
    finally:
        _stop(list(running.values()))


def _start(plan: Plan, name: str, json: bool) -> "subprocess.Popen[bytes]":
    arguments = ["-r", f"__ns:={plan.namespace}"]
    for old, new in plan.remappings.items():
        arguments += ["-r", f"{old}:={new}"]
    for path in plan.params_files:
        arguments += ["--params-file", path]
    return subprocess.Popen(
        node_command(name, plan.nodes[name], arguments),
        env={**os.environ, **plan.environment},
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr if json and name != "conductor" else None,
        # Ctrl-C reaches only this process, which then stops each node once.
        start_new_session=True,
        preexec_fn=_end_with_parent,
    )


def _end_with_parent() -> None:
    """No node goes on driving an arm after `inquire run` has been killed outright."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def _stop(processes: "list[subprocess.Popen[bytes]]") -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + _GRACE_S
    for process in processes:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(max(0.0, deadline - time.monotonic()))
    for process in processes:
        process.kill()
        process.wait()
