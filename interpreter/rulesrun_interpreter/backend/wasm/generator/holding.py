"""The ways to hold a value: as one word, or as a `Bag` whose words are worked out when they are needed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, family_of
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.forms import Packing, bounds
from rulesrun_interpreter.backend.wasm.generator.context import Bag, Code, Held
from rulesrun_interpreter.backend.wasm.words import Load, Local, Word

# So many words of a bag are written out one by one, and kept in locals. For more there is a loop.
FEW_WORDS = 8


def value(code: Code, expr: Expr) -> Word:
    return as_word(code, code.held(expr))


def bag(code: Code, expr: Expr, packing: Packing | None = None) -> Bag:
    return as_bag(code, packing or packing_of(code, expr), code.held(expr))


def packing_of(code: Code, expr: Expr) -> Packing:
    return code.forms.packing(family_of(expr))


def as_word(code: Code, held: Held) -> Word:
    if not isinstance(held, Bag):
        return held
    if held.packing.words == 1:
        return held.word(0)
    return held.address if held.address is not None and not held.is_live else _stored(code, held)


def as_bag(code: Code, packing: Packing, held: Held) -> Bag:
    if isinstance(held, Bag):
        return held
    return of_words(packing, [code.out.kept(held)]) if packing.words == 1 else lying_at(packing, code.out.kept(held))


def lying_at(packing: Packing, address: Word, is_live: bool = False) -> Bag:
    return Bag(packing, lambda at: w.item(address, at), address, True, is_live)


def of_words(packing: Packing, words: Sequence[Word]) -> Bag:
    def word(at: Word) -> Word:
        if isinstance(at, int) or len(words) == 1:
            return words[at if isinstance(at, int) else 0]
        return reduce(lambda rest, each: w.select(w.equal(at, each), words[each], rest), range(1, len(words)), words[0])

    return Bag(packing, word, is_kept=True)


def of_one_word(packing: Packing, position: Word, word: Word) -> Bag:
    if packing.words == 1:
        return of_words(packing, [word])
    return Bag(
        packing,
        lambda at: word if at is position else w.select(w.equal(at, position), word, 0),
        None,
        True,
        only=position,
    )


def word_by_word(change: Callable[..., Word], *bags: Bag, only: Word | None = None) -> Bag:
    is_live = any(each.is_live for each in bags)
    return Bag(bags[0].packing, lambda at: change(*(each.word(at) for each in bags)), is_live=is_live, only=only)


def for_words(code: Code, bag: Bag, write: Callable[[Word], object]) -> None:
    """Write something for the position of each word that may hold a piece."""
    if bag.only is not None:
        write(bag.only)
    elif bag.packing.words <= FEW_WORDS:
        for at in range(bag.packing.words):
            write(at)
    else:
        with code.out.counting(0, bag.packing.words) as position:
            write(position)


def folded(code: Code, bag: Bag, kind: w.Kind) -> Word:
    """All of its words, put together by an operation for which 0 makes no difference."""
    if bag.only is not None:
        return bag.word(bag.only)
    if bag.packing.words <= FEW_WORDS:
        words = [word for at in range(bag.packing.words) if (word := bag.word(at)) != 0]
        return reduce(lambda total, word: w.apply(kind, total, word), words) if words else 0
    total = code.out.local(0)
    for_words(code, bag, lambda at: code.out.set(total, w.apply(kind, total, bag.word(at))))
    return total


def _stored(code: Code, bag: Bag) -> Word:
    address = code.reserve(bag.packing.words)
    for_words(code, Bag(bag.packing, bag.word), lambda at: code.out.set(w.item(address, at), bag.word(at)))
    return address


def words_of(code: Code, bag: Bag) -> Word:
    """A handle of its words, for a library function that neither keeps nor changes them."""
    return w.handle(_stored(code, bag) if bag.address is None else bag.address, bag.packing.words)


def from_library(code: Code, packing: Packing, words: Word) -> Bag:
    return lying_at(packing, code.out.kept(words & w.LOW_HALF))


def kept_bag(code: Code, bag: Bag, lasting: bool = False) -> Bag:
    """Worked out now. If it is to be `lasting`, it stays as it is when the state changes."""
    packing = bag.packing
    if bag.is_kept and not (lasting and bag.is_live):
        return bag
    if bag.only is not None:
        return of_one_word(packing, bag.only, code.out.kept(bag.word(bag.only)))
    if packing.words <= FEW_WORDS:
        return of_words(packing, [code.out.kept(bag.word(at)) for at in range(packing.words)])
    return lying_at(packing, _stored(code, bag))


def kept(code: Code, held: Held, lasting: bool = False) -> Held:
    if isinstance(held, Bag) and held.packing.words > 1:
        return kept_bag(code, held, lasting)
    return code.out.kept(as_word(code, held))


def bag_in(code: Code, type: t.Type) -> Packing | None:
    """The packing, if a value of this type is always a bag, and one of several words."""
    packing = code.forms.packing(type.family) if isinstance(type, t.Bag) else None
    return packing if packing and packing.words > 1 else None


class Cell:
    """A place for a value that is set in several branches."""

    def __init__(self, code: Code, type: t.Type) -> None:
        self._code, packing = code, bag_in(code, type)
        self._packing = packing if packing and packing.words <= FEW_WORDS else None
        self.words: list[Local] = [code.out.local() for _ in range(self._packing.words if self._packing else 1)]
        self.held: Held = of_words(self._packing, self.words) if self._packing else self.words[0]

    def set(self, held: Held) -> None:
        for local, word in zip(self.words, spread(self._code, self._packing, held), strict=True):
            self._code.out.set(local, word)


def spread(code: Code, packing: Packing | None, held: Held) -> list[Word]:
    """The words of a bag that has few, or else the one word of the value."""
    if packing is None or packing.words > FEW_WORDS:
        return [as_word(code, held)]
    return [*map(as_bag(code, packing, held).word, range(packing.words))]


def indexed(start: int, index: Word) -> Load:
    """The word so many on from a known address, by an index that is not below 0."""
    return Load(start + index * w.BYTES) if isinstance(index, int) else Load(index << 3, start)


def is_never_negative(type: t.Type) -> bool:
    ends = bounds(t.definite(type))
    return ends is None or ends[0] >= 0


@contextmanager
def being_sure(code: Code) -> Iterator[None]:
    before, code.is_sure = code.is_sure, True
    yield
    code.is_sure = before
