"""Where a game's work goes: random games, with every operation counted against its line of the rules."""

from __future__ import annotations

from collections import Counter
from enum import StrEnum, auto
from random import Random
from typing import NamedTuple

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.source import Source
from rulesrun_interpreter.backend.python.counting import CountingBuild, Work
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.passes.pipeline import PASSES, prepared
from rulesrun_interpreter.play.faults import no_legal_move, with_the_way_there
from rulesrun_interpreter.play.scoring import Scorer
from rulesrun_interpreter.runtime.chance import MASK
from rulesrun_interpreter.runtime.layout import RawMove, Slots
from rulesrun_interpreter.runtime.raw_events import RawEvent

# A search looks at the scores about this often.
_SCORED_EVERY = 10
# With no number of games given, play stops after the game that passes either of these, or at once at the third.
_ENOUGH_DECISIONS, _ENOUGH_WORK, _MOST_WORK = 5_000, 20_000_000, 60_000_000
_MOST_GAMES = 200


class Task(StrEnum):
    LISTING = auto()
    PLAYING = auto()
    SCORING = auto()


class LineCost(NamedTuple):
    """`task` and `mostly` are the largest parts of its `work`."""

    source: Source
    line: int
    work: int
    task: Task
    mostly: Work


class Profile(NamedTuple):
    """`lines` has the costliest first, and `moves` counts the legal moves of each action at all the decisions."""

    games: int
    decisions: int
    lines: list[LineCost]
    tasks: dict[Task, int]
    moves: Counter[str]

    @property
    def work(self) -> int:
        return sum(self.tasks.values())


def profile(game: Game, seed: int = 0, games: int | None = None, max_moves: int = limits.MAX_MOVES) -> Profile:
    """With no number of `games`, as many as a few seconds allow: but by the count, so that the answer is the same."""
    player, played = _Player(game, max_moves, None if games else _MOST_WORK), 0
    while played < (games or _MOST_GAMES):
        player.play(seed + played)
        played += 1
        if games is None and (player.decisions >= _ENOUGH_DECISIONS or player.work() >= _ENOUGH_WORK):
            break
    parts: dict[tuple[Source, int], Counter[tuple[Task, Work]]] = {}
    for task, build in player.builds.items():
        for (source, line, work), count in build.counts().items():
            parts.setdefault((source, line), Counter())[task, work] += count
    # What belongs to no line, such as passing the turn, is counted against the game's title.
    parts.pop((game.program.span.source, game.program.span.line), None)
    lines = [LineCost(*place, part.total(), *part.most_common(1)[0][0]) for place, part in parts.items()]
    lines.sort(key=lambda each: (-each.work, each.source.name, each.line))
    tasks = {task: build.counts().total() for task, build in player.builds.items()}
    moves = Counter({game.move_table.actions[action].name: count for action, count in sorted(player.moves.items())})
    return Profile(played, player.decisions, lines, tasks, moves)


class _Player:
    def __init__(self, game: Game, max_moves: int, most_work: int | None) -> None:
        self._game, self._max_moves, self._most_work = game, max_moves, most_work
        self.builds = {task: CountingBuild(game.unit, game.layout, task is Task.PLAYING) for task in Task}
        passes, scoring = PASSES if game.optimise else (), self.builds[Task.SCORING]
        self._scorer = Scorer(
            game.program, game.layout.winners, lambda inputs, expr: scoring.function(inputs, prepared(expr, passes))
        )
        self.decisions = 0
        self.moves: Counter[int] = Counter()

    def work(self) -> int:
        return sum(build.counts().total() for build in self.builds.values())

    def play(self, seed: int) -> None:
        game, made = self._game, list[RawMove]()
        slots = game.layout.initial[:]
        slots[game.layout.chance] = seed & MASK
        try:
            with limits.room_to_recurse():
                self._play(slots, Random(seed), made)
        except RulesError as error:
            raise with_the_way_there(error, game, seed, [*map(game.move_for, made)]) from None
        self.decisions += len(made)

    def _play(self, slots: Slots, random: Random, made: list[RawMove]) -> None:
        game, playing, events = self._game, self.builds[Task.PLAYING], list[RawEvent]()
        playing.runner(game.unit.setup)(slots, events.append)
        while (decision := slots[game.layout.decision]) >= 0 and len(made) < self._max_moves:
            if not (moves := self.builds[Task.LISTING].listers[decision](slots)):
                raise no_legal_move(game, slots)
            self.moves.update(move[0] for move in moves)
            made.append(moves[int(random.random() * len(moves))])
            playing.resumers[decision](slots, events.append, made[-1])
            if len(made) % _SCORED_EVERY == 0:
                self._scorer.estimates(slots) or self._scorer.scores(slots, False)
            if len(made) % _SCORED_EVERY**2 == 0 and self._most_work and self.work() > self._most_work:
                break
        playing.count_pieces(events)
        if decision < 0:
            self._scorer.verdict(slots)
