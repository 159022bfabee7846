"""Walk each block with what is known, and hold it to the rules on secrets."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import count
from typing import assert_never

from attrs import Factory, define, evolve, frozen

from rulesrun_dsl.analysis.secrecy.disclosure import Disclosure, audience_of
from rulesrun_dsl.analysis.secrecy.values import EVERY_INDEX, Secret, Shown, Taint, both, owning_player
from rulesrun_dsl.diagnostics import Diagnostic, Label, RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.calls import effects_of, may_choose
from rulesrun_dsl.model.expressions import CHANCE, NONE, Bind, Const, Expr, Local, Some, Var, VariableRead, local
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.program import QUEUED, Action, Program, ScoreLine, Trigger, When
from rulesrun_dsl.model.statements import (
    NAMING,
    NO_VEILS,
    Answer,
    AnyStatement,
    Ask,
    Assign,
    Audience,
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
    News,
    Parameter,
    Pay,
    Phase,
    Pick,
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
    Swap,
    Take,
    Tell,
    Turns,
    Veiled,
    Veils,
    While,
    Whole,
    ZoneEffect,
    changed_zones,
    checked_statement,
    walk,
    zones_changed_by,
)
from rulesrun_dsl.model.stores import Variable, Zone
from rulesrun_dsl.model.values import as_int, as_items
from rulesrun_dsl.source import Span


def check_secrecy(program: Program, problems: list[Diagnostic]) -> Program:
    """The program with each move and scoring line marked with who may know of it."""
    walker = _Walker(program, problems)
    _walk_everything(walker)
    lines = tuple(walker.score_line(line) for line in program.scoring.lines)
    # Where a secret may decide whether a statement runs at all, even the pieces that the rules name must not be told.
    mark, exits = walker.marked, walker.has_secret_exit
    return evolve(
        program,
        setup=mark(program.setup, False),
        flow=mark(program.flow, exits),
        actions={
            name: evolve(a, head=mark(a.head, False), body=mark(a.body, exits)) for name, a in program.actions.items()
        },
        triggers=tuple(
            evolve(each, body=mark(each.body, exits or isinstance(each.subject, Zone))) for each in program.triggers
        ),
        effects=tuple(
            evolve(each, body=mark(each.body, exits or walker.has_secret_effect)) for each in program.effects
        ),
        scoring=evolve(program.scoring, lines=lines),
    )


def _walk_everything(walker: _Walker) -> None:
    program = walker.program
    for name in program.actions:
        walker.reads_secrets(name)
    for name in program.actions:
        walker.block(program.actions[name].head + program.actions[name].body, walker.arguments[name], None)
    for block in (program.setup, program.flow):
        walker.block(block, walker.fresh(), None, drains=True)
    for trigger in program.triggers:
        walker.trigger(trigger)
    for effect in program.effects:
        walker.block(effect.body, walker.fresh(), None)


@frozen
class SecretTest:
    """A statement that goes by a secret, so that what follows it can tell of the secret.

    One that `outlasts_decisions` is a loop that makes its test again after players have chosen.
    """

    is_seen_by_mover: bool
    outlasts_decisions: bool


def secret_tests(program: Program) -> dict[Span, SecretTest]:
    """By the place of each statement. A step's is tested wherever any use of the step is."""
    walker = _Walker(program, [], tested=[])
    _walk_everything(walker)
    movers = {action.me for action in program.actions.values()}
    tests: dict[Span, SecretTest] = {}
    for statement, secret in walker.tested or ():
        is_seen = bool(movers & secret.seers)
        outlasts = isinstance(statement, While | Turns) and may_choose(program, (statement,))
        if not is_seen or statement.span not in tests:
            tests[statement.span] = SecretTest(is_seen, outlasts)
    return tests


def require_visible(program: Program, expr: Expr, viewer: Var) -> None:
    """Refuse a value that is to be shown to a player who cannot see all that it is made from."""
    known = _Walker(program, []).fresh()
    if (secret := known.secret(expr)) and viewer not in secret.seers:
        raise RulesError([Diagnostic("this would show a player what they cannot see", secret.span, secret.what)])


# The statements that hold a block that may be left early, or run more than once.
_Enclosing = For | While | Turns | Phase | Cancellable | Caused | Recursive
_Simple = Let | Assign | Require | Choose | End | Cancel | DoEffect | MovePieces | ZoneEffect | Tell | Award | Recur


