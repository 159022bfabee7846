"""A game in progress."""

from __future__ import annotations

import operator
from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING, Any

from attrs import evolve

from rulesrun_dsl.diagnostics import RulesError, listed
from rulesrun_interpreter import budget, chance, views
from rulesrun_interpreter.backend import Build
from rulesrun_interpreter.events import Event, sentence, told
from rulesrun_interpreter.history import PUBLIC, History, RawEvent, Restart, chapters
from rulesrun_interpreter.memory import Known, Memory, blank_memory, remember
from rulesrun_interpreter.moves import IllegalMove, Move
from rulesrun_interpreter.reading import Reader
from rulesrun_interpreter.results import Verdict
from rulesrun_interpreter.sampling import Sampler
from rulesrun_interpreter.stuck import no_legal_move, no_sample
from rulesrun_interpreter.words import PLAIN, Words

if TYPE_CHECKING:
    from rulesrun_interpreter.game import Game

RawMove = tuple[Any, ...]
_PLAYOUT, _SAMPLE = 1, 2
_SAMPLE_TRIES = 200
# A playout with no limit of its own stops here, as unfinished.
LONGEST_PLAYOUT = 1_000_000


class State:
    """Nothing that a state holds is ever changed in place, so a copy shares it all."""

    __slots__ = (
        "_build",
        "_legal",
        "_memories",
        "_samplers",
        "_seed",
        "decisions",
        "game",
        "history",
        "over",
        "slots",
        "to_move",
    )

    game: Game
    slots: list[Any]
    over: bool
    to_move: int | None
    decisions: int
    _build: Build
    _legal: list[RawMove]
    history: History
    _seed: int | None
    _memories: dict[int, tuple[History, Memory]]
    _samplers: dict[int, Sampler]

    def copy(self) -> State:
        """An independent state with the same future."""
        twin = State.__new__(State)
        twin.game, twin.slots, twin._build = self.game, self.slots, self._build
        twin.over, twin.to_move, twin.decisions = self.over, self.to_move, self.decisions
        twin._legal, twin.history, twin._seed = self._legal, self.history, self._seed
        twin._memories, twin._samplers = self._memories, self._samplers
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def __repr__(self) -> str:
        return f"<State of {self.game.title} after {self.decisions} moves>"

    def silenced(self) -> State:
        """A copy that plays on faster, for a search: it keeps no log and no memory."""
        twin = self.copy()
        twin._build, twin.history, twin._seed, twin._memories, twin._samplers = self.game.silent, None, None, {}, {}
        return twin

    # Playing

    def moves(self) -> list[Move]:
        """The legal moves of the player to move: action by action as `choose` names them, then by their arguments."""
        return [*map(self.game.move_table.__getitem__, self._legal)]

    def apply(self, move: Move | str, chance: chance.Script | None = None) -> None:
        """Play a move, or its text. A refused move, or one that runs into a mistake in the rules, changes nothing."""
        if type(move) is not Move or (raw := move.raw) not in self._legal or self.game.move_table[raw] is not move:
            raw = self.parse(str(move)).raw
        build, slots = self._build, self.slots[:]
        layout = build.layout
        slots[layout.steps] = budget.FRESH
        resume = build.resumers[slots[layout.decision]]
        try:
            if chance:
                history = self.run(slots, lambda *state: resume(*state, raw), chance)
            elif build.narrates:
                events: list[RawEvent] = []
                emit, history = events.append, (self.history, events)
                onward = resume(slots, emit, raw)
                while onward:
                    onward = onward(slots, emit)
            else:
                onward, history = resume(slots, raw), None
                while onward:
                    onward = onward(slots)
            decision = slots[layout.decision]
            legal = build.listers[decision](slots) if decision >= 0 else []
            if not legal and decision >= 0:
                raise no_legal_move(self.game, slots)
        except RulesError as error:
            raise self._with_the_way_here(error, [self.game.move_table[raw]]) from None
        self.slots, self._legal, self.history = slots, legal, history
        self.over, self.to_move = decision < 0, slots[layout.actor]
        self.decisions += 1

    def run(self, slots: list[Any], onward: Callable[..., Any], script: chance.Script | None) -> History:
        events: list[RawEvent] = []
        state, at = (slots, events.append) if self._build.narrates else (slots,), self._build.layout.chance
        if script:
            slots[at] = chance.Scripted(script, slots[at])
        while onward:
            onward = onward(*state)
        if script:
            slots[at] = slots[at].seed
        return (self.history, events) if self._build.narrates else None

    def arrive(self, slots: list[Any]) -> None:
        layout = self._build.layout
        decision = slots[layout.decision]
        self._legal = self._build.listers[decision](slots) if decision >= 0 else []
        if not self._legal and decision >= 0:
            raise no_legal_move(self.game, slots)
        self.slots, self.over, self.to_move = slots, decision < 0, slots[layout.actor]

    def _with_the_way_here(self, error: RulesError, last: list[Move]) -> RulesError:
        if self._seed is None:
            return error
        moves = [event.move for event in self.events() if event.kind in ("played", "chose")] + last
        return with_the_way_there(error, self.game, self._seed, moves)

    def parse(self, text: str, words: Words = PLAIN) -> Move:
        """The legal move that a text means. Raises IllegalMove, with the reason, if there is not exactly one."""
        if self.over:
            raise IllegalMove("the game is over")
        table = self.game.move_table
        readings = Reader(self.game.program, words).readings(text, self.offered)
        legal = [table[raw] for raw in readings if raw in self._legal]
        exact = [move for move in legal if move.spelt(words) == text.strip()]
        if len(legal) == 1 or exact:
            return (exact or legal)[0]
        spellings = list(dict.fromkeys(f"`{move.spelt(words)}`" for move in legal or map(table.__getitem__, readings)))
        if len(spellings) > 1:
            raise IllegalMove(
                f"that could be {listed(spellings, most=6)}" + ("" if legal else ", and none of them is legal")
            )
        raise IllegalMove(self.game.refusal(self.slots, readings[0], words) or "that is not legal now")

    def why_not(self, text: Move | str, words: Words = PLAIN) -> str | None:
        """The reason that a move is illegal, or None."""
        try:
            self.parse(str(text), words)
        except IllegalMove as refusal:
            return str(refusal)
        return None

    def playout(self, seed: int, limit: int | None = None) -> Outcome:
        """Play on from here with uniformly random moves, for at most `limit` decisions. This state does not change."""
        return play_out(self.game, self.slots[:], seed, limit, self.decisions)

    # Where the game stands

    @property
    def offered(self) -> tuple[str, ...]:
        """The actions of this decision, legal or not."""
        return () if self.over else self.game.unit.decisions[self.slots[self.game.layout.decision]].actions

    @property
    def is_simultaneous(self) -> bool:
        """Whether this decision is one of several made `together`."""
        return not self.over and self.game.unit.decisions[self.slots[self.game.layout.decision]].record is not None

    @property
    def phase(self) -> str | None:
        phase: str | None = None if self.over else self.slots[self.game.layout.phase]
        return phase

    @property
    def scores(self) -> list[int]:
        return self.game.scorer.scores(self.slots, self.over)

    @property
    def verdict(self) -> Verdict:
        return self.game.scorer.verdict(self.slots, self.scores) if self.over else Verdict([], 0.0)

    @property
    def winners(self) -> list[int]:
        """The winning seats, ascending: all who share a tie or a draw, and none before the end."""
        return self.verdict.winners

    @property
    def sides(self) -> list[list[int]]:
        """The seats of each team; without teams, each seat alone."""
        return self.game.scorer.sides(self.slots)

    def measures(self) -> dict[str, list[int]]:
        """The rules' own `measure`s, by player."""
        rows = self.game.scorer.measures(self.slots)
        return {name: [row[at] for row in rows] for at, name in enumerate(self.game.program.scoring.measures)}

    def estimates(self) -> list[int] | None:
        """The rules' own `estimate` of the position for each player, if they have one."""
        estimate = self.game.scorer.estimates
        return list(estimate(self.slots)) if estimate else None

    def breakdown(self, seat: int | None = None) -> dict[str, list[int | None]]:
        """Each scoring line, by player. For a seat, a line made from secrets is None until the end."""
        rows = self.game.scorer.lines(self.slots)
        return {
            line.name: [
                row[at]
                if seat is None or self.over or line.seen_by == "everyone" or (line.seen_by, player) == ("owner", seat)
                else None
                for player, row in enumerate(rows)
            ]
            for at, line in enumerate(self.game.program.scoring.lines)
        }

    def snapshot(self) -> dict[str, Any]:
        """Every zone and variable, as plain data."""
        return views.view(self.game.program, self.game.layout, self.slots, None)

    # What one seat knows

    def view(self, seat: int) -> dict[str, Any]:
        """A snapshot with None for each piece that the seat cannot see, and for a zone whose count is hidden."""
        return views.view(self.game.program, self.game.layout, self.slots, self._seat(seat))

    def events(self, seat: int | None = None, last: int | None = None) -> list[Event]:
        """What the seat has been told, or with no seat all that happened; of the whole game, or the `last` decisions."""
        table, observer = self.game.move_table, None if seat is None else self._seat(seat)
        return [
            each
            for events, reader in chapters(self.history, observer, last)
            for raw in events
            for each in told(raw, reader, table)
        ]

    def log(self, seat: int, words: Words = PLAIN) -> list[str]:
        """The lines that the seat has been told so far."""
        return [line for event in self.events(self._seat(seat)) if (line := sentence(event, words)) is not None]

    def memory(self, seat: int) -> dict[str, Any]:
        """For each zone hidden from the seat: the pieces `known` to be there, and what each of its `positions` may be."""
        return views.remembered(self.game.program, self.game.layout, self._memory(self._seat(seat)))

    def _seat(self, seat: int) -> int:
        if not PUBLIC <= operator.index(seat) < self.game.players:
            raise ValueError(f"there is no seat {seat}: they are 0 to {self.game.players - 1}")
        return operator.index(seat)

    def _memory(self, observer: int) -> Memory:
        game, history, unread = self.game, self.history, []
        read_up_to, memory = self._memories.get(observer, (None, {}))
        while history is not None and history is not read_up_to and not isinstance(history[1], Restart):
            history, events = history
            unread.append(events)
        if not self._build.narrates:
            return blank_memory(game.layout, game.program.zones, self.slots, observer)
        if history is None:
            memory = blank_memory(game.layout, game.program.zones, game.layout.initial, observer)
            memory |= {game.layout.start[box]: Known(box.family.everything, ()) for box in game.program.boxes.values()}
        elif history is not read_up_to and isinstance(restart := history[1], Restart):
            unseen = restart.memories.get(observer) or restart.memories[PUBLIC]
            memory = {
                slot: known
                for slot, known in unseen.items()
                if not game.layout.zone_at(slot)[0].seen_by(observer, game.layout.owner[slot][1])
            }
        elif not unread:
            return memory
        memory = dict(memory)
        for events in reversed(unread):
            for event in events:
                remember(memory, event, observer)
        self._memories = {**self._memories, observer: (self.history, memory)}
        return memory

    def sample(self, seat: int, seed: int) -> State:
        """A state that the seat cannot tell from this one, with unseen pieces and future chance drawn again."""
        game, seat = self.game, self._seat(seat)
        sampler = self._samplers.get(seat)
        if sampler is None or sampler.slots is not self.slots:
            sampler = Sampler(game.layout, self.slots, self._memory(seat), game.secretly_changing)
            self._samplers = {**self._samplers, seat: sampler}
        future = chance.stream(operator.index(seed), _SAMPLE)
        random, twin = Random(future).random, self.copy()
        twin._seed, twin._memories, twin._samplers = None, {}, {}
        if self._build.narrates:
            twin.history = (self.history, Restart(seat, {PUBLIC: self._memory(PUBLIC), seat: sampler.memory}))
        for _ in range(_SAMPLE_TRIES):
            slots = sampler.sample(random)
            if slots is not None and self._choose_again(slots, seat, random):
                slots[game.layout.chance] = future
                legal = (
                    []
                    if self.over
                    else self._legal
                    if self.to_move == seat
                    else self._build.listers[slots[game.layout.decision]](slots)
                )
                if legal or self.over:
                    twin.slots, twin._legal = slots, legal
                    return twin
        raise no_sample(game, self.slots, seat)

    def _choose_again(self, slots: list[Any], seat: int, random: Callable[[], float]) -> bool:
        """Make the other seats' pending secret choices afresh; False if one of them now has no move."""
        layout, build = self.game.layout, self._build
        if not (pending := slots[layout.pending]):
            return True
        decision, actor = self.game.unit.decisions[slots[layout.decision]], slots[layout.actor]
        assert decision.record is not None
        slots[layout.pending] = ()
        for chooser, move, *_ in pending:
            slots[layout.actor] = chooser
            if not (moves := [move] if chooser == seat else build.listers[decision.number](slots)):
                return False
            build.segment(decision.record)(slots, *[None] * build.narrates, chooser, moves[int(random() * len(moves))])
        slots[layout.actor] = actor
        return True


