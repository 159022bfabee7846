"""What a study's sums say: each measure with its interval, and which differences are more than luck."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from attrs import Factory, define, evolve, frozen

from rulesrun.lab.analysis import stats
from rulesrun.lab.analysis.histograms import Histogram
from rulesrun.lab.analysis.stats import ALPHA, Estimate, Sums
from rulesrun.lab.analysis.tally import StudyTally, Tally
from rulesrun.lab.design.arms import Arm, Study
from rulesrun.lab.design.measures import Measure
from rulesrun.lab.design.records import CRASHED, STOPPED, Record
from rulesrun.saves import save_fault
from rulesrun_dsl.diagnostics import RulesError

SAME, UNCLEAR, PERHAPS = "the same", "no clear change", "could be luck"


@frozen
class Fault:
    """A game that did not finish, with its save, or else why it has none."""

    record: Record
    save: Path | None
    unsaved: str = ""


@define
class Change:
    """`luck` is the p-value, and `allowed_luck` the same once the study's other measures are allowed for."""

    measure: Measure
    base: Estimate
    changed: Estimate
    difference: Estimate
    differs: bool
    luck: float
    allowed_luck: float = 1.0

    @property
    def is_real(self) -> bool:
        return self.allowed_luck <= ALPHA and self._excludes_zero

    @property
    def verdict(self) -> str:
        if self.is_real:
            return self.measure.words[self.difference.value > 0]
        return SAME if not self.differs else PERHAPS if self._excludes_zero else UNCLEAR

    @property
    def _excludes_zero(self) -> bool:
        low, high = self.difference.interval or (0, 0)
        return low > 0 or high < 0


@frozen
class Fairness:
    """`even` is what each seat would win if all were alike. `edges` has 1 or -1 for a seat that is not, or else 0."""

    even: float
    edges: list[int]


@define
class Result:
    """Of one arm. A measure that no game counted towards has no estimate. A baseline has no `changes`.

    `known` are the arm's measures, as they are shown. In a game that `is_cooperative`, the first seat stands for all.
    """

    arm: Arm
    known: list[Measure]
    sums: dict[str, Sums]
    is_cooperative: bool
    games: int
    stopped: int
    crashed: int
    estimates: dict[str, Estimate]
    histograms: dict[str, Histogram]
    fairness: Fairness | None
    faults: list[Fault]
    changes: dict[str, Change] = Factory(dict)

    @property
    def unfinished(self) -> int:
        return self.stopped + self.crashed

    @property
    def seats(self) -> Sequence[str]:
        return self.arm.game.program.players.names

    def measures(self, *kinds: str) -> list[Measure]:
        """Those that have an estimate: all of them, or of some kinds."""
        return [each for each in self.known if each.name in self.estimates and each.kind in (kinds or [each.kind])]

    def over_the_game(self, kind: str) -> list[Measure]:
        """A measure at each tenth of the game, except where nine games in ten have no leader yet."""
        return [each for each in self.measures(kind) if 10 * self.estimates[each.name].games >= self.games]

    def measure(self, name: str) -> Measure:
        return next(each for each in self.known if each.name == name)

    def surely(self, name: str, alpha: float) -> stats.Interval:
        """A share's interval, at another level than 95%."""
        found = stats.estimate(self.sums[name], True, alpha)
        return (found and found.interval) or (0.0, 1.0)


@frozen
class Evidence:
    """`games` is how many were played in all, and `stopped_by` what cut the study short."""

    study: Study
    games: int
    groups: list[list[Result]]
    stopped_by: BaseException | None = None

    @property
    def results(self) -> list[Result]:
        return [result for group in self.groups for result in group]

    @property
    def changes(self) -> list[Change]:
        return [change for result in self.results for change in result.changes.values()]

    @property
    def ran_out_of_patience(self) -> bool:
        stopped = sum(result.stopped * result.arm.method.max_moves for result in self.results)
        return self.games < self.study.games and stopped >= (self.study.patience or float("inf"))

    def is_main(self, measure: Measure) -> bool:
        return measure.name in self.study.chosen if self.study.chosen else measure.is_main


