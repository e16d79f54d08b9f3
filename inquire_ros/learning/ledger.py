"""Everything that has been asked, answered and watched, and the belief that follows from it."""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from inquire_ros.learning.belief import Belief
from inquire_ros.learning.journal import Event, Journal, JournalContents, read_journal
from inquire_ros.learning.passes import recent_passes
from inquire_ros.learning.posterior import Evidence, Inference
from inquire_ros.learning.queries import (
    MAX_FEATURES,
    Answer,
    Answered,
    Query,
    check_answer,
    check_query,
    check_seed,
    check_strings,
    is_whole,
)
from inquire_ros.learning.scaling import check_scale

MAX_PENDING = 64

_Self = TypeVar("_Self", bound="Ledger")


class UnknownQuery(ValueError):
    """No query with this id is pending."""


class AlreadyAnswered(ValueError):
    """The query already has a different answer."""


class NothingToUndo(ValueError):
    """There is no such answer to retract."""


class ReadOnly(ValueError):
    """The ledger is read-only or closed."""


class Ledger:
    """Journals each change before it takes effect. Any thread may call it.

    The posterior is only brought up to date when `belief` is read, and changes do not wait for it.
    """

    def __init__(
        self,
        n_features: int,
        *,
        seed: int = 0,
        journal: Path | str | None = None,
        task: str = "",
        feature_names: Sequence[str] = (),
        scale: Sequence[float] | np.ndarray | None = None,
        read_evidence: Callable[[dict[str, Any]], Evidence] | None = None,
        read_only: bool = False,
        simulated: bool = False,
    ) -> None:
        header = _check_header(n_features, seed, task, feature_names, scale)
        self.header = replace(header, simulated=bool(simulated))
        self.n_features = self.header.n_features
        self._read_evidence = read_evidence
        self._refusal = "Learning is off, so the stored rule cannot change." if read_only else ""
        self._revision = 0
        self._pending: dict[str, Query] = {}
        self._answers: dict[str, Answered] = {}
        self._watched: Evidence | None = None
        self._belief: Belief | None = None
        self._changing, self._inferring = threading.RLock(), threading.RLock()
        self._journal: Journal | None = None
        if journal is not None:
            self._open(journal, read_only)
        self._inference = Inference(self.n_features, self.header.scale, self.header.seed)

    def _open(self, journal: Path | str, read_only: bool) -> None:
        if not isinstance(journal, str | os.PathLike) or journal == "":
            raise ValueError(f"The journal must be a path, not {journal!r}.")
        if read_only:
            self._resume(read_journal(journal), journal)
            return
        self._journal = Journal(journal)
        try:
            if contents := self._journal.take_contents():
                self._resume(contents, journal)
            self._journal.begin(self.header)
        except BaseException:
            self.close()
            raise

    @property
    def revision(self) -> int:
        """Rises with every answer, pass, undo and refit."""
        return self._revision

    @property
    def answers(self) -> list[Answered]:
        """The answers and passes that stand, oldest first."""
        with self._changing:
            return list(self._answers.values())

    @property
    def pending(self) -> list[Query]:
        """The queries that may still be answered, oldest first."""
        with self._changing:
            return list(self._pending.values())

    @property
    def watched(self) -> Evidence | None:
        """The one term that stands for all watching."""
        return self._watched

    @property
    def belief(self) -> Belief:
        """The belief after everything recorded so far."""
        with self._inferring:
            with self._changing:
                revision, answers, watched = self._revision, self.answers, self._watched
            if self._belief is None or self._belief.revision != revision:
                posterior = self._inference.posterior(answers, watched)
                self._belief = Belief(
                    posterior.particles(self.header.seed),
                    posterior.scale,
                    self.n_features,
                    revision,
                    recent_passes(answers),
                )
            return self._belief

    def surprises(self) -> list[float]:
        """For each of `answers`, the chance that it was a slip, given everything else."""
        with self._inferring:
            answers = self.answers
            chances = self._inference.posterior(answers, self._watched).chances_of_mistake()
        return [chances.get(answered, 0.0) for answered in answers]

    def register(self, query: Query) -> None:
        """Make a query pending. Registering it again changes nothing."""
        query = check_query(query, self.n_features)
        with self._changing:
            answered = self._answers.get(query.id)
            known = answered.query if answered else self._pending.get(query.id)
            if known is None:
                self._commit(Event("query", self._revision, query))
            elif not _same_question(known, query):
                raise ValueError(f"The id {query.id!r} belongs to another query.")

    def record(self, query_id: str, answer: Answer | Sequence[float]) -> int:
        """Store an answer and return the revision. The same answer twice counts once."""
        with self._changing:
            self._check_writable()
            if not isinstance(query_id, str):
                raise ValueError(f"A query id is a string, not {type(query_id).__name__}.")
            if earlier := self._answers.get(query_id):
                answer = check_answer(earlier.query, answer)
                if not np.array_equal(np.asarray(answer), np.asarray(earlier.answer)):
                    raise AlreadyAnswered(f"Query {query_id!r} already has a different answer.")
                return self._revision
            if query_id not in self._pending:
                raise UnknownQuery(f"No query with the id {query_id!r} is pending.")
            query = self._pending[query_id]
            answer = check_answer(query, answer)
            return self._commit(Event("answer", self._revision + 1, query, answer))

    def undo(self, query_id: str = "") -> int:
        """Retract the last answer, or the named query's. Its query is pending again."""
        with self._changing:
            self._check_writable()
            if not self._answers or (query_id and query_id not in self._answers):
                about = f" to query {query_id!r}" if query_id else ""
                raise NothingToUndo(f"There is no answer{about} to undo.")
            query = self._answers[query_id or next(reversed(self._answers))].query
            return self._commit(Event("undo", self._revision + 1, query))

    def set_watched(self, evidence: Evidence) -> int:
        """Replace the watching term."""
        trial = np.asarray(evidence.log_likelihood(np.eye(self.n_features)))
        if trial.shape != (self.n_features,) or not (trial < np.inf).all():
            raise ValueError("Evidence must give one log-likelihood for each reward, never NaN.")
        record = evidence.to_record()
        with self._changing:
            self._commit(Event("watched", self._revision + 1, watched=record))
            self._watched = evidence
            return self._revision

    def close(self) -> None:
        """Release the journal. The belief can still be read."""
        with self._changing:
            self._refusal = self._refusal or "This learner has been closed."
            if self._journal:
                self._journal.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_writable(self) -> None:
        if self._refusal:
            raise ReadOnly(self._refusal)

    def _commit(self, event: Event) -> int:
        self._check_writable()
        if self._journal:
            self._journal.append(event)
        self._apply(event)
        return self._revision

    def _apply(self, event: Event) -> None:
        self._revision = event.revision
        if (query := event.query) is None:
            return
        if event.type == "answer":
            self._answers[query.id] = Answered(query, event.answer)
            self._pending.pop(query.id, None)
            return
        self._answers.pop(query.id, None)
        self._pending[query.id] = query
        if len(self._pending) > MAX_PENDING:
            del self._pending[next(iter(self._pending))]

    def _resume(self, contents: JournalContents, path: Path | str) -> None:
        _check_same_task(self.header, contents, path)
        if self._journal and self.header.simulated and not contents.simulated:
            raise ValueError(f"{path} was not begun by a simulation, so none may add to it.")
        self.header = replace(contents, events=())
        for event in contents.events:
            self._apply(event)
        if records := [event.watched for event in contents.events if event.watched is not None]:
            if self._read_evidence is None:
                raise ValueError(f"{path} holds what was watched; pass read_evidence to resume it.")
            self._watched = self._read_evidence(records[-1])


