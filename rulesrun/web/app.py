"""The routes. A link is one address: `?part=` names what to fetch from it, and an order is posted to it."""

from __future__ import annotations

import asyncio
import base64
import hashlib
import json
import re
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import suppress
from importlib.resources import files

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from rulesrun.pictures.images import IMAGE_POLICY
from rulesrun.pictures.kit import own_colours, stylesheet
from rulesrun.presentation.hints import Hint
from rulesrun.rulebook.book import web_page
from rulesrun.web import guards
from rulesrun.web.guards import Allowance
from rulesrun.web.keys import Visitor
from rulesrun.web.pages import Pages
from rulesrun.web.room import MISTAKE, STALE, Refused, Room, Stopping, Wish
from rulesrun.web.running import Changes
from rulesrun.web.thinking import Thinker
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.wording import ENGLISH, Language, current, language_named, marked, speaking, tr
from rulesrun_interpreter.game import Game

_STATIC = {"table.js": "text/javascript", "page.css": "text/css", "icon.svg": "image/svg+xml"}
_SECONDS_BETWEEN_SIGNS_OF_LIFE = 15
_MOST_STEPS = 100
_NOT_YOURS = marked("This link cannot do that.")
_TOO_FAST = marked("That is too many requests. Wait a moment.")


class _Stream(StreamingResponse):
    """Counted among the `listeners` for as long as it lasts."""

    def __init__(self, events: AsyncIterator[str], listeners: Counter[Visitor], visitor: Visitor) -> None:
        super().__init__(events, 200, {"X-Accel-Buffering": "no"}, "text/event-stream")
        self._listeners, self._visitor = listeners, visitor

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._listeners[self._visitor] += 1
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._listeners[self._visitor] -= 1


