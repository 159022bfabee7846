"""Nobody remembers an order that they were not shown: a shuffle is made again with one draw changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from rulesrun.testing.escapes import may_glimpse, where_memories_part
from rulesrun.testing.random_games import RandomGame, expect_same
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model.statements import Shuffle
from rulesrun_dsl.source import Span
from rulesrun_interpreter.knowledge.history import chapters
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.runtime.raw_events import site_of
from rulesrun_interpreter.text.words import PLAIN

_DRAWS_CHANGED = 3
_LOOKS_AT_A_SHUFFLE = 2


def shuffles(states: Sequence[State]) -> Iterator[int]:
    """The first few of the states that each `shuffle` of the rules leads up to, by number."""
    looks: dict[Span, int] = {}
    for number, state in enumerate(states):
        sites = [site_of(raw) for events, _ in chapters(state.history, None, 1) for raw in events]
        spans = {site.span for site in sites if isinstance(site.subject, Shuffle)}
        looks |= {span: looks.get(span, 0) + 1 for span in spans}
        if any(looks[span] <= _LOOKS_AT_A_SHUFFLE for span in spans):
            yield number


def check_order(played: RandomGame, states: Sequence[State], number: int) -> None:
    random = Random(played.seed + number)
    draws: list[float] = []

    def again(changed: int | None) -> State:
        made = 0

        def script(names: list[str]) -> int:
            nonlocal made
            if made == len(draws):
                draws.append(random.random())
            outcome = (int(draws[made] * len(names)) + (made == changed)) % len(names)
            made += 1
            return outcome

        if number == 0:
            return played.game.start(played.seed, script)
        state = states[number - 1].copy()
        state.apply(played.moves[number - 1], script)
        return state

    pairs = []
    # A mistake in the rules that other chance runs into is for the other checks to report.
    with suppress(RulesError):
        first = again(None)
        for changed in random.sample(range(len(draws)), min(len(draws), _DRAWS_CHANGED)):
            pairs.append((first, again(changed)))
    for one, other in pairs:
        if not may_glimpse(one):
            for seat in range(played.game.players):
                _check_memory(one, other, seat)


def _check_memory(one: State, other: State, seat: int) -> None:
    if one.view(seat) != other.view(seat) or one.events(seat, 1) != other.events(seat, 1):
        return
    if (memory := one.memory(seat)) != other.memory(seat):
        title = f"{PLAIN.player(seat)} remembers an order that they were never shown"
        expect_same(title, memory, other.memory(seat), span=where_memories_part(one, other, seat))
