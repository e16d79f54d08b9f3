"""Runs HB-IRL on a thread of its own, so that no callback waits for a fit."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from inquire_ros.refusal import describe
from inquire_ros.watching.model import Model
from inquire_ros.watching.observations import ObservedFrame
from inquire_ros.watching.summary import Summary
from inquire_ros.watching.watcher import Watcher

# Frames wait here for a calibration, or for a fit to end: ten minutes of them at 30 Hz.
_BACKLOG = 18_000
# A stream that has been silent this long has paused or ended, and is fitted at once.
_QUIET_S = 0.4


@dataclass(frozen=True)
class Refit:
    """All that was watched up to the frame stamped `until`. No summary means nothing was seen."""

    summary: Summary | None
    until: float


class Refitter:
    def __init__(
        self,
        resume: Summary | None,
        period_s: float,
        on_refit: Callable[[], None],
        on_failure: Callable[[Exception], None],
    ) -> None:
        self.latest: Refit | None = None
        self.frames = 0
        self.refused = 0
        self.last_refusal = ""
        self.model: Model | None = None
        self._summary = resume
        self._period_s = period_s
        self._on_refit = on_refit
        self._on_failure = on_failure
        self._backlog: deque[ObservedFrame] = deque(maxlen=_BACKLOG)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def add(self, frame: ObservedFrame) -> None:
        self._backlog.append(frame)

    def close(self, patience_s: float) -> None:
        """Fit the frames that have not been fitted yet."""
        self._closing.set()
        self._thread.join(patience_s)

    def _run(self) -> None:
        try:
            while not self._closing.is_set():
                if (model := self.model) is None:
                    self._closing.wait(_QUIET_S)
                else:
                    self._follow(model)
        except Exception as error:
            self._on_failure(error)

    def _follow(self, model: Model) -> None:
        """Watch until the model is replaced. What was seen under the old one stays."""
        watcher = Watcher(model, resume=self._summary)
        fitted_at = time.monotonic()
        unfitted: float | None = None
        last = False
        while not last:
            last = self._closing.wait(_QUIET_S) or self.model is not model
            quiet = not self._backlog
            for _ in range(len(self._backlog)):
                frame = self._backlog.popleft()
                try:
                    watcher.add(frame)
                except ValueError as error:
                    self.refused += 1
                    self.last_refusal = describe(error)
                else:
                    self.frames += 1
                    unfitted = frame.stamp
            due = last or quiet or time.monotonic() - fitted_at > self._period_s
            if unfitted is not None and due:
                self._summary = watcher.fit()
                self.latest = Refit(self._summary, unfitted)
                fitted_at, unfitted = time.monotonic(), None
                self._on_refit()
