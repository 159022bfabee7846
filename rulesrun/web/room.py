"""The life of a served game. Every change is on the disk before it happens here, so a kill loses nothing."""

from __future__ import annotations

import secrets
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum, auto
from pathlib import Path

from attrs import evolve, frozen

from rulesrun.files import shell_word
from rulesrun.saves import Save, SaveError, save_fault
from rulesrun.saves.folder import remember_place, write_new
from rulesrun.saves.keeper import Keeper
from rulesrun.saves.save import FINISHED, UNFINISHED, Note, text_in_save
from rulesrun.terminal.match import Match
from rulesrun.web.keys import Keys, keys_path, write_keys
from rulesrun.web.together import askings
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.source import printable
from rulesrun_dsl.wording import marked
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.faults import noted
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import IllegalMove, Move

LONGEST_NOTE, MOST_NOTES_EACH = 500, 100
_MOST_FORCED_IN_A_ROW = 100
_PASS = "carry_on"
STALE = marked("The game has moved on, so nothing was done.")
_UNSAVED = marked("That could not be saved, so it was not done. The game so far is safe.")
MISTAKE = marked("That runs into a mistake in the rules, so it was not done. The game so far is safe.")


class Refused(Exception):
    """Nothing was done. `message` is translated when it is shown."""

    def __init__(self, message: str, status: int = 409, **values: object) -> None:
        super().__init__(message)
        self.message, self.status, self.values = message, status, values


class Wish(StrEnum):
    UNDO = auto()
    AGAIN = auto()


class Stopping(StrEnum):
    """When a human is asked about what may be done at any time."""

    ALWAYS = auto()
    OWN_TURNS = auto()
    NEVER = auto()


@frozen
class Proposal:
    """What one seat wishes, and whose consent it is still `waiting` for."""

    number: int
    wish: Wish
    seat: int
    waiting: frozenset[int]
    is_past_a_reveal: bool = False


@frozen
class Edit:
    """The rules as they now are on the disk, or what is wrong with them.

    `playable` is how many of the moves they allow, once a reload has found that they do not allow all.
    """

    game: Game | None = None
    error: RulesError | None = None
    playable: int | None = None


