"""Evidence as a picture: a small panel for each measure."""

from __future__ import annotations

import importlib
import logging
import textwrap
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rulesrun.extras import needs_extra
from rulesrun.lab.analysis.evidence import Evidence, Result
from rulesrun.lab.analysis.histograms import bars
from rulesrun.lab.design.measures import Measure
from rulesrun.lab.report.fonts import fonts_for
from rulesrun.lab.report.sentences import seating
from rulesrun.lab.report.tables import featured
from rulesrun_dsl.diagnostics import wrong_setting
from rulesrun_dsl.english import counted, listed
from rulesrun_dsl.source import printable

Panel = Callable[[Any], None]
FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
_ACROSS, _MOST_PANELS, _BARS = 3, 24, 30
# Told apart by the colour-blind too.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
LEVEL = {"color": "#888888", "linestyle": "--", "linewidth": 0.8, "zorder": 1}
STYLE = {
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10.5,
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
}


def check_plot(path: Path) -> None:
    """Before the games are played, and not after."""
    if path.suffix.lower() not in FORMATS:
        raise wrong_setting(f"a plot cannot be written as `{path.name}`", f"End its name in {listed(FORMATS)}.")
    need_plots("`--plot`")


def need_plots(who: str) -> None:
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    with needs_extra("plot", who):
        importlib.import_module("matplotlib")


