"""Keep a growing board to the places that hold a piece, and those beside them.

Each such board has a plain segment that does so. It is called after anything that may put a piece in its zone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from attrs import frozen

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import is_none, negated, truth_of
from rulesrun_dsl.model.builders.growing import coordinate, neighbours, place_at, those_of, toward
from rulesrun_dsl.model.builders.numbers import arithmetic, position_of
from rulesrun_dsl.model.builders.queries import yielding
from rulesrun_dsl.model.builders.seating import every
from rulesrun_dsl.model.builders.stores import read, read_variable, size_of
from rulesrun_dsl.model.domains import DIRECTIONS
from rulesrun_dsl.model.expressions import (
    NO,
    NONE,
    Around,
    Collect,
    Collector,
    Expr,
    Lookup,
    Loop,
    Part,
    Read,
    Some,
    Var,
    VariableRead,
    const,
    local,
    number,
)
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.statements import Assign, Block, For, If, Let, MovePieces, Statement, Swap
from rulesrun_dsl.model.stores import Growth, Store, Variable, Zone, growth_of
from rulesrun_dsl.source import Span
from rulesrun_interpreter.ir.statements import Call
from rulesrun_interpreter.ir.unit import Unit

# The number of a direction.
_WAY = t.Number(0, len(DIRECTIONS) - 1)


def add_growing_segments(unit: Unit) -> None:
    for growth in unit.program.growths:
        unit.growing[growth] = unit.segment(
            f"grow {growth.board.name}", _Grower(unit.program, growth).block(), is_plain=True
        )


def first_places(program: Program) -> Iterator[Statement]:
    """A board starts as one place, at column 0 and row 0."""
    for growth in program.growths:
        yield Assign(read_variable(growth.position), const(growth.position.type, (0, 0)))


def after_arrival(unit: Unit, *zones: Zone) -> Iterator[Statement]:
    for growth, segment in unit.growing.items():
        if any(zone.name == growth.around for zone in zones):
            yield Call(segment, ())


def _any(tests: Iterator[Expr]) -> Expr:
    either: Expr = NO
    for test in tests:
        either = truth_of(Op.OR, either, test)
    return either


@frozen
class _Grower:
    program: Program
    growth: Growth

    @property
    def _span(self) -> Span:
        return self.growth.board.span

    @property
    def _place(self) -> t.Named:
        return t.Named(self.growth.board)

    @property
    def _in_play(self) -> VariableRead:
        return read_variable(self.growth.in_play, self._span)

    @property
    def _stores(self) -> list[Store]:
        """Those that the rules declare for each place."""
        owned = [each for each in self.program.stores.values() if each.owners and each is not self.growth.position]
        return [each for each in owned if growth_of(each.owners[-1].type) is self.growth]

    def block(self) -> Block:
        """It grows before it shrinks, so that a number which one move frees is not used again by that move."""
        return (self._growing(), *([self._shrinking()] if self._can_be_left() else []))

    def _can_be_left(self) -> bool:
        ends = [each.source for each in self.program.statements() if isinstance(each, MovePieces)]
        ends += [
            end for each in self.program.statements() if isinstance(each, Swap) for end in (each.first, each.second)
        ]
        return any(end.zone.name == self.growth.around for end in ends)

    def _reads(self, store: Store, place: Expr) -> Iterator[Read]:
        """At one place: of a personal board, each player's."""
        for start in range(0, store.count, len(self.growth.board.names)):
            yield read(store, arithmetic("+", position_of(place), number(start)), self._span)

    def _holds(self, zone: Store, place: Expr) -> Expr:
        sizes = (size_of(each, self._span) for each in self._reads(zone, place))
        return _any(truth_of(Op.LESS, number(0), size) for size in sizes)

    def _is_laid(self, place: Expr) -> Expr:
        return self._holds(self.program.stores[self.growth.around], place)

    def _position(self, place: Expr) -> VariableRead:
        return read_variable(self.growth.position, self._span, place)

    def _links(self, place: Expr) -> VariableRead:
        return read_variable(self.growth.links, self._span, place)

    def _growing(self) -> Statement:
        growth, span = self.growth, self._span

        def has_an_open_side(place: Expr) -> Expr:
            open_sides = (is_none(toward(growth, place, number(side), span)) for side in growth.board.sides)
            return truth_of(Op.AND, self._is_laid(place), _any(open_sides))

        laid, side = Var("laid", self._place), Var("side", _WAY)
        opening = If(is_none(toward(growth, local(laid), local(side), span)), self._opening(local(laid), local(side)))
        each_side = For(side, const(t.List(_WAY), growth.board.sides), (opening,), span=span)
        return For(laid, those_of(every(growth.board), has_an_open_side, span), (each_side,), span=span)

    def _opening(self, laid: Expr, side: Expr) -> Block:
        """Bring a place into play on that side of another."""
        growth, span = self.growth, self._span
        column, row, new = Var("column", t.NUMBER), Var("row", t.NUMBER), Var("new", self._place)
        near, way = Var("near", growth.in_play.type), Var("way", _WAY)
        no_room = f"the pieces on {growth.board.name} lie too far apart: it has room for one joined group of them"

        pair = t.definite(growth.position.type)

        def is_near(place: Expr) -> Expr:
            def is_close(axis: int, middle: Var) -> Expr:
                at = Part(self._position(place).retyped(pair), axis, t.NUMBER)
                apart = make(Op.SUBTRACT, [at, local(middle)], t.NUMBER)
                return truth_of(Op.MEMBER, apart, const(t.List(t.NUMBER), (-1, 0, 1)))

            return truth_of(Op.AND, is_close(0, column), is_close(1, row))

        def in_direction(each: Expr) -> Expr:
            return place_at(growth, local(near), self._on(local(column), 0, each), self._on(local(row), 1, each), span)

        other, back = Var("other", t.Maybe(self._place)), Var("back", _WAY)
        link_back = self._relinking(local(other), lambda at, _: truth_of(Op.EQUAL, at, local(back)), local(new))
        each_way = (
            Let(other, toward(growth, local(new), local(way), span)),
            Let(back, Around(local(way), number(len(DIRECTIONS) // 2), len(DIRECTIONS), _WAY)),
            If(negated(is_none(local(other))), (link_back,)),
        )
        only_new = make(Op.LIST, [local(new)], t.List(self._place, 1))
        longer = make(Op.CONCAT, [self._in_play, only_new], growth.in_play.type)
        return (
            Let(column, self._on(coordinate(growth, laid, 0, span), 0, side)),
            Let(row, self._on(coordinate(growth, laid, 1, span), 1, side)),
            Let(near, those_of(self._in_play, is_near, span)),
            Let(new, Some(self._lowest_free(), "", self._place, span, no_room)),
            Assign(self._position(local(new)), make(Op.LIST, [local(column), local(row)], pair)),
            Assign(self._links(local(new)), self._for_each_way(in_direction)),
            For(way, const(t.List(_WAY), growth.board.directions), each_way, span=span),
            *self._fresh_variables(local(new)),
            self._listing() if self._can_be_left() else Assign(self._in_play, longer),
        )

    def _lowest_free(self) -> Expr:
        board = self.growth.board
        if self._can_be_left():
            return those_of(every(board), lambda place: is_none(self._position(place)), self._span, Collector.FIRST)
        used = size_of(self._in_play, self._span)
        has_room = truth_of(Op.LESS, used, number(len(board.names)))
        return make(Op.IF, [has_room, used.retyped(self._place), NONE], t.Maybe(self._place))

    def _on(self, start: Expr, axis: int, way: Expr) -> Expr:
        """A column or row, one step on. A way that the board lacks goes nowhere."""
        steps = tuple(step[axis] if step else 0 for step in self.growth.board.steps)
        return make(Op.ADD, [start, Lookup(steps, way, t.Number(-1, 1))], t.NUMBER)

    def _for_each_way(self, link: Callable[[Expr], Expr]) -> Expr:
        way = Var("way", _WAY)
        ways = const(t.List(_WAY), tuple(range(len(DIRECTIONS))))
        return Collect(Collector.LIST, Loop(way, ways, yielding(link(local(way))), self._span), self.growth.links.type)

    def _relinking(self, place: Expr, is_changed: Callable[[Expr, Expr], Expr], to: Expr) -> Statement:
        """`is_changed` is given a way, and the link that goes that way now."""

        def link(way: Expr) -> Expr:
            now = toward(self.growth, place.retyped(self._place), way, self._span)
            return make(Op.IF, [is_changed(way, now), to, now], now.type)

        return Assign(self._links(place.retyped(self._place)), self._for_each_way(link))

    def _fresh_variables(self, place: Expr) -> Iterator[Statement]:
        for store in self._stores:
            for target in self._reads(store, place):
                if isinstance(store, Variable) and isinstance(target, VariableRead):
                    yield Assign(target, const(store.type, store.initial))

    def _listing(self) -> Statement:
        placed = those_of(every(self.growth.board), lambda place: negated(is_none(self._position(place))), self._span)
        return Assign(self._in_play, placed)

    def _shrinking(self) -> Statement:
        growth, span = self.growth, self._span

        def is_deserted(place: Expr) -> Expr:
            holds = _any(self._holds(zone, place) for zone in self._stores if isinstance(zone, Zone))
            beside = those_of(neighbours(growth, place, span), self._is_laid, span, Collector.ANY)
            return negated(truth_of(Op.OR, holds, beside))

        gone, other = Var("gone", self._place), Var("other", t.Maybe(self._place))
        unlink = self._relinking(local(other), lambda _, link: truth_of(Op.EQUAL, link, local(gone)), NONE)
        leaving = (
            For(other, self._links(local(gone)), (If(negated(is_none(local(other))), (unlink,)),), span=span),
            Assign(self._links(local(gone)), const(growth.links.type, growth.links.initial)),
            Assign(self._position(local(gone)), NONE),
        )
        each_one = For(gone, those_of(self._in_play, is_deserted, span), leaving, span=span)
        return If(those_of(self._in_play, self._is_laid, span, Collector.ANY), (each_one, self._listing()))
