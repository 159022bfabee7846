"""What `tune` found, as a report, and as the plain data that `--json` prints."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.files import shell_word
from rulesrun.lab.figures import NOTHING, compact
from rulesrun.lab.inquiries.tuning import Candidate, Tuning
from rulesrun.lab.report.data import Data, arm_data
from rulesrun.lab.report.sections import Report, Section
from rulesrun.lab.report.sentences import seating
from rulesrun.lab.verdict import flaws
from rulesrun.lab.verdict.goals import aim, off_by, standing
from rulesrun_dsl.english import counted, listed


def tuning_report(tuning: Tuning, games: int, is_whole: bool) -> Report:
    arm, goal = tuning.as_is.arm, tuning.goal
    rows = [
        [
            *(axis.name for axis in tuning.axes),
            goal.measure.label if goal.measure else "wins by seat",
            "off by",
            "games",
            "",
        ]
    ]
    rows += [_row(tuning, candidate) for candidate in tuning.tried]
    footing = f"{counted(games, 'game')} in all; {seating(arm)}; seed {arm.method.seed}."
    footing += " The best of many tries is likely to have been lucky, so go by its figures on fresh seeds."
    return Report(
        f"{tuning.game.title} · {counted(tuning.game.players, 'player')} · tuning for {aim(goal)}",
        list(_verdict(tuning)),
        [Section("", rows, ">" * len(tuning.axes) + "<>><")] if tuning.tried else [],
        footing + " The search was stopped early." * (not is_whole),
    )


def tuning_data(tuning: Tuning, games: int, is_whole: bool) -> Data:
    confirmed = tuning.confirmed
    return {
        "best": _values(tuning.best) if tuning.best else None,
        "goal": str(tuning.goal),
        "met": bool(confirmed and confirmed.distance and confirmed.distance.is_met),
        "text": " ".join(_verdict(tuning)),
        "games": games,
        "interrupted": not is_whole,
        "seed": tuning.as_is.arm.method.seed,
        "as_is": arm_data(tuning.as_is),
        "confirmed": confirmed and confirmed.result and arm_data(confirmed.result),
        "tried": [
            {
                "values": _values(each),
                "games": each.result.games if each.result else 0,
                "distance": each.distance and each.distance.size,
                "passed_over": _passed_over(each) or None,
            }
            for each in tuning.tried
        ],
    }


def _values(candidate: Candidate) -> Data:
    """As `game.options` has them."""
    options = candidate.result.arm.game.options if candidate.result else {}
    return {name: options.get(name, value) for name, value in candidate.values.items()}


def _verdict(tuning: Tuning) -> Iterator[str]:
    goal, best, confirmed = tuning.goal, tuning.best, tuning.confirmed
    names = listed([axis.name for axis in tuning.axes], "and")
    if not best or not best.result:
        reasons = listed(dict.fromkeys(map(_passed_over, tuning.tried)), most=3)
        yield f"No value of {names} can be recommended" + (f": {reasons}." if reasons else ".")
    elif not confirmed or not confirmed.result:
        yield f"The nearest so far is {best.name}: {standing(best.result, goal)}. It is not confirmed."
    elif not confirmed.distance:
        yield f"The nearest was {best.name}, but on fresh seeds {_passed_over(confirmed)}."
    else:
        fresh = f"in {counted(confirmed.result.games, 'game')} on fresh seeds, {standing(confirmed.result, goal)}"
        if confirmed.distance.is_met:
            yield f"{best.name} gives {aim(goal)}: {fresh}."
        else:
            yield f"No value of {names} that was tried gives {aim(goal)}. The nearest is {best.name}: {fresh}."
    yield from (each.text for each in flaws.unfinished(tuning.as_is, " as it stands"))
    if before := standing(tuning.as_is, goal):
        yield f"As the game stands, {before}."
    distances = {each.distance for each in tuning.tried}
    if tuning.tried[1:] and len(distances) == 1 and best:
        yield f"Every value of {names} gave the same figures."
    elif best and confirmed:
        yield "To play it: " + " ".join(f"--set {shell_word(f'{name}={value}')}" for name, value in best.values.items())


def _row(tuning: Tuning, candidate: Candidate) -> list[str]:
    goal, result, figure = tuning.goal, candidate.result, NOTHING
    if result and goal.measure:
        figure = compact(result.estimates.get(goal.measure.name), goal.measure)
    elif result and result.fairness:
        figure = " ".join(f"{flaws.wins_of(result, seat):>4.0%}" for seat in result.seats)
    off = off_by(candidate.distance, goal) if candidate.distance else NOTHING
    note = "best" if candidate is tuning.best else _passed_over(candidate)[:36]
    return [*map(str, candidate.values.values()), figure, off, f"{result.games:,}" if result else NOTHING, note]


def _passed_over(candidate: Candidate) -> str:
    result = candidate.result
    if candidate.distance or not result:
        return candidate.refusal
    return "games crash" if result.crashed else "games never end" if result.stopped else "there is nothing to measure"
