"""Triggers, but for those that come `before`, and the effects of faces."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.actions import SCOPES, refuse_guards, scope_names
from rulesrun_dsl.checker.declarations.types import store_called
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Some, Var, local
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.program import Action, CardEffect, Trigger, When
from rulesrun_dsl.model.statements import Block
from rulesrun_dsl.model.stores import Zone


def check_trigger(context: Context, node: s.Trigger, actions: Mapping[str, Action]) -> list[Trigger]:
    """One for each action that it comes after. A `before` trigger is checked as a part of what it precedes."""
    event, name = node.event, node.name.text
    if isinstance(event, s.Boundary):
        known = scope_names(context)
        for scope_name in filter(None, (event.scope, event.phase)):
            if scope_name.text not in (known if scope_name is event.scope else known[len(SCOPES) :]):
                raise context.reporter.unknown("phase", scope_name, known)
        if event.phase and event.scope.text != "turn":
            raise mistake("only a turn's trigger is limited to a phase", event.phase.span)
        # A phase or the game starts and ends with nobody acting.
        me = Var("me", context.player if event.scope.text == "turn" else t.Maybe(context.player))
        scope = (
            Scope(context, Region.TRIGGER, local(me))
            if event.scope.text == "turn"
            else Scope(context, Region.PHASE_TRIGGER)
        )
        phase = event.phase.text if event.phase else None
        return [Trigger(name, When(event.edge), event.scope.text, me, (), _body(scope, node), node.span, phase)]
    if isinstance(event, s.Around):
        return [each for subject in event.names if (each := _around(context, node, event, subject, actions))]
    assert isinstance(event, s.PieceCrosses | s.Empties | s.RunsShort)
    zone = _watched(context, event.watched)
    # A piece may also move in the setup, or between turns, when nobody is acting.
    me = Var("me", t.Maybe(context.player))
    acting = Some(local(me), None, context.player, node.span)
    scope = Scope(context, Region.SHORTAGE if isinstance(event, s.RunsShort) else Region.TRIGGER, acting)
    piece = None if isinstance(event, s.Empties) else event.piece
    if piece and isinstance(event, s.RunsShort) and not zone.is_bag:
        raise mistake(f"a {zone.kind} runs short of whatever comes next", piece.span, f"leave out `of {piece.text}`")
    named = list(zip(event.watched.owners, (owner.type for owner in zone.owners), strict=False))
    parameters = []
    for parameter, type in [*named, *([(piece, zone.holds)] if piece else [])]:
        scope, var = scope.with_var(parameter, type)
        parameters.append(var)
    if isinstance(event, s.PieceCrosses):
        kind = When(event.direction)
    else:
        kind = When.EMPTIES if isinstance(event, s.Empties) else When.SHORT
    body = _body(scope, node)
    return [Trigger(name, kind, zone, me, tuple(parameters), body, node.span, None, bool(named), bool(piece))]


def _around(
    context: Context, node: s.Trigger, event: s.Around, name: s.Name, actions: Mapping[str, Action]
) -> Trigger | None:
    rules = context.rules
    steps = {key: each for key, each in rules.terms.items() if isinstance(each, s.Step) and event.moment == "before"}
    declared = rules.actions.get(name.text) or rules.asked.get(name.text) or steps.get(name.text)
    if declared is None:
        raise context.reporter.unknown(
            "action or step" if event.moment == "before" else "action", name, [*rules.actions, *rules.asked, *steps]
        )
    context.symbols.refer(name, "subject", declared.name.span, doc=declared.doc)
    if event.moment == "before":
        return None
    if name.text not in actions and name.text in rules.asked:
        # Only a step that nothing uses offers it.
        return None
    if name.text not in actions:
        raise already_reported()
    me, parameters = Var("me", context.player), []
    scope = Scope(context, Region.TRIGGER, local(me))
    for parameter in actions[name.text].parameters:
        scope, var = scope.with_var(s.Name(parameter.var.name, span=parameter.var.span), parameter.named.type)
        parameters.append(var)
    return Trigger(node.name.text, When.AFTER, name.text, me, tuple(parameters), _body(scope, node), node.span)


def _watched(context: Context, node: s.Watched) -> Zone:
    zones = {name: each for name, each in context.rules.components.items() if isinstance(each, s.Zone)}
    if node.zone.text not in zones:
        raise context.reporter.unknown("zone", node.zone, zones)
    zone = store_called(context, node.zone)
    assert isinstance(zone, Zone)
    if node.owners and len(node.owners) != len(zone.owners):
        spelt = [zone.name, f"owner.{zone.name}", f"player.{zone.name}[place]"][len(zone.owners)]
        raise mistake(f"`{zone.name}` is not owned in this way", node.span, f"write `{spelt}`")
    return zone


def _body(scope: Scope, node: s.Trigger | s.Face) -> Block:
    body = scope.block(node.body)
    refuse_guards(body, f"cannot be used in {scope.whereabouts}")
    return body


def check_effects(context: Context) -> Iterator[CardEffect]:
    for piece_type in context.symbols.types.values():
        if isinstance(piece_type, PieceType):
            for index, face in enumerate(piece_type.faces):
                row = context.rules.rows[piece_type.name].get(face.name)
                if isinstance(row, s.Face) and row.body:
                    me = Var("me", context.player)
                    with context.reporter.going_on():
                        yield CardEffect(
                            piece_type, index, me, _body(Scope(context, Region.EFFECT, local(me)), row), row.span
                        )
