"""A ring or a list, as a strip of columns."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve, frozen

from rulesrun.presentation.ink import DIM, Ink, ink, joined
from rulesrun.presentation.table import Board, Item, Kind, Player
from rulesrun.terminal.drawing.columns import NOTHING, Column, natural_width

_DIVIDER = ink("┃", DIM)
_SHORTEST_CLIPPED = 4


@frozen
class Row:
    """Where it `clips`, a name may lose its last letters. A list of pieces may not."""

    label: Ink
    cells: list[Ink]
    clips: bool


def _row(board: Board, item: Item, label: Ink, seat: int | None, is_tight: bool) -> Row:
    return Row(label, [place.content(item, seat).text for place in board.places], is_tight and item.kind is Kind.SLOT)


def shared_rows(board: Board, is_tight: bool) -> list[Row]:
    rows = [(item, _row(board, item, item.heading, None, is_tight)) for item in board.items if not item.is_personal]
    return [row for item, row in rows if any(row.cells) or not item.hides_when_empty]


def personal_rows(board: Board, player: Player, is_tight: bool) -> list[Row]:
    items = [item for item in board.items if item.is_personal]
    labels = [joined([player.name, item.heading if len(items) > 1 else ""]) for item in items]
    return [_row(board, item, label, player.seat, is_tight) for item, label in zip(items, labels, strict=True)]


def facing(board: Board, players: Sequence[Player], width: int, is_tight: bool) -> list[Ink]:
    """Two players across a table: the viewer's places run left to right, and the other's the opposite way."""
    near, far = players[::-1] if players[1].is_viewer else players
    headings = [place.thing.symbol for place in board.places]
    rows = [
        *personal_rows(evolve(board, places=board.places[::-1]), far, is_tight),
        *personal_rows(board, near, is_tight),
        *shared_rows(board, False),
        Row(board.heading, [each.styled(DIM) for each in headings], False),
    ]
    return strip(board.heading, headings[::-1], rows, width, None)


def strip(heading: Ink, headings: Sequence[Ink], rows: Sequence[Row], width: int, breaks: int | None) -> list[Ink]:
    labels = Column(heading.styled(DIM), tuple(row.label.styled(DIM) for row in rows))
    clippable = max((cell.width for row in rows if row.clips for cell in row.cells), default=0)
    for longest in range(max(min(clippable, 12), _SHORTEST_CLIPPED - 1), _SHORTEST_CLIPPED - 2, -1):
        # The last try clips nothing: the strip will be wrapped after all.
        shown = [
            _clipped(row.cells, longest) if row.clips and _SHORTEST_CLIPPED <= longest < clippable else row.cells
            for row in rows
        ]
        columns = []
        for at, title in enumerate(headings):
            columns.append(Column(title.styled(DIM), tuple(cells[at] or NOTHING for cells in shown), "centre"))
            if breaks and (at + 1) % breaks == 0:
                columns.append(Column(_DIVIDER, (_DIVIDER,) * len(rows)))
        if natural_width([labels, *columns], 1) <= width:
            break
    even = max(3, *(column.width for column in columns))
    evened = [
        each if each.heading is _DIVIDER else evolve(each, heading=each.heading.padded(even, "centre"))
        for each in columns
    ]
    columns = evened if natural_width([labels, *evened], 1) <= width else columns
    gap = 2 if natural_width([labels, *columns], 2) <= width else 1
    bands = _bands(labels, columns, width, gap)
    while len(bands) > 1 and len(evener := _bands(labels, columns, width := width - 1, gap)) == len(bands) < width:
        bands = evener
    return [
        joined(((each.heading, *each.cells)[row].padded(each.width, each.align) for each in band), " " * gap).stripped()
        for band in bands
        for row in range(len(rows) + 1)
    ]


def _bands(labels: Column, columns: Sequence[Column], width: int, gap: int) -> list[list[Column]]:
    bands, used = [[labels]], labels.width
    for column in columns:
        if used + gap + column.width > width and len(bands[-1]) > 1:
            bands.append([labels])
            used = labels.width
        bands[-1].append(column)
        used += gap + column.width
    return bands


def _clipped(cells: list[Ink], longest: int) -> list[Ink]:
    clipped = [cell.clipped(longest) for cell in cells]
    return clipped if len({cell.text for cell in clipped}) == len({cell.text for cell in cells}) else cells
