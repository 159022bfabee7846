"""Listing the legal moves, and a whole random playout as one function."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Apply, Can, Expr, Var, is_local
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.source import Span
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.blocks import block
from rulesrun_interpreter.backend.python.loops import clause, falling_back, refresh_steps
from rulesrun_interpreter.backend.python.nodes import expression as py
from rulesrun_interpreter.backend.python.values import value
from rulesrun_interpreter.backend.python.writer import Exit, Writer
from rulesrun_interpreter.passes.metering import most_yields

_MOST_WRITTEN_OUT = 12


def list_moves(actions: tuple[str, ...], out: Writer) -> None:
    """Leaves the legal moves in `moves`."""
    out.write("moves = []")
    refresh_steps(out)
    most = 0
    for position, name in enumerate(actions):
        listing = out.module.unit.listings[name]
        if listing.me in listing.moves.free or listing.fallback:
            out.write("_0 = s[_1]", out.var(listing.me), out.layout.actor)
        error = partial(_too_many, listing.name, listing.span)
        own = most_yields(listing.moves)
        moves = _reusing(listing.moves, listing.me, actions[0]) if position == 1 else listing.moves
        if_too_many = error if own > limits.CANDIDATES else None
        earlier = out.kept(py("_0(moves)", out.constant(len))) if position and listing.fallback else 0
        with falling_back(out, listing, "moves[_1:] = _0", earlier):
            clause(out, moves, partial(_add, out, if_too_many), take_all=partial(_add_all, out, if_too_many))
        if (most := most + own) > limits.CANDIDATES:
            _count_moves(out, error)


def _reusing(expr: Expr, me: Var, listed: str) -> Expr:
    """`can ACTION`, where the moves so far are those of that action. It is read before any more are added."""
    condition = expr.args[0] if expr.op is Op.WHERE else None

    def answered(part: Expr) -> Expr:
        is_listed = isinstance(part, Can) and part.action == listed and is_local(part.player, me)
        return Apply(Op.ANY_MOVES, (), t.TRUTH) if is_listed else part.map(answered)

    return expr.with_args(answered(condition), _reusing(expr.args[1], me, listed)) if condition else expr


def _add(out: Writer, error: Callable[[], RulesError] | None, move: Expr) -> None:
    out.write("moves.append(_0)", value(out, move))
    if error:
        _count_moves(out, error)


def _add_all(out: Writer, error: Callable[[], RulesError] | None, moves: ast.expr) -> None:
    out.write("moves += _0", moves)
    if error:
        _count_moves(out, error)


def _count_moves(out: Writer, error: Callable[[], RulesError]) -> None:
    out.write("if _0(moves) > _1: raise _2()", out.constant(len), limits.CANDIDATES, out.constant(error))


def _too_many(action: str, span: Span) -> RulesError:
    title = f"with `{action}`, one decision has more than the limit of {limits.CANDIDATES:,} moves"
    return mistake(title, span, "ask for its arguments one at a time, with a `choose` as its last step")


def playout(listers: ast.expr, resumers: ast.expr, out: Writer) -> None:
    """Of `s` and `numbers`: plays a move for each number, until the end or a decision with no move; counts them."""
    decisions = out.module.unit.decisions
    out.exit = Exit.PLAY_ON
    out.write("played = 0")
    with out.block() as one_move:
        out.write("decision = s[_0]", out.layout.decision)
        for decision in decisions if len(decisions) <= _MOST_WRITTEN_OUT else ():
            with out.block() as written_out:
                list_moves(decision.listings, out)
                _pick(out, out.var(decision.resume.parameters[0]))
                block(out, decision.resume.body)
            out.body.append(nodes.branch(py("decision == _0", decision.number), written_out))
        out.write("if decision < 0: return played\nmoves = _0[decision](s)", listers)
        _pick(out, nodes.name("move"))
        out.write("_0[decision](s, None, move)", resumers)
    out.body.append(nodes.for_each(nodes.name("number"), nodes.name("numbers"), one_move))
    out.write("return played")


def _pick(out: Writer, move: ast.expr) -> None:
    out.write("if not moves: return played")
    out.write("played += 1\n_0 = moves[number % _1(moves)]", move, out.constant(len))
    refresh_steps(out)
