"""Video of the simulated cell, with no ROS."""

from collections.abc import Iterator, Sequence
from contextlib import closing

import numpy as np

from inquire_ros.cell.simulation.layout import LOOKS, regions
from inquire_ros.cell.simulation.world import FPS, World

__all__ = ["LOOKS", "expert_frames", "idle_frames", "regions"]

Frames = Iterator[tuple[float, np.ndarray]]


def expert_frames(
    seed: int,
    onions: int,
    expert: str = "standard",
    look: str = "default",
    occlusion: float = 0.0,
    fps: float = FPS,
    qualities: Sequence[str] | None = None,
) -> Frames:
    """The expert sorting `onions` onions, as (seconds, RGB frame).

    The foreground person hides the work for the fraction `occlusion` of the time. `qualities` is
    repeated as needed, so `["good"]` gives only good onions.
    """
    with closing(World(seed, expert, look, fps=fps, occlusion=occlusion)) as world:
        world.load(for_expert=onions, qualities=qualities)
        while world.expert_working:
            yield world.time, world.draw()
            world.step()


def idle_frames(
    seed: int, seconds: float, bystanders: bool = True, look: str = "default", fps: float = FPS
) -> Frames:
    """The cell with nobody at work: bystanders and other onions alone, or else an empty scene."""
    with closing(World(seed, look=look, fps=fps, bystanders=bystanders)) as world:
        while world.time <= seconds:
            yield world.time, world.draw()
            world.step()
