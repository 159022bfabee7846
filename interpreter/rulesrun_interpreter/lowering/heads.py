"""An action's head gives its list of moves, the reason for a refusal, and the start of its effect."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve, frozen

from rulesrun_dsl.checker.scope import shared
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_bag, loop, where, yielding
from rulesrun_dsl.model.evaluator import make, may_fail
from rulesrun_dsl.model.expressions import NONE, YES, Expr, Var, const, local, number
from rulesrun_dsl.model.program import Action, Parameter
from rulesrun_dsl.model.statements import Block, If, Let, Move, Require, expressions_in, walk
from rulesrun_interpreter.ir.statements import Listing


@frozen
class Guard:
    condition: Expr
    reason: Expr


Step = Parameter | Let | Guard


def message(*parts: str | Expr) -> Expr:
    values = tuple(part for part in parts if isinstance(part, Expr))
    return Expr("message", values, t.INTERNAL, data=tuple(part if isinstance(part, str) else None for part in parts))


def listing(action: Action, action_number: int) -> Listing:
    arguments = [local(parameter.var) for parameter in action.parameters]
    clause = yielding(make("tuple", [number(action_number), *arguments], t.INTERNAL))
    for step in reversed(_steps(action)):
        if isinstance(step, Parameter):
            clause = loop(step.var, _choices(step), clause)
        elif isinstance(step, Guard):
            clause = where(step.condition, clause)
        elif step.var in clause.free:
            clause = Expr("let", (step.value, clause), t.INTERNAL, step.span, step.var)
    return Listing(action.me, clause, action.span)


def refusal(action: Action) -> tuple[Expr, list[Expr]]:
    """Of `me` and the arguments: none if the move is legal, else a reason's place in the list, and its values."""
    reasons: list[Expr] = []

    def refused(reason: Expr) -> Expr:
        if reason.op == "if":
            return reason.with_args(reason.args[0], refused(reason.args[1]), refused(reason.args[2]))
        reasons.append(reason)
        return Expr("tuple", (number(len(reasons) - 1), reason), t.INTERNAL)

    result = NONE
    for step in reversed(_steps(action)):
        if isinstance(step, Let):
            if step.var in result.free:
                result = Expr("let", (step.value, result), t.INTERNAL, step.span, step.var)
            continue
        for guard in reversed(list(_argument_guards(step))) if isinstance(step, Parameter) else [step]:
            result = Expr("if", (guard.condition, result, refused(guard.reason)), t.INTERNAL)
    return result, reasons


def payment(action: Action) -> tuple[list[Let], list[Move]]:
    """What the effect takes from the head: values read before anything moves, and then the spends."""
    lets = [statement for statement in action.head if isinstance(statement, Let)]
    spends = [statement for statement in action.head if isinstance(statement, Move)]
    for position, spend in enumerate(spends):
        ends = [end.with_args(shared(end.args[0], "owner", lets, end.span)) for end in (spend.source, spend.target)]
        amount = shared(spend.amount, "cost", lets, spend.span)
        spends[position] = evolve(spend, amount=amount, source=ends[0], target=ends[1], reason=None)
    needed = {var for each in walk((*spends, *action.body)) for expr in expressions_in(each) for var in expr.free}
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
    return make("if", [parameter.when, parameter.domain, const(type, (None,))], type, parameter.domain.span)


def _argument_guards(parameter: Parameter) -> Iterator[Guard]:
    value, name = local(parameter.var), parameter.var.name
    absent = make("is_none", [value], t.TRUTH)
    if parameter.when:
        yield Guard(make("or", [parameter.when, absent], t.TRUTH), message(f"this takes no {name}: leave it out"))
        named = make("not", [make("and", [parameter.when, absent], t.TRUTH)], t.TRUTH)
        yield Guard(named, message(f"name the {name} as well"))
    choices = parameter.domain
    found = make("member", [value, choices], t.TRUTH)
    named_choices: list[str | Expr] = [choices]
    if choices.op == "range":
        # A range of choices may be longer than any list.
        low, high = choices.args
        present = make("some", [value], t.NUMBER, parameter.var.span, "a number") if parameter.when else value
        found = make("and", [make("le", [low, present], t.TRUTH), make("le", [present, high], t.TRUTH)], t.TRUTH)
        named_choices = [low, " to ", high]
    default = message(value, f" cannot be the {name}; the choices are ", *named_choices)
    # The reason after a `where` is about that condition, and may be untrue of something that is no choice at all.
    reason = (None if parameter.where else parameter.reason) or default
    yield Guard(make("or", [absent, found], t.TRUTH) if parameter.when else found, reason)


