"""Observations of onion sorting without rendering, for streams of many hours."""

from collections.abc import Iterable, Iterator

import numpy as np

from inquire_ros.vision.detector import grid_symbol
from inquire_ros.watching.observations import BRIGHT, DARK, Observation, ObservedFrame
from inquire_ros.watching.onion_priors import Regions

REGIONS = {
    "conveyor": (0.0, 0.5, 0.4, 1.0),
    "inspection": (0.4, 0.0, 0.6, 0.5),
    "bin": (0.8, 0.5, 1.0, 1.0),
}
HELD = (0.8, 0.0, 0.1, 0.1)
LYING = (0.15, 0.0, 0.6, 0.25)
SHIRT = (0.5, 0.5, 0.0, 0.0)
# The share of frames in which the held onion shows as the other kind.
FLICKER = 0.1


def scripted_frames(
    onions: Iterable[tuple[str, str]], fps: float = 10, seed: int = 0, regions: Regions = REGIONS
) -> Iterator[ObservedFrame]:
    """Each (quality, destination) is picked, inspected and placed, in about 5 s, among clutter."""
    rng = np.random.default_rng(seed)
    boxes = {name: np.reshape(box, (2, 2)) for name, box in regions.items()}
    here, count = boxes["conveyor"].mean(axis=0), 0
    for quality, destination in onions:
        clutter = (
            Observation(int(rng.integers(BRIGHT)), SHIRT),
            *(Observation(int(look), LYING) for look in rng.choice([BRIGHT, DARK], 4)),
        )
        for place in ("conveyor", "inspection", destination):
            there = boxes[place][0] + rng.uniform(0.3, 0.7, 2) * np.ptp(boxes[place], axis=0)
            moving, resting = np.ceil(fps * rng.uniform(0.5, 1.2, 2)).astype(int)
            path = [*np.linspace(here, there, moving).tolist(), *[there.tolist()] * resting]
            for index, (across, down) in enumerate(path):
                sure = round(rng.uniform(0.75, 0.85), 4)
                seen = [Observation(grid_symbol(across, down), (sure, 1 - sure, 0.0, 0.0))]
                if place != "conveyor" or index >= moving or place == destination:
                    dark = (quality == "blemished") != (rng.random() < FLICKER)
                    seen.append(Observation(DARK if dark else BRIGHT, HELD))
                yield ObservedFrame(count / fps, (*seen, *clutter))
                count += 1
            here = there