@define
class _Walker:
    program: Program
    problems: list[Diagnostic]
    told: dict[Statement, Audience] = Factory(dict)
    veils: dict[Statement, Veils] = Factory(dict)
    secret_heads: dict[str, bool] = Factory(dict)
    arguments: dict[str, Taint] = Factory(dict)
    has_secret_exit: bool = False
    has_secret_effect: bool = False
    # Filled only if it is given.
    tested: list[tuple[Statement, Secret]] | None = None
    _choosing: dict[object, bool] = Factory(dict)
    # By label, each step that uses itself, and the secret that decides whether it does.
    _recursive: dict[object, Recursive] = Factory(dict)
    _recurs_by: dict[object, Secret | None] = Factory(dict)

    def fresh(self) -> Taint:
        return Taint(self.program, self.problems, self.reads_secrets)

    def reads_secrets(self, name: str) -> bool:
        if name not in self.secret_heads:
            self.secret_heads[name] = False
            self._action(self.program.actions[name])
        return self.secret_heads[name]

    def marked(self, block: Block, hushed: bool) -> Block:
        return tuple(self._marked(each, hushed) for each in block)

    def _marked(self, statement: Statement, hushed: bool) -> Statement:
        veils = self.veils.get(statement, NO_VEILS)
        if isinstance(statement, MovePieces):
            told = Audience.NOBODY if hushed else self.told.get(statement, Audience.NOBODY)
            return evolve(statement, told=told, veils=veils)
        if isinstance(statement, Ask):
            answers = tuple(evolve(each, head=self.marked(each.head, hushed)) for each in statement.answers)
            statement = evolve(statement, answers=answers)
        if isinstance(statement, Swap | Rotate):
            return evolve(statement, veils=veils)
        if isinstance(statement, Shuffle | Restate | Show):
            return evolve(statement, veils=veils, actor=statement.actor if Audience.OWNER in veils else NONE)
        return statement.with_blocks(lambda inner: self.marked(inner, hushed))

    def score_line(self, line: ScoreLine) -> ScoreLine:
        return evolve(line, seen_by=audience_of(self.fresh().secret(line.value), self.program.scoring.me))

    def _action(self, action: Action) -> None:
        self.arguments[action.name] = self._arguments(action, action.me, self.fresh())

    def _ask(self, ask: Ask, known: Taint, branch: Secret | None) -> None:
        self._being_asked(known, both(branch, known.secret(local(ask.mover))), ask.span)
        if secret := known.secret(ask.question):
            self._leak(
                known, ask.question.span, "everyone can see this question, and it would give a secret away", secret
            )
        self._decided(known, ask.span)
        mover, ways = known.identity(local(ask.mover)), []
        for answer in ask.answers:
            ways.append(self._arguments(answer, mover, known.copy()))
            self.block(answer.head + answer.body, ways[-1], branch)
        for way in ways:
            _meet(known, way)

    def _being_asked(self, known: Taint, secret: Secret | None, span: Span) -> None:
        if secret:
            title = "being asked to choose here tells everyone something of a secret"
            known.report(Diagnostic(title, span, "", (secret.label,), severity="warning"))

    def _arguments(self, action: Action | Answer, mover: Hashable, known: Taint) -> Taint:
        """Check a head, and give what is known once the move is made."""
        for parameter in action.parameters:
            self._mover_sees(action, mover, known, parameter.when, parameter.domain)
            known.bind(parameter.var, parameter.domain, each=True)
            # Whatever it was picked from, an argument is told to everyone unless it is `secret`.
            known.secrets.pop(parameter.var, None)
            self._mover_sees(action, mover, known, parameter.where, parameter.reason)
            if parameter.where:
                known.assume(parameter.where)
        self._head(action, mover, action.head, known.copy())
        for parameter in action.parameters:
            if parameter.secret:
                what = f"`{parameter.var.name}` is a secret argument"
                known.secrets[parameter.var] = Secret(parameter.var.span, what, frozenset([mover]), is_argument=True)
                known.sized |= {parameter.var} if _is_of_one_size(parameter, known) else set()
        return known

    def _head(self, action: Action | Answer, mover: Hashable, head: Block, known: Taint) -> None:
        for statement in head:
            if isinstance(statement, Let):
                known.bind(statement.var, statement.value)
            elif isinstance(statement, If):
                self._mover_sees(action, mover, known, statement.condition)
                self._head(action, mover, statement.body, known.copy())
                self._head(action, mover, statement.otherwise, known.copy())
            elif isinstance(statement, Require):
                self._mover_sees(action, mover, known, statement.condition, statement.reason)
                known.assume(statement.condition)
            elif isinstance(statement, Pay):
                taken = (statement.cost, statement.target, statement.reason) if statement.cost else ()
                self._mover_sees(action, mover, known, *taken)
            else:
                assert isinstance(statement, MovePieces), "a head holds nothing else"
                self._mover_sees(action, mover, known, statement.amount, statement.source, statement.reason)

    def _mover_sees(self, action: Action | Answer, mover: Hashable, known: Taint, *exprs: Expr | None) -> None:
        for expr in filter(None, exprs):
            if secret := known.secret(expr):
                self.secret_heads[action.name] = True
                if mover not in secret.seers:
                    title = f"whether `{action.name}` is legal cannot depend on what the player does not see"
                    known.report(Diagnostic(title, secret.span, secret.what))

    def trigger(self, trigger: Trigger) -> None:
        known = self.fresh()
        zone = trigger.subject
        if trigger.event is When.AFTER and isinstance(zone, str):
            for var, parameter in zip(trigger.parameters, self.program.actions[zone].parameters, strict=True):
                if parameter.secret:
                    what = f"`{var.name}` is a secret argument"
                    known.secrets[var] = Secret(var.span, what, frozenset([trigger.me]), is_argument=True)
                    known.sized |= {var} if parameter.var in self.arguments[zone].sized else set()
        elif trigger.names_piece and isinstance(zone, Zone) and zone.viewers is not None:
            var = trigger.parameters[-1]
            known.secrets[var] = Secret(var.span, f"not everyone sees `{zone.name}`")
        if trigger.condition and (secret := known.secret(trigger.condition)):
            title = "everyone sees when this runs, and so its condition cannot depend on a secret"
            known.report(Diagnostic(title, secret.span, secret.what))
        is_queued = trigger.event in QUEUED and not (trigger.at_once and self._always_runs_at_once(trigger))
        if known.secrets and is_queued and (decision := self._decision_before_the_queue_is_empty()):
            self._decided(known, decision)
        self.block(trigger.body, known, None)

    def _always_runs_at_once(self, trigger: Trigger) -> bool:
        """It is queued if a shortage, or another such trigger, sets it off."""
        hurried = [each.body for each in self.program.triggers if each.at_once or each.event is When.SHORT]
        statements = [each for body in hurried for each in walk(body)]
        return not any(trigger.subject in zones_changed_by(each) for each in statements)

    def _decision_before_the_queue_is_empty(self) -> Span | None:
        program = self.program
        blocks = [action.body for action in program.actions.values()] + [effect.body for effect in program.effects]
        blocks += [trigger.body for trigger in program.triggers if trigger.event in QUEUED]
        return next((each.span for block in blocks for each in walk(block) if isinstance(each, Choose | Ask)), None)

    def block(self, block: Block, known: Taint, branch: Secret | None, drains: bool = False) -> None:
        """`branch` is the secret, if any, that decides whether this runs. Where it `drains`, queued triggers run."""
        for statement in map(checked_statement, block):
            if self.tested is not None:
                secrets = map(known.secret, _deciding_values(statement))
                self.tested += [(statement, secret) for secret in secrets if secret]
            if isinstance(statement, If):
                self._branches(statement, known, branch, drains)
            elif isinstance(statement, _Enclosing):
                self._enclosing(statement, known, branch, drains)
            elif isinstance(statement, Ask):
                self._ask(statement, known, branch)
            elif isinstance(statement, Whole):
                self.block(statement.body, known, branch)
            else:
                self._simple(statement, known, branch)
            if known.shown and isinstance(statement, Assign | MovePieces | ZoneEffect):
                self._forget_what_triggers_change(known, [each for each in self.program.triggers if each.at_once])
            may_queue = isinstance(statement, Whole | Ask | MovePieces | ZoneEffect | Tell | Award | DoEffect)
            if drains and (
                may_queue or (isinstance(statement, Assign) and self.program.watching([statement.target.store]))
            ):
                self._triggers_run(known, QUEUED, statement.span)

    def _triggers_run(self, known: Taint, events: frozenset[When], span: Span) -> None:
        triggers = [trigger for trigger in self.program.triggers if trigger.event in events]
        if events not in self._choosing:
            self._choosing[events] = any(may_choose(self.program, trigger.body) for trigger in triggers)
        if self._choosing[events]:
            self._decided(known, span)
        self._forget_what_triggers_change(known, triggers)

    def _forget_what_triggers_change(self, known: Taint, triggers: list[Trigger]) -> None:
        shortages = [trigger for trigger in self.program.triggers if trigger.event is When.SHORT] if triggers else []
        for trigger in triggers + shortages if known.shown else ():
            for statement in walk(trigger.body):
                _forget_what_changes(checked_statement(statement), known)

    def _decided(self, known: Taint, span: Span) -> None:
        known.shown = frozenset()
        known.secrets = {var: evolve(each, outlived=each.outlived or span) for var, each in known.secrets.items()}

    def _branches(self, statement: If, known: Taint, branch: Secret | None, drains: bool) -> None:
        secret = known.secret(statement.condition)
        Disclosure(known).branches(statement, secret)
        branch = both(branch, secret)
        other, players = known.copy(), dict(known.players)
        known.assume(statement.condition)
        self.block(statement.body, known, branch, drains)
        self.block(statement.otherwise, other, branch, drains)
        _meet(known, other)
        known.players = players

    def _enclosing(self, statement: _Enclosing, known: Taint, branch: Secret | None, drains: bool) -> None:
        if isinstance(statement, Turns):
            Disclosure(known).warn(known.secret(statement.first), "who takes the first turn", statement.span)
        before = known.copy()
        loops = isinstance(statement, For | While | Turns | Recursive)
        if isinstance(statement, Recursive):
            self._recursive[statement.label] = statement
        # A marker that is still there after the block shows that nothing in the block changes its zone.
        markers = {Shown(zone, statement, None, False) for zone in self.program.zones if zone.viewers is not None}
        known.shown |= markers if before.shown or _shows(statement) else set()
        if isinstance(statement, For):
            Disclosure(known).passes(statement, known.size_secret(statement.source))
            known.bind(statement.var, statement.source, each=True)
            branch = both(branch, known.secrets.get(statement.var))
        # A second pass finds what one pass of a loop leaves to the next, if it spoils anything known before.
        # A secret may go from one of a step's variables to the next with each pass, and so take more.
        for passes in count(1):
            start = known.copy()
            if isinstance(statement, Recursive):
                branch = both(branch, self._recurs_by.get(statement.label))
            if isinstance(statement, While | Turns):
                secret = known.secret(statement.condition if isinstance(statement, While) else statement.until)
                Disclosure(known).passes(statement, secret)
                branch = both(branch, secret)
            if isinstance(statement, Phase | Turns):
                self._triggers_run(known, QUEUED | {When.START}, statement.span)
            self.block(statement.body, known, branch, drains)
            if isinstance(statement, Phase | Turns):
                self._triggers_run(known, QUEUED | {When.END}, statement.span)
            is_spreading = any(isinstance(each, Variable) for each in known.secrets.keys() - start.secrets.keys())
            is_settled = start.shown <= known.shown and all(
                known.secrets.get(var, each) == each for var, each in start.secrets.items()
            )
            is_steered = isinstance(statement, Recursive) and self._recurs_by.get(statement.label) and not branch
            if not loops or not (is_spreading or is_steered or (passes == 1 and not is_settled)):
                break
        untouched = {each.zone for each in known.shown & markers}
        known.shown -= markers
        if isinstance(statement, For):
            self._after_loop(statement, known, before, untouched)
        elif not isinstance(statement, Caused):
            # It may have been left at any point: by its test, or by an `end` or a `cancel`.
            _meet(known, before)
            known.shown = frozenset(each for each in known.shown if each.zone in untouched and not each.reads_state)
            if may_choose(self.program, (statement,)):
                self._decided(
                    known, next(each.span for each in walk((statement,)) if isinstance(each, Choose | Ask | DoEffect))
                )

    def _after_loop(self, loop: For, known: Taint, before: Taint, untouched: set[Zone]) -> None:
        secret = known.secrets.get(loop.var)
        if secret and secret.outlived:
            title = "this goes through a secret, which cannot be kept while a player decides"
            known.report(Diagnostic(title, loop.source.span, "", (Label(secret.outlived, "a player may decide here"),)))
        each = local(loop.var).key()
        different = len(set(as_items(loop.source.value))) if isinstance(loop.source, Const) else 0
        everywhere = {
            Shown(shown.zone, EVERY_INDEX, shown.to, False)
            for shown in known.shown
            if shown.index == each and different == shown.zone.count
            if shown.to is not loop.var and shown.zone in untouched
        }
        _meet(known, before)
        known.shown |= everywhere

    def _simple(self, statement: _Simple, known: Taint, branch: Secret | None) -> None:
        # These name their actor only for the sake of their veils.
        values = statement.expressions()[: -1 if isinstance(statement, Shuffle | Restate | Show) else None]
        secrets, disclosure = {expr: known.secret(expr) for expr in values}, Disclosure(known)
        if isinstance(statement, Veiled):
            self.veils[statement] = Veils(*map(min, disclosure.veils(statement), self.veils.get(statement, NO_VEILS)))
        match statement:
            case Let(var, value):
                known.bind(var, value)
            case Require(condition, _):
                known.assume(condition)
            case Assign(target, value):
                secret = both(secrets[target], secrets[value])
                if target.variable.is_scratch:
                    # It never stops being a secret, since `return` may have skipped what would have changed it.
                    if secret := both(both(branch, secrets[value]), known.secrets.get(target.variable)):
                        known.secrets[target.variable] = secret
                elif target.variable.own:
                    disclosure.own_variable(statement, secret)
                elif secret:
                    title = f"`{target.variable.name}` is public, and this would put a secret in it"
                    self._leak(known, statement.span, title, secret)
            case MovePieces(how, amount, source):
                if how is Take.POSITION:
                    self._picks_position(known, source.zone, amount, secrets[amount])
                self._move(statement, known, branch, secrets[amount])
            case Restate() | Show():
                if statement.pick is Pick.POSITION:
                    self._picks_position(known, statement.zone.zone, statement.which, secrets[statement.which])
                if isinstance(statement, Show):
                    _learn_what_is_shown(statement, known)
            case Point(_, matching) | ShowNone(_, matching):
                disclosure.hint(statement)
                if secret := secrets[matching]:
                    self._leak(
                        known, statement.span, "everyone is told this hint, and it is made from a secret", secret
                    )
            case Tell():
                self._tell(statement, known, secrets[statement.message])
            case End() | Cancel():
                self.has_secret_exit |= bool(branch)
            case Choose():
                self._being_asked(known, both(branch, secrets[statement.player]), statement.span)
                if statement.together:
                    self._spends_only_their_own(statement, known)
                self._decided(known, statement.span)
            case DoEffect(piece):
                disclosure.effect(statement, secrets[piece])
                self.has_secret_effect |= bool(branch or secrets[piece])
                if any(may_choose(self.program, each.body) for each in effects_of(self.program, statement)):
                    self._decided(known, statement.span)
            case Award(_, player, points):
                disclosure.award(statement, both(secrets[player], secrets[points]))
            case Recur():
                self._recur(statement, known, branch)
            case Shuffle() | Swap() | Rotate():
                pass
            case _:
                assert_never(statement)
        _forget_what_changes(statement, known)

    def _recur(self, call: Recur, known: Taint, branch: Secret | None) -> None:
        self._recurs_by[call.label] = both(branch, self._recurs_by.get(call.label))
        if may_choose(self.program, self._recursive[call.label].body):
            self._decided(known, call.span)
        if call.result and call.into and (secret := both(branch, known.secrets.get(call.result.variable))):
            known.secrets[call.into.variable] = evolve(secret, outlived=None)

    def _picks_position(self, known: Taint, zone: Zone, position: Expr, secret: Secret | None) -> None:
        if secret and zone.viewers is not None:
            title = "everyone sees which position is picked, and this one is made from a secret"
            known.report(Diagnostic(title, position.span, "to pick unseen, pick a piece from a bag", (secret.label,)))

    def _tell(self, tell: Tell, known: Taint, secret: Secret | None) -> None:
        match tell.news:
            case News.SAY:
                if secret:
                    self._leak(
                        known, tell.message.span, "everyone is told this, and it would give a secret away", secret
                    )
            case News.VALUE:
                if isinstance(shown := tell.message.args[0], Local):
                    known.secrets.pop(shown.var, None)
                elif isinstance(shown, VariableRead):
                    known.secrets.pop(shown.variable, None)
            case News.ORDER:
                pass
            case _:
                assert_never(tell.news)

    def _leak(self, known: Taint, span: Span, title: str, secret: Secret) -> None:
        known.report(Diagnostic(title, span, "`show` it to everyone first, or keep it in a zone", (secret.label,)))

    def _move(self, move: MovePieces, known: Taint, branch: Secret | None, amount: Secret | None) -> None:
        secret = both(branch, amount)
        # What is there to be taken is itself a secret, unless the move names every piece.
        if (move.up_to or move.how not in NAMING) and not _takes_all_of_one_face(move):
            told = Audience.NOBODY
        else:
            told = audience_of(secret, known.identity(move.actor))
        self.told[move] = min(told, self.told.get(move, told))
        if not move.spend and any(
            trigger.event is When.SHORT and trigger.subject is move.source.zone for trigger in self.program.triggers
        ):
            known.shown = frozenset()

    def _spends_only_their_own(self, choose: Choose, known: Taint) -> None:
        for action in (self.program.actions[name] for name in choose.actions):
            for spend in walk(action.head):
                if isinstance(spend, MovePieces) or (isinstance(spend, Pay) and spend.cost):
                    source = spend.source if isinstance(spend, MovePieces) else spend.target
                    owner = owning_player(source.store, source.index)
                    if owner is None or known.identity(owner) is not action.me:
                        own = "zones" if isinstance(spend, MovePieces) else "variables"
                        title = f"`{action.name}` is chosen together, so it may spend only from the player's own {own}"
                        known.report(Diagnostic(title, source.span, others=(Label(choose.span, "chosen here"),)))


