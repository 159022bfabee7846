"""What a command at the prompt can reach: the game, its save, and the people at the screen."""

from __future__ import annotations

from rulesrun.presentation.ink import Ink, ink
from rulesrun.presentation.sight import Sight
from rulesrun.saves.keeper import Keeper
from rulesrun.terminal.match import Match
from rulesrun.terminal.scenes import Screen

_YES, _NO = ("y", "yes"), ("n", "no", "")


class Console:
    def __init__(self, match: Match, keeper: Keeper, screen: Screen, think: float | None) -> None:
        self.match, self.keeper, self.screen, self.think = match, keeper, screen, think
        self.is_quitting = False
        # The seats that have asked not to be stopped at windows, and whether that holds in their own turns too.
        self.autopassing: dict[int, bool] = {}
        self._put_back: list[str] = []
        self._news: str | None = None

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
        return Sight(self.match.state, self.match.look, self.match.state.to_move)

    def keep(self) -> None:
        self._news = self.keeper.try_to_keep(self.match.save) or self._news

    def _tell_news(self) -> None:
        if self._news:
            self.screen.answer([ink(self._news, "bold red")])
        self._news = None

    def say(self, text: str) -> None:
        self.screen.answer([ink(line) for line in text.split("\n")])

    def put_back(self, line: str) -> None:
        """An answer that turns out to be a move or a command is taken as the next line."""
        self._put_back.append(line)

    def confirms(self, question: Ink) -> bool:
        self.screen.answer([question])
        line = self._put_back.pop() if self._put_back else self.screen.ask("yes or no? ", "", None, None).strip()
        if line.casefold() not in _YES + _NO:
            self.put_back(line)
        return line.casefold() in _YES
