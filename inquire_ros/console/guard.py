"""Who may use the console: the Host, the Origin and the token of every request are checked."""

import hmac
import ipaddress
import socket
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from aiohttp import web

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
EVERY_INTERFACE = ("0.0.0.0", "::")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def host_allowed(header: str, bound_to: str) -> bool:
    """Whether a Host header names this console.

    A foreign site can point its own name at this machine, so only this machine's names pass. An
    address cannot be repointed. Any port passes, since a tunnel may change it.
    """
    try:
        name = urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return False
    if is_loopback(name) or name == bound_to.lower():
        return True
    if is_loopback(bound_to):
        return False
    machine = socket.gethostname().lower()
    return name in (machine, f"{machine}.local") or (
        bound_to in EVERY_INTERFACE and _address(name) is not None
    )


def guard(token: str, bound_to: str) -> Callable[..., Awaitable[web.StreamResponse]]:
    """Middleware. Only the page's own files, which hold no data, need no token."""

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        if not host_allowed(host, bound_to):
            return web.json_response({"error": "This Host is not the console's."}, status=403)
        if request.headers.get("Origin") not in (None, f"http://{host}", f"https://{host}"):
            return web.json_response(
                {"error": "Requests from other sites are refused."}, status=403
            )
        if request.match_info.route.name not in ("page", "static"):
            # A browser cannot put a header on a WebSocket, so the token may be in the query too.
            bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
            given = bearer or request.query.get("token", "")
            if not (given.isascii() and hmac.compare_digest(given, token)):
                return web.json_response({"error": "The token is missing or wrong."}, status=401)
        return await handler(request)

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
