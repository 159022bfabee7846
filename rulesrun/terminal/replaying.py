"""Go through a saved game, as one seat saw it or openly."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve, frozen

from rulesrun.presentation.ink import DIM, Ink, ink
from rulesrun.saves import Save
from rulesrun.saves.save import FAULT
from rulesrun.terminal.match import Match
from rulesrun.terminal.scenes import Scene, Screen, scene_of
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.english import counted
from rulesrun_interpreter.game import Game

SHORTCUTS = {"right": "next", "left": "back", "home": "0", "end": "end", "q": "quit"}
_HINT = "Enter or → next · ← back · a move's number · end · q quits"


@frozen
class Replay:
    """`match` goes as far as the rules let it; `stop` is the refusal or the mistake that came next."""

    match: Match
    save: Save
    stop: RulesError | None

    @staticmethod
    def of(save: Save, game: Game) -> Replay:
        match, stop = Match.as_far_as_it_goes(game, save)
        return Replay(match, save, stop)

    @property
    def length(self) -> int:
        return self.match.state.decisions

    def scene(self, decisions: int, seat: int | None) -> Scene:
        since = decisions - 1 if decisions else None
        return scene_of(self.match, self.match.before(decisions), seat, since, offer=False)

    def stories(self, seat: int | None) -> Iterator[list[Ink]]:
        """Of the setup, and of each move."""
        return (list(self.scene(decisions, seat).story) for decisions in range(self.length + 1))

    def last_words(self) -> list[Ink]:
        if self.stop:
            failing = self.save.moves[self.length]
            return [
                ink(f"Move {self.length + 1}, `{failing[:80]}`, cannot be played: {self.stop.diagnostics[0].title}")
            ]
        if self.match.state.over:
            return []
        why = "It was kept for a fault, or for not ending." if self.save.status == FAULT else "The game is unfinished."
        return [
            ink(f"The save ends after {counted(self.length, 'move')}. {why}"),
            *(ink(f"Marked: {mark}.", DIM) for mark in self.save.marks),
        ]


def print_through(replay: Replay, seat: int | None, screen: Screen) -> None:
    margin = len(str(replay.length))
    for number, story in enumerate(replay.stories(seat)):
        labels = [f"{number or '':>{margin}}  ", *[" " * (margin + 2)] * len(story)]
        screen.answer([label + line for label, line in zip(labels, story, strict=False)])
    screen.show(evolve(replay.scene(replay.length, seat), story=()))
    screen.answer([] if replay.stop else replay.last_words())


def step_through(replay: Replay, seat: int | None, screen: Screen) -> None:
    at = 0
    while True:
        screen.show(replay.scene(at, seat))
        if at == replay.length:
            screen.answer(replay.last_words())
        try:
            line = screen.ask(f"{at} of {replay.length} > ", _HINT).strip().casefold()
        except EOFError:
            return
        steps = {"next": at + 1, "back": at - 1, "end": replay.length}
        wanted = next((to for word, to in steps.items() if word.startswith(line)), None)
        if (line and "quit".startswith(line)) or (not line and at == replay.length):
            return
        if line.isdecimal():
            wanted = int(line[:9])
        if wanted is None:
            screen.answer([ink("Type next, back, a move's number, end or quit.")])
        else:
            at = max(0, min(wanted, replay.length))
