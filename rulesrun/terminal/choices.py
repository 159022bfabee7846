"""Find typed words in the tree of choices, for completion and guided input."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.presentation.choices import Choice
from rulesrun.presentation.naming import folded
from rulesrun.presentation.scene import Question
from rulesrun_interpreter.text.spelling import BETWEEN_BAGS, LEFT_OUT

Node = Question | Choice


def _onward(node: Node) -> list[Choice]:
    return node.choices if isinstance(node, Question) else node.onward()


def _initials(choice: Choice) -> str | None:
    parts = [part if part.isdigit() else part[0] for part in folded(choice.word).split() if part != "of"]
    return "".join(parts) if len(parts) > 1 else None


def begins_with(choice: Choice, typed: str) -> bool:
    """`2 red` is found by `re` too, and `10 of clubs` by `10c`."""
    spellings = [folded(choice.word), folded(choice.name)]
    if typed == _initials(choice):
        return True
    return any(each.startswith(typed) or each.lstrip("0123456789 ").startswith(typed) for each in spellings)


def after(node: Node, typed: str) -> list[tuple[Choice, str]]:
    """Each choice that the whole words at the start of `typed` may mean, with what follows them."""
    onward = _onward(node)
    typed = _past_marks(onward, typed)
    whole = [
        (each, typed[len(spelling) :].lstrip())
        for each in onward
        for spelling in {folded(each.word), folded(each.name)}
        if spelling and typed.startswith(spelling + " ")
    ]
    word, space, rest = typed.partition(" ")
    begun = [each for each in onward if space and not word.isdigit() and begins_with(each, word)]
    begun = [each for each in begun if _initials(each) == word] or begun
    return whole or [(each, rest.lstrip()) for each in begun if len(begun) == 1]


def _past_marks(onward: list[Choice], typed: str) -> str:
    """A `/` or `-` is part of a choice only before a second bag."""
    while typed[:2] in (f"{BETWEEN_BAGS} ", f"{LEFT_OUT} ") and not any(
        each.word.startswith(typed[0]) for each in onward
    ):
        typed = typed[2:].lstrip()
    return typed


def reached_by(node: Node, line: str) -> Choice | None:
    """Where a move that is only begun has got to."""
    typed = folded(line).replace(",", " ").strip()
    if not typed:
        return node if isinstance(node, Choice) else None
    return next(filter(None, (reached_by(each, rest) for each, rest in after(node, typed + " "))), None)


def completions(node: Node, typed: str) -> Iterator[Choice]:
    """`typed` is folded."""
    onward = _onward(node)
    typed = _past_marks(onward, typed)
    yield from (each for each in onward if each.word and begins_with(each, typed))
    for each, rest in after(node, typed):
        yield from completions(each, rest)
