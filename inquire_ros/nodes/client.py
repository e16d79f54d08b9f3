"""Calls to the learner's services, each with a deadline and retries.

They block, so call them from a thread other than the one that spins the node.
"""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import inquire_ros.msg as msg
import inquire_ros.srv as srv
from inquire_ros.learning import Answer, Query
from inquire_ros.nodes import messages
from inquire_ros.nodes.runtime import LATCHED, InquireNode
from inquire_ros.tasks.task import Candidates

# Long enough for a killed node to be restarted and found again.
PATIENCE_S = 30.0
# A request to a server that has died is never answered, so it is sent again after this long.
_ATTEMPT_S = 3.0
_POLL_S = 0.05


class Refused(ValueError):
    """A service said no. `code` is one of the constants of `msg.Status`."""

    def __init__(self, status: msg.Status) -> None:
        super().__init__(status.message)
        self.code: int = status.code


def call(node: InquireNode, client: Any, request: Any, patience_s: float = PATIENCE_S) -> Any:
    """Send a request until it is answered. Only for requests that may safely arrive twice."""
    deadline = time.monotonic() + patience_s
    attempt_s = _ATTEMPT_S
    cause = "is its node running?"
    while time.monotonic() < deadline and not node.finished.is_set():
        if client.service_is_ready():
            response = _attempt(node, client, request, min(deadline, time.monotonic() + attempt_s))
            status = getattr(response, "status", None)
            if response is None:
                attempt_s *= 1.5
            elif status is None or status.code == msg.Status.OK:
                return response
            elif status.code == msg.Status.NOT_READY:
                cause = status.message
            else:
                raise Refused(status)
        node.finished.wait(_POLL_S)
    raise TimeoutError(f"The service {client.srv_name} gave no answer in {patience_s:g} s: {cause}")


def _attempt(node: InquireNode, client: Any, request: Any, deadline: float) -> Any:
    answered = threading.Event()
    future = client.call_async(request)
    future.add_done_callback(lambda _: answered.set())
    while not answered.wait(_POLL_S):
        if time.monotonic() > deadline or node.finished.is_set():
            client.remove_pending_request(future)
            return None
    return future.result()


class LearnerClient:
    """`Learner`'s calls, made through `query_generator` and `belief_update`."""

    def __init__(
        self,
        node: InquireNode,
        on_belief: Callable[[msg.Belief], None] | None = None,
        patience_s: float = PATIENCE_S,
    ) -> None:
        self.belief: msg.Belief | None = None
        self.revision = 0
        self._node = node
        self._on_belief = on_belief
        self._patience_s = patience_s
        self._arrived = threading.Condition()
        self._next_query = node.create_client(srv.NextQuery, "next_query")
        self._give_feedback = node.create_client(srv.GiveFeedback, "give_feedback")
        self._undo = node.create_client(srv.Undo, "undo")
        self._set_watching = node.create_client(srv.SetWatching, "set_watching")
        node.create_subscription(msg.Belief, "belief", self._take_belief, LATCHED)

    def ask(
        self, contexts: Mapping[str, Candidates], kinds: Sequence[str] = (), origin: str = ""
    ) -> Query:
        """The best question, chosen from a belief that includes all that was told here."""
        request = srv.NextQuery.Request(
            contexts=[
                messages.candidates_to_message(name, offered.features, offered.labels)
                for name, offered in contexts.items()
            ],
            kinds=list(kinds),
            least_revision=self.revision,
            origin=origin,
        )
        return messages.query_from_message(self._call(self._next_query, request).query)

    def tell(self, query: Query, answer: Answer) -> None:
        """Returns once the answer is on disk."""
        request = srv.GiveFeedback.Request(feedback=messages.feedback_to_message(query, answer))
        self.revision = self._call(self._give_feedback, request).revision

    def undo(self, query_id: str) -> None:
        self.revision = self._call(self._undo, srv.Undo.Request(query_id=query_id)).revision

    def set_watching(self, active: bool) -> None:
        self._call(self._set_watching, srv.SetWatching.Request(active=active))

    def wait_for_belief(self, wanted: Callable[[msg.Belief], bool] = lambda _: True) -> msg.Belief:
        """The first belief that includes all that was told here, and that `wanted` accepts."""
        deadline = time.monotonic() + self._patience_s
        with self._arrived:
            while time.monotonic() < deadline and not self._node.finished.is_set():
                belief = self.belief
                if belief is not None and belief.revision >= self.revision and wanted(belief):
                    return belief
                self._arrived.wait(_POLL_S)
        raise TimeoutError(f"belief_update sent no new belief in {self._patience_s:g} s.")

    def _call(self, client: Any, request: Any) -> Any:
        return call(self._node, client, request, self._patience_s)

    def _take_belief(self, belief: msg.Belief) -> None:
        with self._arrived:
            self.belief = belief
            self._arrived.notify_all()
        if self._on_belief:
            self._on_belief(belief)
