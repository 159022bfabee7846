"""From a typed line to a move: refuse it with the reason, or ask for the arguments that it lacks."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.presentation.ink import BOLD, ink
from rulesrun.terminal import commands, offers
from rulesrun.terminal.choices import Choice, folded
from rulesrun.terminal.console import Console
from rulesrun.terminal.scenes import Completion
from rulesrun_dsl.diagnostics import closest
from rulesrun_dsl.model import types as t
from rulesrun_dsl.wording import tr
from rulesrun_interpreter.play.several_pieces import several_moves
from rulesrun_interpreter.text.moves import IllegalMove, Move


def moves_meant(console: Console, line: str) -> list[Move]:
    """Several where a line names several pieces of one pick, and none if it is refused."""
    try:
        several = several_moves(console.match.state, line, console.match.look.words)
    except IllegalMove as refusal:
        console.refuse(str(refusal))
        return []
    return several or ([move] if (move := move_meant(console, line)) else [])


def move_meant(console: Console, line: str) -> Move | None:
    try:
        return console.match.state.parse(line, console.match.look.words)
    except IllegalMove as refusal:
        begun = Choice.of(console.sight).reached_by(line)
        if begun and begun.words and begun.open is not None and console.screen.is_interactive:
            return _guided(console, begun)
        console.refuse(_reason(console, line) or str(refusal))
        return None


def _reason(console: Console, line: str) -> str | None:
    """A better one than the reader's, if there is one."""
    state, words, sight = console.match.state, console.match.look.words, console.sight
    spellings = {
        folded(each): name for name in state.game.program.actions for each in (name, words.name("action", name))
    }
    action = spellings.get(folded(line))
    if action in state.offered and all(move.action != action for move in sight.moves):
        return offers.why_none(state, sight, action)
    first = line.split()[0]
    if any(each.startswith(folded(first)) for each in spellings):
        return None
    if first.startswith(":") or not closest(folded(first), spellings):
        if meant := commands.closest_to(first):
            guess = commands.spelt(console, meant)
            return tr(
                "there is no move or command called `{word}`; did you mean `{guess}`?", word=first[:40], guess=guess
            )
        if first.startswith(":"):
            return tr("there is no command called `{word}`; `:help` lists them", word=first[:40])
    whole = [f"{words.name('action', name)} {line}" for name in state.offered]
    legal = [each for each in whole if state.why_not(each, words) is None]
    return tr("a move starts with its action; did you mean `{move}`?", move=legal[0]) if legal else None


def _guided(console: Console, choice: Choice) -> Move | None:
    is_asked = False
    while (at := choice.open) is not None:
        choices = choice.onward()
        if len(choices) == 1 and is_asked:
            choice = choices[0]
            continue
        is_asked, argument = True, console.match.look.words.word(choice.parameters[at].var.name).replace("_", " ")
        by_place = choice.is_piece_by_piece and t.board_of(choice.parameters[at].var.type) is not None
        listing = offers.places if by_place and all(each.word for each in choices) else offers.numbered
        question = tr("{move}: which {argument}?", move=choice.text, argument=argument)
        console.screen.answer([ink(question, BOLD), *listing(choices, console.screen.width)])
        hint = tr("one or more places · Enter to go back") if by_place else tr("its number or name · Enter to go back")
        line = console.screen.ask(f"{choice.text} > ", hint, _Completer(choices)).strip()
        if not line:
            return None
        if picked := _picked(choice, choices, line):
            choice = picked
            continue
        state, words = console.match.state, console.match.look.words
        reason = state.why_not(f"{choice.text} {line}", words)
        if reason is None:
            return state.parse(f"{choice.text} {line}", words)
        if commands.named(console, line.split()[0]) or Choice.of(console.sight).after(folded(line) + " "):
            console.put_back(line)
            return None
        is_asked = False
        if line.isdigit() or (choice.is_piece_by_piece and not by_place):
            reason = tr("that is not on the list")
        console.refuse(reason)
    return choice.moves[0]


def _picked(choice: Choice, choices: list[Choice], line: str) -> Choice | None:
    by_number = dict(zip(offers.numbers_of(choices), choices, strict=True))
    exact = (each for each in choices if folded(line) in (folded(each.word), folded(each.name)))
    return by_number.get(line) or next(exact, None) or choice.reached_by(line)


class _Completer:
    def __init__(self, choices: list[Choice]) -> None:
        self._choices = choices

    def __call__(self, line: str) -> Iterator[Completion]:
        for each in self._choices:
            if each.word and each.begins_with(folded(line)):
                yield Completion(each.word, ink(each.word).text, each.meaning().text)
