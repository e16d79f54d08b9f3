"""Frames in, a small summary of everything watched out."""

import numpy as np

from inquire_ros.watching.model import Model
from inquire_ros.watching.observations import ObservedFrame
from inquire_ros.watching.summary import Summary
from inquire_ros.watching.windows import StepWindow, TickWindow


class Watcher:
    """HB-IRL over a stream of any length, in bounded memory. Use it from one thread at a time."""

    def __init__(self, model: Model, resume: Summary | None = None) -> None:
        if resume is not None and not resume.is_about(model.mdp):
            raise ValueError("what was watched before belongs to another task")
        self._model = model
        self._window = StepWindow(model) if model.pace is None else TickWindow(model, model.pace)
        self._closed = np.zeros(model.alpha.shape[:2]) if resume is None else resume.counts
        self._frames = 0 if resume is None else resume.frames
        self._sources: int | None = None

    def add(self, frame: ObservedFrame) -> None:
        """Take the next frame. A bad one raises ValueError and changes nothing."""
        self._sources = self._model.check(frame, self._sources)
        closed = self._window.add(frame, self._sources or 1)
        if closed is not None:
            self._closed = self._closed + closed
        self._frames += 1

    def fit(self) -> Summary | None:
        """All that was watched so far, or None before the first frame."""
        if not self._frames:
            return None
        counts = self._closed + self._window.counts(self._sources or 1)
        return Summary(self._model.mdp, counts, self._frames, self._model.pace is not None)
