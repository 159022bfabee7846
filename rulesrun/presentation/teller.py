"""The sentences told so far, and whose move they are about."""

from __future__ import annotations

from typing import Any

from rulesrun.presentation.ink import Ink
from rulesrun.presentation.phrases import Phrases
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.story import Sentence
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.text.words import ZoneName


class Teller:
    """While the last sentence `is_open`, more clauses may join it. `explained` is a trigger that has had its `say`."""

    def __init__(self, sight: Sight) -> None:
        self.sight, self.look, self.phrase = sight, sight.look, Phrases(sight.look)
        self.sentences: list[Sentence] = []
        self.arrivals: dict[ZoneName, Event] = {}
        self.begin(None)

    def begin(self, actor: int | None, move: Event | None = None) -> None:
        self.actor, self.move = actor, move
        self.is_open = self.is_listing = False
        self.explained: str | None = None
        self.own_words: str | None = None

    @property
    def named(self) -> list[Any]:
        """What the move itself names."""
        return [] if self.move is None else [self.move.name, *(self.move.arguments or {}).values()]

    def say(self, line: Ink, *, is_said: bool = False) -> None:
        self.sentences.append(Sentence([], [line], is_aside=self.is_listing, is_said=is_said))
        self.is_open = False

    def does(self, seat: int, clause: Ink) -> None:
        if seat == self.actor and clause.text == self.own_words:
            # The move's `told` has said just this.
            self.own_words = None
        elif self.is_open and self.sentences[-1].seats == [seat]:
            self.sentences[-1].clauses.append(clause)
        else:
            self.sentences.append(Sentence([seat], [clause], is_aside=self.is_listing))
        self.is_open = True
