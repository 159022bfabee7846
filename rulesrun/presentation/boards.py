"""A board with what is on it, and with its corners, edges or joins as layers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import dist

from attrs import evolve, frozen

from rulesrun.presentation import geometry, sketching
from rulesrun.presentation.contents import PLAYER, Source
from rulesrun.presentation.cropping import cropped
from rulesrun.presentation.geometry import Spot
from rulesrun.presentation.ink import Ink, joined
from rulesrun.presentation.look import Form
from rulesrun.presentation.sentences import prose
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.table import PAWNS, Board, Content, Item, Kind, Layout, Piece, Place, Way
from rulesrun.presentation.things import described, pawn_of
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.display import Display, types_in
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.stores import Variable, Zone, growth_of
from rulesrun_dsl.model.values import as_int

_MOST_UNCROPPED = 400
# Between the two closest places of a map.
_CLOSEST = 2.0
Joins = tuple[tuple[int, int], ...]


def ends_of(board: Domain) -> tuple[Domain, Joins] | None:
    """The board that this one joins, and the two ends of each of its places. Two attributes will do as ends."""
    if board.between and not board.grid:
        return board.between, board.ends
    named = [each for each in board.attributes.values() if isinstance(each.type, t.Named)]
    for one, other in combinations(named, 2):
        places = one.type.domain if isinstance(one.type, t.Named) and one.type == other.type else None
        if places and places is not board and places.shape is Shape.GRAPH:
            return places, tuple(zip(map(as_int, one.values), map(as_int, other.values), strict=True))
    return None


def base_of(board: Domain, display: Display) -> Domain:
    """The board that this one is drawn on, unless `display` hides either or asks for another layout."""
    joined_places = ends_of(board)
    base = board.grid or (joined_places and joined_places[0])
    if not base or (joined_places and not _has_coordinates(base) and len(base.names) > sketching.MOST_PLACES):
        return board
    is_apart = any(
        display.get("board", each.name, "hide") or display.get("board", each.name, "as") not in (None, "map")
        for each in (board, base)
    )
    return board if is_apart else base


def board_stood_on(source: Source) -> Domain | None:
    """A player's variable that holds a place is their pawn, unless `display` has its own way with it."""
    store, display = source.store, source.sight.look.display
    if not isinstance(store, Variable) or source.owners != (PLAYER,) or source.get("text") or source.get("hide"):
        return None
    type = t.definite(store.type)
    if not isinstance(type, t.Named) or not type.domain.is_board or type.domain.name in display.notes.values():
        return None
    return type.domain


def _has_coordinates(places: Domain) -> bool:
    axes = (places.attributes.get(name) for name in ("column", "row"))
    return places.shape is Shape.GRAPH and all(axis and isinstance(axis.type, t.Number) for axis in axes)


