"""Numbers, histograms and columns as text."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, floor, log10

from rich.cells import cell_len

from rulesrun.lab.analysis.evidence import Change
from rulesrun.lab.analysis.histograms import Histogram, bars
from rulesrun.lab.analysis.stats import Estimate
from rulesrun.lab.design.measures import Measure

NOTHING = "–"
WIDTH = 80
_BLOCKS, _BARS = "▁▂▃▄▅▆▇█", 16
_ASCII = str.maketrans(_BLOCKS + "−–·…", "_..::||#--|~") | {ord("±"): "+-"}


def in_encoding(text: str, encoding: str) -> str:
    """With plain stand-ins where the output cannot carry the signs used here."""
    try:
        (_BLOCKS + "−").encode(encoding)
    except UnicodeError:
        return text.translate(_ASCII)
    return text


def places(measure: Measure, *found: Estimate) -> int:
    """Enough decimals to tell the ends of the intervals apart, and no more."""
    widths = [each.interval[1] - each.interval[0] for each in found if each.interval]
    if measure.is_share or not any(widths):
        return 1
    return min(4, max(1, -floor(log10(max(widths) / 2))))


def number(value: float, measure: Measure, decimals: int, signed: bool = False) -> str:
    text = f"{abs(value) * (100 if measure.is_share else 1):,.{decimals}f}"
    return ("" if not text.strip("0.") else "−" if value < 0 else "+" * signed) + text


def amount(found: Estimate, measure: Measure, decimals: int | None = None) -> str:
    return (
        number(found.value, measure, places(measure, found) if decimals is None else decimals) + "%" * measure.is_share
    )


def interval(found: Estimate, measure: Measure, decimals: int | None = None) -> str:
    if not found.interval:
        return ""
    if found.interval[0] == found.interval[1]:
        return "(every game)"
    low, high = (
        number(end, measure, places(measure, found) if decimals is None else decimals) for end in found.interval
    )
    return f"({low} to {high})"


def compact(found: Estimate | None, measure: Measure) -> str:
    """A figure and its interval, for a table that has several to a row."""
    if not found or not found.interval:
        return amount(found, measure) if found else NOTHING
    low, high = found.interval
    if measure.is_share:
        return f"{found.value:.0%} {f'({floor(100 * low)}–{ceil(100 * high)})':<8}"
    if low == high:
        return "never" if not found.value else f"always {found.value:,.0f}"
    return f"{amount(found, measure)} ±{number(high - found.value, measure, places(measure, found))}"


def change_places(change: Change) -> int:
    needed = places(change.measure, change.difference if change.differs else change.base)
    return needed if change.is_real else min(needed, 2)


def difference_cells(change: Change, decimals: int) -> list[str]:
    if not change.differs:
        return ["", "", change.verdict]
    found, measure = change.difference, change.measure
    return [number(found.value, measure, decimals, signed=True), interval(found, measure, decimals), change.verdict]


def sparks(histograms: Sequence[Histogram]) -> list[list[str]]:
    """For each histogram, the least value, the bars and the greatest value, all on one scale."""
    low, high = (
        f"{end:,}".replace("-", "−") for end in (min(h.low for h in histograms), max(h.high for h in histograms))
    )
    return [
        [low, f"{''.join(_block(count, max(each.counts)) for count in each.counts)} {high}"]
        for each in bars(histograms, _BARS)
    ]


def _block(count: int, most: int) -> str:
    return _BLOCKS[ceil(len(_BLOCKS) * count / most) - 1] if count else " "


def columns(rows: Sequence[Sequence[str]], layout: str) -> list[str]:
    """`layout` has a sign for each column: `<` left, `>` right, and `+` for one that follows its neighbour closely."""
    widths = [max((cell_len(row[at]) for row in rows if at < len(row)), default=0) for at in range(len(layout))]
    gap = "  " if sum(widths) + 2 * len(layout) - layout.count("+") - 1 <= WIDTH else " "
    lines = []
    for row in rows:
        line = ""
        for cell, width, side in zip(row, widths, layout, strict=False):
            padding = " " * (width - cell_len(cell))
            line += (" " if side == "+" or not line else gap) + (padding + cell if side == ">" else cell + padding)
        lines.append(line.rstrip())
    return lines
