"""Browsing a task's candidates, to demonstrate or correct by picking one, and their pictures."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inquire_ros.console.question import Question
from inquire_ros.console.scenes import Scene, Setting

PAGE = 6
_LARGEST_PICTURE = (640, 480)
_FILM_FRAME_MS = 90


def browse(
    question: Question, samples: NDArray[np.float64], search: str, order: str, page: int
) -> dict[str, Any]:
    """One page of candidates. `order` is empty, or a feature's index after `+` or `-`."""
    offered, shown = question.setting.candidates, question.query.options
    features = offered.features
    if order:
        if order[0] not in "+-" or not order[1:].isdecimal() or int(order[1:]) >= features.shape[1]:
            raise ValueError(f"There is no order {order!r}.")
        keys = features[:, int(order[1:])] * (1 if order[0] == "+" else -1)
    elif len(shown):
        spread = features.std(axis=0)
        keys = np.linalg.norm((features - features[shown[0]]) / np.where(spread, spread, 1), axis=1)
    else:
        # The favourites of many samples come first. The estimate's alone would only confirm it.
        keys = (-samples[:32] @ features.T).argsort(axis=1).argsort(axis=1).min(axis=0)
    ranked = np.argsort(keys, kind="stable")
    if len(shown):
        ranked = ranked[(features[ranked] != features[shown[0]]).any(axis=1)]
    rows = ranked.tolist()
    if len(shown) and not order:
        # Among many, the very nearest look the same, so the first page spans the nearest quarter.
        first = rows[:: max(1, len(rows) // (4 * PAGE))][:PAGE]
        rows = first + [row for row in rows if row not in first]
    if search and offered.labels:
        rows = [row for row in rows if search.casefold() in offered.labels[row].casefold()]
    pages = max(1, -(-len(rows) // PAGE))
    page = min(max(page, 0), pages - 1)
    views = [question.scene.view_row(question.setting, row) for row in rows[page * PAGE :][:PAGE]]
    return {"views": views, "page": page, "pages": pages, "labelled": bool(offered.labels)}


def picture(scene: Scene, setting: Setting, row: int) -> bytes | None:
    """What the task's `picture` gives, a file, an RGB array or a list of them, as WebP.

    It is always encoded anew, so nothing but pixels ever leaves a file that a CSV names.
    """
    from PIL import Image, ImageOps, ImageSequence

    if not 0 <= row < len(setting.candidates.features):
        raise ValueError(f"There is no candidate {row}.")
    if not hasattr(scene.task, "picture"):
        return None
    drawn = scene.task.picture(setting.state, setting.candidates.trajectories[row])
    if drawn is None:
        return None
    if isinstance(drawn, str | Path):
        with Image.open(drawn) as file:
            file.draft("RGB", _LARGEST_PICTURE)
            frames = [ImageOps.exif_transpose(frame) for frame in ImageSequence.Iterator(file)]
    else:
        frames = [Image.fromarray(f) for f in (drawn if isinstance(drawn, list) else [drawn])]
    for frame in frames:
        frame.thumbnail(_LARGEST_PICTURE)
    first, *rest = (frame.convert("RGBA") for frame in frames)
    encoded = io.BytesIO()
    first.save(
        encoded, "WEBP", save_all=True, append_images=rest, duration=_FILM_FRAME_MS, method=0
    )
    return encoded.getvalue()
