"""The sorter's part in asking: the services `sorter/show` and `sorter/guide`."""

from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from std_srvs.srv import SetBool, Trigger

import inquire_ros.msg as msg
import inquire_ros.srv as srv
from inquire_ros.cell.questions import Guiding, options_to_show
from inquire_ros.cell.sorter import Sorter
from inquire_ros.cell.waypoints import Waypoints
from inquire_ros.learning import Query
from inquire_ros.nodes import messages
from inquire_ros.nodes.runtime import LATCHED, InquireNode

_PATIENCE_S = 5.0


class ArmAnswers:
    """Both services concern the latest question on `query`. Neither moves a disabled arm."""

    def __init__(
        self, node: InquireNode, sorter: Sorter, waypoints: Waypoints, refresh: Callable[[], None]
    ) -> None:
        self._node, self._sorter, self._waypoints, self._refresh = node, sorter, waypoints, refresh
        self.guiding: Guiding | None = None
        self._asked: msg.Query | None = None
        self._feedback = node.create_client(srv.GiveFeedback, "give_feedback")
        node.create_subscription(msg.Query, "query", self._on_query, LATCHED)
        node.create_service(Trigger, "sorter/show", self._show)
        # Its own group, so that the sorter keeps running while an answer is being saved.
        group = MutuallyExclusiveCallbackGroup()
        node.create_service(SetBool, "sorter/guide", self._guide, callback_group=group)

    def _on_query(self, message: msg.Query) -> None:
        self._asked = message

    def _query(self) -> Query:
        if self._asked is None or not self._asked.id:
            raise ValueError("No question has been asked.")
        return messages.query_from_message(self._asked)

    def _show(self, _request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        try:
            options = options_to_show(self._query())
            self._sorter.show(options)
        except ValueError as error:
            response.message = str(error)
            return response
        response.success = True
        response.message = " ".join(f"{n}: {text}." for n, (text, _) in enumerate(options, start=1))
        return response

    async def _guide(self, request: SetBool.Request, response: SetBool.Response) -> Any:
        self._refresh()
        try:
            response.message = self._begin() if request.data else await self._finish()
            response.success = True
        except ValueError as error:
            response.message = str(error)
        self._refresh()
        return response

    def _begin(self) -> str:
        # Whatever else is wrong, a person is about to touch the arm.
        self._sorter.stop("disabled for guiding")
        self.guiding = None
        query = self._query()
        self.guiding = Guiding(query, self._waypoints, self._sorter.pose())
        return f"Guide the arm to where a {query.context} onion goes, then call again with false."

    async def _finish(self) -> str:
        if (guiding := self.guiding) is None:
            raise ValueError("The arm is not being guided: call with true first.")
        guiding.follow(self._sorter.pose())
        place, answer = guiding.answer()
        feedback = messages.feedback_to_message(guiding.query, answer)
        future = self._feedback.call_async(srv.GiveFeedback.Request(feedback=feedback))

        def give_up() -> None:
            if not future.done():
                self._feedback.remove_pending_request(future)
                future.set_result(None)

        timer = self._node.every(_PATIENCE_S, give_up)
        reply = await future
        self._node.destroy_timer(timer)
        if reply is None:
            raise ValueError("belief_update did not answer. Call again with false: it counts once.")
        if reply.status.code not in (msg.Status.NOT_READY, msg.Status.STORAGE_FAILED):
            self.guiding = None
        if reply.status.code != msg.Status.OK:
            raise ValueError(reply.status.message)
        outcome = "nothing better than the" if answer is None else "it goes to the"
        return f"Saved for a {guiding.query.context} onion: {outcome} {place}."
