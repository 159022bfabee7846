"""Boards: each in the layout that suits it, or else as a table or a list of its places."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from rulesrun.presentation.cropping import MOST_OFFERED, cropped
from rulesrun.presentation.ink import BOLD, DIM, GLUE, Ink, joined
from rulesrun.presentation.sentences import tr_ink, trn_ink
from rulesrun.presentation.table import PAWNS, Board, Layout, Place, Player
from rulesrun.terminal.drawing.columns import NOTHING, Column, columns_of, folded, side_by_side
from rulesrun.terminal.drawing.grids import grid
from rulesrun.terminal.drawing.maps import drawn_map
from rulesrun.terminal.drawing.outlines import outlined
from rulesrun.terminal.drawing.strips import Row, facing, personal_rows, shared_rows, strip
from rulesrun.terminal.drawing.tiles import tiles

# How far a large board is cut down: not at all; to what is in play or on offer; to a list of that; to what is in play.
WHOLE, CROPPED, LISTED, BAREST = range(4)
_MOST_UNCROPPED, _MOST_UNCROPPED_CELLS, _MOST_SKETCHED = 18, 200, 16
_MANY_ALIKE = 4
_GRIDS = (Layout.SQUARES, Layout.HEXES)


def can_be_cropped(board: Board) -> bool:
    most = _MOST_UNCROPPED_CELLS if board.layout in _GRIDS else _MOST_UNCROPPED
    return any(len(each.places) > most for each in (board, *board.layers)) and not board.is_legend


def is_mostly_empty(board: Board) -> bool:
    """Whether its table or strip would be worth cropping, even with room to spare."""
    places = [place for each in (board, *board.layers) for place in each.places]
    is_listed = board.layout not in _GRIDS and (board.layout is not Layout.MAP or board.is_sketched)
    return is_listed and can_be_cropped(board) and 4 * sum(place.is_in_play for place in places) < len(places)


class Boards:
    """`parts` is how many stretches of a long table may stand side by side. `is_tight` lets a name lose its end."""

    def __init__(self, players: Sequence[Player], width: int, parts: int, cut: int, is_tight: bool) -> None:
        self._players, self._width, self._parts, self._cut, self._is_tight = players, width, parts, cut, is_tight

    def lines(self, board: Board) -> list[Ink]:
        if board.is_legend:
            return _legend(board)
        if board.layout in _GRIDS and board.layers and (drawn := outlined(board, self._width)):
            return drawn
        is_drawn = board.layout is Layout.MAP and not (board.is_sketched and len(board.places) > _MOST_SKETCHED)
        drawn = drawn_map(board, self._width) if is_drawn else []
        alone = [each for each in (board, *board.layers) if each.items or any(at.thing.facts for at in each.places)]
        if drawn:
            is_enough = self._cut >= LISTED or any(each.asked_as == "map" for each in (board, *board.layers))
            alone = [each for each in alone if each.items and (_is_personal(each) or not is_enough)]
        listed = [line for each in alone for line in self._alone(each)]
        return [*drawn, *[Ink()] * bool(drawn and listed), *listed]

    def _alone(self, board: Board) -> list[Ink]:
        is_large = self._cut > WHOLE and can_be_cropped(evolve(board, layers=()))
        if is_large:
            board = cropped(evolve(board, layers=()), keeps_offered=self._cut < BAREST)
        if board.layout in _GRIDS:
            lines = self._tiled(board) if board.is_growing or board.asked_as == "tiles" else self._grids(board)
        elif (is_large and self._cut >= LISTED) or (board.left_out and len(board.items) == 1):
            return self._listed(board)
        else:
            lines = self._places(board) if board.places else []
        return [*lines, *filter(None, [_left_out(board)])]

    def _grids(self, board: Board) -> list[Ink]:
        grids = [grid(board, None)] if any(not item.is_personal for item in board.items) else []
        grids += [[player.name, *grid(board, player.seat)] for player in self._players if _is_personal(board)]
        return side_by_side(grids, self._width)

    def _tiled(self, board: Board) -> list[Ink]:
        """Where all is to be shown, what `display` leaves out of the tiles is listed below them."""
        drawn = [item for item in board.items if not item.is_hidden]
        boards = [tiles(board, None, self._width)] if any(not item.is_personal for item in drawn) else []
        if any(item.is_personal for item in drawn):
            boards += [[player.name, *tiles(board, player.seat, self._width)] for player in self._players]
        hidden = evolve(board, items=tuple(item for item in board.items if item.is_hidden), asked_as="table")
        return [*side_by_side(boards, self._width), *([Ink(), *self._places(hidden)] if hidden.items else [])]

    def _places(self, board: Board) -> list[Ink]:
        if board.is_facing and _is_personal(board) and len(self._players) == 2:
            return facing(board, self._players, self._width, self._is_tight)
        personal = [row for player in self._players for row in personal_rows(board, player, self._is_tight)]
        rows = [*shared_rows(board, self._is_tight), *personal]
        headings = [place.thing.symbol for place in board.places]
        is_a_line = board.layout in (Layout.STRIP, Layout.RING) and not board.left_out
        if board.asked_as == "table" or not rows or not (is_a_line or board.is_kind):
            return self._table(board, personal)
        lines = strip(board.heading, headings, rows, self._width, board.breaks)
        if len(lines) == len(rows) + 1 or board.asked_as == "strip" or board.layout is Layout.RING:
            return lines
        return min(lines, self._table(board, personal), key=len) if is_a_line else self._table(board, personal)

    def _table(self, board: Board, personal: Sequence[Row]) -> list[Ink]:
        columns = [Column(board.heading, tuple(place.thing.symbol for place in board.places))]
        for item in (each for each in board.items if not each.is_personal):
            columns += columns_of(item, [place.content(item, None) for place in board.places])
        columns += [Column(row.label, tuple(cell or NOTHING for cell in row.cells)) for row in personal]
        return folded([*columns, *(() if board.is_ordered else _constants(board))], self._width, 2, self._parts)

    def _listed(self, board: Board) -> list[Ink]:
        """Where many places hold the same, it is said once, with all their names."""
        is_named = len({each.item.name for at in board.places for each in at.contents if each.text} - {PAWNS}) > 1
        held = {place.thing.name: self._held(place, is_named) for place in board.places}
        counts = Counter(filter(None, held.values()))
        shared = {text: list[Ink]() for text, count in counts.items() if count >= _MANY_ALIKE}
        has_few_offers = sum(place.is_offered for place in board.places) <= MOST_OFFERED and self._cut < BAREST
        entries = []
        for place in board.places:
            text, aside = held[place.thing.name], _aside(place, has_few_offers)
            if text in shared and not aside:
                shared[text].append(place.thing.label)
            else:
                entry = joined([joined([place.thing.label.styled(BOLD), text], ":"), aside])
                entries.append(entry.glued() if entry.width < self._width // 2 else entry)
        first = joined(
            [board.heading.styled(DIM) if entries or not board.left_out else "", *entries, _left_out(board)], "  "
        )
        return [
            first,
            *("  " + text.styled(BOLD) + ": " + joined(names, ", ") for text, names in shared.items() if names),
        ]

    def _held(self, place: Place, is_named: bool) -> Ink:
        parts = []
        for each in (content for content in place.contents if content.text):
            owner = self._players[each.seat].name if each.seat is not None else Ink()
            heading = each.item.heading.styled(DIM) if is_named and not each.pieces else Ink()
            parts.append(joined([owner, heading, each.text], GLUE))
        return joined(parts)


def _aside(place: Place, has_few_offers: bool) -> Ink:
    """The joins of a place where somebody stands, or the facts of an empty one that is on offer."""
    held, notes = [each for each in place.contents if each.text], []
    if any(each.item.name == PAWNS for each in held):
        notes = [tr_ink("joins {places}", places=joined(place.joined_to, ", "))] if place.joins else []
    elif place.is_offered and has_few_offers and not held:
        notes = [fact.heading + " " + fact.value for fact in place.thing.facts if fact.value]
    return ("(" + joined(notes, ", ") + ")").styled(DIM) if notes else Ink()


def _is_personal(board: Board) -> bool:
    return any(item.is_personal for item in board.items)


def _left_out(board: Board) -> Ink:
    if not board.left_out:
        return Ink()
    mark = trn_ink(
        "({board}: {count} more in `look`)", "({board}: {count} more in `look`)", board.left_out, board=board.heading
    )
    return mark.styled(DIM).glued()


def _legend(board: Board) -> list[Ink]:
    """A line for each note, with what it says of each piece."""
    lines = []
    for item in board.items:
        notes = [(place.thing.symbol, place.content(item, None).text) for place in board.places]
        entries = [(name.styled(BOLD) + ":" + text).glued() for name, text in notes if text]
        lines += [joined([item.heading.styled(DIM), *entries], "  ")] if entries else []
    return lines


def _constants(board: Board) -> Iterator[Column]:
    for facts in zip(*(place.thing.facts for place in board.places), strict=True):
        yield Column.of(facts[0].heading, [fact.value for fact in facts])
    if board.layout is not Layout.JOINS and any(place.joins for place in board.places):
        yield Column(tr_ink("joins"), tuple(joined(place.joined_to) for place in board.places))
