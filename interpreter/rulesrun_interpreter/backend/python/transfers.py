"""Moving pieces. The common cases are written out; `zones.transfer` does the others, and reports every mistake."""

from __future__ import annotations

import ast

from rulesrun_dsl.model.builders.conversions import piece_type_in
from rulesrun_dsl.model.statements import For
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.nodes import expression as py
from rulesrun_interpreter.backend.python.values import slot, unit, value, within
from rulesrun_interpreter.backend.python.writer import SLOTS, Writer
from rulesrun_interpreter.ir.statements import Transfer
from rulesrun_interpreter.runtime import zones

# As `zones.glimpse`.
_GLIMPSES = {"bag": "s[_0] and 1", "slot": "s[_0]", "pile": "s[_0][:1]", "row": "s[_0][:1]"}


def transfer(out: Writer, move: Transfer) -> None:
    amount = out.kept(value(out, move.amount))
    among = out.kept(value(out, move.among)) if move.among else None
    source, target = out.kept(slot(out, move.source)), out.kept(slot(out, move.target))
    actor = value(out, move.actor) if out.narrates else None
    carries = _carried(move)
    site = out.constant(zones.Site("moved", move, out.layout, carries))
    origin, goal = move.source.data, move.target.data
    in_full = nodes.call(out.constant(zones.transfer), site, SLOTS, out.emit, source, target, amount, among, actor)
    if _is_plain_deal(move):
        out.write(
            "_0(_1, s, _2, _3, ((_4, _5),), _6, _7)",
            out.constant(zones.deal),
            site,
            out.emit,
            source,
            target,
            amount,
            among,
            actor,
        )
        return
    if not carries and _is_drawing(move):
        out.write(
            "_0(_1, s, _2, _3, _4, _5, _6)", out.constant(zones.draw), site, out.emit, source, target, amount, actor
        )
        return
    if not carries:
        out.write("_0 = _1", out.var(move.result) if move.result else out.temporary(), in_full)
        return
    with out.block() as body:
        conditions, moved = _take(out, move, source, amount)
        glimpses = [py(_GLIMPSES[zone.kind], at) for zone, at in ((origin, source), (goal, target))]
        if out.narrates and origin is goal:
            # The piece may be going back where it came from, and the event has what was left without it.
            glimpses[0] = out.kept(glimpses[0])
        conditions += _put(out, move, target, moved, carries)
        if out.narrates:
            out.write("e((_0, _1, _2, _3, _4, _5, _6))", site, source, target, moved, actor, *glimpses)
    if not conditions:
        out.body += body
        return
    condition = nodes.either("and", conditions) if len(conditions) > 1 else conditions[0]
    out.body.append(nodes.branch(condition, body, nodes.statements("_0", in_full)))


def _is_drawing(move: Transfer) -> bool:
    origin, goal = move.source.data, move.target.data
    is_from_top = move.how == "deal" and origin.kind in ("pile", "row")
    is_taken = goal.kind != "slot" and not goal.is_box and set(origin.holds.types) <= set(goal.holds.types)
    return is_from_top and is_taken and not move.result


def _is_plain_deal(move: Transfer) -> bool:
    origin = move.source.data
    is_from_bag = (move.how, origin.kind) == ("deal", "bag") and len(origin.family.types) == 1
    return is_from_bag and not move.target.data.is_box and not move.result


def deal_round(out: Writer, loop: For) -> bool:
    """Write the loop as one deal, if it does nothing but deal shares from a bag."""
    move = loop.body[0] if len(loop.body) == 1 else None
    if not isinstance(move, Transfer) or not move.shared or not _is_plain_deal(move):
        return False
    shares = out.temporary()
    out.write("_0 = []", shares)
    with out.block() as body:
        out.write("_0.append((_1, _2))", shares, slot(out, move.target), value(out, move.amount))
    out.body.append(nodes.for_each(out.var(loop.var), value(out, loop.source), body))
    site = out.constant(zones.Site("moved", move, out.layout))
    among, actor = value(out, move.among) if move.among else None, value(out, move.actor)
    out.write(
        "_0(_1, s, _2, _3, _4, _5, _6)",
        out.constant(zones.deal),
        site,
        out.emit,
        slot(out, move.source),
        shares,
        among,
        actor,
    )
    return True


def _carried(move: Transfer) -> str:
    """Whether the move is one of the common cases, and then whether it carries a piece or a bag."""
    origin, goal = move.source.data, move.target.data
    pieces = piece_type_in((move.amount if move.how in ("piece", "bag", "matching") else move.source).type)
    if move.result or pieces is None or not set(pieces.types) <= set(goal.holds.types):
        return ""
    if origin.kind == "bag" and move.how in ("bag", "all", "matching"):
        return "bag" if goal.kind == "bag" and not (origin.family.has_state and (origin.is_box or goal.is_box)) else ""
    if origin.kind in ("bag", "slot"):
        return "piece" if move.how in ("piece", "all") else ""
    return "piece" if move.how == "deal" and move.amount.is_const and move.amount.data == 1 else ""


def _take(out: Writer, move: Transfer, source: ast.expr, amount: ast.expr) -> tuple[list[ast.expr], ast.expr]:
    """Write the taking, and give the conditions for it and what was taken."""
    origin, held = move.source.data, py("s[_0]", source)
    if origin.kind == "bag" and move.how == "piece":
        piece = _as_boxed(out, move, amount) if origin.is_box else amount
        out.write("_0 -= _1", held, unit(out, move.source, piece))
        return [] if move.spend else [py("_0 & _1", held, unit(out, move.source, piece, origin.family.full))], amount
    if origin.kind == "bag" and move.how == "bag":
        out.write("_0 -= _1", held, amount)
        return [] if move.spend else [within(out, move.source, amount, held)], amount
    moved = out.temporary()
    if origin.kind == "bag":
        out.write("_1 = _0\n_0 = 0" if move.how == "all" else "_1 = _0 & _2\n_0 -= _1", held, moved, amount)
        return [], moved
    if origin.kind == "slot":
        out.write("_1 = _0\n_0 = None", held, moved)
        return [py("_0 is not None", held) if move.how == "all" else py("_0 == _1", held, amount)], moved
    out.write("_1 = _0[0]\n_0 = _0[1:]", held, moved)
    return [held], moved


def _put(out: Writer, move: Transfer, target: ast.expr, moved: ast.expr, carries: str) -> list[ast.expr]:
    goal, there = move.target.data, py("s[_0]", target)
    if goal.kind == "bag":
        if carries == "piece":
            moved = unit(out, move.target, _as_boxed(out, move, moved) if goal.is_box else moved)
        out.write("_0 += _1", there, moved)
    elif goal.kind == "slot":
        out.write("_0 = _1", there, moved)
        return [py("_0 is None", there)]
    else:
        out.write("_0 += (_1,)" if goal.kind == "row" or move.bottom else "_0 = (_1,) + _0", there, moved)
    return []


def _as_boxed(out: Writer, move: Transfer, piece: ast.expr) -> ast.expr:
    family = move.source.data.family
    return py("_0[_1]", out.constant(family.blanks), piece) if family.has_state else piece
