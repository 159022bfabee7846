"""Bags where they lie in memory, for all that goes through their pieces one by one."""

from __future__ import annotations

from rulesrun_dsl.model.meanings.bags import most_parts
from rulesrun_interpreter.backend.wasm.forms import Packing
from rulesrun_interpreter.backend.wasm.library.arena import allocate, copied, reserve, zeroed
from rulesrun_interpreter.backend.wasm.library.chance import draw
from rulesrun_interpreter.backend.wasm.library.primitives import (
    NONE,
    Fault,
    Row,
    Struct,
    Words,
    inline,
    lowest_bit,
    shift_right,
    short_remainder,
    words_at,
)


class Fields(Struct):
    """A `Packing`. `last` is the shift of a word's last field, and `of_bit` the field that each bit is in."""

    words: int
    width: int
    per_word: int
    full: int
    ones: int
    guards: int
    last: int
    most_parts: int
    of_bit: Words
    # By piece: its word above its shift, and the same piece in its starting state.
    places: Words
    blanks: Words


def fields_of(packing: Packing) -> Row:
    family, width, per_word = packing.family, packing.width, packing.per_word
    return (
        *(packing.words, width, per_word, family.full, packing.ones, packing.guards, width * (per_word - 1)),
        most_parts(family),
        [bit // width for bit in range(64)],
        [piece // per_word << 6 | piece % per_word * width for piece in range(len(family.names))],
        family.blanks if family.has_state else (),
    )


@inline
def _size_of_word(fields: Fields, word: int) -> int:
    return shift_right(word * fields.ones, fields.last) & fields.full


@inline
def size(fields: Fields, bag: Words) -> int:
    total = 0
    for word in bag:
        total += word
    return _size_of_word(fields, total)


@inline
def tally(fields: Fields, bag: Words, piece: int) -> int:
    place = fields.places[piece]
    return shift_right(bag[place >> 6], place) & fields.full


@inline
def add(fields: Fields, bag: Words, piece: int, count: int) -> None:
    place = fields.places[piece]
    bag[place >> 6] += count << place


@inline
def blank(fields: Fields, piece: int) -> int:
    return fields.blanks[piece] if fields.blanks else piece


def packed(fields: Fields, pieces: Words) -> Words:
    bag = zeroed(fields.words)
    for piece in pieces:
        add(fields, bag, piece, 1)
    return bag


def unpacked(fields: Fields, bag: Words) -> Words:
    made, count = allocate(size(fields, bag)), 0
    for at in range(len(bag)):
        word = bag[at]
        while word != 0:
            field = fields.of_bit[lowest_bit(word)]
            made[count] = at * fields.per_word + field
            count += 1
            word -= 1 << field * fields.width
    return made


def faces(fields: Fields, bag: Words) -> Words:
    made, count = allocate(len(fields.places)), 0
    for at, word in enumerate(bag):
        present = word + fields.guards - fields.ones & fields.guards
        while present != 0:
            made[count] = at * fields.per_word + fields.of_bit[lowest_bit(present)]
            count += 1
            present &= present - 1
    return made[:count]


def blanked(fields: Fields, bag: Words) -> Words:
    made = zeroed(fields.words)
    for piece in faces(fields, bag):
        add(fields, made, blank(fields, piece), tally(fields, bag, piece))
    return made


def take_at_random(fields: Fields, bag: Words, held: int) -> int:
    """One of the pieces that it holds, which are so many."""
    position, at, before, total = draw(held), 0, 0, 0
    # Without a branch: the word is the first that brings the total past the position.
    for word in bag[: len(bag) - 1]:
        total += _size_of_word(fields, word)
        is_passed = int(total <= position)
        at += is_passed
        before = max(before, total * is_passed)
    # Multiplying by `ones` leaves in each field the sum of those up to it.
    beyond = (bag[at] - (position - before + 1)) * fields.ones + fields.guards & fields.guards
    field = fields.of_bit[lowest_bit(beyond)]
    bag[at] -= 1 << field * fields.width
    return at * fields.per_word + field


def drawn(fields: Fields, bag: Words, count: int) -> Words:
    """Take so many, or as many as there are."""
    held = size(fields, bag)
    made = allocate(min(count, held))
    for at in range(len(made)):
        made[at] = take_at_random(fields, bag, held - at)
    return made


@inline
def _as_value(bag: Words) -> int:
    if len(bag) == 1:
        return bag[0]
    made = reserve(len(bag))
    for at, word in enumerate(bag):
        words_at(made, 0)[at] = word
    return made


def count_parts(fields: Fields, bag: Words, wanted: int) -> int:
    """Of this size, or of any if that is none. It is a fault if they pass the limit."""
    too_many, count = fields.most_parts + 1, 1
    if wanted == NONE:
        for piece in faces(fields, bag):
            count = min(too_many, count * (tally(fields, bag, piece) + 1))
    elif 0 <= wanted <= size(fields, bag):
        ways = zeroed(min(wanted, size(fields, bag) - wanted) + 1)
        ways[0] = 1
        for piece in faces(fields, bag):
            copies = tally(fields, bag, piece)
            for held in range(len(ways) - 1, 0, -1):
                for fewer in ways[max(0, held - copies) : held]:
                    ways[held] = min(too_many, ways[held] + fewer)
        count = ways[len(ways) - 1]
    else:
        count = 0
    if count == too_many:
        raise Fault
    return count


def parts(fields: Fields, bag: Words, wanted: int) -> Words:
    """Those with most of the first piece come first."""
    made = allocate(count_parts(fields, bag, wanted))
    if wanted == NONE:
        _list_all_parts(fields, bag, made)
    elif len(made) > 0:
        _list_parts_of_size(fields, unpacked(fields, bag), wanted, made)
    return made


def part_picked(fields: Fields, bag: Words, wanted: int, number: int) -> int:
    """Of those that `parts` lists, the one at the remainder of a number. It is a fault if there are none."""
    if not 0 <= wanted <= size(fields, bag):
        raise Fault
    pieces, sizes, too_many = faces(fields, bag), wanted + 1, fields.most_parts + 1
    # For each face and size: how many such parts there are of the faces from that one on.
    ways = zeroed((len(pieces) + 1) * sizes)
    ways[len(pieces) * sizes] = 1
    for at in range(len(pieces) - 1, -1, -1):
        copies, later, total = tally(fields, bag, pieces[at]), ways[(at + 1) * sizes :], 0
        for held in range(sizes):
            total += later[held] - (later[held - copies - 1] if held > copies else 0)
            ways[at * sizes + held] = min(too_many, total)
    if ways[wanted] == too_many:
        raise Fault
    position, part = short_remainder(number, ways[wanted]), zeroed(fields.words)
    for at, piece in enumerate(pieces):
        taken, later = min(wanted, tally(fields, bag, piece)), ways[(at + 1) * sizes :]
        while position >= later[wanted - taken]:
            position -= later[wanted - taken]
            taken -= 1
        add(fields, part, piece, taken)
        wanted -= taken
    return _as_value(part)


def _list_all_parts(fields: Fields, bag: Words, made: Words) -> None:
    pieces, part = faces(fields, bag), copied(bag)
    for at in range(len(made)):
        made[at] = _as_value(part)
        for last in range(len(pieces) - 1, -1, -1):
            piece = pieces[last]
            if tally(fields, part, piece) > 0:
                add(fields, part, piece, -1)
                break
            add(fields, part, piece, tally(fields, bag, piece))


def _list_parts_of_size(fields: Fields, pieces: Words, wanted: int, made: Words) -> None:
    chosen, part, next_face = allocate(wanted), zeroed(fields.words), allocate(len(pieces))
    for at in range(len(pieces) - 1, -1, -1):
        next_face[at] = next_face[at + 1] if at + 1 < len(pieces) and pieces[at + 1] == pieces[at] else at + 1
    settled, onward = 0, 0
    for at in range(len(made)):
        for each in range(settled, wanted):
            chosen[each] = onward + each - settled
            add(fields, part, pieces[chosen[each]], 1)
        made[at] = _as_value(part)
        settled = wanted
        while settled > 0:
            settled -= 1
            add(fields, part, pieces[chosen[settled]], -1)
            onward = next_face[chosen[settled]]
            if onward + wanted - settled <= len(pieces):
                break
