"""What the figures come to, in words for somebody who is no statistician."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence

from rulesrun.files import shell_word
from rulesrun.lab.analysis.findings import PERHAPS, Change, Findings, Result
from rulesrun.lab.analysis.stats import unseen_share
from rulesrun.lab.design.arms import Arm
from rulesrun.lab.design.records import CRASHED
from rulesrun.lab.report.figures import WIDTH, amount, change_places, number
from rulesrun_dsl.english import counted, listed

_NAMED, _FEW_GAMES = 4, 30
# These mostly follow the length of the game, and so say little of their own.
ECHOES = ("offered", "ran")


def paragraph(text: str, indent: str = " ") -> list[str]:
    return textwrap.wrap(
        text, WIDTH - 1, initial_indent=indent, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def seating(arm: Arm) -> str:
    if len(set(arm.bots)) == 1:
        return f"{arm.bots[0]} bots in every seat"
    return ", ".join(arm.bots) + (", changing seats each game" if arm.method.rotate else " in that order")


def on_fairness(result: Result) -> str:
    if not result.fairness:
        is_fixed = len(set(result.arm.bots)) > 1 and not result.arm.method.rotate
        return "Each bot kept its seat, so a seat's edge and a bot's strength are mixed: rotate them." * is_fixed
    even, edges = result.fairness.even, result.fairness.edges
    wins = [result.estimates[f"wins.{seat}"] for seat in result.seats]
    if not any(edges):
        reach = max(abs(end - even) for each in wins for end in each.interval or (0, 1))
        return (
            f"No seat clearly wins more or less than an even {even:.1%}, but a run of this size"
            f" could miss an edge of up to {100 * reach:.1f} points."
        )
    told = [
        f"{seat} wins {'more' if edge > 0 else 'less'} ({each.value:.1%})"
        for seat, edge, each in zip(result.seats, edges, wins, strict=True)
        if edge
    ]
    return f"The seats are not equal: {listed(told, 'and')} than an even {even:.1%}, and luck does not explain it."


def by_strength(changes: Sequence[Change]) -> list[Change]:
    """The real changes: the main ones first, and then by how far each measure moved for its size."""

    def strength(change: Change) -> tuple[bool, bool, float]:
        size = 1 if change.measure.is_share else abs(change.base.value) + abs(change.changed.value)
        return change.measure.is_main, change.measure.kind not in ECHOES, abs(change.difference.value) / (size or 1)

    return sorted((change for change in changes if change.is_real), key=strength, reverse=True)


def on_changes(result: Result) -> str:
    name, changes = result.arm.name, list(result.changes.values())
    if not any(change.differs for change in changes):
        return (
            f"{name} changed nothing: every measure came out the same in every pair of games. A run of this size"
            f" could miss a change to {100 * unseen_share(result.games):.2g}% of games."
        )
    if not (real := by_strength(changes)):
        caution = _on_wins(result) if result.games >= _FEW_GAMES else "So few games can show only a very large change."
        return f"{name} made no clear difference to any of the {len(changes)} measures. {caution}".strip()
    told = [
        f"{change.measure.label} from {amount(change.base, change.measure, change_places(change))}"
        f" to {amount(change.changed, change.measure, change_places(change))}"
        for change in real[:_NAMED]
    ]
    some = ". Among them" if len(real) > _NAMED else ""
    return (
        f"{name} really changed {len(real)} of the {len(changes)} measures{some}: {'; '.join(told)}. {_on_wins(result)}"
    ).strip()


def _on_wins(result: Result) -> str:
    wins = [change for change in result.changes.values() if change.measure.kind == "wins"]
    if not any(change.differs for change in wins):
        return ""
    if real := [change for change in wins if change.is_real]:
        shifts = [f"{c.measure.subject} {number(c.difference.value, c.measure, 1, signed=True)}" for c in real]
        return f"It changes who wins: {listed(shifts, 'and')} points."
    reach = max(abs(end) for change in wins for end in change.difference.interval or (1,))
    return f"No seat clearly gains or loses, but a run of this size could miss a shift of {100 * reach:.1f} points."


def on_reading(findings: Findings, shown: Sequence[Change]) -> str:
    text = (
        f"A change is called real only if luck is a poor explanation even among {len(findings.changes):,} figures."
        " The true difference is very likely within the brackets."
    )
    if any(change.verdict == PERHAPS for change in shown):
        text += f' "{PERHAPS.capitalize()}" would pass alone, but some always do by chance: more games will tell.'
    return text


def on_run(findings: Findings, games: str, bots: str = "") -> str:
    results = findings.results
    stopped, crashed = sum(each.stopped for each in results), sum(each.crashed for each in results)
    limit = results[0].arm.method.max_moves
    endings = [f"{crashed:,} crashed"] * bool(crashed) + [f"{stopped:,} stopped at {limit:,} moves"] * bool(stopped)
    unfinished = f"{stopped + crashed:,} unfinished ({', '.join(endings)}), left out of wins and scores"
    parts = [games, bots, f"seed {results[0].arm.method.seed}", unfinished if endings else "none unfinished"]
    cut_short = " The run was stopped early." * (findings.games < findings.study.games)
    return f"{'; '.join(filter(None, parts))}.{cut_short}"


def on_faults(findings: Findings) -> Iterator[str]:
    """Each different fault once, with the games that show it."""
    for result in findings.results:
        where = f" ({result.arm.name}, {counted(len(result.seats), 'player')})" * (len(findings.results) > 1)
        for kind in dict.fromkeys((fault.record.ending, fault.record.place) for fault in result.faults):
            alike = [fault for fault in result.faults if (fault.record.ending, fault.record.place) == kind]
            first = alike[0].record
            yield first.fault if first.ending == CRASHED else f"warning: a game was {first.fault}"
            for fault in alike:
                see = f"See it again: rulesrun replay {shell_word(fault.save)}" if fault.save else fault.unsaved
                moves = counted(len(fault.record.moves), "move")
                yield f"  Game {fault.record.number + 1:,}{where}, after {moves}. {see}"
