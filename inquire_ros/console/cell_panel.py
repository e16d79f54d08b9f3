"""The cell's side of the page: its camera, the stop button, watching, and calibration."""

import asyncio
import uuid
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from aiohttp import web
from numpy.typing import NDArray

from inquire_ros.console.link import CellLink, CellState
from inquire_ros.console.requests import fields

_MOST_STILLS = 24
_WIDEST = 1280


class CellPanel:
    def __init__(self, cell: CellLink, calibration_path: str) -> None:
        self.state: CellState | None = None
        self._cell, self._path = cell, calibration_path
        self._stills: dict[str, NDArray[np.uint8]] = {}
        # A stop never waits for a thread that another request holds.
        self._stopper = ThreadPoolExecutor(4, "stop")
        self._saving = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/camera", self._camera),
            web.post("/api/stop", self._stop),
            web.post("/api/watching", self._set_watching),
            web.post("/api/still", self._take_still),
            web.get("/api/still", self._still),
            web.get("/api/calibration", self._regions),
            web.post("/api/calibration", self._calibrate),
        ]

    async def _stop(self, request: web.Request) -> web.Response:
        await asyncio.wrap_future(self._stopper.submit(self._cell.stop_sorter))
        return web.json_response({"stopped": True})

    async def _set_watching(self, request: web.Request) -> web.Response:
        (active,) = await fields(request, active=bool)
        await asyncio.to_thread(self._cell.set_watching, active)
        return web.json_response({"watching": active})

    async def _camera(self, request: web.Request) -> web.Response:
        return await asyncio.to_thread(lambda: _as_jpeg(self._cell.frame(annotated=True)))

    async def _take_still(self, request: web.Request) -> web.Response:
        frame = await asyncio.to_thread(self._cell.frame, False)
        if frame is None:
            raise ValueError("The camera sends no picture. Check it, then take a new picture.")
        name = uuid.uuid4().hex
        self._stills[name] = _shrunk(frame)
        if len(self._stills) > _MOST_STILLS:
            del self._stills[next(iter(self._stills))]
        return web.json_response({"still": name})

    async def _still(self, request: web.Request) -> web.Response:
        if (still := self._stills.get(request.query.get("id", ""))) is None:
            raise ValueError("That picture is no longer kept.")
        return await asyncio.to_thread(_as_jpeg, still)

    async def _regions(self, request: web.Request) -> web.Response:
        from inquire_ros.vision.calibration import parse_calibration

        return web.json_response({"regions": parse_calibration(self._cell.calibration()).regions})

    async def _calibrate(self, request: web.Request) -> web.Response:
        from inquire_ros.console.calibrating import calibrate

        regions, marks = await fields(request, regions=dict, marks=list)
        if self.state and self.state.sorter and self.state.sorter.enabled:
            raise ValueError("Stop the arm first: it decides by what the camera sees.")
        async with self._saving:
            message = await asyncio.to_thread(
                calibrate, self._cell, self._path, regions, marks, dict(self._stills)
            )
        return web.json_response({"message": message})


def _shrunk(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    step = -(-rgb.shape[1] // _WIDEST)
    return np.ascontiguousarray(rgb[::step, ::step])


def _as_jpeg(rgb: NDArray[np.uint8] | None) -> web.Response:
    import cv2

    if rgb is None:
        return web.Response(status=204)
    _, encoded = cv2.imencode(".jpg", cv2.cvtColor(_shrunk(rgb), cv2.COLOR_RGB2BGR))
    return web.Response(body=encoded.tobytes(), content_type="image/jpeg")
