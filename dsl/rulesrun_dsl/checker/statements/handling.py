"""What is done to zones other than moving pieces: shuffling, rolling, turning over, swapping and showing."""

from __future__ import annotations

from collections.abc import Callable

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.expressions import zones
from rulesrun_dsl.checker.expressions.names import name_value
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import did_you_mean, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_bag, as_players, convert, stored
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.builders.records import stock_message
from rulesrun_dsl.model.expressions import NONE, Collect, Collector, Expr, Loop, ZoneRead, const, local
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import (
    News,
    Pick,
    Point,
    Restate,
    Rotate,
    Show,
    ShowNone,
    Shuffle,
    Statement,
    Swap,
    Tell,
)
from rulesrun_dsl.model.stores import ZoneKind, growth_of
from rulesrun_dsl.wording import marked


def _selected(scope: Scope, node: s.Node, body: Callable[[ZoneRead, Pick, Expr], Statement]) -> list[Statement]:
    """Act on a whole zone, on `ROW[n]`, or on `PIECES in ZONE`. The body is given the zone, how, and which."""
    if isinstance(node, s.Binary) and node.operator == "in":
        read = zones.zone(scope, node.right)
        pieces = convert(as_bag(scope.value(node.left, read.zone.holds), read.type), t.Bag(read.zone.holds))
        return [body(read, Pick.BAG, pieces)]
    if (
        isinstance(node, s.Index)
        and (value := zones.chosen(scope, node)).op is Op.ITEM
        and isinstance(value.args[0], ZoneRead)
    ):
        return [body(value.args[0], Pick.POSITION, value.args[1])]
    return zones.over(scope, node, None, lambda read: [body(read, Pick.ALL, NONE)])


def check_shuffle(scope: Scope, node: s.Shuffle) -> list[Statement]:
    if (kind := zones.declared_zone(scope, node.zone).kind) not in (ZoneKind.PILE, ZoneKind.ROW):
        raise mistake(f"a {kind} is in no order to shuffle", node.zone.span, "`deal` draws from a bag at random")
    return zones.over(scope, node.zone, None, lambda read: [Shuffle(read, scope.actor, span=node.span)])


def check_roll(scope: Scope, node: s.Roll) -> list[Statement]:
    def roll(read: ZoneRead, pick: Pick, which: Expr) -> Restate:
        if read.zone.is_box or not any(type.changing for type in read.zone.holds.types):
            hint = "a die is `piece Die(changing pips: 1..6)`"
            raise mistake(f"nothing in `{read.zone.name}` has a state to roll", node.pieces.span, hint)
        return Restate(read, pick, which, None, NONE, scope.actor, span=node.span)

    return _selected(scope, node.pieces, roll)


def check_set_state(scope: Scope, node: s.SetState) -> list[Statement]:
    name = node.name.text

    def restate(read: ZoneRead, pick: Pick, which: Expr) -> Restate:
        parts = [part for type in read.zone.holds.types for part in type.changing]
        types = {part.type for part in parts if part.name == name}
        if len(types) != 1 or read.zone.is_box:
            hint = did_you_mean(name, [part.name for part in parts]) or f"declare it as `changing {name}: ...`"
            raise mistake(f"the pieces in `{read.zone.name}` have no changing `{name}`", node.name.span, hint)
        type = types.pop()
        value = stored(scope.value(node.value, type), type, node.value.span)
        return Restate(read, pick, which, name, value, scope.actor, span=node.span)

    return _selected(scope, node.pieces, restate)


def check_swap(scope: Scope, node: s.Swap) -> list[Statement]:
    first, second = zones.zone(scope, node.first), zones.zone(scope, node.second)
    one, other = first.zone, second.zone
    if (one.kind, one.holds) != (other.kind, other.holds) or one.is_box or other.is_box:
        kinds = [f"a {zone.kind} of {t.bare_name(zone.holds)}" for zone in (one, other)]
        raise mistake(f"{kinds[0]} cannot swap with {kinds[1]}", node.span, "only declared zones of one kind can")
    return [Swap(first, second, scope.actor, span=node.span)]


def check_rotate(scope: Scope, node: s.Rotate) -> list[Statement]:
    store = zones.each_zone(scope, node.zone) if isinstance(node.zone, s.Each) else None
    if store is None or len(store.owners) != 1:
        raise mistake("`rotate` passes on a zone that each player or place has", node.zone.span, "as in `each hand`")
    if growth_of(store.owners[0].type):
        raise mistake("the places of a growing board are in no order to pass along", node.zone.span)
    return [Rotate(store, scope.typed(node.distance, t.NUMBER), scope.actor, span=node.span)]


def check_show(scope: Scope, node: s.Show) -> list[Statement]:
    shown, context = node.shown, scope.context
    value = scope.locals.get(shown.text) if isinstance(shown, s.Name) else None
    if isinstance(shown, s.Name) and value is not None and not isinstance(value, ZoneRead):
        if node.audience:
            raise mistake("a value is shown to everyone", node.audience.span, "only pieces are shown to some")
        said = stock_message(
            marked("{name} is {value}."), node.span, name=shown.text, value=name_value(scope, shown, None)
        )
        return [Tell(News.VALUE, said, span=node.span)]
    viewers: Expr = NONE
    if node.audience:
        viewers = scope.certain(as_players(scope.value(node.audience, context.player), context.player), "who is shown")
    return _selected(
        scope, shown, lambda read, pick, which: Show(read, pick, which, viewers, scope.actor, span=node.span)
    )


def check_point_out(scope: Scope, node: s.PointOut) -> list[Statement]:
    read = zones.zone(scope, node.zone)
    if read.zone.is_bag:
        raise mistake("a bag has no positions to point at", node.zone.span, "declare the zone as a `row`")
    return [Point(read, _matching(scope, node, read.zone.holds), span=node.span)]


def check_show_none(scope: Scope, node: s.ShowNone) -> list[Statement]:
    read = zones.zone(scope, node.zone)
    return [ShowNone(read, _matching(scope, node, read.zone.holds), span=node.span)]


def _matching(scope: Scope, node: s.PointOut | s.ShowNone, holds: t.Piece) -> Expr:
    """The list of all the pieces that pass the statement's test."""
    inner, var = scope.with_var(node.name, holds)
    pieces = const(t.List(holds), tuple(holds.pieces))
    test = inner.certain(inner.typed(node.condition, t.TRUTH), "a hint")
    return Collect(
        Collector.LIST, Loop(var, pieces, where(test, yielding(local(var))), node.span), pieces.type, node.span
    )
