"""Keep one game's save up to date, and never at the cost of another game's."""

from __future__ import annotations

import os
import time
from pathlib import Path

from attrs import define

from rulesrun.saves.folder import remember_place, write_new
from rulesrun.saves.save import Save, SaveError
from rulesrun.saves.writing import write_save
from rulesrun_dsl.diagnostics import wrong_setting
from rulesrun_dsl.wording import tr

Stamp = tuple[int, int, int] | None


@define
class Keeper:
    """`kept` is what the file at `path` holds. With no path yet, the first save gets one in the data folder."""

    path: Path | None = None
    kept: Save | None = None
    _stamp: Stamp = None

    @staticmethod
    def opening(path: Path) -> Keeper:
        """For a save that is about to be read and played on."""
        return Keeper(path, None, _stamp(path))

    def keep(self, save: Save) -> str | None:
        """Returns news, if the game had to move to another file. Raises SaveError if it could not be written."""
        taken = self.path if self.path and _stamp(self.path) not in (None, self._stamp) else None
        if self.path is None or taken:
            # The name tells the time and not the seed, which would give the deal away.
            self.path = write_new(save, time.strftime("%Y%m%d-%H%M%S"), taken and taken.parent)
            remember_place(self.path)
        elif save != self.kept or _stamp(self.path) is None:
            try:
                write_save(save, self.path)
            except KeyboardInterrupt:
                self._stamp = _stamp(self.path)
                raise
        self.kept, self._stamp = save, _stamp(self.path)
        if not taken:
            return None
        return tr("Something else has changed {old}, so this game is now saved in {new}.", old=taken, new=self.path)

    def move_to(self, path: Path, save: Save) -> None:
        """Raises SettingError if the file holds something else."""
        is_own = self.path and os.path.realpath(path) == os.path.realpath(self.path) and _stamp(path) == self._stamp
        if not is_own and os.path.isfile(path) and path.stat().st_size:
            advice = tr("Choose another name, or go on with a game saved there: rulesrun resume {path}", path=path)
            raise wrong_setting(tr("`{path}` exists already, and is never written over", path=path), advice)
        write_save(save, path)
        self.path, self.kept, self._stamp = path, save, _stamp(path)
        remember_place(path)

    def try_to_keep(self, save: Save) -> str | None:
        """A full disk does not stop the game: the news says what is safe, and the next move tries again."""
        try:
            return self.keep(save)
        except SaveError as error:
            news = [tr("Not saved: {reason}.", reason=error.diagnostics[0].title)]
            if self.kept:
                news.append(tr("The first {count} moves are safe there.", count=len(self.kept.moves)))
            return " ".join([*news, tr("`save FILE` tries another place.")])


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
