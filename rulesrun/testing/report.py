"""The results of `rulesrun test`, as text and as JSON data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rulesrun.files import shell_word
from rulesrun.testing.coverage import Coverage
from rulesrun.testing.suite import CHECKS, Results
from rulesrun_dsl.diagnostics import render
from rulesrun_dsl.english import counted, listed

# The other checks fail in what they try at a decision, such as a sample, which is no part of the game that is saved.
_SHOWN_BY_A_REPLAY = ("decisions", "ending", "conservation", "moves")
_PLURALS = {"action": "actions", "trigger": "triggers", "effect": "effects", "branch": "branches"}


def as_text(results: Results) -> Iterator[str]:
    """The failures in full, and then a line for each check. Mistakes that stop a load are printed apart, as errors."""
    failed = [example for example in results.examples if example.failures]
    for example in failed:
        yield f'FAILED example "{example.title}"'
        yield "\n\n".join(map(render, example.failures)) + "\n"
    for name, finding in results.findings.items():
        yield f"FAILED {name}: {CHECKS[name]}"
        yield "\n\n".join(map(render, finding.diagnostics))
        offer = "See it again" if name in _SHOWN_BY_A_REPLAY else "The game up to there"
        yield f"  {offer}: rulesrun replay {shell_word(finding.save)}\n" if finding.save else ""
    if results.title:
        yield f"{results.title} ({results.setup.game})"
        examples = f"{len(results.examples) - len(failed)} of {len(results.examples)} pass"
        yield _row("FAILED" if failed else "ok", "examples", examples if results.examples else "the file has none")
    if results.games:
        for name, promise in CHECKS.items():
            yield _row(_status(results, name), name, promise)
        yield f"  {_what_was_played(results)}"
    if results.coverage and results.title:
        yield from _coverage(results.coverage)
    yield f"{results.setup.game}: {'passed' if results.passed else 'FAILED'}"


def _status(results: Results, name: str) -> str:
    return "FAILED" if name in results.findings else "ok" if name in results.ran else "not run"


def _row(status: str, name: str, text: str) -> str:
    return f"  {status:<8}{name:<14}{text}"


def _what_was_played(results: Results) -> str:
    counts = sorted({players for players, _ in results.played})
    variants = dict.fromkeys(name for _, names in results.played for name in names)
    players = counted(counts[0], "player") if len(counts) == 1 else f"{listed(map(str, counts), 'and')} players"
    return (
        f"{counted(results.games, 'random game')}, {counted(results.decisions, 'decision')}, with {players}"
        + (f"; variants: {listed(variants, 'and')}" if variants else "")
        + "."
    )


def _coverage(coverage: Coverage) -> Iterator[str]:
    totals = [f"{reached} of {all} {_PLURALS[kind]}" for kind, (reached, all) in coverage.totals().items() if all]
    yield f"  Coverage: the examples and random play reach {listed(totals, 'and') or 'nothing'}."
    for part in coverage.missed():
        yield f"    {part.span}: {part.never}"


def as_json(results: Results) -> dict[str, Any]:
    data = {
        "game": results.setup.game,
        "title": results.title or None,
        "passed": results.passed,
        "errors": [each.as_json() for each in results.errors],
        "examples": [
            {"title": each.title, "passed": not each.failures, "failures": [wrong.as_json() for wrong in each.failures]}
            for each in results.examples
        ],
        "checks": [_check(results, name) for name in CHECKS],
        "random_games": results.games,
        "decisions": results.decisions,
        "played": [{"players": players, "variants": list(variants)} for players, variants in results.played],
    }
    return data | ({"coverage": _coverage_data(results.coverage)} if results.coverage else {})


def _check(results: Results, name: str) -> dict[str, Any]:
    finding = results.findings.get(name)
    return {
        "name": name,
        "passed": not finding if name in results.ran else None,
        "failures": [each.as_json() for each in finding.diagnostics] if finding else [],
        "save": str(finding.save) if finding and finding.save else None,
    }


def _coverage_data(coverage: Coverage) -> dict[str, Any]:
    totals = {_PLURALS[kind]: {"reached": reached, "total": all} for kind, (reached, all) in coverage.totals().items()}
    missed = [
        {
            "kind": part.kind,
            "name": part.name,
            "message": part.never,
            "file": part.span.source.name,
            "line": part.span.line,
            "column": part.span.column,
        }
        for part in coverage.missed()
    ]
    return totals | {"missed": missed}
