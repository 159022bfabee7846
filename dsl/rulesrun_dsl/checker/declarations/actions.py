"""Actions, triggers and the effects of faces."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.context import World
from rulesrun_dsl.checker.expressions.names import store_called
from rulesrun_dsl.checker.scope import Scope, already_reported
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_list, list_type, stored, without_repeats
from rulesrun_dsl.model.expressions import Expr, Var, local
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.program import Action, CardEffect, Parameter, Trigger
from rulesrun_dsl.model.statements import (
    Block,
    Cancellable,
    Caused,
    If,
    Let,
    Move,
    Require,
    Statement,
    expressions_in,
    walk,
)
from rulesrun_dsl.model.stores import Zone

SCOPES = ("turn", "game")


def scope_names(world: World) -> list[str]:
    """All that can start and end."""
    lines = (*world.rules.flow, *world.rules.terms.values())
    return world.once(
        "scopes",
        s.Name(""),
        lambda: [*SCOPES, *(n.name.text for line in lines for n in s.descendants(line) if isinstance(n, s.Phase))],
    )


def is_guard(statement: Statement) -> bool:
    return isinstance(statement, Require) or (isinstance(statement, Move) and statement.spend)


def split_head(block: Block) -> tuple[Block, Block]:
    """The head is the leading run of guards and `let`s, up to its last guard. An `if` of `require`s is a guard."""
    end = 0
    for position, statement in enumerate(block):
        inside = list(walk((statement,)))
        if not is_guard(statement) and not all(isinstance(each, If | Let | Require) for each in inside):
            break
        if any(map(is_guard, inside)):
            end = position + 1
    return block[:end], block[end:]


def refuse_guards(
    block: Block, why: str, hint: str = "a move's guards come first in its action, before any effect"
) -> None:
    for statement in walk(block):
        if is_guard(statement):
            word = "require" if isinstance(statement, Require) else "spend"
            raise mistake(f"`{word}` {why}", statement.span, hint)


def with_reactions(scope: Scope, name: str, body: Block) -> Block:
    """The body of an action or step, after its `before` triggers, which see its arguments and may cancel it."""
    label, reactions = object(), []
    for trigger in scope.world.rules.triggers.values():
        event = trigger.event
        if isinstance(event, s.Around) and event.moment == "before" and name in (each.text for each in event.names):
            inner = evolve(
                scope.entering(s.Name(f"{trigger.name.text}:", span=event.span)), locals=scope.locals, cancels=label
            )
            reaction = inner.block(trigger.body)
            refuse_guards(reaction, "cannot be used in a trigger", "to stop the action, write `if ...: cancel`")
            reactions.append(Caused(trigger.name.text, reaction, span=trigger.span))
    return (Cancellable(name, label, (*reactions, *body), span=reactions[0].span),) if reactions else body


def check_action(world: World, node: s.Action) -> Action:
    name, me = node.name.text, Var("me", world.player)
    if name in world.rules.groups:
        raise mistake(f"`{name}` names both an action and a group of actions", node.name.span)
    scope = Scope(world, "an action", local(me))
    parameters = []
    for each in node.parameters or ():
        try:
            if each.name.text in scope.locals:
                raise mistake(f"two arguments are called `{each.name.text}`", each.name.span)
            scope, parameter = _parameter(scope, each)
            parameters.append(parameter)
        except RulesError as error:
            world.report(error)
            scope = scope.binding(each.name, None)
    head, body = split_head(scope.block(node.body or ()))
    with world.going_on():
        body = with_reactions(scope, name, body)
    if len(parameters) < len(node.parameters or ()):
        raise already_reported()
    with world.going_on():
        refuse_guards(body, "comes too late here")
        for expr in (expr for statement in walk(head) for expr in expressions_in(statement)):
            scope.certain(expr, "whether a move is legal")
    return Action(name, me, tuple(parameters), head, body, node.group, node.name.span, node.doc)


def _parameter(scope: Scope, node: s.Parameter) -> tuple[Scope, Parameter]:
    def condition(inner: Scope, clause: s.Node | None) -> Expr | None:
        return inner.certain(inner.typed(clause, t.TRUTH), "whether a move is legal") if clause else None

    domain = scope.settled(without_repeats(as_list(scope.certain(scope.value(node.domain), "a choice"))))
    type = list_type(domain).item
    inner_type = t.definite(type)
    if isinstance(inner_type, t.List) or inner_type in (t.NO_ITEM, t.NONE):
        hint = "an argument is a number, yes or no, a player, a place, a piece or a bag"
        raise mistake(f"a player cannot choose from {t.describe(domain.type)}", node.domain.span, hint)
    if isinstance(type, t.Maybe):
        raise mistake(
            "none cannot be one of the choices", node.domain.span, "to leave an argument out, add `when CONDITION`"
        )
    if isinstance(type, t.Number) and not t.NUMBER.low <= type.low <= type.high <= t.NUMBER.high:
        type, domain = t.NUMBER, stored(domain, evolve(list_type(domain), item=t.NUMBER))
    when = condition(scope, node.when)
    scope, var = scope.with_var(node.name, t.maybe(type) if when else type)
    reason = scope.certain(scope.value(node.reason), "a reason") if node.reason else None
    return scope, Parameter(var, domain, condition(scope, node.where), when, reason, bool(node.secret))


def check_trigger(world: World, node: s.Trigger, actions: dict[str, Action]) -> list[Trigger]:
    """One for each action that it comes after. A `before` trigger is checked as a part of what it precedes."""
    event, name = node.event, node.name.text
    if isinstance(event, s.Boundary):
        known = scope_names(world)
        for scope_name in filter(None, (event.scope, event.phase)):
            if scope_name.text not in (known if scope_name is event.scope else known[len(SCOPES) :]):
                raise world.unknown("phase", scope_name, known)
        if event.phase and event.scope.text != "turn":
            raise mistake("only a turn's trigger is limited to a phase", event.phase.span)
        me = Var("me", world.player)
        scope = (
            Scope(world, "a trigger", local(me)) if event.scope.text == "turn" else Scope(world, "a phase's trigger")
        )
        phase = event.phase.text if event.phase else None
        return [Trigger(name, event.edge, event.scope.text, me, (), _body(scope, node), node.span, phase)]
    if isinstance(event, s.Around):
        return [each for subject in event.names if (each := _around(world, node, event, subject, actions))]
    assert isinstance(event, s.PieceCrosses | s.Empties | s.RunsShort)
    zone = _watched(world, event.watched)
    # A piece may also move in the setup, or between turns, when nobody is acting.
    me = Var("me", t.Maybe(world.player))
    acting = Expr("some", (local(me),), world.player, node.span, "me")
    scope = Scope(world, "a shortage" if isinstance(event, s.RunsShort) else "a trigger", acting)
    piece = None if isinstance(event, s.Empties) else event.piece
    if piece and isinstance(event, s.RunsShort) and zone.kind != "bag":
        raise mistake(f"a {zone.kind} runs short of whatever comes next", piece.span, f"leave out `of {piece.text}`")
    named = list(zip(event.watched.owners, (owner.type for owner in zone.owners), strict=False))
    parameters = []
    for parameter, type in [*named, *([(piece, zone.holds)] if piece else [])]:
        scope, var = scope.with_var(parameter, type)
        parameters.append(var)
    kind = (
        event.direction if isinstance(event, s.PieceCrosses) else "empties" if isinstance(event, s.Empties) else "short"
    )
    body = _body(scope, node)
    return [Trigger(name, kind, zone, me, tuple(parameters), body, node.span, None, bool(named), bool(piece))]


def _around(world: World, node: s.Trigger, event: s.Around, name: s.Name, actions: dict[str, Action]) -> Trigger | None:
    rules = world.rules
    steps = {key: each for key, each in rules.terms.items() if isinstance(each, s.Step) and event.moment == "before"}
    declared = rules.actions.get(name.text) or steps.get(name.text)
    if declared is None:
        raise world.unknown("action or step" if event.moment == "before" else "action", name, [*rules.actions, *steps])
    world.refer(name, "subject", declared.name.span, doc=declared.doc)
    if event.moment == "before":
        return None
    if name.text not in actions:
        raise already_reported()
    me, parameters = Var("me", world.player), []
    scope = Scope(world, "a trigger", local(me))
    for parameter in actions[name.text].parameters:
        scope, var = scope.with_var(s.Name(parameter.var.name, span=parameter.var.span), parameter.var.type)
        parameters.append(var)
    return Trigger(node.name.text, "after", name.text, me, tuple(parameters), _body(scope, node), node.span)


def _watched(world: World, node: s.Watched) -> Zone:
    zones = {name: each for name, each in world.rules.components.items() if isinstance(each, s.Zone)}
    if node.zone.text not in zones:
        raise world.unknown("zone", node.zone, zones)
    zone = store_called(world, node.zone)
    assert isinstance(zone, Zone)
    if node.owners and len(node.owners) != len(zone.owners):
        spelt = [zone.name, f"owner.{zone.name}", f"player.{zone.name}[place]"][len(zone.owners)]
        raise mistake(f"`{zone.name}` is not owned in this way", node.span, f"write `{spelt}`")
    return zone


def _body(scope: Scope, node: s.Trigger | s.Face) -> Block:
    body = scope.block(node.body)
    refuse_guards(body, f"cannot be used in {scope.part}")
    return body


def check_effects(world: World) -> Iterator[CardEffect]:
    for piece_type in world.types.values():
        if isinstance(piece_type, PieceType):
            for index, face in enumerate(piece_type.faces):
                row = world.rules.rows[piece_type.name].get(face.name)
                if isinstance(row, s.Face) and row.body:
                    me = Var("me", world.player)
                    with world.going_on():
                        yield CardEffect(
                            piece_type, index, me, _body(Scope(world, "an effect", local(me)), row), row.span
                        )
