"""The pictures of a review. Each function fills one matplotlib figure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulesrun.lab.analysis.evidence import Result
from rulesrun.lab.analysis.matches import Match
from rulesrun.lab.analysis.review import Charge
from rulesrun.lab.analysis.stats import Interval
from rulesrun.lab.analysis.worth import Thing
from rulesrun.lab.report.plots import COLOURS, LEVEL
from rulesrun_dsl.source import printable

_BLUE, _ORANGE = COLOURS[:2]


def ladder(matches: Sequence[Match], figure: Any) -> None:
    axes = figure.add_subplot()
    # A team that never wins is told from another only by its score.
    by_score = all(each.is_team and each.score_gain and not each.wins for each in matches)
    for at, match in enumerate(matches):
        if by_score and match.score_gain:
            even = match.score - match.score_gain.value
            value, ends = match.score, (even + match.score_gain.low(), even + match.score_gain.high())
        else:
            even, value, ends = match.even, match.wins, match.wins_interval
        _dot(axes, at, value, ends, _BLUE)
        axes.plot([at - 0.35, at + 0.35], [even] * 2, **LEVEL)
    axes.set_xticks(range(len(matches)), [f"{each.tested}\nagainst {each.others}" for each in matches])
    axes.set_xlim(-0.5, len(matches) - 0.5)
    axes.set_title(f"{'Score' if by_score else 'Wins'} of the bot that thinks longer. The dashes mean no gain.")
    if not by_score:
        _in_percent(axes.yaxis)
        axes.set_ylim(-0.03, 1.03)


def seats(surveys: Sequence[Result], figure: Any) -> None:
    shown = [each.seats[:1] if each.is_cooperative else each.seats for each in surveys]
    [panels] = figure.subplots(
        1, len(surveys), sharey=True, squeeze=False, width_ratios=[len(each) + 1 for each in shown]
    )
    for axes, survey, names in zip(panels, surveys, shown, strict=True):
        for at, seat in enumerate(names):
            found = survey.estimates[f"wins.{seat}"]
            _dot(axes, at, found.value, found.interval or (0, 1), _BLUE)
        if survey.fairness:
            axes.axhline(survey.fairness.even, **LEVEL)
        axes.set_xticks(range(len(names)), ["team"] if survey.is_cooperative else names)
        axes.set_xlim(-0.6, len(names) - 0.4)
        axes.set_title(survey.arm.name)
    _in_percent(panels[0].yaxis)
    panels[0].set_ylim(bottom=-0.02)
    panels[0].set_ylabel("wins")


def lead(result: Result, figure: Any) -> None:
    wins, points = figure.subplots(1, 2)
    for axes, kind in ((wins, "leader_wins"), (points, "winner_lead")):
        found = {int(each.subject) / 100: result.estimates[each.name] for each in result.over_the_game(kind)}
        ends = [each.interval or (each.value, each.value) for each in found.values()]
        axes.plot(list(found), [each.value for each in found.values()], "o-", color=_BLUE, markersize=3.5)
        axes.fill_between(
            list(found), [low for low, _ in ends], [high for _, high in ends], color=_BLUE, alpha=0.2, lw=0
        )
        axes.set_xlim(0, 1)
        axes.set_xlabel("how much of the game has gone")
        _in_percent(axes.xaxis)
    wins.axhline(result.fairness.even if result.fairness else 0, **LEVEL)
    wins.set_ylim(0, 1.03)
    wins.set_title("How often whoever leads goes on to win")
    _in_percent(wins.yaxis)
    points.axhline(0, **LEVEL)
    points.set_title("The winner's lead, in points")


def worth(things: Sequence[Thing], charges: Sequence[Charge], figure: Any) -> None:
    axes, labels = figure.add_subplot(), set()
    for at, thing in enumerate(things):
        if at and thing.family != things[at - 1].family:
            axes.axhline(at - 0.5, color="#cccccc", linewidth=0.8)
        shift = 0.15 * bool(thing.without and thing.preferring)
        for match, y, colour, label in (
            (thing.without, at - shift, _BLUE, "may not use it"),
            (thing.preferring, at + shift, _ORANGE, "uses it whenever it can"),
        ):
            if match:
                axes.plot(match.wins_interval, [y, y], color=colour, linewidth=1.3)
                axes.plot(match.wins, y, "o", color=colour, markersize=4.5, label=None if label in labels else label)
                labels.add(label)
    evens = [match.even for each in things if (match := each.without or each.preferring)]
    axes.axvline(sum(evens) / len(evens), **LEVEL)
    notes = {each.thing: " (too strong)" if each.is_strong else " (too weak)" for each in charges}
    axes.set_yticks(range(len(things)), [printable(each.name)[:30] + notes.get(each, "") for each in things])
    axes.set_ylim(len(things) - 0.5, -0.5)
    axes.set_xlim(left=-0.02)
    axes.set_title("Wins of one restricted seat. The dashes mean no loss.")
    _in_percent(axes.xaxis)
    figure.legend(loc="outside lower center", ncols=2)


def _dot(axes: Any, x: float, value: float, ends: Interval, colour: str) -> None:
    axes.plot([x, x], ends, color=colour, linewidth=1.3)
    axes.plot(x, value, "o", color=colour, markersize=4.5)


def _in_percent(axis: Any) -> None:
    axis.set_major_formatter(lambda value, _: f"{round(100 * value, 6):g}%")
    axis.grid(color="#eeeeee")
    axis.axes.set_axisbelow(True)
