"""Find a game by its name or path, and load it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import SupportsIndex

from rulesrun_dsl.compiler import compile_rules
from rulesrun_dsl.diagnostics import did_you_mean, wrong_setting
from rulesrun_dsl.english import listed
from rulesrun_dsl.files import SUFFIX, Disk, hidden_extension
from rulesrun_interpreter.game import Game

PathLike = str | os.PathLike[str]


def games_folder() -> Path:
    """Inside the package once installed from a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return package / "games" if (package / "games").is_dir() else package.parent / "games"


def shipped_games() -> dict[str, Path]:
    return {path.stem: path for path in sorted(games_folder().glob("*" + SUFFIX))}


def disk() -> Disk:
    return Disk((games_folder(),))


def reference_to(game: PathLike) -> str:
    """A shipped game's name or a file's path, as the compiler takes it."""
    name = os.fspath(game)
    if not name.isidentifier() or name in shipped_games() or os.path.isfile(name + SUFFIX):
        return name
    if os.path.isfile(name):
        return os.path.join(os.curdir, name)
    hint = hidden_extension(Path(name + SUFFIX)) or did_you_mean(name, shipped_games())
    known = f"The shipped games are {listed(shipped_games(), 'and', 50)}. A game of your own is given by its file."
    raise wrong_setting(f"there is no game called `{name}`", hint, known)


def load(
    game: PathLike,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    variants: Iterable[PathLike] = (),
    *,
    optimise: bool = True,
    trace: bool = False,
) -> Game:
    """Load a shipped game by its name, or a game or variant file by its path.

    Raises RulesError for a mistake in the rules, and SettingError for a wrong name, player count, option or variant.
    """
    named = [variants] if isinstance(variants, str | os.PathLike) else variants
    if isinstance(players, SupportsIndex) and not isinstance(players, bool):
        players = players.__index__()
    checked = compile_rules(disk(), reference_to(game), players, options, [os.fspath(each) for each in named])
    return Game(checked, optimise=optimise, trace=trace)
