"""Which actions and effects can lead to which others, and the cycles among them that are not allowed."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import Label, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import HEADS, Expr
from rulesrun_dsl.model.program import Action, CardEffect, Program
from rulesrun_dsl.model.statements import Block, Choose, DoEffect, expressions_in, last_steps, walk

_Node = TypeVar("_Node", bound=Hashable)


def effects_of(program: Program, statement: DoEffect) -> list[CardEffect]:
    """The effects that a `do effect` may run."""
    piece = statement.piece
    assert isinstance(piece.type, t.Piece)
    return [
        effect
        for effect in program.effects
        if effect.piece_type in piece.type.types
        and (not piece.is_const or piece.data in effect.piece_type.all_states(effect.piece_type.piece(effect.face)))
    ]


def called_by(program: Program, block: Block) -> Iterator[Action | CardEffect]:
    for statement in walk(block):
        if isinstance(statement, Choose):
            yield from (program.actions[name] for name in statement.actions)
        elif isinstance(statement, DoEffect):
            yield from effects_of(program, statement)


def reached(starts: Iterable[_Node], onward: Callable[[_Node], Iterable[_Node]]) -> list[_Node]:
    order = list(dict.fromkeys(starts))
    seen = set(order)
    for node in order:
        for other in onward(node):
            if other not in seen:
                seen.add(other)
                order.append(other)
    return order


def may_choose(program: Program, block: Block) -> bool:
    """Whether the block, or an effect that it does, holds a `choose`. Triggers are not followed."""
    blocks = [block, *(each.body for each in reached(called_by(program, block), lambda c: called_by(program, c.body)))]
    return any(isinstance(statement, Choose) for each in blocks for statement in walk(each))


def head_expressions(action: Action) -> Iterator[Expr]:
    for parameter in action.parameters:
        yield from filter(None, (parameter.domain, parameter.where, parameter.when, parameter.reason))
    for statement in walk(action.head):
        yield from expressions_in(statement)


def asked_by(action: Action) -> list[Expr]:
    """Each `can` in an action's head."""
    return [
        each for expr in head_expressions(action) if HEADS in expr.reads for each in expr.walk() if each.op == "can"
    ]


def refuse_cycles(program: Program, depth_declared: bool) -> None:
    actions = program.actions
    asks = {name: asked_by(action) for name, action in actions.items()}
    offers = {
        name: [other for each in walk(action.body) if isinstance(each, Choose) for other in each.actions]
        for name, action in actions.items()
    }
    try:
        TopologicalSorter({name: [can.data for can in cans] for name, cans in asks.items()}).prepare()
    except CycleError as error:
        cycle = set(error.args[1])
        name, can = next((name, can) for name in actions if name in cycle for can in asks[name] if can.data in cycle)
        raise mistake(f"whether `{name}` is legal depends on itself", can.span) from None
    for name, action in actions.items():
        last = set(last_steps(action.body))
        for statement in walk(action.body):
            if (
                isinstance(statement, Choose)
                and statement not in last
                and name in reached(statement.actions, offers.__getitem__)
            ):
                hint = "a `choose` that can come back to its own action must be the action's last step"
                raise mistake(f"this can lead to `{name}` again before `{name}` is finished", statement.span, hint)
    weights: dict[str, int] = {}

    def weight(name: str, depth: int) -> int:
        """The size of a head, with those that it asks about written out."""
        if name not in weights and depth <= limits.NESTING:
            own = sum(expr.size for expr in head_expressions(actions[name]))
            weights[name] = own + sum(weight(can.data, depth + 1) for can in asks[name])
        if depth > limits.NESTING or (asks[name] and weights[name] > limits.CODE_SIZE // 10):
            most = f"{limits.CODE_SIZE // 10:,} parts, or {limits.NESTING} deep"
            raise mistake(
                f"with each `can` written out, this action's head passes the limit of {most}", actions[name].span
            )
        return weights[name]

    for name in actions:
        weight(name, 0)
    for effect in program.effects:
        inner = reached(called_by(program, effect.body), lambda each: called_by(program, each.body))
        if not depth_declared and any(isinstance(each, CardEffect) for each in inner):
            hint = "say how far that may go, with `effects nest 3 deep` in `components:`"
            raise mistake("this effect can do another effect", effect.span, hint)
    for statement in (each for block in program.blocks() for each in walk(block)):
        if isinstance(statement, Choose) and statement.together:
            for name in statement.actions:
                if may_choose(program, actions[name].body):
                    here = [Label(actions[name].span, "this holds a `choose`")]
                    raise mistake(
                        f"`{name}` is chosen together, so it cannot lead to another choice", statement.span, others=here
                    )
