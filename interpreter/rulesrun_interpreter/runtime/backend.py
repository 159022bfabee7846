"""What a state needs of a back end. It knows nothing else of how the rules were compiled."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from rulesrun_dsl.model.expressions import Expr, Var
from rulesrun_interpreter.ir.statements import Segment
from rulesrun_interpreter.runtime.layout import RawMove, Slots
from rulesrun_interpreter.runtime.raw_events import Emit

# Given the slots, what to tell of each event, and a segment's arguments, it runs until play stops.
Runner = Callable[..., None]


Function = Callable[..., Any]


class Backend(Protocol):
    """One build of a lowered game, over the slots of its layout. A mistake in the rules is raised as RulesError."""

    @property
    def narrates(self) -> bool:
        """If not, it is given None in place of what to tell."""

    @property
    def listers(self) -> Mapping[int, Callable[[Slots], list[RawMove]]]:
        """By decision: the legal moves of the player to move."""

    @property
    def resumers(self) -> Mapping[int, Callable[[Slots, Emit, RawMove], None]]:
        """By decision: play a legal move, and go on to the next decision or the end."""

    @property
    def playout(self) -> Callable[[Slots, Sequence[int]], int]:
        """Play the move that each number picks, until the end or a decision with no move; and count those played."""

    def runner(self, segment: Segment) -> Runner: ...

    def function(self, parameters: Sequence[Var], expr: Expr) -> Function:
        """An expression that changes nothing, as a function of the slots and these parameters."""
