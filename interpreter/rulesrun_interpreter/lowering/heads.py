"""An action's head gives its list of moves, the reason for a refusal, and the start of its effect."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from attrs import evolve, frozen

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import is_none, negated, truth_of
from rulesrun_dsl.model.builders.conversions import as_bag, in_64_bits
from rulesrun_dsl.model.builders.locals import pinned, shared
from rulesrun_dsl.model.builders.numbers import arithmetic
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.builders.records import one_of, stock_message
from rulesrun_dsl.model.expressions import (
    NONE,
    YES,
    Apply,
    Bind,
    Expr,
    Local,
    Loop,
    Message,
    Read,
    Some,
    Var,
    const,
    local,
    number,
)
from rulesrun_dsl.model.failure import may_fail
from rulesrun_dsl.model.folding import folded, make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Action
from rulesrun_dsl.model.statements import (
    Answer,
    Assign,
    Block,
    If,
    Let,
    MovePieces,
    Parameter,
    Pay,
    Require,
    Statement,
    Take,
    walk,
)
from rulesrun_dsl.model.values import Value
from rulesrun_dsl.source import Span
from rulesrun_dsl.wording import marked
from rulesrun_interpreter.ir.unit import Listing


@frozen
class Guard:
    condition: Expr
    reason: Expr


Step = Parameter | Let | Guard

# By whether the variable is the player's own, and whether some of it must be kept.
_TOO_LITTLE = {
    (True, False): marked("that takes {cost} {zone}, and you have {spare}"),
    (True, True): marked("that takes {cost} {zone}, and you have {spare} to spare"),
    (False, False): marked("that takes {cost} {zone}, and there is {spare}"),
    (False, True): marked("that takes {cost} {zone}, and there is {spare} to spare"),
}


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


def payment(action: Action | Answer) -> tuple[list[Let], list[Statement]]:
    """What the effect takes from the head: values read before anything moves, and then the spends."""
    lets, spends, amounts = list[Let](), list[Statement](), list[Let]()
    for statement, applies in _flattened(action.head, YES):
        if isinstance(statement, Let):
            lets.append(statement)
        elif isinstance(statement, Pay | MovePieces):
            own: list[Let] = []
            spend = _read_beforehand(statement, own)
            amounts += [_only_if(applies, each) for each in own]
            spends.append(spend if applies is YES else If(applies, (spend,)))
    needed = {var for each in walk((*spends, *action.body)) for expr in each.expressions() for var in expr.free}
    # An `after` trigger may want these.
    needed |= {each.defaulted for each in action.parameters if each.defaulted}
    kept: list[Let] = []
    for let in reversed(lets + amounts):
        if let.var in needed:
            kept.insert(0, let)
            needed |= let.value.free
    return kept, spends


def _read_beforehand(spend: Pay | MovePieces, lets: list[Let]) -> Statement:
    if isinstance(spend, Pay):
        return Assign(spend.target, spend.value, span=spend.span)
    source, target = (pinned(end, lets) for end in (spend.source, spend.target))
    amount = shared(spend.amount, "cost", lets, spend.span)
    return evolve(spend, amount=amount, source=source, target=target, reason=None)


def _flattened(head: Block, applies: Expr) -> Iterator[tuple[Statement, Expr]]:
    """Each `let` and guard, with the condition of the `if`s around it. That only names locals."""
    for statement in head:
        if isinstance(statement, Let):
            yield _only_if(applies, statement), applies
        elif isinstance(statement, If):
            taken = Var("taken", t.TRUTH)
            yield Let(taken, truth_of(Op.AND, applies, statement.condition)), applies
            yield from _flattened(statement.body, local(taken))
            yield from _flattened(statement.otherwise, truth_of(Op.AND, applies, negated(local(taken))))
        else:
            yield statement, applies


def _only_if(applies: Expr, let: Let) -> Let:
    """In a branch that is not taken, a value is not worked out."""
    return evolve(let, value=_or_else(applies, let.value, t.any_value(let.value.type)))


def _or_else(applies: Expr, value: Expr, otherwise: Value) -> Expr:
    other = const(value.type, otherwise)
    type = t.join(value.type, other.type) if isinstance(value.type, t.Number) else None
    return value if applies is YES else Apply(Op.IF, (applies, value, other), type or value.type)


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
        yield Guard(
            truth_of(Op.OR, parameter.when, absent),
            stock_message(marked("this takes no {name}: leave it out"), name=name),
        )
        named = make(Op.NOT, [truth_of(Op.AND, parameter.when, absent)], t.TRUTH)
        yield Guard(named, stock_message(marked("name the {name} as well"), name=name))
    choices = parameter.domain
    found = truth_of(Op.MEMBER, value, choices)
    if choices.op is Op.RANGE:
        # A range of choices may be longer than any list.
        low, high = choices.args
        present = Some(value, "a number", t.NUMBER, parameter.var.span) if parameter.when else value
        found = make(Op.AND, [truth_of(Op.AT_MOST, low, present), truth_of(Op.AT_MOST, present, high)], t.TRUTH)
    default = stock_message(marked("{value} cannot be the {name}"), value=value, name=name)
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
            unmet = marked("{value} does not meet the condition `{rule}`")
            default = stock_message(unmet, value=local(parameter.var), rule=parameter.where.span.text)
            place(Guard(holds, parameter.reason or default))
    for step in _head_steps(action.head):
        place(step)
    return [step for level in levels for step in level]


def _head_steps(head: Block) -> Iterator[Let | Guard]:
    spent: list[_Spent] = []
    for statement, applies in _flattened(head, YES):
        if isinstance(statement, Let):
            yield statement
            continue
        if isinstance(statement, Require):
            reason = statement.reason or stock_message(
                marked("this needs `{rule}`"), rule=statement.condition.span.text
            )
            guard = Guard(statement.condition, reason)
        elif isinstance(statement, MovePieces):
            bag = t.Bag(t.Piece(tuple(statement.source.zone.family.types)))
            spent.append(_Spent(statement.source, as_bag(statement.amount, bag), applies))
            guard = _has_pieces(statement, bag, _shares(spent))
        elif isinstance(statement, Pay) and statement.cost:
            spent.append(_Spent(statement.target, statement.cost, applies))
            guard = _has_enough(statement, _shares(spent))
        else:
            continue
        yield evolve(guard, condition=truth_of(Op.OR, make(Op.NOT, [applies], t.TRUTH), guard.condition))


@frozen
class _Spent:
    source: Read
    cost: Expr
    applies: Expr


def _shares(spent: list[_Spent]) -> list[Expr]:
    """The cost of the last spend, and what each earlier one takes from the same zone or variable."""
    *earlier, last = spent
    shares = [last.cost]
    for other in earlier:
        if other.source.store is last.source.store:
            index, other_index = last.source.index, other.source.index
            same = YES if index.key() == other_index.key() else truth_of(Op.EQUAL, index, other_index)
            shares.append(_or_else(truth_of(Op.AND, other.applies, same), other.cost, 0))
    return shares


def _is_mine(source: Read) -> bool:
    return isinstance(source.index, Local) and source.index.var.name == "me"


def _all_of(bags: list[Expr], type: t.Type, span: Span) -> Expr:
    return reduce(lambda total, bag: make(Op.BAG_ADD, [total, bag], type, span), bags)


def _lack(cost: Expr, held: Expr, source: Read, type: t.Type) -> Expr:
    if _is_mine(source):
        text = marked("that takes {cost}, and you lack {lacking}")
    else:
        text = marked("that takes {cost}, and {zone} lacks {lacking}")
    return stock_message(text, cost=cost, lacking=make(Op.LACKING, [cost, held], type), zone=source.store.name)


def _has_pieces(spend: MovePieces, bag: t.Bag, shares: list[Expr]) -> Guard:
    source = spend.source
    held, cost, is_blank = as_bag(source), _all_of(shares, bag, spend.span), source.zone.is_box and bag.family.has_state
    cost = make(Op.BLANKED, [cost], bag) if is_blank else cost
    reason = spend.reason or _lack(cost, held, source, bag)
    if len(shares) == 1 and not is_blank and spend.how is Take.PIECE:
        return Guard(truth_of(Op.HAS, held, spend.amount), reason)
    return Guard(truth_of(Op.WITHIN, cost, held), reason)


def _has_enough(spend: Pay, shares: list[Expr]) -> Guard:
    held, type = spend.target, spend.target.type
    if not isinstance(type, t.Number):
        cost = _all_of(shares, type, spend.span)
        return Guard(truth_of(Op.WITHIN, cost, held), spend.reason or _lack(cost, held, held, type))
    cost = reduce(lambda total, share: in_64_bits(arithmetic("+", total, share, spend.span)), shares)
    spare = arithmetic("-", held, number(max(0, type.low)))
    text = _TOO_LITTLE[_is_mine(held), type.low > 0]
    reason = spend.reason or stock_message(text, cost=cost, spare=spare, zone=held.variable.name.replace("_", " "))
    return Guard(truth_of(Op.AT_MOST, cost, spare), reason)
