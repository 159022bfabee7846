"""Triggers, but for those that are written in where they run, and the effects of faces."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.actions import SCOPES, refuse_guards, scope_names, split_head
from rulesrun_dsl.checker.declarations.lasting import for_each_copy, holders, trigger_body, zone_and_face
from rulesrun_dsl.checker.declarations.types import watched_zone
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import truth_of
from rulesrun_dsl.model.builders.conversions import as_list, without_repeats
from rulesrun_dsl.model.builders.locals import renamed
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.expressions import HEADS, YES, Collect, Collector, Expr, Loop, Some, Var, list_type, local
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.program import QUEUED, Action, CardEffect, Trigger, When
from rulesrun_dsl.model.statements import Block, Let, walk


def check_trigger(context: Context, node: s.Trigger, actions: Mapping[str, Action]) -> list[Trigger]:
    """One for each action that it comes after. One before anything, or after a step, is checked as a part of that."""
    event, name = node.event, node.name.text
    if node.held:
        zone_and_face(context, node.held)
    if isinstance(event, s.ComesTrue):
        return [_on_a_condition(context, node, event)]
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
    zone = watched_zone(context, event.watched)
    # A piece may also move in the setup, or between turns, when nobody is acting.
    me = Var("me", t.Maybe(context.player))
    acting = Some(local(me), None, context.player, node.span)
    scope = Scope(context, Region.SHORTAGE if isinstance(event, s.RunsShort) else _region(node), acting)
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
    trigger = Trigger(name, kind, zone, me, tuple(parameters), _body(scope, node), node.span)
    return [evolve(trigger, names_owners=bool(named), names_piece=bool(piece), at_once=node.at_once and kind in QUEUED)]


def _region(node: s.Trigger) -> Region:
    return Region.AT_ONCE if node.at_once else Region.TRIGGER


def _on_a_condition(context: Context, node: s.Trigger, event: s.ComesTrue) -> Trigger:
    """Nobody is acting: many hands may have made it true."""
    scope, loops, found = Scope(context, Region.CONDITION), list[tuple[Var, Expr]](), None
    holds: Expr = YES
    if node.held:
        found = holders(scope, node.held)
        scope, holds, loops = found.scope, found.holds, list(found.loops)
    elif event.each:
        items = without_repeats(as_list(scope.value(event.each.source)))
        scope, var = scope.with_var(event.each.name, list_type(items).item)
        loops.append((var, items))
    if len(loops) > 1 or any(t.values_of(var.type) is None for var, _ in loops):
        raise mistake("a condition is watched for each of one list of players, places or pieces", event.span)
    condition: Expr = truth_of(Op.AND, holds, scope.typed(event.condition, t.TRUTH), event.condition.span)
    for var, items in loops:
        # The trigger's own lines may test the condition, which must not touch their local.
        item = Var(var.name, var.type, var.span)
        clause = Loop(item, items, where(renamed(condition, {var: item}), yielding(local(item))))
        condition = Collect(Collector.LIST, clause, evolve(list_type(items), exact=False), event.condition.span)
    scope.certain(condition, "a trigger's condition")
    if condition.reads & {HEADS, context.symbols.own.turn}:
        hint = "test that in a trigger `at start of turn`, or `after` an action"
        raise mistake("a trigger's condition cannot ask `can`, or who is next", event.condition.span, hint)
    if not condition.reads:
        raise mistake("this never changes, and so never comes true", event.condition.span)
    scope = evolve(scope, region=_region(node))
    body = for_each_copy(evolve(found, scope=scope), node.body) if found else scope.block(node.body)
    refuse_guards(body, f"cannot be used in {scope.whereabouts}")
    me, parameters = Var("me", t.Maybe(context.player)), tuple(var for var, _ in loops)
    trigger = Trigger(node.name.text, When.COMES_TRUE, "", me, parameters, body, node.span)
    return evolve(trigger, at_once=node.at_once, condition=condition)


def _around(
    context: Context, node: s.Trigger, event: s.Around, name: s.Name, actions: Mapping[str, Action]
) -> Trigger | None:
    rules = context.rules
    steps = {key: each for key, each in rules.terms.items() if isinstance(each, s.Step)}
    declared = rules.actions.get(name.text) or rules.asked.get(name.text) or steps.get(name.text)
    if declared is None:
        raise context.reporter.unknown("action or step", name, [*rules.actions, *rules.asked, *steps])
    context.symbols.refer(name, "subject", declared.name.span, doc=declared.doc)
    if event.moment == "before" or isinstance(declared, s.Step):
        return None
    if name.text not in actions and name.text in rules.asked:
        # Only a step that nothing uses offers it.
        return None
    if name.text not in actions:
        raise already_reported()
    me, parameters = Var("me", context.player), []
    scope = Scope(context, _region(node), local(me))
    for parameter in actions[name.text].parameters:
        scope, var = scope.with_var(s.Name(parameter.var.name, span=parameter.var.span), parameter.named.type)
        parameters.append(var)
    body = _body(scope, node)
    return Trigger(node.name.text, When.AFTER, name.text, me, tuple(parameters), body, node.span, at_once=node.at_once)


def _body(scope: Scope, node: s.Trigger) -> Block:
    body = trigger_body(scope, node)
    refuse_guards(body, f"cannot be used in {scope.whereabouts}")
    return body


def _effect(scope: Scope, face: s.Face) -> Block:
    """Without its guards, which are met by the action that does it."""
    head, body = split_head(scope.block(face.body))
    refuse_guards(body, "comes too late here", "an effect's guards come first under its face")
    named = [each for each in head if isinstance(each, Let)]
    for let in named:
        if let.value.reads and any(let.var in expr.free for each in walk(body) for expr in each.expressions()):
            title = f"`{let.var.name}` is named among this effect's guards, and so cannot be used after them"
            raise mistake(title, let.span, "name it again below them")
    return (*(each for each in named if not each.value.reads), *body)


def check_effects(context: Context) -> Iterator[CardEffect]:
    for piece_type in context.symbols.types.values():
        if isinstance(piece_type, PieceType):
            for index, face in enumerate(piece_type.faces):
                row = context.rules.rows[piece_type.name].get(face.name)
                if isinstance(row, s.Face) and row.body:
                    me = Var("me", context.player)
                    with context.reporter.going_on():
                        yield CardEffect(
                            piece_type, index, me, _effect(Scope(context, Region.EFFECT, local(me)), row), row.span
                        )
