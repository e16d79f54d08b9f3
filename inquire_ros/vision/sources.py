"""Opens a bag, a video, an image or a folder of images as a stream of frames."""

import errno
import math
import os
import re
from collections.abc import Iterator
from pathlib import Path

import cv2

from inquire_ros.vision.compressed import CompressedImage
from inquire_ros.vision.encodings import RawImage
from inquire_ros.vision.frames import Frame, Source, Unreadable, remark
from inquire_ros.vision.picture import check_size

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".ppm")
BAG_SUFFIXES = (".bag", ".mcap", ".db3", ".zstd", ".active")
IMAGE_RATE = 10.0
MAX_IMAGE_BYTES = 400_000_000


def open_source(path: str | Path, topic: str | None = None, fps: float = IMAGE_RATE) -> Source:
    """`topic` picks among a bag's cameras. Images carry no time, and are `fps` a second."""
    if not str(path):
        raise ValueError("No recording is named.")
    path = Path(path).expanduser()
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    if not 0.001 <= fps <= 1000:
        raise ValueError(f"The frame rate is {fps:g}, outside 0.001 to 1000.")
    if path.name == "metadata.yaml":
        path = path.parent
    files = _listing(path) if path.is_dir() else [path]
    # Playing a compressed bag leaves each part unpacked beside its original.
    parts = [
        file
        for file in files
        if file.suffix.lower() in BAG_SUFFIXES
        and not (file.suffix == ".zstd" and file.with_suffix("") in files)
    ]
    if parts:
        from inquire_ros.vision.bags.camera import open_bag

        return open_bag(path, parts, topic)
    if topic:
        raise ValueError(f"{path} is not a bag, so it has no topic {topic}.")
    if images := [file for file in files if file.suffix.lower() in IMAGE_SUFFIXES]:
        return Source(str(path), lambda: _image_frames(images, fps), len(images))
    if path.is_dir():
        raise ValueError(f"The folder {path} holds neither a bag nor images.")
    return _open_video(path, fps)


def _listing(folder: Path) -> list[Path]:
    """Visible files, in the order in which a person counts: frame2 comes before frame10."""

    def order(file: Path) -> list[str | float]:
        pieces = re.split(r"([0-9]+)", file.name.lower())
        return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]

    files = [file for file in folder.iterdir() if file.is_file() and not file.name.startswith(".")]
    return sorted(sorted(files), key=order)


def _image_frames(files: list[Path], fps: float) -> Iterator[Frame]:
    for index, file in enumerate(files):
        image: CompressedImage | Unreadable
        try:
            if file.stat().st_size > MAX_IMAGE_BYTES:
                image = Unreadable(f"the file is over the limit of {MAX_IMAGE_BYTES:,} bytes")
            else:
                image = CompressedImage("", file.read_bytes())
        except OSError as error:
            image = Unreadable(error.strerror or str(error))
        yield Frame(index / fps, image, file.name)


def silence_codecs() -> None:
    """FFmpeg and OpenCV write pages about a bad file, where we say one sentence."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    # OpenCV 4.6 has setLogLevel at its top level, and later versions under utils.logging.
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)


def _capture(path: Path) -> cv2.VideoCapture:
    silence_codecs()
    path.open("rb").close()  # OpenCV would not say that permission is what is missing.
    capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
    # FFmpeg offers to play any text file, as ANSI art.
    is_text = int(capture.get(cv2.CAP_PROP_FOURCC)) == cv2.VideoWriter.fourcc(*"ansi")
    if not capture.isOpened() or is_text or path.suffix.lower() == ".txt":
        hint = " An MP4 that was cut off lacks its index." if path.suffix.lower() == ".mp4" else ""
        raise ValueError(f"{path} is not a readable bag, video or image.{hint}")
    return capture


def _open_video(path: Path, fallback_fps: float) -> Source:
    capture = _capture(path)
    count, fps = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS)
    size = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    capture.release()
    try:
        check_size(*map(int, size))
    except ValueError as error:
        raise ValueError(f"{path}: {error}.") from None
    total = int(count) if 0 < count < 2**31 else None
    interval = 1 / (fps if 0 < fps < math.inf else fallback_fps)
    return Source(str(path), lambda: _video_frames(path, total, interval), total)


def _video_frames(path: Path, total: int | None, interval: float) -> Iterator[Frame]:
    capture, count, stamp = _capture(path), 0, -interval
    try:
        while (pixels := capture.read()[1]) is not None:
            stated = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            stamp = round(stated if stated > stamp else stamp + interval, 6)
            count += 1
            yield Frame(stamp, RawImage.from_array(pixels, "bgr8"))
    finally:
        capture.release()
    # Some containers only estimate their count, from their duration.
    if total and count < total - 1 and stamp < (total - 3) * interval:
        remark(f"{path} is cut off or damaged: it gave {count} of its {total} frames.")
