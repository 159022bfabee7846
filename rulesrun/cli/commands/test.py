"""`rulesrun test`: a file's examples, then the checks that every game inherits."""

from __future__ import annotations

from typing import Annotated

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
from rulesrun.testing.report import as_json, as_text
from rulesrun.testing.setups import Setup
from rulesrun.testing.suite import run_suite
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.limits import MAX_MOVES

_GAMES_HELP = "Random games for each player count and variant; 0 for the examples alone. Default: a few seconds' worth."
_COVERAGE_HELP = "List the actions, triggers and branches that neither the examples nor random play reach."


def command(
    names: GamesArgument,
    players: PlayersOption = None,
    assignments: SetOption = None,
    variants: VariantOption = None,
    games: Annotated[int | None, typer.Option("--games", metavar="N", min=0, help=_GAMES_HELP)] = None,
    seed: Annotated[int, typer.Option("--seed", metavar="N", help="The seed of the first random game.")] = 0,
    max_moves: Annotated[
        int, typer.Option("--max-moves", metavar="N", min=1, help="Report a game that is longer than this.")
    ] = MAX_MOVES,
    coverage: Annotated[bool, typer.Option("--coverage", help=_COVERAGE_HELP)] = False,
    watch: WatchOption = False,
    json: JsonOption = False,
) -> None:
    """Run a file's examples, then the checks that every game inherits.

    Without --players the checks cover every player count, and without --variant each variant in the file as well.
    """
    setups = [Setup(name, players, settings_of(assignments), tuple(variants or ())) for name in names]

    def run() -> bool:
        everything = []
        for setup in setups:
            everything.append(results := run_suite(setup, games, seed, max_moves, coverage))
            if found := results.errors + results.warnings:
                complain(f"{RulesError(found)}\n")
            if not json:
                say("\n" * (len(everything) > 1) + "\n".join(as_text(results)))
        passed = all(each.passed for each in everything)
        if json:
            errors = [error.as_json() for each in everything for error in each.errors]
            print_json({"passed": passed, "errors": errors, "games": [as_json(each) for each in everything]})
        return passed

    run_or_watch(run, watch, names, variants or ())
