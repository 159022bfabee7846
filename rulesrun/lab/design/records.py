"""What is remembered of one simulated game."""

from __future__ import annotations

from attrs import Factory, define

FINISHED, STOPPED, CRASHED = "finished", "stopped", "crashed"


@define
class Record:
    """Plain data. Lists are by seat, and those about the result are empty unless the game finished.

    `sharing` is the number of sides that share the win. `moves` is kept only for a game that did not finish, and
    `fault` says what ended it: its `place` in a file tells one fault from another.

    `uses` has three lists for each action or face that a legal move used: the decisions at which some move did, at
    which all did, and at which the chosen one did. `course` has the scores as play went on, if they decide who wins.
    """

    number: int
    seed: int
    bots: list[str]
    ending: str = FINISHED
    decisions: int = 0
    choices: int = 0
    lead_changes: int = 0
    offered: dict[str, int] = Factory(dict)
    taken: dict[str, list[int]] = Factory(dict)
    ran: dict[str, int] = Factory(dict)
    fired: dict[str, int] = Factory(dict)
    gained: dict[str, list[int]] = Factory(dict)
    scores: list[int] = Factory(list)
    winners: list[int] = Factory(list)
    sharing: int = 1
    tie_broken: bool = False
    margin: int | None = None
    lines: dict[str, list[int]] = Factory(dict)
    measures: dict[str, list[int]] = Factory(dict)
    fault: str = ""
    place: str = ""
    moves: list[str] = Factory(list)
    turns: list[int] = Factory(list)
    uses: dict[str, list[list[int]]] = Factory(dict)
    effects: dict[str, list[int]] = Factory(dict)
    course: list[list[int]] = Factory(list)

    @property
    def finished(self) -> bool:
        return self.ending == FINISHED
