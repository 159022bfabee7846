"""Cut blocks into segments wherever play may stop for a decision, or leave by `end` or `cancel`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Protocol

from attrs import Factory, define, evolve

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import truth_of
from rulesrun_dsl.model.builders.numbers import arithmetic
from rulesrun_dsl.model.builders.records import fields_of_case, is_case
from rulesrun_dsl.model.builders.stores import read_variable, size_of
from rulesrun_dsl.model.calls import effects_of, head_expressions
from rulesrun_dsl.model.expressions import Address, Apply, Expr, Var, VariableRead, local, number
from rulesrun_dsl.model.meanings.numbers import too_deep
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import Action, CardEffect, Trigger, When
from rulesrun_dsl.model.statements import (
    Ask,
    Assign,
    Block,
    Cancel,
    Cancellable,
    Choose,
    DoEffect,
    End,
    For,
    If,
    Let,
    Phase,
    Recur,
    Recursive,
    Statement,
    Turns,
    While,
    walk,
)
from rulesrun_dsl.model.stores import Variable
from rulesrun_dsl.model.values import Value
from rulesrun_dsl.source import Span
from rulesrun_interpreter.ir.machine import system
from rulesrun_interpreter.ir.statements import Call, Charge, Enter, Fail, Goto, Jump, KeepFrames, Note, Segment, Wait
from rulesrun_interpreter.ir.topics import EffectRuns, MoveMade, TriggerRuns
from rulesrun_interpreter.ir.unit import Decision, Unit
from rulesrun_interpreter.lowering.after_triggers import with_after_triggers
from rulesrun_interpreter.lowering.heads import payment
from rulesrun_interpreter.lowering.placeholders import Drain, Routine, Run, RunTrigger
from rulesrun_interpreter.lowering.triggers import TriggerAttacher

_MOST_COPIES = 3
_ALWAYS_CUT = (Choose, Ask, End, Phase, Turns, Cancel, Cancellable, DoEffect, Recursive, Recur)


class Scopes(Protocol):
    """Lowers the statements that have a module of their own. Each is given the block that comes after it."""

    def phase(self, phase: Phase, after: Block) -> Block: ...

    def turns(self, turns: Turns, after: Block) -> Block: ...

    def end(self, end: End, after: Block) -> Block: ...

    def together(self, choose: Choose, after: Block) -> Block: ...

    def ask(self, ask: Ask, after: Block) -> Block: ...


@define(eq=False, repr=False)
class Segmenter:
    unit: Unit
    trace: bool
    scopes: Scopes
    flow_segments: set[Segment] = Factory(set)
    in_flow: bool = True
    returning: Block = ()
    _routines: dict[object, Routine] = Factory(dict)
    _waiting: list[Routine] = Factory(list)
    _cancels: dict[object, Block] = Factory(dict)
    # By label, each step that uses itself, with its first segment and how deep it is.
    _recursive: dict[object, tuple[Recursive, Segment, VariableRead]] = Factory(dict)

    def __attrs_post_init__(self) -> None:
        returns, top = read_variable(self.unit.machine.returns), Var("top", self.unit.machine.returns.type)
        self.returning = (
            Let(top, returns),
            Assign(returns, Apply(Op.POP, (local(top),), top.type)),
            Goto(Apply(Op.PEEK, (local(top),), t.ADDRESS)),
        )

    def segment(self, name: str, body: Block = (), parameters: tuple[Var, ...] = (), is_plain: bool = False) -> Segment:
        segment = self.unit.segment(name, body, parameters, is_plain)
        if self.in_flow:
            self.flow_segments.add(segment)
        return segment

    def labelled(self, block: Block) -> Segment:
        return block[0].segment if len(block) == 1 and isinstance(block[0], Jump) else self.segment("after", block)

    def jump(self, block: Block) -> Block:
        """A short way to the block, for use in several places."""
        return block if block is self.returning else (Jump(self.labelled(block)),)

    def frame(self, name: str, type: t.Type, initial: Value) -> Variable:
        variable = system(name, type, initial)
        (self.unit.flow_frames if self.in_flow else self.unit.inner_frames).append(variable)
        return variable

    def cut(self, block: Block, after: Block) -> Block:
        """The block followed by `after`, which ends by going somewhere."""
        plain: list[Statement] = []
        for statement in reversed(block):
            statement = self._resolved(statement)
            if self.needs_cutting(statement):
                after = self._cut_one(statement, (*reversed(plain), *after) if plain else after)
                plain = []
            else:
                plain.append(self._plain(statement))
        return (*reversed(plain), *after) if plain else after

    def needs_cutting(self, statement: Statement) -> bool:
        statement = self._resolved(statement)
        if isinstance(statement, Run):
            return not statement.routine.segment.is_plain
        return isinstance(statement, _ALWAYS_CUT) or any(
            self.needs_cutting(each) for block in statement.blocks() for each in block
        )

    def _resolved(self, statement: Statement) -> Statement:
        if isinstance(statement, RunTrigger):
            return Run(self._trigger(statement.trigger), statement.arguments, span=statement.span)
        if isinstance(statement, Drain):
            waiting = truth_of(Op.LESS, number(0), size_of(read_variable(self.unit.machine.queue), statement.span))
            return If(
                waiting, (Run(self._routine("queue", "queue", (), TriggerAttacher(self.unit, False).draining), ()),)
            )
        return statement

    def _plain(self, statement: Statement) -> Statement:
        statement = self._resolved(statement)
        if isinstance(statement, Run):
            self.unit.grow(2, statement.span)
            return Call(statement.routine.segment, statement.arguments, span=statement.span)
        return statement.with_blocks(lambda block: tuple(map(self._plain, block)))

    def _cut_one(self, statement: Statement, after: Block) -> Block:
        match statement:
            case If(_, body, otherwise):
                after = self.jump(after)
                return (evolve(statement, body=self.cut(body, after), otherwise=self.cut(otherwise, after)),)
            case While(condition, body):
                return self.loop(condition, body, after, statement.span)
            case For():
                return self._for(statement, after)
            case Cancellable(_, label, body):
                self._cancels[label] = self.jump(after)
                return self.cut(body, self._cancels[label])
            case Cancel(label):
                return self._cancels[label]
            case Run(routine, arguments) if routine.times_written_in < _MOST_COPIES and self._only_leaves(
                routine.block
            ):
                routine.times_written_in += 1
                return (*map(Let, routine.segment.parameters, arguments), *self.cut(routine.block, after))
            case Run(routine, arguments):
                self.unit.grow(2, statement.span)
                return (*self._coming_back(after), Enter((routine.segment,), number(0), arguments))
            case Choose():
                return self.scopes.together(statement, after) if statement.together else self._choose(statement, after)
            case Ask():
                return self.scopes.ask(statement, after)
            case DoEffect():
                return self._do_effect(statement, after)
            case Recursive():
                return self._first_call(statement, after)
            case Recur():
                return self._inner_call(statement, after)
            case Phase():
                return self.scopes.phase(statement, after)
            case Turns():
                return self.scopes.turns(statement, after)
            case End():
                return self.scopes.end(statement, after)
        raise AssertionError(f"{type(statement).__name__} needs cutting, and nothing here cuts it")

    def _only_leaves(self, block: Block) -> bool:
        """Whether it is cut only for an `end` or `cancel`. Written in where it is run, it needs no way back."""
        return not any(
            isinstance(each, Choose | Ask | DoEffect | Recursive | Run | RunTrigger) and self.needs_cutting(each)
            for each in walk(block)
        )

    def _coming_back(self, after: Block) -> Block:
        """With nothing left to do, a call is a jump: that is how a last `choose` may loop."""
        if after is self.returning:
            return ()
        returns = read_variable(self.unit.machine.returns)
        return (Assign(returns, Apply(Op.PUSH, (Address(self.labelled(after).number), returns), returns.type)),)

    def loop(self, condition: Expr, body: Block, after: Block, span: Span) -> Block:
        head = self.segment("loop")
        again = (*(() if always_decides(body) else (Charge(number(1), span=span),)), Jump(head))
        head.body = (If(condition, self.cut(body, again), self.jump(after), span=span),)
        return (Jump(head),)

    def _for(self, loop: For, after: Block) -> Block:
        source, span = loop.source, loop.span
        at = read_variable(self.frame("position", t.NUMBER, 0))
        item: Expr
        if source.op is Op.RANGE:
            last = read_variable(self.frame("last", t.NUMBER, -1))
            start, item, going_on = (
                (Assign(at, source.args[0]), Assign(last, source.args[1])),
                at,
                truth_of(Op.AT_MOST, at, last),
            )
        else:
            items = read_variable(self.frame("items", source.type, ()))
            start, going_on = (
                (Assign(items, source), Assign(at, number(0))),
                truth_of(Op.LESS, at, size_of(items, span)),
            )
            item = Apply(Op.ITEM, (items, arithmetic("+", at, number(1))), loop.var.type, span)
        body = (Let(loop.var, item), Assign(at, arithmetic("+", at, number(1))), *loop.body)
        return (*start, *self.loop(going_on, body, after, span))

    def decision(self, choose: Choose, move: Var) -> Decision:
        decision = Decision(len(self.unit.decisions), choose.actions, choose.span, self.segment("resume", (), (move,)))
        decision.is_window = choose.is_window
        self.unit.decisions.append(decision)
        return decision

    def by_action(
        self, choose: Choose, move: Expr, block: Callable[[Action, int], Block]
    ) -> Iterator[tuple[Expr, Block]]:
        """For each action on offer: whether the move is of it, and a block made from it and its number."""
        numbers = {name: index for index, name in enumerate(self.unit.program.actions)}
        for name in choose.actions:
            action = self.unit.program.actions[name]
            self.unit.grow(4 + sum(expr.size for expr in head_expressions(action)) // 4, choose.span)
            yield is_case(move, numbers[name]), block(action, numbers[name])

    def _choose(self, choose: Choose, after: Block) -> Block:
        move, after = Var("move", self.unit.machine.move), self.jump(after)
        decision, actor = (
            self.decision(choose, move),
            read_variable(self.unit.machine.actor).retyped(choose.player.type),
        )

        def taken(action: Action, case: int) -> Block:
            arguments = fields_of_case(local(move), case)
            return self.cut((Run(self.action(action, together=False), (actor, *arguments)),), after)

        *others, (_, last) = self.by_action(choose, local(move), taken)
        played = Note(MoveMade("played"), (actor, local(move)), span=choose.span)
        decision.resume.body = (played, *(If(test, block) for test, block in others), *last)
        return (Wait(decision.number, choose.player, span=choose.span),)

    def _do_effect(self, statement: DoEffect, after: Block) -> Block:
        program, depth = self.unit.program, read_variable(self.unit.machine.effect_depth)
        assert isinstance(statement.piece.type, t.Piece)
        family = statement.piece.type.family
        table = [
            self._routine("no effect", "no effect", (Var("me", statement.me.type),), tuple, plain=False).segment
        ] * len(family.names)
        for effect in effects_of(program, statement):
            for piece in effect.piece_type.all_states(effect.piece_type.piece(effect.face)):
                table[piece] = self._effect(effect).segment
        run = Enter(tuple(table), statement.piece, (statement.me,), span=statement.span)
        nests = program.effect_depth > 1
        failure = Fail(
            f"effects nest more than {program.effect_depth} deep here, which is all that `effects nest` allows",
            span=statement.span,
        )
        back = (
            *((KeepFrames(True),) if nests else ()),
            Assign(depth, arithmetic("-", depth, number(1))),
            Jump(self.labelled(after)),
        )
        return (
            If(truth_of(Op.EQUAL, depth, number(program.effect_depth)), (failure,)),
            Assign(depth, arithmetic("+", depth, number(1))),
            Charge(number(1), span=statement.span),
            *((KeepFrames(False),) if nests else ()),
            *self._coming_back(back),
            run,
        )

    def _first_call(self, step: Recursive, after: Block) -> Block:
        # Only the frames that are not the flow's are put aside for a call.
        was_in_flow, self.in_flow = self.in_flow, False
        start, depth = self.segment(step.name), read_variable(self.frame("depth", t.Number(0, step.depth), 0))
        self._recursive[step.label] = step, start, depth
        start.body = self.cut(step.body, self.returning)
        self.in_flow = was_in_flow
        return (Assign(depth, number(1)), *self._coming_back(after), Jump(start))

    def _inner_call(self, call: Recur, after: Block) -> Block:
        step, start, depth = self._recursive[call.label]
        back: Block = (KeepFrames(True),)
        if call.result and call.into:
            result = Var("result", call.result.type)
            back = (Let(result, call.result), *back, Assign(call.into, local(result)))
        return (
            If(truth_of(Op.EQUAL, depth, number(step.depth)), (Fail(too_deep(step.name, step.depth), span=call.span),)),
            Charge(number(1), span=call.span),
            KeepFrames(False),
            Assign(depth, arithmetic("+", depth, number(1))),
            *self._coming_back((*back, Jump(self.labelled(after)))),
            Jump(start),
        )

    def _routine(
        self, key: object, name: str, parameters: tuple[Var, ...], body: Callable[[], Block], plain: bool = True
    ) -> Routine:
        if key not in self._routines:
            block = body()
            segment = self.unit.segment(name, (), parameters)
            segment.is_plain = plain and not any(map(self.needs_cutting, block))
            routine = Routine(segment, block)
            self._routines[key] = routine
            self._waiting.append(routine)
        return self._routines[key]

    def finish_routines(self) -> None:
        self.in_flow = False
        for routine in self._waiting:
            block = routine.block
            routine.segment.body = (
                tuple(map(self._plain, block)) if routine.segment.is_plain else self.cut(block, self.returning)
            )

    def _trigger(self, trigger: Trigger) -> Routine:
        def body() -> Block:
            attacher = TriggerAttacher(self.unit, self.trace, trigger.name)
            attacher.in_shortage, attacher.in_at_once = trigger.event is When.SHORT, trigger.at_once
            return (
                Note(TriggerRuns(trigger.name), cause=trigger.name, span=trigger.span),
                *attacher.block(trigger.body),
            )

        return self._routine(trigger, trigger.name, (trigger.me, *trigger.parameters), body)

    def _effect(self, effect: CardEffect) -> Routine:
        name = effect.piece_type.faces[effect.face].name

        def body() -> Block:
            runs = Note(EffectRuns(name), (local(effect.me),), span=effect.span)
            return (runs, *TriggerAttacher(self.unit, self.trace).block(effect.body))

        return self._routine(effect, name, (effect.me,), body, plain=False)

    def action(self, action: Action, together: bool) -> Routine:
        """Chosen together, an action is already paid for, and is given the values that its head read."""
        attacher, (lets, spends) = TriggerAttacher(self.unit, self.trace), payment(action)
        names = (action.me, *(parameter.var for parameter in action.parameters))

        def body() -> Block:
            paying = () if together else (*lets, *spends)
            return attacher.block((*paying, *with_after_triggers(attacher, action)))

        return self._routine(
            (action, together), action.name, names + (tuple(let.var for let in lets) if together else ()), body
        )


def always_decides(block: Block) -> bool:
    return any(isinstance(each, Choose) and not each.together for each in block) and not any(
        isinstance(inner, End | Cancel) for each in block for inner in walk((each,))
    )
