"""`move`, `spend` and `deal`."""

from __future__ import annotations

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.bags import as_filter
from rulesrun_dsl.checker.expressions import zones
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.checker.statements.assignments import check_spend_of_variable, spends_a_variable
from rulesrun_dsl.diagnostics import Label, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_bag, convert, mismatch, present
from rulesrun_dsl.model.builders.locals import pinned, shared
from rulesrun_dsl.model.builders.numbers import arithmetic, extreme, position_of
from rulesrun_dsl.model.builders.stores import over_zones, read_zone, size_of
from rulesrun_dsl.model.expressions import NONE, Expr, Var, ZoneRead, const, known_int, local, number
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import For, Let, MovePieces, Statement, Take
from rulesrun_dsl.model.stores import Zone, growth_of
from rulesrun_dsl.source import Span

_Moving = s.MovePieces | s.Spend | s.MoveMatching | s.MoveZones | s.Deal | s.DealAll


def _move(
    scope: Scope, how: Take, amount: Expr, source: ZoneRead, target: ZoneRead, node: _Moving, moved: t.Type
) -> MovePieces:
    """`moved` is the type of the pieces."""
    assert node.destination
    for end in (source, target):
        _must_hold(end.zone, end.span, moved, amount.span if amount is not NONE else source.span)
    if node.destination.bottom and not target.zone.is_pile:
        raise mistake(f"a {target.zone.kind} has no bottom", node.destination.span, "only a pile has")
    return MovePieces(how, amount, source, target, scope.actor, bool(node.destination.bottom), span=node.span)


def _keeps_all(mask: Expr, zone: Zone) -> bool:
    known = known_int(mask)
    return known is not None and all(zone.family.has(known, piece) for piece in zone.holds.pieces)


def _must_hold(zone: Zone, where: Span, moved: t.Type, what: Span) -> None:
    pieces = t.pieces_in(moved)
    if pieces and not set(pieces.types) & set(zone.holds.types):
        held = t.bare_name(zone.holds)
        raise mistake(
            f"`{zone.name}` holds {held}, and this moves {t.bare_name(pieces)}",
            what,
            others=[Label(where, f"declared at line {zone.span.line}: {zone.name}: {zone.kind} of {held}")],
        )


def _likely_type(scope: Scope, *ends: s.Node) -> t.Type | None:
    """What the zones of a statement hold, going by the first that is not the box."""
    return next((zones.declared_zone(scope, end).holds for end in ends if not zones.mentions_box(scope, end)), None)


def _pieces(scope: Scope, node: s.Node, want: t.Type | None) -> tuple[Take, Expr]:
    value = scope.value(node, want or t.NO_ITEM)
    value = as_bag(value) if isinstance(value, ZoneRead) and value.zone.is_slot else present(value)
    if isinstance(value.type, t.Piece):
        return Take.PIECE, value
    if isinstance(value.type, t.List) and isinstance(pieces := t.definite(value.type.item), t.Piece):
        return Take.LIST, convert(value, t.List(pieces))
    if isinstance(value.type, t.Number):
        raise mistake("this says how many, but not which", node.span, "write `2 of PIECE`, or `deal` to take any")
    return Take.BAG, as_bag(value, want)


def _refuse_bare_all(scope: Scope, node: s.Node) -> None:
    if isinstance(node, s.Name) and node.text == "all" and not zones.is_known(scope, "all"):
        hint = "write `move ZONE to ZONE` for all that a zone holds, or `move all Card to ZONE`"
        raise mistake("this does not say what to move", node.span, hint)


