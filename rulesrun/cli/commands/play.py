from __future__ import annotations

from rulesrun.cli import playing
from rulesrun.cli.common import (
    GameArgument,
    JsonOption,
    LanguageOption,
    PlayersOption,
    SeedOption,
    SetOption,
    VariantOption,
)
from rulesrun.saves.keeper import Keeper


def command(
    game: GameArgument,
    players: PlayersOption = None,
    settings: SetOption = None,
    variants: VariantOption = None,
    seats: playing.SeatsOption = None,
    names: playing.NamesOption = None,
    seed: SeedOption = None,
    save: playing.SaveOption = None,
    think: playing.ThinkOption = None,
    trace: playing.TraceOption = False,
    plain: playing.PlainOption = False,
    as_json: JsonOption = False,
    language: LanguageOption = None,
) -> None:
    """Play a game, against bots or with others at this keyboard."""
    manner, keeper = playing.manner_of(plain, as_json, think), Keeper()
    match = playing.new_match(game, players, settings, variants, seats, names, seed, trace=trace, language=language)
    if save:
        keeper.move_to(save, match.save)
    playing.play_on(match, keeper, manner)
