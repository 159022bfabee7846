"""A game in progress."""

from __future__ import annotations

import operator
from typing import Any

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.limits import MANY_EVENTS
from rulesrun_dsl.model.statements import Audience
from rulesrun_dsl.model.values import Value
from rulesrun_dsl.wording import listed, tr
from rulesrun_interpreter.knowledge import views
from rulesrun_interpreter.knowledge.events import Event, told
from rulesrun_interpreter.knowledge.history import History, chapters
from rulesrun_interpreter.knowledge.log import sentence
from rulesrun_interpreter.knowledge.memory import Memory, blank_memory, combined
from rulesrun_interpreter.knowledge.recall import NOTHING_KNOWN, Recall
from rulesrun_interpreter.knowledge.sight import PUBLIC, Watcher
from rulesrun_interpreter.play.compiled import CompiledGame
from rulesrun_interpreter.play.faults import no_legal_move, with_the_way_there
from rulesrun_interpreter.play.log_limits import hold_to_limits
from rulesrun_interpreter.play.playouts import play_out
from rulesrun_interpreter.play.samples import Sampler, future_of
from rulesrun_interpreter.play.scoring import Verdict
from rulesrun_interpreter.runtime import chance
from rulesrun_interpreter.runtime.backend import Backend, Runner
from rulesrun_interpreter.runtime.layout import RawMove, Slots
from rulesrun_interpreter.runtime.raw_events import RawEvent
from rulesrun_interpreter.text.moves import IllegalMove, Move
from rulesrun_interpreter.text.reading import Reader
from rulesrun_interpreter.text.words import PLAIN, Words

_new = object.__new__


