"""The arena: the end of the memory, given out in order and taken back to a mark."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.primitives import (
    Fault,
    Struct,
    Words,
    buffer,
    clear,
    copy,
    inline,
    static,
    words_at,
)

# A page takes no memory until it is touched, but it does take addresses. To grow would put a call in every loop.
MOST_BYTES, BYTES_IF_CRAMPED = 128 << 20, 32 << 20
_FEW_WORDS = 24


class Arena(Struct):
    """While values are being copied, those below `floor` stay put."""

    top: int
    limit: int
    start: int
    floor: int


ARENA = static(Arena)
# Lists whose length is not known beforehand are gathered here, one above another, and then copied to the arena.
SCRATCH_WORDS = 1 << 21
SCRATCH_AREA = buffer(lambda _: SCRATCH_WORDS + 1)


@inline
def reserve(count: int) -> int:
    """The address of so many words, which may hold anything."""
    start = ARENA.top
    if start + (count << 3) > ARENA.limit:
        raise Fault
    ARENA.top = start + (count << 3)
    return start


@inline
def allocate(count: int) -> Words:
    return words_at(reserve(count), count)


def zeroed(count: int) -> Words:
    made = allocate(count)
    if count > _FEW_WORDS:
        clear(made)
    else:
        for at in range(count):
            made[at] = 0
    return made


@inline
def mark() -> int:
    return ARENA.top


@inline
def release(marked: int) -> None:
    ARENA.top = marked


@inline
def fill(target: Words, source: Words) -> None:
    """As `copy`, but quick for few words too. The target must not start inside the source."""
    if len(source) > _FEW_WORDS:
        copy(target, source)
    else:
        for at in range(len(source)):
            target[at] = source[at]


def copied(words: Words) -> Words:
    made = allocate(len(words))
    fill(made, words)
    return made
