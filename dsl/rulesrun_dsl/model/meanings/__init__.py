"""What each operation means, for the folding of constants and for play.

A meaning is given the expression and then the values of its arguments. One that `fails` raises RulesError.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import assert_never

from rulesrun_dsl.model.expressions import family_of
from rulesrun_dsl.model.meanings import bags, boards, lists, numbers, shelves
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.values import Value

Meaning = Callable[..., Value]


def _meaning(op: Op) -> Meaning | None:
    match op:
        case Op.NOT:
            return lambda _, value: not value
        case Op.EQUAL:
            return lambda _, left, right: left == right
        case Op.UNEQUAL:
            return lambda _, left, right: left != right
        case Op.LESS:
            return lambda _, left, right: left < right
        case Op.AT_MOST:
            return lambda _, left, right: left <= right
        case Op.IS_NONE:
            return lambda _, value: value is None
        case Op.SOME:
            return numbers.some
        case Op.ADD | Op.CONCAT:
            return lambda _, left, right: left + right
        case Op.SUBTRACT:
            return lambda _, left, right: left - right
        case Op.MULTIPLY:
            return lambda _, left, right: left * right
        case Op.DIVIDE:
            return lambda _, left, right: left // right
        case Op.REMAINDER:
            return lambda _, left, right: left % right
        case Op.ABS:
            return lambda _, value: abs(value)
        case Op.SMALLER:
            return lambda _, left, right: min(left, right)
        case Op.LARGER:
            return lambda _, left, right: max(left, right)
        case Op.DIVISOR:
            return numbers.divisor
        case Op.QUANTITY:
            return lambda expr, count: bags.quantity(expr.span, count)
        case Op.NOT_TOO_DEEP:
            return numbers.not_too_deep
        case Op.FIT:
            return numbers.fit
        case Op.LOOKUP:
            return lambda expr, index: expr.table[index]
        case Op.AROUND:
            return lambda expr, start, steps: (start + steps) % expr.length
        case Op.LIST | Op.RECORD | Op.MESSAGE | Op.PUSH:
            return lambda _, *values: values
        case Op.RANGE:
            return lambda expr, low, high: lists.bounded(expr, range(low, high + 1))
        case Op.LENGTH:
            return lambda _, items: len(items)
        case Op.FIRST:
            return lambda _, items: items[0] if items else None
        case Op.LAST:
            return lambda _, items: items[-1] if items else None
        case Op.SOLE:
            return lambda _, items: items[0] if len(items) == 1 else None
        case Op.REST:
            return lambda _, items: items[1:]
        case Op.ITEM:
            return lists.item
        case Op.MEMBER:
            return lambda _, item, items: item in items
        case Op.POSITION:
            return lambda _, item, items: items.index(item) + 1 if item in items else None
        case Op.WITHOUT:
            return lists.without
        case Op.DISTINCT:
            return lambda _, items: tuple(dict.fromkeys(items))
        case Op.REVERSED:
            return lambda _, items: items[::-1]
        case Op.PRESENT_ONES:
            return lambda _, value: () if value is None else (value,)
        case Op.RANKED:
            return lists.ranked
        case Op.BEST:
            return lists.best
        case Op.BOUNDED:
            return lists.bounded
        case Op.BOUNDED_THROUGHOUT:
            return lists.bounded_throughout
        case Op.MAKE_PIECE:
            return bags.make_piece
        case Op.NARROW:
            return bags.narrow
        case Op.SINGLE:
            return lambda expr, piece: 1 << family_of(expr).width * piece
        case Op.PACK:
            return bags.pack
        case Op.UNPACK:
            return lambda expr, bag: tuple(family_of(expr).unpack(bag))
        case Op.FACES:
            return lambda expr, bag: tuple(family_of(expr).faces(bag))
        case Op.SIZE:
            return lambda expr, bag: family_of(expr.args[0]).size(bag)
        case Op.TALLY:
            return bags.tally
        case Op.HAS:
            return lambda expr, bag, piece: family_of(expr.args[0]).has(bag, piece)
        case Op.WITHIN:
            return lambda expr, part, whole: family_of(expr.args[0]).within(part, whole)
        case Op.BAG_ADD:
            return lambda expr, left, right: bags.bag_sum(expr, (left, right))
        case Op.BAG_SUBTRACT:
            return bags.bag_subtract
        case Op.BAG_SUM | Op.POOL:
            return bags.bag_sum
        case Op.LACKING:
            return lambda expr, wanted, held: family_of(expr).without(wanted, held)
        case Op.TIMES | Op.TIMES_SINGLE:
            return bags.times
        case Op.MASK:
            return lambda expr, bag: family_of(expr).mask(bag)
        case Op.PIECE_MASK:
            return lambda expr, piece: family_of(expr).full << family_of(expr).width * piece
        case Op.ONLY:
            return lambda _, bag, mask: bag & mask
        case Op.BLANKED:
            return lambda expr, bag: family_of(expr).blanked(bag)
        case Op.PARTS:
            return bags.parts_of
        case Op.TOWARD:
            return boards.toward
        case Op.CELL_AT:
            return boards.cell_at
        case Op.ALONG:
            return boards.along
        case Op.RAY:
            return boards.ray
        case Op.PLACE_NUMBERED:
            return boards.place_numbered
        case Op.PART:
            return lambda expr, values: values[expr.position]
        case Op.PEEK | Op.HEAD:
            return lambda _, values: values[0]
        case Op.POP:
            return lambda _, stack: stack[1]
        case Op.SHELVE:
            return shelves.shelve
        case Op.FITTING:
            return shelves.fitting
        case (
            Op.CONST | Op.LOCAL | Op.READ | Op.BIND | Op.CAN | Op.RANDOM | Op.IF | Op.AND | Op.OR | Op.INVOKE
            | Op.COLLECT | Op.REACH | Op.LOOP | Op.WHERE | Op.WHILE | Op.EACH | Op.YIELD | Op.ADDRESS
            | Op.METERED | Op.MEMOISED | Op.MEMOISED_OR_FAILED | Op.ONCE | Op.NOT_YET | Op.ANY_MOVES
            | Op.LONGEST_PATH
        ):  # fmt: skip
            # No function of its arguments' values: the evaluator and each back end deal with it themselves.
            return None
        case _:
            assert_never(op)


MEANINGS = {op: meaning for op in Op if (meaning := _meaning(op))}
