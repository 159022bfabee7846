"""The finished games of an experiment, in an SQLite file, so that a later run plays only those that are missing."""

from __future__ import annotations

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from attrs import astuple

from rulesrun.bots.from_file import FileSpec
from rulesrun.bots.imports import imports_of
from rulesrun.lab.design.arms import Arm
from rulesrun.lab.design.records import Record
from rulesrun.lab.run.code import code_hash
from rulesrun_dsl.diagnostics import mistake

SUFFIX = ".kept"
_APPLICATION = int.from_bytes(b"rule", "big")


class Kept:
    """A game is kept under all that decides it. Renaming an arm keeps its games, and editing its rules does not."""

    def __init__(self, path: Path, arms: Sequence[Arm], fresh: bool = False) -> None:
        self.path = path
        files = {bot.path: bot for arm in arms for bot in arm.method.seats.files}
        bots = {path: _bot_fingerprint(bot) for path, bot in files.items()}
        self._keys = [_fingerprint(arm, bots) for arm in arms]
        with self._told():
            self._database = database = sqlite3.connect(path, timeout=60)
            [(owner,)] = database.execute("pragma application_id")
            if owner != _APPLICATION and database.execute("select 1 from sqlite_master").fetchone():
                raise sqlite3.DatabaseError("it is another program's database")
            database.execute(f"pragma application_id = {_APPLICATION}")
            with database:
                database.execute("create table if not exists games (arm, number, record, primary key (arm, number))")
                if fresh:
                    database.execute("delete from games")

    def count(self, arm: int, games: int) -> int:
        """How many of the arm's first so many games are here."""
        query = "select count(*) from games where arm = ? and number < ?"
        with self._told():
            return int(self._database.execute(query, (self._keys[arm], games)).fetchone()[0])

    def read(self, arm: int, numbers: range) -> list[Record]:
        query = "select record from games where arm = ? and number >= ? and number < ? order by number"
        with self._told():
            rows = self._database.execute(query, (self._keys[arm], numbers.start, numbers.stop))
            return [Record(*json.loads(zlib.decompress(packed))) for (packed,) in rows]

    def write(self, arm: int, records: Sequence[Record]) -> None:
        rows = [
            (self._keys[arm], record.number, zlib.compress(json.dumps(astuple(record, recurse=False)).encode()))
            for record in records
        ]
        with self._told(), self._database:
            self._database.executemany("insert or replace into games values (?, ?, ?)", rows)

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _told(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, zlib.error, ValueError, TypeError) as error:
            notes = ["Name another file with `--keep FILE`, or delete this one if it is damaged."]
            raise mistake(f"cannot keep the finished games in `{self.path}`: {error}", notes=notes) from None


def _fingerprint(arm: Arm, bots_by_path: dict[str, str]) -> bytes:
    recipe, method = arm.game.recipe, arm.method
    # Files count by their text alone, so that the folder from which an experiment is run does not matter.
    rules = [list(recipe.bundle.texts.values()), recipe.players, sorted(recipe.settings.items())]
    variants = [Path(variant).name for variant in recipe.variants]
    bots = [bots_by_path[bot.path] for bot in method.seats.files]
    play = [arm.bots, bots, method.rotate, method.seed, method.max_moves]
    return hashlib.sha256(json.dumps([code_hash(), rules, variants, play]).encode()).digest()[:16]


def _bot_fingerprint(bot: FileSpec) -> str:
    modules = json.dumps(astuple(imports_of(bot)), sort_keys=True)
    return hashlib.sha256(bot.content + modules.encode()).hexdigest()
