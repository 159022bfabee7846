"""An action's head gives its list of moves, the reason for a refusal, and the start of its effect."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve, frozen

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import is_none, truth_of
from rulesrun_dsl.model.builders.conversions import as_bag
from rulesrun_dsl.model.builders.locals import pinned, shared
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.builders.records import message, one_of
from rulesrun_dsl.model.expressions import (
    NONE,
    YES,
    Apply,
    Bind,
    Expr,
    Local,
    Loop,
    Message,
    Some,
    Var,
    const,
    local,
)
from rulesrun_dsl.model.failure import may_fail
from rulesrun_dsl.model.folding import folded, make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Action
from rulesrun_dsl.model.statements import Block, If, Let, MovePieces, Parameter, Require, Take, walk
from rulesrun_interpreter.ir.unit import Listing


@frozen
class Guard:
    condition: Expr
    reason: Expr


Step = Parameter | Let | Guard


def listing(action: Action, move: t.OneOf, case: int) -> Listing:
    made = folded(one_of(move, case, [local(parameter.var) for parameter in action.parameters]))
    early, in_place = _steps(action), _steps(action, fails_in_place=True)
    is_same = [type(step) for step in early] == [type(step) for step in in_place]
    return Listing(
        action.name, action.me, _clause(early, made), None if is_same else _clause(in_place, made), action.span
    )


def _clause(steps: list[Step], move: Expr) -> Expr:
    clause = yielding(move)
    for step in reversed(steps):
        if isinstance(step, Parameter):
            clause = Loop(step.var, _choices(step), clause)
        elif isinstance(step, Guard):
            clause = where(step.condition, clause)
        elif step.var in clause.free:
            clause = Bind(step.var, step.value, clause, t.CLAUSE, step.span)
    return clause


@frozen
class Reason:
    """`unlisted` is the position of the argument, if this is the stock reason for one that is not in its list."""

    wording: Message
    unlisted: int | None


def refusal(action: Action, fails_in_place: bool) -> tuple[Expr, list[Reason]]:
    """Of `me` and the arguments: none if the move is legal, else a reason's place in the list, and its values."""
    tests: list[Let | Guard] = []
    unlisted: dict[Expr, int] = {}
    for step in _steps(action, fails_in_place):
        if isinstance(step, Parameter):
            *presence, membership = _argument_guards(step)
            tests += [*presence, membership]
            if membership.reason is not step.reason:
                unlisted[membership.reason] = action.parameters.index(step)
        else:
            tests.append(step)
    reasons = [each for test in tests if isinstance(test, Guard) for each in _messages_in(test.reason)]
    cases = t.OneOf(tuple(t.Record(tuple(value.type for value in each.args)) for each in reasons))
    type, numbers = t.Maybe(cases), {reason: case for case, reason in enumerate(reasons)}

    def refused(reason: Expr) -> Expr:
        if isinstance(reason, Message):
            return one_of(cases, numbers[reason], reason.args)
        return Apply(Op.IF, (reason.args[0], refused(reason.args[1]), refused(reason.args[2])), cases)

    result: Expr = NONE
    for test in reversed(tests):
        if isinstance(test, Guard):
            result = Apply(Op.IF, (test.condition, result, refused(test.reason)), type)
        elif test.var in result.free:
            result = Bind(test.var, test.value, result, type, test.span)
    return result, [Reason(each, unlisted.get(each)) for each in reasons]


def _messages_in(reason: Expr) -> list[Message]:
    """A reason is a message, or a choice between reasons."""
    return [reason] if isinstance(reason, Message) else [*_messages_in(reason.args[1]), *_messages_in(reason.args[2])]


def payment(action: Action) -> tuple[list[Let], list[MovePieces]]:
    """What the effect takes from the head: values read before anything moves, and then the spends."""
    lets = [statement for statement in action.head if isinstance(statement, Let)]
    spends = [statement for statement in action.head if isinstance(statement, MovePieces)]
    for position, spend in enumerate(spends):
        ends = [pinned(end, lets) for end in (spend.source, spend.target)]
        amount = shared(spend.amount, "cost", lets, spend.span)
        spends[position] = evolve(spend, amount=amount, source=ends[0], target=ends[1], reason=None)
    needed = {var for each in walk((*spends, *action.body)) for expr in each.expressions() for var in expr.free}
    kept: list[Let] = []
    for let in reversed(lets):
        if let.var in needed:
            kept.insert(0, let)
            needed |= let.value.free
    return kept, spends


def _choices(parameter: Parameter) -> Expr:
    if parameter.when is None:
        return parameter.domain
    longest = parameter.domain.type.longest if isinstance(parameter.domain.type, t.List) else 1
    type = t.List(parameter.var.type, max(1, longest), True)
    return make(Op.IF, [parameter.when, parameter.domain, const(type, (None,))], type, parameter.domain.span)


