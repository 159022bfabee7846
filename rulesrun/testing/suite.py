"""All of `rulesrun test` for one file: its examples, and then the checks that every game inherits."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from attrs import Factory, define, evolve, frozen

from rulesrun.saves import SaveError, save_fault
from rulesrun.testing.coverage import Coverage
from rulesrun.testing.moves import check_copies, check_moves, check_spellings
from rulesrun.testing.orders import check_order, shuffles
from rulesrun.testing.pieces import check_conservation
from rulesrun.testing.random_games import Failure, Probe, RandomGame, failure, play_at_random, probes
from rulesrun.testing.resuming import check_saves
from rulesrun.testing.secrets import check_samples, check_secrets
from rulesrun.testing.seeds import check_seeds
from rulesrun.testing.setups import Loads, Setup, first_file, in_words
from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import Diagnostic, RulesError, SettingError
from rulesrun_dsl.english import counted
from rulesrun_dsl.limits import MAX_MOVES
from rulesrun_interpreter.examples.runner import ExampleResult
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import Move

CHECKS = {
    "decisions": "every decision has a legal move, and play meets no mistake in the rules",
    "ending": "every game ends",
    "conservation": "no piece is made or lost",
    "moves": "a listed move can be played; any other has a reason and changes nothing",
    "copies": "playing on a copy leaves the original as it was",
    "secrets": "nothing that a seat is shown depends on what it cannot see",
    "samples": "a sample keeps what its seat knows, and can be played to the end",
    "saves": "a saved game resumes as it was, at every decision",
    "seeds": "one seed gives one game, in any process",
}
_AT_A_DECISION: dict[str, Callable[[Probe], None]] = {
    "moves": check_moves,
    "copies": check_copies,
    "secrets": check_secrets,
    "samples": check_samples,
}
# Unless told how many games, share so many decisions among the ways to play: many short games, or a few long ones.
_USUAL_DECISIONS, _FEWEST_GAMES, _MOST_GAMES = 12_000, 2, 200
_GAMES_A_CLOSE_LOOK = 25


@frozen
class Finding:
    diagnostics: tuple[Diagnostic, ...]
    save: Path | None = None


@define
class Results:
    """`findings` has the first failure of each check. One that is not in `ran` had no finished game to look at."""

    setup: Setup
    title: str = ""
    errors: list[Diagnostic] = Factory(list)
    # Only those that bear on what is tested: the rest are for `check`.
    warnings: list[Diagnostic] = Factory(list)
    examples: list[ExampleResult] = Factory(list)
    findings: dict[str, Finding] = Factory(dict)
    ran: set[str] = Factory(set)
    played: list[tuple[int, tuple[str, ...]]] = Factory(list)
    games: int = 0
    decisions: int = 0
    coverage: Coverage | None = None

    @property
    def passed(self) -> bool:
        return not (self.errors or self.findings or any(example.failures for example in self.examples))


def run_suite(
    setup: Setup, games: int | None = None, seed: int = 0, max_moves: int = MAX_MOVES, coverage: bool = False
) -> Results:
    """Raises SettingError for a wrong name, player count, option or variant; all else is in the results."""
    results = Results(setup, coverage=Coverage() if coverage else None)
    try:
        first = setup.load(trace=coverage)
    except SettingError:
        raise
    except RulesError as error:
        results.errors += error.diagnostics
        return results
    loads, header = Loads(first), first_file(first.checked.stack).body[0]
    results.title = header.title.value if isinstance(header, s.Header) else first.title
    results.warnings += first.checked.stack.warnings
    results.examples = [result for _, result in loads.examples()]
    results.warnings += first.size_warnings
    for example in results.examples:
        results.warnings += example.warnings
        if results.coverage and example.state:
            results.coverage.add(example.state)
    if games != 0:
        _Run(results, games, seed, max_moves).check(_each_way_to_play(loads, results))
    return results


def _each_way_to_play(loads: Loads, results: Results) -> list[Game]:
    setup, first, loaded = results.setup, loads.first, [loads.first]
    variants = [each for each, block in setup.with_each_variant(first_file(first.checked.stack)) if _has_rules(block)]
    for other in setup.at_each_count(first.program.player_range)[1:] + variants:
        try:
            loaded.append(loads.load(other.players, other.settings, other.variants))
        except RulesError as error:
            # A variant may do away with an option that was set.
            if isinstance(error, SettingError) and other.variants != setup.variants:
                continue
            note = f"With {in_words(other.players or first.players, other.variants)}."
            known = [(each.title, str(each.span)) for each in results.errors]
            fresh = [each for each in error.diagnostics if (each.title, str(each.span)) not in known]
            results.errors += [evolve(each, notes=(*each.notes, note)) for each in fresh]
    return loaded


def _has_rules(variant: s.Variant) -> bool:
    """One that changes only the display, such as a translation, plays as the game does."""
    return bool(variant.base) or any(
        not isinstance(part, s.Section) or part.kind not in ("display", "translations") for part in variant.body
    )


@define
class _Run:
    results: Results
    games: int | None
    seed: int
    max_moves: int
    finished: list[RandomGame] = Factory(list)

    def check(self, loaded: Sequence[Game]) -> None:
        for game in loaded:
            self.results.played.append((game.players, game.recipe.variants))
            for number, played in enumerate(self._finished_games(game, _USUAL_DECISIONS // len(loaded))):
                if number % _GAMES_A_CLOSE_LOOK == 0:
                    self._look_closely(played)
                if number == 0:
                    self.finished.append(played)
            if self._has_met_a_fault:
                break
        # These two load the rules again, which is slow: unless asked for more, take only the most players.
        if self.games is None and self.finished:
            self.finished = [max(self.finished, key=lambda played: played.game.players)]
        for played in self.finished:
            with self._checking("saves", played):
                check_saves(played, played.states())
        if self.finished:
            with self._checking("seeds", None):
                check_seeds(self.finished, self.max_moves)

    @property
    def _has_met_a_fault(self) -> bool:
        """Only the first is reported, and each game that runs into a limit takes seconds."""
        return "decisions" in self.results.findings or "ending" in self.results.findings

    def _finished_games(self, game: Game, enough: int) -> Iterator[RandomGame]:
        results, decisions = self.results, 0
        for number in range(self.games or _MOST_GAMES):
            if self._has_met_a_fault or (self.games is None and number >= _FEWEST_GAMES and decisions >= enough):
                return
            played = play_at_random(game, self.seed + results.games, self.max_moves, narrating=game.trace)
            decisions += len(played.moves)
            results.games += 1
            results.decisions += len(played.moves)
            if results.coverage and played.last:
                results.coverage.add(played.last)
            with self._checking("decisions", played):
                if played.error:
                    raise played.error
                if played.last and played.last.over:
                    _work_out_the_result(played.last)
            if self._has_met_a_fault or played.last is None:
                continue
            with self._checking("conservation", played):
                check_conservation(played.last)
            with self._checking("ending", played):
                if not played.last.over:
                    raise failure(
                        f"a game of random moves has not ended after {counted(self.max_moves, 'move')}",
                        "If it may truly take longer, raise --max-moves.",
                    )
            if played.last.over:
                yield played

    def _look_closely(self, played: RandomGame) -> None:
        states = played.states()
        for state in states:
            with self._checking("conservation", played, state.decisions):
                check_conservation(state)
            with self._checking("moves", played, state.decisions):
                check_spellings(state.moves())
        for number in shuffles(states):
            with self._checking("secrets", played, number):
                check_order(played, states, number)
        for probe in probes(played, states, self.max_moves):
            for name, check in _AT_A_DECISION.items():
                if name not in self.results.findings:
                    with self._checking(name, played, probe.state.decisions):
                        check(probe)

    @contextmanager
    def _checking(self, name: str, played: RandomGame | None, after: int | None = None) -> Iterator[None]:
        self.results.ran.add(name)
        try:
            yield
        except RulesError as error:
            if name in self.results.findings:
                return
            if played is None:
                self.results.findings[name] = Finding(error.diagnostics)
            else:
                moves = played.moves[:after] + (error.moves if isinstance(error, Failure) else [])
                self.results.findings[name] = _with_its_save(error, played, moves)


def _work_out_the_result(state: State) -> object:
    """A mistake in `scoring` is raised only at the end, and only when it is asked for."""
    return state.scores, state.verdict, state.sides, state.measures()


def _with_its_save(error: RulesError, played: RandomGame, moves: list[Move]) -> Finding:
    game, save = played.game, None
    when = f"after {counted(len(moves), 'move')}" if moves else "at the start"
    notes = [f"Reached {when} of seed {played.seed}, with {in_words(game.players, game.recipe.variants)}."]
    try:
        save = save_fault(game, played.seed, moves)
    except SaveError as unsaved:
        notes.append(f"It could not be saved: {unsaved.diagnostics[0].title}")
    diagnostics = [
        evolve(each, notes=(*(note for note in each.notes if not note.startswith("Reached ")), *notes))
        for each in error.diagnostics
    ]
    return Finding(tuple(diagnostics), save)
