"""BLAKE2b of one block, as RFC 7693 defines it."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.generator.context import Code
from rulesrun_interpreter.backend.wasm.words import BYTES, Kind, Load, Local, Word

_START = (
    *(0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1),
    *(0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179),
)
# For each round, the order of the block's words.
_ORDERS = (
    *("0123456789abcdef", "ea489fd61c02b753", "b8c052fdae367194", "7931dcbe265a40f8", "905724afe1bc683d"),
    *("2c6a0b834d75fe19", "c51fed4a0763928b", "db7ec13950f4862a", "6fe9b308c2d714a5", "a2847615fb9e3cd0"),
    *("0123456789abcdef", "ea489fd61c02b753"),
)
_SHORT = 16
_COLUMNS_AND_DIAGONALS = ("048c", "159d", "26ae", "37bf", "05af", "16bc", "278d", "349e")


def _round(code: Code, state: list[Local], words: list[Word]) -> None:
    out = code.out
    for number, mixed in enumerate(_COLUMNS_AND_DIAGONALS):
        a, b, c, d = (state[int(each, 16)] for each in mixed)
        for half, (one, other) in enumerate(((32, 24), (16, 63))):
            out.set(a, a + words[2 * number + half] + b)
            out.set(d, w.apply(Kind.ROTATE_RIGHT, d ^ a, one))
            out.set(c, c + d)
            out.set(b, w.apply(Kind.ROTATE_RIGHT, b ^ c, other))
        # Without a store to hold it to this order, wasmtime works back from the results and runs out of registers.
        out.set(Load(code.game.module.shared("anchor", lambda: code.game.module.reserve(1))), b)


def blake2b(code: Code, block: Word, length: Word, digest_size: Word, digest: Word) -> None:
    out, first = code.out, [(digest_size | 0x01010000) ^ _START[0], *_START[1:]]
    state = [out.local(each) for each in (*first, *_START[:4], length ^ _START[4], _START[5], ~_START[6], _START[7])]
    if isinstance(length, int) and length <= _SHORT:
        # Most of the words are known to be 0, so it pays to write out every round.
        for order in _ORDERS:
            _round(code, state, [w.item(block, int(at, 16)) if int(at, 16) * BYTES < length else 0 for at in order])
    else:
        orders = code.game.module.table([int(each, 16) * BYTES for order in _ORDERS for each in order]) & w.LOW_HALF
        with out.counting(orders, orders + len(_ORDERS) * 16 * BYTES, 16 * BYTES) as offsets:
            _round(code, state, [Load(block + w.item(offsets, at)) for at in range(16)])
    for at in range(8):
        out.set(w.item(digest, at), state[at] ^ state[at + 8] ^ first[at])
