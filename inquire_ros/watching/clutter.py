"""Takes from the subject's eta what a stream shows to be clutter.

The model draws each observation's source afresh. In video the same bystander is there frame
after frame, so the little that eta leaves to the subject would add up to a false expert.
"""

import numpy as np

from inquire_ros.watching.mdp import Array
from inquire_ros.watching.model import Model
from inquire_ros.watching.sightings import Sightings

# Mass of the subject's eta in a tick, above which a place looks occupied by the subject.
OCCUPIED = 0.05
# And above which the subject is in plain view.
IN_VIEW = 0.15
# Ticks added to each count, so that a few coincidences do not make a fixture.
BENEFIT_OF_DOUBT = 8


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
