"""The recent frames that are still open to revision. Older ones live on only as counts."""

import numpy as np

from inquire_ros.watching.clutter import without_bystanding_blobs
from inquire_ros.watching.mdp import Array
from inquire_ros.watching.model import Model, Pace
from inquire_ros.watching.observations import ObservedFrame
from inquire_ros.watching.sightings import pack
from inquire_ros.watching.steps import expected_steps, restart_chances
from inquire_ros.watching.stream import build_phases, smooth_stream, sure_steps
from inquire_ros.watching.ticks import TICK, WINDOW_OBSERVATIONS, Ticks

WINDOW_STEPS = 500
# Observations times state-action pairs: the size of the largest arrays in a fit.
WINDOW_CELLS = 10_000_000
# Kept on both sides of the point where a window closes, so that no step is judged on half a view.
MARGIN_TICKS = round(15 / TICK)


class StepWindow:
    """Frames that are one step each."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._most_observations = min(WINDOW_OBSERVATIONS, WINDOW_CELLS // model.alpha[..., 0].size)
        self._frames: list[ObservedFrame] = []
        self._observations = 0

    def add(self, frame: ObservedFrame, sources: int) -> Array | None:
        """Returns the counts (S, A) of the frames that this one pushed out, if any."""
        closed = None
        held = len(self._frames)
        between_episodes = held and frame.episode != self._frames[-1].episode
        if (
            held >= (WINDOW_STEPS if between_episodes else 2 * WINDOW_STEPS)
            or self._observations > self._most_observations
        ):
            closed = self.counts(sources)
            self._frames, self._observations = [], 0
        self._frames.append(frame)
        self._observations += len(frame.observations)
        return closed

    def counts(self, sources: int) -> Array:
        if not self._observations:
            return np.zeros(self._model.alpha.shape[:2])
        seen = pack([[frame] for frame in self._frames], sources)
        counts, borne_out = expected_steps(self._model, seen, restart_chances(self._frames))
        return borne_out * counts


class TickWindow:
    """Frames of video."""

    def __init__(self, model: Model, pace: Pace) -> None:
        self._model = model
        self._phases = build_phases(model, pace)
        self._ticks = Ticks()
        # Leading ticks that were counted already, and are kept only as context.
        self._counted = 0

    def add(self, frame: ObservedFrame, sources: int) -> Array | None:
        """Returns the counts (S, A) of the frames that this one pushed out, if any."""
        self._ticks.add(without_bystanding_blobs(self._model, frame))
        if not self._ticks.full:
            return None
        margin = min(MARGIN_TICKS, len(self._ticks) // 4)
        end = len(self._ticks) - margin
        closed = self.counts(sources, end)
        self._ticks.drop(end - margin)
        self._counted = margin
        return closed

    def counts(self, sources: int, end: int | None = None) -> Array:
        counts = np.zeros(self._model.alpha.shape[:2])
        if self._ticks.observations:
            posterior, _ = smooth_stream(self._model, self._phases, self._ticks, sources)
            steps = sure_steps(posterior)[self._counted : end]
            counts[self._phases.states, self._phases.actions] = steps.sum(axis=0)
        return counts
