"""The table of operations: every one that an expression can have, with the traits that the passes go by.

What each does is in `meanings` or `evaluator`, and those with fields of their own have a class in `expressions`.
"""

from __future__ import annotations

from enum import Enum, IntEnum, auto
from typing import Any, NamedTuple, Self


class Cost(IntEnum):
    # It does no harm to work it out and not need it.
    CHEAP = auto()
    PLAIN = auto()
    # Slower than a look-up by its arguments.
    SLOW = auto()
    LOOP = auto()


class Size(Enum):
    """How the work grows with a list's length, where the operation is no loop of the rules."""

    FIXED = auto()
    READS_LIST = auto()
    BUILDS_LIST = auto()


class Traits(NamedTuple):
    """`arity` is None for any number of arguments. Work on a list is counted as a step for `items_a_step` items."""

    arity: int | None
    cost: Cost = Cost.PLAIN
    size: Size = Size.FIXED
    fails: bool = False
    is_clause: bool = False
    items_a_step: int = 16


_CHEAP, _SLOW, _LOOP, _READS, _BUILDS = Cost.CHEAP, Cost.SLOW, Cost.LOOP, Size.READS_LIST, Size.BUILDS_LIST


class Op(Enum):
    # Leaves, locals and the state
    CONST = Traits(0, _CHEAP)
    LOCAL = Traits(0, _CHEAP)
    READ = Traits(1, _CHEAP)
    BIND = Traits(2)
    CAN = Traits(1, fails=True)
    RANDOM = Traits(1, size=_READS)
    INVOKE = Traits(None, _LOOP, fails=True)
    NOT_TOO_DEEP = Traits(1, fails=True)  # the depth of a call, which must be within the result's type

    # Conditions. The first three work out only the arguments that they need.
    IF = Traits(3)
    AND = Traits(2)
    OR = Traits(2)
    NOT = Traits(1)
    EQUAL = Traits(2, size=_READS)
    UNEQUAL = Traits(2, size=_READS)
    LESS = Traits(2)
    AT_MOST = Traits(2)
    IS_NONE = Traits(1)
    SOME = Traits(1, fails=True)

    # Numbers
    ADD = Traits(2, _CHEAP)
    SUBTRACT = Traits(2, _CHEAP)
    MULTIPLY = Traits(2, _CHEAP)
    DIVIDE = Traits(2)  # rounds down
    REMAINDER = Traits(2)
    ABS = Traits(1)
    SMALLER = Traits(2)
    LARGER = Traits(2)
    DIVISOR = Traits(1, fails=True)  # the number, which must not be 0
    QUANTITY = Traits(1, fails=True)  # the number, which must not be below 0
    FIT = Traits(1, size=_READS, fails=True)  # the number or list of them, which must be within the result's type
    LOOKUP = Traits(1, _CHEAP)
    AROUND = Traits(2, _CHEAP)

    # Queries
    COLLECT = Traits(1)
    REACH = Traits(2, _LOOP, _BUILDS)
    LOOP = Traits(2, _LOOP, is_clause=True)
    WHERE = Traits(2, is_clause=True)  # (condition, clause)
    WHILE = Traits(2, is_clause=True)  # (condition, clause): ends the nearest loop when the condition fails
    EACH = Traits(None, is_clause=True)  # clauses, one after another
    YIELD = Traits(1, is_clause=True)

    # Lists
    LIST = Traits(None)
    RANGE = Traits(2, size=_BUILDS, fails=True, items_a_step=2)
    LENGTH = Traits(1)
    FIRST = Traits(1)
    LAST = Traits(1)
    SOLE = Traits(1)
    HEAD = Traits(1, _CHEAP)  # the first item of a list that is known not to be empty
    REST = Traits(1)
    ITEM = Traits(2, fails=True)
    MEMBER = Traits(2, size=_READS)
    POSITION = Traits(2, _SLOW, _READS)
    CONCAT = Traits(2, size=_READS)
    WITHOUT = Traits(2, size=_READS)
    DISTINCT = Traits(1, _LOOP, _READS)
    REVERSED = Traits(1, size=_READS)
    PRESENT_ONES = Traits(1)  # a list of the value, or an empty one for none
    RANKED = Traits(1, _LOOP, _READS)  # of records of keys that end with an item: the items, least keys first
    BEST = Traits(1, _LOOP, _READS)  # the same, but only those with the least keys
    BOUNDED = Traits(1, fails=True)  # the list, which must be within the limit on length
    BOUNDED_THROUGHOUT = Traits(1, fails=True)  # the same, counting the lists in it

    # Pieces and bags. A mask is a bag with as many as a bag can hold of some pieces, and none of the others.
    MAKE_PIECE = Traits(None, _SLOW, fails=True)
    NARROW = Traits(1, _SLOW, fails=True)  # the piece or bag, which must be of the result's piece types
    SINGLE = Traits(1, _CHEAP)
    PACK = Traits(1, _LOOP, _READS, fails=True)
    UNPACK = Traits(1, _SLOW, _BUILDS)
    FACES = Traits(1, _SLOW, _BUILDS)  # each piece of a bag, once
    SIZE = Traits(1, _CHEAP)
    TALLY = Traits(2)
    HAS = Traits(2)
    WITHIN = Traits(2)
    BAG_ADD = Traits(2, fails=True)
    BAG_SUBTRACT = Traits(2, fails=True)
    BAG_SUM = Traits(1, _LOOP, _READS, fails=True)
    POOL = Traits(1, _LOOP, _READS, fails=True)
    LACKING = Traits(2)  # what the first has and the second does not
    TIMES = Traits(2, fails=True)
    TIMES_SINGLE = Traits(2, fails=True)  # as TIMES, of a bag that is known to be one piece
    MASK = Traits(1, _SLOW)
    PIECE_MASK = Traits(1, _CHEAP)
    ONLY = Traits(2, _CHEAP)  # (bag, mask)
    BLANKED = Traits(1, _SLOW)  # each piece in its starting state
    PARTS = Traits(2, _LOOP, _BUILDS, fails=True, items_a_step=1)

    # Boards
    TOWARD = Traits(2, _SLOW)
    CELL_AT = Traits(2, _SLOW)
    ALONG = Traits(2, _SLOW)
    RAY = Traits(2, _SLOW, _BUILDS)
    LONGEST_PATH = Traits(2, _LOOP)  # (records of a join and its length, stops): it counts its own steps
    PLACE_NUMBERED = Traits(1, fails=True)

    # Records and messages
    RECORD = Traits(None)
    PART = Traits(1, _CHEAP)
    MESSAGE = Traits(None)

    # Made by lowering
    ADDRESS = Traits(0)
    PUSH = Traits(2)  # (item, stack)
    PEEK = Traits(1, _CHEAP)
    POP = Traits(1, _CHEAP)

    # Made by the passes
    METERED = Traits(1)
    MEMOISED = Traits(None)
    MEMOISED_OR_FAILED = Traits(None, fails=True)
    ONCE = Traits(2)  # (cell, value): the value, kept in a local that starts as NOT_YET
    NOT_YET = Traits(0)
    SHELVE = Traits(1, _LOOP)  # a list of bags, as records of a mask and the shelf of bags within that mask
    FITTING = Traits(2)  # (shelf, bag): those of the shelf that are within the bag

    # Made by a back end
    ANY_MOVES = Traits(0)  # whether any moves have been listed so far

    def __new__(cls, *traits: object) -> Self:
        # Numbered, or two operations with the same traits would be one member.
        op = object.__new__(cls)
        op._value_ = len(cls.__members__)
        return op

    def __init__(self, *traits: Any) -> None:
        self.traits = Traits(*traits)

    # Enum's own hash is written in Python, and operations are looked up all the time.
    __hash__ = object.__hash__
