"""Both engines play the same games, and fail in the same ones."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

from rulesrun import Game, RulesError
from rulesrun_interpreter.backend.wasm.engine import Engine
from rulesrun_interpreter.backend.wasm.faults import Fault
from rulesrun_interpreter.backend.wasm.playing import NativePlayouts
from rulesrun_interpreter.runtime.layout import Slots
from tests.hardening import probes
from tests.hardening.outcomes import game_from


def hold_both_engines(text: str) -> Counter[str]:
    """Half of all texts are played with the passes, and half without."""
    try:
        game = game_from(text, optimise=len(text) % 2 == 0)
    except RulesError:
        return Counter(refused=1)
    hold_same_steps(game, range(4), 40)
    return hold_same_playouts(game, range(8), 100)


def hold_same_playouts(game: Game, seeds: range, limit: int, may_give_up: bool = False) -> Counter[str]:
    """If it `may_give_up`, the native engine may also leave to Python a game that has no mistake."""
    rows, width = NativePlayouts(game.unit, game.layout, game.passes).rows(array("q", seeds), limit), 2 + game.players
    seen = Counter[str]()
    for at, seed in enumerate(seeds):
        row, expected = list(rows[at * width : (at + 1) * width]), _row_in_python(game, seed, limit)
        if row[0] < 0 and (expected is None or may_give_up):
            seen["native faults" if expected is None else "left to Python"] += 1
        else:
            assert row[0] >= 0, f"the native engine fails where Python does not\nseed {seed}"
            assert row == expected, f"the native engine plays another game\nseed {seed}: {row} in place of {expected}"
            seen.update({"native games": 1, "native decisions": row[0]})
    return seen


def _row_in_python(game: Game, seed: int, limit: int) -> list[int] | None:
    try:
        end = game.playout(seed, limit)
        return [end.decisions, sum(1 << seat for seat in end.winners), *end.scores]
    except RulesError:
        return None


def hold_same_steps(game: Game, seeds: range, limit: int) -> None:
    """After each move, the slots, events and legal moves are the same. Every other position is loaded afresh."""
    engine = Engine(
        game.unit, game.layout, game.passes, [probes.start, probes.moves, probes.play], listener=probes.LISTENER
    )
    for seed in seeds:
        _step_through(game, engine, seed, limit)


def _step_through(game: Game, engine: Engine, seed: int, limit: int) -> None:
    build, layout, random = game.narrating, game.layout, Random(seed)
    slots = layout.initial[:]
    slots[layout.chance] = seed

    def agreed(what: str, in_python: Callable[[], object], natively: Callable[[], object]):
        expected, found = _or_none(in_python), _or_none(natively)
        assert found == expected, f"the native engine has other {what}\nseed {seed}: {found} in place of {expected}"
        return expected

    def run(runner: Callable[..., None], *arguments: object) -> tuple[list[int], Slots]:
        events: list[tuple[object, ...]] = []
        runner(slots, events.append, *arguments)
        return [word for event in events for word in probes.as_noted(event)], _position(game, slots)

    def call(routine: Callable[..., object], argument: int) -> tuple[list[int], Slots]:
        return engine.get(engine.call(routine, argument)), _position(game, engine.slots())

    def native_moves() -> list[object]:
        words[:] = engine.get(engine.call(probes.moves))
        return [engine.forms.decode(game.unit.machine.move, word, engine.get) for word in words]

    engine.reset()
    words: list[int] = []
    goes_on = agreed("setups", lambda: run(build.runner(game.unit.setup)), lambda: call(probes.start, seed))
    for played in range(limit):
        if not goes_on or (decision := slots[layout.decision]) < 0:
            return
        if played % 2:
            engine.reset()
            engine.load(slots)
        moves = agreed("moves", partial(build.listers[decision], slots), native_moves)
        if not moves:
            return
        at = random.randrange(len(moves))
        goes_on = agreed(
            "effects", partial(run, build.resumers[decision], moves[at]), partial(call, probes.play, words[at])
        )


def _position(game: Game, slots: Slots) -> Slots:
    """Memos make the count of steps differ."""
    return [each for slot, each in enumerate(slots) if slot not in (game.layout.steps, game.layout.trail)]


def _or_none(work: Callable[[], object]) -> object:
    try:
        return work()
    except (RulesError, Fault):
        return None
