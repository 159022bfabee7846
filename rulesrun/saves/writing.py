"""A save as text, and onto the disk all at once or not at all."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from rulesrun.files import replace_bytes
from rulesrun.loading import PathLike
from rulesrun.saves.save import LARGEST, STRAY_BYTE_STAND_INS, Save, bad_save

_PLAIN = re.compile(r"[^\W\d](?:[\w./() -]*[\w)])?")
_NOT_TEXT_TO_YAML = frozenset({"y", "n", "yes", "no", "on", "off", "true", "false", "null"})
_NOT_LITERAL = re.compile("[^\t\n -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\U00010000-\U0010fffe]")


def as_yaml(save: Save) -> str:
    """Written by hand, with each part remembered: PyYAML's emitter takes a tenth of a second over a long game."""
    recipe = save.recipe
    given = recipe.bundle.links.get("", {})
    lines = [
        "# A saved game. `rulesrun resume FILE` goes on with it, and `rulesrun replay FILE` shows it.",
        f"format: {recipe.edition}",
        f"game: {_scalar(recipe.reference)}",
        f"players: {recipe.players}",
        f"options: {_mapping(recipe.settings)}",
        f"variants: {_sequence(recipe.variants)}",
        f"seats: {_sequence(save.seats)}",
        *([f"names: {_sequence(save.names)}"] if save.names else []),
        f"seed: {save.seed}",
        f"status: {save.status}",
        *(_block("marks", save.marks) if save.marks else []),
        *_block("moves", save.moves),
        *([f"sealed: {_mapping({f'p{seat + 1}': move for seat, move in save.sealed})}"] if save.sealed else []),
        *(["notes:"] if save.notes else []),
        *(f"  - {{after: {each.after}, by: p{each.seat + 1}, text: {_scalar(each.text)}}}" for each in save.notes),
        *([f"folder: {_scalar(save.folder)}"] if save.folder else []),
        f"given: {_mapping(given)}",
        "files:",
    ]
    for name, text in recipe.bundle.texts.items():
        lines.append(f"  - name: {_scalar(name)}")
        if links := recipe.bundle.links.get(name):
            lines.append(f"    uses: {_mapping(links)}")
        lines.append(f"    text: {_literal(text)}")
    return "\n".join([*lines, f"checksum: {save.checksum()}", ""])


def write_save(save: Save, path: PathLike) -> None:
    """Raises SaveError if it cannot be written; what was there before is then untouched."""
    data = as_yaml(save).encode()
    if len(data) > LARGEST:
        raise bad_save(f"cannot write `{path}`: it would pass the limit of {LARGEST:,} bytes for a save")
    try:
        replace_bytes(Path(path), data)
    except OSError as error:
        raise bad_save(f"cannot write `{path}`: {error.strerror or error}") from None


@lru_cache(maxsize=20_000)
def _scalar(text: str) -> str:
    if _PLAIN.fullmatch(text) and text.lower() not in _NOT_TEXT_TO_YAML:
        return text
    return '"' + "".join(map(_escaped, text.translate(STRAY_BYTE_STAND_INS))) + '"'


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    if "\ud800" <= character <= "\udfff":
        return "\ufffd"
    if character.isprintable():
        return character
    return "\\n" if character == "\n" else f"\\U{ord(character):08x}"


def _sequence(items: Iterable[str]) -> str:
    return f"[{', '.join(map(_scalar, items))}]"


def _mapping(items: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{_scalar(key)}: {_scalar(value)}" for key, value in items.items()) + "}"


def _block(key: str, items: tuple[str, ...]) -> list[str]:
    return [f"{key}:" if items else f"{key}: []", *("  - " + item for item in map(_scalar, items))]


@lru_cache(maxsize=128)
def _literal(text: str) -> str:
    if _NOT_LITERAL.search(text) or not text.strip():
        return _scalar(text)
    indentation = "4" if text[0].isspace() else ""
    ending = "+" if text.endswith("\n\n") else "" if text.endswith("\n") else "-"
    lines = text.removesuffix("\n").split("\n")
    return "\n".join([f"|{indentation}{ending}", *(line and " " * 8 + line for line in lines)])
