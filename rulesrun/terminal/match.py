"""One game at the table: its moves so far, and what goes into its save."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import evolve

from rulesrun.bots import HUMAN
from rulesrun.presentation.look import Look
from rulesrun.saves.save import FINISHED, UNFINISHED, Save, text_in_save
from rulesrun.terminal.course import Course
from rulesrun.terminal.reveals import Reveals
from rulesrun.terminal.seating import names_at
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.wording import Language, speaking
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import Move


class Match:
    def __init__(self, game: Game, save: Save, states: Iterable[State], language: Language | None = None) -> None:
        """`states` are the start and the state after each of the save's moves, or of the first of them."""
        self.game, self.seed, self.seats = game, save.seed, save.seats
        self.language = language or game.checked.display.language
        with speaking(self.language):
            self.look = Look(game, names_at(game.players, save.seats, save.names))
        self.humans = [seat for seat, who in enumerate(save.seats) if who == HUMAN]
        self.marks = list(save.marks)
        self.notes = list(save.notes)
        self._setting = save
        # Whether the user named the rules files, rather than a save.
        self.has_own_files = False
        onward = iter(states)
        self.course = Course(next(onward))
        self.reveals = Reveals(game, save.seed, self.course, self.humans)
        self._follow(onward)

    @staticmethod
    def as_far_as_it_goes(game: Game, save: Save, language: Language | None = None) -> tuple[Match, RulesError | None]:
        """With the refusal or the mistake that stopped it, if one did."""
        states = save.states(game)
        match = Match(game, save, [next(states)], language)
        try:
            match._follow(states)
        except RulesError as error:
            return match, error
        return match, None

    def _follow(self, states: Iterator[State]) -> None:
        for move, state in zip(self._setting.moves, states, strict=False):
            self.course.add(move, state)

    @property
    def state(self) -> State:
        return self.course.state

    @property
    def moves(self) -> tuple[str, ...]:
        return tuple(made.move for made in self.course.decisions)

    def before(self, decision: int) -> State:
        return self.course.before(decision)

    @property
    def save(self) -> Save:
        status = FINISHED if self.state.over else UNFINISHED
        # A note on a move that was taken back stays with the game.
        notes = tuple(evolve(note, after=min(note.after, self.state.decisions)) for note in self.notes)
        return evolve(self._setting, moves=self.moves, status=status, marks=tuple(self.marks), notes=notes, sealed=())

    @property
    def needs_privacy(self) -> bool:
        return self.game.program.secrets.between_players

    def is_turn_of(self, seat: int) -> bool:
        """In a game with windows, whoever is asked just now."""
        return bool(self.state.slots[self.game.layout.start[self.game.program.own.turn]] == seat)

    def play(self, move: Move) -> None:
        state = self.state.copy()
        state.apply(move)
        self.course.add(text_in_save(self.state, move), state)

    def mark(self, what: str) -> None:
        mark = f"{what}, after move {self.state.decisions}"
        if mark not in self.marks:
            self.marks.append(mark)

    def last_decision(self, seats: Iterable[int], *, forced_too: bool) -> int | None:
        wanted = set(seats)
        for decision in reversed(range(self.state.decisions)):
            made = self.course.decisions[decision]
            if made.seat in wanted and (forced_too or not made.was_forced):
                return decision
        return None
