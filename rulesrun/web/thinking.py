"""Bots and hints think in child processes, so that no page waits for them."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Sequence
from typing import Any

from attrs import Factory, define

from rulesrun.bots import Bot, decide, make_bot
from rulesrun.presentation.hints import Hint, hint
from rulesrun.presentation.look import Look
from rulesrun.presentation.sight import Sight
from rulesrun.processes import ChildDied, Children
from rulesrun.saves.save import legal_move, text_in_save
from rulesrun.terminal.match import Match
from rulesrun.web.together import askings
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.wording import Language, current, speaking
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import State

_NICENESS = 5


@define
class _Mind:
    """Lives in the child, and follows the game by its moves."""

    game: Game
    seed: int
    seats: tuple[str, ...]
    seconds: float
    _bots: dict[int, Bot] = Factory(dict)
    _moves: tuple[str, ...] = ()
    _state: State | None = None

    def __call__(self, moves: tuple[str, ...], seat: int, names: list[str] | None, language: Language) -> str | Hint:
        """With `names`, a hint in words; without them, the bot's move."""
        state = askings(self._after(moves))[seat]
        if names is not None:
            with speaking(language):
                return hint(Sight(state, Look(self.game, names), seat), self.seconds)
        if seat not in self._bots:
            self._bots[seat] = make_bot(self.seats[seat], self.seconds)
        return text_in_save(state, decide(self._bots[seat], state, self.seed))

    def _after(self, moves: tuple[str, ...]) -> State:
        if self._state is None and hasattr(os, "nice"):
            os.nice(_NICENESS)
        if self._state is None or moves[: len(self._moves)] != self._moves:
            self._state, self._moves = self.game.start(self.seed), ()
        for text in moves[len(self._moves) :]:
            self._state.apply(legal_move(self._state, text))
        self._moves = moves
        return self._state


class Thinker:
    """One child, started when it is first needed. Both questions raise RulesError if it fails."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._child: Children | None = None
        self._match: Match | None = None
        self._busy = asyncio.Lock()

    async def move(self, match: Match, seat: int) -> str:
        answer: str = await self._ask(match, seat, None)
        return answer

    async def hint(self, match: Match, seat: int, names: Sequence[str]) -> Hint:
        answer: Hint = await self._ask(match, seat, list(names))
        return answer

    async def _ask(self, match: Match, seat: int, names: list[str] | None) -> Any:
        question = (match.moves, seat, names, current())
        async with self._busy:
            # One death is forgiven: the system may have been short of memory.
            for _ in range(2):
                if self._child is None or self._match is not match:
                    self.close()
                    self._child, self._match = Children(), match
                    mind = _Mind(match.game, match.seed, match.seats, self._seconds)
                    await asyncio.to_thread(self._child.start, 1, mind)
                try:
                    return await asyncio.to_thread(_answer, self._child, question)
                except ChildDied:
                    self.close()
                except RuntimeError as error:
                    raise mistake(str(error)) from None
            raise mistake(f"the bot `{match.seats[seat]}` has stopped twice without an answer")

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = None


def _answer(child: Children, question: tuple[object, ...]) -> Any:
    child.ask(0, *question)
    return child.answer()[1]
