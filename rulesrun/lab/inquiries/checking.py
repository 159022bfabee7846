"""`simulate` and `compare`: the verdict on a study, after a few more games to see whether it can be trusted."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attrs import evolve

from rulesrun.bots import is_from_file
from rulesrun.bots.mcts import NoEngine
from rulesrun.lab.analysis.evidence import Evidence, Result
from rulesrun.lab.analysis.matches import LIKELY, SURE, Match
from rulesrun.lab.analysis.stats import Estimate
from rulesrun.lab.analysis.worth import RARE
from rulesrun.lab.bench import Bench, Files
from rulesrun.lab.design import effort
from rulesrun.lab.design.arms import Seats, Study
from rulesrun.lab.design.measures import Measure
from rulesrun.lab.design.requests import Request
from rulesrun.lab.design.trials import RANDOM, on_fresh_seeds
from rulesrun.lab.figures import number
from rulesrun.lab.inquiries.matches import matches_in, matches_study
from rulesrun.lab.verdict import flaws
from rulesrun.lab.verdict.changes import new_in_use, on_change
from rulesrun.lab.verdict.findings import Check, Claim, Finding, Kind
from rulesrun.lab.verdict.games import on_game
from rulesrun_dsl.english import counted
from rulesrun_interpreter.game import Game

_STAND_IN = "greedy"
# A good bot shows itself in the first few games. That it is no good takes many more.
_SKILL_STAGES = (24, 96, 600)
_FEWEST_GAMES, _FEWEST_FOR_A_CHECK = 40, 6
_STRONGER, _CHECK_SHARE = 4, 0.1
_CLOCK_SHARE = 0.03


def examine(
    bench: Bench,
    request: Request,
    title: str,
    rules: Mapping[str, Game],
    measures: Sequence[str] = (),
    files: Files | None = None,
) -> tuple[Evidence, list[Finding]]:
    """One game, or the second of two against the first."""
    try:
        evidence = bench.run(request.study(title, rules, measures, bench.width), files=files)
    except NoEngine as error:
        if request.seats:
            raise
        bench.close()
        bench.progress.tell(f"warning: {error.diagnostics[0].title}. So `{_STAND_IN}` plays, which is far weaker.")
        return examine(bench, evolve(request, seats=Seats((_STAND_IN,))), title, rules, measures, files)
    return evidence, _verdict(bench, evidence, request)


def _verdict(bench: Bench, evidence: Evidence, request: Request) -> list[Finding]:
    *base, result = evidence.results
    bot = _only_bot(result) if result.games - result.unfinished >= _FEWEST_GAMES else None
    skill, bans = None, dict[str, Match]()
    with bench.until_stopped():
        if bot and bot != RANDOM:
            skill = _against_chance(bench, request, result, bot)
        if bot and base and "+" not in bot and (new := new_in_use(base[0], result)):
            bans = _without(bench, request, result, bot, new)
    findings = on_change(base[0], result, bans) if base else on_game(result)
    if skill:
        at = sum(each.kind in (Kind.CRASHES, Kind.NEVER_ENDS, Kind.NEVER_USED) for each in findings)
        findings[at:at] = flaws.all_luck(skill, bool(effort.simulations_of(skill.tested)))
    findings[:0] = flaws.crashed_in_trial(bench.crashed_trial, findings)
    if bot and not request.seats and (main := _main(findings)) is not None:
        with bench.until_stopped():
            findings[main] = _checked(bench, request, evidence, findings[main])
    return findings


def _only_bot(result: Result) -> str | None:
    """The bot in every seat, unless it is the user's own, which plays no game that they did not ask for."""
    bot, *others = dict.fromkeys(result.arm.method.seats.bots)
    return None if others or is_from_file(bot) else bot


