"""Which waypoints the arm passes through. These lines are all that an integrator must check."""

import math
from itertools import pairwise

from inquire_ros.cell.motion import distance_to_leg
from inquire_ros.cell.waypoints import PLACES, Pose, Waypoints


def approach(place: str) -> str:
    return f"{place}_approach"


LEGS = (
    *((approach(place), place) for place in PLACES),
    *((approach(place), "home") for place in PLACES),
    *((approach("inspection"), approach(place)) for place in ("conveyor", "bin", "safe")),
    *((approach("conveyor"), approach(place)) for place in ("bin", "safe")),
)


def route(origin: str, target: str) -> list[str]:
    """The waypoints after `origin`. A place is entered and left only through its approach."""
    names = [origin, *(approach(end) for end in (origin, target) if end in PLACES), target]
    return [name for last, name in pairwise(names) if name != last]


def way_in(pose: Pose, waypoints: Waypoints) -> str:
    """The first waypoint for an arm that could be anywhere: the open end of the nearest leg."""
    leg = min(LEGS, key=lambda leg: distance_to_leg(pose, *(waypoints[name] for name in leg)))
    ends = (name for name in leg if name not in PLACES)
    return min(ends, key=lambda name: math.dist(pose, waypoints[name]))
