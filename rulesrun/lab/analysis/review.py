"""All that a review has learnt of a game."""

from __future__ import annotations

from attrs import Factory, define, frozen

from rulesrun.lab.analysis.evidence import Result
from rulesrun.lab.analysis.matches import Match
from rulesrun.lab.analysis.worth import Thing


@frozen
class Charge:
    """A thing that fresh games show to be too strong or too weak beside its `peer`, or, with none, to dominate."""

    thing: Thing
    peer: Thing | None
    is_strong: bool


@define
class Review:
    """`surveys` has the plain games at each number of players. All the rest is at the first of them.

    `skill` is the usual bot against random play, and each match of the `ladder` is a budget against the one below.
    `refusals` say why the rules do not load for some numbers of players.
    """

    title: str
    surveys: list[Result]
    skill: Match | None = None
    ladder: list[Match] = Factory(list)
    things: list[Thing] = Factory(list)
    charges: list[Charge] = Factory(list)
    crashed_trial: Result | None = None
    refusals: dict[int, str] = Factory(dict)

    @property
    def main(self) -> Result:
        return self.surveys[0]

    @property
    def bot(self) -> str:
        return self.main.arm.bots[0]
