"""Fits the two colours, the gripper's area and the blemish thresholds to pointed-at examples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from inquire_ros.vision.blobs import Blob, find_blobs
from inquire_ros.vision.calibration import Calibration
from inquire_ros.vision.colour_fit import fit_colour, hues_overlap, patch_at
from inquire_ros.vision.picture import REFERENCE_AREA, Picture, picture_of

Point = tuple[float, float]

_LUMAS = np.arange(15, 181, 5)
# How far outside a blob a point may lie, as a share of the frame's width.
_SLACK = 0.04
# The least gap between the dark shares of good and blemished onions that noise will not close.
_LEAST_MARGIN = 0.01


@dataclass(frozen=True)
class Example:
    """One whole camera frame, with points as (x, y) fractions of its width and height."""

    rgb: np.ndarray
    gripper: Sequence[Point] = ()
    good: Sequence[Point] = ()
    blemished: Sequence[Point] = ()
    name: str = "the frame"


@dataclass(frozen=True)
class _Mark:
    picture: Picture
    point: Point
    label: str


def fit_calibration(base: Calibration, examples: Sequence[Example]) -> Calibration:
    """`base` with what the examples show. Examples that cannot be used raise ValueError.

    The gripper's colour and area need a gripper point, the onions' colour any onion point, and
    the blemish thresholds both a good and a blemished onion.
    """
    grippers, good, blemished = (
        list(_marks(examples, kind)) for kind in ("gripper", "good", "blemished")
    )
    fitted = base
    if grippers:
        patches = [patch_at(mark.picture, mark.point, mark.label) for mark in grippers]
        fitted = replace(fitted, gripper_colour=fit_colour(patches))
    if good or blemished:
        # A point on a blemished onion may well be on the blemish, so good ones come first.
        patches = [patch_at(mark.picture, mark.point, mark.label) for mark in good or blemished]
        fitted = replace(fitted, onion_colour=fit_colour(patches))
    if fitted != base and hues_overlap(fitted.gripper_colour, fitted.onion_colour):
        raise ValueError(
            "The gripper and the onions have nearly the same hue. Check the points, or put "
            "tape of another colour on the gripper."
        )
    if grippers:
        fitted = _with_gripper_area(fitted, grippers)
    if good and blemished:
        fitted = _with_blemish_rule(fitted, good, blemished)
    return fitted


def _marks(examples: Sequence[Example], kind: str) -> Iterator[_Mark]:
    noun = kind if kind == "gripper" else f"{kind} onion"
    for example in examples:
        for x, y in getattr(example, kind):
            label = f"{noun} at ({x:.2f}, {y:.2f}) in {example.name}"
            if not (0 <= x <= 1 and 0 <= y <= 1):
                raise ValueError(f"The {label} is outside the picture.")
            yield _Mark(picture_of(example.rgb), (x, y), label)


def _nearest(blobs: Sequence[Blob], mark: _Mark) -> Blob:
    point = mark.point[0] * mark.picture.width, mark.point[1] * mark.picture.height
    nearest = max(blobs, key=lambda blob: blob.depth(*point), default=None)
    if nearest is None or nearest.depth(*point) < -_SLACK * mark.picture.width:
        raise ValueError(f"No blob of the right colour is found for the {mark.label}.")
    return nearest


def _with_gripper_area(calibration: Calibration, marks: Sequence[_Mark]) -> Calibration:
    areas = [
        _nearest(find_blobs(mark.picture, calibration)[0], mark).area
        * (REFERENCE_AREA / (mark.picture.width * mark.picture.height))
        for mark in marks
    ]
    # A few stills understate how much the area varies, so the published proportion is the least.
    spread = max(np.std(areas), np.mean(areas) * 2100 / 4000)
    return replace(
        calibration,
        gripper_area=float(np.mean(areas).round()),
        gripper_area_spread=float(round(spread)),
    )


def _with_blemish_rule(
    calibration: Calibration, good: Sequence[_Mark], blemished: Sequence[_Mark]
) -> Calibration:
    """The luma that best parts the darkest good onion from the lightest blemished one."""

    def shares(marks: Sequence[_Mark]) -> np.ndarray:
        trials = [replace(calibration, dark_luma=float(luma)) for luma in _LUMAS]
        return np.array(
            [
                [_nearest(find_blobs(mark.picture, trial)[1], mark).dark_share for trial in trials]
                for mark in marks
            ]
        )

    of_good, of_blemished = shares(good), shares(blemished)
    darkest_good = of_good.max(axis=0)
    margins = of_blemished.min(axis=0) - darkest_good
    # Where good onions are dark too, the threshold is reading their shading, which light changes.
    scores = margins - darkest_good
    scores[margins < _LEAST_MARGIN] = -np.inf
    if np.isneginf(scores.max()):
        hardest = blemished[int((of_blemished - darkest_good).max(axis=1).argmin())]
        raise ValueError(
            f"The {hardest.label} is no darker than the good ones, so no threshold parts them. "
            "Turn its blemish to the camera, or light the cell more evenly."
        )
    nearly_best = np.flatnonzero(scores >= scores.max() - 0.2 * abs(scores.max()))
    # The luma in force stays if it does as well with room on both sides.
    current = int(np.abs(_LUMAS - calibration.dark_luma).argmin())
    is_safe = {current - 2, current, current + 2} <= set(nearly_best.tolist())
    best = current if is_safe else nearly_best[len(nearly_best) // 2]
    # Nearer to the good onions: other blemishes may be smaller than the examples'.
    share = darkest_good[best] + margins[best] / 3
    return replace(calibration, dark_luma=float(_LUMAS[best]), dark_share=round(float(share), 3))
