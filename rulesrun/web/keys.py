"""The secret part of each link, and the address, kept in a private file beside the save."""

from __future__ import annotations

import hmac
import json
import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from attrs import asdict, frozen

from rulesrun.files import shell_word
from rulesrun.saves.save import bad_save
from rulesrun_interpreter.knowledge.sight import PUBLIC

_KEY_BYTES = 16
_KEY = re.compile(r"[0-9a-f]{32}")
_LARGEST = 100_000
_START_AFRESH = "Delete it, and the table gets new links."


@frozen
class Visitor:
    """Whoever holds a link. The host sees what an onlooker sees."""

    seat: int = PUBLIC
    is_host: bool = False

    @property
    def is_player(self) -> bool:
        return self.seat != PUBLIC


@frozen
class Keys:
    """`starts` counts how often the table was served, so that a page from an earlier time is known to be stale.

    `next_save` names the file beside this one in which the table went on to another game.
    """

    seats: list[str]
    watch: str
    host: str
    address: str = ""
    port: int = 0
    url: str = ""
    starts: int = 0
    next_save: str = ""

    @staticmethod
    def fresh(players: int) -> Keys:
        watch, host, *seats = (secrets.token_hex(_KEY_BYTES) for _ in range(players + 2))
        return Keys(seats, watch, host)

    def visitor(self, key: str) -> Visitor | None:
        visitors = [Visitor(), Visitor(is_host=True), *map(Visitor, range(len(self.seats)))]
        given = key.encode(errors="replace")
        pairs = zip(visitors, [self.watch, self.host, *self.seats], strict=True)
        found = [visitor for visitor, own in pairs if hmac.compare_digest(given, own.encode())]
        return found[0] if found else None


def keys_path(save: Path) -> Path:
    return save.with_name(save.name + ".keys")


def read_keys(save: Path) -> Keys | None:
    """None if this save has never been served."""
    path = keys_path(save)
    if not os.path.lexists(path):
        return None
    if not path.is_file():
        raise bad_save(f"`{path}` is not a file of keys", hint=_START_AFRESH)
    if os.name == "posix" and (path.stat().st_mode & 0o077 or path.stat().st_uid != os.geteuid()):
        hint = f"{_START_AFRESH} To keep the old ones: chmod 600 {shell_word(path)}"
        raise bad_save(f"`{path}` is not private to you, so others may know its links", hint=hint)
    with suppress(ValueError, TypeError, RecursionError), path.open("rb") as file:
        if _is_sound(keys := Keys(**json.loads(file.read(_LARGEST)))):
            return keys
    raise bad_save(f"`{path}` is damaged", hint=_START_AFRESH)


def _is_sound(keys: Keys) -> bool:
    return (
        all(_KEY.fullmatch(key) for key in [keys.watch, keys.host, *keys.seats])
        and all(isinstance(text, str) for text in (keys.address, keys.url, keys.next_save))
        and isinstance(keys.starts, int)
        and isinstance(keys.port, int)
        and keys.port in range(65536)
        and os.path.basename(keys.next_save) == keys.next_save
    )


def write_keys(keys: Keys, save: Path) -> None:
    """The file is private from its first byte. Raises SaveError."""
    path, draft = keys_path(save), None
    try:
        descriptor, draft = tempfile.mkstemp(".tmp", ".rulesrun-", path.parent)
        with open(descriptor, "w", encoding="utf-8") as file:
            json.dump(asdict(keys), file, indent=2)
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
    except OSError as error:
        if draft:
            with suppress(OSError):
                os.unlink(draft)
        raise bad_save(f"cannot write `{path}`: {error.strerror or error}") from None
