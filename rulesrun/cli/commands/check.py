"""`rulesrun check`: errors and warnings."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from rulesrun.cli.common import (
    GamesArgument,
    JsonOption,
    PlayersOption,
    SetOption,
    VariantOption,
    complain,
    print_json,
    say,
    settings_of,
)
from rulesrun.cli.watching import WatchOption, run_or_watch
from rulesrun.testing.mistakes import Mistakes, find_mistakes
from rulesrun.testing.setups import Setup
from rulesrun_dsl.diagnostics import render
from rulesrun_dsl.english import counted

_UNDOCUMENTED_HELP = "Also list what has no `##` text, and the lines that the rulebook can only quote."


def command(
    names: GamesArgument,
    players: PlayersOption = None,
    assignments: SetOption = None,
    variants: VariantOption = None,
    undocumented: Annotated[bool, typer.Option("--undocumented", help=_UNDOCUMENTED_HELP)] = False,
    watch: WatchOption = False,
    json: JsonOption = False,
) -> None:
    """Report a file's errors and warnings, without playing it.

    Without --players this covers every player count, and without --variant each variant in the file as well.
    """
    setups = [Setup(name, players, settings_of(assignments), tuple(variants or ())) for name in names]

    def run() -> bool:
        everything, lacks = [], []
        for setup in setups:
            everything.append(mistakes := find_mistakes(setup))
            for diagnostic in mistakes.diagnostics:
                complain(render(diagnostic) + "\n")
            if not json:
                say(_summary(mistakes))
            if undocumented and not (mistakes.is_library or mistakes.of("error")):
                lacks += _list_undocumented(setup, json)
        if json:
            games = [{"game": each.setup.game, **_as_json([each])} for each in everything]
            print_json({**_as_json(everything), "games": games, **({"undocumented": lacks} if undocumented else {})})
        return not any(each.of("error") for each in everything)

    run_or_watch(run, watch, names, variants or ())


def _list_undocumented(setup: Setup, quietly: bool) -> list[dict[str, Any]]:
    from rulesrun.rulebook.lacking import lacking

    found = lacking(setup.load())
    if not quietly:
        for each in found:
            hole = ", so the rulebook can only quote it" if each.is_quoted else ""
            say(f"{each.span.source.name}:{each.span.line}: {each.what} has no `##` text{hole}")
        quoted = sum(each.is_quoted for each in found)
        say(f"{setup.game}: {counted(len(found), 'place')} without `##` text, and {quoted} that the rulebook quotes")
    return [
        {"file": each.span.source.name, "line": each.span.line, "what": each.what, "quoted": each.is_quoted}
        for each in found
    ]


def _summary(mistakes: Mistakes) -> str:
    found = [counted(len(each), severity) for severity in ("error", "warning") if (each := mistakes.of(severity))]
    library = " (a library is read only for its syntax; check a game that uses it)" * mistakes.is_library
    return f"{mistakes.setup.game}: {' and '.join(found) or 'ok'}{library}"


def _as_json(everything: list[Mistakes]) -> dict[str, Any]:
    errors, warnings = (
        [diagnostic.as_json() for each in everything for diagnostic in each.of(severity)]
        for severity in ("error", "warning")
    )
    return {"passed": not errors, "errors": errors, "warnings": warnings}
