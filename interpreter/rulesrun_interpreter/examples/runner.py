"""Run the `example` blocks of a rules file."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from attrs import Factory, define, evolve, frozen

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.compiler import compile_rules
from rulesrun_dsl.diagnostics import Diagnostic, Label, RulesError, SettingError, did_you_mean, mistake
from rulesrun_dsl.english import listed
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import Expr, Var, const
from rulesrun_dsl.model.statements import For, Phase, Turns, walk
from rulesrun_dsl.model.values import Value
from rulesrun_dsl.syntax.declarations import CARRY_ON
from rulesrun_dsl.wording import speaking
from rulesrun_interpreter.examples.positions import arranged, arranged_start, check_placing
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.compiled import CompiledGame
from rulesrun_interpreter.play.several_pieces import moves_meant
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import IllegalMove

# Loads the example's file with these players, option settings and variants.
Loader = Callable[[int | None, dict[str, s.Node], list[str]], Game]
# Is shown each line that has passed, with the position before it, if play had begun, and the one after.
Watcher = Callable[[s.Node, State | None, State], None]

_IN_THE_SETUP = (
    "This draw comes before the first move. To leave it to the seed, put `chance` after a `given` or a move."
)


@frozen
class ExampleResult:
    """`state` is where the example stopped, if it got as far as starting."""

    title: str
    failures: tuple[Diagnostic, ...]
    state: State | None
    warnings: tuple[Diagnostic, ...] = ()


def run_examples(game: Game) -> Iterator[ExampleResult]:
    """The examples of the file that the game was loaded from, each under its own players, options and variants."""
    recipe = game.recipe
    loaded: dict[object, Game] = {}

    def load(players: int | None, options: dict[str, s.Node], variants: list[str]) -> Game:
        key = (players, *options.items(), *variants)
        if key not in loaded:
            checked = compile_rules(recipe.bundle, recipe.reference, players, options, variants)
            loaded[key] = Game(checked, optimise=game.optimise, trace=game.trace)
        return loaded[key]

    for node in game.checked.stack.files[recipe.bundle.links[""][recipe.reference]].body:
        if isinstance(node, s.Example):
            yield run_example(node, load)


def run_example(example: s.Example, load: Loader, watcher: Watcher | None = None) -> ExampleResult:
    run, failures = None, tuple[Diagnostic, ...]()
    try:
        run = _Run(*_settings(example, load))
        for done, line in enumerate(example.body):
            before = run.started.copy() if watcher and run.started else None
            try:
                # What an example says is said must not hang on who runs it.
                with speaking(run.game.checked.display.language):
                    run.watched_line(line)
            except RulesError as error:
                met = _met_at(error, line, example).diagnostics
                known = {each.span for each in met}
                more = [each for rest in example.body[done:] for each in run.miswritten(rest) if each.span not in known]
                raise RulesError([*met, *more]) from None
            if watcher and run.started:
                watcher(line, before, run.started.copy())
        if run.outcomes:
            raise mistake("chance never came to this outcome", run.outcomes[0].span)
        if not any(isinstance(line, s.Expect | s.Play | s.Refused | s.OnlyMoves | s.Told) for line in example.body):
            raise mistake("this example tests nothing", example.span, "add a move, or `expect`")
    except RulesError as error:
        failures = error.diagnostics
        if run and run.started and run.state.over and _starts_in_a_last_pass(example, run.game):
            note = "The game is over. A position given inside a `for` or a `repeat N times` is in its last pass."
            failures = tuple(evolve(each, notes=(*each.notes, note)) for each in failures)
    if run is None:
        return ExampleResult(example.title.value, failures, None)
    return ExampleResult(example.title.value, failures, run.started, tuple(run.warnings))


def _starts_in_a_last_pass(example: s.Example, game: Game) -> bool:
    looped = [each for loop in walk(game.program.flow) if isinstance(loop, For) for each in walk(loop.body)]
    phases, has_turns = {each.name for each in looped if isinstance(each, Phase)}, Turns in map(type, looped)
    givens = (line for line in example.body if isinstance(line, s.Given))
    return any(given.phase.text in phases if given.phase else given.player and has_turns for given in givens)


def _met_at(error: RulesError, line: s.Node, example: s.Example) -> RulesError:
    """A mistake that shows in the rules may come from the position that the example gave them."""
    here = Label(line.span, f'met here, in the example "{example.title.value}"')
    own = {node.span for node in s.descendants(example)}
    return RulesError(
        [each if each.span in own else evolve(each, others=(*each.others, here)) for each in error.diagnostics]
    )


def _settings(example: s.Example, load: Loader) -> tuple[Game, int]:
    players, seed, options, variants = None, 0, {}, []
    for line in example.body:
        match line:
            case s.ExamplePlayers(count):
                players = count.value
            case s.Seed(number):
                seed = number.value
            case s.WithVariant(name):
                variants.append(name.text)
            case s.WithOption(target, value):
                options[target.span.text] = value
    try:
        return load(players, options, variants), seed
    except SettingError as error:
        wrong = error.diagnostics[0]
        raise mistake(wrong.title, example.span, notes=wrong.notes) from None


@define
class _Run:
    game: Game
    seed: int
    started: State | None = None
    outcomes: list[s.Text] = Factory(list)
    warnings: list[Diagnostic] = Factory(list)

    @property
    def state(self) -> State:
        if self.started is None:
            self.started = self.game.start(self.seed, self._outcome)
        return self.started

    def _outcome(self, names: list[str]) -> int | None:
        if not self.outcomes:
            return None
        wanted = self.outcomes.pop(0)
        if (name := wanted.value.replace(" ", "")) not in (known := [each.replace(" ", "") for each in names]):
            raise mistake(
                f"chance cannot give `{wanted.value}` here",
                wanted.span,
                f"it can give {listed(dict.fromkeys(names))}",
                notes=[_IN_THE_SETUP] * (self.started is None),
            )
        return known.index(name)

    def watched_line(self, line: s.Node) -> None:
        """An example's values get the warnings that those of the rules do, whether or not the line fails."""
        checked = self.game.checked
        with checked.late_values.recording() as occurrences:
            try:
                self.line(line)
            finally:
                self.warnings += checked.warnings_of(occurrences)

    def line(self, line: s.Node) -> None:
        match line:
            case s.Chance(outcomes):
                self.outcomes += outcomes
            case s.Given(at_first_decision=True) if self.started and self.started.decisions:
                raise mistake("the first decision is past", line.span, "write `given:`")
            case s.Given(at_first_decision=False) if self.started is None:
                self.started, overwritten = arranged_start(self.game, self.seed, line, self._outcome)
                self.warnings += overwritten
            case s.Given():
                self.started = arranged(self.state, line)
            case s.Play(player, move):
                try:
                    for each in moves_meant(self._turn_of(player, move), move.value):
                        self.state.apply(each, self._outcome)
                except IllegalMove as refusal:
                    raise mistake(f"`{move.value}` is refused", move.span, str(refusal)) from None
            case s.Refused(player, move, saying):
                reason = _why_not(self._turn_of(player, move), move.value)
                if reason is None:
                    raise _unlike(line, "a refusal", "the move is legal")
                if saying and saying.value not in reason:
                    raise _unlike(saying, f'a reason with "{saying.value}"', f'"{reason}"')
            case s.OnlyMoves(player, moves):
                self._only(self._turn_of(player), line, moves)
            case s.Told(player, negated, text):
                found = [each for each in self.state.log(self._seat(player)) if text.value in each]
                if bool(found) == bool(negated):
                    raise _unlike(
                        line,
                        f'{"no" if negated else "a"} line with "{text.value}"',
                        f'"{found[0]}"' if found else "no such line",
                    )
            case s.Expect(condition):
                self._expect(condition)

    def miswritten(self, line: s.Node) -> list[Diagnostic]:
        """The mistakes of a line that need no position to show, for what is left of an example that has failed."""
        checks: list[Callable[[], object]] = []
        match line:
            case s.Expect(condition):
                checks = [partial(_question, self.game, condition)]
            case s.Given():
                checks = [partial(check_placing, self.game, each) for each in line.body if isinstance(each, s.Placing)]
            case s.Play(player) | s.Refused(player) | s.OnlyMoves(player) | s.Told(player):
                checks = [partial(self._seat, player)]
        found: list[Diagnostic] = []
        for check in checks:
            try:
                check()
            except RulesError as error:
                found += error.diagnostics
        return found

    def _seat(self, player: s.Name) -> int:
        names = self.game.program.players.names
        if player.text not in names:
            raise mistake(
                f"there is no player `{player.text}`",
                player.span,
                did_you_mean(player.text, names) or f"they are {listed(names, 'and')}",
            )
        return names.index(player.text)

    def _turn_of(self, player: s.Name, move: s.Text | None = None) -> State:
        """The windows that this move is not for are let pass."""
        state, action = self.state, move.value.split()[0] if move else None
        for _ in range(limits.MAX_MOVES if move else 0):
            if not state.in_window or (state.to_move == self._seat(player) and action in state.offered):
                break
            state.apply(CARRY_ON, self._outcome)
        if self.state.to_move != self._seat(player):
            actual = "the game is over" if self.state.to_move is None else f"p{self.state.to_move + 1} is to move"
            raise _unlike(player, f"{player.text} is to move", actual)
        return self.state

    def _only(self, state: State, line: s.Node, moves: tuple[s.Text, ...]) -> None:
        for move in moves:
            if reason := state.why_not(move.value):
                raise mistake(f"`{move.value}` is refused", move.span, reason)
        expected = [state.parse(move.value) for move in moves]
        if others := [str(move) for move in state.moves() if move not in expected]:
            raise _unlike(line, "no other move", f"also {listed(others, 'and')}")

    def _expect(self, condition: s.Node) -> None:
        type, holds = evaluate(self.state, condition)
        if type is not t.TRUTH:
            raise mistake(f"this is {t.describe(type)}, where yes or no is needed", condition.span)
        if holds:
            return
        if isinstance(condition, s.Binary) and condition.operator == "and":
            self._expect(condition.left)
            self._expect(condition.right)
        if isinstance(condition, s.Binary) and condition.operator != "or":
            actual = t.spell(*evaluate(self.state, condition.left))
            relation = "" if condition.operator == "==" else f"{condition.operator} "
            raise _unlike(condition, relation + t.spell(*evaluate(self.state, condition.right)), actual)
        raise _unlike(condition, "yes", "no")


