"""What real streams do to frames. Each fault takes and returns frames in order."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from inquire_ros.watching.observations import ObservedFrame

Frames = Sequence[ObservedFrame]
Fault = Callable[[Frames, np.random.Generator], Frames]


def every(nth: int) -> Fault:
    return lambda frames, _: frames[::nth]


def paced(factor: float) -> Fault:
    """The work takes `factor` times as long."""
    return lambda frames, _: [replace(frame, stamp=factor * frame.stamp) for frame in frames]


def dropped(frames: Frames, rng: np.random.Generator) -> Frames:
    """Half of the frames are lost, and a fifth of the seconds altogether."""
    lost_seconds = rng.random(int(frames[-1].stamp) + 1) < 0.2
    return [f for f in frames if rng.random() < 0.5 and not lost_seconds[int(f.stamp)]]


def paused(frames: Frames, rng: np.random.Generator) -> Frames:
    """Five times, everything stands still for 5 to 40 s while the camera runs on at 10 Hz."""
    stops = set(rng.choice(len(frames), 5).tolist())
    stream, delay = [], 0.0
    for index, frame in enumerate(frames):
        stream.append(replace(frame, stamp=frame.stamp + delay))
        for _ in range(rng.integers(50, 400) if index in stops else 0):
            delay += 0.1
            stream.append(replace(frame, stamp=frame.stamp + delay))
    return stream


def rewound(frames: Frames, _: np.random.Generator) -> Frames:
    """The clock jumps back to zero every 15 s."""
    return [replace(frame, stamp=frame.stamp % 15) for frame in frames]


# For frames at 60 Hz.
FAULTS: dict[str, Fault] = {
    "60 Hz": every(1),
    "30 Hz": every(2),
    "10 Hz": every(6),
    "5 Hz": every(12),
    "twice as fast": paced(0.5),
    "five times as slow": paced(5),
    "dropped frames": dropped,
    "pauses": paused,
    "time jumps back": rewound,
}
