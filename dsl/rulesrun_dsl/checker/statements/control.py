"""Statements that steer: conditions, loops, phases, turns, decisions and steps."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.actions import SCOPES, scope_names
from rulesrun_dsl.checker.expressions.calls import actions_called
from rulesrun_dsl.checker.expressions.queries import query
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.checker.statements.turn_order import tell_order
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import negated
from rulesrun_dsl.model.builders.conversions import (
    as_list,
    as_number,
    as_players,
    without_repeats,
)
from rulesrun_dsl.model.builders.locals import shared
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.builders.seating import every
from rulesrun_dsl.model.builders.stores import read_variable
from rulesrun_dsl.model.expressions import (
    NO,
    Collect,
    Collector,
    Expr,
    Loop,
    Message,
    Var,
    const,
    list_type,
    local,
    number,
)
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import (
    Assign,
    Cancel,
    Choose,
    End,
    For,
    If,
    Let,
    News,
    Phase,
    Require,
    Statement,
    Tell,
    Turns,
    While,
)
from rulesrun_dsl.wording import marked


def _condition(scope: Scope, node: s.Node) -> Expr:
    """A mistake in a block's first line should not hide those inside the block."""
    with_mistake = local(Var("mistake", t.TRUTH), node.span)
    try:
        return scope.typed(node, t.TRUTH)
    except RulesError as error:
        scope.report(error)
        return with_mistake


def check_if(scope: Scope, node: s.If) -> Iterator[Statement]:
    yield If(_condition(scope, node.condition), scope.block(node.body), scope.block(node.otherwise), span=node.span)


def check_for_each(scope: Scope, node: s.ForEach) -> Iterator[Statement]:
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


def check_repeat(scope: Scope, node: s.Repeat) -> Iterator[Statement]:
    condition = _condition(scope, node.condition)
    going_on = condition if node.word == "while" else negated(condition, condition.span)
    yield While(going_on, scope.block(node.body), span=node.span)


def check_repeat_times(scope: Scope, node: s.RepeatTimes) -> Iterator[Statement]:
    body = scope.block(node.body)
    times, type = as_number(scope.value(node.times))
    passes = make(Op.RANGE, [number(1), times], t.List(t.NUMBER, max(0, type.high), True), node.span)
    yield For(Var("pass", t.NUMBER), passes, body, span=node.span)


def _only_in_flow(scope: Scope, node: s.Node, what: str) -> None:
    if scope.region is not Region.FLOW:
        raise mistake(f"{what} belongs in `flow:`, and this is in {scope.whereabouts}", node.span)


def check_phase(scope: Scope, node: s.Phase) -> Iterator[Statement]:
    _only_in_flow(scope, node, "a phase")
    if node.name.text in SCOPES:
        raise mistake(f"a phase cannot be called `{node.name.text}`", node.name.span, "`end` could not tell them apart")
    scope.context.symbols.phase_docs[node.name.text] = node.doc
    yield Phase(node.name.text, scope.block(node.body), span=node.span)


def check_turns(scope: Scope, node: s.Turns) -> Iterator[Statement]:
    _only_in_flow(scope, node, "`take turns`")
    if scope.in_turn:
        raise mistake("turns cannot be taken inside a turn", node.span, "use `for` and `as PLAYER`")
    me = Var("me", scope.context.player)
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


def check_as(scope: Scope, node: s.As) -> list[Statement]:
    lets: list[Let] = []
    player = shared(scope.typed(node.player, scope.context.player), "me", lets, node.span)
    return [*lets, *scope.acting(player).block(node.body)]


def refuse_deciding(scope: Scope, node: s.Node) -> None:
    if scope.region.runs_through:
        hint = "put it in `flow:`" if scope.region is Region.SETUP else "it runs in the middle of a move"
        raise mistake(f"nobody can choose in {scope.whereabouts}", node.span, hint)


def _offered(scope: Scope, node: s.Choose) -> tuple[str, ...]:
    refuse_deciding(scope, node)
    actions = tuple(dict.fromkeys(action for name in node.names for action in actions_called(scope.context, name)))
    if not actions:
        raise already_reported() if scope.context.reporter.unread else mistake("this offers no action", node.span)
    return actions


def check_choose(scope: Scope, node: s.Choose) -> Iterator[Statement]:
    yield Choose(_offered(scope, node), scope.player(node.span), span=node.span)


def check_together(scope: Scope, node: s.Together) -> Iterator[Statement]:
    context, choice = scope.context, node.body[0]
    if any(isinstance(line, s.Broken) for line in node.body):
        raise already_reported()
    if len(node.body) > 1 or not isinstance(choice, s.Choose):
        raise mistake("`together` holds one `choose`, and nothing else", node.body[-1].span)
    seat = Var("seat", context.player)
    everyone = every(context.symbols.players)
    if node.players:
        named = without_repeats(as_players(scope.value(node.players, context.player), context.player))
        chosen = make(Op.MEMBER, [local(seat), scope.certain(named, "who chooses")], t.TRUTH)
    else:
        chosen = negated(read_variable(context.symbols.own.eliminated, node.span, local(seat)), node.span)
    players = Collect(
        Collector.LIST, Loop(seat, everyone, where(chosen, yielding(local(seat)))), everyone.type, node.span
    )
    yield Choose(_offered(scope, choice), players, together=True, span=choice.span)


def check_require(scope: Scope, node: s.Require) -> Iterator[Statement]:
    reason = scope.value(node.reason) if node.reason else None
    yield Require(scope.typed(node.condition, t.TRUTH), reason, span=node.span)


def check_say(scope: Scope, node: s.Say) -> Iterator[Statement]:
    said = scope.certain(scope.value(node.message), "a message")
    assert isinstance(said, Message)
    yield Tell(News.SAY, said, span=node.span)


def check_end(scope: Scope, node: s.End) -> Iterator[Statement]:
    context = scope.context
    if scope.region.runs_through and scope.region is not Region.AT_ONCE:
        raise mistake(f"nothing can be ended in {scope.whereabouts}", node.span)
    known = scope_names(context)
    if node.scope.text not in known:
        raise context.reporter.unknown("phase", node.scope, known)
    if node.winners:
        if node.scope.text != "game":
            raise mistake("only the game is won", node.winners.span, "write `end game won by ...`")
        winners = as_players(scope.value(node.winners, context.player), context.player)
        yield Assign(read_variable(context.symbols.own.winners, node.span), winners, span=node.span)
    yield End(node.scope.text, span=node.span)


def check_cancel(scope: Scope, node: s.Cancel) -> Iterator[Statement]:
    if scope.cancels is None:
        raise mistake("there is nothing to cancel here", node.span, "`cancel` belongs in a `before` trigger")
    yield tell_order(node.span, marked("That is cancelled."))
    yield Cancel(scope.cancels, span=node.span)
