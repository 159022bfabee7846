"""The shelves of `meanings.shelves`. One is the words of its bags, one after another."""

from __future__ import annotations

from rulesrun_dsl.model.meanings.shelves import PIECES_A_SHELF
from rulesrun_interpreter.backend.wasm.library.arena import allocate, zeroed
from rulesrun_interpreter.backend.wasm.library.bags import Fields
from rulesrun_interpreter.backend.wasm.library.primitives import Words, address, bit_count, shift_right, words_at


def _mask(fields: Fields, word: int) -> int:
    return shift_right(word + fields.guards - fields.ones & fields.guards, fields.width - 1) * (fields.full >> 1)


def shelve(fields: Fields, bags: Words) -> Words:
    made, count, first = allocate(len(bags)), 0, 0
    mask = row = Words(0)
    words = allocate(len(bags) * fields.words)
    for at in range(len(bags)):
        bag = bags[at : at + 1] if fields.words == 1 else words_at(bags[at], fields.words)
        pieces = 0
        for each in range(len(mask)):
            pieces += bit_count((mask[each] | _mask(fields, bag[each])) & fields.ones)
        if count == 0 or pieces > PIECES_A_SHELF:
            mask, row, first = zeroed(fields.words), allocate(2), at
            made[count] = address(row)
            count += 1
        for each, word in enumerate(bag):
            mask[each] |= _mask(fields, word)
            words[at * fields.words + each] = word
        row[0] = mask[0] if fields.words == 1 else address(mask)
        row[1] = int(words[first * fields.words : (at + 1) * fields.words])
    return made[:count]
