"""The recent frames that are still open to revision. Older ones live on only as counts."""

import numpy as np

from inquire_ros.watching.mdp import Array
from inquire_ros.watching.model import Model, Pace
from inquire_ros.watching.observations import ObservedFrame
from inquire_ros.watching.sightings import pack
from inquire_ros.watching.steps import expected_steps, restart_chances
from inquire_ros.watching.stream import TICK, build_phases, smooth_stream, sure_steps

WINDOW_STEPS = 500
WINDOW_TICKS = round(120 / TICK)
# Kept on both sides of the point where a window closes, so that no step is judged on half a view.
MARGIN_TICKS = round(15 / TICK)
# After a longer gap between frames, what follows has nothing to do with what came before.
LONGEST_GAP_TICKS = round(10 / TICK)
MAX_TICK_FRAMES = 8
# A crowded window closes early, which bounds memory whatever the frames hold.
WINDOW_OBSERVATIONS = 100_000


class StepWindow:
    """Frames that are one step each."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._frames: list[ObservedFrame] = []
        self._observations = 0

    def add(self, frame: ObservedFrame, sources: int) -> Array | None:
        """Returns the counts (S, A) of the frames that this one pushed out, if any."""
        closed = None
        held = len(self._frames)
        between_episodes = held and frame.episode != self._frames[-1].episode
        if (
            held >= (WINDOW_STEPS if between_episodes else 2 * WINDOW_STEPS)
            or self._observations > WINDOW_OBSERVATIONS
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
    """Frames of video, sorted into ticks by their stamps."""

    def __init__(self, model: Model, pace: Pace) -> None:
        self._model = model
        self._phases = build_phases(model, pace)
        self._ticks: list[list[ObservedFrame]] = []
        self._restarts: list[float] = []
        self._observations = 0
        # Leading ticks that were counted already, and are kept only as context.
        self._counted = 0

    def add(self, frame: ObservedFrame, sources: int) -> Array | None:
        """Returns the counts (S, A) of the frames that this one pushed out, if any."""
        self._place(frame)
        if len(self._ticks) < WINDOW_TICKS and self._observations <= WINDOW_OBSERVATIONS:
            return None
        margin = min(MARGIN_TICKS, len(self._ticks) // 4)
        end = len(self._ticks) - margin
        closed = self.counts(sources, end)
        del self._ticks[: end - margin], self._restarts[: end - margin]
        self._counted = margin
        self._observations = sum(len(f.observations) for tick in self._ticks for f in tick)
        return closed

    def counts(self, sources: int, end: int | None = None) -> Array:
        counts = np.zeros(self._model.alpha.shape[:2])
        if self._observations:
            steps = sure_steps(self.smooth(sources)[0])[self._counted : end]
            counts[self._phases.states, self._phases.actions] = steps.sum(axis=0)
        return counts

    def smooth(self, sources: int) -> tuple[Array, Array]:
        seen = pack(self._ticks, sources)
        return smooth_stream(self._model, self._phases, seen, np.array(self._restarts))

    def _place(self, frame: ObservedFrame) -> None:
        last = self._ticks[-1][-1] if self._ticks else None
        gap = 0 if last is None else int(frame.stamp // TICK - last.stamp // TICK)
        # A frame just out of order is jitter in the stamps, not a jump back in time.
        if last is None or not -2 <= gap <= LONGEST_GAP_TICKS or frame.episode != last.episode:
            self._ticks.append([])
            self._restarts.append(1.0)
        elif gap > 0:
            self._ticks += [[] for _ in range(gap)]
            self._restarts += [0.0] * gap
        elif len(self._ticks[-1]) >= MAX_TICK_FRAMES:
            return
        self._ticks[-1].append(frame)
        self._observations += len(frame.observations)
