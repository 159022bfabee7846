"""The bounds that keep a stranger's rules file from taking minutes or gigabytes."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

TEXT_BYTES = 1_000_000
FILES = 100
NESTING = 100
INLINED_NESTING = 400
# Values that follow one another, as the guards of an action or the arguments of `max` do, are a chain.
# Python 3.12 allows about 500 levels of recursion through its own built-ins.
CHAIN = 420
LOOP_NESTING = 16
DIGITS = 19
PLAYERS = 32
PIECES = 10_000
PLACES = 10_000
LIST_LENGTH = 10_000
LIST_NESTING = 4
# In a list of lists, counting every level.
LIST_ITEMS = 2_000_000
CANDIDATES = 100_000
STEPS = 1_000_000
SLOTS = 100_000
CODE_SIZE = 200_000
STATEMENTS = 10_000
EFFECT_DEPTH = 100
# Where a game played by bots is given up as unfinished, unless told otherwise.
MAX_MOVES = 10_000

LARGEST_NUMBER = 2**63 - 1
SMALLEST_NUMBER = -(2**63)


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """Let the compiler walk trees as deep as the limits above allow, and build them without the collector's pauses."""
    before, was_collecting = sys.getrecursionlimit(), gc.isenabled()
    gc.disable()
    sys.setrecursionlimit(max(before, 40 * INLINED_NESTING))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
        if was_collecting:
            gc.enable()
