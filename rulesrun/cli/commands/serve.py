from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from rulesrun.cli import playing
from rulesrun.cli.common import LanguageOption, PlayersOption, SeedOption, SetOption, VariantOption, complain
from rulesrun.extras import needs_extra
from rulesrun.files import shell_word
from rulesrun.saves.keeper import Keeper
from rulesrun_dsl.diagnostics import wrong_setting

_GAME_HELP = "A shipped game's name, or the path of a game, a variant or a save."
_HOST_HELP = "The address to listen on; 0.0.0.0 lets your network in. Default: this computer alone."
_URL_HELP = "What the links start with, behind a tunnel or a proxy."
_THINK = 1.0
_MOST_GAMES_FOLLOWED = 1000


def command(
    game: Annotated[str, typer.Argument(metavar="GAME", help=_GAME_HELP)],
    players: PlayersOption = None,
    settings: SetOption = None,
    variants: VariantOption = None,
    seats: playing.SeatsOption = None,
    names: playing.NamesOption = None,
    seed: SeedOption = None,
    save: playing.SaveOption = None,
    think: playing.ThinkOption = None,
    language: LanguageOption = None,
    host: Annotated[str | None, typer.Option("--host", metavar="ADDRESS", help=_HOST_HELP)] = None,
    port: Annotated[int | None, typer.Option("--port", metavar="N", min=0, max=65535, help="0 picks one.")] = None,
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help=_URL_HELP)] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the links as one line of JSON.")] = False,
) -> None:
    """Open a table in the browser, with a private link for each player."""
    with needs_extra("web", "`rulesrun serve`"):
        from rulesrun.web.serving import Venue, serve

    venue = Venue(host, port, url, playing.manner_of(False, as_json, think).think or _THINK, as_json)
    if _is_a_save(Path(game)):
        settled = {"--players": players, "--set": settings, "--variant": variants, "--seed": seed, "--save": save}
        if flag := next((flag for flag, value in settled.items() if value not in (None, [])), None):
            raise wrong_setting(f"`{flag}` is for a new game, and `{game}` is a saved one")
        path = _latest_at_its_table(Path(game)).absolute()
        match, keeper = playing.saved_match(path, seats, names, language=language)
        serve(match, keeper, venue, is_new=False)
        return
    if save and save.is_file() and save.stat().st_size:
        advice = f"Choose another name, or go on with a game saved there: rulesrun serve {shell_word(save)}"
        raise wrong_setting(f"`{save}` exists already, and is never written over", advice)
    # Players can try seeds against what they were dealt, so there must be too many to try.
    match = playing.new_match(game, players, settings, variants, seats, names, seed, seed_bits=64, language=language)
    serve(match, Keeper(save and save.absolute()), venue, is_new=True)


def _is_a_save(path: Path) -> bool:
    if path.suffix.lower() in (".yaml", ".yml"):
        return True
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return b"# A saved game." in file.readline(100)
    return False


def _latest_at_its_table(path: Path) -> Path:
    """A finished game's links belong to the game that its players went on to."""
    from rulesrun.web.keys import read_keys

    for _ in range(_MOST_GAMES_FOLLOWED):
        keys = read_keys(path)
        if not (keys and keys.next_save and path.with_name(keys.next_save).is_file()):
            break
        complain(f"The table of {path} went on in {keys.next_save}.")
        path = path.with_name(keys.next_save)
    return path
