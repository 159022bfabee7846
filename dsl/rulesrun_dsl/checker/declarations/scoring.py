"""Scoring lines, awards, and who wins."""

from __future__ import annotations

from functools import reduce

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins.numbers import arithmetic, position_of
from rulesrun_dsl.checker.context import World
from rulesrun_dsl.checker.expressions.queries import sort_key
from rulesrun_dsl.checker.scope import Scope, checks_statement, shared, under
from rulesrun_dsl.checker.statements.turn_order import for_each_player, own, tell
from rulesrun_dsl.diagnostics import Label, RulesError, mistake
from rulesrun_dsl.merging import variants
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_players, convert, in_64_bits, mismatch, stored
from rulesrun_dsl.model.expressions import Expr, Var, local, number
from rulesrun_dsl.model.program import ScoreLine, Scoring
from rulesrun_dsl.model.statements import Assign, Let, Statement
from rulesrun_dsl.model.stores import Variable
from rulesrun_dsl.source import Span


def _lines(world: World) -> dict[str, s.ScoreLine]:
    return {name: node for name, node in world.rules.scoring.items() if isinstance(node, s.ScoreLine)}


def _line_called(world: World, name: s.Name) -> s.ScoreLine:
    line = _lines(world).get(name.text)
    if line is None:
        raise world.unknown("scoring line", name, _lines(world))
    world.refer(name, "scoring line", line.name.span, t.NUMBER, line.doc)
    return line


def _awards(world: World, line: s.ScoreLine) -> Variable:
    name = line.name.text
    if name not in world.awards:
        world.awards[name] = Variable(name, t.NUMBER, 0, True, owners=world.each_player, span=line.span)
    return world.awards[name]


def score_of(scope: Scope, player: Expr, name: s.Name | None, span: Span) -> Expr:
    """`player.score`, or one line of it."""
    lets: list[Let] = []
    player = shared(player, "player", lets, span)
    lines = [_line_called(scope.world, name)] if name else list(_lines(scope.world).values())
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
        return own(_awards(scope.world, line), span, scope.me)
    return scope.certain(in_64_bits(scope.typed(line.value, t.NUMBER)), "a score")


@checks_statement(s.Award)
def _award(scope: Scope, node: s.Award) -> list[Statement]:
    line, span = _line_called(scope.world, node.line), node.span
    if line.value is not None:
        hint = "declare a line with `awarded NAME`"
        raise mistake(
            f"`{line.name.text}` is worked out, not awarded", node.line.span, hint, [Label(line.span, "here")]
        )
    lets: list[Let] = []
    amount = shared(scope.typed(node.amount, t.NUMBER), "points", lets, span)

    def award(player: Expr) -> list[Statement]:
        points = own(_awards(scope.world, line), span, player)
        told = tell("award", span, player, amount, line.name.text)
        return [Assign(points, stored(arithmetic("+", points, amount, span), t.NUMBER), span=span), told]

    return [*lets, *for_each_player(scope, node.players, award)]


def check_scoring(world: World) -> Scoring:
    me, declared = Var("me", world.player), world.rules.scoring
    scope = Scope(world, "the scoring", local(me))
    lines, measures = [], {}
    for name, node in declared.items():
        with world.going_on():
            if isinstance(node, s.ScoreLine):
                value = _value(scope.entering(s.Name(f"score.{name}")), node, node.span)
                lines.append(ScoreLine(name, value, node.value is None, node.span, node.doc))
            elif isinstance(node, s.Measure):
                value = scope.certain(scope.value(node.value), "a measure")
                measures[name] = position_of(value) if value.type is t.TRUTH else convert(value, t.NUMBER)
    if len(lines) > limits.INLINED_NESTING:
        raise mistake(f"there are more scoring lines than the limit of {limits.INLINED_NESTING}", lines[-1].span)
    order = winners = team = estimate = None
    tie_breaks: tuple[Expr, ...] = ()
    with world.going_on():
        result = declared.get(variants.RESULT)
        if isinstance(result, s.Ranking):
            order = result.word
            tie_breaks = tuple(scope.certain(sort_key(scope, key), "a tie-break") for key in result.tie_breaks)
        elif isinstance(result, s.WonBy):
            named = Scope(world, "who wins").value(result.winners, world.player)
            winners = scope.certain(as_players(named, world.player), "who wins")
    with world.going_on():
        if isinstance(teams := declared.get(variants.TEAMS), s.Teams):
            team = scope.certain(scope.value(teams.team), "a team")
            if isinstance(t.definite(team.type), t.Bag | t.List):
                raise mismatch(team, "one value that team-mates share")
    with world.going_on():
        if isinstance(guess := declared.get(variants.ESTIMATE), s.Estimate):
            estimate = scope.certain(scope.typed(guess.value, t.NUMBER), "an estimate")
    return Scoring(
        me, tuple(lines), order, tie_breaks, winners, team, variants.ZERO_SUM in declared, measures, estimate
    )
