"""`tune`: search the values of some options for those that come nearest to a goal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from math import inf, prod

from attrs import Factory, define

from rulesrun.lab.analysis.distances import Distance, distance
from rulesrun.lab.analysis.evidence import Result
from rulesrun.lab.bench import Bench
from rulesrun.lab.design import effort
from rulesrun.lab.design.arms import Arm, Study, change_name
from rulesrun.lab.design.defaults import AS_IS
from rulesrun.lab.design.goals import Goal
from rulesrun.lab.design.ranges import Axis, with_values
from rulesrun.lab.design.requests import Request
from rulesrun.lab.design.trials import on_fresh_seeds
from rulesrun_dsl.diagnostics import RulesError, wrong_setting
from rulesrun_interpreter.game import Game

# A position on each axis.
Point = tuple[int, ...]
_SECONDS = 80
_SEARCH, _FINAL, _CONFIRM = 0.5, 0.3, 0.2
_GAMES, _FEWEST_GAMES = 400, 40
_WHOLE_GRID, _WHOLE_LINE, _USUAL_LINE = 27, 9, 12
_STRIDE, _SWEEPS, _FINALISTS, _MOST_CORNERS = 3, 3, 4, 8


@define
class Candidate:
    """It has a `result` or else a `refusal`, which is why the rules do not load with these values."""

    values: dict[str, int | str]
    result: Result | None = None
    distance: Distance | None = None
    refusal: str = ""

    @property
    def name(self) -> str:
        return change_name({name: str(value) for name, value in self.values.items()}, ())

    @property
    def size(self) -> float:
        return round(self.distance.size, 12) if self.distance else inf


@define
class Tuning:
    """`confirmed` is the best candidate on seeds that had no part in choosing it, and `as_is` the game as it stands."""

    game: Game
    axes: Sequence[Axis]
    goal: Goal
    as_is: Result
    tried: list[Candidate] = Factory(list)
    best: Candidate | None = None
    confirmed: Candidate | None = None


def tune(bench: Bench, game: Game, axes: Sequence[Axis], goal: Goal, request: Request) -> Tuning:
    return _Tuner(bench, game, axes, goal, request).tuned()


class _Tuner:
    def __init__(self, bench: Bench, game: Game, axes: Sequence[Axis], goal: Goal, request: Request) -> None:
        self._bench, self._game, self._axes, self._goal, self._request = bench, game, axes, goal, request
        self._method = request.method(game, 0.1 * bench.width)
        self._start = tuple(axis.start for axis in axes)
        self._tried: dict[Point, Candidate] = {}
        self._is_small = prod(len(axis.values) for axis in axes) <= (_WHOLE_GRID if axes[1:] else _WHOLE_LINE)
        expected = prod(len(axis.values) for axis in axes) if self._is_small else _USUAL_LINE * len(axes)
        self._share = _SEARCH / (1 + expected)

    def tuned(self) -> Tuning:
        tuning = Tuning(self._game, self._axes, self._goal, self._played(AS_IS, self._game, self._share, 1, 0))
        if not self._goal.measure and not tuning.as_is.fairness and tuning.as_is.unfinished < tuning.as_is.games:
            why = "All of its seats win or lose together." if tuning.as_is.is_cooperative else "Give `--rotate`."
            hint = "Or name another goal, as in `--goal wins.p1=60%`."
            raise wrong_setting("the seats of this game cannot be compared for fairness", why, hint)
        with self._bench.until_stopped():
            self._search()
            tuning.best = self._final()
            if tuning.best:
                tuning.confirmed = self._again(tuning.best, _CONFIRM, 5, 2)
        tuning.tried = [self._tried[point] for point in sorted(self._tried)]
        if not tuning.best and self._tried and self._tried[self._best()].distance:
            tuning.best = self._tried[self._best()]
        return tuning

    def _search(self) -> None:
        if self._is_small:
            self._try(product(*(range(len(axis.values)) for axis in self._axes)))
            return
        self._try([self._start])
        self._descend()
        # Where no one option helps alone, several may together.
        best = self._tried[self._best()].distance
        if not (best and best.is_met) and 2 < 2 ** len(self._axes) <= _MOST_CORNERS:
            self._try(product(*((0, len(axis.values) - 1) for axis in self._axes)))
            self._descend()

    def _descend(self) -> None:
        for _ in range(_SWEEPS):
            before = self._best()
            for axis in range(len(self._axes)):
                self._along(axis, self._best())
            best = self._tried[self._best()].distance
            if self._best() == before or not self._axes[1:] or (best and best.is_met):
                return

    def _along(self, axis: int, through: Point) -> None:
        """Stride outwards, since far values may be slow to play. Then halve the gaps that may hold the goal."""
        values, origin, line = self._axes[axis].values, through[axis], dict[int, Candidate]()

        def visit(at: int) -> Candidate:
            self._try([point := (*through[:axis], at, *through[axis + 1 :])])
            line[at] = self._tried[point]
            return line[at]

        def crossings() -> list[tuple[int, int]]:
            ends = ((a, b, line[a].distance, line[b].distance) for a, b in pairwise(sorted(line)))
            return [(a, b) for a, b, one, other in ends if one and other and one.is_across_from(other)]

        if len(values) <= _WHOLE_LINE or isinstance(values[0], str):
            for at in range(len(values)):
                visit(at)
            return
        stride, ways = 1, [-1, 1]
        visit(origin)
        while ways and not crossings():
            for way in list(ways):
                at = min(max(origin + way * stride, 0), len(values) - 1)
                if _is_hopeless(visit(at), line.values()) or at in (0, len(values) - 1):
                    ways.remove(way)
            stride *= _STRIDE
        while True:
            best = min(line, key=lambda at: (line[at].size, abs(at - origin)))
            beside = [gap for gap in pairwise(sorted(line)) if best in gap and line[best].size]
            if not (gaps := [(a, b) for a, b in crossings()[:1] + beside if b - a > 1]):
                return
            visit(sum(gaps[0]) // 2)

    def _try(self, points: Iterable[Point]) -> None:
        for point in points:
            if point in self._tried:
                continue
            candidate = Candidate({axis.name: axis.values[at] for axis, at in zip(self._axes, point, strict=True)})
            try:
                game = with_values(self._game, candidate.values)
            except RulesError as error:
                candidate.refusal = error.diagnostics[0].title
            else:
                candidate.result = self._played(candidate.name, game, self._share, 1, 0)
                candidate.distance = distance(candidate.result, self._goal)
            self._tried[point] = candidate

    def _order(self, point: Point) -> tuple[float, int, Point]:
        """Among equals, the smallest change."""
        return self._tried[point].size, sum(abs(a - b) for a, b in zip(point, self._start, strict=True)), point

    def _best(self) -> Point:
        return min(self._tried, key=self._order)

    def _final(self) -> Candidate | None:
        """Those that the search could not tell from the best play again, for longer."""
        best, *others = (self._tried[point] for point in sorted(self._tried, key=self._order))
        if not best.distance:
            return None
        reach = best.size + 1.5 * best.distance.doubt
        finalists = [best, *(each for each in others if each.size < reach)][:_FINALISTS]
        if not finalists[1:]:
            return best
        sizes = [self._again(each, _FINAL / len(finalists), 4, 1).size for each in finalists]
        return finalists[sizes.index(min(sizes))]

    def _again(self, candidate: Candidate, share: float, times: int, seeds: int) -> Candidate:
        assert candidate.result
        result = self._played(candidate.name, candidate.result.arm.game, share, times, seeds)
        return Candidate(candidate.values, result, distance(result, self._goal))

    def _played(self, name: str, game: Game, share: float, times: int, seeds: int) -> Result:
        """With so many times the games of the search, if its share of the time allows, and on the nth lot of seeds."""
        request, most = self._request, _GAMES * times * (25 if self._request.seconds else 1)
        if request.games:
            games = request.games * times
        else:
            cost = effort.seconds_a_game(game, self._method.seats.bots)
            games = effort.games_within(
                share * request.allowance(_SECONDS, self._bench.width), cost, _FEWEST_GAMES, most
            )
        arm = on_fresh_seeds(Arm(name, game, self._method, games), seeds)
        doing = ("Trying", "Trying again", "Confirming")[seeds]
        [result] = self._bench.run(request.limited(Study("", ((arm,),)), share), f"{doing} {name}"[:36]).results
        return result


def _is_hopeless(candidate: Candidate, others: Iterable[Candidate]) -> bool:
    """Whether to go no further this way: it does not play, though others do, or is far worse than they are."""
    best = min(each.size for each in others)
    if not candidate.distance:
        return best < inf
    return candidate.size > best + 3 * candidate.distance.doubt
