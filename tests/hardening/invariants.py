"""What holds of every game, whatever its rules. A breach is an AssertionError or a Failure."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from random import Random

from attrs import evolve

from rulesrun import Game, RulesError, State
from rulesrun.testing.moves import check_copies, check_moves, check_spellings
from rulesrun.testing.orders import check_order, shuffles
from rulesrun.testing.pieces import check_conservation
from rulesrun.testing.random_games import (
    Failure,
    MistakeOnTheWay,
    Probe,
    RandomGame,
    expect_same,
    knowledge,
    play_at_random,
    position,
)
from rulesrun.testing.secret_arguments import check_secret_arguments
from rulesrun.testing.secrets import check_origins, check_secrets
from rulesrun_interpreter.ir.verifier import verify
from rulesrun_interpreter.text.words import PLAIN
from tests.hardening.outcomes import checked_text, hold_located

LONGEST = 40
_TO_EACH = re.compile(r"^( +)(each (\w+) [-+]?=) (.*)$", re.MULTILINE)


def hold_everything(text: str, seeds: int = 2) -> Counter[str]:
    """Counts what became of the rules, and of each game."""
    try:
        checked = checked_text(text)
        fast, plain = Game(checked), Game(checked, optimise=False, trace=True)
    except RulesError as error:
        hold_located(error)
        return Counter({"refused": 1, f"refused: {error.diagnostics[0].title}": 1})
    verify(fast.unit)
    verify(plain.unit)
    seen = Counter(loaded=1)
    hold_each_at_once(text, plain)
    for seed in range(seeds):
        hold_one_game(fast, plain, seed)
        played = play_at_random(plain, seed, LONGEST, narrating=True)
        seen.update({"games": 1, "decisions": len(played.moves)})
        if played.error:
            hold_fair(played.error)
            seen.update(["stopped", f"stopped: {played.error.diagnostics[0].title}"])
        if played.last:
            _hold_at_decisions(evolve(played, moves=played.moves[: played.last.decisions]))
    return seen


def hold_each_at_once(text: str, game: Game) -> None:
    """`each x = VALUE` plays as it does when a `let` works the value out first."""

    def through_a_let(line: re.Match[str]) -> str:
        indent, target, name, value = line.groups()
        if "random(" in value or not re.search(rf"\b({name}|term_\d+|can)\b", value):
            return line[0]
        return f"{indent}let first_{line.start()} = {value}\n{indent}{target} first_{line.start()}"

    if (rewritten := _TO_EACH.sub(through_a_let, text)) == text:
        return
    try:
        other = Game(checked_text(rewritten), optimise=False)
    except RulesError:
        return  # Some values have a type only where they are assigned.
    for one, twin in zip(_values_assigned(game), _values_assigned(other), strict=False):
        assert one == twin, f"an `each` assignment reads what it has already changed\n{one} in place of {twin}"


def _values_assigned(game: Game) -> list[str]:
    state = play_at_random(game, 0, LONGEST, narrating=True).last
    return [PLAIN.message(event.message) for event in (state.events(0) if state else ()) if event.kind == "set"]


def hold_fair(error: RulesError) -> None:
    """A mistake in play has a place, and is not that a guard divides by the number of things an argument can be."""
    hold_located(error)
    span = error.diagnostics[0].span
    if empty := re.fullmatch(r".*? (?:require|if|let \w+ =) 6 / count\((.*)\)[^)]*", span.source.line_text(span.line)):
        header = re.findall(r"^    \w.*", span.source.text[: span.start], re.MULTILINE)[-1]
        is_the_list = re.search(rf" in {re.escape(empty[1])}(\):|,| where| because)", header)
        is_the_division = span.text.endswith(f"count({empty[1]})")
        assert not (is_the_list and is_the_division), f"a guard fails the game with no argument to try\n{error}"


def hold_scores_before_the_end(state: State) -> None:
    if not state.over:
        try:
            state.scores, state.breakdown(), state.breakdown(0)
        except RulesError as error:
            raise AssertionError(f"a scoring line stops the game before its end\n{error}") from None


def hold_one_game(fast: Game, plain: Game, seed: int) -> None:
    """Optimised or not, narrating or silent, a seed gives one game; an error in play comes at the same move."""
    told, *others = (_course(game, seed, narrating) for narrating in (True, False) for game in (plain, fast))
    expect_same("the optimised build plays another game", told, others[0])
    for silent in others[1:]:
        expect_same("the silent build plays another game", told | {"events": None}, silent)
    one, other = (_or_error(lambda game=game: position(game.playout(seed, LONGEST).state)) for game in (plain, fast))
    expect_same("the optimised build has another playout", {"end": one}, {"end": other})


def _or_error(work: Callable[[], object]) -> object:
    try:
        return work()
    except RulesError as error:
        hold_located(error)
        return "an error"


def _course(game: Game, seed: int, narrating: bool) -> dict[str, object]:
    played = play_at_random(game, seed, LONGEST, narrating=narrating)
    state = played.last
    course = {"moves": list(map(str, played.moves)), "stopped": bool(played.error), "events": None}
    if state:
        course["position"] = _or_error(lambda: position(state))
        course["result"] = _or_error(lambda: (state.verdict, state.measures(), state.estimates(), state.breakdown()))
        if narrating:
            course["events"] = {seat: dict(enumerate(state.log(seat))) for seat in range(game.players)}
    return course


def _hold_at_decisions(played: RandomGame) -> None:
    game, moves, states = played.game, played.moves, played.states()
    random, state, seen, followed, listed = Random(played.seed), game.start(played.seed), {}, {}, {}
    for number in shuffles(states):
        check_order(played, states, number)
    for number in range(len(moves) + 1):
        listed |= {move.raw: move for move in state.moves()}
        for move in state.moves()[:20]:
            seen.setdefault(move.action, []).append(move)
        check_conservation(state)
        hold_scores_before_the_end(state)
        check_spellings(state.moves())
        probe = Probe(state.copy(), moves[number:], seen, random, 1, followed)
        for seat in range(game.players):
            hold_memory(state, seat)
            assert not list(probe.origins(seat).impossible(state)), "the oracle of samples rules out the true position"
        if number < 3:
            check_secret_arguments(probe)
        if number in (0, len(moves)) or random.random() < 0.2:
            for check in (hold_samples, check_moves, check_copies, check_secrets, _hold_values_told):
                unless_the_rules_fail(check, probe)
        if number < len(moves):
            state.apply(moves[number])
    # Also those that are never legal at once.
    check_spellings(listed.values())


def unless_the_rules_fail(check: Callable[[Probe], None], probe: Probe) -> None:
    """Generated rules may well run into an error in play, on a way that the game itself did not take."""
    try:
        check(probe)
    except RulesError as error:
        if isinstance(error, Failure) and not isinstance(error, MistakeOnTheWay):
            raise
        hold_fair(error)


def hold_memory(state: State, seat: int) -> None:
    def walk(memory: dict | None, held: dict | list, where: str) -> None:
        if memory is not None and isinstance(held, dict):
            for name, inner in memory.items():
                walk(inner, held[name], f"{where} {name}")
        elif memory is not None:
            assert Counter(memory["known"]) <= Counter(held), f"a piece is remembered where it is not\n{where}"
            places = zip(memory["positions"], held, strict=bool(memory["positions"]))
            assert all(may is None or piece in may for may, piece in places), f"a position is misremembered\n{where}"

    walk(state.memory(seat), state.snapshot(), f"seat {seat} after {state.decisions} moves:")


def hold_samples(probe: Probe) -> None:
    state = probe.state
    for seat in probe.seats():
        seed = probe.seed()
        try:
            first, second = state.sample(seat, seed), state.sample(seat, probe.seed()).sample(seat, seed)
        except RulesError as error:
            assert "in every deal tried" not in str(error), f"no sample is found, though `wait` is legal\n{error}"
            raise
        whole = [knowledge(each, seat) | {"log": each.log(seat)} for each in (state, first)]
        expect_same("a sample does not keep what the seat knows", *whole)
        check_conservation(first)
        check_origins(probe, seat)
        for observer in range(state.game.players):
            hold_memory(first, observer)
        pair = ({"pieces": each.snapshot(), "moves": each.moves()} for each in (first, second))
        expect_same("a sample depends on what the seat cannot see", *pair)
        with suppress(RulesError):
            for _ in range(3):
                if not first.over:
                    first.apply(probe.random.choice(first.moves()))
                    hold_memory(first, seat)


def _hold_values_told(probe: Probe) -> None:
    """Where a move takes the same course in a sample, and the seat sees the same pieces, it hears the same values."""
    state, game = probe.state.copy(), probe.state.game
    seat = state.to_move
    if seat is None or not probe.later or state.is_simultaneous:
        return
    twin = state.sample(seat, probe.seed())
    twin.slots[game.layout.chance] = state.slots[game.layout.chance]
    for each in (state, twin):
        each.apply(probe.later[0])
    values = ("set", "say")
    courses = [[(event.kind, event.span, event.name) for event in each.events(None, 1)] for each in (state, twin)]
    others = [[event for event in each.events(seat, 1) if event.kind not in values] for each in (state, twin)]
    if courses[0] == courses[1] and others[0] == others[1] and not _glimpses(state):
        told = ({"told": dict(enumerate(each.events(seat, 1)))} for each in (state, twin))
        expect_same("a variable or a message depends on what the seat cannot see", *told)


def _glimpses(state: State) -> bool:
    """Whether the rules may see what no event tells: a new top, an order, the rest of a bag, the box by type."""
    zones = state.game.program.zones
    seen_anew = any(event.kind in ("moved", "shuffled") for event in state.events(None, 1))
    return seen_anew and any(
        zone.top_shown or zone.viewers is None or (zone.is_box and len(zone.holds.types) > 1) for zone in zones
    )
