"""Runs the detector over a source, counting and skipping the frames that are corrupt."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from inquire_ros.vision.calibration import Calibration
from inquire_ros.vision.detector import Detection, Detector, observed_frame
from inquire_ros.vision.frames import Frame, Source, remark
from inquire_ros.watching.observations import ObservedFrame

T = TypeVar("T")


def observe_source(
    source: Source, calibration: Calibration | None = None, evidence_only: bool = False
) -> Iterator[ObservedFrame]:
    """One item for each sound frame. `evidence_only` keeps to a bag's `watching` windows."""
    for frame, detections in detect_source(source, calibration, evidence_only):
        yield observed_frame(frame.stamp, detections)


def detect_source(
    source: Source, calibration: Calibration | None = None, evidence_only: bool = False
) -> Iterator[tuple[Frame, list[Detection]]]:
    """Each sound frame with its blobs. Without a calibration, the source's own or the default."""
    detector = Detector(calibration or source.calibration or Calibration())
    for frame, picture in decoded(source, lambda each: each.image.picture(), evidence_only):
        yield frame, detector.detect(picture)


def decoded(
    source: Source, decode: Callable[[Frame], T], evidence_only: bool = False
) -> Iterator[tuple[Frame, T]]:
    """Frames that `decode` accepts. The rest are reported once; if none is left, it refuses."""
    sound, corrupt, left_out, first_fault = 0, 0, 0, ""
    for number, frame in enumerate(source, 1):
        if evidence_only and not frame.is_evidence:
            left_out += 1
            continue
        try:
            result = decode(frame)
        except ValueError as error:
            corrupt += 1
            first_fault = first_fault or f"{frame.name or f'frame {number}'}: {error}"
            continue
        sound += 1
        yield frame, result
    if corrupt and not sound:
        raise ValueError(f"{source.name} has no usable frame ({first_fault}).")
    if not sound and not left_out:
        raise ValueError(f"{source.name} has no whole frame.")
    if not sound:
        remark(f"{source.name}: watching was off in all {left_out} frames, so none is evidence.")
    if corrupt:
        remark(f"{source.name}: skipped {corrupt} of {corrupt + sound} frames ({first_fault}).")
