"""The distance between two paths after dynamic time warping (INQUIRE, B.2)."""

import numpy as np
from numpy.typing import NDArray


def warped_distance(a: NDArray[np.floating], b: NDArray[np.floating]) -> float:
    """The normalised DTW distance between the x and y of two paths (T, k)."""
    # dtw-python is GPL-3. Only a simulated teacher's correction gets here, so only it loads it.
    from dtw import dtw

    return float(dtw(a[:, :2], b[:, :2], distance_only=True).normalizedDistance)


def warped_floors(a: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.float64]:
    """Lower bounds on `warped_distance` from `a` (T, k) to paths (N, T, k) with the same start.

    The symmetric step pattern charges each pose of both paths once, and no pose is nearer to
    the other path than to that path's bounding box.
    """
    ours = np.ascontiguousarray(a[None, :, :2].transpose(2, 0, 1))
    theirs = np.ascontiguousarray(others[:, :, :2].transpose(2, 0, 1))
    return (_outside_box(ours, theirs) + _outside_box(theirs, ours)) / (2 * len(a))


def _outside_box(poses: NDArray[np.float64], path: NDArray[np.float64]) -> NDArray[np.float64]:
    """Summed distances from poses to the box around a path. Axes: (x or y, path, time)."""
    inside = np.clip(poses, path.min(axis=2, keepdims=True), path.max(axis=2, keepdims=True))
    return np.sqrt(np.square(poses - inside).sum(axis=0)).sum(axis=1)
