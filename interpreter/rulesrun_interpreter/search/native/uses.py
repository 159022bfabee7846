"""`play.uses`: what a move uses, and the moves that a leaning leaves. A name is here its position in `Uses.names`."""

from __future__ import annotations

from rulesrun_dsl.model import types as t
from rulesrun_interpreter.backend.wasm.library.arena import allocate
from rulesrun_interpreter.backend.wasm.library.primitives import (
    NONE,
    Facts,
    Row,
    Struct,
    Words,
    buffer,
    constant,
    lowest_bit,
    quotient,
    shift_right,
    static,
    table,
    words_at,
)
from rulesrun_interpreter.backend.wasm.library.rules import action_of
from rulesrun_interpreter.play.digest import face_names
from rulesrun_interpreter.play.uses import Uses, piece_in

FORBIDDEN, PREFERRED = 2, 1
_PIECE, _BAG, _LIST = range(3)


class _Holder(Struct):
    """A type that has pieces in it. `parts` is the name of each piece; or, for a list, the holder of its items."""

    kind: int
    parts: Words
    width: int
    per_word: int
    words: int


class _Argument(Struct):
    """It is so many `bits` of the move from `start`; or, if that is below 0, the field `start` of the move's record."""

    holder: _Holder
    start: int
    bits: int
    may_be_none: int


class _Used(Struct):
    move: int
    count: int


def _holder(game: Facts, numbers: dict[str, int], type: t.Type) -> Row:
    if isinstance(type := t.definite(type), t.List):
        return _LIST, _holder(game, numbers, type.item)
    assert isinstance(type, t.Piece | t.Bag)
    packing = game.forms.packing(type.family)
    names = [numbers.get(name, 0) for name in face_names(type.family)]
    return _BAG if isinstance(type, t.Bag) else _PIECE, names, packing.width, packing.per_word, packing.words


def _arguments(game: Facts) -> Row:
    numbers = {name: at for at, name in enumerate(Uses(game.program).names)}
    move, rows = game.unit.machine.move, list[Row]()
    for case, packed in zip(move.cases, game.forms.cases(move).fields, strict=True):
        places = [(each.shift, each.bits, each.may_be_none) for each in packed or ()]
        rows.append(
            [
                (_holder(game, numbers, type), *(places[at] if packed else (at, -1, 0)))
                for at, type in enumerate(case.fields)
                if piece_in(type)
            ]
        )
    return rows


def name_count(game: Facts) -> int:
    return len(Uses(game.program).names)


NAMES = constant(name_count)
_ARGUMENTS = table(_arguments)
_CASE_BITS = constant(lambda game: game.forms.cases(game.unit.machine.move).bits)
_FOUND = buffer(name_count)
_LAST_USED_BY = buffer(name_count)
_USED = static(_Used)


def uses_of(move: int) -> Words:
    """Each name once. The list lasts until this is next called."""
    _USED.move += 1
    _USED.count = 0
    _note(action_of(move))
    for each in Words(_ARGUMENTS[action_of(move)]):
        argument = _Argument(each)
        if argument.bits < 0:
            value = words_at(move >> _CASE_BITS, 1)[argument.start]
        else:
            value = (move >> argument.start & (1 << argument.bits) - 1) - argument.may_be_none
            value = NONE if value < 0 else value
        _note_faces(argument.holder, value)
    return _FOUND[: _USED.count]


def _note(name: int) -> None:
    if _LAST_USED_BY[name] != _USED.move:
        _LAST_USED_BY[name] = _USED.move
        _FOUND[_USED.count] = name
        _USED.count += 1


def _note_faces(holder: _Holder, value: int) -> None:
    if value == NONE:
        return
    if holder.kind == _PIECE:
        _note(holder.parts[value])
    elif holder.kind == _LIST:
        for item in Words(value):
            _note_faces(_Holder(int(holder.parts)), item)
    else:
        for at in range(holder.words):
            word = value if holder.words == 1 else words_at(value, 1)[at]
            piece = at * holder.per_word
            while word != 0:
                passed = quotient(lowest_bit(word), holder.width) + 1
                piece += passed
                _note(holder.parts[piece - 1])
                word = shift_right(shift_right(word, passed * holder.width - 1), 1)


def narrowed(moves: Words, leaning: Words) -> Words:
    """`leaning` has FORBIDDEN, PREFERRED or 0 for each name; or is empty."""
    if len(leaning) == 0:
        return moves
    kept = allocate(len(moves))
    count = 0
    highest = 0
    for move in moves:
        marks = 0
        for name in uses_of(move):
            marks |= leaning[name]
        rank = marks ^ FORBIDDEN
        if rank > highest:
            highest = rank
            count = 0
        if rank == highest:
            kept[count] = move
            count += 1
    return kept[:count]
