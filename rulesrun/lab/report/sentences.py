"""What the figures come to, in words for somebody who is no statistician."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from rulesrun.files import shell_word
from rulesrun.lab.analysis.evidence import PERHAPS, Change, Evidence, Result
from rulesrun.lab.design.arms import Arm
from rulesrun.lab.design.records import CRASHED
from rulesrun.lab.figures import WIDTH
from rulesrun.lab.verdict.findings import Finding, Kind
from rulesrun_dsl.english import counted, listed

_NAMED = 6
# These mostly follow other measures, and so say little of their own.
ECHOES = ("offered", "ran", "chosen", "leader_wins", "winner_lead")


def paragraph(text: str, indent: str = " ") -> list[str]:
    return textwrap.wrap(
        text, WIDTH - 1, initial_indent=indent, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def seating(arm: Arm) -> str:
    if len(set(arm.bots)) == 1:
        return f"{arm.bots[0]} bots in every seat"
    return ", ".join(arm.bots) + (", changing seats each game" if arm.method.rotate else " in that order")


def on_fairness(result: Result) -> str:
    """How large an edge the run could have missed, where it shows none."""
    if not result.fairness or any(result.fairness.edges):
        return ""
    even, wins = result.fairness.even, [result.estimates[f"wins.{seat}"] for seat in result.seats]
    reach = max(abs(end - even) for each in wins for end in each.interval or (0, 1))
    return f"A run of this size could miss a seat's edge of up to {100 * reach:.1f} points."


def by_strength(changes: Sequence[Change]) -> list[Change]:
    """The real changes: the main ones first, and then by how far each measure moved for its size."""

    def strength(change: Change) -> tuple[bool, bool, float]:
        size = 1 if change.measure.is_share else abs(change.base.value) + abs(change.changed.value)
        return change.measure.is_main, change.measure.kind not in ECHOES, abs(change.difference.value) / (size or 1)

    return sorted((change for change in changes if change.is_real), key=strength, reverse=True)


def headline(findings: Sequence[Finding], most: int) -> list[str]:
    """The verdict as it is printed: the first few findings, with the unused things in one line."""
    unused = [each for each in findings if each.kind is Kind.NEVER_USED and each.subject]
    lines = []
    for finding in findings:
        if finding in unused[1:]:
            continue
        parts = [finding.text, *([finding.check.text] if finding.check else [])]
        if finding in unused and unused[1:]:
            parts.append(f"Likewise {listed([f'`{each.subject}`' for each in unused[1:]], 'and', _NAMED)}.")
        lines.append(" ".join(parts))
    return lines[:most]


def bullets(lines: Iterable[str]) -> list[str]:
    return [f" {'-' if at == 0 else ' '}{part[2:]}" for line in lines for at, part in enumerate(paragraph(line, "   "))]


def on_reading(evidence: Evidence, shown: Sequence[Change]) -> str:
    text = (
        f"A change is called real only if luck is a poor explanation even among {len(evidence.changes):,} figures."
        " The true difference is very likely within the brackets."
    )
    if any(change.verdict == PERHAPS for change in shown):
        text += f' "{PERHAPS.capitalize()}" would pass alone, but some always do by chance: more games will tell.'
    return text


def on_run(evidence: Evidence, games: str, bots: str = "") -> str:
    results = evidence.results
    stopped, crashed = sum(each.stopped for each in results), sum(each.crashed for each in results)
    limit = results[0].arm.method.max_moves
    endings = [f"{crashed:,} crashed"] * bool(crashed) + [f"{stopped:,} stopped at {limit:,} moves"] * bool(stopped)
    unfinished = f"{stopped + crashed:,} unfinished ({', '.join(endings)}), left out of wins and scores"
    parts = [games, bots, f"seed {results[0].arm.method.seed}", unfinished if endings else "none unfinished"]
    cut_short = " The run was stopped early." * bool(evidence.stopped_by)
    if evidence.ran_out_of_patience:
        cut_short = " The run ended early, since games that never end are slow: --games plays a full number."
    return f"{'; '.join(filter(None, parts))}.{cut_short}"


def on_faults(results: Sequence[Result]) -> Iterator[str]:
    """Each different fault once, with the games that show it."""
    for result in results:
        names = dict.fromkeys([result.arm.name, counted(len(result.seats), "player")])
        where = f" ({', '.join(names)})" * (len(results) > 1)
        for kind in dict.fromkeys((fault.record.ending, fault.record.place) for fault in result.faults):
            alike = [fault for fault in result.faults if (fault.record.ending, fault.record.place) == kind]
            first = alike[0].record
            yield first.fault if first.ending == CRASHED else f"warning: a game was {first.fault}"
            for fault in alike:
                see = f"See it again: rulesrun replay {shell_word(fault.save)}" if fault.save else fault.unsaved
                moves = counted(len(fault.record.moves), "move")
                yield f"  Game {fault.record.number + 1:,}{where}, after {moves}. {see}"
