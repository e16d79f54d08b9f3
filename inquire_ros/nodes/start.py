"""Starts a node in a process of its own."""

import ctypes
import importlib
import json
import os
import signal
import sys
import time
import uuid
from collections.abc import Mapping, Sequence

# The exit code of a node that was given something it cannot use. Restarting it would not help.
REFUSED = 2


def start(executable: str) -> None:
    # Ctrl-C during the imports ends the process without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The nodes share a few cores, where the busy waiting of BLAS threads costs more than it gains.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _keep_freed_memory()
    importlib.import_module(f"inquire_ros.nodes.{executable}").main()


def _keep_freed_memory() -> None:
    """glibc returns large arrays to the system, and faulting them in again doubles the cost of a
    camera frame and adds a quarter to that of a question."""
    trim_threshold, mmap_threshold = -1, -3
    ctypes.CDLL(None).mallopt(trim_threshold, 2**27)
    ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)


def loopback_only() -> dict[str, str]:
    """Variables that hide nodes from other hosts. Sourcing ROS sets them to the whole subnet."""
    if os.environ.get("ROS_DISTRO") == "humble":
        return {"ROS_LOCALHOST_ONLY": "1"}
    return {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": ""}


def new_run_id() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:4]}"


def python_command(program: str) -> list[str]:
    """Run `program` without the working folder on the path: a checkout hides the built messages."""
    return [sys.executable, "-c", f"import sys; sys.path = [p for p in sys.path if p]; {program}"]


def node_command(
    executable: str, parameters: Mapping[str, object], ros_arguments: Sequence[str] = ()
) -> list[str]:
    """The command line that starts a node with this Python."""
    program = f"from {__name__} import start; start(sys.argv[1])"
    command = [*python_command(program), executable, "--ros-args", *ros_arguments]
    for name, value in parameters.items():
        # ROS reads each value as YAML, so quoting as JSON keeps text as text.
        command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
    return command
