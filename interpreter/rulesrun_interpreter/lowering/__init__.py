"""Checked program to intermediate form: heads become listings, triggers are attached, the flow is cut into segments."""

from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.statements import Choose, MovePieces
from rulesrun_interpreter.ir.machine import Machine
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.lowering.flow import FlowLowering
from rulesrun_interpreter.lowering.heads import listing, payment
from rulesrun_interpreter.lowering.spill import spill_locals


def lower(program: Program, trace: bool = False) -> Unit:
    """With `trace`, each statement and each branch also notes that it ran."""
    sealed = {
        name for each in program.statements() if isinstance(each, Choose) and each.together for name in each.actions
    }
    head_values = {name: [let.var for let in payment(program.actions[name])[0]] for name in sealed}
    unit = Unit(program, Machine(program, head_values))
    for action in program.actions.values():
        # Each spend is added to all those before it.
        unit.grow(20 * sum(isinstance(each, MovePieces) for each in action.head) ** 2, action.span)
    flow = FlowLowering(unit, trace)
    flow.lower()
    spill_locals(unit, flow.segmenter.flow_segments, flow.turn_players)
    for case, (name, action) in enumerate(program.actions.items()):
        unit.listings[name] = listing(action, unit.machine.move, case)
    return unit