def _same_question(a: Query, b: Query) -> bool:
    same_rows = np.array_equal(a.options, b.options) and np.array_equal(a.features, b.features)
    return same_rows and (a.kind, a.context) == (b.kind, b.context)


def _check_header(
    n_features: int, seed: int, task: str, feature_names: Sequence[str], scale: object
) -> JournalContents:
    if not is_whole(n_features) or not 1 <= n_features <= MAX_FEATURES:
        raise ValueError(f"There must be from 1 to {MAX_FEATURES} features, not {n_features!r}.")
    names = check_strings(feature_names, "The feature names")
    if not isinstance(task, str):
        raise ValueError(f"The task's name must be a string, not {task!r}.")
    if names and not len(names) == len(set(names)) == n_features:
        raise ValueError(f"There must be {n_features} different feature names, not {list(names)}.")
    scale = check_scale(scale, n_features)
    return JournalContents(task, names, scale, check_seed(seed), int(n_features))


def _check_same_task(wanted: JournalContents, found: JournalContents, path: Path | str) -> None:
    """A task or names left unsaid match any."""
    if wanted.task and found.task and wanted.task != found.task:
        raise ValueError(f"{path} is a journal of the task {found.task!r}, not {wanted.task!r}.")
    if wanted.n_features != found.n_features:
        raise ValueError(f"{path} has {found.n_features} features, not {wanted.n_features}.")
    if wanted.feature_names and found.feature_names not in ((), wanted.feature_names):
        raise ValueError(
            f"{path} has the features {', '.join(found.feature_names)}, "
            f"not {', '.join(wanted.feature_names)}."
        )
