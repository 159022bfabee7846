"""Attach each trigger to the statements that can fire it, so that nothing is polled."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import asdict, define, evolve, frozen

from rulesrun_dsl.checker.builtins.bags import size_of
from rulesrun_dsl.checker.builtins.numbers import arithmetic, extreme
from rulesrun_dsl.checker.expressions.zones import over_all, pinned
from rulesrun_dsl.checker.scope import shared
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import as_bag, as_list
from rulesrun_dsl.model.evaluator import make
from rulesrun_dsl.model.expressions import NO, YES, Expr, Var, local, number
from rulesrun_dsl.model.program import Trigger
from rulesrun_dsl.model.statements import (
    Assign,
    Block,
    Cancellable,
    Caused,
    Choose,
    DoEffect,
    Effect,
    For,
    If,
    Let,
    Move,
    Statement,
    While,
    Whole,
    walk,
    with_blocks,
)
from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.ir.statements import Charge, Handling, Note, Transfer, Unit, read

# A long queue is slow to take from, so each entry already in it makes the next cost more steps.
_ENTRIES_A_STEP = 8


@frozen(eq=False)
class RunTrigger(Statement):
    trigger: Trigger
    arguments: tuple[Expr, ...]


@frozen(eq=False)
class Drain(Statement):
    """Run the queued triggers."""


@define
class Attacher:
    """`cause` is the trigger that the block belongs to. In the setup and the flow, which `drains`, the queue is run."""

    unit: Unit
    trace: bool
    cause: str | None = None
    drains: bool = False
    in_shortage: bool = False

    def block(self, block: Block) -> Block:
        return tuple(made for statement in block for made in self._statement(statement))

    def _statement(self, statement: Statement) -> Iterator[Statement]:
        span = statement.span
        self.unit.grow(1 + (len(self.unit.program.triggers) // 64 if isinstance(statement, Move) else 0), span)
        if self.trace and span.source.name and not isinstance(statement, Caused | Cancellable | Whole | Charge):
            yield Note("line", cause=self.cause, span=span)
        match statement:
            case Move():
                yield from self._move(statement)
            case Effect("tell", _, values, kind):
                yield Note(kind, values, values[0], self.cause, span=span)
            case Effect():
                yield from self._handling(statement)
            case Whole(body):
                if any(
                    isinstance(each, Move) and each.shared and self._watching(each.source.data, "short")
                    for each in walk(body)
                ):
                    yield Assign(read(self.unit.machine.refilled), NO)
                yield from evolve(self, drains=False).block(body)
            case Caused(trigger, body):
                yield Note("trigger", data=trigger, cause=trigger, span=span)
                yield from evolve(self, cause=trigger).block(body)
            case Assign(target, _) if not target.data.own:
                lets: list[Let] = []
                target = pinned(target, lets)
                yield from (*lets, evolve(statement, target=target))
                yield Note("set", (target.args[0], target), target.data, self.cause, span=span)
            case If(condition, body, otherwise) if self.trace and span.source.name:
                ways = [
                    (Note("branch", data=way, span=span), *self.block(block))
                    for way, block in ((True, body), (False, otherwise))
                ]
                yield If(condition, *ways, span=span)
            case _:
                yield with_blocks(statement, self.block)
        if (
            self.drains
            and self.unit.queued
            and (isinstance(statement, Move | Whole | Choose | DoEffect) or _exchanges(statement))
        ):
            yield Drain(span=span)

    def _watching(self, zone: Zone, *events: str) -> list[Trigger]:
        return [
            trigger for trigger in self.unit.program.triggers if trigger.subject is zone and trigger.event in events
        ]

    def _move(self, move: Move) -> Iterator[Statement]:
        shortages = self._watching(move.source.data, "short")
        if move.spend or self.in_shortage or move.how not in ("piece", "bag", "list", "deal"):
            shortages = []
        if not shortages and not self._is_watched(move.source.data, move.target.data):
            yield self._transfer(move)
            return
        lets: list[Let] = []
        move = evolve(
            move,
            amount=shared(move.amount, "amount", lets, move.span),
            source=pinned(move.source, lets),
            target=pinned(move.target, lets),
        )
        yield from lets
        if not shortages:
            yield from self._watched_transfer(move)
        elif move.how == "deal" and move.source.data.kind != "bag":
            # The last pieces of a pile are drawn before those that refill it.
            drawn = Var("drawn", t.NUMBER)
            yield Let(drawn, extreme("min", move.amount, size_of(move.source, move.span)))
            yield from self._watched_transfer(evolve(move, amount=local(drawn, move.amount.span)))
            rest = evolve(move, amount=arithmetic("-", move.amount, local(drawn), move.amount.span))
            refill = (*self._shortages(move, shortages, None), *self._watched_transfer(rest))
            yield If(make("lt", [local(drawn), move.amount], t.TRUTH), refill, span=move.span)
        else:
            enough, missing = _availability(move)
            yield If(make("not", [enough], t.TRUTH), tuple(self._shortages(move, shortages, missing)), span=move.span)
            yield from self._watched_transfer(move)

    def _shortages(self, move: Move, triggers: list[Trigger], missing: Expr | None) -> Iterator[Statement]:
        if move.shared:
            # Once for the whole deal, not for each share of it.
            refilled, runs = (
                read(self.unit.machine.refilled),
                self._shortages(evolve(move, shared=False), triggers, missing),
            )
            yield If(make("not", [refilled], t.TRUTH), (Assign(refilled, YES), *runs))
            return
        lets: list[Let] = []
        faces = missing and shared(make("faces", [missing], t.List(move.source.data.holds)), "missing", lets, move.span)
        yield from lets
        for trigger in triggers:
            self.unit.grow(4, move.span)
            arguments = (move.actor, *_owners(trigger, move.source))
            if not trigger.names_piece:
                yield RunTrigger(trigger, arguments, span=move.span)
            elif faces:
                face = Var("face", move.source.data.holds)
                yield For(
                    face, faces, (RunTrigger(trigger, (*arguments, local(face)), span=move.span),), span=move.span
                )

    def _is_watched(self, source: Zone, target: Zone) -> bool:
        return bool(self._watching(source, "leaves", "empties") or self._watching(target, "enters"))

    def _transfer(self, move: Move, result: Var | None = None) -> Transfer:
        return Transfer(**asdict(move, recurse=False), result=result, cause=self.cause)

    def _watched_transfer(self, move: Move) -> Iterator[Statement]:
        if not self._is_watched(move.source.data, move.target.data):
            yield self._transfer(move)
            return
        moved = Var("moved", t.List(move.source.data.holds, move.source.data.family.total))
        yield self._transfer(move, moved)
        yield from self._crossings(local(moved, move.span), move.source, move.target, move.actor)

    def _crossings(self, moved: Expr, source: Expr, target: Expr, actor: Expr) -> Iterator[Statement]:
        piece, span = Var("piece", source.data.holds), moved.span
        crossing = {*self._watching(source.data, "leaves"), *self._watching(target.data, "enters")}
        entries = [
            self.enqueue(
                trigger, actor, *_owners(trigger, source if trigger.event == "leaves" else target), local(piece)
            )
            for trigger in self.unit.queued
            if trigger in crossing
        ]
        if entries:
            yield For(piece, moved, tuple(each for entry in entries for each in entry), span=span)
        for trigger in self._watching(source.data, "empties"):
            some_left, is_empty = (
                make(op, [number(0), size_of(each, span)], t.TRUTH) for op, each in (("lt", moved), ("eq", source))
            )
            yield If(
                make("and", [some_left, is_empty], t.TRUTH),
                self.enqueue(trigger, actor, *_owners(trigger, source)),
                span=span,
            )

    def _handling(self, effect: Effect) -> Iterator[Statement]:
        lets: list[Let] = []
        zones = tuple(pinned(zone, lets) for zone in effect.zones)
        values = tuple(shared(value, "value", lets, effect.span) for value in effect.values)
        yield from (*lets, Handling(effect.op, zones, values, effect.data, self.cause, span=effect.span))
        if effect.op == "swap":
            for source, target in (zones, zones[::-1]):
                yield from self._crossings(as_list(target), source, target, values[0])
        elif effect.op == "rotate" and self._is_watched(effect.data, effect.data):

            def passed_on(source: Expr) -> list[Statement]:
                onward = make("around", [source.args[0], values[0]], source.args[0].type, data=effect.data.count)
                return list(
                    self._crossings(as_list(source.with_args(onward)), source, source.with_args(onward), values[1])
                )

            yield from over_all(effect.data, effect.span, passed_on)

    def entry(self, trigger: Trigger, *arguments: Expr) -> Expr:
        return Expr("tuple", (number(self.unit.queued[trigger]), *arguments), t.INTERNAL)

    def enqueue(self, trigger: Trigger, *arguments: Expr) -> Block:
        self.unit.grow(10, trigger.span)
        queue = read(self.unit.machine.queue)
        entry = self.entry(trigger, *arguments)
        cost = arithmetic("+", number(1), arithmetic("/", size_of(queue, trigger.span), number(_ENTRIES_A_STEP)))
        return (
            Charge(cost, f"the trigger `{trigger.name}`", span=trigger.span),
            Assign(queue, Expr("concat", (queue, Expr("list", (entry,), queue.type)), queue.type)),
        )

    def draining(self) -> Block:
        queue, entry = read(self.unit.machine.queue), Var("entry", t.INTERNAL)
        runs = [
            If(
                make("eq", [part(local(entry), 0), number(index)], t.TRUTH),
                (
                    RunTrigger(
                        trigger,
                        tuple(
                            part(local(entry), at + 1, var.type)
                            for at, var in enumerate((trigger.me, *trigger.parameters))
                        ),
                    ),
                ),
            )
            for index, trigger in enumerate(self.unit.queued)
        ]
        take = (Let(entry, part(queue, 0)), Assign(queue, Expr("rest", (queue,), queue.type)))
        return (While(make("lt", [number(0), size_of(queue, queue.span)], t.TRUTH), (*take, *runs)),)


def part(values: Expr, position: int, type: t.Type = t.INTERNAL) -> Expr:
    return Expr("part", (values,), type, values.span, position)


def _exchanges(statement: Statement) -> bool:
    return isinstance(statement, Effect) and statement.op in ("swap", "rotate")


def _availability(move: Move) -> tuple[Expr, Expr | None]:
    """Whether the source has enough for the move, and what is missing if the move names its pieces."""
    held = as_bag(move.source)
    if move.how == "deal":
        held = make("only", [held, move.among], held.type) if move.among else held
        return make("le", [move.amount, size_of(held, move.span)], t.TRUTH), None
    wanted = as_bag(move.amount)
    return make("within", [wanted, held], t.TRUTH), make("lacking", [wanted, held], held.type)


def _owners(trigger: Trigger, zone: Expr) -> list[Expr]:
    if not trigger.names_owners:
        return []
    owners, index = zone.data.owners, zone.args[0]
    indexes = [index] if len(owners) == 1 else [arithmetic(op, index, number(len(owners[1].names))) for op in "/%"]
    return [
        arithmetic("+", each, number(owner.first)).retyped(owner.type)
        for each, owner in zip(indexes, owners, strict=True)
    ]