def _takes_all_of_one_face(move: MovePieces) -> bool:
    """Then whoever knows the face, and sees how many go, knows which pieces they are."""
    is_counted = not (move.source.zone.count_hidden and move.target.zone.count_hidden)
    is_one = move.how is Take.MATCHING and move.amount.op is Op.MASK and move.amount.args[0].op is Op.SINGLE
    return is_one and is_counted and not move.source.zone.family.has_state


def _deciding_values(statement: AnyStatement) -> tuple[Expr, ...]:
    """The values that decide what a statement does in the open."""
    if isinstance(statement, MovePieces):
        looks_through = statement.how is Take.MATCHING or (statement.up_to and statement.how in NAMING)
        return (statement.amount, statement.source) if looks_through else (statement.amount,)
    decides = isinstance(statement, If | For | While | Turns | Assign | Award | End | Choose | DoEffect)
    return tuple(statement.expressions()) if decides else ()


def _shows(statement: Statement) -> bool:
    return any(isinstance(each, Show) for each in walk((statement,)))


def _forget_what_changes(statement: AnyStatement, known: Taint) -> None:
    match statement:
        case MovePieces():
            changed = [statement.source.zone, statement.target.zone]
        case Shuffle() | Restate() | Swap() | Rotate():
            changed = changed_zones(statement)
        case Assign():
            changed = []
        case DoEffect() | Recur():
            known.shown = frozenset()
            return
        case Let() | Require() | Show() | Point() | ShowNone() | Tell() | Award() | End() | Cancel() | Choose():
            return
        case If() | Ask() | Whole() | For() | While() | Turns() | Phase() | Cancellable() | Caused() | Recursive():
            # Only the statements in their blocks change anything.
            return
        case _:
            assert_never(statement)
    known.shown = frozenset(each for each in known.shown if each.zone not in changed and not each.reads_state)


