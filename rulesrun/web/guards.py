"""What is checked of every request and connection before the game hears of it."""

from __future__ import annotations

import asyncio
import socket
import time
from collections.abc import Hashable, Iterable
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

LARGEST_HEAD, LARGEST_BODY = 16_384, 8_192
MOST_CONNECTIONS, MOST_PAGES_OF_A_LINK, MOST_ONLOOKERS = 400, 8, 200
SECONDS_TO_ASK = 10.0
_DEAF_MS = 30_000
_MOST_CALLERS = 10_000

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Guard:
    """Refuses a request made to another name, or from another site, and puts the policy on every answer."""

    def __init__(self, app: ASGIApp, bases: Iterable[str]) -> None:
        """`bases` are the addresses that the table's links start with."""
        parts = [urlsplit(base) for base in bases]
        self._app = app
        self._names = {*_LOOPBACK, *(part.hostname for part in parts)}
        self._origins = {f"{part.scheme}://{part.netloc}".lower() for part in parts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive, send_with_policy)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        size = len(scope["raw_path"]) + len(scope["query_string"]) + sum(len(b"".join(each)) for each in headers.raw)
        if size > LARGEST_HEAD:
            return PlainTextResponse(f"A request's address and headers may have {LARGEST_HEAD:,} bytes.", 431)
        if (name := _name_in(host)) is None or name not in {*self._names, scope["server"][0]}:
            return PlainTextResponse("This table is not served under that name. Its host can add one with --url.", 421)
        if origin is not None and origin.lower() not in {*self._origins, f"http://{host}"}:
            return PlainTextResponse("Another site may not use this table.", 403)
        return None


def _name_in(host: str) -> str | None:
    try:
        parts = urlsplit(f"//{host}")
    except ValueError:
        return None
    return parts.hostname if parts.netloc == host and "@" not in host else None


class Allowance:
    """Each caller may ask `at_once` times, and earns `each_second` more."""

    def __init__(self, at_once: int, each_second: float) -> None:
        self._at_once, self._each_second = at_once, each_second
        self._left: dict[Hashable, tuple[float, float]] = {}

    def grants(self, caller: Hashable) -> bool:
        now = time.monotonic()
        left, then = self._left.pop(caller, (self._at_once, now))
        left = min(self._at_once, left + (now - then) * self._each_second)
        if len(self._left) >= _MOST_CALLERS:
            del self._left[next(iter(self._left))]
        self._left[caller] = (left - 1 if left >= 1 else left, now)
        return left >= 1


class Impatient(H11Protocol):
    """Hangs up on a connection that asks nothing, which uvicorn would keep for ever."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            # A phone that has left the network says nothing of it, and would keep one of its link's places.
            with suppress(OSError):
                transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _DEAF_MS)
        self._look_later()

    def _look_later(self) -> None:
        self.loop.call_later(SECONDS_TO_ASK, self._look, self.cycle)

    def _look(self, earlier: object) -> None:
        if self.cycle is earlier and (earlier is None or self.cycle.response_complete):
            self.transport.abort()
        elif not self.transport.is_closing():
            self._look_later()
