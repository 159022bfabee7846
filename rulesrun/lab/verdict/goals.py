"""How near an arm has come to a goal, in words."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.lab.analysis.distances import Distance, ranked
from rulesrun.lab.analysis.evidence import Result
from rulesrun.lab.design.goals import Goal
from rulesrun.lab.figures import amount, interval
from rulesrun.lab.verdict.findings import percent
from rulesrun_dsl.english import listed

_MOST_NAMED = 4


def aim(goal: Goal) -> str:
    return "fair seats" if not goal.measure else str(goal).removeprefix("ratio.")


def standing(result: Result, goal: Goal) -> str:
    """The figures that the goal is about."""
    if goal.measure:
        found = result.estimates.get(goal.measure.name)
        return (
            f"{goal.measure.label} {amount(found, goal.measure)} {interval(found, goal.measure)}".strip()
            if found
            else ""
        )
    shares = [percent(found.value) for seat in result.seats if (found := result.estimates.get(f"wins.{seat}"))]
    return f"the seats win {listed(shares, 'and')}" if shares else ""


def off_by(distance: Distance, goal: Goal) -> str:
    scale = 1 if goal.measure and not goal.measure.is_share else 100
    return f"{scale * distance.size:,.1f} ±{scale * distance.doubt:,.1f}"


def on_ranking(group: Sequence[Result], goal: Goal) -> str:
    if not (order := ranked(group, goal)):
        return f"No arm can be ranked for {aim(goal)}." * bool(goal.measure)
    (best, nearest), *others = order
    text = f"Nearest to {aim(goal)} is {best.arm.name}: {standing(best, goal)}."
    if not any(each.is_met for _, each in order):
        text = f"No arm gives {aim(goal)}. The nearest is {best.arm.name}: {standing(best, goal)}."
    if close := [
        result.arm.name for result, each in others if each.size <= nearest.size + max(each.doubt, nearest.doubt)
    ]:
        text += f" These games cannot tell it from {listed(close, most=_MOST_NAMED)}."
    return text
