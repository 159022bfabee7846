"""The legal moves of a decision, and `can`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from rulesrun_dsl import limits
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import HEADS, Can, Expr, Loop, Memoised, Metered, family_of, is_local
from rulesrun_dsl.model.failure import may_fail
from rulesrun_dsl.model.operations import Op
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.generator.context import Code
from rulesrun_interpreter.backend.wasm.generator.holding import bag, value, words_of
from rulesrun_interpreter.backend.wasm.generator.loops import Sink, clause
from rulesrun_interpreter.backend.wasm.generator.memos import is_worked_out_in_place, with_inputs
from rulesrun_interpreter.backend.wasm.generator.queries import append, handle_between, is_cheap_item
from rulesrun_interpreter.backend.wasm.generator.state import refresh_steps
from rulesrun_interpreter.backend.wasm.library import bags
from rulesrun_interpreter.backend.wasm.words import BYTES, Local, Word
from rulesrun_interpreter.ir.unit import Listing
from rulesrun_interpreter.passes.metering import most_yields

# A listing that is no larger is written out in every decision that has it.
_SHORT = 40
_FEW_PIECES, _CHEAP_TO_ASK = 1_000, 80


def _moves_start(code: Code) -> int:
    """There is room for as many again as the limit, so only a listing that may pass that counts as it goes."""
    return code.game.module.shared("moves", lambda: code.game.module.reserve(2 * limits.CANDIDATES + 2))


def _falling_back(code: Code, listing: Listing, write: Callable[[Expr], None]) -> None:
    fallback = listing.fallback
    if fallback is None:
        write(listing.moves)
        return

    def instead() -> None:
        if not code.game.unit.counts_steps:
            refresh_steps(code)
        write(fallback)

    code.out.attempt(lambda: write(listing.moves), instead)


def _check_count(code: Code, end: Word) -> None:
    code.out.fail(w.less(_moves_start(code) + limits.CANDIDATES * BYTES, end))


def _list(listing: Listing, code: Code, me: Word, start: Word) -> Local:
    """Add an action's moves, and give where they end."""
    end = code.out.local()
    code.locals[listing.me] = me
    is_plain = all(_is_packed(code, each.args[0]) for each in _yields(listing.moves))

    def write(moves: Expr) -> None:
        may_be_too_many = most_yields(moves) > limits.CANDIDATES

        def take(move: Expr, holds: Word) -> None:
            append(code, end, value(code, move), holds)
            if may_be_too_many:
                _check_count(code, end)

        code.out.set(end, start)
        with code.out.scope():
            clause(code, moves, Sink(take, partial(_is_cheap_move, code), is_plain))

    _falling_back(code, listing, write)
    return end


def _yields(moves: Expr) -> list[Expr]:
    while moves.op not in (Op.YIELD, Op.EACH):
        moves = moves.args[1]
    return [moves] if moves.op is Op.YIELD else [each for part in moves.args for each in _yields(part)]


def _is_packed(code: Code, move: Expr) -> bool:
    cases = code.forms.cases(code.game.unit.machine.move)
    if move.op is Op.RECORD:
        case = value(code, move.args[0])
        return isinstance(case, int) and cases.fields[case] is not None
    return move.is_const or cases.all_packed


def _is_cheap_move(code: Code, move: Expr) -> bool:
    if move.op is not Op.RECORD:
        return move.is_atom
    return _is_packed(code, move) and all(is_cheap_item(code, each) for each in move.args)


def list_moves(names: tuple[str, ...], code: Code) -> Word:
    out, unit = code.out, code.game.unit
    uses: Counter[str] = code.game.once(
        "uses", lambda: Counter(name for names in {each.listings for each in unit.decisions} for name in names)
    )
    if unit.counts_steps:
        refresh_steps(code)
    me, most = out.local(code.slot(code.layout.actor)), 0
    end: Word = _moves_start(code)
    found: dict[str, Word] = {}
    for name in names:
        listing, start = unit.listings[name], end
        code.listed = {each: (listing.me, has_moves) for each, has_moves in found.items()}
        asks_of_earlier = any(isinstance(each, Can) and each.action in found for each in _asked(listing.moves))
        if listing.moves.size <= _SHORT or asks_of_earlier or (uses[name] == 1 and len(names) <= 2):
            end = _list(listing, code, me, start)
        else:
            end = code.call(code.function(("moves", name), "moves", 2, partial(_list, listing)), me, start)
        found[name] = w.unequal(start, end)
        if (most := most + most_yields(listing.moves)) > limits.CANDIDATES:
            _check_count(code, end)
    return handle_between(_moves_start(code), end)


def _asked(moves: Expr) -> Iterable[Expr]:
    return moves.walk() if HEADS in moves.reads else ()


def parts_offered(code: Code, names: tuple[str, ...]) -> Loop | None:
    """The loop, if a decision has a move for each part of a bag of a certain size, and no other."""
    moves = code.game.unit.listings[names[0]].moves if len(names) == 1 else None
    if not isinstance(moves, Loop) or moves.body.op is not Op.YIELD or may_fail(moves.body):
        return None
    source = moves.source.items if isinstance(moves.source, Metered) else moves.source
    source = source.memo.body if isinstance(source, Memoised) and is_worked_out_in_place(code, source) else source
    is_sized = source.op is Op.PARTS and isinstance(source.args[1].type, t.Number)
    return moves if is_sized and family_of(source).capacity <= _FEW_PIECES else None


def pick_part(name: str, loop: Loop, code: Code, number: Word) -> Word:
    """The move that a number picks among `parts_offered`. The parts are only counted, and that one is made."""
    code.locals[code.game.unit.listings[name].me] = code.out.local(code.slot(code.layout.actor))
    refresh_steps(code)
    source = loop.source.items if isinstance(loop.source, Metered) else loop.source
    parts = with_inputs(code, source) if isinstance(source, Memoised) else source
    whole, size = bag(code, parts.args[0]), value(code, parts.args[1])
    part = code.library(bags.part_picked, code.game.fields(whole.packing), words_of(code, whole), size, number)
    code.locals[loop.var] = part
    return value(code, loop.body.args[0])


def write_can(code: Code, expr: Can) -> Word:
    if expr.action in code.listed:
        me, has_moves = code.listed[expr.action]
        if is_local(expr.player, me):
            return has_moves
    listing = code.game.unit.listings[expr.action]

    def write(inner: Code, me: Word) -> Word:
        inner.locals[listing.me] = me
        # It goes on after a move is found only if that is cheap, and nothing more can fail.
        moves = listing.moves
        goes_on = moves.size <= _CHEAP_TO_ASK and most_yields(moves) <= _CHEAP_TO_ASK // 4 and not may_fail(moves)
        found = inner.out.local(0)

        def take(_: Expr, holds: Word) -> None:
            if isinstance(holds, int):
                inner.out.leave(1)
            else:
                inner.out.set(found, found | holds)

        sink = Sink(take, lambda _: goes_on, True)
        _falling_back(inner, listing, lambda moves: clause(inner, moves, sink))
        return found

    return code.call(code.function(("can", expr.action), "can", 1, write), value(code, expr.player))
