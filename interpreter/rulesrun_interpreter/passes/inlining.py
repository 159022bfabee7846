"""Write a segment in where it is called or jumped to, if it is short or is used only there."""

from __future__ import annotations

from collections import Counter
from functools import partial

from rulesrun_dsl.model.calls import reached
from rulesrun_dsl.model.expressions import Address, known_int
from rulesrun_dsl.model.statements import Block, For, Let, Statement, While, walk
from rulesrun_interpreter.ir.statements import Call, Enter, Jump, Segment, parts_in, successors
from rulesrun_interpreter.ir.unit import Unit

_SHORT, _MOST_GROWTH, _DEEPEST = 60, 2_500, 8


def inline(unit: Unit) -> None:
    bodies = {segment: segment.body for segment in unit.segments}
    sizes = {segment: parts_in(body) for segment, body in bodies.items()}
    onward = {
        segment: [each for statement in walk(body) for each in successors(statement)]
        for segment, body in bodies.items()
    }
    # The ways in for examples do not count as uses: they are seldom taken.
    entries = {entry for key, entry in unit.entries.items() if key != (None, False)}
    uses = Counter(each for segment in reached(set(bodies) - entries, onward.__getitem__) for each in onward[segment])
    room = 0

    def expanded(block: Block, within: tuple[Segment, ...], looping: bool) -> Block:
        nonlocal room
        made: list[Statement] = []
        for statement in block:
            target = _sole_target(statement)
            if (
                target
                and target not in within
                and len(within) < _DEEPEST
                and not looping
                and sizes[target] <= (room if uses[target] == 1 else min(room, _SHORT))
            ):
                room -= sizes[target]
                made += map(Let, target.parameters, statement.arguments if isinstance(statement, Call | Enter) else ())
                made += expanded(bodies[target], (*within, target), looping)
            else:
                inside = looping or isinstance(statement, For | While)
                made.append(statement.with_blocks(partial(expanded, within=within, looping=inside)))
        return tuple(made)

    # Only a segment that something still leads to is worth the work.
    waiting = [unit.setup, unit.entries[None, False], *(decision.resume for decision in unit.decisions)]
    waiting += [
        unit.segments[each.segment]
        for body in bodies.values()
        for s in walk(body)
        for expr in s.expressions()
        for each in expr.walk()
        if isinstance(each, Address)
    ]
    # Short segments that lead to each other would else be written in at every way into them.
    done, left = set(), _MOST_GROWTH + sum(sizes.values())
    for segment in waiting:
        if segment not in done:
            done.add(segment)
            room = allowed = min(_MOST_GROWTH, left)
            segment.body = expanded(bodies[segment], (segment,), False)
            left -= allowed - room
            waiting += [each for statement in walk(segment.body) for each in successors(statement)]


def _sole_target(statement: Statement) -> Segment | None:
    if isinstance(statement, Enter):
        index = known_int(statement.index)
        return None if index is None else statement.segments[index]
    return statement.segment if isinstance(statement, Call | Jump) else None
