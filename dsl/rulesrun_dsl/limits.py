"""The bounds that keep a stranger's rules file from taking minutes or gigabytes."""

import gc
import sys
import threading

TEXT_BYTES = 1_000_000
FILES = 100
TABLE_ROWS = 20_000
TABLE_COLUMNS = 1_000
# Above a table's header, not counting empty ones.
TITLE_ROWS = 30
# As a file, and again unpacked.
WORKBOOK_BYTES = 10_000_000
# Empty ones too, up to the last of each row. A sheet may be formatted down to its row 1,048,576.
WORKBOOK_CELLS = 2_000_000
NESTING = 100
INLINED_NESTING = 400
# Values that follow one another, as the guards of an action or the arguments of `max` do, are a chain.
# Python 3.12 allows about 500 levels of recursion through its own built-ins.
CHAIN = 420
LOOP_NESTING = 16
DIGITS = 19
# In characters.
NAME = 200
MESSAGE = 5_000
PLAYERS = 32
PIECES = 10_000
PLACES = 10_000
# Of one type: the values of its first part times those of its second.
PAIRS = 250_000
LIST_LENGTH = 10_000
LIST_NESTING = 4
# In a list of lists, counting every level.
LIST_ITEMS = 2_000_000
CANDIDATES = 100_000
STEPS = 1_000_000
# Of what the log keeps: between two decisions, and in all the decisions of a game that have more than `MANY_EVENTS`.
EVENTS = 20_000
EVENTS_IN_A_GAME = 1_000_000
MANY_EVENTS = 200
SLOTS = 100_000
CODE_SIZE = 200_000
STATEMENTS = 10_000
EFFECT_DEPTH = 100
# Of a term or step that uses itself.
CALL_DEPTH = 200
# Where a game played by bots is given up as unfinished, unless told otherwise.
MAX_MOVES = 10_000

LARGEST_NUMBER = 2**63 - 1
SMALLEST_NUMBER = -(2**63)


class _Room:
    """The recursion limit and the collector belong to all threads: the first in sets them, and the last out resets."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._inside = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit, self._was_collecting = sys.getrecursionlimit(), gc.isenabled()
                gc.disable()
                sys.setrecursionlimit(max(self._limit, 40 * INLINED_NESTING))
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                sys.setrecursionlimit(self._limit)
                if self._was_collecting:
                    gc.enable()


_room = _Room()


def room_to_recurse() -> _Room:
    """Let the compiler walk trees as deep as the limits above allow, and build them without the collector's pauses."""
    return _room
