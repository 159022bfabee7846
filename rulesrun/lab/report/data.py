"""Findings as the plain data that `--json` prints."""

from __future__ import annotations

from typing import Any

from attrs import asdict

from rulesrun.lab.analysis.findings import Change, Findings, Result
from rulesrun.lab.analysis.histograms import bars
from rulesrun.lab.analysis.stats import Estimate

Data = dict[str, Any]
_BARS = 40


def simulation_data(findings: Findings) -> Data:
    [result] = findings.results
    return _run(findings) | _arm(result)


def comparison_data(findings: Findings) -> Data:
    base, changed = findings.results
    unfinished = base.unfinished + changed.unfinished
    arms = {"base": _arm(base), "changed": _arm(changed)}
    return _run(findings) | {"unfinished": unfinished} | _comparison(base, changed) | {"arms": arms}


def experiment_data(findings: Findings) -> Data:
    return _run(findings) | {
        "title": findings.study.title,
        "games": findings.games,
        "unfinished": sum(result.unfinished for result in findings.results),
        "arms": [
            _arm(result) | {"comparison": None if result is group[0] else _comparison(group[0], result)}
            for group in findings.groups
            for result in group
        ],
    }


def _run(findings: Findings) -> Data:
    return {
        "games": findings.results[0].games,
        "interrupted": findings.stopped_by is not None,
        "seed": findings.study.arms[0].method.seed,
    }


def _arm(result: Result) -> Data:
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
        "games_asked": arm.games,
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
