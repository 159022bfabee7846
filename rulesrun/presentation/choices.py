"""The legal moves as plain data, and the tree of choices that they make, one argument at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from enum import StrEnum, auto
from typing import TypeVar

from attrs import evolve, frozen

from rulesrun.presentation.ink import BLANK, Ink

# More bags than this, or more than _MOST_OF_ONE_SIZE that are all as large, are chosen piece by piece. So are more
# lists of places than that.
_MOST_WHOLE_BAGS, _MOST_OF_ONE_SIZE = 60, 12
_Key = TypeVar("_Key", bound=Hashable)


class Sort(StrEnum):
    PIECE = auto()
    PIECES = auto()
    PLACE = auto()
    PLACES = auto()
    PLAYER = auto()
    PAIR = auto()
    NUMBER = auto()
    VALUE = auto()


@frozen
class Parameter:
    """`board` is that of a place, or of places. `zones` names those that the pieces may be taken from."""

    name: str
    heading: str
    sort: Sort
    board: str | None = None
    zones: tuple[str, ...] = ()
    is_optional: bool = False


@frozen
class Part:
    """One piece, place, player or value in an argument: as the rules spell it, and as it is shown and typed."""

    name: str
    word: str
    rank: int = 0


@frozen
class Argument:
    """`name` is the whole as the rules spell it, and `word` as shown. Both are empty for no pieces, or if left out."""

    name: str
    word: str
    parts: tuple[Part, ...] = ()
    is_given: bool = True


@frozen
class Offer:
    """A legal move. `move` is the text that plays it. `typed` is given where its words, run together, would not."""

    move: str
    arguments: tuple[Argument, ...]
    typed: str = ""
    preview: Ink = BLANK


@frozen
class Action:
    """One with no `offers` cannot be chosen now, and `refusal` says why."""

    name: str
    word: str
    doc: str
    parameters: tuple[Parameter, ...]
    offers: tuple[Offer, ...]
    refusal: str = ""

    @property
    def choice(self) -> Choice:
        """The root of its tree."""
        return Choice(self, self.offers, (self.word,), self.name)


@frozen
class Choice:
    """The `offers` that start with `words`. `fixed` of their arguments are settled, and `picked` parts of the next.

    `name` is the last word as the rules spell it, and `things` has the name of each thing in it.
    """

    action: Action
    offers: tuple[Offer, ...]
    words: tuple[str, ...]
    name: str
    things: tuple[str, ...] = ()
    fixed: int = 0
    picked: tuple[Part, ...] = ()

    @property
    def word(self) -> str:
        """Empty for the choice to leave an argument out, or to pick no more."""
        return self.words[-1]

    @property
    def text(self) -> str:
        """What one types to get here."""
        return (self.offer and self.offer.typed) or " ".join(filter(None, self.words))

    @property
    def open(self) -> int | None:
        """Which argument is to be chosen next."""
        later = range(self.fixed, len(self.action.parameters))
        return next((at for at in later if any(each.arguments[at].is_given for each in self.offers)), None)

    @property
    def parameter(self) -> Parameter | None:
        return None if (at := self.open) is None else self.action.parameters[at]

    @property
    def offer(self) -> Offer | None:
        """The move, once nothing is left to choose."""
        return self.offers[0] if self.open is None else None

    @property
    def is_piece_by_piece(self) -> bool:
        if (at := self.open) is None or self.action.parameters[at].sort not in (Sort.PIECES, Sort.PLACES):
            return False
        sizes = list({offer.arguments[at].name: len(offer.arguments[at].parts) for offer in self.offers}.values())
        are_alike = self.action.parameters[at].sort is Sort.PLACES or min(sizes) == max(sizes) > 1
        return bool(self.picked) or len(sizes) > (_MOST_OF_ONE_SIZE if are_alike else _MOST_WHOLE_BAGS)

    def onward(self) -> list[Choice]:
        return self.part_by_part() if self.is_piece_by_piece else self.whole_arguments()

    def whole_arguments(self) -> list[Choice]:
        """Each value that the next argument can take."""
        if (at := self.open) is None:
            return []
        found = []
        for offers in _grouped((offer.arguments[at].name, offer) for offer in self.offers).values():
            argument = offers[0].arguments[at]
            things = tuple(part.name for part in argument.parts)
            found.append(Choice(self.action, offers, (*self.words, argument.word), argument.name, things, at + 1))
        return found

    def part_by_part(self) -> list[Choice]:
        """Each piece or place that can be added to those picked; first, if they are enough, the choice to stop."""
        if (at := self.open) is None:
            return []
        picked, no_more = Counter(self.picked), Part("", "", -1)
        left = [(Counter(offer.arguments[at].parts) - picked, offer) for offer in self.offers]
        by_part = _grouped((part, offer) for rest, offer in left for part in rest or [no_more])
        goes_on = {part for rest, _ in left if rest.total() > 1 for part in rest}
        found = []
        for part in sorted(by_part, key=lambda each: each.rank):
            things = (part.name,) if part.name else ()
            choice = Choice(self.action, by_part[part], (*self.words, part.word), part.name, things, at + 1)
            found.append(evolve(choice, fixed=at, picked=(*self.picked, part)) if part in goes_on else choice)
        return found

    def ends(self) -> Iterator[Choice]:
        """The whole moves that this leads to."""
        if self.open is None:
            yield self
        for each in self.whole_arguments():
            yield from each.ends()


def _grouped(pairs: Iterable[tuple[_Key, Offer]]) -> dict[_Key, tuple[Offer, ...]]:
    groups: dict[_Key, list[Offer]] = {}
    for key, offer in pairs:
        groups.setdefault(key, []).append(offer)
    return {key: tuple(offers) for key, offers in groups.items()}
