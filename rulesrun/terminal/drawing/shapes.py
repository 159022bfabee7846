"""Shapes, and zones of pieces that have them."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.presentation.ink import DIM, Ink, fitted, ink, joined
from rulesrun.presentation.sentences import trn_ink
from rulesrun.presentation.table import Content, Piece, Thing, Way
from rulesrun.terminal.drawing.columns import side_by_side, widest

_GAP = 3


def shape_of(thing: Thing) -> list[Ink]:
    """A cell is two letters wide, which makes it square and lets a row of hexes stand half a cell along."""
    if not (figure := thing.figure):
        return []
    columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*figure.cells, strict=True))
    filled = "● " if figure.is_hex else "██"
    lines = [
        " " * (figure.is_hex * (row - rows[0]))
        + "".join(filled if (at, row) in figure.cells else "  " for at in columns)
        for row in reversed(rows)
    ]
    margin = min(len(line) - len(line.lstrip()) for line in lines)
    return [ink(line[margin:].rstrip(), thing.colour).glued() for line in lines]


def has_shapes(content: Content) -> bool:
    """Whether the viewer sees every piece, some have shapes, and `display` does not show them in another way."""
    things = [piece.thing for piece in content.pieces]
    is_plain = content.item.way is Way.CARDS and not content.item.asked_as
    return is_plain and all(things) and any(thing and thing.figure for thing in things)


def gallery(content: Content, heading: Ink, width: int, in_full: bool) -> list[Ink]:
    """The pieces of a zone side by side, under their names: as many as fit across, or in full all of them."""
    cards = [_card(piece, piece.thing) for piece in content.pieces if piece.thing]
    shown = len(cards) if in_full else _fitting(cards, width)
    left_out = sum(piece.count for piece in content.pieces[shown:])
    mark = trn_ink("(and {count} more)", "(and {count} more)", left_out).styled(DIM) if left_out else ""
    return [joined([heading, mark]), *fitted(side_by_side(cards[:shown], width, _GAP), width)]


def _card(piece: Piece, thing: Thing) -> list[Ink]:
    notes = [piece.explanation] if piece.explanation else [fact.heading + " " + fact.value for fact in thing.facts]
    name = f"{piece.count} " * (piece.count > 1) + thing.symbol
    return [name.glued(), *(note.styled(DIM).glued() for note in notes), *shape_of(thing)]


def _fitting(cards: Sequence[list[Ink]], width: int) -> int:
    used = -_GAP
    for count, card in enumerate(cards):
        used += _GAP + widest(card)
        if used > width:
            return max(1, count)
    return len(cards)
