"""Shapes, and zones of pieces that have them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rulesrun.presentation.contents import Item
from rulesrun.presentation.ink import DIM, Ink, fitted, ink, joined
from rulesrun.presentation.look import Look
from rulesrun.terminal.drawing.columns import side_by_side, widest
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Shape
from rulesrun_dsl.model.shapes import picture
from rulesrun_dsl.model.stores import Zone

_GAP = 3


def drawn_shape(type: t.Type, cells: Sequence[int], style: str = "") -> list[Ink]:
    """A cell is two letters wide, which makes it square and lets a row of hexes stand half a cell along."""
    board = t.grid_of(type)
    assert board is not None
    rows, is_hex = picture(cells, board), board.shape is Shape.HEX
    lines = [
        " " * (is_hex * (len(rows) - at)) + "".join(("● " if is_hex else "██") if each else "  " for each in row)
        for at, row in enumerate(rows)
    ]
    margin = min((len(line) - len(line.lstrip()) for line in lines), default=0)
    return [ink(line[margin:].rstrip(), style).glued() for line in lines]


def shape_of(look: Look, thing: str) -> list[Ink]:
    """The first shape among a thing's attributes, in the thing's colour."""
    runs = look.thing(thing).runs
    shapes = ((type, cells) for type, cells in look.attributes(thing) if t.is_shape(type) and cells)
    return next((drawn_shape(type, cells, runs[0][1] if runs else "") for type, cells in shapes), [])


def has_shapes(item: Item) -> bool:
    """Whether this is a zone of pieces with shapes, which `display` does not show in another way."""
    zone = item.store
    if not isinstance(zone, Zone) or item.has_text or item.way:
        return False
    return any(t.is_shape(each.type) for type in zone.holds.types for each in type.attributes.values())


def gallery(item: Item, owners: Sequence[str], heading: Ink, width: int) -> list[Ink]:
    """The pieces of a zone side by side, under their names: as many as fit across, or in full all of them.

    It is empty unless the viewer sees every piece.
    """
    sight, look, zone = item.sight, item.sight.look, item.store
    names = sight.content(item.name, owners)
    if not isinstance(zone, Zone) or not names or None in names:
        return []
    counts = list(Counter(names).items()) if zone.is_bag else [(name, 1) for name in names]
    cards = [
        [
            look.counted(name, count, item.form).glued(),
            *filter(None, [sight.explanation(name).styled(DIM).glued()]),
            *shape_of(look, name),
        ]
        for name, count in counts
    ]
    shown = len(cards) if item.in_full else _fitting(cards, width)
    left_out = sum(count for _, count in counts[shown:])
    title = joined([heading, ink(f"(and {left_out} more)", DIM) if left_out else ""])
    return [title, *fitted(side_by_side(cards[:shown], width, _GAP), width)]


def _fitting(cards: Sequence[list[Ink]], width: int) -> int:
    used = -_GAP
    for count, card in enumerate(cards):
        used += _GAP + widest(card)
        if used > width:
            return max(1, count)
    return len(cards)
