"""Checked program to intermediate form: heads become listings, triggers are attached, the flow is cut into segments."""

from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.statements import Choose, is_spend, walk
from rulesrun_interpreter.ir.machine import Machine
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.lowering.flow import FlowLowering
from rulesrun_interpreter.lowering.growing import add_growing_segments
from rulesrun_interpreter.lowering.heads import listing, payment
from rulesrun_interpreter.lowering.spill import spill_locals


def lower(program: Program, trace: bool = False) -> Unit:
    """With `trace`, each statement and each branch also notes that it ran."""
    sealed = {
        name for each in program.statements() if isinstance(each, Choose) and each.together for name in each.actions
    }
    head_values = {name: [let.var for let in payment(program.actions[name])[0]] for name in sealed}
    unit = Unit(program, Machine(program, head_values), inner_frames=list(program.scratch))
    for action in program.actions.values():
        # Each spend is added to all those before it.
        unit.grow(20 * sum(map(is_spend, walk(action.head))) ** 2, action.span)
    add_growing_segments(unit)
    flow = FlowLowering(unit, trace)
    flow.lower()
    spill_locals(unit, flow.segmenter.flow_segments, flow.turn_players)
    cases = {name: case for case, name in enumerate(program.actions)}
    offered = {name: action for name, action in program.actions.items() if not action.is_asked}
    for decision in unit.decisions:
        offered |= zip(decision.listings, decision.answers.values(), strict=False)
    unit.listings = {key: listing(action, unit.machine.move, cases[action.name]) for key, action in offered.items()}
    return unit
