"""Warn where the table would see a secret by what the rules do with it, and veil the zones that a secret picks.

Such rules still play as they are written. `show` makes the secret public, and so silences the warning.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import assert_never

from attrs import frozen

from rulesrun_dsl.analysis.secrecy.values import Secret, Taint, both
from rulesrun_dsl.diagnostics import Diagnostic
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import ZoneRead
from rulesrun_dsl.model.statements import (
    NAMING,
    Assign,
    Audience,
    Award,
    Block,
    DoEffect,
    For,
    If,
    Let,
    MovePieces,
    Pick,
    Point,
    Restate,
    Rotate,
    Show,
    ShowNone,
    Shuffle,
    Statement,
    Swap,
    Take,
    Turns,
    Veiled,
    Veils,
    While,
)
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.source import Span

_SHOW_IT = "if that is meant, `show` it first"


def audience_of(secret: Secret | None, owner: Hashable) -> Audience:
    if secret is None:
        return Audience.EVERYONE
    return Audience.OWNER if owner in secret.seers else Audience.NOBODY


def _is_in_view(zone: Zone) -> bool:
    """Whether more than one player sees what happens to it."""
    return zone.viewers is None or zone.top_shown or any(len(seats) > 1 for seats in zone.viewers)


@frozen
class Disclosure:
    known: Taint

    def warn(self, secret: Secret | None, what: str, span: Span, hint: str = _SHOW_IT) -> None:
        if secret and span.source.name:
            title = f"everyone sees {what}, and that gives a secret away"
            self.known.report(Diagnostic(title, span, hint, (secret.label,), severity="warning"))

    def _of_argument(self, secret: Secret | None, what: str, span: Span, hint: str = _SHOW_IT) -> None:
        """The table may see what follows from a hidden zone, but nothing that follows from a secret argument."""
        self.warn(secret if secret and secret.is_argument else None, what, span, hint)

    def branches(self, statement: If, secret: Secret | None) -> None:
        if secret and secret.is_argument and _outward(statement.body) != _outward(statement.otherwise):
            self.warn(secret, "which way this goes", statement.span)

    def passes(self, statement: For | While | Turns, secret: Secret | None) -> None:
        if _outward(statement.body):
            self.warn(secret, "how often this runs", statement.span)

    def own_variable(self, assign: Assign, secret: Secret | None) -> None:
        own = self.known.program.own
        if assign.target.variable in (own.skips, own.eliminated, own.given_turn, own.extra_turns):
            self.warn(secret, "whose turn this changes", assign.span)

    def award(self, award: Award, secret: Secret | None) -> None:
        self._of_argument(secret, "these points", award.span)

    def effect(self, statement: DoEffect, secret: Secret | None) -> None:
        self._of_argument(secret, "what this effect does", statement.span)

    def hint(self, statement: Point | ShowNone) -> None:
        self._of_argument(self.known.secret(statement.zone.index), "which zone this is about", statement.span)

    def veils(self, statement: Veiled) -> Veils:
        known, span = self.known, statement.span
        match statement:
            case MovePieces():
                self._pieces(statement)
                source, target = statement.source, statement.target
                first, second = (self._veil(statement, end, end.zone.count_hidden) for end in (source, target))
                return Veils(first, second)
            case Shuffle():
                return Veils(self._veil(statement, statement.zone))
            case Restate():
                zone = statement.zone.zone
                if _is_in_view(zone):
                    self._of_argument(
                        both(known.secret(statement.which), known.secret(statement.value)), "these pieces", span
                    )
                self._how_many(statement, zone)
                return Veils(self._veil(statement, statement.zone))
            case Show():
                if statement.viewers.type is t.NONE:
                    self._of_argument(known.secret(statement.zone.index), "which zone is shown", span)
                self._how_many(statement, statement.zone.zone)
                viewers = audience_of(known.secret(statement.viewers), known.identity(statement.actor))
                return Veils(self._veil(statement, statement.zone), viewers)
            case Swap():
                # Slots that are all full, as those of roles are, look the same afterwards.
                is_unseen = all(
                    end.zone.count_hidden or end.zone.is_slot for end in (statement.first, statement.second)
                )
                first, second = (self._veil(statement, end, is_unseen) for end in (statement.first, statement.second))
                return Veils(first, second)
            case Rotate():
                zone = statement.zone
                return Veils(
                    self._veiled(statement, known.secret(statement.distance), zone, zone.count_hidden or zone.is_slot)
                )
            case _:
                assert_never(statement)

    def _veil(self, statement: Veiled, read: ZoneRead, keeps_its_count: bool = True) -> Audience:
        return self._veiled(statement, self.known.secret(read.index), read.zone, keeps_its_count)

    def _veiled(self, statement: Veiled, secret: Secret | None, zone: Zone, keeps_its_count: bool) -> Audience:
        """`keeps_its_count` says that nobody could tell the zone by how many pieces it has afterwards."""
        if secret is None:
            return Audience.EVERYONE
        is_changed, what = not isinstance(statement, Show), f"which `{zone.name}` this is"
        if is_changed and _is_in_view(zone):
            self._of_argument(secret, what, statement.span)
        elif not keeps_its_count:
            self._of_argument(
                secret, what, statement.span, f"make `{zone.name}` a bag with `count hidden`, or `show` it first"
            )
        else:
            if isinstance(statement, MovePieces | Swap | Rotate) and self._is_watched(zone):
                self._of_argument(secret, f"what the triggers on `{zone.name}` do", statement.span)
            return audience_of(secret, self.known.identity(statement.actor))
        return Audience.EVERYONE

    def _is_watched(self, zone: Zone) -> bool:
        return any(trigger.subject is zone for trigger in self.known.program.triggers)

    def _pieces(self, move: MovePieces) -> None:
        known, ends = self.known, (move.source.zone, move.target.zone)
        secret = both(known.secret(move.amount), known.secret(move.among) if move.among else None)
        if any(map(_is_in_view, ends)):
            self._of_argument(secret, "these pieces", move.span)
        elif not all(zone.count_hidden for zone in ends) and move.how is not Take.POSITION:
            is_exact = move.how in NAMING and not move.up_to
            hint = "let an open argument say how many, or give both zones `count hidden`"
            self._of_argument(known.size_secret(move.amount) if is_exact else secret, "how many move", move.span, hint)

    def _how_many(self, statement: Restate | Show, zone: Zone) -> None:
        if statement.pick is Pick.BAG and not zone.count_hidden:
            self._of_argument(self.known.size_secret(statement.which), "how many these are", statement.span)


def _outward(block: Block) -> list[Hashable]:
    """Equal for two blocks that look the same to somebody who sees no hidden zone."""
    return [_look(statement) for statement in block if not isinstance(statement, Let)]


def _look(statement: Statement) -> Hashable:
    exprs = statement.expressions()
    if (
        isinstance(statement, MovePieces)
        and not _is_in_view(statement.source.zone)
        and not _is_in_view(statement.target.zone)
    ):
        is_uncounted = statement.source.zone.count_hidden and statement.target.zone.count_hidden
        if is_uncounted or (statement.how is Take.PIECE and not statement.up_to):
            exprs = (statement.source, statement.target)
    elif isinstance(statement, Restate) and not _is_in_view(statement.zone.zone):
        exprs = (statement.zone, statement.which)
    elif not isinstance(statement, MovePieces | Assign | If | Shuffle | Show | Swap):
        # It has more to it than its expressions, and is like no other.
        return statement
    return (
        type(statement).__name__,
        *(each.key() for each in exprs),
        *(tuple(_outward(each)) for each in statement.blocks()),
    )
