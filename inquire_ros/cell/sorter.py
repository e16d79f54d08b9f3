"""Whether the arm may move at all: enabling, and every way of stopping."""

from collections.abc import Sequence

from inquire_ros.cell.moves import Driver, Moves, Stop, Waiting
from inquire_ros.cell.profile import ArmProfile
from inquire_ros.cell.routine import Routine
from inquire_ros.cell.senses import Senses, Timeouts
from inquire_ros.cell.sight import View
from inquire_ros.cell.waypoints import Pose, Waypoints


class Sorter:
    """Put news in `senses`, then call `advance`. Times are seconds on any one clock."""

    def __init__(
        self,
        profile: ArmProfile,
        waypoints: Waypoints,
        driver: Driver,
        timeouts: Timeouts | None = None,
    ) -> None:
        self.senses = Senses(profile)
        self._driver, self._timeouts = driver, timeouts or Timeouts()
        self.moves = Moves(self.senses, driver, waypoints, self._timeouts)
        self.routine = Routine(self.senses, self.moves)
        self._job: Waiting | None = None
        self._why_stopped = "not enabled yet"
        # Whether the last stop was for a fault, and not on request.
        self.faulted = False

    @property
    def enabled(self) -> bool:
        return self._job is not None

    @property
    def working(self) -> bool:
        return self.enabled and self.routine.step != "waiting"

    @property
    def step(self) -> str:
        return self.routine.step if self.enabled else "held"

    @property
    def reason(self) -> str:
        return self.routine.reason if self.enabled else self._why_stopped

    def unready(self) -> str:
        """Why the sorter could not be enabled now, or nothing."""
        return self._lacking() or self._driver.missing()

    def pose(self) -> Pose:
        """Where the arm is, if the joint states are fresh."""
        arm = self.senses.arm
        if arm is None or self.senses.now - arm.time > self._timeouts.joint_states:
            raise ValueError(f"The arm's pose is unknown: {self.senses.stale(self._timeouts)}.")
        return arm.positions

    def enable(self, now: float) -> None:
        self.watch(now)
        if self.enabled:
            return
        if cause := self.unready():
            raise ValueError(f"Not enabled: {cause}.")
        self.senses.profile.require_within_limits(self.pose(), "The arm")
        self.routine.step, self.routine.reason = "starting", ""
        self._job, self.faulted = self.routine.run(), False

    def stop(self, reason: str, *, fault: bool = False) -> None:
        """Hold the arm. Only `enable` lets it move again."""
        if self._job is None:
            return
        self._job, self._why_stopped, self.faulted = None, reason, fault
        self.routine.to_show = ()
        self.moves.hold()

    def show(self, options: Sequence[tuple[str, str]]) -> None:
        """Act out these captions and places, after the onion in hand."""
        if not self.enabled:
            raise ValueError("The arm acts out a question only while it is enabled.")
        if self.routine.to_show:
            raise ValueError("The arm is still acting out a question.")
        self.routine.to_show = options

    def see(self, view: View) -> None:
        self.senses.view = view
        self.routine.notice(view)

    def watch(self, now: float) -> None:
        """Stop if any news is overdue. Call it before taking news too, so no gap goes unseen."""
        self.senses.now = now
        if self.enabled and (cause := self._lacking()):
            self.stop(cause, fault=True)

    def advance(self, now: float) -> None:
        self.watch(now)
        if self._job is None:
            return
        try:
            self.moves.check()
            next(self._job)
        except Stop as cause:
            self.stop(str(cause), fault=True)

    def _lacking(self) -> str:
        if not self.senses.regions:
            return "no calibration with regions"
        return self.senses.stale(self._timeouts)
