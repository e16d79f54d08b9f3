"""Which pixels belong to an onion, and how many of them are dark (supplement B.2.2).

Dark pixels fail the colour test, so an onion's pixels are those inside its outline plus any
blemish on its rim. The difficulty is to tell that blemish from dark background.
"""

import cv2
import numpy as np

# BT.709 in whole numbers, which float32 sums exactly: grey 30 is never "below 30" by rounding.
_LUMA_WEIGHTS = np.array([[2126, 7152, 722]], np.float32)
_LUMA_UNIT = 10_000
_NEIGHBOURS = np.ones((5, 5), np.uint8)

# A rim blemish can stick out of the circle around the coloured part by this factor.
_REACH = 1.25
# It has this share of itself inside the coloured part's hull, or that share inside the circle.
_LEAST_BITE = 0.3
_LEAST_IN_CIRCLE = 0.85
# With it, the onion fills this much of the circle. A chair's frame or a fringe does not.
_LEAST_FILL = 0.55
# What an outline must meet to pass for one round onion with a piece missing.
_MOST_ELONGATION = 1.5
_MOST_ROUGHNESS = 0.015
_RIM_WIDTH = 0.06
_LEAST_RIM_SEEN = 0.55


def luma(rgb: np.ndarray) -> np.ndarray:
    """ITU-R BT.709 luma, 0 to 255, of (H, W, 3) pixels. OpenCV's own grey is BT.601."""
    return cv2.transform(rgb.astype(np.float32), _LUMA_WEIGHTS) / _LUMA_UNIT


def onion_pixels(
    rgb: np.ndarray, gripper: np.ndarray, outline: np.ndarray, dark_luma: float
) -> tuple[np.ndarray, float]:
    """The onion's whole outline, rim blemishes included, and the share of it that is dark.

    `outline` is the contour of its coloured part. `gripper` masks the gripper's colour,
    whose luma is low enough to pass for a blemish.
    """
    (x, y), radius = cv2.minEnclosingCircle(outline)
    margin = 1.6 * radius + 2
    left, top = max(0, int(x - margin)), max(0, int(y - margin))
    window = np.s_[top : int(y + margin) + 1, left : int(x + margin) + 1]
    dark = ((luma(rgb[window]) < dark_luma) & (gripper[window] == 0)).view(np.uint8)
    if not cv2.countNonZero(dark):
        return outline, 0.0

    corner = np.array([left, top], np.int32)
    local = outline - corner
    body = cv2.drawContours(np.zeros_like(dark), [local], 0, 1, cv2.FILLED)
    outside = dark & ~body
    beside = outside & cv2.dilate(body, _NEIGHBOURS)
    if cv2.countNonZero(beside):
        rim = _bounded_blemishes(outside, beside, local, body)
        rim |= _blemishes_by_shape(outside, local)
        if cv2.countNonZero(rim):
            body = cv2.morphologyEx(body | rim, cv2.MORPH_CLOSE, _NEIGHBOURS[:3, :3])
            contours, _ = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
            outline = max(contours, key=cv2.contourArea) + corner
    return outline, cv2.countNonZero(dark & body) / cv2.countNonZero(body)


def _bounded_blemishes(
    dark: np.ndarray, beside: np.ndarray, outline: np.ndarray, body: np.ndarray
) -> np.ndarray:
    """Dark patches that complete the onion's round shape.

    Background runs on past the onion, and a shadow wraps around the outside of its rim. A
    blemish bites into the coloured part, or lies inside the circle around it.
    """
    count, labels = cv2.connectedComponents(dark)
    touching = np.zeros(count, bool)
    touching[labels[beside.view(bool)]] = True
    touching[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = False
    if not touching.any():
        return np.zeros_like(dark)
    (x, y), radius = cv2.minEnclosingCircle(outline)
    rows, columns = np.nonzero(dark)
    patches = labels[rows, columns]
    sizes = np.maximum(np.bincount(patches, minlength=count), 1)

    def share(where: np.ndarray) -> np.ndarray:
        return np.bincount(patches, where, count) / sizes

    distances = np.hypot(columns - x, rows - y)
    hull = cv2.fillConvexPoly(np.zeros_like(dark), cv2.convexHull(outline), 1)
    bites = (share(hull[rows, columns]) >= _LEAST_BITE) & (
        share(distances <= _REACH * radius) > 0.9
    )
    fits = share(distances <= radius + 1) >= _LEAST_IN_CIRCLE
    blemishes = (touching & (bites | fits)).view(np.uint8)[labels]
    is_round = cv2.countNonZero(body | blemishes) >= _LEAST_FILL * np.pi * radius**2
    return blemishes if is_round else np.zeros_like(dark)


def _blemishes_by_shape(dark: np.ndarray, outline: np.ndarray) -> np.ndarray:
    """Dark pixels inside the ellipse that the outline follows, if it is one round onion.

    On a black belt a rim blemish joins the background, and only the shape gives it away.
    Touching onions fit no ellipse, so the gaps between them are never counted.
    """
    nothing = np.zeros_like(dark)
    corners = cv2.convexHull(outline)
    if len(corners) < 8:
        return nothing
    centre, axes, degrees = cv2.fitEllipseDirect(corners)
    if not 4 < max(axes) < _MOST_ELONGATION * min(axes):
        return nothing
    inner = centre, (axes[0] - 2, axes[1] - 2), degrees
    blemishes = dark & cv2.ellipse(nothing.copy(), inner, 1, cv2.FILLED)
    if not cv2.countNonZero(blemishes):
        return nothing

    def off_rim(points: np.ndarray) -> np.ndarray:
        offsets = (points[:, 0, 0] - centre[0]) + 1j * (points[:, 0, 1] - centre[1])
        turned = offsets * np.exp(-1j * np.radians(degrees))
        return np.abs(2 * np.hypot(turned.real / axes[0], turned.imag / axes[1]) - 1)

    pixel = 2 / min(axes)
    # A digital circle has about 2.83 contour points for each pixel of its diameter.
    rim_seen = np.count_nonzero(off_rim(outline) < _RIM_WIDTH + 0.6 * pixel) / (1.41 * sum(axes))
    is_smooth = off_rim(corners).mean() < _MOST_ROUGHNESS + 0.2 * pixel
    return blemishes if is_smooth and rim_seen >= _LEAST_RIM_SEEN else nothing
