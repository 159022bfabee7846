"""The word-level form: functions of structured statements, over 64-bit words and one memory.

An expression does nothing but give a word, and a constant is a plain `int`. Making one folds what is known.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from enum import StrEnum
from struct import Struct
from typing import TypeAlias

from attrs import Factory, define

BYTES = 8
LOW_HALF = 2**32 - 1
_SIGN, _ALL = 2**63, 2**64 - 1
_INTEGER, _FLOAT = Struct("<q"), Struct("<d")


class Kind(StrEnum):
    """The operations, by their names in WebAssembly. Those on floats read a word's bits as one."""

    ADD = "i64.add"
    SUBTRACT = "i64.sub"
    MULTIPLY = "i64.mul"
    DIVIDE = "i64.div_s"
    REMAINDER = "i64.rem_s"
    DIVIDE_UNSIGNED = "i64.div_u"
    REMAINDER_UNSIGNED = "i64.rem_u"
    REMAINDER_OF_HALVES = "i32.rem_u"
    AND = "i64.and"
    OR = "i64.or"
    XOR = "i64.xor"
    SHIFT_LEFT = "i64.shl"
    SHIFT_RIGHT = "i64.shr_s"
    SHIFT_RIGHT_UNSIGNED = "i64.shr_u"
    ROTATE_RIGHT = "i64.rotr"
    LOWEST_BIT = "i64.ctz"
    LEADING_ZEROS = "i64.clz"
    BIT_COUNT = "i64.popcnt"
    EQUAL = "i64.eq"
    UNEQUAL = "i64.ne"
    LESS = "i64.lt_s"
    AT_MOST = "i64.le_s"
    BELOW = "i64.lt_u"
    NOT_ABOVE = "i64.le_u"
    FLOAT_ADD = "f64.add"
    FLOAT_SUBTRACT = "f64.sub"
    FLOAT_MULTIPLY = "f64.mul"
    FLOAT_DIVIDE = "f64.div"
    FLOAT_ROOT = "f64.sqrt"
    FLOAT_EQUAL = "f64.eq"
    FLOAT_LESS = "f64.lt"
    FLOAT_AT_MOST = "f64.le"
    TO_FLOAT = "f64.convert_i64_s"
    FROM_FLOAT = "i64.trunc_sat_f64_s"


_OPPOSITES = {Kind.EQUAL: Kind.UNEQUAL, Kind.LESS: Kind.AT_MOST, Kind.BELOW: Kind.NOT_ABOVE}
_OPPOSITES |= {opposite: kind for kind, opposite in _OPPOSITES.items()}
COMPARISONS = frozenset({*_OPPOSITES, Kind.FLOAT_EQUAL, Kind.FLOAT_LESS, Kind.FLOAT_AT_MOST})


class Computed:
    """A word that is not known until it runs. Arithmetic wraps round."""

    __slots__ = ()

    def __add__(self, other: Word) -> Word:
        return apply(Kind.ADD, self, other)

    def __sub__(self, other: Word) -> Word:
        return self + -other if isinstance(other, int) else apply(Kind.SUBTRACT, self, other)

    def __rsub__(self, other: Word) -> Word:
        return apply(Kind.SUBTRACT, other, self)

    def __mul__(self, other: Word) -> Word:
        return apply(Kind.MULTIPLY, self, other)

    def __and__(self, other: Word) -> Word:
        return apply(Kind.AND, self, other)

    def __or__(self, other: Word) -> Word:
        return apply(Kind.OR, self, other)

    def __xor__(self, other: Word) -> Word:
        return apply(Kind.XOR, self, other)

    def __lshift__(self, other: Word) -> Word:
        return apply(Kind.SHIFT_LEFT, self, other)

    def __rlshift__(self, other: Word) -> Word:
        return apply(Kind.SHIFT_LEFT, other, self)

    __radd__, __rmul__, __rand__, __ror__, __rxor__ = __add__, __mul__, __and__, __or__, __xor__


Word: TypeAlias = int | Computed


@define(eq=False)
class Local(Computed):
    number: int


@define(eq=False)
class Load(Computed):
    """Only the low half of an address counts."""

    address: Word
    offset: int = 0


@define(eq=False)
class Operation(Computed):
    kind: Kind
    args: tuple[Word, ...]


@define(eq=False)
class Select(Computed):
    """Both ways are worked out."""

    condition: Word
    then: Word
    otherwise: Word


def signed(value: int) -> int:
    return (value + _SIGN & _ALL) - _SIGN


def float_bits(value: float) -> int:
    return int(_INTEGER.unpack(_FLOAT.pack(value))[0])