def check_move_pieces(scope: Scope, node: s.MovePieces) -> list[Statement]:
    _refuse_bare_all(scope, node.pieces)
    lets: list[Let] = []
    target_node = node.destination.zone
    how, pieces = _pieces(scope, node.pieces, _likely_type(scope, *node.sources, target_node))
    if node.up_to:
        how, pieces = Take.BAG, as_bag(pieces)
    if len(node.sources) > 1 or zones.is_several(scope, node.sources[0]) or zones.is_several(scope, target_node):
        pieces = shared(pieces, "pieces", lets, node.span)

    def between(source: ZoneRead) -> list[Statement]:
        return zones.over(
            scope,
            target_node,
            pieces.type,
            lambda target: [
                evolve(_move(scope, how, pieces, source, target, node, pieces.type), up_to=bool(node.up_to))
            ],
        )

    return [*lets, *(each for source in node.sources for each in zones.over(scope, source, pieces.type, between))]


def check_spend(scope: Scope, node: s.Spend) -> list[Statement]:
    if spends_a_variable(scope, node):
        return check_spend_of_variable(scope, node)
    if node.destination is None:
        raise mistake("this does not say where the pieces go", node.span, "add `to box`, or another zone")
    how, pieces = _pieces(scope, node.pieces, _likely_type(scope, node.source, node.destination.zone))
    source, target = (zones.zone(scope, end, pieces.type) for end in (node.source, node.destination.zone))
    reason = scope.value(node.reason) if node.reason else None
    return [evolve(_move(scope, how, pieces, source, target, node, pieces.type), spend=True, reason=reason)]


def check_move_matching(scope: Scope, node: s.MoveMatching) -> list[Statement]:
    lets: list[Let] = []
    likely = _likely_type(scope, *(node.sources or ()), node.destination.zone)
    mask = as_filter(scope, node.filter, likely or t.NO_ITEM)
    if mask.op is Op.MASK and (face := mask.args[0]).op is Op.SINGLE:
        # So that the secrecy check still sees that it is one face.
        mask = mask.with_args(face.with_args(shared(face.args[0], "which", lets, node.span)))
    else:
        mask = shared(mask, "which", lets, node.span)
    target = pinned(zones.zone(scope, node.destination.zone, mask.type), lets)
    pieces = t.pieces_in(mask.type)
    assert pieces is not None
    _must_hold(target.zone, target.span, pieces, node.filter.span)

    def gather(source: ZoneRead) -> list[Statement]:
        how, amount = (Take.ALL, NONE) if _keeps_all(mask, source.zone) else (Take.MATCHING, mask)
        return [_move(scope, how, amount, source, target, node, pieces)]

    if node.sources:
        return [*lets, *(each for source in node.sources for each in zones.over(scope, source, pieces, gather))]
    context = scope.context
    everywhere = [
        store
        for store in (*context.symbols.stores.values(), *context.symbols.boxes.values())
        if isinstance(store, Zone)
    ]
    holding = [zone for zone in everywhere if set(zone.holds.types) & set(pieces.types)]
    others = [zone for zone in holding if zone is not target.zone or zone.owners]
    return [*lets, *(each for zone in others for each in over_zones(zone, node.span, gather))]


def check_move_zones(scope: Scope, node: s.MoveZones) -> list[Statement]:
    made: list[Statement] = []

    def send(source: ZoneRead, position: Expr | None = None) -> list[Statement]:
        target = zones.zone(scope, node.destination.zone, source.type)
        return [
            _move(scope, Take.POSITION if position else Take.ALL, position or NONE, source, target, node, source.type)
        ]

    for source in node.sources:
        _refuse_bare_all(scope, source)
        if zones.is_several(scope, source):
            made += zones.over(scope, source, None, send)
            continue
        boxed = _likely_type(scope, node.destination.zone) if zones.mentions_box(scope, source) else None
        value = zones.chosen(scope, source, boxed)
        if value.op is Op.ITEM and isinstance(value.args[0], ZoneRead):
            made += send(value.args[0], value.args[1])
        elif isinstance(value, ZoneRead):
            made += send(value.at(source.span))
        elif t.pieces_in(value.type):
            raise mistake(
                "this does not say where the pieces come from", source.span, "add `from box`, or another zone"
            )
        else:
            raise mismatch(value, "a zone", source.span)
    return made


