"""Open the table: its keys, its port and its links. Then serve it until the host stops it."""

from __future__ import annotations

import asyncio
import json
import logging
import os
import socket
import sys
from pathlib import Path
from types import FrameType
from typing import Any

import uvicorn
from attrs import evolve, frozen

from rulesrun.files import shell_word
from rulesrun.saves.keeper import Keeper
from rulesrun.saves.save import bad_save
from rulesrun.terminal.match import Match
from rulesrun.web import addresses, guards
from rulesrun.web.app import Site
from rulesrun.web.keys import Keys, keys_path, read_keys, write_keys
from rulesrun.web.room import Room
from rulesrun.web.running import Changes, keep_playing, watch_rules
from rulesrun.web.thinking import Thinker
from rulesrun_dsl.source import printable
from rulesrun_dsl.wording import speaking, tr


@frozen
class Venue:
    """What the command line says. Where it is silent, a table that was served before is served as it was."""

    address: str | None
    port: int | None
    url: str | None
    think: float
    as_json: bool


def serve(match: Match, keeper: Keeper, venue: Venue, *, is_new: bool) -> None:
    """A new game is saved only once it has a port. With `keeper.kept` None, `keeper.path` is where it should go."""
    earlier = None if is_new or keeper.path is None else read_keys(keeper.path)
    keys = earlier or Keys.fresh(match.game.players)
    if keeper.path and len(keys.seats) != match.game.players:
        raise bad_save(
            f"`{keys_path(keeper.path)}` is for another game", hint="Delete it, and the table gets new links."
        )
    address = venue.address or keys.address or addresses.LOOPBACK
    url = addresses.checked_url(given) if (given := keys.url if venue.url is None else venue.url) else ""
    port = (keys.port or None) if venue.port is None else venue.port
    with addresses.listen(address, port, rather=keys.port) as listener, speaking(match.language):
        if is_new and keeper.path:
            keeper.move_to(keeper.path, match.save)
        else:
            keeper.keep(evolve(match.save, sealed=keeper.kept.sealed if keeper.kept else ()))
        assert keeper.path
        keys = evolve(keys, address=address, port=listener.getsockname()[1], url=url, starts=keys.starts + 1)
        write_keys(keys, keeper.path)
        room, own = Room(match, keeper, keys, _report), addresses.own_base(address, listener)
        bases = [url, own] if url else [own]
        try:
            asyncio.run(_run(room, listener, bases, venue))
        finally:
            _report(tr("Saved. Open the table again, with the same links: {command}", command=_command(room.path)))


def _command(path: Path) -> str:
    return f"rulesrun serve {shell_word(path)}"


def _report(text: str) -> None:
    try:
        print(printable(text), file=sys.stderr, flush=True)
    except OSError:
        # The terminal may be gone, or the log's disk full, and the game is no worse for it.
        return


class _Server(uvicorn.Server):
    """Streams never end by themselves, so they are told when the server stops."""

    def __init__(self, config: uvicorn.Config, site: Site, changes: Changes) -> None:
        super().__init__(config)
        self._site, self._changes = site, changes

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.is_closing = True
        self._changes.tell()
        await super().shutdown(sockets)


class _OwnFaults(logging.Handler):
    """Tells of a fault of rulesrun's in one line, which has no address in it, since an address has a key."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, Exception):
            is_debugging = os.environ.get("RULESRUN_DEBUG")
            _report(self.format(record) if is_debugging else f"error: rulesrun itself went wrong ({error!r})")


async def _run(room: Room, listener: socket.socket, bases: list[str], venue: Venue) -> None:
    changes, bots, hints = Changes(), Thinker(venue.think), Thinker(venue.think)
    room.on_change = changes.tell
    site = Site(room, changes, hints)
    for name in ("uvicorn.error", "asyncio"):
        logging.getLogger(name).handlers, logging.getLogger(name).propagate = [_OwnFaults()], False
    config = uvicorn.Config(
        guards.Guard(site.app, bases),
        http=guards.Impatient,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        date_header=False,
        limit_concurrency=guards.MOST_CONNECTIONS,
        h11_max_incomplete_event_size=guards.LARGEST_HEAD,
        timeout_graceful_shutdown=1,
    )
    serving = asyncio.create_task(_Server(config, site, changes).serve([listener]))
    tasks = [serving, *map(asyncio.create_task, (keep_playing(room, changes, bots, venue.think), watch_rules(room)))]
    # By then the server has taken over Ctrl-C.
    await asyncio.sleep(0)
    links = addresses.links(bases[0], room.keys, room.match.humans)
    is_reachable = len(bases) > 1 or not addresses.is_on_loopback(listener)
    print(json.dumps(links) if venue.as_json else _invitation(room, links, is_reachable), flush=True)
    _report(tr("The game is saved in {path}. Ctrl-C closes the table.", path=room.path))
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    finally:
        for task in tasks:
            task.cancel()
        bots.close()
        hints.close()


def _invitation(room: Room, links: dict[str, Any], is_reachable: bool) -> str:
    match = room.match
    lines = [
        tr(
            "{game} is on the table. Send each link only to the one whose it is.",
            game=match.look.title,
        )
    ]
    for seat, link in zip(match.humans, links["seats"].values(), strict=True):
        lines += ["", tr("{name} (p{number})", name=match.look.names[seat], number=seat + 1), f"  {link}"]
        lines += [addresses.qr_code(link).rstrip("\n")] if is_reachable else []
    lines += ["", tr("Onlookers"), f"  {links['watch']}", "", tr("The host"), f"  {links['host']}", ""]
    if not is_reachable:
        lines += [tr("Only this computer can open these. For friends on your network, add: --host 0.0.0.0")]
    return printable("\n".join(lines))
