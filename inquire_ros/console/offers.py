"""Candidates for the next question, prepared while the person answers the present one."""

import asyncio
import queue
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from inquire_ros.tasks.own.imported import describe_failure
from inquire_ros.tasks.task import Candidates, Task

T = TypeVar("T")

# Candidates are drawn in slices this long, so that nothing a person asks for waits behind them.
_SLICE_S = 0.02
# The first question is asked from the candidates that this much time gave, if there are enough.
_FIRST_WAIT_S, _FEWEST = 2.0, 50


@dataclass(frozen=True)
class Offer:
    state: int
    contexts: Mapping[str, Candidates]


class TaskThread:
    """Runs a task's code on one thread, as simulators expect. A stuck task cannot block an exit."""

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        threading.Thread(target=self._work, name="task", daemon=True).start()

    async def __call__(self, function: Callable[..., T], *arguments: Any) -> T:
        result: Future[T] = Future()
        self._jobs.put((partial(function, *arguments), result))
        return await asyncio.wrap_future(result)

    def _work(self) -> None:
        while True:
            job, result = self._jobs.get()
            if not result.set_running_or_notify_cancel():
                continue
            try:
                result.set_result(job())
            except ValueError as error:
                result.set_exception(error)
            except Exception as error:
                result.set_exception(ValueError(f"The task failed: {describe_failure(error)}"))


class Offers:
    def __init__(self, task: Task, on_task: TaskThread, first_state: int) -> None:
        self._task, self._on_task, self._state = task, on_task, first_state
        self._latest: Offer | None = None
        self._coming: asyncio.Task[Offer] | None = None
        self.free = asyncio.Event()
        self.free.set()
        self._holds = 0

    async def take(self) -> Offer:
        """The next state's candidates, or the last state's again if those are not ready."""
        if self._latest is None:
            fixed = await self._on_task(self._task.fixed_contexts)
            if fixed:
                self._latest = Offer(0, await self._on_task(self._labelled, 0, fixed))
                return self._latest
            self._latest = await self._prepare(time.monotonic() + _FIRST_WAIT_S)
        elif self._coming is None or not self._coming.done():
            return self._latest
        else:
            try:
                self._latest = self._coming.result()
            except ValueError:
                self._coming = asyncio.create_task(self._prepare())
                raise
        self._coming = asyncio.create_task(self._prepare())
        return self._latest

    def discard(self) -> None:
        """Wait for new candidates next time: the learner could do nothing with the last."""
        if self._coming:
            self._coming.cancel()
        self._latest = self._coming = None

    @contextmanager
    def held_back(self) -> Iterator[None]:
        """Prepare nothing meanwhile: the learner needs the processor, and a person is waiting."""
        self._holds += 1
        self.free.clear()
        try:
            yield
        finally:
            self._holds -= 1
            if not self._holds:
                self.free.set()

    async def _prepare(self, hurry_at: float = np.inf) -> Offer:
        state, self._state = self._state, self._state + 1
        rng = np.random.default_rng([state, 1])
        slices: list[Mapping[str, Candidates]] = []
        drawn, size = 0, 2
        while drawn < self._task.pool_size and (drawn < _FEWEST or time.monotonic() < hurry_at):
            await self.free.wait()
            size = min(size, self._task.pool_size - drawn)
            began = time.monotonic()
            slices.append(await self._on_task(self._draw, state, size, rng))
            if any(len(each.features) != size for each in slices[-1].values()):
                return Offer(state, slices[-1])  # the task lists all that there is
            drawn += size
            size = max(1, min(8 * size, int(size * _SLICE_S / (time.monotonic() - began))))
        return Offer(state, {name: _joined([s[name] for s in slices]) for name in slices[0]})

    def _draw(self, state: int, count: int, rng: np.random.Generator) -> dict[str, Candidates]:
        return self._labelled(state, self._task.offer(state, count, rng))

    def _labelled(self, state: int, contexts: Mapping[str, Candidates]) -> dict[str, Candidates]:
        label = getattr(self._task, "label", None)
        return {
            name: replace(each, labels=tuple(str(label(state, t)) for t in each.trajectories))
            if label and not each.labels
            else each
            for name, each in contexts.items()
        }


def _joined(slices: list[Candidates]) -> Candidates:
    return Candidates(
        [trajectory for each in slices for trajectory in each.trajectories],
        np.concatenate([each.features for each in slices], dtype=np.float64),
        tuple(label for each in slices for label in each.labels),
    )
