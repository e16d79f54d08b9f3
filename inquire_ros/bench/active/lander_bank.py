"""Lander flights, simulated once, kept on disk and shared by every agent and run."""

from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from inquire_ros.tasks.lander import Lander, flight_features, fly
from inquire_ros.tasks.task import Candidates, Task
from inquire_ros.tasks.warping import warped_distance

REVISION = 1  # raise it when the lander's controls or features change, to set old files aside


def bank_path(state: int, count: int) -> Path:
    folder = f"lander-{REVISION}-gymnasium-{version('gymnasium')}"
    return user_cache_path("inquire_ros") / folder / f"state-{state}-flights-{count}.npz"


def fill_bank(bank: tuple[int, int]) -> None:
    """For a (state, count), fly that many random trajectories and save them, unless done."""
    state, count = bank
    path = bank_path(state, count)
    if path.exists():
        return
    controls = Lander().sample(state, count, np.random.default_rng([state, count]))
    flights = [fly(state, each) for each in controls]
    path.parent.mkdir(parents=True, exist_ok=True)
    # Renamed when whole, so that neither an interruption nor a second writer can tear it.
    with NamedTemporaryFile(dir=path.parent, suffix=".partial", delete=False) as file:
        np.savez(
            file,
            features=[flight_features(flight) for flight in flights],
            positions=np.concatenate([flight[:, :2] for flight in flights]).astype(np.float32),
            ends=np.cumsum([len(flight) for flight in flights]),
        )
    Path(file.name).replace(path)


@lru_cache(maxsize=64)
def banked_flights(state: int, count: int) -> tuple[list[NDArray[Any]], NDArray[np.float64]]:
    """The paths (T, 2) and the features (count, 4) of the saved flights."""
    fill_bank((state, count))
    with np.load(bank_path(state, count)) as saved:
        return np.split(saved["positions"], saved["ends"][:-1]), saved["features"]


class BankedLander(Task):
    """The lander, dealt like cards from `flights` saved flights a state. A trajectory is a path.

    `offer` shuffles and deals to the learner, and `candidates` deals the teacher what is left. So
    within a query no flight is shared, just as if each had been flown afresh.
    """

    name = Lander.name
    feature_names = Lander.feature_names

    def __init__(self, flights: int) -> None:
        self._flights = flights
        self._undealt = np.arange(flights)

    def offer(self, state: int, count: int, rng: np.random.Generator) -> dict[str, Candidates]:
        self._undealt = rng.permutation(self._flights)
        return super().offer(state, count, rng)

    def candidates(self, state: int, count: int, rng: np.random.Generator) -> Candidates:
        paths, features = banked_flights(state, self._flights)
        dealt, self._undealt = self._undealt[:count], self._undealt[count:]
        return Candidates([paths[i] for i in dealt], features[dealt])

    def true_weights(self, rng: np.random.Generator) -> NDArray[np.float64]:
        return Lander().true_weights(rng)

    def distance(self, state: int, a: Any, b: Any) -> float:
        return warped_distance(a, b)
