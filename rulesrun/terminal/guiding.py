"""From a typed line to a move: refuse it with the reason, or ask for the arguments that it lacks."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.presentation.asking import meaning, why_none, why_not
from rulesrun.presentation.choices import Choice, Sort
from rulesrun.presentation.ink import BOLD, ink
from rulesrun.presentation.naming import action_and_rest, action_spellings, folded, in_rules_names
from rulesrun.presentation.sight import Sight
from rulesrun.terminal import commands, offers
from rulesrun.terminal.choices import after, begins_with, reached_by
from rulesrun.terminal.console import Console
from rulesrun.terminal.scenes import Completion
from rulesrun_dsl.diagnostics import closest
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
        begun = reached_by(console.question, line)
        first, rest = action_and_rest(console.match.look, line)
        for action, _ in after(console.question, folded(first) + " "):
            for respelt in in_rules_names(console.sight, action.action, rest):
                if why_not(console.sight, f"{action.name} {respelt}") is None:
                    return console.sight.parse(f"{action.name} {respelt}")
                begun = begun or reached_by(action, respelt)
            begun = begun or reached_by(action, rest)
        if begun and len(begun.words) > 1 and len(begun.offers) == 1 and begun.open is not None:
            return console.sight.parse(begun.offers[0].move)
        if begun and begun.open is not None and console.screen.is_interactive:
            return _guided(console, begun)
        console.refuse(_reason(console, line) or str(refusal))
        return None


def _reason(console: Console, line: str) -> str | None:
    """A better one than the reader's, if there is one."""
    state, words, sight = console.match.state, console.match.look.words, console.sight
    spellings = action_spellings(console.match.look)
    action = spellings.get(folded(line))
    if action in state.offered and all(move.action != action for move in sight.moves):
        return why_none(sight, action)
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
    while (parameter := choice.parameter) is not None:
        choices = choice.onward()
        if len(choices) == 1 and is_asked:
            choice = choices[0]
            continue
        is_asked, argument = True, parameter.heading
        by_place = choice.is_piece_by_piece and parameter.sort is Sort.PLACES
        if by_place and all(each.word for each in choices):
            listing = offers.places(choices, console.screen.width)
        else:
            listing = offers.numbered(console.sight, choices, console.screen.width)
        console.screen.answer(
            [ink(tr("{move}: which {argument}?", move=choice.text, argument=argument), BOLD), *listing]
        )
        hint = tr("one or more places · Enter to go back") if by_place else tr("its number or name · Enter to go back")
        line = console.screen.ask(f"{choice.text} > ", hint, _Completer(console.sight, choices)).strip()
        if not line:
            return None
        respelt = () if line.isdigit() else in_rules_names(console.sight, choice.action, line)
        if picked := next(filter(None, (_picked(choice, choices, each) for each in (line, *respelt))), None):
            choice = picked
            continue
        state, words = console.match.state, console.match.look.words
        reason = state.why_not(f"{choice.text} {line}", words)
        if reason is None:
            return state.parse(f"{choice.text} {line}", words)
        if commands.named(console, line.split()[0]) or after(console.question, folded(line) + " "):
            console.put_back(line)
            return None
        is_asked = False
        if line.isdigit() or (choice.is_piece_by_piece and not by_place):
            reason = tr("that is not on the list")
        console.refuse(reason)
    return console.match.state.parse(choice.offers[0].move)


def _picked(choice: Choice, choices: list[Choice], line: str) -> Choice | None:
    by_number = dict(zip(offers.numbers_of(choices), choices, strict=True))
    exact = (each for each in choices if folded(line) in (folded(each.word), folded(each.name)))
    return by_number.get(line) or next(exact, None) or reached_by(choice, line)


class _Completer:
    def __init__(self, sight: Sight, choices: list[Choice]) -> None:
        self._sight, self._choices = sight, choices

    def __call__(self, line: str) -> Iterator[Completion]:
        for each in self._choices:
            if each.word and begins_with(each, folded(line)):
                yield Completion(each.word, ink(each.word).text, meaning(self._sight, each).text)