class Site:
    def __init__(self, room: Room, changes: Changes, hinter: Thinker) -> None:
        self._room, self._changes, self._hinter = room, changes, hinter
        self._pages, self._language = Pages(room, changes), current()
        self._guesses, self._fetches, self._orders = Allowance(20, 1), Allowance(300, 60), Allowance(100, 30)
        self._listeners = Counter[Visitor]()
        self._hints: dict[int, tuple[tuple[str, Language], asyncio.Task[Hint]]] = {}
        self._rulebooks: dict[Language, tuple[Game, str]] = {}
        self.is_closing = False
        routes = [Route("/t/{key}", self._link, methods=["GET", "POST"]), Route("/static/{name}", _static)]
        self.app = Starlette(routes=routes, exception_handlers={404: _not_found})
        self.app.router.redirect_slashes = False

    async def _link(self, request: Request) -> Response:
        visitor, caller = self._room.keys.visitor(request.path_params["key"]), request.client and request.client.host
        with speaking(self._language_of(request)):
            try:
                if visitor is None or (visitor.is_player and visitor.seat not in self._room.match.humans):
                    if not self._guesses.grants(caller):
                        raise Refused(_TOO_FAST, 429)
                    return await _not_found(request)
                if not (self._orders if request.method == "POST" else self._fetches).grants((visitor, caller)):
                    raise Refused(_TOO_FAST, 429)
                if request.method == "POST":
                    return await self._obey(visitor, await _order_in(request))
                return self._part(request, visitor)
            except Refused as refusal:
                headers = {"Retry-After": "1"} if refusal.status == 429 else {}
                return PlainTextResponse(tr(refusal.message, **refusal.values), refusal.status, headers)
            except RulesError as error:
                # Such as one in the `because` that a click asked for.
                self._room.report(str(error))
                return PlainTextResponse(tr(MISTAKE), 422)

    def _language_of(self, request: Request) -> Language:
        """The page's own choice, or else the host's, or else the browser's."""
        accepted = [each.partition(";")[0] for each in request.headers.get("accept-language", "").split(",")[:8]]
        wanted = [request.query_params.get("lang", ""), *(accepted if self._language == ENGLISH else ())]
        for name in filter(None, wanted):
            with suppress(ValueError):
                return language_named(name)
        return self._language

    def _part(self, request: Request, visitor: Visitor) -> Response:
        pages, query = self._pages, request.query_params
        match query.get("part", "page"):
            case "page":
                return HTMLResponse(pages.page(visitor))
            case "view" if visitor.is_player and query.get("turn", "") == self._room.turn(visitor.seat):
                steps = query.get("steps", "").split(" ")[:_MOST_STEPS]
                return HTMLResponse(pages.after_click(visitor, steps, query.get("click", "")))
            case "view":
                return HTMLResponse(pages.view(visitor))
            case "events" if request.method == "GET":
                self._check_vacancy(visitor)
                return _Stream(self._events(visitor, current()), self._listeners, visitor)
            case "vacancy":
                self._check_vacancy(visitor)
                return Response(status_code=204)
            case "log":
                return HTMLResponse(pages.log(visitor))
            case "rules":
                return self._rulebook()
            case "colours":
                return Response(own_colours(self._room.match.game), media_type="text/css")
            case "image" if image := pages.images.read(query.get("name", "")):
                headers = {"Content-Security-Policy": IMAGE_POLICY, "Cache-Control": "private, max-age=60"}
                return Response(image[0], 200, headers, image[1])
        raise Refused(marked("This table has no such page."), 404)

    def _check_vacancy(self, visitor: Visitor) -> None:
        most = guards.MOST_ONLOOKERS if visitor == Visitor() else guards.MOST_PAGES_OF_A_LINK
        if self._listeners[visitor] >= most:
            raise Refused(marked("This link is open in {count} pages already. Close one of them."), 429, count=most)

    async def _events(self, visitor: Visitor, language: Language) -> AsyncIterator[str]:
        """A page that is slow to read skips views, so nothing piles up for it."""
        seen = -1
        while not self.is_closing:
            if seen == self._changes.count:
                yield ":\n\n"
            else:
                with speaking(language):
                    seen, view = self._changes.count, self._pages.view(visitor)
                yield "data: " + view.replace("\r", "").replace("\n", "\ndata: ") + "\n\n"
            await self._changes.after(seen, _SECONDS_BETWEEN_SIGNS_OF_LIFE)

    async def _obey(self, visitor: Visitor, order: dict[str, str]) -> Response:
        room, seat = self._room, visitor.seat
        value, era, turn = (order.get(name, "") for name in ("value", "era", "turn"))
        match order.get("do"):
            case "move" if visitor.is_player:
                room.choose(seat, turn, value)
            case "hint" if visitor.is_player:
                return await self._hint(visitor, turn)
            case "note" if visitor.is_player:
                room.pin(seat, value)
            case "undo" | "again" as wish if visitor.is_player:
                room.propose(seat, era, Wish(wish))
            case "agree" | "refuse" as answer if visitor.is_player:
                room.answer(seat, era, value, agrees=answer == "agree")
            case "stop" if visitor.is_player and value in list(Stopping):
                room.stop_for(seat, Stopping(value))
            case "again" if visitor.is_host:
                room.start_another(era)
            case "reload" if visitor.is_host:
                room.reload(era, value)
            case _:
                raise Refused(_NOT_YOURS, 403)
        return HTMLResponse(self._pages.view(visitor))

    async def _hint(self, visitor: Visitor, turn: str) -> Response:
        """However often a seat asks, it has one hint being thought of."""
        room, seat = self._room, visitor.seat
        if room.asking(seat) is None or turn != room.turn(seat):
            raise Refused(STALE)
        asked, thought = self._hints.get(seat, (None, None))
        if thought is None or asked != (turn, current()):
            if thought and not thought.done():
                raise Refused(_TOO_FAST, 429)
            thought = asyncio.create_task(self._hinter.hint(room.match, seat, self._pages.names(seat)))
            self._hints[seat] = (turn, current()), thought
        try:
            hint = await asyncio.shield(thought)
        except RulesError as error:
            room.report(str(error))
            raise Refused(marked("There is no hint: the bot met a mistake in the rules."), 422) from None
        if turn != room.turn(seat):
            raise Refused(STALE)
        return HTMLResponse(self._pages.with_hint(visitor, hint))

    def _rulebook(self) -> Response:
        game = self._room.match.game
        if current() not in self._rulebooks or self._rulebooks[current()][0] is not game:
            self._rulebooks[current()] = game, web_page(game)
        page = self._rulebooks[current()][1]
        digests = (hashlib.sha256(style.encode()).digest() for style in re.findall(r"(?s)<style>(.*?)</style>", page))
        styles = " ".join(f"'sha256-{base64.b64encode(each).decode()}'" for each in digests)
        policy = guards.POLICY.replace("style-src", f"style-src {styles}").replace("img-src", "img-src data:")
        return HTMLResponse(page, 200, {"Content-Security-Policy": policy})


async def _order_in(request: Request) -> dict[str, str]:
    too_large = Refused(marked("An order may have {most:,} bytes."), 413, most=guards.LARGEST_BODY)
    length = request.headers.get("content-length", "0")
    if len(length) > 9 or int(length) > guards.LARGEST_BODY:
        raise too_large
    body = b""
    try:
        async with asyncio.timeout(guards.SECONDS_TO_ASK):
            async for chunk in request.stream():
                if len(body := body + chunk) > guards.LARGEST_BODY:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise Refused(marked("The order did not arrive in time."), 408) from None
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() == "application/json":
        with suppress(ValueError, RecursionError):
            order = json.loads(body)
            if isinstance(order, dict) and all(isinstance(each, str) for each in order.values()):
                return {name: text.encode(errors="replace").decode() for name, text in order.items()}
    raise Refused(marked("An order is a JSON object of texts."), 400)


async def _static(request: Request) -> Response:
    name = request.path_params["name"]
    if name == "pictures.css":
        return Response(stylesheet(), media_type="text/css")
    if name in _STATIC:
        return Response(files(__package__).joinpath("static", name).read_bytes(), media_type=_STATIC[name])
    return await _not_found(request)


async def _not_found(request: Request, error: Exception | None = None) -> Response:
    return PlainTextResponse(tr("There is no table at this link. Ask the host for yours."), 404)
