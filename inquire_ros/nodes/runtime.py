"""What every node shares: parameters, diagnostics, wall-clock timers and a clean exit."""

import difflib
import signal
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from inquire_ros.nodes.process import adopt, ros_process
from inquire_ros.nodes.start import REFUSED

T = TypeVar("T", bool, int, float, str)

# All are reliable. A late subscriber gets the last message, or the last hundred.
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
LATCHED_HISTORY = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
DEEP = QoSProfile(depth=1000)

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR
LARGEST_SEED = 2**31 - 1

# Python runs signal handlers only between waits, so this bounds the delay before a node stops.
_SIGNAL_CHECK_S = 0.1


@dataclass(frozen=True)
class Health:
    """A node's line in /diagnostics."""

    level: bytes = OK
    message: str = "Running"
    values: Mapping[str, object] = field(default_factory=dict)


class InquireNode(Node):
    """Subclasses override `health`, and `close` for anything that must be sent or saved last."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.finished = threading.Event()
        self.failure: Exception | None = None
        self._wall_clock = Clock(clock_type=ClockType.STEADY_TIME)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.every(1.0, self.publish_health)

    def parameter(
        self,
        name: str,
        default: T,
        description: str,
        low: float | None = None,
        high: float | None = None,
        choices: Sequence[str] = (),
    ) -> T:
        """Declare a read-only parameter and return its value. Numbers need `low` and `high`."""
        kind = type(default)
        given = self._parameter_overrides.get(name)
        value: Any = default if given is None else given.value
        if kind is float and type(value) is int:
            value = float(value)
        if type(value) is not kind:
            raise ValueError(
                f"The parameter {name} must be of type {kind.__name__}, not {value!r}."
            )
        if choices and value not in choices:
            raise ValueError(
                f"The parameter {name} is {value!r}. Choose from {', '.join(choices)}."
            )
        descriptor = ParameterDescriptor(
            description=description, read_only=True, additional_constraints=" | ".join(choices)
        )
        if low is not None and high is not None:
            if not low <= float(value) <= high:
                raise ValueError(f"The parameter {name} is {value}, outside {low} to {high}.")
            if kind is int:
                descriptor.integer_range = [IntegerRange(from_value=int(low), to_value=int(high))]
            else:
                span = FloatingPointRange(from_value=float(low), to_value=float(high))
                descriptor.floating_point_range = [span]
        self.declare_parameter(name, value, descriptor, ignore_override=True)
        return value

    def warn_of_unknown_parameters(self) -> None:
        """ROS ignores them in silence, so a misspelt speed or timeout would go unnoticed."""
        for name in sorted(self._parameter_overrides.keys() - self._parameters.keys()):
            like = difflib.get_close_matches(name, self._parameters, n=1)
            hint = f" Did you mean {like[0]}?" if like else ""
            self.get_logger().warning(f"This node has no parameter {name}, and ignores it.{hint}")

    def seed_parameter(self) -> int:
        return self.parameter("seed", 0, "Seed of the random numbers.", 0, LARGEST_SEED)

    def every(self, seconds: float, callback: Callable[[], object]) -> Any:
        """A timer on the wall clock, which keeps going when simulated time stands still."""
        return self.create_timer(seconds, callback, clock=self._wall_clock)

    def health(self) -> Health:
        return Health()

    def publish_health(self) -> None:
        health = self.health()
        status = DiagnosticStatus(
            level=health.level,
            name=self.get_fully_qualified_name(),
            hardware_id="inquire_ros",
            message=health.message,
            values=[KeyValue(key=key, value=str(value)) for key, value in health.values.items()],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(report)

    def finish(self, failure: Exception | None = None) -> None:
        """End the process, from any thread. A ValueError or OSError ends it as a refusal."""
        self.failure = self.failure or failure
        self.finished.set()

    def close(self) -> None:
        """Runs once as the process ends, while messages can still be sent.

        It is outside any callback, so it may call `self.executor.spin_once`.
        """


def run_node(make_node: Callable[[], InquireNode]) -> None:
    """Spin a node until it finishes, or until Ctrl-C or SIGTERM. Then the process exits."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda caught, _frame: signals.append(caught))
    with ros_process(REFUSED) as leaving:
        node = make_node()
        executor = adopt(node, leaving)
        node.warn_of_unknown_parameters()
        try:
            while not signals and not node.finished.is_set():
                executor.spin_once(timeout_sec=_SIGNAL_CHECK_S)
        finally:
            node.finished.set()
            node.close()
        if node.failure and not signals:
            raise node.failure
