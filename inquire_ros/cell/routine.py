"""The sorting job, step by step: see an onion, pick it, inspect it, and put it where it belongs."""

import statistics
from collections import deque
from collections.abc import Generator, Sequence

from inquire_ros.cell.moves import Moves, Stop, Waiting
from inquire_ros.cell.routes import approach
from inquire_ros.cell.senses import Senses
from inquire_ros.cell.sight import Onion, Steady, View

GRASPS = 3
LOOKS = 2
LOOK_SECONDS = 2.5
PAUSE_SECONDS = 1.0
# An onion's "showing" is its area in the gripper over its area on the conveyor, whatever its size.
# Under this share of the usual showing it is partly hidden, and so its blemish may be.
USUAL_SHOWING = 0.7
# Taken as usual until one has been measured. It allows for inspection further from the camera.
FIRST_SHOWING = 0.7


class Routine:
    """`run` is a generator like a move. `step` and `reason` say where it has got to."""

    def __init__(self, senses: Senses, moves: Moves) -> None:
        self._senses, self._moves = senses, moves
        self.step, self.reason = "", ""
        self.onions = self.set_aside = self.empty_grasps = 0
        # What a person has asked to be acted out: a caption and a place for each option.
        self.to_show: Sequence[tuple[str, str]] = ()
        self._showings: deque[float] = deque(maxlen=15)
        self._picked: Onion | None = None
        self._kept: Onion | None = None

    def run(self) -> Waiting:
        yield from self._recover()
        misses = 0
        while True:
            yield from self._await_onion()
            self.step = "picking"
            yield from self._moves.go("conveyor")
            yield from self._moves.close()
            if self._moves.is_holding and (yield from self._sort_held_onion()):
                misses = 0
                continue
            misses += 1
            self.empty_grasps += 1
            self.step, self.reason = "returning", "the gripper is empty"
            yield from self._moves.open()
            yield from self._moves.go(approach("conveyor"))
            if misses == GRASPS:
                raise Stop(f"{GRASPS} empty grasps in a row: check the conveyor waypoint")

    def notice(self, view: View) -> None:
        """A kept onion lies where it was picked, and is not picked again: see when it has left."""
        if self._kept and not any(self._kept.is_near(onion, 1.0) for onion in view.onions):
            self._kept = None

    def _recover(self) -> Waiting:
        """Start from anywhere, perhaps with an onion in hand from before a stop."""
        self.step, self._kept = "starting", None
        yield from self._moves.read_fingers()
        yield from self._await_rule()
        if not self._moves.is_open:
            yield from self._moves.close()
            if self._moves.is_holding and (yield from self._sort_held_onion()):
                return
            yield from self._moves.open()
        yield from self._moves.go("home")

    def _await_rule(self) -> Waiting:
        while self._senses.rule is None or self.to_show:
            if self.to_show:
                yield from self._show()
                continue
            self.step, self.reason = "waiting", "the rule is unsettled"
            yield
        self.reason = ""

    def _await_onion(self) -> Waiting:
        steady = Steady(frames=2, seconds=0.09)
        while True:
            yield from self._await_rule()
            self.step = "returning"
            yield from self._moves.go(approach("conveyor"))
            self.step = "waiting"
            self.reason = "the kept onion has not left" if self._kept else "no onion to pick"
            view = yield from self._next_view()
            onions = [] if self._kept else view.within(self._region("conveyor"))
            self._picked = steady.add(view.time, onions)
            if self._picked and self._senses.rule and not self.to_show:
                self.reason = ""
                return

    def _sort_held_onion(self) -> Generator[None, None, bool]:
        """Returns False if the onion slipped out before it was judged."""
        self.step = "inspecting"
        onion = yield from self._inspect()
        if not self._moves.is_holding:
            return False
        while True:
            place, self.reason = self._destination(onion)
            self.step = f"placing at {place}"
            yield from self._moves.go(place)
            if self._destination(onion)[0] == place:
                break
            # The rule changed on the way. Only from here does a checked line lead to every place.
            yield from self._moves.go(approach("inspection"))
        # A quick belt may bring the next onion before the fingers have fully opened.
        self._kept = self._picked if place == "conveyor" else None
        yield from self._moves.open()
        self.onions += 1
        self.set_aside += place == "safe"
        self.step, self.reason = "returning", ""
        if self._senses.rule is None:
            yield from self._moves.go("home")
        return True

    def _destination(self, onion: Onion | None) -> tuple[str, str]:
        """Where the present rule sends the onion in hand, and why if it is set aside."""
        rule = self._senses.rule
        if onion and rule:
            return rule["blemished" if onion.dark else "good"], ""
        return "safe", "no clear view" if rule else "the rule is unsettled"

    def _inspect(self) -> Generator[None, None, Onion | None]:
        """The held onion, if it shows clearly at one of the looks."""
        least = USUAL_SHOWING * statistics.median_high(self._showings or [FIRST_SHOWING])
        best = 0.0
        clear = None
        for look in range(LOOKS):
            if look:
                self.reason = "looking again"
                yield from self._moves.go(approach("inspection"))
            yield from self._moves.go("inspection")
            arrived, steady = self._senses.now, Steady(frames=3, seconds=0.19)
            while not clear and self._senses.now < arrived + LOOK_SECONDS:
                view = yield from self._next_view()
                seen = view.held_in(self._region("inspection")) if view.time >= arrived else []
                if onion := steady.add(view.time, seen):
                    best = max(best, onion.area / self._picked.area if self._picked else least)
                    clear = onion if best >= least else None
            if clear or not self._moves.is_holding:
                break
        if best and self._picked:
            # Poor showings count too: if every onion now shows this little, that is the new usual.
            self._showings.append(best)
        return clear

    def _show(self) -> Waiting:
        """Point out each option from above, so that nothing is touched."""
        for number, (caption, place) in enumerate(self.to_show, start=1):
            self.step, self.reason = f"showing option {number} of {len(self.to_show)}", caption
            for waypoint in ("inspection", approach(place)):
                yield from self._moves.go(waypoint)
                until = self._senses.now + PAUSE_SECONDS
                while self._senses.now < until:
                    yield
        self.to_show = ()

    def _next_view(self) -> Generator[None, None, View]:
        last = self._senses.view
        while self._senses.view is last or self._senses.view is None:
            yield
        return self._senses.view

    def _region(self, name: str) -> Sequence[float]:
        assert self._senses.regions, "the sorter is enabled only while it has regions"
        return self._senses.regions[name]
