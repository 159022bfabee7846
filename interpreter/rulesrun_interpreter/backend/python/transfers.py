"""Moving pieces. The common cases are written out; `runtime.transfers` does the others, and reports every mistake."""

from __future__ import annotations

import ast

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import known_int
from rulesrun_dsl.model.statements import For, Take
from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.backend.python import nodes
from rulesrun_interpreter.backend.python.bags import within
from rulesrun_interpreter.backend.python.nodes import expression as py
from rulesrun_interpreter.backend.python.values import slot, unit, value
from rulesrun_interpreter.backend.python.writer import SLOTS, Writer
from rulesrun_interpreter.ir.statements import Transfer
from rulesrun_interpreter.runtime import transfers
from rulesrun_interpreter.runtime.raw_events import Cargo, Site


def transfer(out: Writer, move: Transfer) -> None:
    amount = out.kept(value(out, move.amount))
    among = out.kept(value(out, move.among)) if move.among else None
    source, target = out.kept(slot(out, move.source)), out.kept(slot(out, move.target))
    actor = value(out, move.actor) if out.narrates else None
    carries = _carried(move)
    site = out.constant(Site(move, out.layout, move.span, move.cause, carries or Cargo.LIST))
    origin, goal = move.source.zone, move.target.zone
    in_full = nodes.call(out.constant(transfers.transfer), site, SLOTS, out.emit, source, target, amount, among, actor)
    if _is_plain_deal(move):
        out.write(
            "_0(_1, s, _2, _3, ((_4, _5),), _6, _7)",
            out.constant(transfers.deal),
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
            "_0(_1, s, _2, _3, _4, _5, _6)", out.constant(transfers.draw), site, out.emit, source, target, amount, actor
        )
        return
    if not carries:
        out.write("_0 = _1", out.var(move.result) if move.result else out.temporary(), in_full)
        return
    with out.block() as body:
        conditions, moved = _take(out, move, source, amount)
        glimpses = [_glimpse(zone, at) for zone, at in ((origin, source), (goal, target))]
        if move.shared and origin.is_bag:
            glimpses[0] = py("s[_0]", source)
        if out.narrates and origin is goal:
            # The piece may be going back where it came from, and the event has what was left without it.
            glimpses[0] = out.kept(glimpses[0])
        conditions += _put(out, move, target, moved, carries)
        if out.narrates:
            # In the layout of `raw_events.Moved`.
            positions = "None" if origin.is_bag else "(0,)"
            out.write(f"e((_0, _1, _2, _3, _4, _5, _6, {positions}))", site, source, target, moved, actor, *glimpses)
    if not conditions:
        out.body += body
        return
    condition = nodes.either(ast.And, conditions) if len(conditions) > 1 else conditions[0]
    out.body.append(nodes.branch(condition, body, nodes.statements("_0", in_full)))


def _glimpse(zone: Zone, slot: ast.expr) -> ast.expr:
    """As `raw_events.glimpse`."""
    return py("s[_0] and 1" if zone.is_bag else "s[_0]" if zone.is_slot else "s[_0][:1]", slot)


def _is_drawing(move: Transfer) -> bool:
    origin, goal = move.source.zone, move.target.zone
    is_from_top = move.how is Take.DEAL and origin.is_ordered
    is_taken = not goal.is_slot and not goal.is_box and set(origin.holds.types) <= set(goal.holds.types)
    return is_from_top and is_taken and not move.result


def _is_plain_deal(move: Transfer) -> bool:
    origin = move.source.zone
    is_from_bag = move.how is Take.DEAL and origin.is_bag and len(origin.family.types) == 1
    return is_from_bag and not move.target.zone.is_box and not move.result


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
    site = out.constant(Site(move, out.layout, move.span, move.cause))
    among, actor = value(out, move.among) if move.among else None, value(out, move.actor)
    out.write(
        "_0(_1, s, _2, _3, _4, _5, _6)",
        out.constant(transfers.deal),
        site,
        out.emit,
        slot(out, move.source),
        shares,
        among,
        actor,
    )
    return True


def _carried(move: Transfer) -> Cargo | None:
    """Whether the move is one of the common cases, and then whether it carries a piece or a bag."""
    origin, goal = move.source.zone, move.target.zone
    pieces = t.pieces_in((move.amount if move.how in (Take.PIECE, Take.BAG, Take.MATCHING) else move.source).type)
    if move.result or pieces is None or not set(pieces.types) <= set(goal.holds.types):
        return None
    if origin.is_bag and move.how in (Take.BAG, Take.ALL, Take.MATCHING):
        return Cargo.BAG if goal.is_bag and not (origin.family.has_state and (origin.is_box or goal.is_box)) else None
    if not origin.is_ordered:
        return Cargo.PIECE if move.how in (Take.PIECE, Take.ALL) else None
    return Cargo.PIECE if move.how is Take.DEAL and known_int(move.amount) == 1 else None


def _take(out: Writer, move: Transfer, source: ast.expr, amount: ast.expr) -> tuple[list[ast.expr], ast.expr]:
    """Write the taking, and give the conditions for it and what was taken."""
    origin, held = move.source.zone, py("s[_0]", source)
    if origin.is_bag and move.how is Take.PIECE:
        piece = _as_boxed(out, move, amount) if origin.is_box else amount
        out.write("_0 -= _1", held, unit(out, move.source, piece))
        return [] if move.spend else [py("_0 & _1", held, unit(out, move.source, piece, origin.family.full))], amount
    if origin.is_bag and move.how is Take.BAG:
        out.write("_0 -= _1", held, amount)
        return [] if move.spend else [within(out, move.source, amount, held)], amount
    moved = out.temporary()
    if origin.is_bag:
        out.write("_1 = _0\n_0 = 0" if move.how is Take.ALL else "_1 = _0 & _2\n_0 -= _1", held, moved, amount)
        return [], moved
    if origin.is_slot:
        out.write("_1 = _0\n_0 = None", held, moved)
        return [py("_0 is not None", held) if move.how is Take.ALL else py("_0 == _1", held, amount)], moved
    out.write("_1 = _0[0]\n_0 = _0[1:]", held, moved)
    return [held], moved


def _put(out: Writer, move: Transfer, target: ast.expr, moved: ast.expr, carries: Cargo) -> list[ast.expr]:
    goal, there = move.target.zone, py("s[_0]", target)
    if goal.is_bag:
        if carries is Cargo.PIECE:
            moved = unit(out, move.target, _as_boxed(out, move, moved) if goal.is_box else moved)
        out.write("_0 += _1", there, moved)
    elif goal.is_slot:
        out.write("_0 = _1", there, moved)
        return [py("_0 is None", there)]
    else:
        out.write("_0 += (_1,)" if not goal.is_pile or move.bottom else "_0 = (_1,) + _0", there, moved)
    return []


def _as_boxed(out: Writer, move: Transfer, piece: ast.expr) -> ast.expr:
    family = move.source.zone.family
    return py("_0[_1]", out.constant(family.blanks), piece) if family.has_state else piece