def check_deal(scope: Scope, node: s.Deal) -> list[Statement]:
    amount, which = node.amount, None
    if isinstance(amount, s.Binary) and amount.operator == "of":
        which, amount = amount.right, amount.left
    return _dealing(scope, node, scope.typed(amount, t.NUMBER), which, bool(node.up_to))


def check_deal_all(scope: Scope, node: s.DealAll) -> list[Statement]:
    return _dealing(scope, node, None, node.filter, False)


def _dealing(
    scope: Scope, node: s.Deal | s.DealAll, count: Expr | None, which: s.Node | None, up_to: bool
) -> list[Statement]:
    lets: list[Let] = []
    span, target_node = node.span, node.destination.zone
    likely = _likely_type(scope, node.source, target_node)
    mask = shared(as_filter(scope, which, likely or t.NO_ITEM), "which", lets, span) if which else None
    source = pinned(zones.zone(scope, node.source, mask.type if mask else likely), lets)
    if mask is None and source.zone.is_box and isinstance(likely, t.Piece):
        family = likely.family
        mask = const(t.Bag(likely), family.mask_of(likely.pieces), node.source.span)
    moved = mask.type if mask else source.type
    _must_hold(source.zone, source.span, moved, which.span if which else span)
    if mask and _keeps_all(mask, source.zone):
        mask = None
    if mask and not source.zone.is_bag:
        raise mistake(f"a {source.zone.kind} is dealt from in order, whatever comes", mask.span, "leave out which")
    available = size_of(make(Op.ONLY, [source, mask], source.type, span) if mask else source, span)
    count = None if count is None else shared(count, "count", lets, span)

    def deal(amount: Expr, target: ZoneRead, up_to: bool = False, shared: bool = False) -> MovePieces:
        move = _move(scope, Take.DEAL, amount.at(span), source, target, node, moved)
        return evolve(move, among=mask, up_to=up_to, shared=shared)

    if not isinstance(target_node, s.Each):
        if node.starting:
            raise mistake("`starting with` is for dealing to `each` of several zones", node.starting.span)
        return [*lets, deal(count or available, zones.zone(scope, target_node, moved), up_to=up_to)]

    store = zones.each_zone(scope, target_node)
    if growth_of(store.owners[-1].type):
        hint = f"deal to them one by one, under `for place in {t.bare_name(store.owners[-1].type)}`"
        raise mistake("the places of a growing board are in no order to deal along", target_node.span, hint)
    if node.starting and len(store.owners) > 1:
        raise mistake("a deal to a personal board starts with the first player", node.starting.span)
    first: Expr = number(0)
    if node.starting:
        first = position_of(scope.typed(node.starting, store.owners[0].type))
        first = shared(arithmetic("-", first, number(store.owners[0].first)), "first", lets, span)
    turn, hands = Var("turn", t.Number(0, max(store.count, source.zone.family.total))), number(store.count)
    index = local(turn) if known_int(first) == 0 else arithmetic("+", first, local(turn))
    one_each = const(t.List(t.NUMBER), tuple(range(store.count)), span)
    target = read_zone(store, arithmetic("%", index, hands), target_node.span)
    if not source.zone.is_bag:
        # Round by round, one piece at a time.
        total = (
            available if count is None else arithmetic("*", make(Op.QUANTITY, [count], count.type, span), hands, span)
        )
        turn.type = t.Number(0, max(0, total.type.high if isinstance(total.type, t.Number) else 0))
        turns = make(
            Op.RANGE, [number(0), arithmetic("-", total, number(1))], t.List(turn.type, turn.type.high + 1), span
        )
        return [*lets, For(turn, turns, (deal(number(1), target, up_to=up_to, shared=True),), span=span)]
    if count is None or up_to:
        total = available if count is None else extreme(Op.SMALLER, arithmetic("*", count, hands, span), available)
        ahead = arithmetic("+", shared(total, "total", lets, span), number(store.count - 1))
        count = arithmetic("/", arithmetic("-", ahead, local(turn)), hands)
    return [*lets, For(turn, one_each, (deal(count, target, shared=True),), span=span)]