def _argument_guards(parameter: Parameter) -> Iterator[Guard]:
    value, name = local(parameter.var), parameter.var.name
    absent = is_none(value)
    if parameter.when:
        yield Guard(truth_of(Op.OR, parameter.when, absent), message(f"this takes no {name}: leave it out"))
        named = make(Op.NOT, [truth_of(Op.AND, parameter.when, absent)], t.TRUTH)
        yield Guard(named, message(f"name the {name} as well"))
    choices = parameter.domain
    found = truth_of(Op.MEMBER, value, choices)
    if choices.op is Op.RANGE:
        # A range of choices may be longer than any list.
        low, high = choices.args
        present = Some(value, "a number", t.NUMBER, parameter.var.span) if parameter.when else value
        found = make(Op.AND, [truth_of(Op.AT_MOST, low, present), truth_of(Op.AT_MOST, present, high)], t.TRUTH)
    default = message(value, f" cannot be the {name}")
    # The reason after a `where` is about that condition, and may be untrue of something that is no choice at all.
    reason = (None if parameter.where else parameter.reason) or default
    yield Guard(truth_of(Op.OR, absent, found) if parameter.when else found, reason)


def _steps(action: Action, fails_in_place: bool = False) -> list[Step]:
    """Arguments and guards in the order of testing: each guard as soon as the arguments that it mentions are known.

    What can raise an error keeps its place behind the guards written before it, which may be there to prevent that.
    With `fails_in_place`, it also stays behind every argument written before it.
    """
    levels: list[list[Step]] = [[]]
    level_of: dict[Var, int] = {}
    protected = 0

    def place(step: Let | Guard) -> None:
        nonlocal protected
        exprs = [step.value] if isinstance(step, Let) else [step.condition, step.reason]
        level = max((level_of.get(var, 0) for expr in exprs for var in expr.free), default=0)
        if any(map(may_fail, exprs)):
            level = len(levels) - 1 if fails_in_place else max(level, protected)
        levels[level].append(step)
        if isinstance(step, Let):
            level_of[step.var] = level
        else:
            protected = max(protected, level)

    for parameter in action.parameters:
        level_of[parameter.var] = len(levels)
        levels.append([parameter])
        if parameter.where:
            holds = parameter.where
            if parameter.when:
                holds = truth_of(Op.OR, is_none(local(parameter.var)), holds)
            default = message(local(parameter.var), f" does not meet the condition `{parameter.where.span.text}`")
            place(Guard(holds, parameter.reason or default))
    for step in _head_steps(action.head, YES, []):
        place(step)
    return [step for level in levels for step in level]


def _head_steps(head: Block, applies: Expr, spent: list[MovePieces]) -> Iterator[Let | Guard]:
    """`applies` is the condition of the `if`s around these statements."""
    exempt = make(Op.NOT, [applies], t.TRUTH)
    for statement in head:
        if isinstance(statement, Let):
            value = statement.value
            unused = const(value.type, t.any_value(value.type))
            yield evolve(
                statement, value=value if applies is YES else Apply(Op.IF, (applies, value, unused), value.type)
            )
        elif isinstance(statement, Require):
            reason = statement.reason or message(f"this needs `{statement.condition.span.text}`")
            yield Guard(truth_of(Op.OR, exempt, statement.condition), reason)
        elif isinstance(statement, If):
            taken = Var("taken", t.TRUTH)
            yield Let(taken, truth_of(Op.AND, applies, statement.condition))
            yield from _head_steps(statement.body, local(taken), spent)
            not_taken = make(Op.AND, [applies, make(Op.NOT, [local(taken)], t.TRUTH)], t.TRUTH)
            yield from _head_steps(statement.otherwise, not_taken, spent)
        elif isinstance(statement, MovePieces):
            yield _affordable(statement, spent)
            spent.append(statement)


def _affordable(spend: MovePieces, earlier: list[MovePieces]) -> Guard:
    source = spend.source
    bag = t.Bag(t.Piece(tuple(source.zone.family.types)))
    held, cost = as_bag(source), as_bag(spend.amount, bag)
    alone = True
    for other in earlier:
        if other.source.zone is source.zone:
            index, other_index = source.index, other.source.index
            same = YES if index.key() == other_index.key() else truth_of(Op.EQUAL, index, other_index)
            also = make(Op.IF, [same, as_bag(other.amount, bag), const(bag, bag.family.pack([]))], bag)
            cost, alone = make(Op.BAG_ADD, [cost, also], bag, spend.span), False
    if source.zone.is_box and source.zone.family.has_state:
        cost, alone = make(Op.BLANKED, [cost], bag), False
    is_mine = isinstance(source.index, Local) and source.index.var.name == "me"
    short = make(Op.LACKING, [cost, held], bag)
    lacks = ", and you lack " if is_mine else f", and {source.zone.name} lacks "
    reason = spend.reason or message("that takes ", cost, lacks, short)
    if alone and spend.how is Take.PIECE:
        return Guard(truth_of(Op.HAS, held, spend.amount), reason)
    return Guard(truth_of(Op.WITHIN, cost, held), reason)
