"""What is done to zones other than moving pieces: shuffling, rolling, turning over, swapping and showing."""

from __future__ import annotations

from collections.abc import Callable

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.expressions import names, zones
from rulesrun_dsl.checker.scope import Scope, checks_statement
from rulesrun_dsl.checker.statements.turn_order import tell
from rulesrun_dsl.diagnostics import did_you_mean, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import (
    as_bag,
    as_players,
    collect,
    convert,
    is_zone,
    loop,
    stored,
    where,
    yielding,
)
from rulesrun_dsl.model.expressions import NONE, Expr, const, local
from rulesrun_dsl.model.statements import Effect, Statement


def _selected(scope: Scope, node: s.Node, body: Callable[[Expr, str, Expr], Effect]) -> list[Statement]:
    """Act on a whole zone, on `ROW[n]`, or on `PIECES in ZONE`. The body is given the zone, how, and which."""
    if isinstance(node, s.Binary) and node.operator == "in":
        zone = zones.zone(scope, node.right)
        pieces = convert(as_bag(scope.value(node.left, zone.data.holds), zone.type), t.Bag(zone.data.holds))
        return [body(zone, "bag", pieces)]
    if isinstance(node, s.Index) and (value := scope.value(node)).op == "item" and is_zone(value.args[0]):
        return [body(value.args[0], "position", value.args[1])]
    return zones.over(scope, node, None, lambda zone: [body(zone, "all", NONE)])


@checks_statement(s.Shuffle)
def _shuffle(scope: Scope, node: s.Shuffle) -> list[Statement]:
    if (kind := zones.declared_zone(scope, node.zone).kind) not in ("pile", "row"):
        raise mistake(f"a {kind} is in no order to shuffle", node.zone.span, "`deal` draws from a bag at random")
    return zones.over(scope, node.zone, None, lambda zone: [Effect("shuffle", (zone,), span=node.span)])


@checks_statement(s.Roll)
def _roll(scope: Scope, node: s.Roll) -> list[Statement]:
    def roll(zone: Expr, how: str, which: Expr) -> Effect:
        if zone.data.is_box or not any(type.changing for type in zone.data.holds.types):
            hint = "a die is `piece Die(changing pips: 1..6)`"
            raise mistake(f"nothing in `{zone.data.name}` has a state to roll", node.pieces.span, hint)
        return Effect("restate", (zone,), (which, NONE), (how, None), span=node.span)

    return _selected(scope, node.pieces, roll)


@checks_statement(s.SetState)
def _set_state(scope: Scope, node: s.SetState) -> list[Statement]:
    name = node.name.text

    def restate(zone: Expr, how: str, which: Expr) -> Effect:
        parts = [part for type in zone.data.holds.types for part in type.changing]
        types = {part.type for part in parts if part.name == name}
        if len(types) != 1 or zone.data.is_box:
            hint = did_you_mean(name, [part.name for part in parts]) or f"declare it as `changing {name}: ...`"
            raise mistake(f"the pieces in `{zone.data.name}` have no changing `{name}`", node.name.span, hint)
        type = types.pop()
        value = stored(scope.value(node.value, type), type, node.value.span)
        return Effect("restate", (zone,), (which, value), (how, name), span=node.span)

    return _selected(scope, node.pieces, restate)


@checks_statement(s.Swap)
def _swap(scope: Scope, node: s.Swap) -> list[Statement]:
    first, second = zones.zone(scope, node.first), zones.zone(scope, node.second)
    one, other = first.data, second.data
    if (one.kind, one.holds) != (other.kind, other.holds) or one.is_box or other.is_box:
        kinds = [f"a {zone.kind} of {t.bare_name(zone.holds)}" for zone in (one, other)]
        raise mistake(f"{kinds[0]} cannot swap with {kinds[1]}", node.span, "only declared zones of one kind can")
    return [Effect("swap", (first, second), (scope.actor,), span=node.span)]


@checks_statement(s.Rotate)
def _rotate(scope: Scope, node: s.Rotate) -> list[Statement]:
    store = zones.each_store(scope, node.zone) if isinstance(node.zone, s.Each) else None
    if store is None or len(store.owners) != 1:
        raise mistake("`rotate` passes on a zone that each player or place has", node.zone.span, "as in `each hand`")
    return [Effect("rotate", (), (scope.typed(node.distance, t.NUMBER), scope.actor), store, span=node.span)]


@checks_statement(s.Show)
def _show(scope: Scope, node: s.Show) -> list[Statement]:
    shown, world = node.shown, scope.world
    value = scope.locals.get(shown.text) if isinstance(shown, s.Name) else None
    if isinstance(shown, s.Name) and value is not None and not is_zone(value):
        if node.audience:
            raise mistake("a value is shown to everyone", node.audience.span, "only pieces are shown to some")
        return [tell("value", node.span, f"{shown.text} is ", names.name_value(scope, shown, None), ".")]
    viewers = NONE
    if node.audience:
        viewers = scope.certain(as_players(scope.value(node.audience, world.player), world.player), "who is shown")
    return _selected(
        scope, shown, lambda zone, how, which: Effect("show", (zone,), (which, viewers), how, span=node.span)
    )


@checks_statement(s.PointOut)
def _point_out(scope: Scope, node: s.PointOut) -> list[Statement]:
    zone = zones.zone(scope, node.zone)
    if zone.data.kind == "bag":
        raise mistake("a bag has no positions to point at", node.zone.span, "declare the zone as a `row`")
    holds = zone.data.holds
    inner, var = scope.with_var(node.name, holds)
    pieces = const(t.List(holds), tuple(t.values_of(holds) or ()))
    test = inner.certain(inner.typed(node.condition, t.TRUTH), "a hint")
    matching = collect("list", loop(var, pieces, where(test, yielding(local(var))), node.span), pieces.type, node.span)
    return [Effect("point", (zone,), (matching,), span=node.span)]
