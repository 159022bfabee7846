"""Games of random moves that can be played again, and the decisions in them that are looked at closely."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, TypeVar

from attrs import Factory, frozen

from rulesrun.testing.origins import Origins
from rulesrun_dsl.diagnostics import Diagnostic, RulesError
from rulesrun_dsl.source import NOWHERE, Span
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.knowledge.sight import PUBLIC
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import Move

T = TypeVar("T")
_DECISIONS_A_PROBE = 60
_LATEST_DECISIONS = 3


@frozen
class RandomGame:
    """If a mistake in the rules stopped it, that is the `error`, and the last of the `moves` ran into it."""

    game: Game
    seed: int
    moves: list[Move]
    last: State | None
    error: RulesError | None = None

    def states(self) -> list[State]:
        """At the start and after each move, with their logs and memory."""
        states = [self.game.start(self.seed)]
        for move in self.moves:
            states.append(states[-1].copy())
            states[-1].apply(move)
        return states


@frozen
class Probe:
    """One decision of a random game. `later` has the moves that followed, and `seen` those legal in that game."""

    state: State
    later: Sequence[Move]
    seen: dict[str, list[Move]]
    random: Random
    max_moves: int
    # By seat. The probes of one game share them, and come in order.
    followed: dict[int, Origins] = Factory(dict)

    def some(self, items: Sequence[T], most: int) -> list[T]:
        return list(items) if len(items) <= most else self.random.sample(items, most)

    def seats(self) -> list[int]:
        """The player to move, and one of the others."""
        mover = self.state.to_move
        others = [seat for seat in range(self.state.game.players) if seat != mover]
        return ([] if mover is None else [mover]) + self.some(others, 1)

    def illegal_moves(self) -> list[Move]:
        """Moves that look right, being legal at another decision: most of them are of the actions on offer."""
        legal, offered = set(self.state.moves()), self.state.offered
        likely = [move for action in offered for move in self.some(self.seen.get(action, []), 4)]
        stray = [moves[0] for action, moves in self.seen.items() if action not in offered]
        return [move for move in self.some(likely, 8) + self.some(stray, 1) if move not in legal]

    def origins(self, seat: int) -> Origins:
        if seat not in self.followed:
            self.followed[seat] = Origins(self.state, seat)
        self.followed[seat].read_up_to(self.state)
        return self.followed[seat]

    def seed(self) -> int:
        return self.random.getrandbits(32)


class Failure(RulesError):
    """What a check found. To see it, play up to the decision that was looked at, and then the `moves`."""

    def __init__(self, diagnostics: Sequence[Diagnostic], moves: Sequence[Move] = ()) -> None:
        super().__init__(diagnostics)
        self.moves = list(moves)


class MistakeOnTheWay(Failure):
    """A mistake in the rules, which a move that a check tried ran into."""


def failure(title: str, *notes: str, moves: Sequence[Move] = (), span: Span = NOWHERE) -> Failure:
    return Failure([Diagnostic(title, span, notes=notes)], moves)


def play_at_random(game: Game, seed: int, max_moves: int, *, narrating: bool = False) -> RandomGame:
    # Only `random()` is promised to give the same numbers in every version of Python.
    random, state = Random(seed).random, None
    moves: list[Move] = []
    try:
        state = game.start(seed) if narrating else game.start(seed).silenced()
        while not state.over and len(moves) < max_moves:
            legal = state.moves()
            moves.append(legal[int(random() * len(legal))])
            state.apply(moves[-1])
    except RulesError as error:
        return RandomGame(game, seed, moves, state, error)
    return RandomGame(game, seed, moves, state)


def probes(played: RandomGame, states: Sequence[State], max_moves: int) -> Iterator[Probe]:
    """The end, one decision of each kind, so that a rare one is not missed, and a few more at random."""
    random = Random(played.seed)
    kinds: dict[tuple[str, ...], list[int]] = {}
    seen: dict[str, dict[Move, None]] = {}
    for number, state in enumerate(states):
        kinds.setdefault(state.offered, []).append(number)
        for move in state.moves()[:100]:
            seen.setdefault(move.action, {})[move] = None
    chosen = {random.choice(numbers) for numbers in kinds.values()}
    chosen |= set(random.sample(range(len(states)), len(states) // _DECISIONS_A_PROBE))
    by_action = {action: list(moves) for action, moves in seen.items()}
    state, followed = states[0].copy(), dict[int, Origins]()
    for number in sorted(chosen):
        for move in played.moves[state.decisions : number]:
            state.apply(move)
        # A state keeps the memory that it has worked out, so this spares each probe from reading the whole game.
        for seat in range(PUBLIC, played.game.players):
            state.memory(seat)
        yield Probe(state.copy(), played.moves[number:], by_action, random, max_moves, followed)


def position(state: State) -> dict[str, Any]:
    """What two states must share to be the same point of one game."""
    return {
        "pieces and variables": state.snapshot(),
        "player to move": state.to_move,
        "legal moves": [str(move) for move in state.moves()],
        "scores": state.scores,
    }


def knowledge(state: State, seat: int) -> dict[str, Any]:
    """What a seat sees, remembers, and was last told."""
    return {"view": state.view(seat), "memory": state.memory(seat), "log": state.events(seat, _LATEST_DECISIONS)}


def expect_same(
    title: str, first: dict[str, Any], second: dict[str, Any], moves: Sequence[Move] = (), span: Span = NOWHERE
) -> None:
    """Fail, naming the first place where the two differ."""
    if first == second:
        return
    path: list[str] = []
    one: Any = first
    other: Any = second
    while isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        key = next(key for key in one if one[key] != other[key])
        path, one, other = [*path, str(key)], one[key], other[key]
    notes = [f"in: {', '.join(path)}", f"one has:   {_brief(one)}", f"the other: {_brief(other)}"]
    raise failure(title, *notes, moves=moves, span=span)


def _brief(value: Any) -> str:
    text = str(value)
    return text if len(text) <= 200 else text[:200] + "…"
