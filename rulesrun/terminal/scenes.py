"""What is to be on the screen, before it is fitted to any size."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from attrs import frozen

from rulesrun.presentation.ink import BOLD, DIM, Ink, fitted, ink, joined
from rulesrun.presentation.narration import narration
from rulesrun.presentation.phrases import Phrases
from rulesrun.presentation.second_person import YOU
from rulesrun.presentation.sight import Sight
from rulesrun.terminal import offers
from rulesrun.terminal.drawing.scores import breakdown, outcome
from rulesrun.terminal.drawing.table import table
from rulesrun.terminal.drawing.trace import trace
from rulesrun.terminal.match import Match
from rulesrun_dsl.model import types as t
from rulesrun_interpreter.play.state import State

# Rows that the table leaves for the narration, the moves, an answer and the prompt.
_BELOW_THE_TABLE = 8


@frozen
class Completion:
    """`line` is the whole line, once completed."""

    line: str
    shown: str
    meaning: str


Completer = Callable[[str], Iterable[Completion]]


@frozen(eq=False)
class Scene:
    """`ending` gives the lines of the result at a width."""

    sight: Sight
    story: Sequence[Ink]
    ending: Callable[[int], list[Ink]] | None = None

    def closing(self, width: int, height: int) -> list[Ink]:
        if self.ending or not self.sight.moves or self.sight.seat is None:
            return fitted(self.ending(width), width) if self.ending else []
        name = self.sight.look.player(self.sight.seat)
        lead = ink("Your move:", BOLD) if name.text == YOU else (name + ", your move:").styled(BOLD)
        asked = [Phrases(self.sight.look).message(self.sight.question)] if self.sight.question else []
        question = fitted([*asked, *self._pick_so_far()], width)
        return [*question, *offers.summary(self.sight, lead, width, max(height - len(question), 1))]

    def _pick_so_far(self) -> list[Ink]:
        if (pick := self.sight.pick) is None:
            return []
        names = t.plain(pick.type, pick.picked)
        least, most = (max(0, min(each, pick.most) - len(names)) for each in (pick.least, pick.most))
        left = pick.type.family.size(pick.pool) - len(names)
        wanted = f"{least} to {most}" if least else f"up to {most}"
        if least == most or most >= left:
            wanted = str(most) if least == most else f"at least {least}" if least else "any"
        so_far = "So far: " + self.sight.look.pieces(names, separator="and") + ". " if names else Ink()
        return [so_far + f"Pick {wanted}{' more' * bool(names)}; you may type several at once."]


class Screen(Protocol):
    """With `is_live`, the table stays in one place; otherwise it is printed again each time."""

    is_live: bool
    is_interactive: bool

    @property
    def width(self) -> int: ...

    def show(self, scene: Scene) -> None: ...

    def answer(self, lines: Sequence[Ink], *, from_the_end: bool = False) -> None:
        """Say something until the next line is typed."""

    def ask(self, prompt: str, hint: str = "", completer: Completer | None = None, who: object = None) -> str:
        """Each `who` has a history of their own. Raises EOFError and KeyboardInterrupt."""

    def wait(self, reason: str) -> None: ...

    def wipe(self) -> None:
        """Leave nothing behind, on the screen, in its scrollback or typed ahead."""

    def keep(self, lines: Sequence[Ink]) -> None:
        """Say something that is still there when the program has ended."""


def scene_of(match: Match, state: State, seat: int | None, since: int | None, *, offer: bool = True) -> Scene:
    """The story starts with the decision `since`, or with the setup."""
    recent = state.decisions + 1 if since is None else state.decisions - since
    sight = Sight(state, match.look, seat, recent, offer)
    if state.game.trace:
        story = list(trace(state.events(None, recent)))
    else:
        story = narration(sight.events, match.look, from_the_start=since is None)
    return Scene(sight, story, (lambda width: _ending(match, state, sight, width)) if state.over else None)


def _ending(match: Match, state: State, sight: Sight, width: int) -> list[Ink]:
    scores = breakdown(sight, width)
    return [
        *([ink("Final scores", BOLD), *scores] if scores else []),
        outcome(match.look, state.verdict) + ink(f"  Seed {match.seed}.", DIM),
        *(ink(f"Marked: {mark}.", DIM) for mark in match.marks),
    ]


def composed(scene: Scene, answer: Sequence[Ink], width: int, height: int) -> list[Ink]:
    """The rows above the prompt. There are more than `height` only if the table and the moves alone need more."""
    top = table(scene.sight, width, height + 1 - _BELOW_THE_TABLE)
    said = fitted(answer, width)
    story = fitted(scene.story, width)
    if scene.ending:
        closing = scene.closing(width, height)
    else:
        # A long answer is a list to choose from, and takes the place of the moves.
        spare = height - len(top) - min(len(story), 4) - len(said)
        closing = [] if len(said) > 3 else scene.closing(width, max(2, min(spare, 5)))
    room = height - len(top) - len(closing) - len(said)
    if len(story) > room:
        story = _squeezed(scene.story, width, room if said else max(room, 2))
    gaps = [[Ink()] * (room - len(story) > needed) for needed in (0, 1)]
    return [*top, *gaps[0], *story, *(gaps[1] if story else []), *closing, *said]


def _squeezed(story: Sequence[Ink], width: int, room: int) -> list[Ink]:
    """Run the sentences together, and leave the oldest to the log if that is not enough."""
    for left_out in range(max(0, len(story) - room * width // 8), len(story) if room > 0 else 0):
        lead = ink(f"({left_out} more in `log`)", DIM) if left_out else Ink()
        if len(lines := joined([lead, *story[left_out:]]).wrapped(width)) <= room:
            return lines
    return []
