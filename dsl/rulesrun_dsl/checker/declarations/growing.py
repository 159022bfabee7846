"""Declare a board that grows round the pieces that are laid on it."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.types import piece_called
from rulesrun_dsl.checker.scope import Context
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import DIRECTIONS, Domain, Shape
from rulesrun_dsl.model.stores import Growth, Owner, Variable


def lay_growing(context: Context, board: Domain, node: s.Board, around: s.Name) -> None:
    if node.attributes or node.body:
        hint = f"declare variables under `each {board.name}:`"
        raise mistake("the places of a growing board have no names or attributes", node.name.span, hint)
    board.lattice, board.shape = board.shape, Shape.GROWING
    # Each piece that is laid beside another adds at most two empty places. One that moves has, for a moment, two cells.
    most = 3 * (_pieces_to_lay(context, board, around) + 1) + len(board.sides) - 2
    board.names = tuple(str(number) for number in range(1, most + 1))
    place, name = t.Named(board), board.name
    owners, directions = (Owner(place, board.names),), len(DIRECTIONS)
    board.growth = Growth(
        board,
        around.text,
        position=Variable(f"{name}.position", t.Maybe(t.List(t.NUMBER, 2, exact=True)), None, True, owners=owners),
        links=Variable(
            f"{name}.links", t.List(t.Maybe(place), directions, exact=True), (None,) * directions, True, owners=owners
        ),
        in_play=Variable(f"{name}.in_play", t.List(place, most, True), (0,), True),
    )


def _pieces_to_lay(context: Context, board: Domain, around: s.Name) -> int:
    zones = {
        name: each
        for name, each in context.rules.components.items()
        if isinstance(each, s.Zone) and each.owners and each.owners[-1].text == board.name
    }
    if around.text not in zones:
        title = f"the places of {board.name} have no zone called `{around.text}`"
        hint = f"declare it, as in `each {board.name}: {around.text}: slot of Tile`"
        raise context.reporter.unknown("zone", around, zones, hint, title)
    for sight in (sight for zone in zones.values() for sight in zone.sights if sight.word == "count hidden"):
        raise mistake("a growing board shows which places are empty, so no count on it can be hidden", sight.span)
    zone = zones[around.text]
    context.symbols.refer(around, "zone", zone.name.span, doc=zone.doc)
    return sum(face.copies for name in zone.holds for face in piece_called(context, name).types[0].faces)
