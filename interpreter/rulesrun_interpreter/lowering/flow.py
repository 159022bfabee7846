"""Phases and turns: how they start and end, and how `end` finds its way out through their closing triggers."""

from __future__ import annotations

from attrs import Factory, define, frozen

from rulesrun_dsl.checker.builtins.numbers import arithmetic, position_of
from rulesrun_dsl.checker.expressions.zones import over_all
from rulesrun_dsl.checker.statements.turn_order import next_in_order, own
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.evaluator import make
from rulesrun_dsl.model.expressions import NO, NONE, Expr, Var, const, local, number
from rulesrun_dsl.model.statements import Assign, Block, End, If, Let, Phase, Turns, walk
from rulesrun_dsl.model.stores import Variable
from rulesrun_dsl.source import Span
from rulesrun_interpreter.ir.statements import Charge, Fail, Finish, Goto, Jump, Note, Segment, read
from rulesrun_interpreter.lowering.after_triggers import queue_unfinished
from rulesrun_interpreter.lowering.heads import message
from rulesrun_interpreter.lowering.segmenter import Cutter, address, always_decides
from rulesrun_interpreter.lowering.triggers import Attacher, Drain, RunTrigger


@frozen
class _Open:
    """A game, phase or turn that is under way. `closing` is where it starts to end."""

    name: str
    closing: Segment


def lower_flow(cutter: Cutter) -> None:
    _Flow(cutter).lower()


