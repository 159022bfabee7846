"""`move`, `spend` and `deal`."""

from __future__ import annotations

from typing import Any

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.bags import as_filter, size_of
from rulesrun_dsl.checker.builtins.numbers import arithmetic, extreme, position_of
from rulesrun_dsl.checker.expressions import names, zones
from rulesrun_dsl.checker.scope import Scope, checks_statement, shared
from rulesrun_dsl.diagnostics import Label, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_bag, convert, is_zone, mismatch, piece_type_in, present
from rulesrun_dsl.model.evaluator import make
from rulesrun_dsl.model.expressions import NONE, Expr, Var, const, local, number
from rulesrun_dsl.model.statements import For, Let, Move, Statement
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.source import Span


def _move(
    scope: Scope, how: str, amount: Expr, source: Expr, target: Expr, node: Any, moved: t.Type, **more: Any
) -> Move:
    """`moved` is the type of the pieces, and `node` the statement."""
    for end in (source, target):
        _must_hold(end.data, end.span, moved, amount.span if amount is not NONE else source.span)
    if node.destination.bottom and target.data.kind != "pile":
        raise mistake(f"a {target.data.kind} has no bottom", node.destination.span, "only a pile has")
    bottom = bool(node.destination.bottom)
    return Move(how, amount, source, target, scope.actor, bottom, span=node.span, **more)


def _must_hold(zone: Zone, where: Span, moved: t.Type, what: Span) -> None:
    pieces = piece_type_in(moved)
    if pieces and not set(pieces.types) & set(zone.holds.types):
        held = t.bare_name(zone.holds)
        raise mistake(
            f"`{zone.name}` holds {held}, and this moves {t.bare_name(pieces)}",
            what,
            others=[Label(where, f"declared at line {zone.span.line}: {zone.name}: {zone.kind} of {held}")],
        )


def _likely_type(scope: Scope, *ends: s.Node) -> t.Type | None:
    """What the zones of a statement hold, going by the first that is not the box."""
    return next((zones.declared_zone(scope, end).holds for end in ends if not zones.is_box(scope, end)), None)


def _pieces(scope: Scope, node: s.Node, want: t.Type | None) -> tuple[str, Expr]:
    value = scope.value(node, want or t.NO_ITEM)
    value = as_bag(value) if is_zone(value) and value.data.kind == "slot" else present(value)
    if isinstance(value.type, t.Piece):
        return "piece", value
    if isinstance(value.type, t.List) and isinstance(pieces := t.definite(value.type.item), t.Piece):
        return "list", convert(value, t.List(pieces))
    if isinstance(value.type, t.Number):
        raise mistake("this says how many, but not which", node.span, "write `2 of PIECE`, or `deal` to take any")
    return "bag", as_bag(value, want)


def _refuse_bare_all(scope: Scope, node: s.Node) -> None:
    if isinstance(node, s.Name) and node.text == "all" and not zones.is_known(scope, "all"):
        hint = "write `move ZONE to ZONE` for all that a zone holds, or `move all Card to ZONE`"
        raise mistake("this does not say what to move", node.span, hint)


@checks_statement(s.MovePieces)
def _move_pieces(scope: Scope, node: s.MovePieces) -> list[Statement]:
    _refuse_bare_all(scope, node.pieces)
    lets: list[Let] = []
    target_node = node.destination.zone
    how, pieces = _pieces(scope, node.pieces, _likely_type(scope, *node.sources, target_node))
    if node.up_to:
        how, pieces = "bag", as_bag(pieces)
    if len(node.sources) > 1 or zones.is_several(scope, node.sources[0]) or zones.is_several(scope, target_node):
        pieces = shared(pieces, "pieces", lets, node.span)

    def between(source: Expr) -> list[Statement]:
        return zones.over(
            scope,
            target_node,
            pieces.type,
            lambda target: [_move(scope, how, pieces, source, target, node, pieces.type, up_to=bool(node.up_to))],
        )

    return [*lets, *(each for source in node.sources for each in zones.over(scope, source, pieces.type, between))]


@checks_statement(s.Spend)
def _spend(scope: Scope, node: s.Spend) -> list[Statement]:
    how, pieces = _pieces(scope, node.pieces, _likely_type(scope, node.source, node.destination.zone))
    source, target = (zones.zone(scope, end, pieces.type) for end in (node.source, node.destination.zone))
    reason = scope.value(node.reason) if node.reason else None
    return [_move(scope, how, pieces, source, target, node, pieces.type, spend=True, reason=reason)]


@checks_statement(s.MoveMatching)
def _move_matching(scope: Scope, node: s.MoveMatching) -> list[Statement]:
    lets: list[Let] = []
    likely = _likely_type(scope, *(node.sources or ()), node.destination.zone)
    mask = shared(as_filter(scope, node.filter, likely or t.NO_ITEM), "which", lets, node.span)
    target = zones.pinned(zones.zone(scope, node.destination.zone, mask.type), lets)
    pieces = piece_type_in(mask.type)
    assert pieces is not None
    _must_hold(target.data, target.span, pieces, node.filter.span)

    def gather(source: Expr) -> list[Statement]:
        held = source.data.holds
        covers = mask.is_const and all(mask.data >> held.family.width * piece & 1 for piece in t.values_of(held) or ())
        return [_move(scope, "all" if covers else "matching", NONE if covers else mask, source, target, node, pieces)]

    if node.sources:
        return [*lets, *(each for source in node.sources for each in zones.over(scope, source, pieces, gather))]
    world = scope.world
    everywhere = [store for store in (*world.stores.values(), *world.boxes.values()) if isinstance(store, Zone)]
    holding = [zone for zone in everywhere if set(zone.holds.types) & set(pieces.types)]
    others = [zone for zone in holding if zone is not target.data or zone.owners]
    return [*lets, *(each for zone in others for each in zones.over_all(zone, node.span, gather))]


