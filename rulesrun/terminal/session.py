"""The course of a game at the table: bots move, humans are asked, and every move is saved."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from rulesrun.bots import HUMAN, make_bot
from rulesrun.files import shell_word
from rulesrun.presentation.asking import meaning
from rulesrun.presentation.ink import BOLD, ink, joined
from rulesrun.presentation.naming import folded
from rulesrun.presentation.scene import Scene, Told
from rulesrun.saves import SaveError, save_fault
from rulesrun.saves.keeper import Keeper
from rulesrun.terminal import choices, commands, guiding
from rulesrun.terminal.console import Console
from rulesrun.terminal.match import Match
from rulesrun.terminal.scenes import Completion, Screen, scene_of, story_at, told
from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.syntax.declarations import CARRY_ON
from rulesrun_dsl.wording import tr, tr_parts
from rulesrun_interpreter.knowledge.sight import PUBLIC
from rulesrun_interpreter.play.faults import noted
from rulesrun_interpreter.text.moves import Move

MOST_MOVES_UNATTENDED = limits.MAX_MOVES
_MOST_FORCED_IN_A_ROW = 100
_QUICK_BOTS = ("random", "greedy")


class Session(Console):
    def __init__(self, match: Match, keeper: Keeper, screen: Screen, think: float | None) -> None:
        super().__init__(match, keeper, screen, think)
        self._bots = {seat: make_bot(spec, think) for seat, spec in enumerate(match.seats) if spec != HUMAN}
        self._watcher = match.humans[0] if len(match.humans) == 1 else PUBLIC
        self._unattended = self._forced = 0
        # The decision that ended the last round whose scores the one human has been shown.
        self._has_read: int | None = None

    def run(self) -> None:
        """Until the game is over, or somebody leaves. Raises RulesError, with a save to see it in, for a mistake."""
        self.keep()
        if not self.match.humans:
            self._tell(None)
        try:
            while (seat := self.match.state.to_move) is not None and not self.is_quitting:
                if seat in self._bots:
                    self._bot_moves(seat)
                elif self._is_passed_for_them(seat):
                    self._forced += 1
                    self.play(self.match.state.parse(CARRY_ON))
                elif self._is_played_for_them():
                    self._forced += 1
                    self.play(self.match.state.moves()[0])
                else:
                    self._human_moves(seat)
        except EOFError:
            return
        finally:
            if self._is_private:
                self.screen.wipe()
        if self.match.state.over:
            self.screen.show(self._scene(self._watcher if len(self.match.humans) == 1 else PUBLIC))

    def _is_passed_for_them(self, seat: int) -> bool:
        state = self.match.state
        if seat not in self.autopassing or not state.in_window or self._forced >= _MOST_FORCED_IN_A_ROW:
            return False
        return self.autopassing[seat] or not self.match.is_turn_of(seat)

    def _is_played_for_them(self) -> bool:
        is_forced = len(self.match.state.moves()) == 1
        return is_forced and self.skips_forced_moves and self._forced < _MOST_FORCED_IN_A_ROW

    def _scene(self, seat: int, *, offer: bool = True) -> Scene:
        match = self.match
        if not match.humans:
            return scene_of(match, match.state, None, match.state.decisions)
        scene = scene_of(match, match.state, seat, self._since(seat), offer=offer)
        return evolve(scene, story=self._unread(scene.story, seat))

    def _since(self, seat: int) -> int | None:
        """Their last move, or else the one that ended a round whose scores they have read."""
        match = self.match
        since = match.last_decision(match.humans if seat == PUBLIC else [seat], forced_too=not self.skips_forced_moves)
        return since if self._has_read is None or (since is not None and since > self._has_read) else self._has_read

    def _unread(self, story: tuple[Told, ...], seat: int) -> tuple[Told, ...]:
        if self._has_read is None or self._has_read != self._since(seat):
            return story
        return story[next((at + 1 for at, each in enumerate(story) if each.scores), 0) :]

    def _tell(self, since: int | None) -> None:
        """For those who watch bots play."""
        self.screen.answer(told(story_at(self.match, self.match.state, None, since), self.screen.width))

    def _stop_after_a_round(self) -> None:
        """Its scores are read before the next deal is shown."""
        match, state = self.match, self.match.state
        if not match.humans or not any(event.kind == "award" for event in state.events(PUBLIC, 1)):
            return
        if not any(each.scores for each in story_at(match, state, PUBLIC, state.decisions - 1)):
            return
        seat = match.humans[0] if len(match.humans) == 1 else PUBLIC
        story = self._unread(story_at(match, state, seat, self._since(seat)), seat)
        self.screen.pause(story[: max(at + 1 for at, each in enumerate(story) if each.scores)])
        if len(match.humans) == 1:
            self._has_read = state.decisions - 1
        else:
            # Everybody has been looking, so even the same player is handed the keyboard again.
            self._watcher = PUBLIC

    def play(self, move: Move) -> None:
        try:
            self.match.play(move)
        except RulesError as error:
            raise self._with_a_save(error, move) from None
        self.keep()
        self._stop_after_a_round()

    def _with_a_save(self, error: RulesError, *failing: Move, lead: str = "See it again") -> RulesError:
        match = self.match
        try:
            path = save_fault(match.game, match.seed, [*match.moves, *failing])
        except SaveError:
            return error
        return noted(error, f"{lead}: rulesrun replay {shell_word(path)}")

    def _bot_moves(self, seat: int) -> None:
        match = self.match
        if (unattended := self._unattended + 1) > MOST_MOVES_UNATTENDED:
            title = f"the game has not ended after {MOST_MOVES_UNATTENDED:,} moves by bots alone"
            raise self._with_a_save(mistake(title, match.game.program.span))
        self._unattended, moves = unattended, match.state.moves()
        if self.screen.is_live and len(moves) > 1 and match.seats[seat] not in _QUICK_BOTS:
            self.screen.show(self._scene(self._watcher))
            self.screen.wait(tr("{who} is thinking…", who=match.look.names[seat]))
        try:
            move = self.move_of(self._bots[seat], match.seed)
        except RulesError as error:
            lead = f"{match.look.names[seat]} met this while choosing a move. See the game so far"
            raise self._with_a_save(error, lead=lead) from None
        self.play(move)
        if not match.humans:
            self._tell(match.state.decisions - 1)

    def _human_moves(self, seat: int) -> None:
        """Until the position is another."""
        self._unattended = self._forced = 0
        if self._is_private and self.screen.is_interactive and seat != self._watcher:
            self._hand_over(seat)
        self._watcher, state = seat, self.match.state
        if self._has_read is not None and self._has_read >= state.decisions:
            # It has been undone.
            self._has_read = None
        if self.is_quitting:
            return
        self.screen.show(self._scene(seat))
        self._tell_news()
        while self.match.state is state and not self.is_quitting:
            hint = tr("type a move · Tab lists them · {help}", help=commands.spelt(self, "help"))
            self.obey(self._ask("> ", hint, seat))

    def _ask(self, prompt: str, hint: str, seat: int) -> str:
        if self._put_back:
            return self._put_back.pop()
        return self.screen.ask(prompt, hint, self._completions, seat).strip()

    def _hand_over(self, seat: int) -> None:
        self.screen.wipe()
        self._watcher, name = PUBLIC, self.match.look.player(seat)
        self.screen.show(self._scene(PUBLIC))
        self.screen.answer([joined(tr_parts("Pass the keyboard to {name}.", name=name), "").styled(BOLD)])
        line = self.screen.ask(tr("{name}, press Enter when only you can see the screen.", name=name))
        self.is_quitting = commands.command_called(line.strip()) is commands.COMMANDS["quit"]

    def obey(self, line: str) -> None:
        if not line or line.startswith("#"):
            return
        word, _, rest = line.replace("\t", " ").partition(" ")
        if command := commands.named(self, word):
            try:
                command.run(self, rest.strip())
            except RulesError as error:
                self.say(str(error))
        else:
            for move in guiding.moves_meant(self, line):
                self.play(move)

    def _completions(self, line: str) -> Iterator[Completion]:
        word, space, rest = line.lstrip().partition(" ")
        command = commands.named(self, word) if space else None
        if command and not command.takes_a_move:
            return
        lead, typed = (f"{word} ", rest.lstrip()) if command else ("", line.lstrip())
        for each in choices.completions(self.question, folded(typed).replace(",", " ")):
            yield Completion(
                lead + each.text + " " * (each.open is not None), ink(each.word).text, meaning(self.sight, each).text
            )
        if word and not space:
            yield from commands.completions(self, word)