class State:
    """Nothing that a state holds is ever changed in place, so a copy shares it all."""

    __slots__ = (
        "_build",
        "_legal",
        "_many_events",
        "_recalled",
        "_sampler",
        "_seed",
        "decisions",
        "game",
        "history",
        "over",
        "slots",
        "to_move",
    )

    game: CompiledGame
    slots: Slots
    over: bool
    to_move: int | None
    decisions: int
    _build: Backend
    _legal: list[RawMove]
    _many_events: int
    history: History
    _seed: int | None
    _recalled: Recall
    _sampler: Sampler | None

    def __init__(self, game: CompiledGame, build: Backend, seed: int | None) -> None:
        """Not yet at any decision: states come from `Game.start`."""
        self.game = game
        self._build = build
        self._seed = seed
        self.decisions = self._many_events = 0
        self.history = None
        self._recalled = NOTHING_KNOWN
        self._sampler = None

    def copy(self) -> State:
        """An independent state with the same future."""
        twin = _new(State)
        twin.game = self.game
        twin.slots = self.slots
        twin.over = self.over
        twin.to_move = self.to_move
        twin.decisions = self.decisions
        twin.history = self.history
        twin._build = self._build
        twin._legal = self._legal
        twin._many_events = self._many_events
        twin._seed = self._seed
        twin._recalled = self._recalled if self._recalled.now is self.history else self._recalled_now()
        twin._sampler = self._sampler
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def __repr__(self) -> str:
        return f"<State of {self.game.title} after {self.decisions} moves>"

    def reseeded(self, seed: int) -> State:
        """For the interpreter: this state with the chance of another seed still to come."""
        twin = self.copy()
        twin._seed = seed
        twin.slots = self.slots[:]
        twin.slots[self.game.layout.chance] = seed & chance.MASK
        return twin

    def silenced(self) -> State:
        """A copy that plays on faster, for a search: it keeps no log and no memory."""
        twin = self.copy()
        twin._build, twin.history, twin._seed, twin._recalled = self.game.silent, None, None, NOTHING_KNOWN
        twin._sampler = None
        return twin

    # Playing

    def moves(self) -> list[Move]:
        """The legal moves of the player to move: action by action as `choose` names them, then by their arguments."""
        return [*map(self.game.move_for, self._legal)]

    def apply(self, move: Move | str, chance: chance.Script | None = None) -> None:
        """Play a move, or its text. A refused move, or one that runs into a mistake in the rules, changes nothing."""
        build, game = self._build, self.game
        if type(move) is not Move or move.program is not game.program or (raw := move.raw) not in self._legal:
            raw = self.parse(str(move)).raw
        slots, layout = self.slots[:], game.layout
        try:
            resume = build.resumers[slots[layout.decision]]
            if chance is not None:
                history = self.run(slots, resume, chance, raw)
            elif build.narrates:
                events: list[RawEvent] = []
                history = (self.history, events)
                resume(slots, events.append, raw)
                if len(events) > MANY_EVENTS:
                    self._many_events = hold_to_limits(events, self._many_events, game)
            else:
                history = None
                resume(slots, None, raw)
            decision = slots[layout.decision]
            if decision < 0:
                self._legal, self.over = [], True
            elif legal := build.listers[decision](slots):
                self._legal = legal
            else:
                raise no_legal_move(self.game, slots)
        except RulesError as error:
            raise self._with_the_way_here(error, [self.game.move_for(raw)]) from None
        self.slots = slots
        self.history = history
        self.to_move = slots[layout.actor]
        self.decisions += 1

    def run(self, slots: Slots, runner: Runner, script: chance.Script | None, *arguments: Value) -> History:
        """For the interpreter: run on these slots until play stops, and give the history that results."""
        events: list[RawEvent] = []
        narrates, at = self._build.narrates, self.game.layout.chance
        if script is not None:
            slots[at] = chance.Scripted(script, slots[at])
        runner(slots, events.append if narrates else None, *arguments)
        if script is not None:
            slots[at] = slots[at].seed
        if len(events) > MANY_EVENTS:
            self._many_events = hold_to_limits(events, self._many_events, self.game)
        return (self.history, events) if narrates else None

    def arrive(self, slots: Slots) -> None:
        """For the interpreter: stand at the decision that these slots have come to."""
        layout = self.game.layout
        decision = slots[layout.decision]
        self._legal = self._build.listers[decision](slots) if decision >= 0 else []
        if not self._legal and decision >= 0:
            raise no_legal_move(self.game, slots)
        self.slots, self.over, self.to_move = slots, decision < 0, slots[layout.actor]

    def _with_the_way_here(self, error: RulesError, last: list[Move]) -> RulesError:
        if self._seed is None:
            return error
        moves = [event.move for event in self.events() if event.kind in ("played", "chose") and event.move] + last
        return with_the_way_there(error, self.game, self._seed, moves)

    def parse(self, text: str, words: Words = PLAIN) -> Move:
        """The legal move that a text means. Raises IllegalMove, with the reason, if there is not exactly one."""
        if self.over:
            raise IllegalMove(tr("the game is over"))
        table = self.game.move_table
        if spelt := next((raw for raw in table.spelt_as(text) if raw in self._legal), None):
            return table[spelt]
        readings = Reader(self.game.program, words).readings(text, self.offered)
        legal = [table[raw] for raw in readings if raw in self._legal]
        exact = [move for move in legal if move.spelt(words) == text.strip()]
        if len(legal) == 1 or exact:
            return (exact or legal)[0]
        spellings = list(dict.fromkeys(f"`{move.spelt(words)}`" for move in legal or map(table.__getitem__, readings)))
        if len(spellings) > 1:
            if legal:
                raise IllegalMove(tr("that could be {moves}", moves=listed(spellings, "or", 6)))
            raise IllegalMove(tr("that could be {moves}, and none of them is legal", moves=listed(spellings, "or", 6)))
        raise IllegalMove(self.game.refusal(self.slots, readings[0], words) or tr("that is not legal now"))

    def why_not(self, text: Move | str, words: Words = PLAIN) -> str | None:
        """The reason that a move is illegal, or None."""
        try:
            self.parse(str(text), words)
        except IllegalMove as refusal:
            return str(refusal)
        return None

    def playout(self, seed: int, limit: int | None = None) -> Outcome:
        """Play on from here with uniformly random moves, for at most `limit` decisions. This state does not change."""
        slots = self.slots[:]
        return Outcome(self.game, slots, self.decisions, play_out(self.game, slots, operator.index(seed), limit))

    # Where the game stands

    @property
    def offered(self) -> tuple[str, ...]:
        """The actions of this decision, legal or not."""
        return () if self.over else self.game.unit.decisions[self.slots[self.game.layout.decision]].actions

    @property
    def question(self) -> str | None:
        """What the player to move is asked, if this decision is an `ask`."""
        question = self.game.question(self.slots)
        return None if question is None else PLAIN.message(question)

    @property
    def is_simultaneous(self) -> bool:
        """Whether this decision is one of several made `together`."""
        return not self.over and self.game.unit.decisions[self.slots[self.game.layout.decision]].record is not None

    @property
    def in_window(self) -> bool:
        """Whether this decision offers what may be done at any time. The move `carry_on` lets it pass."""
        return not self.over and self.game.unit.decisions[self.slots[self.game.layout.decision]].is_window

    @property
    def phase(self) -> str | None:
        phase: int | None = None if self.over else self.slots[self.game.layout.phase]
        return None if phase is None else self.game.unit.machine.phases.names[phase]

    @property
    def scores(self) -> list[int]:
        return self.game.scorer.scores(self.slots, self.over)

    @property
    def verdict(self) -> Verdict:
        return self.game.scorer.verdict(self.slots) if self.over else Verdict([], 0.0)

    @property
    def winners(self) -> list[int]:
        """The winning seats, ascending: all who share a tie or a draw, and none before the end."""
        return self.verdict.winners

    @property
    def sides(self) -> list[list[int]]:
        """The seats of each team; without teams, each seat alone."""
        return self.game.scorer.sides(self.slots, self.over)

    def measures(self) -> dict[str, list[int | None]]:
        """The rules' own `measure`s, by player. Until the end, one that cannot be worked out is None."""
        rows = self.game.scorer.measures(self.slots, self.over)
        return {name: [row[at] for row in rows] for at, name in enumerate(self.game.program.scoring.measures)}

    def estimates(self) -> list[int] | None:
        """The rules' own `estimate` of the position for each player, if they have one."""
        return self.game.scorer.estimates(self.slots)

    def breakdown(self, seat: int | None = None) -> dict[str, list[int | None]]:
        """Each scoring line, by player. Until the end it is None if it cannot be worked out, or is kept from `seat`."""
        rows = self.game.scorer.lines(self.slots, self.over)
        return {
            line.name: [
                row[at]
                if seat is None
                or self.over
                or line.seen_by is Audience.EVERYONE
                or (line.seen_by, player) == (Audience.OWNER, seat)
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
        """What the seat was told, or with no seat all that happened; in the whole game, or the `last` decisions."""
        table, observer = self.game.move_table, None if seat is None else self._seat(seat)
        return [
            each
            for events, reader in chapters(self.history, observer, last)
            for each in told(events, Watcher(self.game.layout, reader), table)
        ]

    def log(self, seat: int, words: Words = PLAIN) -> list[str]:
        """The lines that the seat has been told so far."""
        return [line for event in self.events(self._seat(seat)) if (line := sentence(event, words)) is not None]

    def memory(self, seat: int) -> dict[str, Any]:
        """For each zone hidden from the seat: the pieces `known` to be there, and what its `positions` may be."""
        return views.remembered(self.game.program, self.game.layout, self._recall(self._seat(seat)))

    def _seat(self, seat: int) -> int:
        if not PUBLIC <= operator.index(seat) < self.game.players:
            raise ValueError(f"there is no seat {seat}: they are 0 to {self.game.players - 1}")
        return operator.index(seat)

    def _recall(self, observer: int) -> Memory:
        if not self._build.narrates:
            return blank_memory(self.game.layout, self.game.program.zones, self.slots, observer)
        return self._recalled_now().recall(self.game.layout, observer)

    def all_known_to(self, seat: int) -> Memory:
        """For the interpreter: the memory that the seat's samples are dealt from."""
        return combined(self.game.layout, self._recall(seat), self._recall(PUBLIC))

    def _recalled_now(self) -> Recall:
        if self._recalled.now is not self.history:
            self._recalled = Recall(self.history, self._recalled.memories)
        return self._recalled

    def sample(self, seat: int, seed: int) -> State:
        """A state that the seat cannot tell from this one, with unseen pieces and future chance drawn again."""
        seat, sampler = self._seat(seat), self._sampler
        if not self.game.has_secrets:
            twin = self.reseeded(future_of(operator.index(seed)))
            twin._seed = None
            return twin
        if sampler is None or sampler.slots is not self.slots or sampler.seat != seat:
            sampler = self._sampler = Sampler(self.game, self.slots, seat, self._recall(seat), self._recall(PUBLIC))
        twin = self.copy()
        twin._seed, twin._recalled, twin._sampler = None, NOTHING_KNOWN, None
        twin.slots, legal = sampler.sample(self._build, operator.index(seed))
        twin._legal = self._legal if legal is None else legal
        if self._build.narrates:
            twin.history = (self.history, sampler.restart)
        return twin


class Outcome:
    """How a playout ended. `decisions` counts those that it made; if it stopped at its limit, it is not `over`."""

    __slots__ = ("_before", "_game", "decisions", "slots")

    def __init__(self, game: CompiledGame, slots: Slots, before: int, decisions: int) -> None:
        self._game = game
        self.slots = slots
        self._before = before
        self.decisions = decisions

    @property
    def over(self) -> bool:
        return bool(self.slots[self._game.layout.decision] < 0)

    @property
    def scores(self) -> list[int]:
        return self._game.scorer.scores(self.slots, self.over)

    @property
    def verdict(self) -> Verdict:
        return self._game.scorer.verdict(self.slots) if self.over else Verdict([], 0.0)

    @property
    def winners(self) -> list[int]:
        return self.verdict.winners

    @property
    def share(self) -> float:
        return self.verdict.share

    @property
    def state(self) -> State:
        """Where it stopped, as a silent state."""
        state = State(self._game, self._game.silent, None)
        state.decisions = self._before + self.decisions
        state.arrive(self.slots)
        return state

    def __repr__(self) -> str:
        return f"<Outcome scores={self.scores} winners={self.winners} decisions={self.decisions}>"
