"""Statements that steer: conditions, loops, phases, turns, decisions and steps."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.actions import SCOPES, scope_names, split_head, with_reactions
from rulesrun_dsl.checker.expressions import names, zones
from rulesrun_dsl.checker.expressions.fields import actions_called
from rulesrun_dsl.checker.expressions.operators import combined, negated
from rulesrun_dsl.checker.expressions.queries import query
from rulesrun_dsl.checker.scope import Scope, already_reported, checks_statement, shared
from rulesrun_dsl.checker.statements.turn_order import own, tell
from rulesrun_dsl.diagnostics import RulesError, did_you_mean, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import (
    as_list,
    as_number,
    as_players,
    collect,
    is_zone,
    list_type,
    loop,
    mismatch,
    present,
    stored,
    where,
    without_repeats,
    yielding,
)
from rulesrun_dsl.model.evaluator import make
from rulesrun_dsl.model.expressions import NO, Expr, Var, const, local, number
from rulesrun_dsl.model.statements import (
    Assign,
    Cancel,
    Choose,
    DoEffect,
    Effect,
    End,
    For,
    If,
    Let,
    Phase,
    Require,
    Statement,
    Turns,
    While,
)
from rulesrun_dsl.model.stores import Variable


def _condition(scope: Scope, node: s.Node) -> Expr:
    """A mistake in a block's first line should not hide those inside the block."""
    with_mistake = Expr("local", (), t.TRUTH, node.span, Var("mistake", t.TRUTH))
    try:
        return scope.typed(node, t.TRUTH)
    except RulesError as error:
        scope.report(error)
        return with_mistake


@checks_statement(s.Assign)
def _assign(scope: Scope, node: s.Assign) -> list[Statement]:
    lets: list[Let] = []

    def assign(target: Expr) -> list[Statement]:
        value = scope.value(node.value, target.type)
        if node.operator != "=":
            target = zones.pinned(target, lets)
            value = combined(node.operator[0], target, value, node.span)
        return [Assign(target, stored(value, target.data.type, node.value.span), span=node.span)]

    if isinstance(node.target, s.Each):
        return zones.over_all(zones.each_store(scope, node.target, s.Variable), node.span, assign)
    if isinstance(node.target, s.Name) and not zones.is_known(scope, node.target.text):
        known = [name for name, each in scope.world.rules.components.items() if isinstance(each, s.Variable)]
        hint = did_you_mean(node.target.text, known) or "declare it in `components:`, or name a value with `let`"
        raise scope.world.unknown("variable", node.target, known, hint)
    target = scope.value(node.target)
    if is_zone(target):
        raise mistake("a zone is not given a value", node.target.span, "pieces get there by `move` or `deal`")
    is_named = isinstance(node.target, s.Name) and node.target.text in {*scope.locals, *scope.world.rules.terms}
    if target.op != "read" or not isinstance(target.data, Variable) or target.data.own or is_named:
        hint = "only a variable from `components:` can"
        if isinstance(node.target, s.Field):
            hints = {"score": "write `award POINTS to PLAYER for LINE`", "eliminated": "write `eliminate PLAYER`"}
            hint = hints.get(node.target.name.text, "a piece's state is changed with `set NAME of ZONE to VALUE`")
        raise mistake(f"`{node.target.span.text}` cannot be changed", node.target.span, hint)
    made = assign(target)
    return [*lets, *made]


@checks_statement(s.If)
def _if(scope: Scope, node: s.If) -> Iterator[Statement]:
    yield If(_condition(scope, node.condition), scope.block(node.body), scope.block(node.otherwise), span=node.span)


@checks_statement(s.ForEach)
def _for_each(scope: Scope, node: s.ForEach) -> Iterator[Statement]:
    first = s.ForClause(node.name, node.source, span=node.span)
    try:
        source = query(scope, s.Query(node.name, (first, *node.clauses), span=node.span)) if node.clauses else None
        source = scope.settled(source or as_list(scope.value(node.source)))
    except RulesError as error:
        scope.report(error)
        scope.binding(node.name, None).block(node.body)
        return
    inner, var = scope.with_var(node.name, list_type(source).item)
    if var.type is not t.NO_ITEM:
        yield For(var, source, inner.block(node.body), span=node.span)


@checks_statement(s.Repeat)
def _repeat(scope: Scope, node: s.Repeat) -> Iterator[Statement]:
    condition = _condition(scope, node.condition)
    going_on = condition if node.word == "while" else negated(condition, condition.span)
    yield While(going_on, scope.block(node.body), span=node.span)


@checks_statement(s.RepeatTimes)
def _repeat_times(scope: Scope, node: s.RepeatTimes) -> Iterator[Statement]:
    body = scope.block(node.body)
    times, type = as_number(scope.value(node.times))
    passes = make("range", [number(1), times], t.List(t.NUMBER, max(0, type.high), True), node.span)
    yield For(Var("pass", t.NUMBER), passes, body, span=node.span)


def _only_in_flow(scope: Scope, node: s.Node, what: str) -> None:
    if scope.part != "the flow":
        raise mistake(f"{what} belongs in `flow:`, and this is in {scope.part}", node.span)


@checks_statement(s.Phase)
def _phase(scope: Scope, node: s.Phase) -> Iterator[Statement]:
    _only_in_flow(scope, node, "a phase")
    if node.name.text in SCOPES:
        raise mistake(f"a phase cannot be called `{node.name.text}`", node.name.span, "`end` could not tell them apart")
    scope.world.phase_docs[node.name.text] = node.doc
    yield Phase(node.name.text, scope.block(node.body), span=node.span)


