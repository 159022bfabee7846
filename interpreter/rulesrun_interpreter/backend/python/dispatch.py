"""How each operation is written."""

from __future__ import annotations

from typing import assert_never

from rulesrun_dsl.model.expressions import family_of
from rulesrun_dsl.model.operations import Op
from rulesrun_interpreter.backend.python import bags, loops, memos, nodes, values
from rulesrun_interpreter.backend.python.nodes import expression as py
from rulesrun_interpreter.backend.python.values import by_meaning, field_of, slot, template, unit, value
from rulesrun_interpreter.backend.python.writer import Write


def _writer(op: Op) -> Write | None:
    match op:
        case Op.CONST:
            return lambda out, expr: out.constant(expr.value)
        case Op.LOCAL:
            return lambda out, expr: out.var(expr.var)
        case Op.READ:
            return lambda out, expr: py("s[_0]", slot(out, expr))
        case Op.BIND:
            return values.write_let
        case Op.CAN:
            return loops.write_can
        case Op.INVOKE:
            return loops.write_invoke
        case Op.RANDOM:
            return values.write_random
        case Op.IF:
            return values.write_if
        case Op.AND | Op.OR:
            return lambda out, expr: values.write_lazily(out, expr, value)
        case Op.NOT:
            return values.write_not
        case Op.EQUAL:
            return template("_0 == _1")
        case Op.UNEQUAL:
            return template("_0 != _1")
        case Op.LESS:
            return template("_0 < _1")
        case Op.AT_MOST:
            return template("_0 <= _1")
        case Op.IS_NONE:
            return template("_0 is None")
        case Op.SOME:
            return values.write_some
        case Op.ADD | Op.CONCAT:
            return template("_0 + _1")
        case Op.SUBTRACT:
            return template("_0 - _1")
        case Op.MULTIPLY:
            return template("_0 * _1")
        case Op.DIVIDE:
            return template("_0 // _1")
        case Op.REMAINDER:
            return template("_0 % _1")
        case Op.SMALLER | Op.LARGER:
            return values.write_extreme
        case Op.FIT:
            return values.write_fit
        case Op.LOOKUP:
            return lambda out, expr: py("_0[_1]", out.constant(expr.table), value(out, expr.index))
        case Op.AROUND:
            return values.write_around
        case Op.COLLECT:
            return loops.write_collect
        case Op.REACH:
            return loops.write_reach
        case Op.LONGEST_PATH:
            return loops.write_longest_path
        case Op.LIST | Op.RECORD | Op.PUSH:
            return values.write_tuple
        case Op.LENGTH:
            return values.write_length
        case Op.FIRST | Op.LAST:
            return values.write_end_item
        case Op.HEAD | Op.PEEK:
            return template("_0[0]")
        case Op.POP:
            return template("_0[1]")
        case Op.REST:
            return template("_0[1:]")
        case Op.ITEM:
            return values.write_item
        case Op.MEMBER:
            return template("_0 in _1")
        case Op.REVERSED:
            return template("_0[::-1]")
        case Op.SINGLE:
            return lambda out, expr: unit(out, expr, value(out, expr.args[0]))
        case Op.UNPACK | Op.FACES:
            return bags.write_pieces
        case Op.SIZE:
            return bags.write_size
        case Op.TALLY:
            return bags.write_tally
        case Op.HAS:
            return lambda out, expr: py("_0 != 0", field_of(out, expr))
        case Op.WITHIN:
            return bags.write_within
        case Op.BAG_ADD | Op.BAG_SUBTRACT:
            return bags.write_bag_arithmetic
        case Op.BAG_SUM | Op.POOL:
            return bags.write_bag_sum
        case Op.TIMES | Op.TIMES_SINGLE:
            return bags.write_times
        case Op.PIECE_MASK:
            return lambda out, expr: unit(out, expr, value(out, expr.args[0]), family_of(expr).full)
        case Op.ONLY:
            return template("_0 & _1")
        case Op.PART:
            return lambda out, expr: py("_0[_1]", value(out, expr.whole), expr.position)
        case Op.ADDRESS:
            return lambda out, expr: nodes.literal(expr.segment)
        case Op.METERED:
            return loops.write_metered
        case Op.MEMOISED | Op.MEMOISED_OR_FAILED:
            return memos.write_memoised
        case Op.ONCE:
            return values.write_once
        case Op.NOT_YET:
            return template("None")
        case Op.FITTING:
            return template("_0[_1]")
        case Op.ANY_MOVES:
            return template("moves != []")
        case (
            Op.ABS | Op.DIVISOR | Op.QUANTITY | Op.RANGE | Op.SOLE | Op.POSITION
            | Op.WITHOUT | Op.DISTINCT | Op.PRESENT_ONES | Op.RANKED | Op.BEST | Op.BOUNDED
            | Op.BOUNDED_THROUGHOUT | Op.MAKE_PIECE | Op.NARROW | Op.PACK | Op.LACKING | Op.MASK
            | Op.BLANKED | Op.PARTS | Op.TOWARD | Op.CELL_AT | Op.ALONG | Op.RAY
            | Op.PLACE_NUMBERED | Op.SHELVE | Op.NOT_TOO_DEEP
        ):  # fmt: skip
            return by_meaning
        case Op.LOOP | Op.WHERE | Op.WHILE | Op.EACH | Op.YIELD | Op.MESSAGE:
            # `loops.clause` writes the clauses, and lowering leaves no message.
            return None
        case _:
            assert_never(op)


WRITERS = {op: write for op in Op if (write := _writer(op))}
