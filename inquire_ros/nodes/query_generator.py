"""The `next_query` service: a belief and candidates give a query. It keeps no state of its own."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

import inquire_ros.msg as msg
import inquire_ros.srv as srv
from inquire_ros.learning import KINDS, Query, choose_query
from inquire_ros.nodes import messages
from inquire_ros.nodes.runtime import LATCHED, OK, WARN, Health, InquireNode, run_node
from inquire_ros.refusal import describe

# How long a request may wait for a belief, or for `belief_update`, before it gets NOT_READY.
_WAIT_S = 2.0


class QueryGenerator(InquireNode):
    def __init__(self) -> None:
        super().__init__("query_generator")
        self._seed = self.seed_parameter()
        kinds = self.parameter("kinds", ",".join(KINDS), "Kinds of question, between commas.")
        allowed = {kind.strip() for kind in kinds.split(",")}
        if unknown := allowed - set(KINDS):
            raise ValueError(
                f"The parameter kinds has {min(unknown)!r}. Choose from {', '.join(KINDS)}."
            )
        self._forbidden = set(KINDS) - allowed
        self._costs = {
            kind: self.parameter(
                f"cost.{kind}", 1.0, f"What a {kind} costs the teacher.", 1e-9, 1e9
            )
            for kind in KINDS
        }
        self._belief: msg.Belief | None = None
        self._waits: list[tuple[Callable[[], bool], float, Future]] = []
        self.create_subscription(msg.Belief, "belief", self._take_belief, LATCHED)
        # A request that waits is a suspended coroutine, so the other callbacks go on meanwhile.
        group = ReentrantCallbackGroup()
        self._register = self.create_client(
            srv.RegisterQuery, "register_query", callback_group=group
        )
        self.create_service(srv.NextQuery, "next_query", self._serve, callback_group=group)
        self.every(0.25, self._wake)

    def health(self) -> Health:
        if self._belief is None or not self._register.service_is_ready():
            return Health(WARN, "Waiting for belief_update")
        return Health(OK, "Ready", {"revision": self._belief.revision})

    def _take_belief(self, belief: msg.Belief) -> None:
        self._belief = belief
        self._wake()

    async def _serve(self, request: Any, response: Any) -> Any:
        least = request.least_revision
        await self._until(lambda: self._belief is not None and self._belief.revision >= least)
        if self._belief is None or self._belief.revision < least:
            response.status = _not_ready(
                f"belief_update has not sent revision {least} of the belief."
            )
            return response
        try:
            query = messages.query_to_message(self._choose(self._belief, request))
        except ValueError as error:
            response.status = msg.Status(code=msg.Status.BAD_INPUT, message=describe(error))
            return response
        query.header.stamp = self.get_clock().now().to_msg()
        registered = self._register.call_async(srv.RegisterQuery.Request(query=query))
        registered.add_done_callback(lambda _: self._wake())
        if not await self._until(registered.done):
            self._register.remove_pending_request(registered)
            response.status = _not_ready("belief_update did not register the query.")
            return response
        response.status = registered.result().status
        if response.status.code == msg.Status.OK:
            response.query = query
        return response

    def _choose(self, belief: msg.Belief, request: Any) -> Query:
        contexts = {c.context: messages.features_from_message(c) for c in request.contexts}
        if len(contexts) != len(request.contexts):
            raise ValueError("Two contexts have the same name.")
        return choose_query(
            messages.belief_from_message(belief),
            contexts,
            kinds=[k for k in request.kinds or KINDS if k not in self._forbidden],
            costs=self._costs,
            seed=self._seed,
            labels={c.context: c.labels for c in request.contexts if c.labels},
            origin=request.origin,
        )

    async def _until(self, condition: Callable[[], bool]) -> bool:
        if not condition():
            woken = Future(executor=self.executor)
            self._waits.append((condition, time.monotonic() + _WAIT_S, woken))
            await woken
        return condition()

    def _wake(self) -> None:
        for condition, deadline, woken in self._waits:
            if condition() or time.monotonic() > deadline:
                woken.set_result(None)
        self._waits = [wait for wait in self._waits if not wait[2].done()]


def _not_ready(message: str) -> msg.Status:
    return msg.Status(code=msg.Status.NOT_READY, message=message)


def main() -> None:
    run_node(QueryGenerator)
