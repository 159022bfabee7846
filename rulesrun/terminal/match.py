"""One game at the table: its moves so far, and what goes into its save."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from attrs import evolve

from rulesrun.bots import HUMAN
from rulesrun.saves.save import FINISHED, UNFINISHED, Save
from rulesrun.terminal.drawing.look import Look
from rulesrun.terminal.seating import names_at
from rulesrun_dsl.model.statements import MovePieces, Take
from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import Move


class Match:
    def __init__(self, game: Game, save: Save, states: Iterable[State]) -> None:
        """`states` are the start and the state after each of the save's moves, or of the first of them."""
        self.game, self.seed, self.seats = game, save.seed, save.seats
        self.look = Look(game, names_at(game.players, save.seats, save.names))
        self.humans = [seat for seat, who in enumerate(save.seats) if who == HUMAN]
        self.marks = list(save.marks)
        self._setting = save
        # One list, so that Ctrl-C cannot come between a move and its state.
        self._steps = list(zip(("", *save.moves), states, strict=False))

    @property
    def state(self) -> State:
        return self._steps[-1][1]

    @property
    def moves(self) -> tuple[str, ...]:
        return tuple(move for move, _ in self._steps[1:])

    def before(self, decision: int) -> State:
        return self._steps[decision][1]

    @property
    def save(self) -> Save:
        status = FINISHED if self.state.over else UNFINISHED
        return evolve(self._setting, moves=self.moves, status=status, marks=tuple(self.marks))

    @property
    def needs_privacy(self) -> bool:
        return self.game.program.secrets.between_players

    def play(self, move: Move) -> None:
        state = self.state.copy()
        state.apply(move)
        self._steps.append((str(move), state))

    def mark(self, what: str) -> None:
        mark = f"{what}, after move {self.state.decisions}"
        if mark not in self.marks:
            self.marks.append(mark)

    def last_decision(self, seats: Iterable[int], *, forced_too: bool) -> int | None:
        wanted = set(seats)
        for decision in reversed(range(self.state.decisions)):
            state = self.before(decision)
            if state.to_move in wanted and (forced_too or len(state.moves()) > 1):
                return decision
        return None

    def has_revealed_since(self, decision: int) -> bool:
        """Whether a human has learnt anything that they could not have known before it."""
        recent = self.state.decisions - decision
        return any(self._reveals(event, seat) for seat in self.humans for event in self.state.events(seat, recent))

    def _reveals(self, event: Event, seat: int) -> bool:
        if event.kind in ("rolled", "shown", "pointed", "random", "revealed", "value"):
            return event.kind not in ("rolled", "shown") or event.pieces is not None
        if event.kind != "moved" or not event.pieces or event.source is None:
            return False
        if event.target and (event.source.name, event.target.name) in self._drawn_by_chance:
            return True
        zone = self.game.program.stores.get(event.source.name)
        if not isinstance(zone, Zone) or zone.viewers is None:
            return False
        return seat not in zone.viewers[zone.owner_names().index(event.source.owners)]

    @cached_property
    def _drawn_by_chance(self) -> set[tuple[str, str]]:
        """The zones between which the rules `deal` from a bag."""
        return {
            (each.source.zone.name, each.target.zone.name)
            for each in self.game.program.statements()
            if isinstance(each, MovePieces) and each.how is Take.DEAL and each.source.zone.is_bag
        }

    def go_back_to(self, decision: int) -> None:
        del self._steps[decision + 1 :]