_FOLDS: dict[Kind, Callable[..., int]] = {
    Kind.ADD: operator.add,
    Kind.SUBTRACT: operator.sub,
    Kind.MULTIPLY: operator.mul,
    Kind.AND: operator.and_,
    Kind.OR: operator.or_,
    Kind.XOR: operator.xor,
    Kind.SHIFT_LEFT: lambda value, by: value << (by & 63),
    Kind.SHIFT_RIGHT: lambda value, by: value >> (by & 63),
    Kind.SHIFT_RIGHT_UNSIGNED: lambda value, by: (value & _ALL) >> (by & 63),
    Kind.BIT_COUNT: lambda value: (value & _ALL).bit_count(),
    Kind.EQUAL: operator.eq,
    Kind.UNEQUAL: operator.ne,
    Kind.LESS: operator.lt,
    Kind.AT_MOST: operator.le,
    Kind.BELOW: lambda left, right: left & _ALL < right & _ALL,
    Kind.NOT_ABOVE: lambda left, right: left & _ALL <= right & _ALL,
}
_SHIFTS = (Kind.SHIFT_LEFT, Kind.SHIFT_RIGHT, Kind.SHIFT_RIGHT_UNSIGNED)
# The second argument that leaves the first as it is.
_NEUTRAL = dict.fromkeys((Kind.ADD, Kind.SUBTRACT, Kind.OR, Kind.XOR, *_SHIFTS), 0) | {Kind.MULTIPLY: 1, Kind.AND: -1}


def apply(kind: Kind, *args: Word) -> Word:
    first, last = args[0], args[-1]
    if not isinstance(last, int):
        return Operation(kind, args)
    last = signed(last)
    if isinstance(first, int):
        fold = _FOLDS.get(kind)
        return signed(fold(*(signed(first), last)[: len(args)])) if fold else Operation(kind, args)
    if _NEUTRAL.get(kind) == last:
        return first
    if last == 0 and kind in (Kind.AND, Kind.MULTIPLY):
        return 0
    if kind is Kind.ADD:
        rest, known = split_constant(first)
        return rest + (known + last) if known else Operation(kind, args)
    return Operation(kind, args)


def split_constant(word: Word) -> tuple[Word, int]:
    """A word as a sum of what is computed and a constant."""
    if isinstance(word, Operation) and word.kind is Kind.ADD and isinstance(word.args[1], int):
        return word.args[0], word.args[1]
    return word, 0


def equal(left: Word, right: Word) -> Word:
    return apply(Kind.EQUAL, left, right)


def unequal(left: Word, right: Word) -> Word:
    return apply(Kind.UNEQUAL, left, right)


def less(left: Word, right: Word) -> Word:
    return apply(Kind.LESS, left, right)


def at_most(left: Word, right: Word) -> Word:
    return apply(Kind.AT_MOST, left, right)


def below(left: Word, right: Word) -> Word:
    """Without signs, so that it tests both ends of a range from 0."""
    return apply(Kind.BELOW, left, right)


def negated(condition: Word) -> Word:
    if isinstance(condition, Operation) and condition.kind in _OPPOSITES:
        return Operation(_OPPOSITES[condition.kind], condition.args[::-1])
    return equal(condition, 0)


def shifted_right(word: Word, by: Word) -> Word:
    return apply(Kind.SHIFT_RIGHT_UNSIGNED, word, by)


def select(condition: Word, then: Word, otherwise: Word) -> Word:
    if isinstance(condition, int):
        return then if condition else otherwise
    return Select(condition, then, otherwise)


def item(words: Word, index: Word) -> Load:
    """The word so many on from an address."""
    if isinstance(index, int) and index >= 0:
        return Load(words, index * BYTES)
    return Load(words + (index << 3))


def handle(address: Word, length: Word) -> Word:
    """A run of words, as one word."""
    return address | length << 32


def length_of(words: Word) -> Word:
    return shifted_right(words, 32)


class Label:
    """A branch to it leaves a `Block`, or starts a `Loop` again."""

    __slots__ = ()


@define(eq=False)
class Set:
    target: Local | Load
    value: Word


@define(eq=False)
class Call:
    """If the function fails, so does the call. With no `result`, it is the last thing that the caller does."""

    function: Function
    args: tuple[Word, ...]
    result: Local | None


@define(eq=False)
class If:
    condition: Word
    then: Body
    otherwise: Body


@define(eq=False)
class Block:
    label: Label
    body: Body


@define(eq=False)
class Loop:
    """It ends when its body does."""

    label: Label
    body: Body


@define(eq=False)
class Branch:
    label: Label
    condition: Word = 1


@define(eq=False)
class Switch:
    """Any index that is out of range takes the last label."""

    index: Word
    labels: list[Label]


@define(eq=False)
class Return:
    value: Word


@define(eq=False)
class Fail:
    """Leave for the handler of the nearest `Try`, in this function or in one that called it."""

    condition: Word = 1


@define(eq=False)
class Try:
    body: Body
    handler: Body


@define(eq=False)
class Copy:
    """So many bytes, which may overlap."""

    target: Word
    source: Word
    size: Word


@define(eq=False)
class Clear:
    target: Word
    size: Word


Statement = Set | Call | If | Block | Loop | Branch | Switch | Return | Fail | Try | Copy | Clear
Body: TypeAlias = list[Statement]


@define(eq=False)
class Function:
    """Every function gives a word. Its first locals are its parameters."""

    name: str
    parameters: int
    locals: int = 0
    body: Body = Factory(list)
    # What it does outside any `Try`.
    fails: bool = False
    callees: set[Function] = Factory(set)
