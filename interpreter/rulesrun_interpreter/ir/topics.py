"""What a `Note` can be about. Each says which values the note carries."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from rulesrun_dsl.model.expressions import Message
from rulesrun_dsl.model.statements import News
from rulesrun_dsl.model.stores import Variable


class Topic:
    """None of them changes a zone."""

    __slots__ = ()


@frozen(eq=False)
class MoveMade(Topic):
    """The seat and the move. A choice made `together` is first `chose`, and later `revealed`."""

    stage: Literal["played", "chose", "revealed"]


@frozen(eq=False)
class TurnBegins(Topic):
    """The seat."""


@frozen(eq=False)
class PhaseBegins(Topic):
    """No values."""

    name: str


@frozen(eq=False)
class VariableSet(Topic):
    """The owner's index, and the new value."""

    variable: Variable


@frozen(eq=False)
class Announcement(Topic):
    """The record of the message's values."""

    news: News
    wording: Message


@frozen(eq=False)
class PointsAwarded(Topic):
    """The seat and the points."""

    line: str


@frozen(eq=False)
class TriggerRuns(Topic):
    """No values."""

    name: str


@frozen(eq=False)
class EffectRuns(Topic):
    """The seat that it runs for."""

    face: str


@frozen(eq=False)
class LineRuns(Topic):
    """No values."""


@frozen(eq=False)
class BranchTaken(Topic):
    """No values."""

    holds: bool


AnyTopic = (
    MoveMade
    | TurnBegins
    | PhaseBegins
    | VariableSet
    | Announcement
    | PointsAwarded
    | TriggerRuns
    | EffectRuns
    | LineRuns
    | BranchTaken
)
