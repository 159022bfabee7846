"""A game as a tree of numbered steps, with chance as a player of its own."""

from __future__ import annotations

import base64
import json
import zlib
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any
from weakref import WeakValueDictionary

from attrs import asdict, evolve, frozen

from rulesrun.adapters.actions import Actions, Steps
from rulesrun.adapters.chance_nodes import Outcomes, Undecided, script_of
from rulesrun.adapters.length import Unbounded, most_moves
from rulesrun.adapters.observations import Observations
from rulesrun.adapters.recall import Past
from rulesrun_dsl.compiler import Recipe
from rulesrun_dsl.files import Bundle
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import IllegalMove, Move

# A step is a number, or the seat and seed of a sample. The trail is all of them, linked backwards.
Step = int | tuple[int, int]
Trail = tuple[Any, Step] | None
_loaded: WeakValueDictionary[str, Game] = WeakValueDictionary()


def packed(game: Game) -> str:
    """The rules and settings as one word, from which any process can load the game again."""
    word = "r" + base64.urlsafe_b64encode(zlib.compress(json.dumps(asdict(game.recipe)).encode())).decode().rstrip("=")
    _loaded[word] = game
    return word


class Numbering:
    def __init__(self, word: str) -> None:
        self.word = word
        self.game = _loaded.get(word) or _unpacked(word)
        self.actions, self.outcomes = Actions(self.game), Outcomes(self.game.program)
        self.observations = Observations(self.game, self.actions)

    @cached_property
    def most_moves(self) -> int | Unbounded:
        try:
            return most_moves(self.game.program)
        except Unbounded as reason:
            return reason.with_traceback(None)

    @cached_property
    def start(self) -> Position:
        return Position(self).run()


numbering_of = lru_cache(maxsize=32)(Numbering)


def _unpacked(word: str) -> Game:
    data = json.loads(zlib.decompress(base64.urlsafe_b64decode(word[1:] + "==")))
    data |= {"bundle": Bundle(**data["bundle"]), "variants": tuple(data["variants"])}
    return Game(Recipe(**data).compile())


@frozen(eq=False, slots=False, repr=False)
class Position:
    """`past` ends at the latest decision, of which the steps `begun` are taken.

    While chance is deciding, those steps make `move`, `decided` are the outcomes so far, and `draw` has the next.
    """

    numbering: Numbering
    trail: Trail = None
    past: Past | None = None
    begun: Steps = ()
    move: Move | None = None
    decided: tuple[str, ...] = ()
    draw: dict[int, tuple[str, float]] | None = None

    @property
    def state(self) -> State | None:
        """The state at the latest decision; there is none during the setup. It is shared, and must not be changed."""
        return self.past.state if self.past else None

    @cached_property
    def onward(self) -> dict[int, Move | None]:
        return self.numbering.actions.onward(self.state, self.begun) if self.state and not self.draw else {}

    def after(self, number: int) -> Position:
        trail = (self.trail, number)
        if self.draw:
            if number not in self.draw:
                raise IllegalMove(f"{number} is not an outcome of this draw")
            return evolve(self, trail=trail, decided=(*self.decided, self.draw[number][0])).run()
        if number not in self.onward:
            raise self.numbering.actions.refusal(number)
        stepped = Position(self.numbering, trail, self.past, (*self.begun, number), self.onward[number])
        return stepped.run() if stepped.move else stepped

    def run(self) -> Position:
        """Play the setup or the move, up to the next decision or the first draw that is not decided."""
        script = script_of(self.decided) if self.numbering.outcomes.count else None
        try:
            if self.state and self.move:
                (state := self.state.copy()).apply(self.move, script)
            else:
                state = self.numbering.game.start(0, script)
        except Undecided as undecided:
            return evolve(self, draw=self.numbering.outcomes.among(undecided.names))
        return Position(self.numbering, self.trail, Past(self.past, state))

    def sample(self, seat: int, seed: int) -> Position:
        """A position that the seat cannot tell from this one. Nobody has seen a draw, or another's unfinished move."""
        if self.state is None:
            return self.numbering.start
        past = Past(self.past, self.state.sample(seat, seed), seat)
        sample = Position(self.numbering, (self.trail, (seat, seed)), past)
        if seat != self.state.to_move:
            return sample
        sample = evolve(sample, begun=self.begun, move=self.move)
        return sample.run() if self.move else sample

    def __deepcopy__(self, memo: object) -> Position:
        return self

    def __reduce__(self) -> tuple[Callable[..., Position], tuple[str, list[Step]]]:
        steps, trail = [], self.trail
        while trail:
            trail, step = trail
            steps.append(step)
        return _replayed, (self.numbering.word, steps[::-1])


def _replayed(word: str, steps: list[Step]) -> Position:
    position = numbering_of(word).start
    for step in steps:
        position = position.sample(*step) if isinstance(step, tuple) else position.after(step)
    return position