def write_plot(evidence: Evidence, path: Path) -> list[str]:
    """Gives what the user should know of the picture."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    panels = _panels(evidence)
    notes = [f"The plot has the first {_MOST_PANELS} of {len(panels)} measures."] * (len(panels) > _MOST_PANELS)
    panels = panels[:_MOST_PANELS]
    across = 2 if len(panels) == 4 else max(1, min(_ACROSS, len(panels)))
    down = max(1, -(-len(panels) // across))
    style: Any = STYLE | {"font.family": fonts_for(_names(evidence))}
    with rc_context(style), warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        figure = Figure(
            figsize=(max(7.0, 3.7 * across) + 1.2 * bool(evidence.changes), 2.9 * down + 0.8),
            dpi=110,
            layout="constrained",
        )
        for at, panel in enumerate(panels, 1):
            panel(figure.add_subplot(down, across, at))
        if evidence.changes:
            _legend(figure, _colours(evidence))
        figure.suptitle(_text(evidence.study.title, 30 * max(2, across)), fontsize=13)
        figure.supxlabel(_text(_caption(evidence), 55 * max(2, across)), fontsize=8.5, color="#444444")
        figure.savefig(path)
    if path.suffix.lower() != ".svg" and any("missing from" in str(each.message) for each in warned):
        notes.append("No font here has all the plot's letters. As .svg, it leaves the fonts to whatever shows it.")
    return notes


def _names(evidence: Evidence) -> str:
    """All the text of a plot that the user has chosen."""
    names = [evidence.study.title]
    for arm in evidence.study.arms:
        names += [arm.name, *arm.bots, *(measure.label + measure.subject for measure in arm.measures)]
    return "".join(names)


def _text(text: str, width: int) -> str:
    return "\n".join(textwrap.wrap(printable(text), width, max_lines=3, placeholder="…"))


def _caption(evidence: Evidence) -> str:
    each = " an arm" * (len(evidence.results) > 1)
    caption = "; ".join(dict.fromkeys(f"{counted(r.games, 'game')}{each}, {seating(r.arm)}" for r in evidence.results))
    return f"{caption}. Bars are 95% intervals." + " A star is a real change from the baseline." * bool(
        evidence.changes
    )


def _group_name(evidence: Evidence, result: Result) -> str:
    bots_differ = len({each.arm.method.seats.bots for each in evidence.results}) > 1
    return counted(len(result.seats), "player") + f", {', '.join(result.arm.method.seats.bots)}" * bots_differ


def _panels(evidence: Evidence) -> list[Panel]:
    results, panels = evidence.results, list[Panel]()
    for kind, title in (("wins", "wins by seat"), ("bot_wins", "wins by bot")):
        for group in evidence.groups:
            if measures := [each for each in featured(evidence, group) if each.kind == kind]:
                panels.append(partial(_wins, evidence, f"{title}, {_group_name(evidence, group[0])}", group, measures))
    measures = featured(evidence, results)
    if len(results) == 1 and not evidence.study.chosen:
        measures = [
            each for each in results[0].measures() if (each.spread and not each.is_share) or each.kind == "ratio"
        ]
    for measure in measures:
        if len(results) == 1 and measure.name in results[0].histograms and not measure.is_share:
            panels.append(partial(_histogram, results[0], measure))
        elif measure.kind not in ("wins", "bot_wins"):
            panels.append(partial(_by_arm, evidence, measure))
    return panels


def _wins(evidence: Evidence, title: str, group: Sequence[Result], measures: Sequence[Measure], axes: Any) -> None:
    _dots(
        evidence,
        axes,
        title,
        {"team" if group[0].is_cooperative else measure.subject: (group, measure) for measure in measures},
    )
    if fairness := group[0].fairness:
        axes.axhline(fairness.even, **LEVEL)


def _by_arm(evidence: Evidence, measure: Measure, axes: Any) -> None:
    if len(evidence.groups) > 1:
        _dots(
            evidence,
            axes,
            measure.label,
            {_group_name(evidence, group[0]): (group, measure) for group in evidence.groups},
        )
        return
    for at, result in enumerate(results := evidence.results):
        _dot(axes, at, _colours(evidence)[result.arm.name], result, measure)
    _dressed(axes, measure.label, [result.arm.name for result in results])


def _colours(evidence: Evidence) -> dict[str, Any]:
    """An arm has one colour in every panel. Many arms are most likely a sweep, and so shade into each other."""
    from matplotlib import colormaps

    names = dict.fromkeys(result.arm.name for result in evidence.results)
    shades = (colormaps["viridis"](0.9 * at / len(names)) for at in range(len(names)))
    return dict(zip(names, COLOURS if len(names) <= len(COLOURS) else shades, strict=False))


def _dots(evidence: Evidence, axes: Any, title: str, ticks: dict[str, tuple[Sequence[Result], Measure]]) -> None:
    colours = _colours(evidence)
    for at, (group, measure) in enumerate(ticks.values()):
        for arm, result in enumerate(group):
            shift = (arm - (len(group) - 1) / 2) * min(0.2, 0.7 / len(group))
            _dot(axes, at + shift, colours[result.arm.name], result, measure)
    _dressed(axes, title, list(ticks))


def _dot(axes: Any, x: float, colour: Any, result: Result, measure: Measure) -> None:
    if measure.is_share:
        axes.yaxis.set_major_formatter(lambda value, _: f"{round(100 * value, 6):g}%")
    if found := result.estimates.get(measure.name):
        is_real = measure.name in result.changes and result.changes[measure.name].is_real
        axes.plot([x, x], found.interval or [found.value] * 2, color=colour, linewidth=1.3)
        axes.plot(x, found.value, "*" if is_real else "o", color=colour, markersize=10 if is_real else 4.5)


def _legend(figure: Any, colours: dict[str, Any]) -> None:
    from matplotlib.lines import Line2D

    handles = [Line2D([], [], marker="o", linestyle="", color=colour) for colour in colours.values()]
    names = [_text(name, 22) for name in colours]
    figure.legend(handles, names, loc="outside right center", ncols=-(-len(names) // 12))


def _dressed(axes: Any, title: str, ticks: Sequence[str]) -> None:
    if axes.get_ylim()[0] < 0 < axes.get_ylim()[1]:
        axes.axhline(0, **LEVEL)
    is_crowded = len(ticks) * max(len(word) for tick in ticks for word in [*tick.split(), ""]) > 40
    slant = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
    axes.set_xticks(
        range(len(ticks)), [_text(tick, 30 if is_crowded else max(10, 40 // len(ticks))) for tick in ticks], **slant
    )
    axes.set_xlim(-0.5, len(ticks) - 0.5)
    axes.set_title(_text(title, 42))
    axes.grid(axis="y", color="#eeeeee")
    axes.set_axisbelow(True)


def _histogram(result: Result, measure: Measure, axes: Any) -> None:
    [shape], found = bars([result.histograms[measure.name]], _BARS), result.estimates[measure.name]
    middles = [shape.start + at * shape.width + (shape.width - 1) / 2 for at in range(len(shape.counts))]
    shares = [100 * count / sum(shape.counts) for count in shape.counts]
    axes.bar(middles, shares, width=0.9 * shape.width, color=COLOURS[5])
    axes.axvline(found.value, color=COLOURS[1], linewidth=1)
    axes.axvspan(*(found.interval or [found.value] * 2), color=COLOURS[1], alpha=0.3, linewidth=0)
    axes.yaxis.set_major_formatter(lambda value, _: f"{value:g}%")
    axes.locator_params(axis="x", integer=True)
    axes.set_title(_text(measure.label, 42))