def _against_chance(bench: Bench, request: Request, result: Result, bot: str) -> Match | None:
    match = None
    for games in dict.fromkeys(min(stage, 2 * result.games) for stage in _SKILL_STAGES):
        study = matches_study(result.arm, [bot], RANDOM, games, result.is_cooperative)
        played = bench.run(request.limited(study, _CLOCK_SHARE), "Against random play")
        match = matches_in(played, RANDOM, result.is_cooperative).get(bot)
        if not match or match.is_better or match.is_no_better:
            break
    return match


def _without(bench: Bench, request: Request, result: Result, bot: str, names: list[str]) -> dict[str, Match]:
    banned = {f"{bot}-{name}": name for name in names}
    games = result.games // (1 + len(names))
    study = matches_study(result.arm, list(banned), bot, games, result.is_cooperative)
    played = bench.run(request.limited(study, _CLOCK_SHARE), "Without what is new")
    return {banned[tested]: match for tested, match in matches_in(played, bot, result.is_cooperative).items()}


def _main(findings: list[Finding]) -> int | None:
    """The first that claims something, or else the first that claims there is nothing."""
    claiming = [at for at, each in enumerate(findings) if each.claim]
    return min(claiming, key=lambda at: not findings[at].is_news, default=None)


def _checked(bench: Bench, request: Request, evidence: Evidence, finding: Finding) -> Finding:
    claim, results = finding.claim, evidence.results
    assert claim
    bot = effort.searcher(_STRONGER * effort.simulations_of(results[0].arm.bots[0]))
    spent = sum(each.games * effort.seconds_a_game(each.arm.game, each.arm.bots) for each in results)
    arms = [each.arm for each in (results[-1:] if claim.is_of_the_change else results)]
    games = int(_CHECK_SHARE * spent / sum(effort.seconds_a_game(arm.game, [bot]) for arm in arms))
    if games < _FEWEST_FOR_A_CHECK or not effort.simulations_of(bot):
        return finding
    method = evolve(arms[0].method, seats=Seats((bot,)))
    study = Study("", (tuple(on_fresh_seeds(evolve(arm, method=method, games=games)) for arm in arms),))
    result = bench.run(request.limited(study, 3 * _CLOCK_SHARE), f"Checking with {bot}").results[-1]
    is_a_difference = len(arms) > 1
    change = result.changes.get(claim.measure)
    found = (change and change.difference) if is_a_difference else result.estimates.get(claim.measure)
    if not found:
        return finding
    agrees = _agrees(finding.kind, claim, found)
    text = _told(bot, agrees, result.measure(claim.measure), found, result.games, is_a_difference)
    return evolve(finding, check=Check(bot, result.games, agrees, text))


def _agrees(kind: Kind, claim: Claim, found: Estimate) -> bool | None:
    if not found.interval:
        return None
    # To contradict a finding takes more than a 95% interval, or one run in twenty would cry wolf.
    low, high = (found.value + (end - found.value) * SURE / LIKELY for end in found.interval)
    if kind is Kind.NEVER_USED:
        return True if found.value < RARE else False if low > RARE else None
    if claim.value == claim.nothing:
        return None if low <= claim.value <= high else False
    near, far = (found.interval[0], high) if claim.value > claim.nothing else (found.interval[1], low)
    size = claim.value - claim.nothing
    if (near - claim.nothing) / size > 0:
        return True
    return False if (far - claim.value) / size < 0 else None


def _told(bot: str, agrees: bool | None, measure: Measure, found: Estimate, games: int, is_a_difference: bool) -> str:
    sample = counted(games, "pair" if is_a_difference else "game")
    if agrees:
        return f"A stronger bot, {bot}, agrees."
    if agrees is None:
        return f"A stronger bot, {bot}, does not contradict this, in only {sample}."
    unit = (" points" if is_a_difference else "%") * measure.is_share
    figure = f"{measure.label} {number(found.value, measure, 1, signed=is_a_difference)}{unit}"
    return f"But a stronger bot disagrees ({figure}, in {sample}): run it again with --seats {bot}."
