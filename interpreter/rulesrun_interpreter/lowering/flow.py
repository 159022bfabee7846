"""Phases and turns: how they start and end, and how `end` finds its way out through their closing triggers."""

from __future__ import annotations

from attrs import evolve, frozen

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import is_none, negated, truth_of
from rulesrun_dsl.model.builders.numbers import arithmetic, position_of
from rulesrun_dsl.model.builders.records import record, stock_message
from rulesrun_dsl.model.builders.seating import goes_again, next_in_order
from rulesrun_dsl.model.builders.stores import over_variables, read_variable
from rulesrun_dsl.model.expressions import NO, NONE, Address, Around, Expr, Var, const, local, number
from rulesrun_dsl.model.folding import make
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import OwnVariables, When
from rulesrun_dsl.model.statements import Ask, Assign, Block, Choose, End, If, Let, News, Phase, Turns
from rulesrun_dsl.model.stores import Variable
from rulesrun_dsl.source import Span
from rulesrun_dsl.wording import marked
from rulesrun_interpreter.ir.statements import Charge, Fail, Finish, Goto, Jump, Note, Segment, Suspend
from rulesrun_interpreter.ir.topics import Announcement, PhaseBegins, TurnBegins
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.lowering.after_triggers import queue_unfinished
from rulesrun_interpreter.lowering.asking import lower_ask
from rulesrun_interpreter.lowering.growing import first_places
from rulesrun_interpreter.lowering.placeholders import Drain, RunTrigger
from rulesrun_interpreter.lowering.segmenter import Segmenter, always_decides
from rulesrun_interpreter.lowering.together import lower_together
from rulesrun_interpreter.lowering.triggers import TriggerAttacher


@frozen
class _Open:
    """A game, phase or turn that is under way. `closing` is where it starts to end."""

    name: str
    closing: Segment


