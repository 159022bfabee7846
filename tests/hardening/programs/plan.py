"""What a generated game declares, and what may be written at one point of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from random import Random
from typing import TypeVar

from attrs import Factory, define, evolve, frozen

T = TypeVar("T")

PIECES = ("Card", "Gem", "Die", "Disc")
PLACES = ("Player", "Suit", "Spot", "Cell", "Town")
SCALARS = ("number", "truth", *PLACES, *PIECES)

# Who must be able to see a value, from the strictest demand to none.
EVERYONE, MOVER, NOBODY = range(3)


@frozen
class Zone:
    name: str
    kind: str
    holds: tuple[str, ...]
    sight: str
    owners: tuple[str, ...]


@frozen
class Variable:
    name: str
    type: str
    owners: tuple[str, ...] = ()


@frozen
class Named:
    """A local or a term. `type` is a scalar, or one after `list `, `bag ` or `maybe `."""

    name: str
    type: str
    secrecy: int = EVERYONE
    parameters: tuple[str, ...] = ()
    needs_me: bool = False


@frozen
class Here:
    """`offers` are the actions that may be chosen here, and `ends` what may be ended."""

    part: str
    me: bool = False
    secrecy: int = EVERYONE
    chance: bool = False
    locals: tuple[Named, ...] = ()
    offers: tuple[str, ...] = ()
    ends: tuple[str, ...] = ()
    cancels: bool = False

    def knowing(self, name: str, type: str, secrecy: int = EVERYONE) -> Here:
        return evolve(self, locals=(*self.locals, Named(name, type, secrecy)))


@define
class Plan:
    random: Random
    players: int
    pieces: tuple[str, ...]
    zones: list[Zone] = Factory(list)
    variables: list[Variable] = Factory(list)
    terms: list[Named] = Factory(list)
    steps: list[tuple[str, str | Zone]] = Factory(list)
    with_results: set[str] = Factory(set)
    # Each action whose head is written, and whether that head may read its player's secrets.
    askable: dict[str, bool] = Factory(dict)
    effects_choose: bool = False
    # How likely a value is to be made of others. Games with plain values test zones more for the same time.
    intricacy: float = 0.75
    _serial: count[int] = Factory(lambda: count(1))

    def fresh(self, stem: str) -> str:
        return f"{stem}_{next(self._serial)}"

    def odds(self, probability: float) -> bool:
        return self.random.random() < probability

    def between(self, low: int, high: int) -> int:
        # Only `random()` is promised to give the same numbers in every version of Python.
        return low + int(self.random.random() * (high - low + 1))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.between(0, len(choices) - 1)]

    def some(self, choices: Sequence[T], most: int) -> list[T]:
        return list(dict.fromkeys(self.pick(choices) for _ in range(self.between(1, most))))

    def one_way(self, *ways: Callable[[], T | None]) -> T | None:
        """The result of the first way, tried at random, that has one."""
        left = list(ways)
        while left:
            if made := left.pop(self.between(0, len(left) - 1))():
                return made
        return None

    def scalar(self) -> str:
        return self.pick(("number", "number", "truth", *PLACES, *self.pieces, *self.pieces))
