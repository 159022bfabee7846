"""Rules that are in force while a face lies in a zone, once for each copy there."""

from __future__ import annotations

from attrs import evolve, frozen

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.types import things_called, watched_zone
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import Label, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import is_none, truth_of
from rulesrun_dsl.model.builders.conversions import as_bag
from rulesrun_dsl.model.builders.numbers import position_of
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.builders.records import stock_message
from rulesrun_dsl.model.builders.seating import every, round_the_table
from rulesrun_dsl.model.expressions import (
    YES,
    Collect,
    Collector,
    Const,
    Expr,
    Loop,
    Some,
    Var,
    ZoneRead,
    const,
    number,
)
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.statements import Block, For, If, Parameter, Require
from rulesrun_dsl.model.stores import Owner, Zone
from rulesrun_dsl.model.values import as_int
from rulesrun_dsl.source import Span
from rulesrun_dsl.wording import marked


@frozen
class Holders:
    """Where a face's copies may lie. `scope` has the owners' names, and `loops` go through those that are not settled.

    `copies` is how many lie with those owners, and `most` how many the game has.
    """

    scope: Scope
    loops: tuple[tuple[Var, Expr], ...]
    copies: Expr
    most: int
    span: Span

    @property
    def holds(self) -> Expr:
        return truth_of(Op.LESS, number(0), self.copies)

    @property
    def each_copy(self) -> Expr:
        return make(Op.RANGE, [number(1), self.copies], t.List(t.NUMBER, self.most, True))

    @property
    def any_holds(self) -> Expr:
        clause = self.looping(where(self.holds, yielding(YES)))
        return Collect(Collector.ANY, clause, t.TRUTH) if self.loops else self.holds

    def looping(self, clause: Expr) -> Expr:
        for var, source in reversed(self.loops):
            clause = Loop(var, source, clause)
        return clause


def zone_and_face(context: Context, held: s.Held) -> tuple[Zone, PieceType, Const]:
    zone = watched_zone(context, held.watched)
    face = next((each.value for each in things_called(context, held.face) if each.category == "face"), None)
    if face is None or not isinstance(face.type, t.Piece):
        raise already_reported()
    piece_type = face.type.types[0]
    if piece_type not in zone.holds.types:
        title = f"`{held.face.text}` is never in `{zone.name}`, which holds {t.bare_name(zone.holds)}"
        raise mistake(title, held.watched.span)
    is_players = bool(zone.owners) and zone.owners[0].is_player
    if held.only_for and not (is_players and held.watched.owners[:1] == (held.only_for,)):
        hint = f"write `while in {held.only_for.text}.{zone.name}:`" if is_players else "test it with `if`"
        raise mistake(f"`{held.only_for.text}` does not name a player who owns `{zone.name}`", held.only_for.span, hint)
    return zone, piece_type, face


def holders(scope: Scope, held: s.Held, is_for_me: bool = False) -> Holders:
    """If it `is_for_me`, or is only for the owner, then the zone is that of the player who is acting."""
    zone, piece_type, face = zone_and_face(scope.context, held)
    # No file can write the name of an owner that it has not named.
    names = held.watched.owners or tuple(s.Name(f"owner {at}") for at in range(len(zone.owners)))
    inner, loops, nobody = scope, [], None
    for name, owner in zip(names, zone.owners, strict=True):
        if clash := scope.locals.get(name.text):
            others = [Label(clash.span, "this rule also sees this one")]
            raise mistake(f"two things are called `{name.text}`", name.span, "give the owner another name", others)
        if owner.is_player and (is_for_me or held.only_for):
            inner = inner.binding(name, scope.player(name.span))
            nobody = is_none(scope.actor) if isinstance(scope.me, Some) else None
        else:
            inner, var = inner.with_var(name, owner.type)
            loops.append((var, _in_order(scope, owner)))
    most = piece_type.faces[piece_type.face_of(as_int(face.value))].copies
    copies = _copies(_read(inner, held, names), piece_type, face, most)
    if nobody:
        copies = make(Op.IF, [nobody, number(0), copies], copies.type)
    return Holders(inner, tuple(loops), copies, min(most, 1) if zone.is_slot and not loops else most, held.watched.span)


def _in_order(scope: Scope, owner: Owner) -> Expr:
    if owner.is_player and scope.me and not isinstance(scope.me, Some):
        return round_the_table(scope.me, 0, scope.me.span)
    return every(owner.type.domain if isinstance(owner.type, t.Named) else owner.type.types[0])


def _read(scope: Scope, held: s.Held, owners: tuple[s.Name, ...]) -> ZoneRead:
    node: s.Node = held.watched.zone
    span = held.watched.span
    if owners:
        node = s.Field(owners[0], held.watched.zone, span=span)
    if owners[1:]:
        node = s.Index(node, owners[1:], span=span)
    read = evolve(scope, locals={name.text: scope.locals[name.text] for name in owners}).value(node)
    assert isinstance(read, ZoneRead)
    return read


def _copies(read: ZoneRead, piece_type: PieceType, face: Const, most: int) -> Expr:
    """In whatever state."""
    span, type = read.span, t.Number(0, most)
    if read.zone.is_slot and not piece_type.changing:
        return position_of(truth_of(Op.EQUAL, read, face, span))
    bag = as_bag(read)
    if not piece_type.changing:
        return make(Op.TALLY, [bag, face], type, span)
    states = const(bag.type, read.zone.family.pack(piece_type.all_states(as_int(face.value))))
    return make(Op.SIZE, [make(Op.ONLY, [bag, make(Op.MASK, [states], bag.type)], bag.type)], type, span)


def trigger_body(scope: Scope, trigger: s.Trigger) -> Block:
    """With what makes a lasting one run once for each copy."""
    if trigger.held is None:
        return scope.block(trigger.body)
    found = holders(scope, trigger.held)
    block = for_each_copy(found, trigger.body)
    for var, source in reversed(found.loops):
        block = (For(var, source, block),)
    return block


def for_each_copy(found: Holders, body: s.Body) -> Block:
    """One copy's rule may take the others away, and so each looks again."""
    block: Block = (If(found.holds, found.scope.block(body)),)
    return (For(Var("copy", t.NUMBER), found.each_copy, block, span=found.span),) if found.most > 1 else block


def is_in_force(scope: Scope, held: s.Held | None) -> bool:
    """A rule that is only for its owner is none where no player is acting."""
    return not (held and held.only_for and scope.me is None)


def for_the_holder(scope: Scope, held: s.Held | None) -> tuple[Scope, tuple[Parameter, ...], Block]:
    """For a face's own action: its scope, the places that it takes as its first arguments, and its first guard."""
    if held is None:
        return scope, (), ()
    found = holders(scope, held, is_for_me=True)
    face, zone = held.face.text.replace("_", " "), held.watched.zone.text.replace("_", " ")
    reason = stock_message(marked("that needs {thing} in {zone}"), held.span, thing=face, zone=zone)
    if not held.watched.owners:
        return scope, (), (Require(found.any_holds, reason, span=held.span),)
    places = tuple(Parameter(var, source, None, None, None, False) for var, source in found.loops)
    return found.scope, places, (Require(found.holds, reason, span=held.span),)