@define(repr=False)
class _Flow:
    cutter: Cutter
    open: list[_Open] = Factory(list)
    # For each scope that some `end` names: how deep it lies while it is under way.
    depths: dict[str, Variable] = Factory(dict)
    changed: set[object] = Factory(set)
    finish: Block = ()

    def lower(self) -> None:
        cutter, unit, program = self.cutter, self.cutter.unit, self.cutter.unit.program
        statements = [statement for block in program.blocks() for statement in walk(block)]
        self.changed = {statement.target.data for statement in statements if isinstance(statement, Assign)}
        ended = dict.fromkeys(statement.scope for statement in statements if isinstance(statement, End))
        # Where `end game` is the only way out and has no trigger to run, it needs no bookkeeping.
        if list(ended) != ["game"] or any(trigger.event not in ("start", "short") for trigger in program.triggers):
            self.depths = {name: cutter.frame(f"depth of {name}", t.Maybe(t.NUMBER), None) for name in ended}
        cutter.scoped = {Phase: self._phase, Turns: self._turns, End: self._end}
        self.finish = cutter.jump((Assign(read(program.own.turn), NONE), Finish()))
        attacher = Attacher(unit, cutter.trace, drains=True)
        game = self._open("game", None, self.finish, program.span)
        unit.entries[None, False] = cutter.segment(
            "flow", (*self._resumed(), *cutter.cut(attacher.block(program.flow), game))
        )
        starting = (*attacher.block(program.setup), *self._triggers("start", "game", NONE))
        arranging = read(unit.machine.arranging)
        onward = (If(arranging, (Assign(arranging, NO), Goto(NONE))), Jump(unit.entries[None, False]))
        unit.setup = cutter.segment("setup", (*self._resumed(), *cutter.cut(starting, onward)))
        self.open.pop()
        cutter.finish_routines()

    def _triggers(self, edge: str, scope: str, me: Expr) -> Block:
        unit, phases = self.cutter.unit, [None, *(each.name for each in self.open)]
        drain = (Drain(),) if unit.queued else ()
        return tuple(
            step
            for trigger in unit.program.triggers
            if (trigger.event, trigger.subject) == (edge, scope) and trigger.phase in phases
            for step in (RunTrigger(trigger, (me,), span=trigger.span), *drain)
        )

    def _phase_name(self) -> Expr:
        return const(
            t.INTERNAL, next((each.name for each in reversed(self.open) if each.name not in ("turn", "game")), None)
        )

    def _ends_at(self, segment: Segment) -> Block:
        return (Assign(read(self.cutter.unit.machine.on_end), address(segment)),) if self.depths else ()

    def _entering(self, depth: int) -> Block:
        scope = self.open[depth]
        marked = (Assign(read(self.depths[scope.name]), number(depth)),) if scope.name in self.depths else ()
        return (*marked, *self._ends_at(scope.closing))

    def _resumed(self) -> Block:
        """Set the bookkeeping as if all that is open had been entered in the usual way."""
        entered = (step for depth in range(len(self.open)) for step in self._entering(depth))
        return (*entered, Assign(read(self.cutter.unit.machine.phase), self._phase_name()))

    def _open(self, name: str, me: Expr | None, after: Block, span: Span) -> Block:
        """Open a scope, and give the way to its closing triggers, which lead to `after`."""
        cutter, depth = self.cutter, len(self.open)
        ending = read(cutter.unit.machine.ending)
        if self.depths and self.open:
            outer = self.open[-1].closing
            further = make(
                "and",
                [
                    make("not", [make("is_none", [ending], t.TRUTH)], t.TRUTH),
                    make("lt", [ending, number(depth)], t.TRUTH),
                ],
                t.TRUTH,
            )
            left = (Assign(read(self.depths[name]), NONE),) if name in self.depths else ()
            after = (*left, *self._ends_at(outer), If(further, (Jump(outer),)), Assign(ending, NONE), *after)
        drain = (Drain(),) if self.depths and cutter.unit.queued else ()
        for step in reversed((*drain, *self._triggers("end", name, me or NONE))):
            if not self.depths:
                after = cutter.cut((step,), after)
            elif isinstance(step, Drain):
                # An `end` in a queued trigger comes back to the rest of the queue.
                again = cutter.segment("closing")
                again.body = (*self._ends_at(again), *cutter.cut((step,), after))
                after = (Jump(again),)
            else:
                onward = cutter.labelled(after)
                after = (*self._ends_at(onward), *cutter.cut((step,), (Jump(onward),)))
        self.open.append(_Open(name, cutter.labelled(after)))
        return (Jump(self.open[-1].closing),)

    def _phase(self, phase: Phase, after: Block) -> Block:
        cutter, current = self.cutter, read(self.cutter.unit.machine.phase)
        closing = self._open(phase.name, None, (Assign(current, self._phase_name()), *cutter.jump(after)), phase.span)
        body = cutter.jump(cutter.cut((*self._triggers("start", phase.name, NONE), *phase.body), closing))
        begun = (Note("phase", data=phase.name, span=phase.span), *body)
        cutter.unit.entries[phase.name, False] = cutter.segment("entry", (*self._resumed(), *begun))
        start = (*self._entering(len(self.open) - 1), Assign(current, self._phase_name()), *begun)
        self.open.pop()
        return start

    def _turns(self, turns: Turns, after: Block) -> Block:
        cutter, span, program = self.cutter, turns.span, self.cutter.unit.program
        variables, me = program.own, local(turns.me)
        turn, given = read(variables.turn), read(variables.given_turn)
        cutter.turn_players.add(turns.me)
        head, leave = cutter.segment("turns"), cutter.jump((Assign(turn, NONE), *cutter.jump(after)))
        was_given, gone = Var("given", given.type), None
        irregular = self.changed & {variables.direction, variables.given_turn, variables.eliminated}
        if irregular:
            nobody = If(make("is_none", [turn], t.TRUTH), leave)
            advance: Block = (
                Assign(turn, next_in_order(variables, program.players, span)),
                Assign(given, NONE),
                nobody,
            )
        else:
            advance = (Assign(turn, make("around", [me, number(1)], me.type, span, len(program.players.names))),)
        if turns.once:
            # The round is over when the turn would come to, or pass, a seat that has been left behind.
            seats, gone = len(program.players.names), read(cutter.frame("seats passed", t.NUMBER, 0))
            onward = arithmetic(
                "*", arithmetic("-", position_of(turn.retyped(me.type)), position_of(me)), read(variables.direction)
            )
            passed = Assign(gone, arithmetic("+", gone, arithmetic("%", onward, number(seats))))
            stays = make(
                "and", [make("eq", [turn, me], t.TRUTH), make("is_none", [local(was_given)], t.TRUTH)], t.TRUTH
            )
            finished = make("or", [make("le", [number(seats), gone], t.TRUTH), stays], t.TRUTH)
            advance = (Let(was_given, given), *advance, passed, If(finished, leave))
        without_deciding = (Charge(number(1), span=span), *advance, Jump(head))
        sure = always_decides(turns.body) and "turn" not in self.depths
        closing = self._open("turn", me, (*advance, Jump(head)) if sure else without_deciding, span)
        body = cutter.cut((*self._triggers("start", "turn", me), *turns.body), closing)
        body = (*self._entering(len(self.open) - 1), Note("turn", (me,), span=span), *body)
        self.open.pop()
        if variables.skips in self.changed:
            skips, news = own(variables.skips, span, me), message(me, " misses a turn.")
            missed = (
                Assign(skips, arithmetic("-", skips, number(1))),
                Note("order", (news,), news, span=span),
            )
            body = (If(make("lt", [number(0), skips], t.TRUTH), (*missed, *without_deciding)), *body)
        head.body = (If(turns.until, leave, span=span), *body)
        if variables.eliminated in self.changed:
            head.body = (If(own(variables.eliminated, span, me), without_deciding), *head.body)
        entry = cutter.segment("entry", (*self._resumed(), Jump(head)))
        # The flow is cut from its end backwards, so the first turns of a phase are the last to claim it.
        cutter.unit.entries.update({(name, True): entry for name in (None, *(each.name for each in self.open))})
        fresh = [
            step
            for variable in (variables.direction, variables.given_turn, variables.skips)
            if variable in self.changed
            for step in over_all(variable, span, lambda slot: [Assign(slot, const(slot.type, slot.data.initial))])
        ]
        return (Assign(turn, turns.first), *fresh, *([Assign(gone, number(0))] if gone else []), Jump(head))

    def _end(self, end: End, after: Block) -> Block:
        if not self.depths:
            return self.finish
        machine = self.cutter.unit.machine
        depth, ending = read(self.depths[end.scope]), read(machine.ending)
        outermost = make(
            "if", [make("is_none", [ending], t.TRUTH), depth, make("smaller", [ending, depth], t.NUMBER)], t.NUMBER
        )
        return (
            If(make("is_none", [depth], t.TRUTH), (Fail(f"there is no {end.scope} under way to end", span=end.span),)),
            Assign(ending, outermost),
            *queue_unfinished(self.cutter.unit),
            *(
                Assign(read(each), const(t.INTERNAL, each.initial))
                for each in (machine.returns, machine.kept_frames, machine.effect_depth)
            ),
            Goto(read(machine.on_end), span=end.span),
        )
