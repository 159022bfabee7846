"""A board cut down to what is in play."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from rulesrun.presentation.geometry import framed
from rulesrun.presentation.table import Board, Layout, Place

_MARGIN, _MARGIN_WHEN_EMPTY = 2, 4
MOST_OFFERED = 24


def cropped(board: Board, *, keeps_offered: bool = True) -> Board:
    """A grid keeps a margin round play. Any other board keeps the places on offer too, if they are few."""
    if board.layout in (Layout.SQUARES, Layout.HEXES):
        if board.layers or board.is_growing:
            return board
        kept = _around_play(board.places)
    else:
        keeps_offered = keeps_offered and sum(place.is_offered for place in board.places) <= MOST_OFFERED
        kept = [place for place in board.places if place.is_in_play or (keeps_offered and place.is_offered)]
    if not (left_out := len(board.places) - len(kept)):
        return board
    return framed(evolve(board, places=tuple(kept), is_cropped=True, left_out=board.left_out + left_out))


def _around_play(places: Sequence[Place]) -> list[Place]:
    cells, margin = [place.lattice[0] for place in places if place.is_in_play], _MARGIN
    if not cells:
        columns, rows = zip(*(place.lattice[0] for place in places), strict=True)
        cells, margin = [((min(columns) + max(columns)) // 2, (min(rows) + max(rows)) // 2)], _MARGIN_WHEN_EMPTY
    across, up = (range(min(axis) - margin, max(axis) + margin + 1) for axis in zip(*cells, strict=True))
    return [place for place in places if place.lattice[0][0] in across and place.lattice[0][1] in up]
