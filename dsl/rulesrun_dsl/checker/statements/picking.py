"""`let NAME = ask ... from PIECES`: a bag that is picked piece by piece, as an `ask` in a loop."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.checker.statements.asking import note_the_move, of_the_mover, who_and_what
from rulesrun_dsl.diagnostics import Label, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import truth_of
from rulesrun_dsl.model.builders.conversions import as_bag, as_number
from rulesrun_dsl.model.builders.locals import pinned, shared
from rulesrun_dsl.model.builders.numbers import extreme
from rulesrun_dsl.model.builders.records import stock_message
from rulesrun_dsl.model.builders.stores import read_variable, size_of
from rulesrun_dsl.model.expressions import NONE, Expr, Var, VariableRead, ZoneRead, const, local, number
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.statements import (
    Answer,
    Ask,
    Assign,
    Cancel,
    Cancellable,
    For,
    Let,
    Parameter,
    Pick,
    Picking,
    Require,
    Show,
    Statements,
)
from rulesrun_dsl.model.stores import Variable, Zone
from rulesrun_dsl.wording import marked


def check_ask_for_pieces(scope: Scope, node: s.AskForPieces) -> tuple[Scope, Statements]:
    player, mover, question = who_and_what(scope, node)
    lets, span, label = [Let(mover, player)], node.span, object()
    source = of_the_mover(player, mover, scope.certain(scope.value(node.source), "a choice"))
    source = pinned(source, lets) if isinstance(source, ZoneRead) else source
    pool, count = scope.settled(as_bag(source)), _public_count(source)
    least, most = _sizes(scope, node, pool, count, lets)
    picking = Picking(_picked(scope, node, pool.type), pool, least, most, bool(node.secret))

    answers = [_one_more(node, picking, source)]
    if least is not most or count is None:
        answers.append(_enough(node, picking, label))
    for option, answer in zip(s.options_of(node), answers, strict=False):
        _refuse_triggers(scope, node, answer.name)
        note_the_move(scope, option, answer)

    longest = max(0, as_number(most)[1].high)
    turns = make(Op.RANGE, [number(1), most], t.List(t.NUMBER, longest, True), span)
    loop = For(Var("pick", t.NUMBER), turns, (Ask(mover, question, tuple(answers), picking=picking, span=span),))
    emptied = Assign(picking.picked, const(pool.type, t.any_value(pool.type)))
    inner, result = scope.with_var(node.name, pool.type)
    whole = Cancellable("picking pieces", label, (loop,))
    # It is emptied afterwards too, so that no secret stays behind in the state.
    return inner, [*lets, emptied, whole, Let(result, picking.picked, span=span), emptied]


def _picked(scope: Scope, node: s.AskForPieces, type: t.Type) -> VariableRead:
    variable = Variable(
        node.name.text, type, t.any_value(type), own=True, is_scratch=True, is_picked=True, span=node.name.span
    )
    scope.context.symbols.scratch.append(variable)
    return read_variable(variable, node.name.span)


def _public_count(source: Expr) -> Expr | None:
    """How many pieces there are to pick from, if everyone knows that."""
    if isinstance(source, ZoneRead):
        return None if source.zone.count_hidden else size_of(source, source.span)
    is_hidden = any(isinstance(each, Zone) and each.viewers is not None for each in source.reads)
    return None if is_hidden else size_of(as_bag(source), source.span)


def _sizes(scope: Scope, node: s.AskForPieces, pool: Expr, count: Expr | None, lets: list[Let]) -> tuple[Expr, Expr]:
    """The fewest and the most to pick: one and the same for an exact size. The most is never more than there are."""

    def size(written: s.Node) -> Expr:
        return scope.certain(scope.typed(written, t.NUMBER), "how many are picked")

    def kept(value: Expr) -> Expr:
        return shared(value, "how many", lets, node.span)

    all_of_them = count or number(as_number(size_of(pool, node.span))[1].high)
    match node.size:
        case None:
            return number(0), kept(all_of_them)
        case s.AtLeast(least):
            return kept(size(least)), kept(all_of_them)
        case s.Binary(least, "..", most):
            return kept(size(least)), kept(extreme(Op.SMALLER, size(most), all_of_them))
    exact = kept(extreme(Op.SMALLER, size(node.size), all_of_them))
    return exact, exact


def _left(picking: Picking) -> Expr:
    return make(Op.LACKING, [picking.pool, picking.picked], picking.pool.type, picking.pool.span)


def _one_more(node: s.AskForPieces, picking: Picking, source: Expr) -> Answer:
    picked, bag, span = picking.picked, picking.pool.type, node.move.span
    assert isinstance(bag, t.Bag)
    piece = Var("piece", bag.item, span)
    choices = make(Op.FACES, [_left(picking)], t.List(bag.item, len(bag.item.pieces), True), node.source.span)
    body: Statements = [Assign(picked, make(Op.BAG_ADD, [picked, as_bag(local(piece))], bag, span))]
    if isinstance(source, ZoneRead) and source.zone.viewers is not None and not picking.is_secret:
        # To pick a piece in the open proves that it is there.
        body.append(Show(source, Pick.BAG, picked, NONE, NONE, is_implied=True))
    return Answer(
        node.move.text, (Parameter(piece, choices, None, None, None, picking.is_secret),), (), tuple(body), span
    )


def _enough(node: s.AskForPieces, picking: Picking, label: object) -> Answer:
    span = node.move.span
    has_enough = truth_of(Op.AT_MOST, picking.least, size_of(picking.picked, span))
    has_all = truth_of(Op.EQUAL, size_of(_left(picking), span), number(0))
    guard = Require(
        truth_of(Op.OR, has_enough, has_all), stock_message(marked("pick at least {number}"), number=picking.least)
    )
    return Answer(s.ENOUGH, (), (guard,), (Cancel(label),), span)


def _refuse_triggers(scope: Scope, node: s.AskForPieces, move: str) -> None:
    """A trigger could take away what is being picked."""
    for trigger in scope.context.rules.triggers.values():
        if isinstance(trigger.event, s.Around) and s.Name(move) in trigger.event.names:
            title = f"`{move}` is only a part of picking several pieces, and no trigger can come between those"
            hint = "do it below the `let`, when they have all been picked"
            raise mistake(title, trigger.event.span, hint, others=[Label(node.move.span, "they are picked here")])
