"""A local that is used in another segment than its own gets a slot: stored where it is bound, loaded where used."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.stores import read_variable
from rulesrun_dsl.model.expressions import Var, local
from rulesrun_dsl.model.statements import Assign, Block, Let, Statement
from rulesrun_dsl.model.stores import Variable
from rulesrun_interpreter.ir.machine import system
from rulesrun_interpreter.ir.statements import Segment, bound_by, free_in
from rulesrun_interpreter.ir.unit import Unit


def spill_locals(unit: Unit, flow_segments: set[Segment], turn_players: set[Var]) -> None:
    # In an order that does not depend on where objects lie in memory.
    needs = {
        segment: sorted(free_in(segment.body, set(segment.parameters)), key=lambda var: var.serial)
        for segment in unit.segments
    }
    slots: dict[Var, Variable] = dict.fromkeys(turn_players, unit.program.own.turn)
    for segment, needed in needs.items():
        for var in needed:
            if var not in slots:
                # An example may start in the middle of the flow, where a local from further out was never bound.
                slots[var] = system(var.name, var.type, t.any_value(var.type))
                (unit.flow_frames if segment in flow_segments else unit.inner_frames).append(slots[var])

    def store(var: Var | None) -> list[Statement]:
        return [Assign(read_variable(slots[var]), local(var))] if var in slots and var not in turn_players else []

    def storing(block: Block) -> Block:
        made: list[Statement] = []
        for statement in block:
            made += [statement.with_blocks(storing), *store(bound_by(statement))]
        return tuple(made)

    for segment, needed in needs.items():
        loads = [Let(var, read_variable(slots[var]).retyped(var.type)) for var in needed]
        segment.body = (*loads, *(each for var in segment.parameters for each in store(var)), *storing(segment.body))