@checks_statement(s.Turns)
def _turns(scope: Scope, node: s.Turns) -> Iterator[Statement]:
    _only_in_flow(scope, node, "`take turns`")
    if scope.in_turn:
        raise mistake("turns cannot be taken inside a turn", node.span, "use `for` and `as PLAYER`")
    me = Var("me", scope.world.player)
    inner = evolve(scope, me=local(me), in_turn=True)
    until = _condition(inner, node.until) if node.until else NO
    body = inner.block(node.body)
    yield Turns(
        me,
        scope.typed(node.first, me.type) if node.first else const(me.type, 0),
        until,
        body,
        bool(node.once),
        span=node.span,
    )


@checks_statement(s.As)
def _as(scope: Scope, node: s.As) -> list[Statement]:
    lets: list[Let] = []
    player = shared(scope.typed(node.player, scope.world.player), "me", lets, node.span)
    return [*lets, *scope.acting(player).block(node.body)]


def _offered(scope: Scope, node: s.Choose) -> tuple[str, ...]:
    if scope.part in ("the setup", "a shortage"):
        hint = "put it in `flow:`" if scope.part == "the setup" else "it runs in the middle of a move"
        raise mistake(f"nobody can choose in {scope.part}", node.span, hint)
    actions = tuple(dict.fromkeys(action for name in node.names for action in actions_called(scope.world, name)))
    if not actions:
        raise already_reported() if scope.world.unread else mistake("this offers no action", node.span)
    return actions


@checks_statement(s.Choose)
def _choose(scope: Scope, node: s.Choose) -> Iterator[Statement]:
    yield Choose(_offered(scope, node), scope.player(node.span), span=node.span)


@checks_statement(s.Together)
def _together(scope: Scope, node: s.Together) -> Iterator[Statement]:
    world, choice = scope.world, node.body[0]
    if any(isinstance(line, s.Broken) for line in node.body):
        raise already_reported()
    if len(node.body) > 1 or not isinstance(choice, s.Choose):
        raise mistake("`together` holds one `choose`, and nothing else", node.body[-1].span)
    seat = Var("seat", world.player)
    everyone = names.every(world.players)
    if node.players:
        named = without_repeats(as_players(scope.value(node.players, world.player), world.player))
        chosen = make("member", [local(seat), scope.certain(named, "who chooses")], t.TRUTH)
    else:
        chosen = negated(own(world.own.eliminated, node.span, local(seat)), node.span)
    players = collect("list", loop(seat, everyone, where(chosen, yielding(local(seat)))), everyone.type, node.span)
    yield Choose(_offered(scope, choice), players, together=True, span=choice.span)


@checks_statement(s.Require)
def _require(scope: Scope, node: s.Require) -> Iterator[Statement]:
    reason = scope.value(node.reason) if node.reason else None
    yield Require(scope.typed(node.condition, t.TRUTH), reason, span=node.span)


@checks_statement(s.Say)
def _say(scope: Scope, node: s.Say) -> Iterator[Statement]:
    yield Effect("tell", (), (scope.certain(scope.value(node.message), "a message"),), "say", span=node.span)


@checks_statement(s.End)
def _end(scope: Scope, node: s.End) -> Iterator[Statement]:
    world = scope.world
    if scope.part in ("the setup", "a shortage"):
        raise mistake(f"nothing can be ended in {scope.part}", node.span)
    known = scope_names(world)
    if node.scope.text not in known:
        raise world.unknown("phase", node.scope, known)
    if node.winners:
        if node.scope.text != "game":
            raise mistake("only the game is won", node.winners.span, "write `end game won by ...`")
        winners = as_players(scope.value(node.winners, world.player), world.player)
        yield Assign(own(world.own.winners, node.span), winners, span=node.span)
    yield End(node.scope.text, span=node.span)


@checks_statement(s.Cancel)
def _cancel(scope: Scope, node: s.Cancel) -> Iterator[Statement]:
    if scope.cancels is None:
        raise mistake("there is nothing to cancel here", node.span, "`cancel` belongs in a `before` trigger")
    yield tell("order", node.span, "That is cancelled.")
    yield Cancel(scope.cancels, span=node.span)


@checks_statement(s.DoEffect)
def _do_effect(scope: Scope, node: s.DoEffect) -> Iterator[Statement]:
    if scope.part in ("the setup", "a shortage"):
        raise mistake(f"an effect cannot be done in {scope.part}", node.span)
    piece = present(scope.value(node.piece, t.NO_ITEM))
    if not isinstance(piece.type, t.Piece):
        raise mismatch(piece, "a piece")
    yield DoEffect(piece, scope.player(node.span), span=node.span)


@checks_statement(s.RunStep)
def _run_step(scope: Scope, node: s.RunStep) -> list[Statement]:
    world, name = scope.world, node.name
    step = world.rules.terms.get(name.text)
    if not isinstance(step, s.Step):
        if step or name.text in world.rules.actions:
            hint = "its value is not used" if step else f"to offer it, write `choose {name.text}`"
            raise mistake(f"`{name.text}` is {'a term' if step else 'an action'}, not a step", name.span, hint)
        steps = [key for key, each in world.rules.terms.items() if isinstance(each, s.Step)]
        raise world.unknown("step", name, [*steps, "cancel"])
    world.refer(name, "step", step.name.span, doc=step.doc)
    lets: list[Let] = []
    inner = names.called(scope, name, step, node.arguments, lets)
    head, body = split_head(inner.block(step.body))
    return [*lets, *head, *(body if name.text in world.rules.actions else with_reactions(inner, name.text, body))]
