"""Keeps count of how a live camera is doing, for /diagnostics."""

import re
import statistics
from collections import deque

from inquire_ros.watching.observations import BRIGHT, ObservedFrame

SILENCE_S = 3.0
NO_GRIPPER_S = 10.0
_WINDOW = 60
_KINDS_REPORTED = 20


class CameraHealth:
    """Every `now` is in seconds on one steady clock."""

    def __init__(self) -> None:
        self.frames = self.dropped = self.corrupt = self.jumps_back = 0
        self.fault = ""
        """Why the latest frame was skipped, if it was."""
        self._gripper_seen: float | None = None
        self._arrivals: deque[float] = deque(maxlen=_WINDOW)
        self._latencies: deque[float] = deque(maxlen=_WINDOW)
        self._sequence: int | None = None
        self._stamp: float | None = None
        self._kinds_of_fault: set[str] = set()

    def arrived(self, now: float, sequence: int | None) -> None:
        """`sequence` is the publisher's own count, in which a gap is a frame that never came."""
        self._arrivals.append(now)
        if sequence is not None and self._sequence is not None:
            self.dropped += max(0, sequence - self._sequence - 1)
        self._sequence = sequence

    def observed(self, now: float, frame: ObservedFrame, latency_s: float) -> None:
        self.frames += 1
        self.fault = ""
        self._latencies.append(latency_s)
        self.jumps_back += self._stamp is not None and frame.stamp < self._stamp
        self._stamp = frame.stamp
        if any(seen.symbol < BRIGHT for seen in frame.observations):
            self._gripper_seen = now

    def skipped(self, reason: str) -> bool:
        """Count a corrupt frame. True for the first of its kind, which is the one to report."""
        self.corrupt += 1
        self.fault = reason
        kind = re.sub(r"[\d,]+", "", reason)
        if kind in self._kinds_of_fault or len(self._kinds_of_fault) >= _KINDS_REPORTED:
            return False
        self._kinds_of_fault.add(kind)
        return True

    def warning(self, now: float, topic: str) -> str:
        """What a person should look into, or nothing."""
        if not self._arrivals:
            return f"No frame has arrived on {topic}"
        if now - self._arrivals[-1] > SILENCE_S:
            return f"No frame has arrived on {topic} for {now - self._arrivals[-1]:.0f} s"
        if self.fault:
            return f"Skipping frames: {self.fault}"
        if self._gripper_seen is None:
            return "No gripper has been seen"
        if now - self._gripper_seen > NO_GRIPPER_S:
            return f"No gripper has been seen for {now - self._gripper_seen:.0f} s"
        return ""

    def values(self, now: float) -> dict[str, float]:
        recent = [arrival for arrival in self._arrivals if now - arrival <= SILENCE_S]
        span = recent[-1] - recent[0] if recent else 0
        return {
            "frame_rate_hz": round((len(recent) - 1) / span, 1) if span else 0.0,
            "latency_s": round(statistics.median(self._latencies or [0.0]), 4),
            "frames": self.frames,
            "dropped_frames": self.dropped,
            "corrupt_frames": self.corrupt,
            "time_jumps_back": self.jumps_back,
        }
