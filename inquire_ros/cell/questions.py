"""A question about onions as motion: its options to act out, and a guided arm as its answer."""

import math

import numpy as np

from inquire_ros.cell.motion import largest_gap
from inquire_ros.cell.routes import approach
from inquire_ros.cell.waypoints import Pose, Waypoints
from inquire_ros.learning import Answer, Query
from inquire_ros.tasks.onion import DESTINATIONS, QUALITIES, Onion

# An arm that no joint of has turned this far, in rad, has not been guided.
GUIDED = 0.05
# The arm is at a place within this share of the way from there to the other one.
NEAR = 1 / 3


def options_to_show(query: Query) -> list[tuple[str, str]]:
    """A caption and a place for each option."""
    places = _places(query)
    if not len(query.options):
        raise ValueError("A demonstration has no options to act out: guide the arm to answer it.")
    captions = Onion().fixed_contexts()[query.context].labels
    return [(captions[DESTINATIONS.index(places[row])], places[row]) for row in query.options]


class Guiding:
    """Follows a person's hand. Where they leave the arm is where the onion should go."""

    def __init__(self, query: Query, waypoints: Waypoints, start: Pose) -> None:
        self._places = _places(query)
        if query.kind not in ("demonstration", "correction"):
            raise ValueError(
                f"Guiding answers a demonstration or a correction, not a {query.kind} question."
            )
        self.query, self._waypoints = query, waypoints
        self._start = self._pose = start
        self._moved = False

    def follow(self, pose: Pose) -> None:
        self._pose = pose
        self._moved = self._moved or largest_gap(pose, self._start) > GUIDED

    def answer(self) -> tuple[str, Answer]:
        """The place, and the answer that it makes. Correcting to the place shown is a pass."""
        if not self._moved:
            raise ValueError("The arm has not moved since guiding began.")
        distance = {
            place: min(math.dist(self._pose, self._waypoints[w]) for w in (place, approach(place)))
            for place in self._places
        }
        place = min(distance, key=distance.__getitem__)
        nearest = min(self._waypoints, key=lambda w: math.dist(self._pose, self._waypoints[w]))
        apart = math.dist(*(self._waypoints[name] for name in DESTINATIONS))
        if nearest not in (place, approach(place)) or distance[place] > NEAR * apart:
            raise ValueError(
                f"The arm is at neither the conveyor nor the bin (it is nearest to {nearest}): "
                "guide it to one of them."
            )
        row = self._places.index(place)
        return place, None if row in self.query.options else self.query.features[row]


def _places(query: Query) -> list[str]:
    """The destination of each candidate, read from its features."""
    if query.context in QUALITIES:
        known = Onion().fixed_contexts()[query.context].features
        for order in (slice(None), slice(None, None, -1)):
            if np.array_equal(query.features, known[order]) and all(query.options < len(known)):
                return list(DESTINATIONS[order])
    raise ValueError("The question is not about where an onion goes, so the arm cannot take part.")
