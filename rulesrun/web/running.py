"""What goes on with nobody clicking: bots move, and the rules files are watched."""

from __future__ import annotations

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from rulesrun.bots import HUMAN
from rulesrun.saves import Save
from rulesrun.saves.other_rules import under_edited_files
from rulesrun.saves.save import legal_move
from rulesrun.watched_files import files_of, stamps
from rulesrun.web.room import Edit, Refused, Room
from rulesrun.web.thinking import Thinker
from rulesrun_dsl.diagnostics import RulesError

# In seconds.
_TIME_TO_FOLLOW, _BETWEEN_LOOKS, _BEFORE_SAVING_AGAIN = 0.5, 0.3, 1.0


class Changes:
    """Lets any number of tasks wait for the room to change."""

    def __init__(self) -> None:
        self.count = 0
        self._next = asyncio.Event()

    def tell(self) -> None:
        self.count += 1
        self._next.set()
        self._next = asyncio.Event()

    async def after(self, count: int, seconds: float | None = None) -> None:
        """Until there has been a change since that count, or the time is up."""
        if count == self.count:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._next.wait()


async def keep_playing(room: Room, changes: Changes, thinker: Thinker, think: float) -> None:
    """Make every move that no human is asked for."""
    while True:
        seen, seat = changes.count, _seat_to_move_for(room)
        if seat is None or room.proposal or (room.mistake and seat not in room.sealed):
            await changes.after(seen)
            continue
        try:
            await _move_for(room, seat, thinker, think)
        except Refused:
            await asyncio.sleep(_BEFORE_SAVING_AGAIN)


def _seat_to_move_for(room: Room) -> int | None:
    """While a human is asked, bots make the choices that go together with theirs."""
    seat = room.match.state.to_move
    if seat is None or not room.asking(seat):
        return seat
    return next((each for each in room.askings if each not in room.match.humans and room.turn(each)), None)


async def _move_for(room: Room, seat: int, thinker: Thinker, think: float) -> None:
    if seat in room.sealed:
        room.play_sealed()
        return
    match, turn, clock = room.match, room.turn(seat), asyncio.get_running_loop().time
    is_human = match.seats[seat] == HUMAN
    # A bot's quick answer would tell that it had nothing to think about.
    due = clock() + (think if match.needs_privacy and not is_human else min(think, _TIME_TO_FOLLOW))
    try:
        text = None if is_human else await thinker.move(match, seat)
    except RulesError as error:
        if turn == room.turn(seat):
            room.meet_mistake(error)
        return
    await asyncio.sleep(due - clock())
    if turn != room.turn(seat) or room.proposal:
        return
    if text is None:
        room.play_for(seat)
    else:
        room.play_or_seal(seat, legal_move(room.askings[seat], text))


async def watch_rules(room: Room) -> None:
    """Offer the host a reload when the files differ from the rules in play, and have lain still for a moment."""
    paths = _paths(room.match.save)
    latest = stamps(paths)
    # A game that was begun earlier may have been edited since, unless its files are not on this computer.
    is_behind = not room.match.has_own_files and all(Path(path).exists() for path in _own_files(room.match.save))
    judged = None if is_behind else latest
    while True:
        await asyncio.sleep(_BETWEEN_LOOKS)
        earlier, latest = latest, stamps(paths)
        if latest == earlier != judged:
            edit, judged = _edit_of(room), latest
            if edit or room.edit:
                room.offer(edit)
            paths = _paths(room.match.save)


def _edit_of(room: Room) -> Edit | None:
    save = room.match.save
    try:
        game = under_edited_files(save, is_trusted=room.match.has_own_files)
    except RulesError as error:
        return Edit(error=error)
    edited = evolve(save, recipe=Save.of(game, save.seed).recipe)
    return None if edited.checksum() == save.checksum() else Edit(game)


def _own_files(save: Save) -> list[str]:
    return [os.path.join(save.folder, name) for name in save.recipe.bundle.links.get("", {}).values()]


def _paths(save: Save) -> list[Path]:
    return files_of([save.recipe.reference], save.recipe.variants, save.folder)
