"""`rulesrun translate`: what a translation of a game still lacks."""

from __future__ import annotations

from rulesrun.cli.common import GameArgument, JsonOption, VariantOption, complain, load_game, print_json, say
from rulesrun_dsl.analysis.untranslated import untranslated_names, untranslated_texts


def command(game: GameArgument, variants: VariantOption = None, as_json: JsonOption = False) -> None:
    """List the texts and names that lack a translation, ready to fill in."""
    checked = load_game(game, None, None, variants).checked
    texts, names = untranslated_texts(checked.stack), untranslated_names(checked.stack, checked.display)
    if as_json:
        print_json({"texts": texts, "names": names})
    elif texts or names:
        say("translations:")
        for original in (*names, *(f'"{text}"' for text in texts)):
            say(f'    {original}: ""')
    else:
        complain("Nothing is left to translate.")
