"""`review`: play a game in many ways, each to answer one of a designer's questions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise

from attrs import evolve

from rulesrun.bots.seats import MOST_SIMULATIONS
from rulesrun.lab.analysis import worth
from rulesrun.lab.analysis.evidence import Result
from rulesrun.lab.analysis.matches import Match
from rulesrun.lab.analysis.review import Charge, Review
from rulesrun.lab.analysis.worth import ACTION, Thing
from rulesrun.lab.bench import Bench
from rulesrun.lab.design import effort
from rulesrun.lab.design.arms import Arm, Study
from rulesrun.lab.design.requests import Request
from rulesrun.lab.design.trials import RANDOM, on_fresh_seeds
from rulesrun.lab.inquiries.matches import matches_in, matches_study
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.english import counted
from rulesrun_interpreter.game import Game

_SECONDS = 90
# Each step's share of the time, and the most games that it plays of a quick game, for each of its arms.
_SURVEY, _OTHER_COUNTS, _SKILL, _LADDER = (0.12, 1_000), (0.14, 600), (0.03, 800), (0.18, 400)
_SCREENING, _CONFIRMING = (0.32, 300), (0.2, 800)
# It takes many more games to show that there is no skill than that there is.
_NO_SKILL = (0.2, 3_000)
_FEWEST_GAMES, _RUNG, _MOST_COUNTS = 40, 4, 6
_MOST_ACTIONS, _MOST_FAMILIES, _SUSPECTS, _TYPICAL = 8, 3, 3, 2
# A seat that may not end the game must not keep a trial waiting.
_LONGEST_TRIAL = 5


def review(bench: Bench, title: str, game: Game, request: Request, every_count: bool) -> Review:
    """With `every_count`, the seats are also measured at the other numbers of players."""
    reviewer = _Reviewer(bench, title, game, request)
    found = reviewer.review
    with bench.until_stopped():
        is_playable = 2 * found.main.unfinished < found.main.games
        if is_playable:
            reviewer.climb_the_ladder()
        if every_count:
            reviewer.survey_other_counts()
        if is_playable:
            reviewer.restrict()
    found.crashed_trial = bench.crashed_trial
    return found


class _Reviewer:
    def __init__(self, bench: Bench, title: str, game: Game, request: Request) -> None:
        self._bench, self._game, self._request = bench, game, request
        self._seconds, self._scale = request.allowance(_SECONDS, bench.width), 25.0 if request.seconds else 1.0
        self._cores = _SURVEY[0] / 2 * bench.width
        bots = request.method(game, self._cores).seats.bots
        if request.games:
            self._seconds = request.games * effort.seconds_a_game(game, bots) / _SURVEY[0]
            self._scale = request.games / _SURVEY[1]
        self.review = Review(title, [self._survey(game, _SURVEY, request.games)])
        main = self.review.main
        longest = max(100, _LONGEST_TRIAL * main.histograms["decisions"].high)
        self._like = evolve(main.arm, method=evolve(main.arm.method, max_moves=min(request.max_moves, longest)))

    def survey_other_counts(self) -> None:
        counts = [each for each in self._game.program.player_range if each != self._game.players]
        if len(counts) > _MOST_COUNTS:
            counts = [counts[at * (len(counts) - 1) // (_MOST_COUNTS - 1)] for at in range(_MOST_COUNTS)]
        for players in counts:
            try:
                game = Game(evolve(self._game.recipe, players=players).compile())
            except RulesError as error:
                self.review.refusals[players] = error.diagnostics[0].title
            else:
                self.review.surveys.append(self._survey(game, (_OTHER_COUNTS[0] / len(counts), _OTHER_COUNTS[1])))

    def climb_the_ladder(self) -> None:
        bot, budget = self.review.bot, effort.simulations_of(self.review.bot)
        for step in (_SKILL, _NO_SKILL):
            skill = self.review.skill = self._matches([bot], RANDOM, step, "Luck or skill").get(bot)
            if not skill or skill.is_better or skill.is_no_better:
                break
        budgets = [max(1, budget // _RUNG), budget, budget * _RUNG, budget * _RUNG**2]
        rungs = [effort.searcher(each) for each in dict.fromkeys(budgets) if each <= MOST_SIMULATIONS]
        # A rung costs what the usual bot's games do, so the higher ones have fewer.
        seconds = min(_LADDER[0] * self._seconds / 3, self._scale * _SURVEY[1] * self._cost(bot, bot))
        for lower, higher in pairwise(rungs):
            if seconds / self._cost(higher, lower) < _FEWEST_GAMES and higher == rungs[-1]:
                break
            step = (seconds / self._seconds, _LADDER[1])
            self.review.ladder += self._matches([higher], lower, step, f"Thinking longer, {higher}").values()

    def restrict(self) -> None:
        things = self.review.things = worth.things_in(self.review.main)
        order = self._game.program.scoring.order
        weak = {each: peer for each in _least_chosen(things) if (peer := worth.weak_peer(each, things))}
        self._try(_to_forbid(things), [*weak, *weak.values()], [], _SCREENING, "Restricted play")
        peers = {each: worth.strong_peer(each, things) for each in things if each.without}
        dear = [each for each in peers if worth.stands_out(each, peers[each], things, order, sure=False)]
        dominant = [each for each in peers if worth.is_dominant(each, sure=False)]
        strong = sorted({*dear, *dominant}, key=_dearest_first)[:_SUSPECTS]
        weak = {each: peer for each, peer in weak.items() if worth.is_too_weak(each, peer, sure=False)}
        yardsticks = [peer for each in strong if each in dear and (peer := peers[each])]
        self._like = on_fresh_seeds(self._like)
        mindless = [each for each in strong if each in dominant]
        self._try([*strong, *yardsticks, *weak], [*weak, *weak.values()], mindless, _CONFIRMING, "The suspects")
        for each in strong:
            if each in dear and worth.stands_out(each, peers[each], things, order, sure=True):
                self.review.charges.append(Charge(each, peers[each], is_strong=True))
            elif worth.is_dominant(each, sure=True):
                self.review.charges.append(Charge(each, None, is_strong=True))
        self.review.charges += [
            Charge(each, peer, is_strong=False)
            for each, peer in weak.items()
            if worth.is_too_weak(each, peer, sure=True)
        ]

    def _try(
        self,
        without: Sequence[Thing],
        preferring: Sequence[Thing],
        mindless: Sequence[Thing],
        step: tuple[float, int],
        doing: str,
    ) -> None:
        bot = self.review.bot
        bots = [f"{bot}-{each.name}" for each in without] + [f"{bot}+{each.name}" for each in preferring]
        bots += [f"{RANDOM}+{each.name}" for each in mindless]
        found = self._matches(list(dict.fromkeys(bots)), bot, step, doing, is_paired=True) if bots else {}
        for each in without:
            each.without = found.get(f"{bot}-{each.name}")
        for each in preferring:
            each.preferring = found.get(f"{bot}+{each.name}")
        for each in mindless:
            each.mindless = found.get(f"{RANDOM}+{each.name}")

    def _matches(
        self, bots: Sequence[str], others: str, step: tuple[float, int], doing: str, is_paired: bool = False
    ) -> Mapping[str, Match]:
        is_team = self.review.main.is_cooperative
        cost = sum(self._cost(bot, others) for bot in bots) + self._cost(others, others) * (is_paired or is_team)
        study = matches_study(self._like, bots, others, self._games(step, cost), is_team, is_paired)
        evidence = self._bench.run(evolve(self._request.limited(study, step[0]), patience=None), doing)
        return matches_in(evidence, others, is_team)

    def _survey(self, game: Game, step: tuple[float, int], games: int | None = None) -> Result:
        method, name = self._request.method(game, self._cores), counted(game.players, "player")
        arm = Arm(name, game, method, games or self._games(step, effort.seconds_a_game(game, method.seats.bots)))
        [result] = self._bench.run(self._request.limited(Study("", ((arm,),)), step[0]), name).results
        return result

    def _cost(self, bot: str, others: str) -> float:
        rest = bot if self.review.main.is_cooperative else others
        return effort.seconds_a_game(self._game, [bot, *[rest] * (self._game.players - 1)])

    def _games(self, step: tuple[float, int], cost: float) -> int:
        share, most = step
        return effort.games_within(share * self._seconds, cost, _FEWEST_GAMES, round(most * self._scale))


def _dearest_first(thing: Thing) -> tuple[float, str]:
    return thing.without.gain.value if thing.without else 0.0, thing.name


def _to_forbid(things: Sequence[Thing]) -> list[Thing]:
    """The actions, and of each family of faces the few that look strongest, with some typical ones to compare."""
    actions = [each for each in things if each.family == ACTION]
    busiest = sorted(actions, key=lambda each: -each.part)[:_SUSPECTS]
    picked = list(dict.fromkeys(busiest + _likeliest(actions)))[:_MOST_ACTIONS] if actions[1:] else []
    for family in _families(things):
        by_choice = sorted(family, key=lambda each: each.chosen)
        suspects = _likeliest(family)[:_SUSPECTS]
        others = [each for each in by_choice if each not in suspects]
        picked += suspects + others[(len(others) - 1) // 2 :][:_TYPICAL]
    return picked


def _families(things: Sequence[Thing]) -> list[list[Thing]]:
    """Of faces, those first in which one most goes with winning."""
    names = dict.fromkeys(each.family for each in things if each.family != ACTION)
    families = [[each for each in things if each.family == name] for name in names]
    families.sort(key=lambda family: -max(each.company for each in family))
    return [family for family in families if family[1:]][:_MOST_FAMILIES]


def _likeliest(things: Sequence[Thing]) -> list[Thing]:
    """By turns, the one that most goes with winning, and the one that the bots most want."""
    orders = sorted(things, key=lambda each: -each.company), sorted(things, key=lambda each: -each.chosen)
    return list(dict.fromkeys(each for pair in zip(*orders, strict=True) for each in pair))


def _least_chosen(things: Sequence[Thing]) -> list[Thing]:
    unwanted = [each for each in things if worth.weak_peer(each, things)]
    return sorted(unwanted, key=lambda each: each.chosen)[:_SUSPECTS]
