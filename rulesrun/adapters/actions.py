"""A fixed number for each move, or for each step of a move that has to be spelt. The numbers follow from the rules."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any

from rulesrun_dsl import limits
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.program import Action
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import IllegalMove, Move

Steps = tuple[int, ...]
# An action's first arguments share one number with it, for as long as that takes no more numbers than this.
MOST_FOR_AN_ACTION = 10_000
_END, _NONE = "(end)", "+ none"


class Actions:
    """`names` has the text of each number: a whole move, or `play ...`, `+ coin` and `(end)` for one that is spelt."""

    def __init__(self, game: Game) -> None:
        self._actions = list(game.program.actions.values())
        self._whole = [_whole_arguments(action) for action in self._actions]
        self._openings: dict[tuple[Any, ...], int] = {}
        self.names: list[str] = []
        self.longest = 1
        words: dict[str, None] = {}
        for index, (action, whole) in enumerate(zip(self._actions, self._whole, strict=True)):
            rest = [each.var.type for each in action.parameters[len(whole) :]]
            for values in product(*whole):
                self._openings[index, *values] = len(self.names)
                self.names.append(_opening(action, values))
            words |= dict.fromkeys(word for type in rest for word in _vocabulary(type))
            self.longest = max(self.longest, 1 + sum(map(_most_words, rest)))
        self._words = {word: len(self.names) + at for at, word in enumerate(words)}
        self.names += words
        self._steps = lru_cache(maxsize=50_000)(self._spelt)

    def __len__(self) -> int:
        return len(self.names)

    def steps(self, move: Move) -> Steps:
        """The numbers that make this move, in order. No move's steps begin another's."""
        return self._steps(move.raw)

    def _spelt(self, raw: tuple[Any, ...]) -> Steps:
        whole = len(self._whole[raw[0]])
        rest = zip(self._actions[raw[0]].parameters[whole:], raw[1 + whole :], strict=True)
        words = (word for parameter, value in rest for word in _spelling(parameter.var.type, value))
        return (self._openings[raw[: 1 + whole]], *map(self._words.__getitem__, words))

    def onward(self, state: State, begun: Steps) -> dict[int, Move | None]:
        """The legal numbers after the steps `begun`, each with the move that it completes, if it does."""
        found: dict[int, Move | None] = {}
        at = len(begun)
        for move in state.moves():
            steps = self._steps(move.raw)
            if steps[:at] == begun:
                found[steps[at]] = move if len(steps) == at + 1 else None
        return found

    def refusal(self, number: int) -> IllegalMove:
        if not 0 <= number < len(self):
            return IllegalMove(f"there is no action {number}: they are 0 to {len(self) - 1}")
        return IllegalMove(f"action {number} (`{self.names[number]}`) is not legal now")


def _whole_arguments(action: Action) -> list[Sequence[Any]]:
    whole: list[Sequence[Any]] = []
    for parameter in action.parameters:
        values = t.values_of(parameter.var.type)
        if values is None or prod(map(len, whole)) * len(values) > MOST_FOR_AN_ACTION:
            break
        whole.append(values)
    return whole


def _opening(action: Action, values: tuple[Any, ...]) -> str:
    words = [t.spell(each.var.type, value) for each, value in zip(action.parameters, values, strict=False)]
    if len(values) < len(action.parameters):
        return " ".join([action.name, *words, "..."])
    # A `none` before the last argument stays, so that no two numbers read the same.
    while words and values[len(words) - 1] is None:
        words.pop()
    return " ".join([action.name, *words])


def _spelling(type: t.Type, value: Any) -> list[str]:
    """One word for a value that can be listed; else its pieces, places or digits, and then the end."""
    if value is None or t.values_of(type) is not None:
        return [f"+ {t.spell(type, value)}"]
    parts = t.plain(type, value) if isinstance(t.definite(type), t.Bag | t.List) else str(value)
    return [*(f"+ {part}" for part in parts), _END]


def _vocabulary(type: t.Type) -> list[str]:
    if (values := t.values_of(type)) is not None:
        return [f"+ {t.spell(type, value)}" for value in values]
    match type:
        case t.Maybe(inner):
            return [_NONE, *_vocabulary(inner)]
        case t.Bag(item) | t.List(item):
            return [*_vocabulary(item), _END]
        case t.Number():
            return [*(f"+ {digit}" for digit in "-0123456789"), _END]
    return [_NONE]


def _most_words(type: t.Type) -> int:
    if isinstance(inner := t.definite(type), t.Bag):
        return inner.family.capacity + 1
    if isinstance(inner, t.List):
        return inner.longest + 1
    return 1 if t.values_of(type) is not None else limits.DIGITS + 2
