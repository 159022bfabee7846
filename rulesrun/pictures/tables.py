"""A whole table: its boards, what lies loose, and each player's area."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from rulesrun.pictures.boards import board_picture, is_drawn_to_scale
from rulesrun.pictures.kit import tinted
from rulesrun.pictures.markup import Html, classed, tag, together
from rulesrun.pictures.pieces import Painter
from rulesrun.presentation.scene import Scores
from rulesrun.presentation.table import Board, Content, Layout, Loose, Place, Player, Players, Table
from rulesrun_dsl.wording import tr


def table_picture(painter: Painter, table: Table, waiting_for: Iterable[int] | None = None) -> Html:
    """Players come last, and the viewer last of them. `waiting_for` has those to mark, if not the one to move."""
    parts: list[Html] = []
    legends: list[Html] = []
    for section in table.sections:
        match section:
            case Board(is_legend=True):
                legends.append(_legend(painter, section))
            case Board():
                parts += _boards(painter, section, table.players)
            case Loose():
                if entries := contents(painter, section.contents):
                    cards = map(Painter(painter.kit).cards_beside, section.contents)
                    parts.append(tag("section", "panel loose", cards, entries))
            case Players():
                pass
            case _:
                assert_never(section)
    asked = {player.seat for player in table.players if player.is_to_move} if waiting_for is None else set(waiting_for)
    players = sorted(table.players, key=lambda player: player.is_viewer)
    areas = (_area(painter, player, player.seat in asked) for player in players)
    return tag("div", "table", tag("div", "middle", parts), tag("div", "players", areas), legends)


def contents(painter: Painter, held: Sequence[Content], *, with_empty: bool = True) -> Html:
    """Each under its heading."""
    return together(_entry(painter, each, with_empty) for each in held)


def _entry(painter: Painter, content: Content, with_empty: bool) -> Html | None:
    item, drawn = content.item, painter.content(content)
    is_blank = not drawn and (item.hides_when_empty or not with_empty or not item.heading.text.strip())
    if is_blank or (item.hides_when_empty and not content.text):
        return None
    classes = classed("entry", private=content.is_private)
    heading = painter.kit.once(
        (item.name, item.heading), lambda: tag("span", "heading", painter.text(item.heading), title=item.doc or None)
    )
    drawn = drawn or painter.kit.once("nothing", lambda: tag("span", "nothing", "–", role="img", aria_label=tr("none")))
    return tag("div", classes, heading, " ", drawn, role="paragraph")


def _area(painter: Painter, player: Player, is_asked: bool) -> Html:
    name = tag(
        "span",
        "player-name",
        tag("span", "token", player.token.text, aria_hidden="true") if player.token else None,
        player.name.text,
        more=painter.pointer.at_player(player.seat),
    )
    turn = tag("span", "turn", tr("to move")) if is_asked else None
    has_hand = any(content.is_private and content.pieces for content in player.contents)
    classes = classed("panel area", tinted(player.colour), asked=is_asked, with_hand=has_hand, mine=player.is_viewer)
    return tag("section", classes, tag("h2", "", name, turn), tag("div", "entries", contents(painter, player.contents)))


def _boards(painter: Painter, board: Board, players: Sequence[Player]) -> Iterator[Html]:
    items = [item for each in (board, *board.layers) for item in each.items]
    owners = players if any(item.is_personal for item in items) else ()
    is_shared = not owners or not all(item.is_personal for item in items)
    heading = tag("h2", "unseen", board.heading.text)
    if is_drawn_to_scale(board):
        if is_shared:
            yield tag("section", "scaled", heading, board_picture(painter, board))
        for player in owners:
            name = tag("h2", "", tag("span", "player-name", player.name.text))
            yield tag(
                "section", f"panel area own {tinted(player.colour)}", name, board_picture(painter, board, player.seat)
            )
        return
    rows = [_row(painter, board, board.places, None)] if is_shared else []
    owners = sorted(owners, key=lambda player: player.is_viewer) if board.is_facing else owners
    for at, player in enumerate(owners):
        places = board.places[::-1] if board.is_facing and at == 0 else board.places
        name = tag("h3", f"ink {tinted(player.colour)}", player.name.text)
        rows.append(together(name, _row(painter, board, places, player.seat)))
    yield tag("section", f"listed {'spread' if board.layout is Layout.TABLE else 'strip'}", heading, rows)


def _legend(painter: Painter, board: Board) -> Html:
    lines = [
        tag("li", "", painter.text(place.thing.label), ": ", (painter.content(each, is_tight=True) for each in notes))
        for place in board.places
        if (notes := [each for each in place.contents if each.text])
    ]
    heading = tag("h2", "", " / ".join(item.heading.text for item in board.items))
    return tag("section", "panel legend", heading, tag("ul", "", lines))


def _row(painter: Painter, board: Board, places: Sequence[Place], seat: int | None) -> Html:
    return tag("div", "places", (_panel(painter, board, place, seat) for place in places))


def _panel(painter: Painter, board: Board, place: Place, seat: int | None) -> Html:
    thing, held = place.thing, place.seen_as(seat)
    name = tag(
        "div", "place-name", painter.art(thing), thing.label.text.replace("_", " "), role="heading", aria_level=3
    )
    inside = painter.content(held[0]) if len(held) == 1 else contents(painter, held, with_empty=False)
    is_marked = any(content.is_marked for content in held) or (place.is_marked and seat is None)
    return tag(
        "div",
        classed("panel place", tinted(thing.colour), marked=is_marked),
        name,
        " ",
        painter.facts(thing.facts),
        tag("div", "entries", inside),
        title=thing.doc or None,
        more=painter.pointer.at_place(board.name, thing.name, seat),
    )


def scores_picture(painter: Painter, scores: Scores) -> Html:
    rows = [
        [
            tag(
                "tr",
                "",
                tag("th", "", painter.text(line.heading), scope="row"),
                (tag("td", "", "?" if each is None else str(each)) for each in line.points),
            )
            for line in lines
        ]
        for lines in (scores.lines, scores.totals)
    ]
    names = tag("tr", "", tag("td"), (tag("th", "", painter.text(name), scope="col") for name in scores.players))
    return tag("table", "scores", tag("thead", "", names), tag("tbody", "", rows[0]), tag("tfoot", "", rows[1]))
