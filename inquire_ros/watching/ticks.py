"""Frames of video sorted by their stamps into ticks of equal length."""

from inquire_ros.watching.observations import ObservedFrame

# Seconds. Frames within one tick count as one, so the frame rate does not change the evidence.
TICK = 0.125
WINDOW_TICKS = round(120 / TICK)
# A crowded window is full early, which bounds memory whatever the frames hold.
WINDOW_OBSERVATIONS = 100_000
MAX_TICK_FRAMES = 8
# After a longer gap between frames, what follows has nothing to do with what came before.
LONGEST_GAP_TICKS = round(10 / TICK)
# A frame this little out of order is jitter in the stamps, not a jump back in time.
JITTER_TICKS = 2


class Ticks:
    """Dropped frames leave ticks empty. `restarts` is 1 where the stream broke, and else 0."""

    def __init__(self) -> None:
        self.frames: list[list[ObservedFrame]] = []
        self.restarts: list[float] = []
        self.observations = 0
        self._tick = 0
        self._episode: int | None = None

    def __len__(self) -> int:
        return len(self.frames)

    @property
    def full(self) -> bool:
        return len(self) >= WINDOW_TICKS or self.observations > WINDOW_OBSERVATIONS

    def add(self, frame: ObservedFrame) -> None:
        tick = int(frame.stamp // TICK)
        gap = tick - self._tick
        unbroken = -JITTER_TICKS <= gap <= LONGEST_GAP_TICKS and frame.episode == self._episode
        if not (self.frames and unbroken):
            self.frames.append([])
            self.restarts.append(1.0)
            self._tick, self._episode = tick, frame.episode
        elif gap > 0:
            self.frames += [[] for _ in range(gap)]
            self.restarts += [0.0] * gap
            self._tick = tick
        if len(self.frames[-1]) < MAX_TICK_FRAMES:
            self.frames[-1].append(frame)
            self.observations += len(frame.observations)

    def drop(self, count: int) -> None:
        """Forget the oldest `count` ticks."""
        self.observations -= sum(len(f.observations) for tick in self.frames[:count] for f in tick)
        del self.frames[:count], self.restarts[:count]
