"""The parts of a rules file that a line can stand in, which decide what it may do."""

from __future__ import annotations

from enum import Enum
from typing import assert_never


class Region(Enum):
    """Each value is how a message speaks of it."""

    SETUP = "the setup"
    FLOW = "the flow"
    ACTION = "an action"
    EFFECT = "an effect"
    TRIGGER = "a trigger"
    PHASE_TRIGGER = "a phase's trigger"
    SHORTAGE = "a shortage"
    AT_ONCE = "a trigger that runs at once"
    CONDITION = "a trigger's condition"
    TERM = "a term"
    OPTION = "an option"
    PIECE = "a piece"
    ATTRIBUTE = "an attribute"
    BOARD_SIZE = "a board's size"
    FIRST_VALUE = "a variable's first value"
    VIEWERS = "who sees a zone"
    EFFECT_DEPTH = "the depth of effects"
    SCORING = "the scoring"
    WINNERS = "who wins"
    DISPLAY = "`display`"
    EXAMPLE = "an example"
    QUESTION = "a question"

    @property
    def runs_through(self) -> bool:
        """Whether it must run to its end: nobody can choose in it, and only a trigger's `end` leaves it."""
        match self:
            case Region.FLOW | Region.ACTION | Region.EFFECT | Region.TRIGGER | Region.PHASE_TRIGGER:
                return False
            case Region.SETUP | Region.SHORTAGE | Region.AT_ONCE:
                return True
            case (
                Region.TERM
                | Region.CONDITION
                | Region.OPTION
                | Region.PIECE
                | Region.ATTRIBUTE
                | Region.BOARD_SIZE
                | Region.FIRST_VALUE
                | Region.VIEWERS
                | Region.EFFECT_DEPTH
                | Region.SCORING
                | Region.WINNERS
                | Region.DISPLAY
                | Region.EXAMPLE
                | Region.QUESTION
            ):
                # These hold values, and no statements.
                return True
            case _:
                assert_never(self)
