"""`ask`: a question, and options that are offered on the spot."""

from __future__ import annotations

from functools import partial

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.actions import check_move
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.checker.statements.control import refuse_deciding
from rulesrun_dsl.diagnostics import Label, RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.locals import replaced
from rulesrun_dsl.model.expressions import CHANCE, YES, Expr, Local, Message, Var, const, local
from rulesrun_dsl.model.program import Action
from rulesrun_dsl.model.statements import Answer, Ask, Let, Parameter, Statements


def check_ask(scope: Scope, node: s.Ask) -> Statements:
    player, mover, question = who_and_what(scope, node)
    answers = dict[str, Answer]()
    for option in node.body:
        try:
            if not isinstance(option, s.Action):
                raise (
                    already_reported()
                    if isinstance(option, s.Broken)
                    else mistake("this is not an option", option.span)
                )
            if option.name.text in answers:
                raise mistake(f"`{option.name.text}` is offered twice here", option.name.span)
            answer = Answer(option.name.text, *check_move(scope, option, local(mover)), option.name.span)
            note_the_move(scope, option, answer)
            answers[answer.name] = answer.with_head(partial(of_the_mover, player, mover))
        except RulesError as error:
            scope.report(error)
    return [Let(mover, player), Ask(mover, question, tuple(answers.values()), span=node.span)]


def who_and_what(scope: Scope, node: s.Ask | s.AskForPieces) -> tuple[Expr, Var, Message]:
    """The player who is asked, a local for them, and the question."""
    refuse_deciding(scope, node)
    player = scope.typed(node.player, scope.context.player) if node.player else scope.player(node.span)
    question = scope.certain(scope.value(node.question), "a question")
    assert isinstance(question, Message)
    return player, Var("asked", scope.context.player, node.span), question


def of_the_mover(player: Expr, mover: Var, value: Expr) -> Expr:
    """With the player who is asked named as such, so that it is plain which zones they see."""
    if isinstance(player, Local) or CHANCE in player.reads:
        return value
    key = player.key()

    def as_mover(expr: Expr) -> Expr | None:
        is_player = expr.size == player.size and expr.key() == key and not expr.is_const
        return local(mover) if is_player else None

    return replaced(value, as_mover)


def note_the_move(scope: Scope, node: s.Action, answer: Answer) -> None:
    """Options of one name are one move to players, triggers and the lab, and so must take the same arguments."""
    rules, asked, name = scope.context.rules, scope.context.symbols.asked, answer.name
    if name in rules.actions or name in rules.groups:
        hint = f"give the option a name of its own, or offer the action with `choose {name}`"
        raise mistake(f"`{name}` is an action already", node.name.span, hint)
    first = asked.get(name)
    parameters = [_joined(each, each) for each in answer.parameters]
    if first:
        parameters = [_joined(one, other) for one, other in zip(first.parameters, answer.parameters, strict=False)]
        if len(first.parameters) != len(answer.parameters) or None in parameters:
            others = [Label(first.span, "it is also offered here")] if first.span != answer.span else []
            raise mistake(
                f"the option `{name}` must take the same arguments wherever it is offered",
                node.name.span,
                others=others,
            )
    span, doc = (first.span, first.doc or node.doc) if first else (answer.span, node.doc)
    me = Var("me", scope.context.player)
    asked[name] = Action(name, me, tuple(filter(None, parameters)), (), (), None, span, doc, is_asked=True)


def _joined(one: Parameter, other: Parameter) -> Parameter | None:
    """An argument that takes the values of both, if they are alike."""
    is_alike = type(t.definite(one.var.type)) is type(t.definite(other.var.type))
    typed, named = t.join(one.var.type, other.var.type), t.join(one.named.type, other.named.type)
    if not (is_alike and typed and named) or (one.var.name, one.secret) != (other.var.name, other.secret):
        return None
    name, span, when = other.var.name, other.var.span, YES if isinstance(typed, t.Maybe) else None
    defaulted = Var(name, named, span) if one.defaulted or other.defaulted else None
    return Parameter(
        Var(name, typed, span), const(t.List(t.definite(typed)), ()), None, when, None, one.secret, defaulted
    )