def _meet(known: Taint, other: Taint) -> None:
    """Keep what holds whichever of two ways was taken."""
    known.shown &= other.shown
    known.sized &= other.sized
    for var, secret in other.secrets.items():
        if var not in known.secrets or secret.outlived:
            known.secrets[var] = secret


def _learn_what_is_shown(show: Show, known: Taint) -> None:
    read, viewers = show.zone, show.viewers
    if show.pick is Pick.ALL and CHANCE not in read.reads:
        named = [known.identity(each) for each in viewers.args] if viewers.op is Op.LIST else []
        audience: list[Hashable] = [None] if viewers.type is t.NONE else [who for who in named if who is not None]
        known.shown |= {Shown(read.zone, read.index.key(), to, bool(read.index.reads)) for to in audience}
    elif show.pick is Pick.BAG and viewers.type is t.NONE:
        shown = show.which.args[0] if show.which.op is Op.SINGLE else show.which
        shown = shown.args[0] if isinstance(shown, Some) else shown
        if isinstance(shown, Local):
            known.secrets.pop(shown.var, None)


def _is_of_one_size(parameter: Parameter, known: Taint) -> bool:
    """Whether it is a part of a bag, of a size that everyone knows."""
    domain = parameter.domain
    if isinstance(domain, Const) and isinstance(bag := t.definite(parameter.var.type), t.Bag):
        return len({bag.family.size(as_int(each)) for each in as_items(domain.value)}) <= 1
    while isinstance(domain, Bind):
        known.bind(domain.var, domain.source)
        domain = domain.body
    return domain.op is Op.PARTS and domain.args[1].type is not t.NONE and not known.secret(domain.args[1])
