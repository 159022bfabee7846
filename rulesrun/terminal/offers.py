"""The legal moves as they are shown: grouped by action, in full, or as a numbered list."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from rulesrun.presentation.ink import BOLD, DIM, GLUE, Ink, ink, joined
from rulesrun.presentation.sight import Sight
from rulesrun.terminal.choices import Choice
from rulesrun.terminal.drawing.columns import Column, folded
from rulesrun_dsl.model import types as t
from rulesrun_interpreter.play.state import State

_MOST_LISTED, _LISTED_OF_MANY = 40, 5
_SHORTEST_RUN = 4
_MOST_TRIED = 60


def summary(sight: Sight, lead: Ink, width: int, height: int) -> list[Ink]:
    """`walk 3|6|8   gust 3|6|8 …`, with the longest lists cut until it fits."""
    actions = Choice.of(sight).onward()
    options = [_first_arguments(each) for each in actions]
    shown = [len(each) if len(each) <= _MOST_LISTED else _LISTED_OF_MANY for each in options]
    while True:
        lines = _flowed(lead, [_offer(*each) for each in zip(actions, options, shown, strict=True)], width)
        if len(lines) <= height or not any(shown):
            return lines
        longest = max(range(len(shown)), key=lambda at: sum(map(len, options[at][: shown[at]])) + shown[at])
        shown[longest] -= 1


def _first_arguments(action: Choice) -> list[str]:
    if action.is_piece_by_piece:
        return []
    words = [each.word for each in action.onward() if each.word]
    if not all(word.isdecimal() for word in words):
        return words
    runs = [[word for _, word in run] for _, run in groupby(enumerate(words), lambda each: int(each[1]) - each[0])]
    return [word for run in runs for word in (run if len(run) < _SHORTEST_RUN else [f"{run[0]}–{run[-1]}"])]


def _offer(action: Choice, options: list[str], shown: int) -> list[Ink]:
    """The parts between which a line may break."""
    name, at = ink(action.word, BOLD), action.open
    if at is None:
        return [name]
    parameter = action.parameters[at].var
    if action.is_piece_by_piece and isinstance(bag := t.definite(parameter.type), t.Bag):
        sizes = {bag.family.size(move.raw[at + 1] or 0) for move in action.moves}
        count = f"{min(sizes)} " if len(sizes) == 1 else ""
        return [name + ink(f" … (choose {count}{parameter.name.replace('_', ' ')})", DIM)]
    if action.is_piece_by_piece:
        return [name + ink(f" … (choose {parameter.name.replace('_', ' ')})", DIM)]
    parts = [ink(each) + ink("|", DIM) for each in options[:shown]]
    if shown < len(options) or not options:
        parts.append(ink("…", DIM))
    else:
        goes_on = any(each.open is not None for each in action.onward())
        parts[-1] = ink(options[-1]) + ink(" …" * goes_on, DIM)
    return [name + " " + parts[0], *parts[1:]]


def _flowed(lead: Ink, offers: Sequence[list[Ink]], width: int) -> list[Ink]:
    lines, margin = [lead], ink("  ")
    for offer in offers:
        whole, gap = joined(offer, ""), "  " if offer is offers[0] else "   "
        parts = [gap + whole] if whole.width + 4 <= width else [gap + offer[0], *offer[1:]]
        for at, part in enumerate(parts):
            if lines[-1].width + part.width > width:
                lines.append(part if at == 0 else margin + margin + part)
            else:
                lines[-1] += part
    return [part for line in lines for part in line.wrapped(width)]


def numbers_of(choices: Sequence[Choice]) -> list[str]:
    """Choices that are numbers already keep them: a list that said `1) 3` would be a trap."""
    words = [each.word for each in choices]
    return words if all(word.isdecimal() for word in words) else [str(at) for at in range(1, len(words) + 1)]


def numbered(choices: Sequence[Choice], width: int) -> list[Ink]:
    numbers = numbers_of(choices)
    columns = [Column(Ink(), tuple(ink(f"{GLUE}{number})", BOLD) for number in numbers), "right")]
    if numbers != [each.word for each in choices]:
        columns.append(Column(Ink(), tuple(ink(each.word or "(no more)") for each in choices)))
    if any(meanings := tuple(each.meaning().styled(DIM) for each in choices)):
        columns.append(Column(Ink(), meanings))
    return folded(columns, width, 2, 6)


def places(choices: Sequence[Choice], width: int) -> list[Ink]:
    """Run together, so that the board that they are on stays in view."""
    return ink("  " + " ".join(each.word for each in choices)).wrapped(width, 2)


def in_full(actions: Sequence[Choice], width: int) -> list[Ink]:
    lines: list[Ink] = []
    for action in actions:
        lines.append(ink(usage(action.sight, action.name), BOLD) + "  " + action.meaning())
        is_short = len(action.moves) <= _MOST_LISTED and not action.is_piece_by_piece
        if choices := [each for each in (action.ends() if is_short else action.onward()) if each.text != action.text]:
            words = (ink("  " + each.text + _then(each)).glued() for each in choices)
            meanings = tuple(each.meaning().styled(DIM) for each in choices)
            columns = [Column(Ink(), tuple(words)), Column(Ink(), meanings)]
            lines += folded(columns if any(meanings) else columns[:1], width, 2, 8)
    return lines


def _then(choice: Choice) -> str:
    """What may follow a move that is only begun."""
    if choice.open is None:
        return ""
    options = _first_arguments(choice)
    return " " + ("|".join(options) if 0 < len(options) <= 2 * _LISTED_OF_MANY else "…")


def usage(sight: Sight, action: str) -> str:
    parameters = sight.game.program.actions[action].parameters
    names = (f"[{each.var.name.upper()}]" if each.when else each.var.name.upper() for each in parameters)
    return " ".join([sight.look.words.name("action", action), *names])


def why_none(state: State, sight: Sight, action: str) -> str:
    """Why an action has no legal move: the reason that refuses most of what one might try."""
    parameters, words = state.game.program.actions[action].parameters, sight.look.words
    tries, no_reason = [action], f"you have no legal `{words.name('action', action)}` now"
    for parameter in (each for each in parameters if not each.when):
        type = t.definite(parameter.var.type)
        if isinstance(type, t.List):
            # Places taken at random would only be refused for being no choice.
            return no_reason
        type = type.item if isinstance(type, t.Bag) else type
        values = [t.spell(type, each) for each in (t.values_of(type) or [1])[:_MOST_TRIED]]
        tries = [f"{begun} {value}" for value in values for begun in tries][:_MOST_TRIED]
    reason, count = Counter(state.why_not(each, words) for each in tries).most_common(1)[0]
    return reason if reason and count * 2 > len(tries) else no_reason