class FlowLowering:
    def __init__(self, unit: Unit, trace: bool) -> None:
        self.segmenter = Segmenter(unit, trace, self)
        self.open: list[_Open] = []
        # For each scope that some `end` names: how deep it lies while it is under way.
        self.depths: dict[str, Variable] = {}
        self.changed: set[Variable] = set()
        self.finish: Block = ()
        # The `me` of each `take turns`, which needs no slot of its own.
        self.turn_players: set[Var] = set()

    def lower(self) -> None:
        segmenter, unit, program = self.segmenter, self.segmenter.unit, self.segmenter.unit.program
        statements = list(program.statements())
        self.changed = {statement.target.variable for statement in statements if isinstance(statement, Assign)}
        ended = dict.fromkeys(statement.scope for statement in statements if isinstance(statement, End))
        # Where `end game` is the only way out and has no trigger to run, it needs no bookkeeping.
        if list(ended) != ["game"] or any(
            trigger.event not in (When.START, When.SHORT) for trigger in program.triggers
        ):
            self.depths = {name: segmenter.frame(f"depth of {name}", t.Maybe(t.NUMBER), None) for name in ended}
        self.finish = segmenter.jump((Assign(read_variable(program.own.turn), NONE), Finish()))
        attacher = TriggerAttacher(unit, segmenter.trace, drains=True)
        game = self._open("game", None, self.finish, program.span)
        unit.entries[None, False] = segmenter.segment(
            "flow", (*self._resumed(), *segmenter.cut(attacher.block(program.flow), game))
        )
        setup = evolve(attacher, in_setup=True).block(program.setup)
        starting = (*first_places(program), *setup, *self._triggers(When.START, "game", NONE))
        arranging = read_variable(unit.machine.arranging)
        onward = (If(arranging, (Assign(arranging, NO), Suspend())), Jump(unit.entries[None, False]))
        unit.setup = segmenter.segment("setup", (*self._resumed(), *segmenter.cut(starting, onward)))
        self.open.pop()
        segmenter.finish_routines()

    def _triggers(self, edge: When, scope: str, me: Expr) -> Block:
        unit, phases = self.segmenter.unit, [None, *(each.name for each in self.open)]
        drain = (Drain(),) if unit.queued else ()
        return tuple(
            step
            for trigger in unit.program.triggers
            if (trigger.event, trigger.subject) == (edge, scope) and trigger.phase in phases
            for step in (RunTrigger(trigger, (me,), span=trigger.span), *drain)
        )

    def _phase_name(self) -> Expr:
        phases = self.segmenter.unit.machine.phases
        name = next((each.name for each in reversed(self.open) if each.name not in ("turn", "game")), None)
        return NONE if name is None else const(t.Named(phases), phases.names.index(name))

    def _ends_at(self, segment: Segment) -> Block:
        return (
            (Assign(read_variable(self.segmenter.unit.machine.on_end), Address(segment.number)),) if self.depths else ()
        )

    def _entering(self, depth: int) -> Block:
        scope = self.open[depth]
        marked = (Assign(read_variable(self.depths[scope.name]), number(depth)),) if scope.name in self.depths else ()
        return (*marked, *self._ends_at(scope.closing))

    def _resumed(self) -> Block:
        """Set the bookkeeping as if all that is open had been entered in the usual way."""
        entered = (step for depth in range(len(self.open)) for step in self._entering(depth))
        return (*entered, Assign(read_variable(self.segmenter.unit.machine.phase), self._phase_name()))

    def _open(self, name: str, me: Expr | None, after: Block, span: Span) -> Block:
        """Open a scope, and give the way to its closing triggers, which lead to `after`."""
        segmenter, depth = self.segmenter, len(self.open)
        ending = read_variable(segmenter.unit.machine.ending)
        if self.depths and self.open:
            outer = self.open[-1].closing
            further = make(
                Op.AND,
                [
                    negated(is_none(ending)),
                    truth_of(Op.LESS, ending, number(depth)),
                ],
                t.TRUTH,
            )
            left = (Assign(read_variable(self.depths[name]), NONE),) if name in self.depths else ()
            after = (*left, *self._ends_at(outer), If(further, (Jump(outer),)), Assign(ending, NONE), *after)
        drain = (Drain(),) if self.depths and segmenter.unit.queued else ()
        for step in reversed((*drain, *self._triggers(When.END, name, me or NONE))):
            if not self.depths:
                after = segmenter.cut((step,), after)
            elif isinstance(step, Drain):
                # An `end` in a queued trigger comes back to the rest of the queue.
                again = segmenter.segment("closing")
                again.body = (*self._ends_at(again), *segmenter.cut((step,), after))
                after = (Jump(again),)
            else:
                onward = segmenter.labelled(after)
                after = (*self._ends_at(onward), *segmenter.cut((step,), (Jump(onward),)))
        self.open.append(_Open(name, segmenter.labelled(after)))
        return (Jump(self.open[-1].closing),)

    def phase(self, phase: Phase, after: Block) -> Block:
        segmenter, current = self.segmenter, read_variable(self.segmenter.unit.machine.phase)
        closing = self._open(
            phase.name, None, (Assign(current, self._phase_name()), *segmenter.jump(after)), phase.span
        )
        body = segmenter.jump(segmenter.cut((*self._triggers(When.START, phase.name, NONE), *phase.body), closing))
        begun = (Note(PhaseBegins(phase.name), span=phase.span), *body)
        segmenter.unit.entries[phase.name, False] = segmenter.segment("entry", (*self._resumed(), *begun))
        start = (*self._entering(len(self.open) - 1), Assign(current, self._phase_name()), *begun)
        self.open.pop()
        return start

    def turns(self, turns: Turns, after: Block) -> Block:
        segmenter, span, program = self.segmenter, turns.span, self.segmenter.unit.program
        variables, me = program.own, local(turns.me)
        turn, given = read_variable(variables.turn), read_variable(variables.given_turn)
        self.turn_players.add(turns.me)
        head, leave = segmenter.segment("turns"), segmenter.jump((Assign(turn, NONE), *segmenter.jump(after)))
        was_given, gone = Var("given", given.type), None
        irregular = self.changed & {
            variables.direction,
            variables.given_turn,
            variables.eliminated,
            variables.extra_turns,
        }
        if irregular:
            nobody = If(is_none(turn), leave)
            advance: Block = (
                Assign(turn, next_in_order(variables, program.players, span)),
                Assign(given, NONE),
                nobody,
            )
        else:
            advance = (Assign(turn, Around(me, number(1), len(program.players.names), me.type, span)),)
        if turns.once:
            # The round is over when the turn would come to, or pass, a seat that has been left behind.
            seats, gone = len(program.players.names), read_variable(segmenter.frame("seats passed", t.NUMBER, 0))
            onward = arithmetic(
                "*",
                arithmetic("-", position_of(turn.retyped(me.type)), position_of(me)),
                read_variable(variables.direction),
            )
            passed = Assign(gone, arithmetic("+", gone, arithmetic("%", onward, number(seats))))
            stays = make(Op.AND, [truth_of(Op.EQUAL, turn, me), is_none(local(was_given))], t.TRUTH)
            finished = make(Op.OR, [truth_of(Op.AT_MOST, number(seats), gone), stays], t.TRUTH)
            advance = (Let(was_given, given), *advance, passed, If(finished, leave))
        if variables.extra_turns in self.changed:
            advance = (_extra_turn(variables, me, span), *advance)
        without_deciding = (Charge(number(1), span=span), *advance, Jump(head))
        sure = always_decides(turns.body) and "turn" not in self.depths
        closing = self._open("turn", me, (*advance, Jump(head)) if sure else without_deciding, span)
        body = segmenter.cut((*self._triggers(When.START, "turn", me), *turns.body), closing)
        body = (*self._entering(len(self.open) - 1), Note(TurnBegins(), (me,), span=span), *body)
        self.open.pop()
        if variables.skips in self.changed:
            skips, news = (
                read_variable(variables.skips, span, me),
                stock_message(marked("{who} misses a turn."), who=me),
            )
            missed = (
                Assign(skips, arithmetic("-", skips, number(1))),
                Note(Announcement(News.ORDER, news), (record(news.args),), span=span),
            )
            body = (If(truth_of(Op.LESS, number(0), skips), (*missed, *without_deciding)), *body)
        head.body = (If(turns.until, leave, span=span), *body)
        if variables.eliminated in self.changed:
            head.body = (If(read_variable(variables.eliminated, span, me), without_deciding), *head.body)
        entry = segmenter.segment("entry", (*self._resumed(), Jump(head)))
        # The flow is cut from its end backwards, so the first turns of a phase are the last to claim it.
        segmenter.unit.entries.update({(name, True): entry for name in (None, *(each.name for each in self.open))})
        fresh = [
            step
            for variable in (variables.direction, variables.given_turn, variables.skips, variables.extra_turns)
            if variable and variable in self.changed
            for step in over_variables(
                variable, span, lambda slot: [Assign(slot, const(slot.type, slot.variable.initial))]
            )
        ]
        return (Assign(turn, turns.first), *fresh, *([Assign(gone, number(0))] if gone else []), Jump(head))

    def end(self, end: End, after: Block) -> Block:
        if not self.depths:
            return self.finish
        machine = self.segmenter.unit.machine
        depth, ending = read_variable(self.depths[end.scope]), read_variable(machine.ending)
        outermost = make(Op.IF, [is_none(ending), depth, make(Op.SMALLER, [ending, depth], t.NUMBER)], t.NUMBER)
        return (
            If(is_none(depth), (Fail(f"there is no {end.scope} under way to end", span=end.span),)),
            Assign(ending, outermost),
            *queue_unfinished(self.segmenter.unit),
            *(
                Assign(read_variable(each), const(each.type, each.initial))
                for each in (machine.returns, machine.kept_frames, machine.effect_depth)
            ),
            Goto(read_variable(machine.on_end), span=end.span),
        )

    def together(self, choose: Choose, after: Block) -> Block:
        return lower_together(self.segmenter, choose, after)

    def ask(self, ask: Ask, after: Block) -> Block:
        return lower_ask(self.segmenter, ask, after)


def _extra_turn(variables: OwnVariables, me: Expr, span: Span) -> If:
    """One that is owed becomes a given turn."""
    assert variables.extra_turns
    owed = read_variable(variables.extra_turns, span, me)
    taken = (Assign(owed, arithmetic("-", owed, number(1))), Assign(read_variable(variables.given_turn), me))
    return If(goes_again(variables, span), taken)
