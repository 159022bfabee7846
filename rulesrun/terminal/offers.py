"""The legal moves as they are shown: grouped by action, in full, or as a numbered list."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from rulesrun.presentation.asking import meaning
from rulesrun.presentation.choices import Action, Choice, Sort
from rulesrun.presentation.ink import BOLD, DIM, GLUE, Ink, ink, joined
from rulesrun.presentation.scene import Question
from rulesrun.presentation.sentences import tr_ink
from rulesrun.presentation.sight import Sight
from rulesrun.terminal.drawing.columns import Column, folded

_MOST_LISTED, _LISTED_OF_MANY = 40, 5
_SHORTEST_RUN, _LONGEST_CLOSE_SET = 4, 3


def summary(question: Question, width: int, height: int, room_for_previews: int = 0) -> list[Ink]:
    """`walk 3|6|8   gust 3|6|8 …`, with the longest lists cut until it fits.

    As many actions as there is room for have each move on its own, with its preview.
    """
    actions = question.choices
    previewed = [each for each in actions if _is_worth_previewing(each)]
    for count in range(len(previewed), 0, -1):
        shown = previewed[:count]
        if (listed := _previewed(shown, width)) and len(listed) < room_for_previews:
            others = [each for each in actions if not any(each is one for one in shown)]
            rest = _summary(others, Ink(), width, height) if others else []
            if 1 + len(listed) + len(rest) <= room_for_previews:
                return [question.lead, *listed, *rest]
    return _summary(actions, question.lead, width, height)


def _is_worth_previewing(action: Choice) -> bool:
    """Not if all its moves would do the same."""
    previews = {offer.preview for offer in action.offers}
    return any(previews) and (len(previews) > 1 or len(action.offers) == 1)


def _previewed(actions: Sequence[Choice], width: int) -> list[Ink]:
    ends = [each for action in actions for each in action.ends()]
    moves = (
        ink("  ")
        + ink(each.action.word, BOLD)
        + each.text.removeprefix(each.action.word)
        + ":" * bool(each.offers[0].preview)
        for each in ends
    )
    columns = [
        Column(Ink(), tuple(each.glued() for each in moves)),
        Column(Ink(), tuple(each.offers[0].preview.styled(DIM) for each in ends)),
    ]
    return folded(columns, width, 2, 4, wraps=True)


def _summary(actions: Sequence[Choice], lead: Ink, width: int, height: int) -> list[Ink]:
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


def _divider(options: Sequence[str]) -> str:
    """Numbers and cells stay close together. Words are set apart."""
    return (
        "|"
        if all(len(each) <= _LONGEST_CLOSE_SET or (each[:1].isdigit() and " " not in each) for each in options)
        else " | "
    )


def _offer(action: Choice, options: list[str], shown: int) -> list[Ink]:
    """The parts between which a line may break."""
    name, at, parameter = ink(action.word, BOLD), action.open, action.parameter
    if at is None or parameter is None:
        return [name]
    if action.is_piece_by_piece:
        sizes = {len(offer.arguments[at].parts) for offer in action.offers}
        if len(sizes) == 1 and parameter.sort is Sort.PIECES:
            return [
                name
                + " "
                + tr_ink("… (choose {count} {argument})", count=min(sizes), argument=parameter.heading).styled(DIM)
            ]
        return [name + " " + tr_ink("… (choose {argument})", argument=parameter.heading).styled(DIM)]
    parts = [ink(each) + ink(_divider(options), DIM) for each in options[:shown]]
    if shown < len(options) or not options:
        parts.append(ink("…", DIM))
    else:
        goes_on = any(each.open is not None for each in action.onward())
        parts[-1] = ink(options[-1]) + ink(" …" * goes_on, DIM)
    return [name + " " + parts[0], *parts[1:]]


def _flowed(lead: Ink, offers: Sequence[list[Ink]], width: int) -> list[Ink]:
    lines, margin = [lead], ink("  ")
    for offer in offers:
        whole, gap = joined(offer, ""), "  " if offer is offers[0] else "    "
        parts = [whole] if whole.width + 4 <= width else offer
        for at, part in enumerate(parts):
            spaced = gap + part if at == 0 else part
            if lines[-1].width + spaced.stripped().width > width:
                lines.append(margin + part if at == 0 else margin + margin + part)
            else:
                lines[-1] += spaced
    return [part for line in lines if line for part in line.stripped().wrapped(width)]


def numbers_of(choices: Sequence[Choice]) -> list[str]:
    """Choices that are numbers already keep them: a list that said `1) 3` would be a trap."""
    words = [each.word for each in choices]
    return words if all(word.isdecimal() for word in words) else [str(at) for at in range(1, len(words) + 1)]


def numbered(sight: Sight, choices: Sequence[Choice], width: int) -> list[Ink]:
    numbers = numbers_of(choices)
    columns = [Column(Ink(), tuple(ink(f"{GLUE}{number})", BOLD) for number in numbers), "right")]
    if numbers != [each.word for each in choices]:
        columns.append(Column(Ink(), tuple(ink(each.word) or tr_ink("(no more)") for each in choices)))
    if any(meanings := tuple(meaning(sight, each).styled(DIM) for each in choices)):
        columns.append(Column(Ink(), meanings))
    return folded(columns, width, 2, 6)


def places(choices: Sequence[Choice], width: int) -> list[Ink]:
    """Run together, so that the board that they are on stays in view."""
    return ink("  " + " ".join(each.word for each in choices)).wrapped(width, 2)


def in_full(sight: Sight, actions: Sequence[Choice], width: int) -> list[Ink]:
    lines: list[Ink] = []
    for action in actions:
        lines.append(joined([ink(usage(action.action), BOLD), meaning(sight, action)], "  "))
        is_short = len(action.offers) <= _MOST_LISTED and not action.is_piece_by_piece
        if choices := [each for each in (action.ends() if is_short else action.onward()) if each.text != action.text]:
            words = (ink("  " + each.text + _then(each)).glued() for each in choices)
            meanings = tuple(meaning(sight, each).styled(DIM) for each in choices)
            columns = [Column(Ink(), tuple(words)), Column(Ink(), meanings)]
            lines += folded(columns if any(meanings) else columns[:1], width, 2, 8)
    return lines


def _then(choice: Choice) -> str:
    """What may follow a move that is only begun."""
    if choice.open is None:
        return ""
    options = _first_arguments(choice)
    return " " + (_divider(options).join(options) if 0 < len(options) <= 2 * _LISTED_OF_MANY else "…")


def usage(action: Action) -> str:
    names = ((each.heading.replace(" ", "_").upper(), each.is_optional) for each in action.parameters)
    return " ".join([action.word, *(f"[{name}]" if is_optional else name for name, is_optional in names)])