class Room:
    def __init__(self, match: Match, keeper: Keeper, keys: Keys, report: Callable[[str], None]) -> None:
        """`keeper` has the game on the disk already. `report` tells the terminal, where secrets are safe."""
        self.match, self.keys, self.report, self._keeper = match, keys, report, keeper
        self.proposal: Proposal | None = None
        self.declined: Proposal | None = None
        self.edit: Edit | None = None
        self.stopping: dict[int, Stopping] = {}
        self.unsaved: SaveError | None = None
        self.mistake: RulesError | None = None
        self.on_change: Callable[[], None] = lambda: None
        self.askings = askings(match.state)
        self.sealed = {
            seat: move
            for seat, move in (keeper.kept.sealed if keeper.kept else ())
            if seat in self.askings and self.askings[seat].why_not(move) is None
        }
        self._rewrites = self._proposals = self._forced = 0

    # Where the game stands

    @property
    def path(self) -> Path:
        assert self._keeper.path
        return self._keeper.path

    @property
    def era(self) -> str:
        """Changes whenever the game does anything but go on: at an undo, a reload, another game or a restart."""
        return f"{self.keys.starts}.{self._rewrites}"

    def turn(self, seat: int) -> str | None:
        """Names the decision that a seat has before it. A move must quote it, and so cannot be played twice."""
        is_asked = seat in self.askings and seat not in self.sealed
        return f"{self.era}.{self.askings[seat].decisions}" if is_asked else None

    def asking(self, seat: int) -> State | None:
        """The state in which a human has something to choose."""
        is_asked = seat in self.match.humans and self.turn(seat) and self.move_for(seat) is None
        return self.askings[seat] if is_asked else None

    @property
    def skips_forced_moves(self) -> bool:
        """Not where the speed of it would tell the others that a player had no choice."""
        return len(self.match.humans) < 2 or not self.match.needs_privacy

    def move_for(self, seat: int) -> Move | None:
        """What the table plays for a human without asking: their only move, or a pass that they have asked for."""
        state = self.match.state
        if seat != state.to_move or self._forced >= _MOST_FORCED_IN_A_ROW:
            return None
        stopping = self.stopping.get(seat, Stopping.ALWAYS)
        if state.in_window and stopping is not Stopping.ALWAYS:
            is_passed = stopping is Stopping.NEVER or not self.match.is_turn_of(seat)
            if is_passed:
                return state.parse(_PASS)
        return state.moves()[0] if self.skips_forced_moves and len(state.moves()) == 1 else None

    def last_choice(self, seat: int) -> int | None:
        if seat in self.sealed:
            return self.match.state.decisions
        is_passed_for = self.stopping.get(seat, Stopping.ALWAYS) is not Stopping.ALWAYS
        for decision, made in reversed(list(enumerate(self.match.course.decisions))):
            was_asked = not (made.was_forced and self.skips_forced_moves) and not (is_passed_for and made.move == _PASS)
            if made.seat == seat and was_asked:
                return decision
        return None

    # Moves

    def choose(self, seat: int, turn: str, text: str) -> None:
        state = self.asking(seat)
        if state is None or turn != self.turn(seat):
            raise Refused(STALE)
        try:
            move = state.parse(text)
        except IllegalMove as refusal:
            raise Refused(marked("That cannot be played: {reason}."), 422, reason=str(refusal)) from None
        self.play_or_seal(seat, move)
        self._forced, self.proposal, self.declined = 0, None, None
        self.on_change()

    def play_or_seal(self, seat: int, move: Move) -> None:
        if seat == self.match.state.to_move:
            self.play(move)
        else:
            self._keep(self.match.save, self.sealed | {seat: text_in_save(self.askings[seat], move)})
            self.on_change()
        # This move is safe, whatever becomes of those.
        with suppress(Refused):
            self.play_sealed()

    def play_sealed(self) -> None:
        """Those choices whose turn has come."""
        while (seat := self.match.state.to_move) is not None and seat in self.sealed:
            self.play(self.match.state.parse(self.sealed[seat]))

    def play_for(self, seat: int) -> None:
        if (move := self.move_for(seat)) is not None:
            self._forced += 1
            self.play(move)

    def stop_for(self, seat: int, stopping: Stopping) -> None:
        self.stopping[seat] = stopping
        self.on_change()

    def play(self, move: Move) -> None:
        match, after = self.match, self.match.state.copy()
        others = {seat: text for seat, text in self.sealed.items() if seat != match.state.to_move}
        try:
            after.apply(move)
            if after.over:
                # A mistake in the scoring shows only when it is worked out, and no page could then be drawn.
                _ = after.breakdown(), after.verdict
        except RulesError as error:
            self.sealed = others
            self.meet_mistake(error, move)
            raise Refused(MISTAKE, 422) from None
        text = text_in_save(match.state, move)
        status = FINISHED if after.over else UNFINISHED
        self._keep(evolve(match.save, moves=(*match.moves, text), status=status), others)
        match.course.add(text, after)
        self._arrive()

    def meet_mistake(self, error: RulesError, *failing: Move) -> None:
        match = self.match
        with suppress(SaveError):
            path = save_fault(match.game, match.seed, [*match.moves, *failing])
            error = noted(error, f"See it again: rulesrun replay {shell_word(path)}")
        if str(error) != str(self.mistake):
            self.report(str(error))
        self.mistake = error
        self.on_change()

    def pin(self, seat: int, words: str) -> None:
        text = printable(" ".join(unicodedata.normalize("NFC", words).split()))
        note, save = Note(self.match.state.decisions, seat, text), self.match.save
        own = [each for each in save.notes if each.seat == seat]
        if not 0 < len(text) <= LONGEST_NOTE:
            raise Refused(marked("A note has 1 to {most} letters."), 422, most=LONGEST_NOTE)
        if len(own) >= MOST_NOTES_EACH:
            raise Refused(marked("A player may pin {most} notes to one game."), 422, most=MOST_NOTES_EACH)
        if note not in own:
            self._keep(evolve(save, notes=(*save.notes, note)), self.sealed)
            self.match.notes.append(note)
            self.on_change()

    # What needs consent

    def propose(self, seat: int, era: str, wish: Wish) -> None:
        if era != self.era or self.proposal or (wish is Wish.AGAIN and not self.match.state.over):
            raise Refused(STALE)
        is_past_a_reveal = False
        if wish is Wish.UNDO:
            if (decision := self.last_choice(seat)) is None:
                raise Refused(marked("You have no move to take back."))
            is_past_a_reveal = seat not in self.sealed and self.match.reveals.any_since(decision)
        # Somebody must hear that the save will be marked, if only the one who asks.
        waiting = set(self.match.humans) - {seat} or ({seat} if is_past_a_reveal else set())
        self._proposals += 1
        self._put(Proposal(self._proposals, wish, seat, frozenset(waiting), is_past_a_reveal))

    def answer(self, seat: int, era: str, number: str, agrees: bool) -> None:
        proposal = self.proposal
        if proposal is None or (era, number) != (self.era, str(proposal.number)):
            raise Refused(STALE)
        if agrees:
            self._put(evolve(proposal, waiting=proposal.waiting - {seat}))
        else:
            self.proposal, self.declined = None, None if seat == proposal.seat else proposal
            self.on_change()

    def _put(self, proposal: Proposal) -> None:
        if proposal.waiting:
            self.proposal, self.declined = proposal, None
            self.on_change()
        elif proposal.wish is Wish.UNDO:
            self._undo(proposal)
        else:
            self.start_another(self.era)

    def _undo(self, proposal: Proposal) -> None:
        match, decision = self.match, self.last_choice(proposal.seat)
        assert decision is not None
        save, marks = match.save, list(match.marks)
        if proposal.is_past_a_reveal:
            match.mark(marked("undo past a reveal"))
        marks, match.marks = match.marks, marks
        notes = tuple(evolve(note, after=min(note.after, decision)) for note in save.notes)
        earlier = evolve(save, moves=save.moves[:decision], status=UNFINISHED, marks=tuple(marks), notes=notes)
        self._keep(earlier, self._still_sealed(proposal.seat, decision))
        match.marks, match.notes = marks, list(notes)
        match.course.go_back_to(decision)
        self._rewritten()

    def _still_sealed(self, seat: int, decision: int) -> dict[int, str]:
        """Where choices are still being made together, the others keep theirs."""
        chosen = self.sealed | {made.seat: made.move for made in self.match.course.decisions[decision:]}
        asked = askings(self.match.before(decision))
        is_same_choice = self.match.state.decisions in (state.decisions for state in asked.values())
        return {other: move for other, move in chosen.items() if other != seat} if is_same_choice else {}

    # Other games and other rules

    def start_another(self, era: str) -> None:
        if era != self.era or not self.match.state.over:
            raise Refused(STALE)
        save = evolve(self.match.save, seed=secrets.randbits(64), moves=(), status=UNFINISHED, marks=(), notes=())
        try:
            match, _ = self._match_of(self.match.game, save)
        except RulesError as error:
            self.meet_mistake(error)
            raise Refused(MISTAKE, 422) from None
        self._take_up(match, in_a_new_file=True)

    def offer(self, edit: Edit | None) -> None:
        self.edit = edit
        self.on_change()

    def reload(self, era: str, playable: str) -> None:
        """Moves are given up only when the host has been told how many are left, and they stay in the old save."""
        if era != self.era or self.edit is None or self.edit.game is None:
            raise Refused(STALE)
        game, before = self.edit.game, self.match.save
        try:
            match, stop = self._match_of(game, evolve(before, recipe=Save.of(game, before.seed).recipe))
        except RulesError as error:
            self.offer(Edit(error=error))
            return
        if stop and playable != str(match.state.decisions):
            self.report(str(stop))
            self.offer(evolve(self.edit, playable=match.state.decisions))
            return
        match.mark(marked("rules reloaded"))
        self._take_up(match, in_a_new_file=stop is not None)
        self.offer(None)

    def _match_of(self, game: Game, save: Save) -> tuple[Match, RulesError | None]:
        match, stop = Match.as_far_as_it_goes(game, save, self.match.language)
        match.has_own_files, match.notes = self.match.has_own_files, list(match.save.notes)
        return match, stop

    def _take_up(self, match: Match, *, in_a_new_file: bool) -> None:
        if in_a_new_file:
            try:
                path = write_new(match.save, time.strftime("%Y%m%d-%H%M%S"), self.path.parent)
                write_keys(self.keys, path)
                write_keys(evolve(self.keys, next_save=path.name), self.path)
            except SaveError as error:
                raise self._not_saved(error) from None
            remember_place(path)
            self._keeper = Keeper.opening(path)
            self.report(f"The game is now saved in {path}")
        self._keep(match.save, {})
        self.match = match
        self._rewritten()

    # The disk

    def _keep(self, save: Save, sealed: dict[int, str]) -> None:
        before = self.path
        try:
            if news := self._keeper.keep(evolve(save, sealed=tuple(sorted(sealed.items())))):
                self.report(news)
        except SaveError as error:
            raise self._not_saved(error) from None
        self.sealed, self.unsaved = sealed, None
        if self.path != before:
            try:
                keys_path(before).replace(keys_path(self.path))
            except OSError as error:
                self.report(f"The links are still kept in {keys_path(before)}: {error.strerror}")

    def _not_saved(self, error: SaveError) -> Refused:
        if self.unsaved is None:
            self.report(str(error))
            self.unsaved = error
            self.on_change()
        return Refused(_UNSAVED, 507)

    def _rewritten(self) -> None:
        self._rewrites += 1
        self.proposal = self.declined = None
        self._arrive()

    def _arrive(self) -> None:
        self.askings, self.mistake = askings(self.match.state), None
        self.on_change()
