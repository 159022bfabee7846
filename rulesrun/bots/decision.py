"""What a bot is asked, and the check of its answer."""

from __future__ import annotations

import hashlib
from functools import cached_property
from random import Random
from typing import Any, Protocol

from rulesrun_dsl.diagnostics import Diagnostic, RulesError
from rulesrun_dsl.source import NOWHERE, Span
from rulesrun_interpreter.game import game_of
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.play.uses import NO_LEANING, Leaning
from rulesrun_interpreter.text.moves import IllegalMove, Move

_LONGEST_QUOTE = 80


class BotError(RulesError):
    """A bot that cannot be loaded, that raised, or that answered with something other than a legal move."""


class Bot(Protocol):
    def choose(self, decision: Decision) -> Move | str:
        """One of `decision.moves`, or its text."""


class Decision:
    """All that the player to move may know, and nothing else."""

    def __init__(self, state: State, entropy: bytes) -> None:
        if state.to_move is None:
            raise ValueError("the game is over: there is nothing to decide")
        self._state, self._entropy = state.copy(), entropy
        self.game = game_of(state)
        self.seat: int = state.to_move
        self.moves: list[Move] = state.moves()
        self._leaning = NO_LEANING

    @cached_property
    def random(self) -> Random:
        """The bot's own chance. Draw from this alone, and the same seed gives the same game."""
        return Random(int.from_bytes(self._entropy, "big"))

    @cached_property
    def view(self) -> dict[str, Any]:
        return self._state.view(self.seat)

    @cached_property
    def log(self) -> list[str]:
        return self._state.log(self.seat)

    @cached_property
    def events(self) -> list[Event]:
        """The log as data."""
        return self._state.events(self.seat)

    @cached_property
    def memory(self) -> dict[str, Any]:
        return self._state.memory(self.seat)

    def sample(self, seed: int | None = None) -> State:
        """A state that the seat cannot tell from the real one, to play on. With no seed, a new one each time."""
        return self._state.sample(self.seat, self.random.getrandbits(64) if seed is None else seed)

    def __repr__(self) -> str:
        return f"<Decision of seat {self.seat} among {len(self.moves)} moves>"


def detached(decision: Decision) -> Decision:
    """The same decision, built on a sample, so that the real position is not even behind a private name."""
    return Decision(decision.sample(), decision.random.randbytes(16))


def narrow(decision: Decision, leaning: Leaning) -> None:
    """Leave it only the moves that a seat with this leaning may make."""
    decision.game.uses.check(leaning)
    decision.moves, decision._leaning = decision.game.uses.narrowed(decision.moves, leaning), leaning


def searched(decision: Decision, simulations: int, seconds: float | None) -> Move:
    """The native search makes its own samples, and reads the true position for nothing else."""
    # Imported here, so that the first prompt does not wait for it.
    from rulesrun_interpreter.search.searcher import searcher_of

    seed = decision.random.getrandbits(64)
    found = searcher_of(decision.game).search(decision._state, seed, simulations, seconds, decision._leaning)
    return decision.moves[found.best]


def best_two(decision: Decision, simulations: int, seconds: float | None) -> list[tuple[Move, int | None]]:
    """As `Searcher.best_two`, of a decision with no leaning and two moves at least."""
    from rulesrun_interpreter.search.searcher import searcher_of

    found = searcher_of(decision.game).best_two(decision._state, decision.random.getrandbits(64), simulations, seconds)
    return [(decision.moves[at], worth) for at, worth in found]


def decide(bot: Bot, state: State, seed: int) -> Move:
    """The bot's move for the player to move. The state does not change."""
    # A hash, so that the stream says nothing of the game's own chance, which may start from the same seed.
    entropy = hashlib.blake2b(f"{seed:x} {state.to_move} {state.decisions}".encode(), digest_size=16).digest()
    return legal_answer(bot.choose(Decision(state, entropy)), state, type(bot).__name__)


def legal_answer(answer: object, state: State, bot: str, span: Span = NOWHERE) -> Move:
    if isinstance(answer, Move) and answer in state.moves() and state.game.move_table[answer.raw] is answer:
        return answer
    if isinstance(answer, Move | str):
        try:
            return state.parse(str(answer))
        except IllegalMove as refusal:
            title = f"the bot `{bot}` chose `{str(answer)[:_LONGEST_QUOTE]}`, which is not legal: {refusal}"
    else:
        what = "None" if answer is None else f"a value of type {type(answer).__name__}"
        title = f"the bot `{bot}` answered with {what}, which is not a move"
    raise BotError([Diagnostic(title, span, "`choose` must return one of `decision.moves`, or its text")])
