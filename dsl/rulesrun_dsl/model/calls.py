"""Which actions and effects can lead to which others."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Const, Expr
from rulesrun_dsl.model.program import Action, CardEffect, Program
from rulesrun_dsl.model.statements import Ask, Block, Choose, DoEffect, expressions_of_head, walk

_Node = TypeVar("_Node", bound=Hashable)


def effects_of(program: Program, statement: DoEffect) -> list[CardEffect]:
    """The effects that a `do effect` may run."""
    piece = statement.piece
    assert isinstance(piece.type, t.Piece)
    return [
        effect
        for effect in program.effects
        if effect.piece_type in piece.type.types
        and (
            not isinstance(piece, Const)
            or piece.value in effect.piece_type.all_states(effect.piece_type.piece(effect.face))
        )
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
    """Whether the block, or an effect that it does, holds a `choose` or an `ask`. Triggers are not followed."""
    blocks = [block, *(each.body for each in reached(called_by(program, block), lambda c: called_by(program, c.body)))]
    return any(isinstance(statement, Choose | Ask) for each in blocks for statement in walk(each))


def head_expressions(action: Action) -> Iterator[Expr]:
    return iter(expressions_of_head(action.parameters, action.head))
