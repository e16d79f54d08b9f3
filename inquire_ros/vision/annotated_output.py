"""Writes annotated frames as one image, a video, or a folder of images."""

import statistics
from pathlib import Path

import cv2
import numpy as np

from inquire_ros.vision.frames import Frame
from inquire_ros.vision.sources import IMAGE_RATE, IMAGE_SUFFIXES, silence_codecs

VIDEO_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
# A video's rate must be known before its first frame is written, so this many are held back.
_FRAMES_FOR_RATE = 6


def write_image(path: Path, rgb: np.ndarray) -> None:
    """Save a picture in the format that its suffix names."""
    if path.suffix.lower() not in IMAGE_SUFFIXES:
        raise ValueError(f"{path} must end in one of {', '.join(IMAGE_SUFFIXES)}.")
    _, encoded = cv2.imencode(path.suffix, cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))
    path.write_bytes(encoded.tobytes())


class AnnotatedOutput:
    """The suffix of `path` picks the form, and none means a folder. Call `close` at the end."""

    def __init__(self, path: Path, total: int | None) -> None:
        self._path, self._suffix, self._count = path, path.suffix.lower(), 0
        self._held: list[tuple[float, np.ndarray]] = []
        self._video: cv2.VideoWriter | None = None
        self._size = (0, 0)
        if path.is_dir():
            self._suffix = ""
        if self._suffix in IMAGE_SUFFIXES and total != 1:
            raise ValueError(f"{path} holds one frame. For more, name a folder or an .mp4 file.")
        if self._suffix not in ("", *IMAGE_SUFFIXES, *VIDEO_CODECS):
            raise ValueError(
                f"{path} must be a folder, an image, or a video ({', '.join(VIDEO_CODECS)})."
            )

    def write(self, frame: Frame, rgb: np.ndarray) -> None:
        if not self._count:
            (self._path.parent if self._suffix else self._path).mkdir(parents=True, exist_ok=True)
        self._count += 1
        if not self._suffix:
            write_image(self._path / (frame.name or f"{self._count:06d}.png"), rgb)
        elif self._suffix in IMAGE_SUFFIXES:
            write_image(self._path, rgb)
        else:
            self._held.append((frame.stamp, rgb))
            if self._count >= _FRAMES_FOR_RATE:
                self._flush()

    def close(self) -> None:
        if self._held:
            self._flush()
        if self._video:
            self._video.release()

    def _flush(self) -> None:
        held, self._held = self._held, []
        self._video = self._video or self._start_video(held)
        for _, rgb in held:
            self._video.write(cv2.cvtColor(cv2.resize(rgb, self._size), cv2.COLOR_RGB2BGR))

    def _start_video(self, first: list[tuple[float, np.ndarray]]) -> cv2.VideoWriter:
        gaps = [gap for gap in np.diff([stamp for stamp, _ in first]) if gap > 0]
        rate = float(np.clip(1 / statistics.median(gaps), 1, 240)) if gaps else IMAGE_RATE
        height, width = first[0][1].shape[:2]
        self._size = width + width % 2, height + height % 2
        silence_codecs()
        codec = cv2.VideoWriter.fourcc(*VIDEO_CODECS[self._suffix])
        video = cv2.VideoWriter(str(self._path.absolute()), codec, round(rate, 2), self._size)
        if not video.isOpened():
            raise OSError(f"The video {self._path} could not be written.")
        return video
