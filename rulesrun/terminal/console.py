"""What a command at the prompt can reach: the game, its save, and the people at the screen."""

from __future__ import annotations

from rulesrun.bots import Bot, decide, make_bot
from rulesrun.bots.mcts import NoEngine
from rulesrun.presentation.asking import question_of
from rulesrun.presentation.ink import Ink, ink
from rulesrun.presentation.scene import Question
from rulesrun.presentation.sight import Sight
from rulesrun.saves.keeper import Keeper
from rulesrun.terminal.match import Match
from rulesrun.terminal.scenes import Screen
from rulesrun_dsl.wording import tr, trc
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import Move


def is_yes(line: str) -> bool:
    return line.casefold() in ("y", "yes", *trc("what may be typed", "y yes").split())


def _is_no(line: str) -> bool:
    return line.casefold() in ("", "n", "no", *trc("what may be typed", "n no").split())


def as_sentence(reason: str) -> str:
    return reason if reason.endswith((".", "?", "!")) else reason + "."


class Console:
    def __init__(self, match: Match, keeper: Keeper, screen: Screen, think: float | None) -> None:
        self.match, self.keeper, self.screen, self.think = match, keeper, screen, think
        self.is_quitting = False
        # The seats that have asked not to be stopped at windows, and whether that holds in their own turns too.
        self.autopassing: dict[int, bool] = {}
        self._last_asked: tuple[State, Sight, Question] | None = None
        self._put_back: list[str] = []
        self._news: str | None = None
        self._has_said_no_engine = False

    @property
    def _is_private(self) -> bool:
        """Whether the people at this keyboard have something to keep from each other."""
        return len(self.match.humans) > 1 and self.match.needs_privacy

    @property
    def skips_forced_moves(self) -> bool:
        return self.screen.is_live and not self._is_private

    @property
    def sight(self) -> Sight:
        """That of the human who is to move."""
        return self._asked()[1]

    @property
    def question(self) -> Question:
        return self._asked()[2]

    def _asked(self) -> tuple[State, Sight, Question]:
        """Kept while the position stays, since completion needs it at each key."""
        state = self.match.state
        if self._last_asked is None or self._last_asked[0] is not state:
            sight = Sight(state, self.match.look, state.to_move, state.decisions)
            question = question_of(sight, previews=False, refusals=False)
            assert question
            self._last_asked = state, sight, question
        return self._last_asked

    def move_of(self, bot: Bot, seed: int) -> Move:
        """Where the search cannot run, the game goes on without it."""
        try:
            return decide(bot, self.match.state, seed)
        except NoEngine as error:
            if not self._has_said_no_engine:
                self._news = tr("{reason}. So `greedy` plays in its place.", reason=error.diagnostics[0].title)
            self._has_said_no_engine = True
            if not self.match.humans:
                self._tell_news()
            return decide(make_bot("greedy"), self.match.state, seed)

    def keep(self) -> None:
        self._news = self.keeper.try_to_keep(self.match.save) or self._news

    def _tell_news(self) -> None:
        if self._news:
            self.screen.answer([ink(self._news, "bold red")])
        self._news = None

    def say(self, text: str) -> None:
        self.screen.answer([ink(line) for line in text.split("\n")])

    def refuse(self, reason: str) -> None:
        self.screen.answer([ink(f"  {tr('No:')} ", "bold red") + as_sentence(reason)])

    def put_back(self, line: str) -> None:
        """An answer that turns out to be a move or a command is taken as the next line."""
        self._put_back.append(line)

    def confirms(self, question: Ink) -> bool:
        self.screen.answer([question])
        line = self._put_back.pop() if self._put_back else self.screen.ask(tr("yes or no?") + " ").strip()
        if not is_yes(line) and not _is_no(line):
            self.put_back(line)
        return is_yes(line)
