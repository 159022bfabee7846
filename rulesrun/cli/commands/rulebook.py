"""`rulesrun rulebook`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from rulesrun.cli.common import (
    GameArgument,
    JsonOption,
    LanguageOption,
    PlayersOption,
    SetOption,
    VariantOption,
    complain,
    language_for,
    load_game,
    print_json,
)
from rulesrun.files import replace_bytes
from rulesrun_dsl.diagnostics import mistake, wrong_setting
from rulesrun_dsl.files import SUFFIX
from rulesrun_dsl.wording import speaking

_PAGES = (".html", ".htm")
_OUTPUT_HELP = "Write to this file. A name that ends in .html gives a web page."
_COMPONENTS_HELP = "Instead of the rules, a web page of the cards, tiles and boards, to print and cut out."


def command(
    game: GameArgument,
    players: PlayersOption = None,
    assignments: SetOption = None,
    variants: VariantOption = None,
    html: Annotated[bool, typer.Option("--html", help="One web page that needs no other file.")] = False,
    components: Annotated[bool, typer.Option("--components", help=_COMPONENTS_HELP)] = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help=_OUTPUT_HELP)] = None,
    json: JsonOption = False,
    language: LanguageOption = None,
) -> None:
    """Write the rules in plain words, as Markdown or a web page, with changes marked."""
    from rulesrun.rulebook import pages
    from rulesrun.rulebook.book import rulebook, web_page
    from rulesrun.rulebook.sheets import sheets

    if components and (json or (output and output.suffix.lower() not in _PAGES)):
        raise wrong_setting("`--components` writes a web page", "Give `--output` a name that ends in .html.")
    if json and (html or output):
        raise wrong_setting("`--json` is printed, and does not go with `--html` or `--output`")
    if output and SUFFIX in (output.suffix.lower(), output.resolve().suffix.lower()):
        raise wrong_setting(f"a rulebook is not written over `{output}`", "Give a name that ends in .md or .html.")
    loaded = load_game(game, players, assignments, variants)
    with speaking(language_for(loaded, language)):
        if json:
            print_json({"title": loaded.title, "players": loaded.players, "blocks": pages.as_data(rulebook(loaded))})
            return
        if components:
            data = sheets(loaded).encode()
        elif html or (output and output.suffix.lower() in _PAGES):
            data = web_page(loaded).encode()
        else:
            data = pages.as_markdown(rulebook(loaded)).encode()
    if output is None:
        sys.stdout.buffer.write(data)
        return
    try:
        replace_bytes(output, data)
    except OSError as error:
        raise mistake(f"cannot write `{output}`: {error.strerror}") from None
    complain(f"Wrote {output}.")
