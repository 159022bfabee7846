"""Where saves live, and how a new one gets a name that no other game has."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from attrs import evolve
from platformdirs import user_data_path

from rulesrun.files import replace_bytes
from rulesrun.loading import PathLike
from rulesrun.saves.reading import read_save
from rulesrun.saves.save import FAULT, UNFINISHED, Save, SaveError, bad_save
from rulesrun.saves.writing import as_yaml, write_save
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.text.moves import Move

# Lists the saves that were kept outside the folder, so that `resume` finds them too.
_ELSEWHERE = "elsewhere.txt"
_MOST_ELSEWHERE = 50


def saves_folder() -> Path:
    """Raises SaveError if the user has no home folder."""
    # platformdirs reads neither of these on Windows.
    data = os.environ.get("XDG_DATA_HOME") or (os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None)
    if data:
        return Path(data) / "rulesrun" / "saves"
    with suppress(RuntimeError):
        if (folder := user_data_path("rulesrun", appauthor=False)).is_absolute():
            return folder / "saves"
    raise bad_save("there is no home folder to keep saves in", hint="Set XDG_DATA_HOME to a folder for them.")


def write_new(save: Save, label: str, folder: PathLike | None = None) -> Path:
    """Write to GAME-LABEL.yaml, or to the first such name with a number that is free."""
    home = saves_folder() if folder is None else Path(folder)
    game = re.sub(r"[^\w-]+", "_", Path(save.recipe.reference).stem)[:40]
    try:
        home.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            path = home / f"{game}-{label}{f'-{number}' * (number > 1)}.yaml"
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                break
            if save.status == FAULT and path.is_file() and path.read_bytes() == as_yaml(save).encode():
                return path
    except OSError as error:
        raise bad_save(f"cannot write a save in `{home}`: {error.strerror or error}") from None
    try:
        write_save(save, path)
    except SaveError:
        with suppress(OSError):
            path.unlink()
        raise
    return path


def save_fault(game: Game, seed: int, moves: Iterable[Move | str], folder: PathLike | None = None) -> Path:
    """Keep a game that met a mistake in the rules or did not end, for `replay`. The move that failed comes last.

    The same fault found again gives the same file. Raises SaveError if it cannot be written.
    """
    return write_new(evolve(Save.of(game, seed, moves), status=FAULT), "fault", folder)


def remember_place(path: Path) -> None:
    """A convenience only, so a failure is passed over."""
    with suppress(OSError, SaveError):
        folder, place = saves_folder(), os.path.abspath(path)
        if Path(place).parent != folder:
            places = [each for each in _elsewhere() if each != place][-_MOST_ELSEWHERE:]
            folder.mkdir(parents=True, exist_ok=True)
            replace_bytes(folder / _ELSEWHERE, "\n".join([*places, place]).encode(errors="replace"))


def latest_unfinished() -> tuple[Path | None, list[SaveError]]:
    """The unfinished game that was played last, and what is wrong with any later saves that cannot be read."""
    dated = []
    damaged: list[SaveError] = []
    for path in {*saves_folder().glob("*.yaml"), *map(Path, _elsewhere())}:
        with suppress(OSError, ValueError):
            dated.append((path.stat().st_mtime_ns, path))
    for _, path in sorted(dated, reverse=True):
        try:
            if read_save(path).status == UNFINISHED:
                return path, damaged
        except SaveError as error:
            damaged.append(error)
    return None, damaged


def _elsewhere() -> list[str]:
    try:
        return (saves_folder() / _ELSEWHERE).read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return []
