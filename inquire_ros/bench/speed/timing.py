"""One line of the speed benchmark, and how it is timed."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

from inquire_ros.nodes.start import python_command

INQUIRE = tuple(python_command("import inquire_ros.cli.__main__"))


@dataclass(frozen=True)
class Timing:
    """A measured figure. `interface` is "Python", "command line", "ROS" or "console"."""

    feature: str
    interface: str
    size: str
    value: float
    unit: str = "ms"
    remark: str = ""


def median_ms(call: Callable[[], object], repeats: int = 5) -> float:
    """The median wall time of `call`, in milliseconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)