class Outcome:
    """How a playout ended. `decisions` counts those that it made; if it stopped at its limit, it is not `over`."""

    __slots__ = ("_before", "_game", "decisions", "over", "scores", "share", "slots", "winners")

    def __init__(self, game: Game, slots: list[Any], decisions: int, before: int) -> None:
        self._game, self.slots, self.decisions, self._before = game, slots, decisions, before
        self.over: bool = slots[game.layout.decision] < 0
        self.scores = game.scorer.scores(slots, self.over)
        self.winners, self.share, _ = game.scorer.verdict(slots, self.scores) if self.over else Verdict([], 0.0)

    @property
    def state(self) -> State:
        """Where it stopped, as a silent state."""
        state = blank_state(self._game, self._game.silent, None)
        state.decisions = self._before + self.decisions
        state.arrive(self.slots)
        return state

    def __repr__(self) -> str:
        return f"<Outcome scores={self.scores} winners={self.winners} decisions={self.decisions}>"


def play_out(game: Game, slots: list[Any], seed: int, limit: int | None, before: int) -> Outcome:
    limit = LONGEST_PLAYOUT if limit is None else limit
    try:
        decisions = game.silent.playout(slots, chance.stream(seed, _PLAYOUT) | 1, limit)
        if decisions < limit and slots[game.layout.decision] >= 0:
            raise no_legal_move(game, slots)
    except RulesError as error:
        raise noted(error, f"Reached in the playout of seed {seed}.") from None
    return Outcome(game, slots, decisions, before)


