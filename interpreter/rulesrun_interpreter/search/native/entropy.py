"""A bot's own chance at one decision, bit for bit as `Decision.random` has it: Python's Mersenne twister."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.primitives import (
    Fault,
    Struct,
    buffer,
    clear,
    leading_zeros,
    quotient,
    remainder,
    shift_right,
    static,
    table,
)
from rulesrun_interpreter.backend.wasm.library.rules import blake2b

_SIZE, _SHIFT, _LOW = 624, 397, 0xFFFF_FFFF
_DIGEST_BYTES = 16


def _unseeded() -> list[int]:
    words = [19650218]
    for at in range(1, _SIZE):
        words.append(1812433253 * (words[-1] ^ words[-1] >> 30) + at & _LOW)
    return words


class _Twister(Struct):
    drawn: int
    bytes: int


_UNSEEDED = table(lambda _: _unseeded())
_DIGITS = table(lambda _: list(b"0123456789abcdef"))
_STATE = buffer(lambda _: _SIZE)
_TEXT, _DIGEST, _KEY = buffer(lambda _: 16), buffer(lambda _: 8), buffer(lambda _: 4)
_TWISTER = static(_Twister)


def _write_byte(byte: int) -> None:
    _TEXT[_TWISTER.bytes >> 3] |= byte << 8 * (_TWISTER.bytes & 7)
    _TWISTER.bytes += 1


def _write_number(number: int, base: int) -> None:
    if number >= base:
        _write_number(quotient(number, base), base)
    _write_byte(_DIGITS[remainder(number, base)])


def seed_for_decision(seed: int, seat: int, decisions: int) -> None:
    clear(_TEXT)
    _TWISTER.bytes = 0
    _write_number(seed, 16)
    _write_byte(32)
    _write_number(seat, 10)
    _write_byte(32)
    _write_number(decisions, 10)
    blake2b(_TEXT, _TWISTER.bytes, _DIGEST_BYTES, _DIGEST)
    # The digest is read as one number, its first byte highest, and the key is that number from its low end.
    length = 1
    for part in range(len(_KEY)):
        _KEY[part] = 0
        for at in range(_DIGEST_BYTES - 4 * part - 4, _DIGEST_BYTES - 4 * part):
            _KEY[part] = _KEY[part] << 8 | shift_right(_DIGEST[at >> 3], 8 * (at & 7)) & 255
        if _KEY[part] != 0:
            length = part + 1
    _seed_by_key(length)


def _seed_by_key(length: int) -> None:
    last = _UNSEEDED[0]
    part = 0
    for at in range(1, _SIZE):
        last = (_UNSEEDED[at] ^ (last ^ last >> 30) * 1664525) + _KEY[part] + part & _LOW
        _STATE[at] = last
        part = part + 1 if part + 1 < length else 0
    last = (_STATE[1] ^ (last ^ last >> 30) * 1664525) + _KEY[part] + part & _LOW
    _STATE[1] = last
    for at in range(2, _SIZE):
        last = (_STATE[at] ^ (last ^ last >> 30) * 1566083941) - at & _LOW
        _STATE[at] = last
    _STATE[1] = (_STATE[1] ^ (last ^ last >> 30) * 1566083941) - 1 & _LOW
    _STATE[0] = 1 << 31
    _TWISTER.drawn = 0


def _next_32_bits() -> int:
    """Only the first outputs can be had without turning the whole state over, and no decision needs so many."""
    at = _TWISTER.drawn
    if at + _SHIFT == _SIZE:
        raise Fault
    _TWISTER.drawn += 1
    word = _STATE[at] & 1 << 31 | _STATE[at + 1] & (1 << 31) - 1
    word = _STATE[at + _SHIFT] ^ word >> 1 ^ (word & 1) * 0x9908B0DF
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18


def random_word() -> int:
    """As `getrandbits(64)`."""
    low = _next_32_bits()
    return low | _next_32_bits() << 32


def random_below(count: int) -> int:
    """The position that `choice` takes."""
    drawn = count
    while drawn >= count:
        drawn = _next_32_bits() >> leading_zeros(count) - 32
    return drawn
