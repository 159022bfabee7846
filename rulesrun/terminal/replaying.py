"""Go through a saved game, as one seat saw it or openly."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve, frozen

from rulesrun.presentation.ink import BOLD, DIM, Ink, ink
from rulesrun.presentation.remarks import told_mark, told_note
from rulesrun.presentation.scene import Scene
from rulesrun.saves import Save
from rulesrun.saves.save import FAULT
from rulesrun.terminal.match import Match
from rulesrun.terminal.scenes import Screen, scene_of, story_at, told
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.wording import Language, marked, tr, trc, trn
from rulesrun_interpreter.game import Game

SHORTCUTS = {"right": "next", "left": "back", "home": "0", "end": "end", "q": "quit"}
_USUAL_WIDTH = 100
_HINT = marked("Enter or → next · ← back · a move's number · end · q quits")


@frozen
class Replay:
    """`match` goes as far as the rules let it; `stop` is the refusal or the mistake that came next."""

    match: Match
    save: Save
    stop: RulesError | None

    @staticmethod
    def of(save: Save, game: Game, language: Language | None = None) -> Replay:
        match, stop = Match.as_far_as_it_goes(game, save, language)
        return Replay(match, save, stop)

    @property
    def length(self) -> int:
        return self.match.state.decisions

    def scene(self, decisions: int, seat: int | None) -> Scene:
        since = decisions - 1 if decisions else None
        return scene_of(self.match, self.match.before(decisions), seat, since, offer=False)

    def stories(self, seat: int | None, width: int = _USUAL_WIDTH) -> Iterator[list[Ink]]:
        """Of the setup, and of each move."""
        for decisions in range(self.length + 1):
            story = story_at(self.match, self.match.before(decisions), seat, decisions - 1 if decisions else None)
            yield [*told(story, width), *self.notes(decisions)]

    def notes(self, decisions: int) -> list[Ink]:
        names, notes = self.match.look.names, self.match.save.notes
        return [ink(told_note(names[note.seat], note.text), BOLD) for note in notes if note.after == decisions]

    def last_words(self) -> list[Ink]:
        if self.stop:
            move, reason = self.save.moves[self.length][:80], self.stop.diagnostics[0].title
            text = marked("Move {number}, `{move}`, cannot be played: {reason}")
            return [ink(tr(text, number=self.length + 1, move=move, reason=reason))]
        if self.match.state.over:
            return []
        ends = trn("The save ends after {count:,} move.", "The save ends after {count:,} moves.", self.length)
        is_fault = self.save.status == FAULT
        why = tr("It was kept for a fault, or for not ending.") if is_fault else tr("The game is unfinished.")
        return [ink(f"{ends} {why}"), *(ink(told_mark(mark), DIM) for mark in self.save.marks)]


def print_through(replay: Replay, seat: int | None, screen: Screen) -> None:
    margin = len(str(replay.length))
    for number, story in enumerate(replay.stories(seat, screen.width - margin - 2)):
        labels = [f"{number or '':>{margin}}  ", *[" " * (margin + 2)] * len(story)]
        screen.answer([label + line for label, line in zip(labels, story, strict=False)])
    screen.show(evolve(replay.scene(replay.length, seat), story=()))
    screen.answer([] if replay.stop else replay.last_words())


def step_through(replay: Replay, seat: int | None, screen: Screen) -> None:
    at = 0
    while True:
        screen.show(replay.scene(at, seat))
        if remarks := [*replay.notes(at), *(replay.last_words() if at == replay.length else ())]:
            screen.answer(remarks)
        try:
            line = (
                screen.ask(tr("{move} of {moves}", move=at, moves=replay.length) + " > ", tr(_HINT)).strip().casefold()
            )
        except EOFError:
            return
        steps = {"next": at + 1, "back": at - 1, "end": replay.length}
        steps |= {trc("replay", "next"): at + 1, trc("replay", "back"): at - 1, trc("replay", "end"): replay.length}
        wanted = next((to for word, to in steps.items() if word.startswith(line)), None)
        is_quitting = "quit".startswith(line) or line == trc("command", "quit")
        if is_quitting if line else at == replay.length:
            return
        if line.isdecimal():
            wanted = int(line[:9])
        if wanted is None:
            screen.answer([ink(tr("Type next, back, a move's number, end or quit."))])
        else:
            at = max(0, min(wanted, replay.length))
