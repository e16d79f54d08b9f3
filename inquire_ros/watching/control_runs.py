"""Alpha from control runs, as in B.4 of the HB-IRL supplement."""

from collections.abc import Iterable, Iterator

import numpy as np

from inquire_ros.watching.clutter import without_bystanding_blobs
from inquire_ros.watching.model import Model
from inquire_ros.watching.observations import ONION_SOURCES, ObservedFrame
from inquire_ros.watching.onion import GRIPPER, ONION, STATES, onion_model, row_names
from inquire_ros.watching.onion_priors import STRENGTH, Regions, prior_rows
from inquire_ros.watching.stream import build_phases, smooth_stream, sure_steps
from inquire_ros.watching.ticks import Ticks

# The regions' prior weighs as much as this many ticks, so a place never visited keeps it.
PRIOR_TICKS = 5.0


def learn_alpha(frames: Iterable[ObservedFrame], regions: Regions) -> dict[str, list[float]]:
    """Count the symbols seen in each state while someone sorts onions, with no one else about.

    `regions` tell the places apart. Counts are pooled by place and by look, so the result says
    nothing about where the control runs sent each kind of onion.
    """
    model = onion_model(regions)
    assert model.pace is not None
    phases = build_phases(model, model.pace)
    states = [STATES[s] for s in phases.states]
    rows = {name: PRIOR_TICKS * row / STRENGTH for name, row in prior_rows(regions).items()}
    inspected = 0
    for ticks in _windows(model, frames):
        posterior, symbols = smooth_stream(model, phases, ticks, len(ONION_SOURCES))
        inspected += sure_steps(posterior)[:, [s.quality != "unknown" for s in states]].sum()
        for state, counts in zip(states, symbols, strict=True):
            for name, channel in zip(row_names(state), (GRIPPER, ONION), strict=True):
                rows[name] += counts[channel.symbols]
    if not inspected:
        raise ValueError(
            "The control runs show no onion being picked, inspected and placed: check the regions "
            "and colours against what `inquire blobs --annotate` draws."
        )
    alpha = {name: np.round(STRENGTH * row / row.sum(), 2).tolist() for name, row in rows.items()}
    prior_rows(regions, alpha)  # Refuses looks that could no longer tell good from blemished.
    return alpha


def _windows(model: Model, frames: Iterable[ObservedFrame]) -> Iterator[Ticks]:
    ticks = Ticks()
    for frame in frames:
        model.check(frame)
        ticks.add(without_bystanding_blobs(model, frame))
        if ticks.full:
            yield ticks
            ticks = Ticks()
    if ticks.observations:
        yield ticks
