"""Reading a request's body, and turning a refusal into a status and one sentence."""

import json
from typing import Any

from aiohttp import web

from inquire_ros.console.guard import Handler
from inquire_ros.console.link import Outdated
from inquire_ros.refusal import describe


async def fields(request: web.Request, **types: type) -> list[Any]:
    """The named fields of a JSON object, each of the given type."""
    try:
        body = json.loads(await request.read())
    except (ValueError, RecursionError):
        raise ValueError("The request is not JSON.") from None
    for name, kind in types.items():
        if not isinstance(body, dict) or type(body.get(name)) is not kind:
            raise ValueError(f"The request needs {name}, of type {kind.__name__}.")
    return [body[name] for name in types]


@web.middleware
async def refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
    """The page sends an answer again after a status of 500 or more, and never after a lower one."""
    try:
        return await handler(request)
    except Outdated as error:
        status, message = 409, describe(error)
    except ValueError as error:
        status, message = 400, describe(error)
    except TimeoutError:
        status, message = 503, "The robot's software is not responding."
    except OSError as error:
        status, message = 507, f"Saving failed: {describe(error).rstrip('.')}."
    return web.json_response({"error": message}, status=status)
