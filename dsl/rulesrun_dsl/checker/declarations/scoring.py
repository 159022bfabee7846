"""Scoring lines, and who wins."""

from __future__ import annotations

from functools import reduce

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.merging import variants
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_players, convert, in_64_bits, mismatch
from rulesrun_dsl.model.builders.locals import shared, under
from rulesrun_dsl.model.builders.numbers import arithmetic, position_of
from rulesrun_dsl.model.builders.stores import read_variable
from rulesrun_dsl.model.expressions import Expr, Var, local, number
from rulesrun_dsl.model.program import Order, ScoreLine, Scoring
from rulesrun_dsl.model.statements import Let
from rulesrun_dsl.model.stores import Variable
from rulesrun_dsl.source import Span


def _lines(context: Context) -> dict[str, s.ScoreLine]:
    return {name: node for name, node in context.rules.scoring.items() if isinstance(node, s.ScoreLine)}


def line_called(context: Context, name: s.Name) -> s.ScoreLine:
    line = _lines(context).get(name.text)
    if line is None:
        raise context.reporter.unknown("scoring line", name, _lines(context))
    context.symbols.refer(name, "scoring line", line.name.span, t.NUMBER, line.doc)
    return line


def awards_of(context: Context, line: s.ScoreLine) -> Variable:
    name = line.name.text
    if name not in context.symbols.awards:
        context.symbols.awards[name] = Variable(
            name, t.NUMBER, 0, True, owners=context.symbols.each_player, span=line.span
        )
    return context.symbols.awards[name]


def score_of(scope: Scope, player: Expr, name: s.Name | None, span: Span) -> Expr:
    """`player.score`, or one line of it."""
    lets: list[Let] = []
    player = shared(player, "player", lets, span)
    lines = [line_called(scope.context, name)] if name else list(_lines(scope.context).values())
    values = []
    for line in lines:
        inner = scope.entering(s.Name(f"score.{line.name.text}", span=span)).acting(player)
        try:
            values.append(_value(inner, line, span))
        except RulesError as error:
            raise inner.located(error) from None
    return under(lets, reduce(lambda a, b: arithmetic("+", a, b, span), values[1:], values[0]) if values else number(0))


def _value(scope: Scope, line: s.ScoreLine, span: Span) -> Expr:
    if line.value is None:
        return read_variable(awards_of(scope.context, line), span, scope.me)
    return scope.certain(in_64_bits(scope.typed(line.value, t.NUMBER)), "a score")


def check_scoring(context: Context) -> Scoring:
    me, declared = Var("me", context.player), context.rules.scoring
    scope = Scope(context, Region.SCORING, local(me))
    lines, measures, truths = [], {}, []
    for name, node in declared.items():
        with context.reporter.going_on():
            if isinstance(node, s.ScoreLine):
                value = _value(scope.entering(s.Name(f"score.{name}")), node, node.span)
                lines.append(ScoreLine(name, value, node.value is None, node.span, node.doc))
            elif isinstance(node, s.Measure):
                value = scope.certain(scope.value(node.value), "a measure")
                measures[name] = position_of(value) if value.type is t.TRUTH else convert(value, t.NUMBER)
                truths += [name] * (value.type is t.TRUTH)
    if len(lines) > limits.INLINED_NESTING:
        raise mistake(f"there are more scoring lines than the limit of {limits.INLINED_NESTING}", lines[-1].span)
    order: Order | None = None
    winners = team = estimate = None
    tie_breaks: tuple[Expr, ...] = ()
    with context.reporter.going_on():
        result = declared.get(variants.RESULT)
        if isinstance(result, s.Ranking):
            order = Order(result.word)
            tie_breaks = tuple(scope.certain(scope.sort_key(key), "a tie-break") for key in result.tie_breaks)
        elif isinstance(result, s.WonBy):
            named = Scope(context, Region.WINNERS).value(result.winners, context.player)
            winners = scope.certain(as_players(named, context.player), "who wins")
    with context.reporter.going_on():
        if isinstance(teams := declared.get(variants.TEAMS), s.Teams):
            team = scope.certain(scope.value(teams.team), "a team")
            if isinstance(t.definite(team.type), t.Bag | t.List):
                raise mismatch(team, "one value that team-mates share")
    with context.reporter.going_on():
        if isinstance(guess := declared.get(variants.ESTIMATE), s.Estimate):
            estimate = scope.certain(scope.typed(guess.value, t.NUMBER), "an estimate")
    zero_sum = variants.ZERO_SUM in declared
    return Scoring(me, tuple(lines), order, tie_breaks, winners, team, zero_sum, measures, estimate, tuple(truths))
