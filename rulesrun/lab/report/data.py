"""Evidence as the plain data that `--json` prints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import asdict

from rulesrun.lab.analysis.distances import ranked
from rulesrun.lab.analysis.evidence import Change, Evidence, Result
from rulesrun.lab.analysis.histograms import bars
from rulesrun.lab.analysis.stats import Estimate
from rulesrun.lab.design.goals import Goal
from rulesrun.lab.design.requests import UNTIL_THE_CLOCK_STOPS
from rulesrun.lab.verdict.changes import on_change
from rulesrun.lab.verdict.findings import Finding
from rulesrun.lab.verdict.games import on_game

Data = dict[str, Any]
_BARS = 40


def simulation_data(evidence: Evidence, findings: Sequence[Finding]) -> Data:
    [result] = evidence.results
    return findings_data(findings) | _run(evidence) | arm_data(result)


def comparison_data(evidence: Evidence, findings: Sequence[Finding]) -> Data:
    base, changed = evidence.results
    unfinished = base.unfinished + changed.unfinished
    arms = {"base": arm_data(base), "changed": arm_data(changed)}
    return (
        findings_data(findings)
        | _run(evidence)
        | {"unfinished": unfinished}
        | _comparison(base, changed)
        | {"arms": arms}
    )


def experiment_data(evidence: Evidence) -> Data:
    goal = evidence.study.goal or Goal()
    return _run(evidence) | {
        "goal": str(goal),
        "title": evidence.study.title,
        "games": evidence.games,
        "unfinished": sum(result.unfinished for result in evidence.results),
        "arms": [arm for group in evidence.groups for arm in _group(group, goal)],
    }


def findings_data(findings: Sequence[Finding]) -> Data:
    return {
        "findings": [
            {
                "kind": each.kind.value,
                "subject": each.subject,
                "text": each.text,
                "confounded": each.is_confounded,
                "check": each.check and asdict(each.check),
            }
            for each in findings
        ]
    }


def _group(group: Sequence[Result], goal: Goal) -> Iterator[Data]:
    base, places = group[0], {result.arm: (rank, off.size) for rank, (result, off) in enumerate(ranked(group, goal), 1)}
    for result in group:
        rank, distance = places.get(result.arm, (None, None))
        findings = on_game(base) if result is base else on_change(base, result, {})
        comparison = None if result is base else _comparison(base, result)
        yield (
            arm_data(result) | findings_data(findings) | {"comparison": comparison, "rank": rank, "distance": distance}
        )


def _run(evidence: Evidence) -> Data:
    return {
        "games": evidence.results[0].games,
        "interrupted": evidence.stopped_by is not None,
        "seed": evidence.study.arms[0].method.seed,
    }


def arm_data(result: Result) -> Data:
    arm, found = result.arm, result.estimates
    is_mixed = len(set(arm.bots)) > 1
    edges = result.fairness.edges if result.fairness else [0] * len(result.seats)
    return {
        "name": arm.name,
        "game": arm.game.title,
        "players": arm.game.players,
        "settings": arm.game.recipe.settings,
        "variants": list(arm.game.recipe.variants),
        "rotated": arm.method.rotate,
        "games": result.games,
        "games_asked": result.games if arm.games == UNTIL_THE_CLOCK_STOPS else arm.games,
        "cooperative": result.is_cooperative,
        "unfinished": result.unfinished,
        "crashed": result.crashed,
        "decisions": _figure(found.get("decisions"), "mean", "ci"),
        "seats": [
            {"seat": seat, "bot": None if is_mixed and arm.method.rotate else bot}
            | _standing(found.get(f"wins.{seat}"), found.get(f"scores.{seat}"))
            | {"edge": [None, "ahead", "behind"][edge]}
            for seat, bot, edge in zip(result.seats, arm.bots, edges, strict=True)
        ],
        "bots": [
            {"bot": bot, "seats": arm.bots.count(bot)}
            | _standing(found.get(f"bot_wins.{bot}"), found.get(f"bot_scores.{bot}"))
            for bot in dict.fromkeys(arm.bots)
        ],
        "measures": {
            measure.name: {"label": measure.label, "games": found[measure.name].games}
            | _figure(found[measure.name], "mean", "ci")
            | _histogram(result, measure.name)
            for measure in result.measures()
        },
        "faults": [
            {
                "game": fault.record.number + 1,
                "seed": fault.record.seed,
                "ending": fault.record.ending,
                "message": fault.record.fault,
                "save": fault.save and str(fault.save),
            }
            for fault in result.faults
        ],
    }


def _standing(wins: Estimate | None, score: Estimate | None) -> Data:
    return _figure(wins, "win_rate", "win_rate_ci") | _figure(score, "mean_score", "mean_score_ci")


def _figure(found: Estimate | None, value: str, interval: str) -> Data:
    return {value: found.value if found else None, interval: list(found.interval) if found and found.interval else None}


def _histogram(result: Result, name: str) -> Data:
    if not (histogram := result.histograms.get(name)):
        return {}
    return {"min": histogram.low, "max": histogram.high, "histogram": asdict(bars([histogram], _BARS)[0])}


def _comparison(base: Result, changed: Result) -> Data:
    return {
        "baseline": base.arm.name,
        "real": [name for name, change in changed.changes.items() if change.is_real],
        "measures": {name: _change(change) for name, change in changed.changes.items()},
        "only_base": [name for name in base.estimates if name not in changed.changes],
        "only_changed": [name for name in changed.estimates if name not in changed.changes],
    }


def _change(change: Change) -> Data:
    return (
        {"label": change.measure.label}
        | _figure(change.base, "base", "base_ci")
        | _figure(change.changed, "changed", "changed_ci")
        | _figure(change.difference, "difference", "difference_ci")
        | {"p": change.luck, "p_adjusted": change.allowed_luck, "real": change.is_real, "verdict": change.verdict}
    )
