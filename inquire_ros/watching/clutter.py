"""Takes from the subject's eta what a stream shows to be clutter.

The model draws each observation's source afresh. In video the same bystander is there frame
after frame, so the little that eta leaves to the subject would add up to a false expert.
"""

from dataclasses import replace

import numpy as np

from inquire_ros.watching.mdp import Array
from inquire_ros.watching.model import Model
from inquire_ros.watching.observations import Observation, ObservedFrame
from inquire_ros.watching.sightings import Sightings

# Mass of the subject's eta in a tick, above which a place looks occupied by the subject.
OCCUPIED = 0.05
# And above which the subject is in plain view.
IN_VIEW = 0.15
# Ticks added to each count, so that a few coincidences do not make a fixture.
BENEFIT_OF_DOUBT = 8
# A blob this many times further from the subject than the nearest one is not what it holds.
REACH = 1.5


def without_bystanding_blobs(model: Model, frame: ObservedFrame) -> ObservedFrame:
    """Drop what seems to be held, but lies further from the subject than something else does.

    B.3.2 calls every onion-coloured blob near a blue one adjacent, faces and hands included, and
    these would outvote the onion. Observations with no position all stay.
    """
    holders: list[Observation] = []
    held: list[Observation] = []
    for channel in model.channels:
        symbols = range(model.n_symbols)[channel.symbols]
        (holders if channel.places else held).extend(
            seen
            for seen in frame.observations
            if seen.symbol in symbols
            and seen.eta[0] > channel.eta_floor + OCCUPIED
            and None not in (seen.x, seen.y)
        )
    if not holders or len(held) < 2:
        return frame
    at, blobs = (np.array([(s.x, s.y) for s in each]) for each in (holders, held))
    distances = np.linalg.norm(at[:, None] - blobs, axis=2)
    near = (distances <= REACH * distances.min(axis=1, keepdims=True)).any(axis=0)
    far = {id(seen) for seen, keep in zip(held, near, strict=True) if not keep}
    return replace(frame, observations=tuple(s for s in frame.observations if id(s) not in far))


def discount_clutter(model: Model, seen: Sightings) -> Sightings:
    """Take off eta's floor and the fixtures. Other symbols count only while the subject shows."""
    eta, weights = seen.eta.copy(), seen.weights
    kinds = seen.symbols[:, None] == np.arange(model.n_symbols)
    for channel in model.channels:
        members = kinds[:, channel.symbols]
        ours = members.any(axis=1)
        eta[ours, 0] = np.maximum(eta[ours, 0] - channel.eta_floor, 0)
        if channel.places:
            eta[:, 0] *= 1 - members @ _fixtures(weights @ (members * eta[:, :1]) > OCCUPIED)
            shown = np.interp(weights @ (ours * eta[:, 0]), (OCCUPIED, IN_VIEW), (0, 1))
            entries = weights.tocoo(copy=True)
            entries.data *= np.where(ours[entries.col], 1, shown[entries.row])
            weights = entries.tocsr()
    return Sightings(seen.symbols, eta / eta.sum(axis=1, keepdims=True), weights)


def _fixtures(occupied: np.ndarray) -> Array:
    """Near 1 for a place that stays occupied while others are too, as by a parked arm."""
    elsewhere = occupied.sum(axis=1, keepdims=True) > occupied
    share = (occupied & elsewhere).sum(axis=0) / (elsewhere.sum(axis=0) + BENEFIT_OF_DOUBT)
    return share**4
