"""Attach each trigger to the statements that can fire it, so that nothing else pays for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import assert_never

from attrs import asdict, define, evolve

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import truth_of
from rulesrun_dsl.model.builders.conversions import as_bag, as_list
from rulesrun_dsl.model.builders.locals import pinned, shared
from rulesrun_dsl.model.builders.numbers import arithmetic, extreme
from rulesrun_dsl.model.builders.records import fields_of_case, is_case, one_of, record
from rulesrun_dsl.model.builders.stores import over_zones, read_variable, size_of
from rulesrun_dsl.model.expressions import NO, NONE, YES, Apply, Around, Expr, Var, ZoneRead, local, number
from rulesrun_dsl.model.folding import folded, make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Trigger, When
from rulesrun_dsl.model.statements import (
    AnyStatement,
    Ask,
    Assign,
    Award,
    Block,
    Cancel,
    Cancellable,
    Caused,
    Choose,
    DoEffect,
    End,
    For,
    If,
    Let,
    MovePieces,
    Phase,
    Point,
    Recur,
    Recursive,
    Require,
    Restate,
    Rotate,
    Show,
    ShowNone,
    Shuffle,
    Statement,
    Statements,
    Swap,
    Take,
    Tell,
    Turns,
    While,
    Whole,
    ZoneEffect,
    checked_statement,
    named_zones,
    walk,
    zones_changed_by,
)
from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.ir.statements import Charge, Handling, Note, Transfer
from rulesrun_interpreter.ir.topics import Announcement, BranchTaken, LineRuns, PointsAwarded, TriggerRuns, VariableSet
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.lowering.conditions import Test
from rulesrun_interpreter.lowering.growing import after_arrival
from rulesrun_interpreter.lowering.placeholders import Drain, RunTrigger

# A long queue is slow to take from, so each entry already in it makes the next cost more steps.
_ENTRIES_A_STEP = 8
# An action's `after` triggers are fired by statements that are lowered already.
_Ready = Charge | RunTrigger


@define
class TriggerAttacher:
    """`cause` is the trigger that the block belongs to. In the setup and the flow, which `drains`, the queue is run."""

    unit: Unit
    trace: bool
    cause: str | None = None
    drains: bool = False
    in_shortage: bool = False
    in_at_once: bool = False
    in_setup: bool = False

    def block(self, block: Block) -> Block:
        return tuple(made for statement in self._with_news_first(block) for made in self._statement(statement))

    def _with_news_first(self, block: Block) -> Statements:
        """Points, or that a player is out, are told before any trigger that goes by them runs."""
        made = list(block)
        for at, (change, news) in enumerate(pairwise(block)):
            is_told = isinstance(change, Assign) and change.target.variable.own and isinstance(news, Tell | Award)
            if is_told and self._conditions_on(change):
                made[at : at + 2] = news, change
        return made

    def _conditions_on(self, statement: Statement) -> list[Trigger]:
        changed = [statement.target.variable] if isinstance(statement, Assign) else zones_changed_by(statement)
        return [] if self.in_setup else self.unit.program.watching(changed)

    def _changing(self, change: Statement, made: Block, crossings: Iterable[Statement] = ()) -> Iterator[Statement]:
        """What was `made` of a change, between two tests of each condition that it bears on. So no state is kept."""
        tests = [Test.of(each) for each in self._conditions_on(change)]
        yield from (*(each.before for each in tests), *made, *(each.after for each in tests), *crossings)
        for test in sorted(tests, key=lambda each: self.runs_at_once(each.trigger)):
            self.unit.grow(2 * test.before.value.size, test.trigger.span)
            yield test.if_it_came_true(partial(self.fire, test.trigger, NONE))

    def _statement(self, statement: Statement) -> Iterator[Statement]:
        span = statement.span
        self.unit.grow(1 + (len(self.unit.program.triggers) // 64 if isinstance(statement, MovePieces) else 0), span)
        if (
            self.trace
            and span.source.name
            and not isinstance(statement, Caused | Cancellable | Whole | Recursive | _Ready)
        ):
            yield Note(LineRuns(), cause=self.cause, span=span)
        yield from [statement] if isinstance(statement, _Ready) else self._lowered(checked_statement(statement))
        may_queue = isinstance(statement, Ask | MovePieces | Whole | Choose | DoEffect | Swap | Rotate)
        may_queue = may_queue or bool(self._conditions_on(statement))
        if (
            self.drains
            and self.unit.queued
            and (may_queue or (isinstance(statement, Cancellable) and statement.returns))
        ):
            yield Drain(span=span)

    def _lowered(self, statement: AnyStatement) -> Iterator[Statement]:
        span = statement.span
        match statement:
            case MovePieces():
                yield from self._move(statement)
            case Assign(target, _) if not target.variable.own:
                lets: list[Let] = []
                target = pinned(target, lets)
                note = Note(VariableSet(target.variable), (target.index, target), self.cause, span=span)
                yield from self._changing(statement, (*lets, evolve(statement, target=target), note))
            case Assign():
                yield from self._changing(statement, (statement,))
            case If(condition, body, otherwise) if self.trace and span.source.name:
                then = (Note(BranchTaken(True), span=span), *self.block(body))
                yield If(condition, then, (Note(BranchTaken(False), span=span), *self.block(otherwise)), span=span)
            case Let() | If() | While() | For():
                yield statement.with_blocks(self.block)
            case Shuffle() | Restate() | Swap() | Rotate() | Show() | Point() | ShowNone():
                yield from self._handling(statement)
            case Tell(news, wording):
                yield Note(Announcement(news, wording), (record(wording.args, wording.span),), self.cause, span=span)
            case Award(line, player, points):
                yield Note(PointsAwarded(line), (player, points), self.cause, span=span)
            case Whole(body):
                shares = [each for each in walk(body) if isinstance(each, MovePieces) and each.shared]
                if any(self._watching(each.source.zone, When.SHORT) for each in shares):
                    yield Assign(read_variable(self.unit.machine.refilled), NO)
                yield from evolve(self, drains=False).block(body)
            case Caused(trigger, body):
                yield Note(TriggerRuns(trigger), cause=trigger, span=span)
                yield from evolve(self, cause=trigger).block(body)
            case Ask():
                # The segmenter lowers its answers, as it does the actions of a `choose`.
                yield evolve(statement, cause=self.cause)
            case Choose() | Phase() | Turns() | End() | Cancellable() | Cancel() | DoEffect() | Recursive() | Recur():
                # The segmenter lowers these.
                yield statement.with_blocks(self.block)
            case Require():
                raise AssertionError("a guard stands only in a head, which becomes a listing")
            case _:
                assert_never(statement)

    def _watching(self, zone: Zone, *events: When) -> list[Trigger]:
        return [
            trigger for trigger in self.unit.program.triggers if trigger.subject is zone and trigger.event in events
        ]

    def _move(self, move: MovePieces) -> Iterator[Statement]:
        shortages = self._watching(move.source.zone, When.SHORT)
        if move.spend or self.in_shortage or move.how not in (Take.PIECE, Take.BAG, Take.LIST, Take.DEAL):
            shortages = []
        if not shortages and not self._is_watched(move.source.zone, move.target.zone):
            yield from self._changing(move, tuple(self._transfer(move)))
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
        elif move.how is Take.DEAL and not move.source.zone.is_bag:
            # The last pieces of a pile are drawn before those that refill it.
            drawn = Var("drawn", t.NUMBER)
            yield Let(drawn, extreme(Op.SMALLER, move.amount, size_of(move.source, move.span)))
            yield from self._watched_transfer(evolve(move, amount=local(drawn, move.amount.span)))
            rest = evolve(move, amount=arithmetic("-", move.amount, local(drawn), move.amount.span))
            refill = (*self._shortages(move, shortages, None), *self._watched_transfer(rest))
            yield If(truth_of(Op.LESS, local(drawn), move.amount), refill, span=move.span)
        else:
            enough, missing = _availability(move)
            yield If(make(Op.NOT, [enough], t.TRUTH), tuple(self._shortages(move, shortages, missing)), span=move.span)
            yield from self._watched_transfer(move)

    def _shortages(self, move: MovePieces, triggers: list[Trigger], missing: Expr | None) -> Iterator[Statement]:
        if move.shared:
            # Once for the whole deal, not for each share of it.
            refilled, runs = (
                read_variable(self.unit.machine.refilled),
                self._shortages(evolve(move, shared=False), triggers, missing),
            )
            yield If(make(Op.NOT, [refilled], t.TRUTH), (Assign(refilled, YES), *runs))
            return
        lets: list[Let] = []
        faces = missing and shared(
            make(Op.FACES, [missing], t.List(move.source.zone.holds)), "missing", lets, move.span
        )
        yield from lets
        for trigger in triggers:
            self.unit.grow(4, move.span)
            arguments = (move.actor, *_owners(trigger, move.source))
            if not trigger.names_piece:
                yield RunTrigger(trigger, arguments, span=move.span)
            elif faces:
                face = Var("face", move.source.zone.holds)
                yield For(
                    face, faces, (RunTrigger(trigger, (*arguments, local(face)), span=move.span),), span=move.span
                )

    def _is_watched(self, source: Zone, target: Zone) -> bool:
        return bool(self._watching(source, When.LEAVES, When.EMPTIES) or self._watching(target, When.ENTERS))

    def _transfer(self, move: MovePieces, result: Var | None = None) -> Iterator[Statement]:
        yield Transfer(**asdict(move, recurse=False), result=result, cause=self.cause)
        yield from after_arrival(self.unit, move.target.zone)

    def _watched_transfer(self, move: MovePieces) -> Iterator[Statement]:
        if not self._is_watched(move.source.zone, move.target.zone):
            yield from self._changing(move, tuple(self._transfer(move)))
            return
        moved = Var("moved", t.List(move.source.zone.holds, move.source.zone.family.total))
        crossings = partial(self._crossings, local(moved, move.span), move.source, move.target, move.actor)
        yield from self._changing(move, tuple(self._transfer(move, moved)), (*crossings(False), *crossings(True)))

    def _crossings(
        self, moved: Expr, source: ZoneRead, target: ZoneRead, actor: Expr, at_once: bool
    ) -> Iterator[Statement]:
        """Those that wait are queued first, since one that runs at once may move the pieces on, or `end`."""
        piece, span = Var("piece", source.zone.holds), moved.span
        crossing = {*self._watching(source.zone, When.LEAVES), *self._watching(target.zone, When.ENTERS)}
        entries = [
            self.fire(
                trigger, actor, *_owners(trigger, source if trigger.event is When.LEAVES else target), local(piece)
            )
            for trigger in self.unit.queued
            if trigger in crossing and self.runs_at_once(trigger) == at_once
        ]
        if entries:
            yield For(piece, moved, tuple(each for entry in entries for each in entry), span=span)
        for trigger in self._watching(source.zone, When.EMPTIES):
            if self.runs_at_once(trigger) != at_once:
                continue
            some_moved = truth_of(Op.LESS, number(0), size_of(moved, span))
            is_empty = truth_of(Op.EQUAL, number(0), size_of(source, span))
            yield If(
                truth_of(Op.AND, some_moved, is_empty),
                self.fire(trigger, actor, *_owners(trigger, source)),
                span=span,
            )

    def _handling(self, effect: ZoneEffect) -> Iterator[Statement]:
        lets: list[Let] = []
        zones = named_zones(effect)
        handled = effect.with_expressions(
            lambda expr: (
                pinned(expr, lets)
                if isinstance(expr, ZoneRead) and expr in zones
                else shared(expr, "value", lets, effect.span)
            )
        )
        crossings = (*self._exchanges(handled, False), *self._exchanges(handled, True))
        handling = [*lets, Handling(handled, self.cause, span=effect.span)]
        if isinstance(handled, Swap):
            handling += after_arrival(self.unit, handled.first.zone, handled.second.zone)
        yield from self._changing(effect, tuple(handling), crossings)

    def _exchanges(self, effect: ZoneEffect, at_once: bool) -> Iterator[Statement]:
        if isinstance(effect, Swap):
            for source, target in ((effect.first, effect.second), (effect.second, effect.first)):
                yield from self._crossings(as_list(target), source, target, effect.actor, at_once)
        elif isinstance(effect, Rotate):
            watching = self._watching(effect.zone, When.ENTERS, When.LEAVES, When.EMPTIES)
            if any(self.runs_at_once(each) == at_once for each in watching):
                yield from over_zones(effect.zone, effect.span, partial(self._passed_on, effect, at_once))

    def _passed_on(self, rotation: Rotate, at_once: bool, source: ZoneRead) -> Statements:
        index = source.index
        target = source.with_args(folded(Around(index, rotation.distance, rotation.zone.count, index.type)))
        return list(self._crossings(as_list(target), source, target, rotation.actor, at_once))

    def entries(self, triggers: Sequence[Trigger], *arguments: Expr) -> Expr:
        """A list of entries for the queue."""
        type = self.unit.machine.entry
        entries = tuple(one_of(type, self.unit.queued[trigger], arguments) for trigger in triggers)
        return Apply(Op.LIST, entries, t.List(type, len(entries)))

    def runs_at_once(self, trigger: Trigger) -> bool:
        """What such a trigger or a shortage sets off waits in the queue, so that none runs inside itself."""
        return trigger.at_once and not self.in_at_once and not self.in_shortage

    def fire(self, trigger: Trigger, *arguments: Expr) -> Block:
        self.unit.grow(10, trigger.span)
        if self.runs_at_once(trigger):
            return (RunTrigger(trigger, arguments[: 1 + len(trigger.parameters)], span=trigger.span),)
        queue = read_variable(self.unit.machine.queue)
        cost = arithmetic("+", number(1), arithmetic("/", size_of(queue, trigger.span), number(_ENTRIES_A_STEP)))
        return (
            Charge(cost, f"the trigger `{trigger.name}`", span=trigger.span),
            Assign(queue, Apply(Op.CONCAT, (queue, self.entries([trigger], *arguments)), queue.type)),
        )

    def draining(self) -> Block:
        queue, entry = read_variable(self.unit.machine.queue), Var("entry", self.unit.machine.entry)
        runs = [
            If(is_case(local(entry), case), (RunTrigger(trigger, tuple(fields_of_case(local(entry), case))),))
            for trigger, case in self.unit.queued.items()
        ]
        take = (Let(entry, Apply(Op.HEAD, (queue,), entry.type)), Assign(queue, Apply(Op.REST, (queue,), queue.type)))
        return (While(truth_of(Op.LESS, number(0), size_of(queue, queue.span)), (*take, *runs)),)


def _availability(move: MovePieces) -> tuple[Expr, Expr | None]:
    """Whether the source has enough for the move, and what is missing if the move names its pieces."""
    held = as_bag(move.source)
    if move.how is Take.DEAL:
        held = make(Op.ONLY, [held, move.among], held.type) if move.among else held
        return truth_of(Op.AT_MOST, move.amount, size_of(held, move.span)), None
    wanted = as_bag(move.amount)
    return truth_of(Op.WITHIN, wanted, held), make(Op.LACKING, [wanted, held], held.type)


def _owners(trigger: Trigger, read: ZoneRead) -> list[Expr]:
    if not trigger.names_owners:
        return []
    owners, index = read.zone.owners, read.index
    indexes = [index] if len(owners) == 1 else [arithmetic(op, index, number(len(owners[1].names))) for op in "/%"]
    return [
        arithmetic("+", each, number(owner.first)).retyped(owner.type)
        for each, owner in zip(indexes, owners, strict=True)
    ]
