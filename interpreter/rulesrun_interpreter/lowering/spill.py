"""A local that is used in another segment than its own gets a slot: stored where it is bound, loaded where used."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Var, local
from rulesrun_dsl.model.statements import Assign, Block, For, Let, Statement, blocks_in, expressions_in, with_blocks
from rulesrun_dsl.model.stores import Variable
from rulesrun_interpreter.ir.statements import Segment, Transfer, Unit, read, system


def keep_locals(unit: Unit, flow_segments: set[Segment], turn_players: set[Var]) -> None:
    needs = {segment: sorted_vars(free_in(segment.body, set(segment.parameters))) for segment in unit.segments}
    slots: dict[Var, Variable] = dict.fromkeys(turn_players, unit.program.own.turn)
    for segment, needed in needs.items():
        for var in needed:
            if var not in slots:
                # An example may start in the middle of the flow, where a local from further out was never bound.
                slots[var] = system(var.name, t.any_value(var.type), var.type)
                (unit.flow_frames if segment in flow_segments else unit.inner_frames).append(slots[var])

    def store(var: Var | None) -> list[Statement]:
        return [Assign(read(slots[var]), local(var))] if var in slots and var not in turn_players else []

    def storing(block: Block) -> Block:
        made: list[Statement] = []
        for statement in block:
            made += [with_blocks(statement, storing), *store(_bound_by(statement))]
        return tuple(made)

    for segment, needed in needs.items():
        loads = [Let(var, read(slots[var]).retyped(var.type)) for var in needed]
        segment.body = (*loads, *(each for var in segment.parameters for each in store(var)), *storing(segment.body))


def sorted_vars(variables: set[Var]) -> list[Var]:
    """In an order that does not depend on where objects lie in memory."""
    return sorted(variables, key=lambda var: var.serial)


def free_in(block: Block, bound: set[Var]) -> set[Var]:
    free: set[Var] = set()
    bound = set(bound)
    for statement in block:
        for expr in expressions_in(statement):
            free |= expr.free - bound
        for inner in blocks_in(statement):
            free |= free_in(inner, bound | {statement.var} if isinstance(statement, For) else bound)
        if var := _bound_by(statement):
            bound.add(var)
    return free


def _bound_by(statement: Statement) -> Var | None:
    return (
        statement.var if isinstance(statement, Let) else statement.result if isinstance(statement, Transfer) else None
    )
