"""A board that grows, or any grid `as tiles`: only what is in play is drawn, and an empty place shows its name."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.presentation.contents import Item
from rulesrun.presentation.ink import BOLD, DIM, Ink, ink, joined
from rulesrun.presentation.sight import Sight
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain, Point
from rulesrun_dsl.model.stores import Zone, growth_of

Cell = list[Ink]


def position_of(sight: Sight, board: Domain, place: str) -> Point | None:
    """Its column and row, if it is in play."""
    if (growth := growth_of(t.Named(board))) is None:
        return board.coordinates(board.names.index(place))
    position = sight.content(growth.position.name, [place])
    return position and (position[0], position[1])


def tiles(
    board: Domain, places: Sequence[str], items: Sequence[Item], player: tuple[str, ...], width: int
) -> list[Ink]:
    """`player` is whose board it is, if it is a personal one. One that is too wide is drawn in bands, west first."""
    sight = items[0].sight
    offered = _offered(sight, board)
    cells = {
        at: _cell(board, [*player, place], items, place in offered)
        for place in places
        if (at := position_of(sight, board, place))
    }
    # Pictures of several lines touch, as tiles do. Words need a space between them.
    size = max(line.width + (len(cell) == 1) for cell in cells.values() for line in cell)
    # Each row of hexes stands half a cell to the right, so a cell needs an even width.
    size += size % 2 * board.is_hex
    lefts = {(column, row): column * size + board.is_hex * row * size // 2 for column, row in cells}
    lines: list[Ink] = []
    while lefts:
        start = min(lefts.values())
        band = {at: left - start for at, left in lefts.items() if left - start + size <= max(width, size)}
        lefts = {at: left for at, left in lefts.items() if at not in band}
        lines += [ink("further east:", DIM)] * bool(lines)
        for row in sorted({row for _, row in band}, reverse=True):
            lines += _row(sorted((left, at) for at, left in band.items() if at[1] == row), cells, size)
    return lines


def _row(placed: Sequence[tuple[int, Point]], cells: dict[Point, Cell], size: int) -> list[Ink]:
    height = max(len(cells[at]) for _, at in placed)
    lines = [Ink()] * height
    for left, at in placed:
        for index, line in enumerate(cells[at], (height - len(cells[at])) // 2):
            lines[index] = lines[index].padded(left) + line.padded(size - (len(cells[at]) == 1), "centre")
    return [line.stripped() for line in lines]


def _cell(board: Domain, owners: Sequence[str], items: Sequence[Item], is_offered: bool) -> Cell:
    sight = items[0].sight
    name = ink(owners[-1], BOLD if is_offered else DIM)
    zones = _zones(sight, board, len(owners))
    if zones and not any(sight.content(zone.name, owners) for zone in zones):
        return [name]
    lines = [item.drawn(owners) for item in items]
    if sight.look.display.get("board", board.name, "as") != "tiles":
        return [joined([name, joined(lines)], ":")]
    return [*lines, *[name] * is_offered] if any(lines) else [name]


def _zones(sight: Sight, board: Domain, owners: int) -> list[Zone]:
    zones = sight.game.program.zones
    return [zone for zone in zones if len(zone.owners) == owners and zone.owners[-1].type == t.Named(board)]


def _offered(sight: Sight, board: Domain) -> set[str]:
    """The places that the viewer's moves name."""
    actions, found = sight.game.program.actions, set[str]()
    for move in sight.moves:
        for parameter, value in zip(actions[move.action].parameters, move.raw[1:], strict=True):
            type = t.definite(parameter.var.type)
            parts = t.pair_parts(type, value) if t.parts_of(type) and value is not None else [(type, value)]
            found.update(t.spell(type, each) for type, each in parts if type == t.Named(board))
    return found