def evidence_of(tally: StudyTally, stopped_by: BaseException | None = None) -> Evidence:
    arms = len(tally.study.arms)
    evidence = Evidence(tally.study, tally.games, [], stopped_by)
    for group in tally.groups:
        evidence.groups.append(results := [_result(each, arms) for each in group])
        for each, result in zip(group[1:], results[1:], strict=True):
            result.changes = {change.measure.name: change for change in _changes(group[0], each, results[0], result)}
    _allow_for_each_other(evidence.changes, evidence.is_main)
    return evidence


def _result(tally: Tally, arms: int) -> Result:
    estimates = {
        measure.name: found
        for measure in tally.arm.measures
        if (found := stats.estimate(tally.sums[measure.name], measure.is_share))
    }
    histograms = {name: histogram for name, histogram in tally.histograms.items() if histogram.bins}
    # A trial's bot may well be the reason why its game does not end.
    worth_seeing = [each for each in tally.faults if each.ending == CRASHED or not tally.arm.method.is_trial]
    faults = [_saved(tally.arm, record) for record in worth_seeing]
    stopped, crashed = tally.endings[STOPPED], tally.endings[CRASHED]
    arm, games = tally.arm, tally.endings.total()
    is_cooperative = games > stopped + crashed and not tally.contested and not _may_be_contested(arm)
    known = [_for_a_team(each, arm) for each in arm.measures] if is_cooperative else arm.measures
    fairness = None if is_cooperative or arm.method.is_trial else _fairness(tally, arms)
    return Result(
        arm, known, tally.sums, is_cooperative, games, stopped, crashed, estimates, histograms, fairness, faults
    )


def _may_be_contested(arm: Arm) -> bool:
    return bool(arm.game.program.scoring.order) and not arm.game.program.scoring.team and arm.game.players > 1


def _for_a_team(measure: Measure, arm: Arm) -> Measure:
    if measure.name == f"wins.{arm.game.program.players.names[0]}" and arm.game.players > 1:
        return evolve(measure, label="the team wins")
    is_of_rivals = measure.kind in ("wins", "bot_wins", "ties", "margin", "lead_changes") and arm.game.players > 1
    return evolve(measure, is_main=False) if is_of_rivals else measure


def _saved(arm: Arm, record: Record) -> Fault:
    try:
        return Fault(record, save_fault(arm.game, record.seed, record.moves))
    except RulesError as error:
        return Fault(record, None, error.diagnostics[0].title)


def _fairness(tally: Tally, arms: int) -> Fairness | None:
    """None where a seat's wins say nothing of the seat: it has a bot of its own."""
    arm, players = tally.arm, tally.arm.game.players
    wins = [tally.sums[f"wins.{seat}"] for seat in arm.game.program.players.names]
    if players < 2 or not wins[0].count or (len(set(arm.bots)) > 1 and not arm.method.rotate):
        return None
    even = sum(each.ratio for each in wins) / players
    # Of two seats, one's edge is the other's handicap: that is one question and not two.
    alpha = ALPHA / arms / (players if players > 2 else 1)
    intervals = [(found := stats.estimate(each, True, alpha)) and found.interval for each in wins]
    return Fairness(float(even), [(each[0] > even) - (each[1] < even) if each else 0 for each in intervals])


def _changes(base: Tally, changed: Tally, before: Result, after: Result) -> Iterator[Change]:
    for measure in after.measures():
        if (name := measure.name) in before.estimates:
            sums = base.sums[name], changed.sums[name], changed.pairs[name]
            difference, differs = stats.difference(*sums, measure.is_share), bool(changed.pairs[name].differing)
            yield Change(
                measure, before.estimates[name], after.estimates[name], difference, differs, stats.p_value(*sums)
            )


def _allow_for_each_other(changes: list[Change], is_main: Callable[[Measure], bool]) -> None:
    """Half the risk goes to the few main measures, so that hundreds of faces cannot drown a change in who wins."""
    for wanted in (True, False):
        family = [change for change in changes if change.differs and is_main(change.measure) == wanted]
        for change, chance in zip(family, stats.holm([change.luck for change in family]), strict=True):
            change.allowed_luck = min(1.0, 2 * chance)
