"""`rulesrun test`: a file's examples."""

from __future__ import annotations

import typer

from rulesrun.cli.common import FAULT, GamesArgument, PlayersOption, SetOption, VariantOption, load_game, say
from rulesrun_dsl.diagnostics import render
from rulesrun_interpreter.examples import run_examples


def command(
    games: GamesArgument, players: PlayersOption = None, assignments: SetOption = None, variants: VariantOption = None
) -> None:
    """Run a file's examples."""
    failed = 0
    for name in games:
        results = list(run_examples(load_game(name, players, assignments, variants)))
        failures = [result for result in results if result.failures]
        for result in failures:
            say(f'FAILED example "{result.title}"')
            say("\n\n".join(map(render, result.failures)) + "\n")
        say(f"{name}: {len(results) - len(failures)} of {len(results)} examples pass")
        failed += len(failures)
    raise typer.Exit(FAULT if failed else 0)
