"""Checked program to intermediate form: heads become listings, triggers are attached, the flow is cut into segments."""

from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.statements import Move
from rulesrun_interpreter.ir.statements import Unit
from rulesrun_interpreter.lowering.flow import lower_flow
from rulesrun_interpreter.lowering.heads import listing
from rulesrun_interpreter.lowering.segmenter import Cutter
from rulesrun_interpreter.lowering.spill import keep_locals


def lower(program: Program, trace: bool = False) -> Unit:
    """With `trace`, each statement and each branch also notes that it ran."""
    unit = Unit(program)
    for action in program.actions.values():
        # Each spend is added to all those before it.
        unit.grow(20 * sum(isinstance(each, Move) for each in action.head) ** 2, action.span)
    cutter = Cutter(unit, trace)
    lower_flow(cutter)
    keep_locals(unit, cutter.flow_segments, cutter.turn_players)
    unit.listings = {name: listing(action, number) for number, (name, action) in enumerate(program.actions.items())}
    return unit
