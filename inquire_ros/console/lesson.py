"""The one present question, which every tab shares, and what happens when it is answered."""

import asyncio
import json
import uuid
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from inquire_ros.console.findings import findings
from inquire_ros.console.link import Knowledge, LearnerLink, Outdated
from inquire_ros.console.offers import Offers, TaskThread
from inquire_ros.console.question import Question, pose, read_answer
from inquire_ros.console.scenes import Scene, Setting, scene_for
from inquire_ros.learning import Query
from inquire_ros.tasks.task import Candidates, Task

ORIGIN = "console"
_RETRY_S = 2.0
_REMEMBERED, _RECENT_STATES = 50, 5


@dataclass(frozen=True)
class _Answered:
    question: Question
    reply: Mapping[str, Any] | None  # None when someone else answered


class Lesson:
    """All methods run on one event loop. With no task, it only shows what other nodes ask."""

    def __init__(
        self,
        task: Task | None,
        link: LearnerLink,
        seed: int,
        changed: Callable[[], None],
        learn: bool = True,
    ) -> None:
        self.task, self.scene = task, scene_for(task)
        self.on_task = TaskThread()
        self.knowledge: Knowledge | None = None
        self.question: Question | None = None
        self._recent: deque[Setting] = deque(maxlen=_RECENT_STATES)
        self.guessed_in: Setting | None = None
        self._link, self._seed, self._changed = link, seed, changed
        self._learn = learn
        self._fixed = task.fixed_contexts() if task else {}
        self._offers: Offers | None = None
        self._answered: deque[_Answered] = deque(maxlen=_REMEMBERED)
        self._closed: deque[str] = deque(maxlen=_REMEMBERED)
        self._foreign: Query | None = None
        self._displaced: list[Question] = []
        self._sending = ""
        self._least_revision = 0
        self._findings: dict[str, Any] | None = None
        self.problem = ""
        self._turn = asyncio.Lock()
        self._wake, self._rethink = asyncio.Event(), asyncio.Event()

    async def run(self) -> None:
        await asyncio.gather(self._keep_asking(), self._keep_judging())

    def state(self) -> dict[str, Any]:
        known, question = self.knowledge, self.question
        told = known.answers + known.passes if known else 0
        last = self._answered[-1].question.query.id if self._answered else ""
        return {
            "task": self.task.name if self.task else "",
            "ready": known is not None,
            "features": known.feature_names if known else (),
            "answers": known.answers if known else 0,
            "passes": known.passes if known else 0,
            "told": told,
            "learn": self._learn,
            "watching": bool(known and known.watching),
            "question": question and question.shown | {"id": question.query.id},
            "undo": {"query_id": last, "told": told} if told and self._learn else None,
            "findings": self._findings,
            "problem": self.problem,
        }

    def heard_belief(self, knowledge: Knowledge) -> None:
        if knowledge.watching and self.question and self.question.query.origin.startswith(ORIGIN):
            self.question = None
        self.knowledge = knowledge
        self._rethink.set()
        self._moved_on()

    def heard_query(self, query: Query) -> None:
        """A question that any node registered."""
        if not query.origin.startswith(ORIGIN) and query.id not in self._closed:
            self._foreign = query
            self._wake.set()

    def heard_feedback(self, query_id: str) -> None:
        """An answer that anyone gave, such as a person guiding the arm."""
        self._closed.append(query_id)
        if self.question and self.question.query.id == query_id != self._sending:
            self._least_revision = self.question.query.revision + 1
            self._close(self.question, None)

    def present(self, query_id: str) -> Question:
        if not self.question or self.question.query.id != query_id:
            raise Outdated("That question was already answered, perhaps in another tab.")
        return self.question

    async def answer(self, query_id: str, reply: Mapping[str, Any]) -> None:
        """Returns once the answer is on disk. The same reply may be sent any number of times."""
        async with self._turn:
            if any((a.question.query.id, a.reply) == (query_id, reply) for a in self._answered):
                return
            question = self.present(query_id)
            with self._hurrying():
                answer = await self.on_task(read_answer, question, reply)
                self._sending = query_id
                try:
                    await asyncio.to_thread(self._link.tell, question.query, answer)
                except Outdated:
                    self._close(question, None)
                    raise
                finally:
                    self._sending = ""
                self._close(question, reply)

    async def undo(self, query_id: str, told: int) -> None:
        """Retract the last answer and ask its question again. Both arguments come from `state`."""
        async with self._turn:
            last = self._answered[-1].question if self._answered else None
            # Read before the call, since the new belief may arrive before the reply does.
            revision = self.knowledge.belief.revision if self.knowledge else -1
            # An undo that names no query is known by the count, which only a current belief gives.
            counted = revision >= self._least_revision and self.state()["told"] == told > 0
            if query_id != (last.query.id if last else "") or not (last or counted):
                raise Outdated("That answer was already undone, or another has been given since.")
            await asyncio.to_thread(self._link.undo, query_id)
            if self.question and not self.question.query.origin.startswith(ORIGIN):
                self._displaced.append(self.question)  # the node that asked is still waiting
            self.question = None
            if last:
                self._answered.pop()
                # A new id keeps a late copy of the retracted answer from counting again.
                again = replace(last.query, id=uuid.uuid4().hex)
                self.question = replace(last, query=again)
                with suppress(TimeoutError):  # `tell` registers a question that is not pending
                    await asyncio.to_thread(self._link.register, again)
            else:
                self._least_revision = revision + 1
            self._moved_on()

    def _close(self, question: Question, reply: Mapping[str, Any] | None) -> None:
        self._answered.append(_Answered(question, reply))
        self._closed.append(question.query.id)
        if self.question is question:
            self.question = None
        self._moved_on()

    def _moved_on(self) -> None:
        self._wake.set()
        self._changed()

    def _hurrying(self) -> AbstractContextManager[None]:
        return self._offers.held_back() if self._offers else nullcontext()

    async def _keep_asking(self) -> None:
        while True:
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self._wake.wait(), _RETRY_S if self.problem else None)
            self._wake.clear()
            try:
                await self._show_foreign()
                await self._ask()
                self.problem = ""
            except TimeoutError:
                self.problem = "The learner is not responding. Nothing is lost: trying again…"
            except ValueError as error:
                self.problem = f"There is no next question. {error}"
                if self._offers:
                    self._offers.discard()
            self._changed()

    async def _show_foreign(self) -> None:
        while self._displaced and not self.question:
            self._show(self._displaced.pop())
        query, self._foreign = self._foreign, None
        if query is None or (self.question and self.question.query.id == query.id):
            return
        ours = self._fixed.get(query.context)
        if ours and np.array_equal(ours.features, query.features):
            scene, offered = self.scene, ours
        else:
            rows = range(len(query.features))
            scene, offered = Scene(None), Candidates(rows, query.features, query.labels)
        self._show(await self.on_task(pose, query, scene, Setting(0, query.context, offered)))

    async def _ask(self) -> None:
        known = self.knowledge
        if not self.task or not self._learn or not known or not self._may_ask():
            return
        if self._offers is None:
            # A resumed lesson goes on with states that the person has not seen.
            first = 1000 * (self._seed % 10**6) + known.answers + known.passes
            self._offers = Offers(self.task, self.on_task, first)
        offer = await self._offers.take()
        with self._hurrying():
            origin = f"{ORIGIN} {json.dumps({'state': offer.state})}"
            query = await asyncio.to_thread(self._link.ask, offer.contexts, self.task.kinds, origin)
            setting = Setting(offer.state, query.context, offer.contexts[query.context])
            question = await self.on_task(pose, query, self.scene, setting)
        async with self._turn:
            if self._may_ask():
                self._show(question)

    def _may_ask(self) -> bool:
        known = self.knowledge
        current = known is not None and known.belief.revision >= self._least_revision
        return current and self.question is None and not (known and known.watching)

    def _show(self, question: Question) -> None:
        if question.query.id in self._closed:
            self._least_revision = question.query.revision + 1
            self._wake.set()
            return
        self.question = question
        if not self.task or question.scene is self.scene:
            self._recent.append(question.setting)
            self._rethink.set()

    async def _keep_judging(self) -> None:
        while True:
            await self._rethink.wait()
            # The next question goes out first.
            await asyncio.sleep(0.05)
            if self._offers:
                await self._offers.free.wait()
            self._rethink.clear()
            fixed = [Setting(0, name, offered) for name, offered in self._fixed.items()]
            settings = fixed or list(self._recent)
            if self.knowledge:
                # The same failure of the task's code is reported when a question meets it.
                with suppress(ValueError):
                    judged = await self.on_task(findings, self.knowledge, self.scene, settings)
                    self._findings = judged
                    self.guessed_in = settings[0] if settings else None
                    self._changed()
