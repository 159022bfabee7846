"""How each operation is written."""

from __future__ import annotations

from typing import assert_never

from rulesrun_dsl import limits
from rulesrun_dsl.model.operations import Op
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.forms import NONE
from rulesrun_interpreter.backend.wasm.generator import (
    bags,
    boards,
    conditions,
    listings,
    lists,
    loops,
    memos,
    numbers,
    queries,
    state,
)
from rulesrun_interpreter.backend.wasm.generator.context import Write
from rulesrun_interpreter.backend.wasm.generator.holding import bag, value
from rulesrun_interpreter.backend.wasm.library import lists as list_library
from rulesrun_interpreter.backend.wasm.subset.names import Routine


def _by_library(routine: Routine) -> Write:
    return lambda code, expr: code.library(routine, *(value(code, each) for each in expr.args))


def _writer(op: Op) -> Write | None:
    match op:
        case Op.CONST:
            return state.write_constant
        case Op.LOCAL:
            return lambda code, expr: code.locals[expr.var]
        case Op.READ:
            return state.write_read
        case Op.BIND:
            return state.write_let
        case Op.CAN:
            return listings.write_can
        case Op.INVOKE:
            return state.write_invoke
        case Op.NOT_TOO_DEEP:
            return numbers.write_fit
        case Op.RANDOM:
            return lists.write_random
        case Op.IF:
            return conditions.write_if
        case Op.AND | Op.OR:
            return conditions.write_both_or_either
        case Op.NOT:
            return lambda code, expr: w.negated(value(code, expr.args[0]))
        case Op.EQUAL | Op.UNEQUAL | Op.LESS | Op.AT_MOST:
            return conditions.write_comparison
        case Op.IS_NONE:
            return conditions.write_is_none
        case Op.SOME:
            return conditions.write_some
        case Op.ADD | Op.SUBTRACT | Op.MULTIPLY:
            return numbers.write_arithmetic
        case Op.DIVIDE | Op.REMAINDER:
            return numbers.write_division
        case Op.ABS:
            return numbers.write_absolute
        case Op.SMALLER | Op.LARGER:
            return numbers.write_extreme
        case Op.DIVISOR:
            return numbers.write_divisor
        case Op.QUANTITY:
            return lambda code, expr: numbers.within(code, value(code, expr.args[0]), 0, limits.LARGEST_NUMBER)
        case Op.FIT:
            return numbers.write_fit
        case Op.LOOKUP:
            return state.write_lookup
        case Op.AROUND:
            return numbers.write_around
        case Op.COLLECT:
            return queries.write_collect
        case Op.REACH:
            return queries.write_reach
        case Op.LIST:
            return lists.write_list
        case Op.RANGE:
            return lists.write_range
        case Op.LENGTH:
            return lists.write_length
        case Op.FIRST | Op.LAST | Op.SOLE:
            return lists.write_end_item
        case Op.HEAD | Op.PEEK:
            return lambda code, expr: w.item(value(code, expr.args[0]), 0)
        case Op.POP:
            return lambda code, expr: w.item(value(code, expr.args[0]), 1)
        case Op.REST:
            return lists.write_rest
        case Op.ITEM:
            return lists.write_item
        case Op.MEMBER | Op.POSITION:
            return lists.write_position
        case Op.CONCAT:
            return _by_library(list_library.joined)
        case Op.WITHOUT:
            return lists.by_shape(list_library.without)
        case Op.DISTINCT:
            return lists.by_shape(list_library.distinct)
        case Op.REVERSED:
            return _by_library(list_library.backwards)
        case Op.PRESENT_ONES:
            return lists.write_present_ones
        case Op.RANKED | Op.BEST:
            return lists.write_ordered
        case Op.BOUNDED | Op.BOUNDED_THROUGHOUT:
            return lists.write_bounded
        case Op.MAKE_PIECE:
            return bags.write_make_piece
        case Op.NARROW:
            return bags.write_narrow
        case Op.SINGLE | Op.PIECE_MASK:
            return bags.write_single
        case Op.PACK | Op.BAG_SUM | Op.POOL:
            return queries.write_total
        case Op.UNPACK | Op.FACES:
            return lambda code, expr: bags.pieces_of(code, bag(code, expr.args[0]), expr.op is Op.FACES)
        case Op.SIZE:
            return lambda code, expr: bags.size_of(code, bag(code, expr.args[0]))
        case Op.TALLY:
            return lambda code, expr: bags.tally(code, bag(code, expr.args[0]), value(code, expr.args[1]))
        case Op.HAS:
            return lambda code, expr: w.unequal(bags.tally(code, bag(code, expr.args[0]), value(code, expr.args[1])), 0)
        case Op.WITHIN:
            return lambda code, expr: bags.is_within(code, *bags.both(code, expr))
        case Op.BAG_ADD | Op.BAG_SUBTRACT:
            return bags.write_sum_or_difference
        case Op.LACKING:
            return bags.write_lacking
        case Op.TIMES | Op.TIMES_SINGLE:
            return bags.write_times
        case Op.MASK:
            return lambda code, expr: bags.mask_of(bag(code, expr.args[0]))
        case Op.ONLY:
            return lambda code, expr: bags.only(*bags.both(code, expr))
        case Op.BLANKED:
            return bags.write_blanked
        case Op.PARTS:
            return bags.write_parts
        case Op.TOWARD | Op.CELL_AT | Op.RAY:
            return boards.write_on_grid
        case Op.ALONG:
            return boards.write_along
        case Op.LONGEST_PATH:
            return boards.write_longest_path
        case Op.PLACE_NUMBERED:
            return boards.write_place_numbered
        case Op.RECORD | Op.PUSH:
            return lists.write_record
        case Op.PART:
            return lists.write_part
        case Op.ADDRESS:
            return lambda _, expr: expr.segment
        case Op.METERED:
            return loops.write_metered
        case Op.MEMOISED | Op.MEMOISED_OR_FAILED:
            return memos.write_memoised
        case Op.ONCE:
            return conditions.write_once
        case Op.NOT_YET:
            return lambda code, _: code.out.local(NONE)
        case Op.SHELVE:
            return queries.write_shelve
        case Op.FITTING:
            return queries.write_fitting
        case Op.LOOP | Op.WHERE | Op.WHILE | Op.EACH | Op.YIELD | Op.MESSAGE | Op.ANY_MOVES:
            # `loops.clause` writes the clauses, lowering leaves no message, and the last is the other back end's.
            return None
        case _:
            assert_never(op)


WRITERS = {op: write for op in Op if (write := _writer(op))}