def _steps(action: Action) -> list[Step]:
    """Arguments and guards in the order of testing: each guard as soon as the arguments that it mentions are known.

    What can raise an error keeps its place behind the guards written before it, which may be there to prevent that.
    """
    levels: list[list[Step]] = [[]]
    level_of: dict[Var, int] = {}
    protected = 0

    def place(step: Let | Guard) -> None:
        nonlocal protected
        exprs = [step.value] if isinstance(step, Let) else [step.condition, step.reason]
        level = max((level_of.get(var, 0) for expr in exprs for var in expr.free), default=0)
        if any(map(may_fail, exprs)):
            level = max(level, protected)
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
                holds = make("or", [make("is_none", [local(parameter.var)], t.TRUTH), holds], t.TRUTH)
            default = message(local(parameter.var), f" does not meet the condition `{parameter.where.span.text}`")
            place(Guard(holds, parameter.reason or default))
    for step in _head_steps(action.head, YES, []):
        place(step)
    return [step for level in levels for step in level]


def _head_steps(head: Block, applies: Expr, spent: list[Move]) -> Iterator[Let | Guard]:
    """`applies` is the condition of the `if`s around these statements."""
    exempt = make("not", [applies], t.TRUTH)
    for statement in head:
        if isinstance(statement, Let):
            value = statement.value
            unused = const(value.type, t.any_value(value.type))
            yield evolve(statement, value=value if applies is YES else Expr("if", (applies, value, unused), value.type))
        elif isinstance(statement, Require):
            reason = statement.reason or message(f"this needs `{statement.condition.span.text}`")
            yield Guard(make("or", [exempt, statement.condition], t.TRUTH), reason)
        elif isinstance(statement, If):
            taken = Var("taken", t.TRUTH)
            yield Let(taken, make("and", [applies, statement.condition], t.TRUTH))
            yield from _head_steps(statement.body, local(taken), spent)
            not_taken = make("and", [applies, make("not", [local(taken)], t.TRUTH)], t.TRUTH)
            yield from _head_steps(statement.otherwise, not_taken, spent)
        elif isinstance(statement, Move):
            yield _affordable(statement, spent)
            spent.append(statement)


def _affordable(spend: Move, earlier: list[Move]) -> Guard:
    source = spend.source
    bag = t.Bag(t.Piece(tuple(source.data.family.types)))
    held, cost = as_bag(source), as_bag(spend.amount, bag)
    alone = True
    for other in earlier:
        if other.source.data is source.data:
            index, other_index = source.args[0], other.source.args[0]
            same = YES if index.key() == other_index.key() else make("eq", [index, other_index], t.TRUTH)
            also = make("if", [same, as_bag(other.amount, bag), const(bag, 0)], bag)
            cost, alone = make("bag_add", [cost, also], bag, spend.span), False
    if source.data.is_box and source.data.family.has_state:
        cost, alone = make("blanked", [cost], bag), False
    is_mine = source.args[0].op == "local" and source.args[0].data.name == "me"
    short = make("lacking", [cost, held], bag)
    lacks = ", and you lack " if is_mine else f", and {source.data.name} lacks "
    reason = spend.reason or message("that takes ", cost, lacks, short)
    if alone and spend.how == "piece":
        return Guard(make("has", [held, spend.amount], t.TRUTH), reason)
    return Guard(make("within", [cost, held], t.TRUTH), reason)
