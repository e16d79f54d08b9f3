"""Holds the one belief: takes answers and observations, keeps the journal, publishes the result."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numpy as np
from std_msgs.msg import String

import inquire_ros.msg as msg
import inquire_ros.srv as srv
from inquire_ros.learning import (
    AlreadyAnswered,
    Ledger,
    NothingToUndo,
    ReadOnly,
    UnknownQuery,
    default_journal_path,
    rule_summary,
)
from inquire_ros.nodes import messages
from inquire_ros.nodes.refitter import Refit, Refitter
from inquire_ros.nodes.runtime import (
    DEEP,
    ERROR,
    LATCHED,
    LATCHED_HISTORY,
    OK,
    WARN,
    Health,
    InquireNode,
    run_node,
)
from inquire_ros.nodes.start import new_run_id
from inquire_ros.refusal import describe
from inquire_ros.tasks.catalog import load_task
from inquire_ros.tasks.external import ExternalTask
from inquire_ros.tasks.task import Task
from inquire_ros.tasks.task_ledger import open_ledger
from inquire_ros.vision.calibration import (
    Calibration,
    load_calibration,
    parse_calibration,
    require_regions,
)
from inquire_ros.watching.gridworld import gridworld_model
from inquire_ros.watching.observations import ObservedFrame
from inquire_ros.watching.onion import onion_model
from inquire_ros.watching.summary import Summary

_CODES = (
    (UnknownQuery, msg.Status.UNKNOWN_QUERY),
    (AlreadyAnswered, msg.Status.ALREADY_ANSWERED),
    (NothingToUndo, msg.Status.NOTHING_TO_UNDO),
    (ReadOnly, msg.Status.REFUSED),
    (ValueError, msg.Status.BAD_INPUT),
    (OSError, msg.Status.STORAGE_FAILED),
)
# A sorter that has been silent this long has died, and its arm is no longer at work.
_SORTER_SILENCE_S = 5.0


class CannotWatch(ReadOnly):
    """Watching was asked for at a time when frames must not be evidence."""


class BeliefUpdate(InquireNode):
    def __init__(self) -> None:
        super().__init__("belief_update")
        self._task = self._task_parameter()
        self._contexts = {n: c.features for n, c in self._task.fixed_contexts().items()}
        self._run_id = self.parameter("run_id", "", "Names the run. Empty makes a new one.")
        self._run_id = self._run_id or new_run_id()
        self._learn = self.parameter("learn", True, "False leaves the journal's rule as it is.")
        self._can_watch = self._learn and self._task.name in ("onion", "gridworld")
        watching = self.parameter("watching", True, "Whether frames are evidence from the start.")
        period_s = self.parameter("refit_period", 5.0, "Seconds between refits.", 0.5, 3600)
        calibration = self.parameter("calibration", "", "The cell's calibration file.")
        calibrated = load_calibration(calibration) if calibration else None
        self._ledger = self._open_ledger()

        self._watching = False
        self._last_stamp = 0.0
        self._last_frame: ObservedFrame | None = None
        self._robot_working_until = 0.0
        self._refit: Refit | None = None
        self._calibration: Calibration | None = None
        self._trouble = ""
        self._storage_trouble = ""

        self._beliefs = self.create_publisher(msg.Belief, "belief", LATCHED)
        self._queries = self.create_publisher(msg.Query, "query", LATCHED)
        self._feedback = self.create_publisher(msg.Feedback, "feedback", LATCHED_HISTORY)
        self._windows = self.create_publisher(msg.Watching, "watching", LATCHED)
        self._changed = threading.Event()
        stored = cast(Summary | None, self._ledger.watched)
        self._refitter = Refitter(stored, period_s, self._changed.set, self.finish)
        if self._task.name == "gridworld":
            self._refitter.model = gridworld_model()
        elif calibrated:
            self._calibrate(calibrated)
        self._set_watching(watching and self._can_watch)
        # The posterior is updated outside the callbacks, so that no reply waits for it.
        self._publisher = threading.Thread(target=self._publish_beliefs, daemon=True)
        self._publisher.start()

        if self._can_watch:
            self.create_subscription(msg.Observations, "observations", self._take_frame, DEEP)
            self.create_subscription(msg.SorterStatus, "sorter/status", self._take_sorter, 10)
        if self._task.name == "onion":
            self.create_subscription(String, "calibration", self._take_calibration, LATCHED)
        self._offer(srv.RegisterQuery, "register_query", self._register)
        self._offer(srv.GiveFeedback, "give_feedback", self._record)
        self._offer(srv.Undo, "undo", self._undo)
        self._offer(srv.SetWatching, "set_watching", self._switch_watching)

    def _task_parameter(self) -> Task:
        name = self.parameter(
            "task", "onion", "A task's name, module:name, a CSV file, or external."
        )
        features = self.parameter("features", "", "An external task's features, between commas.")
        return ExternalTask(features) if name == "external" else load_task(name)

    def _open_ledger(self) -> Ledger:
        seed = self.seed_parameter()
        journal = self.parameter("journal", "", "The journal to keep. It is resumed if it exists.")
        simulated = self.parameter("simulated", False, "The expert or the teacher is simulated.")
        if not journal and not self._learn:
            raise ValueError("With learn false, the parameter journal must name a stored rule.")
        self._journal = Path(journal or default_journal_path(self._task.name, self._run_id))
        if not journal:
            self.get_logger().info(f"Keeping the journal at {self._journal}")
        return open_ledger(self._task, self._journal, seed, not self._learn, simulated)

    def _offer(self, service: Any, name: str, handle: Callable[[Any, Any], None]) -> None:
        def serve(request: Any, response: Any) -> Any:
            try:
                handle(request, response)
            except (ValueError, OSError) as error:
                code = next(code for kind, code in _CODES if isinstance(error, kind))
                response.status = msg.Status(code=code, message=describe(error))
                if isinstance(error, OSError):
                    self._report_storage(error)
            return response

        self.create_service(service, name, serve)

    def _register(self, request: Any, _response: Any) -> None:
        self._ledger.register(messages.query_from_message(request.query))
        self._queries.publish(request.query)

    def _record(self, request: Any, response: Any) -> None:
        before = self._ledger.revision
        answer = messages.answer_from_message(request.feedback)
        response.revision = self._ledger.record(request.feedback.query_id, answer)
        if self._ledger.revision != before:
            self._storage_trouble = ""
            request.feedback.header.stamp = self.get_clock().now().to_msg()
            self._feedback.publish(request.feedback)
            self._changed.set()

    def _undo(self, request: Any, response: Any) -> None:
        response.revision = self._ledger.undo(request.query_id)
        self._changed.set()

    def _switch_watching(self, request: Any, _response: Any) -> None:
        if request.active and not self._can_watch:
            cause = (
                f"the task {self._task.name} cannot be watched" if self._learn else "learn is false"
            )
            raise CannotWatch(f"Watching cannot start: {cause}.")
        if request.active and time.monotonic() < self._robot_working_until:
            raise CannotWatch("Watching cannot start while the sorter is enabled or guided.")
        if request.active != self._watching:
            self._set_watching(request.active)

    def _set_watching(self, active: bool) -> None:
        self._watching = active
        window = msg.Watching(active=active)
        # The frames up to the last one seen belong to the state before.
        window.header.stamp = messages.stamp_of(self._last_stamp and self._last_stamp + 1e-6)
        self._windows.publish(window)
        self._changed.set()

    def _take_sorter(self, status: msg.SorterStatus) -> None:
        working = status.enabled or status.step == "guided"
        self._robot_working_until = time.monotonic() + _SORTER_SILENCE_S if working else 0.0
        if working and self._watching:
            self._set_watching(False)

    def _take_frame(self, observations: msg.Observations) -> None:
        self._last_stamp = messages.seconds(observations.header.stamp)
        if not self._watching:
            return
        frame = messages.observations_from_message(observations)
        # A sender that heard no reply sends its frame again. That is no new evidence.
        if frame != self._last_frame:
            self._last_frame = frame
            self._refitter.add(frame)

    def _take_calibration(self, text: String) -> None:
        try:
            self._calibrate(parse_calibration(text.data))
        except ValueError as error:
            self._trouble = describe(error)

    def _calibrate(self, calibration: Calibration) -> None:
        require_regions(calibration)
        if calibration != self._calibration:
            self._refitter.model = onion_model(calibration.regions, calibration.alpha)
            self._calibration = calibration
        self._trouble = ""

    def _store_refit(self) -> None:
        refit = self._refitter.latest
        if refit is None or refit is self._refit:
            return
        try:
            if refit.summary is not None and _is_news(refit.summary, self._ledger.watched):
                self._ledger.set_watched(refit.summary)
        except OSError as error:
            # Each refit holds all before it, so the next one to be written makes this one good.
            self._report_storage(error)
        else:
            self._refit = refit
            self._storage_trouble = ""

    def _report_storage(self, error: OSError) -> None:
        self._storage_trouble = f"The journal {self._journal} cannot be written: {describe(error)}"
        self.get_logger().error(self._storage_trouble, throttle_duration_sec=10)

    def _publish_beliefs(self) -> None:
        try:
            while self._changed.wait() and not self.finished.is_set():
                self._changed.clear()
                self._store_refit()
                self._beliefs.publish(self._belief_message())
        except Exception as error:
            self.finish(error)

    def _belief_message(self) -> msg.Belief:
        belief = self._ledger.belief
        answers = self._ledger.answers
        rule = rule_summary(belief, self._task.feature_names, self._contexts)
        message = messages.belief_to_message(belief)
        message.header.stamp = self.get_clock().now().to_msg()
        message.run_id = self._run_id
        message.task = self._task.name
        message.feature_names = list(self._task.feature_names)
        message.lower, message.upper = map(
            messages.doubles, zip(*rule["intervals"].values(), strict=True)
        )
        message.settled = rule["settled"]
        message.unknown = rule["unknown"]
        message.passes = sum(told.answer is None for told in answers)
        message.answers = len(answers) - message.passes
        message.watching = self._watching
        message.watched_until = messages.stamp_of(self._refit.until if self._refit else 0.0)
        return message

    def health(self) -> Health:
        refitter = self._refitter
        values = {
            "journal": self._journal,
            "revision": self._ledger.revision,
            "frames watched": refitter.frames,
            "frames refused": refitter.refused,
        }
        if self._storage_trouble:
            return Health(ERROR, self._storage_trouble, values)
        if self._trouble:
            return Health(WARN, self._trouble, values)
        if self._watching and refitter.model is None:
            return Health(WARN, "Waiting for a calibration with regions", values)
        if refitter.refused:
            return Health(WARN, f"Frames were refused: {refitter.last_refusal}", values)
        return Health(OK, "Watching" if self._watching else "Ready", values)

    def close(self) -> None:
        self._changed.set()
        self._refitter.close(patience_s=1.0)
        self._publisher.join(1.0)
        self._store_refit()
        self._ledger.close()


def _is_news(summary: Summary, stored: Any) -> bool:
    """Hours of an empty scene add nothing to the journal, and cost no update of the belief."""
    return (
        not np.array_equal(summary.counts, stored.counts) if stored else bool(summary.counts.any())
    )


def main() -> None:
    run_node(BeliefUpdate)
