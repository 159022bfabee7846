"""What a page says besides the game: requests for consent, edited rules, and things that have gone wrong."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from rulesrun.web.keys import Visitor
from rulesrun.web.room import Edit, Proposal, Room, Wish
from rulesrun_dsl.diagnostics import RulesError, render
from rulesrun_dsl.wording import listed, tr


@frozen
class Order:
    """A button that asks the room to `do` something."""

    words: str
    do: str
    value: str = ""


@frozen
class Notice:
    text: str
    orders: tuple[Order, ...] = ()
    detail: str = ""
    is_trouble: bool = False


def notices(room: Room, visitor: Visitor, names: Sequence[str]) -> Iterator[Notice]:
    if room.unsaved:
        cause = room.unsaved.diagnostics[0].title
        text = tr("The game cannot be saved just now, so no move can be made. The game so far is safe.")
        yield Notice(text, detail=cause if visitor.is_host else cause.rpartition(": ")[2], is_trouble=True)
    if room.mistake:
        yield _mistake(room.mistake, is_told_all=visitor.is_host or not room.match.game.has_secrets)
    if room.proposal:
        yield _proposal(room.proposal, visitor.seat, names)
    elif room.declined and room.declined.seat == visitor.seat:
        yield Notice(tr("The others did not agree."))
    if room.edit and visitor.is_host:
        yield _edit(room.edit, room.match.state.decisions)


def _mistake(error: RulesError, *, is_told_all: bool) -> Notice:
    """Its message may name a hidden piece, and its notes give the seed."""
    text = tr("Play has met a mistake in the rules. The game so far is safe, and the host can mend them.")
    first = error.diagnostics[0]
    if is_told_all:
        return Notice(text, detail=render(evolve(first, notes=())), is_trouble=True)
    place = first.as_json()
    return Notice(
        text, detail=f"{os.path.basename(place['file'])}:{place['line']}" if place["file"] else "", is_trouble=True
    )


def _proposal(proposal: Proposal, seat: int, names: Sequence[str]) -> Notice:
    number, name = str(proposal.number), names[proposal.seat]
    agree, refuse = Order(tr("Agree"), "agree", number), Order(tr("Refuse"), "refuse", number)
    if seat == proposal.seat and seat in proposal.waiting:
        lines, orders = [tr("Take back your last move?")], [agree, refuse]
    elif seat == proposal.seat:
        waiting = listed(names[each] for each in sorted(proposal.waiting))
        lines, orders = [tr("Waiting for {players} to agree.", players=waiting)], [evolve(refuse, words=tr("Withdraw"))]
    else:
        orders = [agree, refuse] if seat in proposal.waiting else []
        if proposal.wish is Wish.UNDO:
            lines = [tr("{player} asks to take back a move, and all that has been played since.", player=name)]
        else:
            lines = [tr("{player} asks for another game.", player=name)]
    if proposal.is_past_a_reveal:
        lines.append(tr("Something hidden has been seen since then, so the save will be marked."))
    return Notice(" ".join(lines), tuple(orders))


def _edit(edit: Edit, decisions: int) -> Notice:
    if edit.error:
        text = tr("The rules have been edited, and have a mistake. The game goes on under the rules as they were.")
        detail = "\n\n".join(render(evolve(each, notes=())) for each in edit.error.diagnostics[:3])
        return Notice(text, detail=detail, is_trouble=True)
    if edit.playable is None:
        return Notice(tr("The rules have been edited."), (Order(tr("Reload the game so far"), "reload"),))
    text = tr(
        "The edited rules allow only {count} of the {total} moves. The game as it stands would stay in its own save.",
        count=edit.playable,
        total=decisions,
    )
    return Notice(text, (Order(tr("Go on from there"), "reload", str(edit.playable)),))
