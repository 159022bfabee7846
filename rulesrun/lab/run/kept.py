"""The finished games of an experiment, in an SQLite file, so that a later run plays only those that are missing."""

from __future__ import annotations

import hashlib
import inspect
import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from attrs import astuple

import rulesrun.bots
import rulesrun_dsl
import rulesrun_interpreter
from rulesrun.lab.design.arms import Arm
from rulesrun.lab.design.records import Record
from rulesrun.lab.run.playing import Player
from rulesrun_dsl.diagnostics import mistake

SUFFIX = ".kept"
_APPLICATION = int.from_bytes(b"rule", "big")


class Kept:
    """A game is kept under all that decides it. Renaming an arm keeps its games, and editing its rules does not."""

    def __init__(self, path: Path, arms: Sequence[Arm], fresh: bool = False) -> None:
        self.path = path
        self._keys = [_fingerprint(arm) for arm in arms]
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


def _fingerprint(arm: Arm) -> bytes:
    recipe, method = arm.game.recipe, arm.method
    # Files count by their text alone, so that the folder from which an experiment is run does not matter.
    rules = [list(recipe.bundle.texts.values()), recipe.players, sorted(recipe.settings.items())]
    variants = [Path(variant).name for variant in recipe.variants]
    bots = [hashlib.sha256(bot.content).hexdigest() for bot in method.seats.files]
    play = [arm.bots, bots, method.rotate, method.seed, method.max_moves]
    return hashlib.sha256(json.dumps([_engine(), rules, variants, play]).encode()).digest()[:16]


@cache
def _engine() -> str:
    """Of the code that plays: games of an older bot must not be mixed with those of a newer."""
    digest = hashlib.sha256()
    packages = [Path(each.__path__[0]) for each in (rulesrun_dsl, rulesrun_interpreter, rulesrun.bots)]
    modules = [Path(inspect.getfile(each)) for each in (Arm, Player, Record)]
    for path in [*(path for package in packages for path in sorted(package.rglob("*.py"))), *modules]:
        digest.update(path.read_bytes())
    return digest.hexdigest()