@frozen
class Boards:
    """`sources` has what belongs to the places of each board, in order; and `pawns` the players' variables."""

    sight: Sight
    form: Form
    in_full: bool
    sources: Mapping[str, Sequence[Source]]
    pawns: Mapping[str, Sequence[Source]]

    def _asked(self, board: str, property: str) -> object:
        return self.sight.look.display.get("board", board, property)

    def board(self, name: str, layers: Sequence[str]) -> Board:
        domains = self.sight.game.program.domains
        declared = types_in(self.sight.game.program)[name]
        if isinstance(declared, PieceType):
            faces = {declared.family.names[piece]: Spot() for piece in declared.pieces}
            is_legend = all(source.store is None for source in self.sources[name])
            return evolve(self._filled(declared, Layout.TABLE, faces), is_legend=is_legend)
        layout, spots = self._laid_out(declared, [domains[each] for each in layers])
        board = evolve(
            self._filled(declared, layout, spots),
            layers=tuple(self._layer(domains[each], declared, list(spots.values())) for each in layers),
            is_sketched=layout is Layout.MAP and not _has_coordinates(declared),
        )
        is_huge = len(board.places) > _MOST_UNCROPPED and layout is not Layout.MAP and not self.in_full
        return geometry.framed(cropped(board) if is_huge else board)

    def _laid_out(self, board: Domain, layers: Sequence[Domain]) -> tuple[Layout, dict[str, Spot]]:
        cells = {}
        if growth := growth_of(t.Named(board)):
            positions = self.sight.content(growth.position.name, [])
            cells = {name: (at[0], at[1]) for name, at in positions.items() if at}
        elif board.is_grid:
            cells = {name: board.coordinates(at) for at, name in enumerate(board.names)}
        names, way = list(cells) if growth else board.names, self._asked(board.name, "as")
        if way != "table" and way != "strip" and board.has_directions:
            spots = {name: geometry.cell_spot(cell, board.is_hex) for name, cell in cells.items()}
            return Layout.HEXES if board.is_hex else Layout.SQUARES, spots
        if way in (None, "map") and (on_a_map := self._map(board, layers)):
            return Layout.MAP, dict(zip(names, on_a_map, strict=True))
        if way != "table" and board.shape is Shape.RING:
            return Layout.RING, dict(zip(names, geometry.ring_spots(len(names)), strict=True))
        if way == "strip" or (board.is_numbered and way not in ("table", "tiles")):
            return Layout.STRIP, {name: geometry.cell_spot((at, 0), False) for at, name in enumerate(names)}
        return Layout.TABLE, dict.fromkeys(names, Spot())

    def _map(self, board: Domain, layers: Sequence[Domain]) -> list[Spot]:
        if _has_coordinates(board):
            columns, rows = (map(as_int, board.attributes[axis].values) for axis in ("column", "row"))
            cells = list(zip(columns, rows, strict=True))
            points = [(float(column), float(-row)) for column, row in cells]
            gaps = (dist(*pair) for pair in combinations(points[: sketching.MOST_PLACES], 2))
            scale = _CLOSEST / min(filter(None, gaps), default=1)
        else:
            joins = [(one, other) for one, links in enumerate(board.links) for other in links if one < other]
            joins += [pair for layer in layers if (found := ends_of(layer)) for pair in found[1]]
            if board.shape is not Shape.GRAPH or not joins or len(board.names) > sketching.MOST_PLACES:
                return []
            points, scale = list(sketching.sketched(len(board.names), tuple(joins))), 1.5 * _CLOSEST
            cells = [(round(8 * x), round(-8 * y)) for x, y in points]
        return [Spot((x * scale, y * scale), (), (cell,)) for (x, y), cell in zip(points, cells, strict=True)]

    def _layer(self, board: Domain, base: Domain, under: Sequence[Spot]) -> Board:
        if board.grid:
            spots = [geometry.outline_spot(outline, base.is_hex) for outline in board.outlines]
            layout = Layout.EDGES if spots[0].outline else Layout.CORNERS
        else:
            _, ends = ends_of(board) or (base, ())
            layout, spots = Layout.JOINS, [geometry.join_spot(under[one], under[other]) for one, other in ends]
        return self._filled(board, layout, dict(zip(board.names, spots, strict=True)))

    def _filled(self, declared: Domain | PieceType, layout: Layout, spots: Mapping[str, Spot]) -> Board:
        look, name = self.sight.look, declared.name
        domain = declared if isinstance(declared, Domain) else None
        sources, pawns = self.sources.get(name, ()), self._pawns(name)
        joins = _joins(domain) if domain else {}
        zones = [each for each in look.game.program.zones if each.owners and t.bare_name(each.owners[-1].type) == name]
        places = []
        for place, spot in spots.items():
            addresses = [(source, owners) for source in sources for owners in self._owners(source, place)]
            contents = [source.content(owners) for source, owners in addresses]
            standing = [pawns.get(place) or pawns[""]] if pawns else []
            places.append(
                Place(
                    described(look, place, self.form, domain),
                    (*standing, *contents),
                    spot.centre,
                    spot.outline,
                    spot.lattice,
                    joins.get(place, ()),
                    is_offered=(name, place) in self.sight.named_places,
                    is_marked=any(each.is_marked for each in (*standing, *contents)),
                    is_in_play=place in pawns or any(source.has_changed(owners) for source, owners in addresses),
                    joined_to=tuple(map(look.thing, joins.get(place, ()))),
                    empty_for=self._empty_for(zones, place),
                )
            )
        if layout in (Layout.TABLE, Layout.STRIP) and sources and all(each.item.hides_when_empty for each in sources):
            places = [place for place in places if any(content.text for content in place.contents)]
        way, breaks = look.display.get("board", name, "as"), look.display.get("board", name, "breaks")
        return Board(
            name,
            look.heading("board", name),
            layout,
            (*([pawns[""].item] if pawns else []), *(source.item for source in sources)),
            tuple(places),
            doc=prose(declared.doc),
            asked_as=None if self.in_full and way == "map" else way,
            is_cropped=bool(domain and domain.growth),
            is_growing=bool(domain and domain.growth),
            is_kind=not (domain and domain.is_board),
            breaks=breaks,
            is_numbered=bool(self._asked(name, "numbered")),
            is_facing=bool(self._asked(name, "facing")),
            is_ordered=bool(self._asked(name, "order")),
        )

    def _empty_for(self, zones: Sequence[Zone], place: str) -> frozenset[int | None]:
        held: dict[int | None, bool] = {}
        for zone in zones:
            for seat in range(self.sight.game.players) if len(zone.owners) > 1 else [None]:
                owners = [place] if seat is None else [f"p{seat + 1}", place]
                held[seat] = held.get(seat, False) or self.sight.content(zone.name, owners) != []
        return frozenset(seat for seat, is_held in held.items() if not is_held)

    def _owners(self, source: Source, place: str) -> list[tuple[str, ...]]:
        players = self.sight.game.program.players.names
        return [(player, place) for player in players] if source.item.is_personal else [(place,)]

    def _pawns(self, board: str) -> dict[str, Content]:
        """Who stands at each place. Under the empty name is what the other places have."""
        if not (sources := self.pawns.get(board)):
            return {}
        look, item = self.sight.look, Item(PAWNS, sources[0].item.heading, Kind.BAG, Way.PIECES)
        is_grid = self.sight.game.program.domains[board].has_directions
        found = {"": Content(item, Ink(), count=0)}
        for source in sources:
            for seat, player in enumerate(self.sight.game.program.players.names):
                if (place := self.sight.content(source.name, [player])) is not None:
                    before = found.get(place, found[""])
                    pieces = (*before.pieces, Piece(pawn_of(look, seat, self.form)))
                    name = look.token(seat) if is_grid else look.player(seat)
                    text = joined([before.text, name], "" if is_grid else "+")
                    is_marked = before.is_marked or (source.name, (player,)) in source.marks
                    found[place] = Content(item, text, pieces, len(pieces), is_marked=is_marked)
        return found


def _joins(board: Domain) -> dict[str, tuple[str, ...]]:
    if found := ends_of(board):
        places, ends = found
        return {
            name: (places.names[one], places.names[other]) for name, (one, other) in zip(board.names, ends, strict=True)
        }
    return {
        name: tuple(board.names[each] for each in links) for name, links in zip(board.names, board.links, strict=False)
    }
