"""The web server: the page's files, its requests, and the state that every open tab follows."""

import asyncio
import json
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from aiohttp import web

from inquire_ros.console import gallery
from inquire_ros.console.cell_panel import CellPanel
from inquire_ros.console.guard import EVERY_INTERFACE, add_headers, guard
from inquire_ros.console.lesson import Lesson
from inquire_ros.console.link import CellLink, CellState, LearnerLink
from inquire_ros.console.requests import fields, refusals
from inquire_ros.tasks.task import Task

_STATIC = Path(__file__).parent / "static"
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
# A request can only name one of these, so no path is ever built from it.
_FILES = {f.relative_to(_STATIC).as_posix(): f for f in _STATIC.rglob("*") if f.suffix in _TYPES}
_LARGEST_REQUEST = 256 * 1024


class Console:
    """Listens from construction, and serves on a thread of its own from `start` to `close`."""

    def __init__(
        self,
        task: Task | None,
        learner: LearnerLink,
        cell: CellLink,
        *,
        host: str = "127.0.0.1",
        port: int = 0,
        token: str = "",
        seed: int = 0,
        calibration: str = "",
        learn: bool = True,
    ) -> None:
        self.token = token or secrets.token_urlsafe(18)
        self.lesson = Lesson(task, learner, seed, self._changed, learn)
        self._host = host
        self._panel = CellPanel(cell, calibration)
        self._followers: set[asyncio.Event] = set()
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread: threading.Thread | None = None
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            cause = (error.strerror or str(error)).partition(" (while")[0]
            raise ValueError(
                f"The console cannot listen on {host}, port {port}: {cause}."
            ) from None
        self.port: int = self._socket.getsockname()[1]

    @property
    def url(self) -> str:
        host = socket.gethostname() if self._host in EVERY_INTERFACE else self._host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/?token={self.token}"

    def start(self, on_failure: Callable[[Exception], None]) -> None:
        def serve() -> None:
            try:
                self._loop.run_until_complete(self._serve())
            except Exception as error:
                on_failure(error)

        self._thread = threading.Thread(target=serve, name="console", daemon=True)
        self._thread.start()

    def post(self, function: Callable[..., None], *arguments: Any) -> None:
        """From any thread: call a method of this object or of `lesson` on the server's."""
        self._loop.call_soon_threadsafe(function, *arguments)

    def close(self) -> None:
        self.post(self._closing.set)
        if self._thread:
            self._thread.join(1.0)

    def heard_cell(self, cell: CellState | None) -> None:
        self._panel.state = cell
        self._changed()

    def _changed(self) -> None:
        for follower in self._followers:
            follower.set()

    def _state(self) -> dict[str, Any]:
        return self.lesson.state() | {"cell": self._panel.state and asdict(self._panel.state)}

    async def _serve(self) -> None:
        app = web.Application(
            middlewares=[guard(self.token, self._host), refusals], client_max_size=_LARGEST_REQUEST
        )
        app.on_response_prepare.append(add_headers)
        app.add_routes(
            [
                web.get("/", self._page, name="page"),
                web.get("/static/{name:.+}", self._page, name="static"),
                web.get("/api/state", self._get_state),
                web.get("/api/events", self._follow),
                web.get("/api/candidates", self._candidates),
                web.get("/api/picture", self._picture),
                web.post("/api/preview", self._preview),
                web.post("/api/answer", self._answer),
                web.post("/api/undo", self._undo),
                *self._panel.routes(),
            ]
        )
        # No access log: the page's address holds the token.
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        await web.SockSite(runner, self._socket).start()
        jobs = [asyncio.create_task(job) for job in (self.lesson.run(), self._closing.wait())]
        done, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
        with suppress(asyncio.TimeoutError):  # open tabs would keep it waiting
            await asyncio.wait_for(runner.cleanup(), 0.1)
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for job in others:
            job.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        done.pop().result()

    async def _page(self, request: web.Request) -> web.Response:
        if (file := _FILES.get(request.match_info.get("name", "index.html"))) is None:
            raise web.HTTPNotFound
        return web.Response(text=file.read_text("utf-8"), content_type=_TYPES[file.suffix])

    async def _get_state(self, request: web.Request) -> web.Response:
        return web.json_response(self._state())

    async def _follow(self, request: web.Request) -> web.WebSocketResponse:
        # The heartbeat finds a tablet that has gone to sleep or out of range.
        tab = web.WebSocketResponse(heartbeat=20, compress=False, timeout=0.1)
        await tab.prepare(request)
        changed = asyncio.Event()
        self._followers.add(changed)
        sender = asyncio.create_task(self._keep_sending(tab, changed))
        try:
            async for _ in tab:
                pass
        finally:
            self._followers.remove(changed)
            sender.cancel()
        return tab

    async def _keep_sending(self, tab: web.WebSocketResponse, changed: asyncio.Event) -> None:
        sent = ""
        with suppress(ConnectionError):
            while True:
                changed.clear()
                if (text := json.dumps(self._state())) != sent:
                    await tab.send_str(sent := text)
                await changed.wait()

    async def _answer(self, request: web.Request) -> web.Response:
        await self.lesson.answer(*await fields(request, query_id=str, reply=dict))
        return web.json_response({"saved": True})

    async def _undo(self, request: web.Request) -> web.Response:
        await self.lesson.undo(*await fields(request, query_id=str, told=int))
        return web.json_response({"undone": True})

    async def _preview(self, request: web.Request) -> web.Response:
        query_id, trajectory = await fields(request, query_id=str, trajectory=list)
        question = self.lesson.present(query_id)
        view = await self.lesson.on_task(question.scene.view, question.setting, trajectory)
        return web.json_response(view)

    async def _candidates(self, request: web.Request) -> web.Response:
        lesson, given = self.lesson, request.query
        question = lesson.present(given.get("query_id", ""))
        if lesson.knowledge is None:
            raise TimeoutError
        choices = given.get("search", ""), given.get("order", ""), int(given.get("page", 0))
        samples = lesson.knowledge.belief.samples
        return web.json_response(await lesson.on_task(gallery.browse, question, samples, *choices))

    async def _picture(self, request: web.Request) -> web.Response:
        lesson, query_id = self.lesson, request.query.get("query_id", "")
        if query_id == "guess" and lesson.guessed_in:
            scene, setting = lesson.scene, lesson.guessed_in
        else:
            question = lesson.present(query_id)
            scene, setting = question.scene, question.setting
        row = int(request.query.get("row", -1))
        picture = await lesson.on_task(gallery.picture, scene, setting, row)
        return web.Response(body=picture, content_type="image/webp", status=200 if picture else 204)
