"""A scene: all that one seat sees, has been told and is asked at one moment. It holds no state, so it cannot leak."""

from __future__ import annotations

from attrs import frozen

from rulesrun.presentation.choices import Action, Choice
from rulesrun.presentation.ink import Ink
from rulesrun.presentation.table import Table


@frozen
class ScoreLine:
    """`points` has a number for each seat, or None where it is still a secret."""

    heading: Ink
    points: tuple[int | None, ...]


@frozen
class Scores:
    """`totals` are the lines at its foot."""

    players: tuple[Ink, ...]
    lines: tuple[ScoreLine, ...]
    totals: tuple[ScoreLine, ...]


@frozen
class Told:
    """A line of the story, about these `seats`. With `scores`, it is the heading of that table: a round has ended.

    One that `stands_alone` is a run of moves, such as a trick, and should keep a line to itself.
    """

    text: Ink
    seats: tuple[int, ...] = ()
    scores: Scores | None = None
    stands_alone: bool = False


@frozen
class Question:
    """`lead` says whose move it is. `asked` has what the rules ask, and last, how far a pick has got."""

    lead: Ink
    asked: tuple[Ink, ...]
    actions: tuple[Action, ...]
    is_a_pick: bool = False

    @property
    def choices(self) -> list[Choice]:
        """A tree for each action that can be chosen."""
        return [action.choice for action in self.actions if action.offers]


@frozen
class Ending:
    """`notes` are for whoever shows the scene to add."""

    text: Ink
    winners: tuple[int, ...]
    notes: tuple[Ink, ...] = ()


@frozen
class Scene:
    """`seat` is PUBLIC for an onlooker, and None for one who sees all. Only the seat to move has a `question`.

    `tight_table` is the table under short names, if that was asked for. `scores` is None in a game with no points.
    """

    seat: int | None
    to_move: int | None
    decisions: int
    table: Table
    story: tuple[Told, ...]
    scores: Scores | None = None
    question: Question | None = None
    ending: Ending | None = None
    tight_table: Table | None = None
