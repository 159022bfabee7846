"""Comparing, hashing and copying values of any type, by a table that says how they are kept."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_interpreter.backend.wasm.forms import Forms
from rulesrun_interpreter.backend.wasm.library.arena import ARENA, copied, reserve
from rulesrun_interpreter.backend.wasm.library.chance import GAMMA
from rulesrun_interpreter.backend.wasm.library.primitives import (
    NONE,
    Row,
    Struct,
    Words,
    address,
    inline,
    shift_right,
    words_at,
)

PLAIN, _BAG, _LIST, _RECORD, _STACK, _ONE_OF = range(6)


class Shape(Struct):
    """`size` counts the words of a bag or a record, or the bits that tell the case of a `OneOf`."""

    kind: int
    size: int
    parts: Words


def shape_of(forms: Forms, type: t.Type) -> Row:
    if forms.is_plain(type):
        return PLAIN, 0, ()
    if isinstance(stack := t.definite(type), t.Stack):
        return _STACK, 2, [shape_of(forms, stack.item)]
    match kept := forms.shape(type):
        case t.Bag():
            return _BAG, forms.packing(kept.family).words, ()
        case t.List(item):
            return _LIST, 0, [shape_of(forms, item)]
        case t.Record(fields):
            return _RECORD, len(fields), [shape_of(forms, each) for each in fields]
    assert isinstance(kept, t.OneOf)
    cases = forms.cases(kept)
    shapes = zip(kept.cases, cases.fields, strict=True)
    return _ONE_OF, cases.bits, [shape_of(forms, case if packed is None else t.NUMBER) for case, packed in shapes]


@inline
def _words_of(shape: Shape, value: int) -> Words:
    return Words(value) if shape.kind == _LIST else words_at(value, shape.size)


def _part(shape: Shape, at: int) -> Shape:
    """The shape of one of a value's words, unless it is a bag."""
    if shape.kind == _STACK and at == 1:
        return shape
    return Shape(shape.parts[at if shape.kind == _RECORD else 0])


@inline
def _case(shape: Shape, value: int) -> int:
    return value & (1 << shape.size) - 1


@inline
def _is_flat(shape: Shape) -> bool:
    return shape.kind == _BAG or (shape.kind == _LIST and Shape(shape.parts[0]).kind == PLAIN)


def are_alike(shape: Shape, one: int, other: int) -> bool:
    if one == other or shape.kind == PLAIN or one == NONE or other == NONE:  # noqa: SIM109
        return one == other
    if shape.kind == _ONE_OF:
        case = _case(shape, one)
        return case == _case(shape, other) and are_alike(
            Shape(shape.parts[case]), one >> shape.size, other >> shape.size
        )
    ones, others = _words_of(shape, one), _words_of(shape, other)
    if len(ones) != len(others):
        return False
    if _is_flat(shape):
        differences = 0
        for at in range(len(ones)):
            differences |= ones[at] ^ others[at]
        return differences == 0
    for at, word in enumerate(ones):
        if word != others[at] and not are_alike(_part(shape, at), word, others[at]):
            return False
    return True


@inline
def with_word(key: int, word: int) -> int:
    product = (key ^ word) * GAMMA
    return product ^ shift_right(product, 29)


def with_value(key: int, shape: Shape, value: int) -> int:
    """A hash of the key and the value."""
    if shape.kind == PLAIN or value == NONE:
        return with_word(key, value)
    if shape.kind == _ONE_OF:
        case = _case(shape, value)
        return with_value(with_word(key + GAMMA, case), Shape(shape.parts[case]), value >> shape.size)
    words = _words_of(shape, value)
    if _is_flat(shape):
        # No word waits for the one before it.
        total, place = 0, GAMMA
        for word in words:
            total += with_word(place, word)
            place += GAMMA
        key = with_word(key, total)
    else:
        for at, word in enumerate(words):
            key = with_value(key, _part(shape, at), word)
    return with_word(key + GAMMA, len(words))


def moved_up(shape: Shape, value: int) -> int:
    """The same value, with a copy at the top of the arena of all of it that lies above `ARENA.floor`."""
    if shape.kind == PLAIN or value == NONE:
        return value
    if shape.kind == _ONE_OF:
        case = _case(shape, value)
        return case | moved_up(Shape(shape.parts[case]), value >> shape.size) << shape.size
    words = _words_of(shape, value)
    if address(words) < ARENA.floor:
        return value
    if len(words) == 0:
        return 0
    if _is_flat(shape):
        made = copied(words)
    else:
        made = words_at(reserve(len(words)), len(words))
        for at, word in enumerate(words):
            made[at] = moved_up(_part(shape, at), word)
    return int(made) if shape.kind == _LIST else address(made)
