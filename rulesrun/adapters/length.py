"""The most moves that a game can last, worked out from its rules.

The rules are played on sketches of positions, both ways wherever a sketch does not tell. So the bound may be more than
any game reaches, but is never less. Sketches that follow little are tried first, since they are few.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from rulesrun.adapters.foresight import UNKNOWN, Foresight, Guess, Locals, Sketch
from rulesrun_dsl import limits
from rulesrun_dsl.model import statements as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, Var, list_type
from rulesrun_dsl.model.program import Action, Program, When
from rulesrun_dsl.model.stores import Store, Variable, Zone
from rulesrun_dsl.source import Span
from rulesrun_interpreter.lowering.heads import payment

# Statements played for one kind of sketch, and for all kinds together.
_EFFORT, _ALL_EFFORT = 200_000, 300_000
_DEEPEST_CHOICE, _MOST_ARGUMENTS = 20, 2_000

# The most decisions on the way to each outcome: a sketch, and the scope or cancellable action that is being left.
Outcomes = dict[tuple[Sketch, object], int]


class Unbounded(Exception):
    """Says where the rules may go on and on."""

    def __init__(self, what: str, span: Span) -> None:
        super().__init__(f"nothing was found that limits {what} at {span}")


class _OutOfEffort(Exception):
    pass


def most_moves(program: Program) -> int:
    """Raises Unbounded if the rules cannot be shown to end within the default limit on moves."""
    effort = _ALL_EFFORT
    reasons: dict[int, Unbounded] = {}
    for foresight in _foresights(program):
        search = _Search(program, foresight, min(effort, _EFFORT))
        try:
            with limits.room_to_recurse():
                return search.whole_game()
        except Unbounded as reason:
            reasons[search.spent] = reason
        except _OutOfEffort:
            pass
        effort -= search.spent
        if effort <= 0:
            break
    # The search that got furthest knows best what is in the way.
    raise reasons[max(reasons)] if reasons else Unbounded("the game", program.span)


def _foresights(program: Program) -> Iterator[Foresight]:
    """Nothing is followed that a trigger, a swap or a step that uses itself may change."""
    statements = list(program.statements())
    unsure = {store for each in _in_triggers(program) for store in _changed(each)}
    unsure |= {store for each in statements if isinstance(each, s.Swap) for store in _changed(each)}
    recursive = [inner for each in statements if isinstance(each, s.Recursive) for inner in s.walk(each.body)]
    unsure |= {store for each in _with_effects(program, recursive) for store in _changed(each)}
    tests = [expr for each in statements if not isinstance(each, s.Assign | s.Tell) for expr in each.expressions()]
    for action in program.actions.values():
        tests += [expr for each in action.parameters for expr in (each.domain, each.where) if expr]
    tested = {store for expr in tests for store in expr.reads} - unsure
    variables = [
        each
        for each in program.stores.values()
        if isinstance(each, Variable) and each in tested and not each.owners and _is_counter(each.type)
    ]
    zones = [zone for zone in program.zones if zone not in unsure]
    for followed in ([], variables) if variables else ([],):
        # Variables with a zone tell all that they do alone.
        for zone in zones if followed and zones else (None, *zones):
            yield Foresight({variable: at for at, variable in enumerate(followed)}, zone)


def _in_triggers(program: Program) -> list[s.Statement]:
    return _with_effects(program, [each for trigger in program.triggers for each in s.walk(trigger.body)])


def _with_effects(program: Program, statements: list[s.Statement]) -> list[s.Statement]:
    if any(isinstance(each, s.DoEffect) for each in statements):
        statements += [each for effect in program.effects for each in s.walk(effect.body)]
    return statements


def _is_counter(type: t.Type) -> bool:
    return isinstance(t.definite(type), t.Number) or type is t.TRUTH


def _changed(statement: s.Statement) -> tuple[Store, ...]:
    match statement:
        case s.Assign():
            return (statement.target.variable,)
        case s.MovePieces():
            return statement.source.zone, statement.target.zone
        case s.Swap():
            return statement.first.zone, statement.second.zone
    return ()


def _add(outcomes: Outcomes, more: Outcomes, decisions: int = 0) -> Outcomes:
    for outcome, count in more.items():
        outcomes[outcome] = max(outcomes.get(outcome, 0), count + decisions)
    return outcomes


def _closed(scope: object, outcomes: Outcomes, decisions: int = 0) -> Outcomes:
    result: Outcomes = {}
    for (sketch, leaving), count in outcomes.items():
        _add(result, {(sketch, None if leaving == scope else leaving): count}, decisions)
    return result


class _Search:
    def __init__(self, program: Program, foresight: Foresight, effort: int) -> None:
        self.program, self.foresight, self.effort, self.spent = program, foresight, effort, 0
        self._under_way: list[tuple[object, Sketch | None]] = []
        self._matters = cache(self._can_matter)
        self._effect_of = cache(self._action)
        self._triggered = cache(self._trigger_decisions)
        self._enumerated = cache(self._arguments_that_matter)
        in_effects = (each for effect in program.effects for each in s.walk(effect.body))
        deciding = (s.Choose, s.Ask)
        self._choosing = (*deciding, s.DoEffect) if any(isinstance(each, deciding) for each in in_effects) else deciding
        # A trigger may end these at any point, and so skip whatever would have brought the game's end nearer.
        self._sudden_ends = {each.scope for each in _in_triggers(program) if isinstance(each, s.End)}
        # Only a given turn lets `take turns once` come to a player twice.
        own = program.own
        harmless = {own.direction, own.skips, own.eliminated, own.winners, *program.awards.values()}
        self._gives_turns = any(
            isinstance(each, s.Assign) and each.target.variable.own and each.target.variable not in harmless
            for each in program.statements()
        )

    def whole_game(self) -> int:
        for trigger in self.program.triggers:
            is_untimed = isinstance(trigger.subject, Zone) or trigger.condition
            if is_untimed and self._decisions_in(trigger.body, trigger.span):
                raise Unbounded("the choices of the trigger", trigger.span)
        outcomes = self._block(self.program.setup + self.program.flow, self.foresight.start(), {})
        most = max(outcomes.values(), default=0) + self._triggered("game")
        if most > limits.MAX_MOVES:
            raise Unbounded(f"the game to {limits.MAX_MOVES:,} moves", self.program.span)
        return most

    def _trigger_decisions(self, name: str, after: bool = False) -> int:
        """Of the triggers at the edges of a scope, or after an action. They are counted up front."""
        return sum(
            self._decisions_in(trigger.body, trigger.span)
            for trigger in self.program.triggers
            if trigger.subject == name and (trigger.event is When.AFTER) == after
        )

    def _decisions_in(self, body: s.Block, span: Span) -> int:
        if not any(isinstance(each, self._choosing) for each in s.walk(body)):
            return 0
        # The actions that a trigger offers may change anything at any time.
        if self.foresight.variables or self.foresight.zone:
            raise Unbounded("the choices of the trigger", span)
        return max(self._nested(body, None, span, partial(self._block, body, self.foresight.start(), {})).values())

    def _nested(self, what: object, sketch: Sketch | None, span: Span, play: Callable[[], Outcomes]) -> Outcomes:
        if (what, sketch) in self._under_way or len(self._under_way) > _DEEPEST_CHOICE:
            raise Unbounded("how often one choice leads to another", span)
        self._under_way.append((what, sketch))
        outcomes = play()
        self._under_way.pop()
        return outcomes

    def _can_matter(self, statement: s.Statement) -> bool:
        match statement:
            case s.Choose() | s.Ask() | s.End() | s.Cancel() | s.DoEffect() | s.Phase() | s.Turns() | s.Require():
                return True
            case s.Assign():
                return statement.target.variable in self.foresight.variables
            case s.MovePieces():
                return self.foresight.is_changed_by(statement)
        return any(self._matters(each) for block in statement.blocks() for each in block)

    def _block(self, block: s.Block, sketch: Sketch, known: Locals) -> Outcomes:
        outcomes: Outcomes = {(sketch, scope): 0 for scope in self._sudden_ends}
        ways: dict[tuple[Sketch, tuple[tuple[Var, Guess], ...]], int] = {(sketch, ()): 0}
        for statement in block:
            if not isinstance(statement, s.Let) and not self._matters(statement):
                continue
            before, ways = ways, {}
            for (sketch, lets), count in before.items():
                here = {**known, **dict(lets)} if lets else known
                if isinstance(statement, s.Let):
                    self._spend()
                    ways[sketch, (*lets, (statement.var, self.foresight.value(statement.value, sketch, here)))] = count
                    continue
                reached = self._statement(statement, sketch, here)
                self._spend(2 * len(reached))
                for (after, leaving), more in reached.items():
                    for scope in (leaving,) if leaving else self._sudden_ends:
                        _add(outcomes, {(after, scope): count + more})
                    if not leaving:
                        ways[after, lets] = max(ways.get((after, lets), 0), count + more)
        for (sketch, _), count in ways.items():
            _add(outcomes, {(sketch, None): count})
        return outcomes

    def _then(self, outcomes: Outcomes, onward: Callable[[Sketch], Outcomes]) -> Outcomes:
        result: Outcomes = {}
        for (sketch, leaving), count in outcomes.items():
            more = {(sketch, leaving): 0} if leaving else onward(sketch)
            self._spend(len(more))
            _add(result, more, count)
        return result

    def _spend(self, outcomes: int = 0) -> None:
        self.spent += 1 + outcomes // 4
        if self.spent > self.effort:
            raise _OutOfEffort

    def _may_be(self, truth: bool, condition: Expr, sketch: Sketch, known: Locals) -> bool:
        return self.foresight.value(condition, sketch, known) in (truth, UNKNOWN)

    def _statement(self, statement: s.Statement, sketch: Sketch, known: Locals) -> Outcomes:
        foresight = self.foresight
        match statement:
            case s.Assign():
                value = foresight.value(statement.value, sketch, known)
                return {(foresight.assigned(sketch, statement.target.variable, value), None): 0}
            case s.MovePieces():
                after = foresight.moved(sketch, statement)
                return {(after, None): 0} if after else {}
            case s.Require():
                return {(sketch, None): 0} if self._may_be(True, statement.condition, sketch, known) else {}
            case s.If():
                holds = foresight.value(statement.condition, sketch, known)
                outcomes = self._block(statement.body, sketch, known) if holds in (True, UNKNOWN) else {}
                return outcomes if holds is True else _add(outcomes, self._block(statement.otherwise, sketch, known))
            case s.While():
                return self._while(statement, sketch, known)
            case s.For():
                return self._for(statement, sketch, known)
            case s.Turns():
                return self._turns(statement, sketch, known)
            case s.Phase():
                outcomes = self._block(statement.body, sketch, known)
                return _closed(statement.name, outcomes, self._triggered(statement.name))
            case s.Cancellable():
                return _closed(statement.label, self._block(statement.body, sketch, known))
            case s.End():
                return {(sketch, statement.scope): 0}
            case s.Cancel():
                return {(sketch, statement.label): 0}
            case s.Choose():
                return self._choice(statement, sketch)
            case s.Ask():
                return self._question(statement, sketch, known)
            case s.Recursive():
                # Nothing is followed that such a step may change, so only its decisions and its `end`s count.
                if any(isinstance(each, self._choosing) for each in s.walk(statement.body)):
                    raise Unbounded("the choices of the step", statement.span)
            case s.DoEffect():
                return self._nested(statement, sketch, statement.span, partial(self._any_effect, sketch))
        [body_block] = statement.blocks()
        return self._block(body_block, sketch, known)

    def _any_effect(self, sketch: Sketch) -> Outcomes:
        outcomes: Outcomes = {(sketch, None): 0}
        for effect in self.program.effects:
            _add(outcomes, self._block(effect.body, sketch, {}))
        return outcomes

    # Loops

    def _for(self, loop: s.For, sketch: Sketch, known: Locals) -> Outcomes:
        items = self.foresight.value(loop.source, sketch, known)
        fewest, most = (len(items), len(items)) if isinstance(items, tuple) else (0, list_type(loop.source).longest)
        return self._repeated(partial(self._block, loop.body, known=known), sketch, fewest, most, loop.span)

    def _while(self, loop: s.While, sketch: Sketch, known: Locals) -> Outcomes:
        def once(before: Sketch) -> Outcomes:
            return self._block(loop.body, before, known) if self._may_be(True, loop.condition, before, known) else {}

        outcomes = self._repeated(once, sketch, 0, None, loop.span)
        return self._then(
            outcomes, lambda at: {(at, None if self._may_be(False, loop.condition, at, known) else "game"): 0}
        )

    def _turns(self, turns: s.Turns, sketch: Sketch, known: Locals) -> Outcomes:
        def once(before: Sketch) -> Outcomes:
            if not self._may_be(False, turns.until, before, known):
                return {}
            return _closed("turn", self._block(turns.body, before, known), self._triggered("turn"))

        most = len(self.program.players.names) if turns.once and not self._gives_turns else None
        return self._repeated(once, sketch, 0, most, turns.span)

    def _repeated(
        self, once: Callable[[Sketch], Outcomes], sketch: Sketch, fewest: int, most: int | None, span: Span
    ) -> Outcomes:
        """So many times, with no limit if `most` is None: the longest paths, by Bellman and Ford's method."""
        once = cache(once)
        outcomes: Outcomes = {(sketch, None): 0}
        for _ in range(fewest):
            outcomes = self._then(outcomes, once)
        improved, times = dict(outcomes), fewest
        while improved and times != most:
            reached = self._then(improved, once)
            improved = {outcome: count for outcome, count in reached.items() if count > outcomes.get(outcome, -1)}
            outcomes |= improved
            times += 1
            # A path that passes more outcomes than there are has gone round, and made a decision on the way.
            goes_round = most is None and times > len(outcomes)
            if improved and (goes_round or max(improved.values()) > limits.MAX_MOVES):
                raise Unbounded("the loop", span)
        return outcomes

    # Choices

    def _choice(self, choose: s.Choose, sketch: Sketch) -> Outcomes:
        actions = [self.program.actions[name] for name in choose.actions]

        def any_of(play: Callable[[Action, Sketch], Outcomes]) -> Callable[[Sketch], Outcomes]:
            return lambda before: _merged(play(action, before) for action in actions)

        # A game may stop here for want of a legal move, and then the decisions so far still count.
        outcomes: Outcomes = {(sketch, "game"): 0}
        if not choose.together:
            return _add(outcomes, any_of(self._effect_of)(sketch), 1)
        paid: Outcomes = {(sketch, None): 0}
        for choosers in range(len(self.program.players.names) + 1):
            # All have chosen before anything happens, so those decisions count even if it then fails.
            _add(outcomes, {(sketch, "game"): choosers})
            done = paid
            for _ in range(choosers):
                done = self._then(done, any_of(partial(self._effect_of, together=True)))
            _add(outcomes, done, choosers)
            paid = self._then(paid, any_of(lambda action, before: self._block(_spends(action), before, {})))
        return outcomes

    def _question(self, ask: s.Ask, sketch: Sketch, known: Locals) -> Outcomes:
        outcomes: Outcomes = {(sketch, "game"): 0}
        for answer in ask.answers:
            _add(outcomes, self._block(_in_order(answer), sketch, known), 1 + self._triggered(answer.name, True))
        return outcomes

    def _action(self, action: Action, sketch: Sketch, together: bool = False) -> Outcomes:
        """The head of a choice made together was worked out in another position, and has been paid."""

        def play() -> Outcomes:
            if together:
                return self._block(action.body, sketch, {})
            return _merged(self._block(_in_order(action), sketch, known) for known in self._arguments(action, sketch))

        return _add({}, self._nested(action, sketch, action.span, play), self._triggered(action.name, True))

    def _arguments_that_matter(self, action: Action) -> set[Var]:
        needed: set[Var] = set()
        for each in reversed(list(s.walk(action.head + action.body))):
            if (isinstance(each, s.Assign) and self._matters(each)) or (isinstance(each, s.Let) and each.var in needed):
                needed |= each.value.free
        return needed

    def _arguments(self, action: Action, sketch: Sketch) -> list[Locals]:
        """Every value of those arguments that a followed variable may take on."""
        ways: list[Locals] = [{}]
        for parameter in action.parameters:
            if parameter.var in self._enumerated(action) and not parameter.when:
                longer: list[Locals] = []
                for known in ways:
                    domain = self.foresight.value(parameter.domain, sketch, known)
                    values = domain if isinstance(domain, tuple) else (UNKNOWN,)
                    self._spend(len(values))
                    longer += [{**known, parameter.var: value} for value in values]
                    if len(longer) > _MOST_ARGUMENTS:
                        return ways
                ways = longer
            if parameter.where and not parameter.when:
                ways = [known for known in ways if self._may_be(True, parameter.where, sketch, known)]
        return ways


def _in_order(action: Action | s.Answer) -> s.Block:
    lets, spends = payment(action)
    return (*_without_spends(action.head), *lets, *spends, *action.body)


def _without_spends(head: s.Block) -> s.Block:
    return tuple(each.with_blocks(_without_spends) for each in head if not s.is_spend(each))


def _spends(action: Action) -> s.Block:
    return tuple(payment(action)[1])


def _merged(alternatives: Iterable[Outcomes]) -> Outcomes:
    outcomes: Outcomes = {}
    for each in alternatives:
        _add(outcomes, each)
    return outcomes