def blank_state(game: Game, build: Build, seed: int | None) -> State:
    state = State.__new__(State)
    state.game, state._build, state._seed, state.decisions = game, build, seed, 0
    state.history, state._memories, state._samplers = None, {}, {}
    return state


def begin(game: Game, seed: int, script: chance.Script | None) -> State:
    build, slots = game.narrating, game.layout.initial[:]
    state = blank_state(game, build, seed)
    slots[game.layout.chance], slots[game.layout.steps] = seed & chance.MASK, budget.FRESH
    setup, flow = build.segment(game.unit.setup), build.segment(game.unit.entries[None, False])

    def whole(slots: list[Any], emit: Any) -> Any:
        onward = setup
        while onward:
            onward = onward(slots, emit)
        return flow

    try:
        state.history = state.run(slots, whole, script)
        state.arrive(slots)
    except RulesError as error:
        raise with_the_way_there(error, game, seed, []) from None
    return state


def noted(error: RulesError, note: str) -> RulesError:
    return RulesError([evolve(each, notes=(*each.notes, note)) for each in error.diagnostics])


def with_the_way_there(error: RulesError, game: Game, seed: int, moves: list[Move]) -> RulesError:
    if not moves:
        return noted(error, f"Reached at the start, with {game.players} players and seed {seed}.")
    shown = "; ".join(map(str, moves)) if len(moves) <= 30 else "…; " + "; ".join(map(str, moves[-30:]))
    return noted(
        error,
        f"Reached after {len(moves)} move{'s' * (len(moves) > 1)}, with {game.players} players and seed {seed}: {shown}",
    )