@checks_statement(s.MoveZones)
def _move_zones(scope: Scope, node: s.MoveZones) -> list[Statement]:
    made: list[Statement] = []

    def send(source: Expr, position: Expr | None = None) -> list[Statement]:
        target = zones.zone(scope, node.destination.zone, source.type)
        return [_move(scope, "position" if position else "all", position or NONE, source, target, node, source.type)]

    for source in node.sources:
        _refuse_bare_all(scope, source)
        if zones.is_several(scope, source):
            made += zones.over(scope, source, None, send)
            continue
        value = scope.value(source, _likely_type(scope, node.destination.zone) if zones.is_box(scope, source) else None)
        if value.op == "item" and is_zone(value.args[0]):
            made += send(*value.args)
        elif is_zone(value):
            made += send(value.retyped(value.type, source.span))
        elif piece_type_in(value.type):
            raise mistake(
                "this does not say where the pieces come from", source.span, "add `from box`, or another zone"
            )
        else:
            raise mismatch(value, "a zone", source.span)
    return made


@checks_statement(s.Deal)
def _deal(scope: Scope, node: s.Deal) -> list[Statement]:
    amount, which = node.amount, None
    if isinstance(amount, s.Binary) and amount.operator == "of":
        which, amount = amount.right, amount.left
    return _dealing(scope, node, scope.typed(amount, t.NUMBER), which, bool(node.up_to))


@checks_statement(s.DealAll)
def _deal_all(scope: Scope, node: s.DealAll) -> list[Statement]:
    return _dealing(scope, node, None, node.filter, False)


def _dealing(
    scope: Scope, node: s.Deal | s.DealAll, count: Expr | None, which: s.Node | None, up_to: bool
) -> list[Statement]:
    lets: list[Let] = []
    span, target_node = node.span, node.destination.zone
    likely = _likely_type(scope, node.source, target_node)
    mask = shared(as_filter(scope, which, likely or t.NO_ITEM), "which", lets, span) if which else None
    source = zones.pinned(zones.zone(scope, node.source, mask.type if mask else likely), lets)
    if mask is None and source.data.is_box and isinstance(likely, t.Piece):
        family = likely.family
        mask = const(t.Bag(likely), family.mask(family.pack(t.values_of(likely) or ())), node.source.span)
    moved = mask.type if mask else source.type
    _must_hold(source.data, source.span, moved, which.span if which else span)
    if (
        mask
        and mask.is_const
        and all(mask.data >> source.data.family.width * p & 1 for p in t.values_of(source.data.holds) or ())
    ):
        mask = None
    if mask and source.data.kind != "bag":
        raise mistake(f"a {source.data.kind} is dealt from in order, whatever comes", mask.span, "leave out which")
    available = size_of(make("only", [source, mask], source.type, span) if mask else source, span)
    count = None if count is None else shared(count, "count", lets, span)

    def deal(amount: Expr, target: Expr, **more: Any) -> Move:
        return _move(scope, "deal", amount.retyped(amount.type, span), source, target, node, moved, among=mask, **more)

    if not isinstance(target_node, s.Each):
        if node.starting:
            raise mistake("`starting with` is for dealing to `each` of several zones", node.starting.span)
        return [*lets, deal(count or available, zones.zone(scope, target_node, moved), up_to=up_to)]

    store = zones.each_store(scope, target_node)
    if node.starting and len(store.owners) > 1:
        raise mistake("a deal to a personal board starts with the first player", node.starting.span)
    first = number(0)
    if node.starting:
        first = position_of(scope.typed(node.starting, store.owners[0].type))
        first = shared(arithmetic("-", first, number(store.owners[0].first)), "first", lets, span)
    turn, hands = Var("turn", t.Number(0, max(store.count, source.data.family.total))), number(store.count)
    index = local(turn) if first.is_const and first.data == 0 else arithmetic("+", first, local(turn))
    one_each = const(t.List(t.NUMBER), tuple(range(store.count)), span)
    target = names.read(store, arithmetic("%", index, hands), target_node.span)
    if source.data.kind != "bag":
        # Round by round, one piece at a time.
        total = (
            available if count is None else arithmetic("*", make("quantity", [count], count.type, span), hands, span)
        )
        turn.type = t.Number(0, max(0, total.type.high if isinstance(total.type, t.Number) else 0))
        turns = make(
            "range", [number(0), arithmetic("-", total, number(1))], t.List(turn.type, turn.type.high + 1), span
        )
        return [*lets, For(turn, turns, (deal(number(1), target, up_to=up_to, shared=True),), span=span)]
    if count is None or up_to:
        total = available if count is None else extreme("min", arithmetic("*", count, hands, span), available)
        ahead = arithmetic("+", shared(total, "total", lets, span), number(store.count - 1))
        count = arithmetic("/", arithmetic("-", ahead, local(turn)), hands)
    return [*lets, For(turn, one_each, (deal(count, target, shared=True),), span=span)]