def evaluate(state: State, node: s.Node) -> tuple[t.Type, Value]:
    """A value in this position. Beside the rules' own names it may use `over`, `winners` and `to_move`, who is `me`."""
    me, expr = _question(state.game, node, state.over, state.winners, state.to_move)
    return expr.type, state.game.function([me], expr)(state.slots, state.to_move)


def _question(
    game: CompiledGame, node: s.Node, over: bool = False, winners: Sequence[int] = (), to_move: int | None = 0
) -> tuple[Var, Expr]:
    player = t.Named(game.program.players)
    known = {
        "over": const(t.TRUTH, over),
        "winners": const(t.List(player), tuple(winners)),
        "to_move": const(t.Maybe(player), to_move),
    }
    rules = game.checked.rules
    known = {
        name: value for name, value in known.items() if name not in {*rules.components, *rules.terms, *rules.options}
    }
    me = Var("me", player)
    return me, game.checked.late_values.question(node, None if over else me, known)


def _why_not(state: State, text: str) -> str | None:
    try:
        moves_meant(state, text)
    except IllegalMove as refusal:
        return str(refusal)
    return None


def _unlike(node: s.Node, expected: str, actual: str) -> RulesError:
    return mistake("this is not what happens", node.span, notes=[f"expected: {expected}", f"actual:   {actual}"])
