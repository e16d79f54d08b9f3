"""A process's time in ROS: it joins, does its job, says how that went, and is sure to end."""

import ctypes
import re
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from inquire_ros.refusal import describe

# Leaving usually takes a fraction of this. Cutting it short delays the others' news of it, and
# leaves the process's files in /dev/shm.
_LEAVING_S = 2
_SIGEV_THREAD = 2


@contextmanager
def ros_process(refused: int, args: list[str] | None = None) -> Iterator[ExitStack]:
    """Run the block in ROS, and then exit: with the code `refused` after a ValueError or OSError.

    Hand nodes to `adopt` with the stack that this gives. Destroying one in the block may hang.
    """
    with ExitStack() as leaving:
        try:
            _start_ros(args)
            leaving.callback(rclpy.try_shutdown)
            try:
                yield leaving
            finally:
                sys.stdout.flush()
            code = 0
        except (ValueError, OSError) as error:
            print(f"inquire: {describe(error)}", file=sys.stderr)
            code = refused
        except KeyboardInterrupt:
            code = 130
        except Exception:
            traceback.print_exc()
            code = 1
        _exit_after(_LEAVING_S, code)
    sys.exit(code)


def adopt(node: Node, leaving: ExitStack) -> SingleThreadedExecutor:
    """An executor for the node. Both are destroyed when `leaving` closes."""
    leaving.callback(node.destroy_node)
    executor = SingleThreadedExecutor()
    # Left to the garbage collector, it prints a traceback if its guard condition is taken first.
    leaving.callback(executor.shutdown, timeout_sec=0)
    executor.add_node(node)
    return executor


def _start_ros(args: list[str] | None) -> None:
    try:
        # rclpy's own handlers would end the context before a node could send its last messages.
        rclpy.init(args=args, signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        # Such as a parameter file that is YAML, but not in ROS's form. A restart would not help.
        cause = re.sub(r", at \S+:\d+", "", str(error))
        raise ValueError(f"ROS cannot start: {cause}") from None


class _SignalEvent(ctypes.Structure):
    """Linux's `struct sigevent`."""

    _fields_ = (
        ("value", ctypes.c_long),
        ("signal", ctypes.c_int),
        ("notify", ctypes.c_int),
        ("function", ctypes.c_void_p),
        ("rest", ctypes.c_byte * 40),
    )


def _exit_after(seconds: int, code: int) -> None:
    """Have the C library call `_exit(code)` on a thread of its own, if the process is still there.

    The Fast DDS of the PyPI wheels spins for ever if it is told to leave while it is hearing of a
    change in the graph (https://github.com/eProsima/Fast-DDS/issues/6513). rclpy holds the GIL
    meanwhile, so no Python thread or signal handler can step in, and an alarm would lose the code.
    """
    libc = ctypes.CDLL("librt.so.1")
    event = _SignalEvent(code, 0, _SIGEV_THREAD, ctypes.cast(libc._exit, ctypes.c_void_p))
    timer = ctypes.c_void_p()
    libc.timer_create(time.CLOCK_MONOTONIC, ctypes.byref(event), ctypes.byref(timer))
    # `struct itimerspec`: seconds and nanoseconds of the period, and then of the first expiry.
    libc.timer_settime(timer, 0, (ctypes.c_long * 4)(0, 0, seconds, 0), None)
