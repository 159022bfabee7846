"""A scene of the game at the table, and how it is fitted to a screen."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from attrs import evolve, frozen

from rulesrun.presentation import staging
from rulesrun.presentation.ink import BOLD, DIM, Ink, fitted, ink, joined
from rulesrun.presentation.narration import story_of
from rulesrun.presentation.remarks import told_mark
from rulesrun.presentation.scene import Scene, Told
from rulesrun.presentation.sentences import tr_ink, trn_ink
from rulesrun.presentation.sight import Sight
from rulesrun.terminal import offers
from rulesrun.terminal.drawing.scores import breakdown
from rulesrun.terminal.drawing.table import table
from rulesrun.terminal.drawing.trace import trace
from rulesrun.terminal.match import Match
from rulesrun_interpreter.play.state import State

# Rows that the table leaves for the narration, the moves, an answer and the prompt.
_BELOW_THE_TABLE = 8
_STORY_KEPT, _MOST_ROWS_OF_MOVES, _LONGEST_SHORT_ANSWER = 4, 5, 3


@frozen
class Completion:
    """`line` is the whole line, once completed."""

    line: str
    shown: str
    meaning: str


Completer = Callable[[str], Iterable[Completion]]


class Screen(Protocol):
    """With `is_live`, the table stays in one place; otherwise it is printed again each time."""

    is_live: bool
    is_interactive: bool

    @property
    def width(self) -> int: ...

    def show(self, scene: Scene) -> None: ...

    def pause(self, story: Sequence[Told]) -> None:
        """Tell this in place of the table, and give a person time to read it."""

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
    scene = staging.scene_of(Sight(state, match.look, seat, since, offer), tight=True, refusals=False)
    if state.game.trace:
        scene = evolve(scene, story=story_at(match, state, seat, since))
    if scene.ending:
        text = scene.ending.text + "  " + tr_ink("Seed {seed}.", seed=match.seed).styled(DIM)
        notes = tuple(ink(told_mark(mark), DIM) for mark in match.marks)
        scene = evolve(scene, ending=evolve(scene.ending, text=text, notes=notes))
    return scene


def story_at(match: Match, state: State, seat: int | None, since: int | None) -> tuple[Told, ...]:
    """That of the scene, without the work of laying its table."""
    if state.game.trace:
        return tuple(map(Told, trace(Sight(state, match.look, None, since).events)))
    return story_of(Sight(state, match.look, seat, since))


def told(story: Sequence[Told], width: int) -> list[Ink]:
    return [line for each in story for line in (each.text, *breakdown(each.scores, width))]


def closing(scene: Scene, width: int, height: int, room_for_previews: int = 0) -> list[Ink]:
    """The result, or else what is asked."""
    if scene.ending:
        scores = [tr_ink("Final scores").styled(BOLD), *breakdown(scene.scores, width)] if scene.scores else []
        return fitted([*scores, scene.ending.text, *scene.ending.notes], width)
    if not scene.question:
        return []
    asked = list(scene.question.asked)
    if scene.question.is_a_pick:
        asked[-1] = tr_ink("{pick}; you may type several at once.", pick=asked[-1].unstopped())
    asked = fitted(asked, width)
    return [*asked, *offers.summary(scene.question, width, max(height - len(asked), 1), room_for_previews - len(asked))]


def composed(scene: Scene, answer: Sequence[Ink], width: int, height: int) -> list[Ink]:
    """The rows above the prompt. There are more than `height` only if the table and the moves alone need more."""
    below = max(_BELOW_THE_TABLE - 1, len(closing(scene, width, height)) + 1 if scene.ending else 0)
    top = table(scene, width, height - below)
    said = fitted(answer, width)
    story = fitted(told(scene.story, width), width)
    spare = height - len(top) - min(len(story), _STORY_KEPT) - len(said)
    # A long answer is a list to choose from, and takes the place of the moves.
    is_replaced = len(said) > _LONGEST_SHORT_ANSWER and not scene.ending
    for_previews = height - len(top) - min(len(story), 2 * _STORY_KEPT) - len(said)
    moves = [] if is_replaced else closing(scene, width, max(2, min(spare, _MOST_ROWS_OF_MOVES)), for_previews)
    room = height - len(top) - len(moves) - len(said)
    if len(story) > room:
        story = _squeezed(scene.story, width, room if said else max(room, 2))
    gap_above = [Ink()] if room > len(story) else []
    gap_below = [Ink()] if story and room > len(story) + 1 else []
    return [*top, *gap_above, *story, *gap_below, *moves, *said]


def _squeezed(story: Sequence[Told], width: int, room: int) -> list[Ink]:
    """Run the sentences together, and leave the oldest to the log if that is not enough."""
    if room <= 0 or not story:
        return []
    for left_out in range(max(0, len(story) - room * width // 8), len(story)):
        lead = (
            trn_ink("({count} more in `log`)", "({count} more in `log`)", left_out).styled(DIM) if left_out else Ink()
        )
        paragraphs = [lead]
        for each in story[left_out:]:
            if each.scores or each.stands_alone:
                paragraphs += [*told([each], width), Ink()]
            else:
                paragraphs[-1] = joined([paragraphs[-1], each.text])
        if len(lines := [line for each in paragraphs if each for line in each.wrapped(width)]) <= room:
            return lines
    if story[-1].scores:
        return [trn_ink("({count} more in `log`)", "({count} more in `log`)", len(story)).styled(DIM)]
    # Even the last line is too long, so its end is shown.
    lines = story[-1].text.wrapped(width - 2)[-room:]
    return ["… " + lines[0], *lines[1:]]
