"""What may run within one turn, and what may run twice."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import IntEnum, auto

from attrs import Factory, define

from rulesrun_dsl import limits
from rulesrun_dsl.model.calls import effects_of, reached
from rulesrun_dsl.model.expressions import Const
from rulesrun_dsl.model.program import Program, When
from rulesrun_dsl.model.statements import (
    Block,
    Choose,
    DoEffect,
    End,
    For,
    If,
    MovePieces,
    Statement,
    Turns,
    While,
    walk,
)


def blocks_of_turn(program: Program, turns: Turns) -> list[Block]:
    def onward(block: Block) -> Iterator[Block]:
        return (inner for each in walk(block) for way in _ways_through(program, each) for inner in way)

    return reached([*_around(program, When.START), turns.body, *_around(program, When.END)], onward)


def repeated_in_a_turn(program: Program, watched: set[Statement]) -> list[Statement]:
    """Those of the statements that may run in a turn in which one of them has run already."""
    search = _Search(program, watched)
    for turns in walk(program.flow):
        if isinstance(turns, Turns):
            search.is_seen_at_an_end = False
            search.known.clear()
            state = search.through([*_around(program, When.START), turns.body], _State.UNSEEN, 0)
            search.through(_around(program, When.END), _State.SEEN if search.is_seen_at_an_end else state, 0)
    return list(search.repeated)


def _around(program: Program, edge: When) -> list[Block]:
    return [each.body for each in program.triggers if (each.event, each.subject) == (edge, "turn")]


def _ways_through(program: Program, statement: Statement) -> list[list[Block]]:
    """What a statement leads to elsewhere in the rules: one of these ways is taken, and its blocks run in order."""

    def fired(event: When, subject: object) -> list[Block]:
        return [each.body for each in program.triggers if each.event is event and each.subject == subject]

    if isinstance(statement, Choose):
        return [[program.actions[name].body, *fired(When.AFTER, name)] for name in statement.actions]
    if isinstance(statement, DoEffect):
        return [[], *([effect.body] for effect in effects_of(program, statement))]
    if isinstance(statement, MovePieces):
        source, target = statement.source.zone, statement.target.zone
        return [[], [*fired(When.LEAVES, source), *fired(When.ENTERS, target), *fired(When.EMPTIES, source)]]
    return [[]]


class _State(IntEnum):
    """Where ways meet, the greater holds."""

    UNREACHED = auto()
    UNSEEN = auto()
    SEEN = auto()


@define
class _Search:
    program: Program
    watched: set[Statement]
    repeated: dict[Statement, None] = Factory(dict)
    known: dict[tuple[Block, _State], _State] = Factory(dict)
    is_seen_at_an_end: bool = False

    def through(self, blocks: Iterable[Block], state: _State, depth: int) -> _State:
        for block in blocks:
            key = block, state
            if key not in self.known:
                # A block that leads back to itself finds this.
                self.known[key] = state
                for statement in block if depth < limits.INLINED_NESTING else ():
                    if state is not _State.UNREACHED:
                        state = self._after(statement, state, depth + 1)
                self.known[key] = state
            state = self.known[key]
        return state

    def _after(self, statement: Statement, state: _State, depth: int) -> _State:
        if statement in self.watched:
            if state is _State.SEEN:
                self.repeated[statement] = None
            return _State.SEEN
        match statement:
            case End():
                self.is_seen_at_an_end |= state is _State.SEEN and statement.scope == "turn"
                return _State.UNREACHED
            case If(Const() as condition, body, otherwise):
                return self.through([body if condition.value else otherwise], state, depth)
            case If():
                return max(self.through([way], state, depth) for way in statement.blocks())
            case For(body=body) | While(body=body):
                once = self.through([body], state, depth)
                return max(state, once, self.through([body], once, depth))
        state = self.through(statement.blocks(), state, depth)
        return max(self.through(way, state, depth) for way in _ways_through(self.program, statement))
