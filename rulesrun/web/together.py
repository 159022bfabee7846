"""The interpreter asks for choices made `together` in seat order. At a served table they are all asked at once."""

from __future__ import annotations

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_interpreter.play.state import State


def askings(state: State) -> dict[int, State]:
    """Each seat that has a choice to make now, and the state in which it is asked.

    Until the last has chosen, a choice is only noted and changes nothing for the others. So any move can stand in for
    those that come earlier.
    """
    found: dict[int, State] = {}
    while state.to_move is not None and state.to_move not in found:
        found[state.to_move] = state
        if not state.is_simultaneous:
            break
        state = state.copy()
        try:
            state.apply(state.moves()[0])
        except RulesError:
            break
        if any(event.kind == "revealed" for event in state.events(None, 1)):
            break
    return found
