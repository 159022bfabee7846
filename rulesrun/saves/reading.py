"""Read a save, or say what is wrong with it. A save from a stranger is data: nothing in it opens a file."""

from __future__ import annotations

import re
from pathlib import Path

from attrs import evolve

from rulesrun.loading import PathLike
from rulesrun.saves.save import LARGEST, STATUSES, STRAY_BYTE_STAND_INS, UNFINISHED, Note, Save, SaveError, bad_save
from rulesrun.saves.tree import Node, lookalike, parse_tree
from rulesrun_dsl.compiler import Recipe
from rulesrun_dsl.diagnostics import RulesError, did_you_mean
from rulesrun_dsl.english import listed
from rulesrun_dsl.files import Bundle, is_rules_file, read_guessing
from rulesrun_dsl.model.editions import FIRST_EDITION, LATEST_EDITION
from rulesrun_dsl.source import NOWHERE, Source

_NEEDED = ("format", "game", "players", "seed", "moves", "given", "files")
_OPTIONAL = ("options", "variants", "seats", "names", "status", "marks", "folder", "checksum")
_STRAY_BYTES = {stand_in: stray for stray, stand_in in STRAY_BYTE_STAND_INS.items()}
_TORN = "It has no `checksum` line at its end, so it was probably cut short when it was copied."


def read_save(path: PathLike) -> Save:
    """Raises SaveError, with the place and the cause."""
    try:
        read = read_guessing(Path(path), limit=LARGEST)
    except RulesError as error:
        raise SaveError(error.diagnostics) from None
    save = parse_save(Source(str(path), read.text))
    # Only the checksum can show that a guess at the encoding is right.
    if read.guess and save.edited:
        title = f"`{path}` is not in UTF-8, and is not as it was written if it is read as {read.guess}"
        raise bad_save(title, hint="save it again as UTF-8")
    return save


def parse_save(source: Source) -> Save:
    if not source.text.strip():
        raise bad_save(f"`{source.name}` is empty")
    if not re.search(r"\bformat\b", source.text) or (is_rules_file(source.name) and "checksum" not in source.text):
        hint = "This is a rules file: start a game with `rulesrun play`." if is_rules_file(source.name) else ""
        begun = "# A saved game".startswith(source.text[:14])
        raise bad_save(f"`{source.name}` is {'cut short' if begun else 'not a saved game'}", NOWHERE, hint)
    version = re.search(r"^format: *([0-9]{1,9}) *$", source.text, re.MULTILINE)
    _check_format(int(version[1]) if version else LATEST_EDITION, source)
    try:
        return _save(parse_tree(source), source)
    except SaveError as error:
        if re.search(r"checksum\W+sha256-\w{16}", source.text):
            raise
        raise SaveError([evolve(each, notes=(*each.notes, _TORN)) for each in error.diagnostics]) from None


def _check_format(version: int, source: Source) -> None:
    if version > LATEST_EDITION:
        title = f"`{source.name}` is in format {version}, from a newer rulesrun; this one reads up to {LATEST_EDITION}"
        raise bad_save(title, NOWHERE, "Upgrade rulesrun to open it.")
    if version < FIRST_EDITION:
        raise bad_save(f"`{source.name}` says format {version}, and there is no such format")


def _save(tree: Node, source: Source) -> Save:
    if isinstance(tree.value, dict) and "format" in tree.value:
        _check_format(_number(tree.value["format"], "format"), source)
    entries = _record(tree, f"`{source.name}`", _NEEDED, (*_OPTIONAL, "sealed", "notes"))
    nothing = Node("", NOWHERE)
    options, variants, seats, names, status, marks, folder, checksum = (entries.get(key, nothing) for key in _OPTIONAL)
    if not re.fullmatch(r"sha256-\w{16}", _text(checksum, "checksum")):
        raise bad_save(f"`{source.name}` is not whole", checksum.span)
    players = _number(entries["players"], "players")
    for key, node in (("seats", seats), ("names", names)):
        if len(_items(node, key)) not in (0, players):
            raise bad_save(f"there are {players} players, and {len(node.value)} `{key}`", node.span)
    if (_text(status, "status") or UNFINISHED) not in STATUSES:
        raise bad_save(f"`status` is {listed(STATUSES)}", status.span, lookalike(status.span))
    recipe = Recipe(
        _bundle(entries["given"], entries["files"]),
        _text(entries["game"], "game"),
        players,
        _text_by_name(options, "options"),
        _texts(variants, "variants"),
        _number(entries["format"], "format"),
    )
    save = Save(
        recipe,
        _number(entries["seed"], "seed"),
        _texts(entries["moves"], "moves"),
        _texts(seats, "seats"),
        _texts(names, "names"),
        _text(status, "status") or UNFINISHED,
        _texts(marks, "marks"),
        _text(folder, "folder"),
        move_spans=tuple(move.span for move in _items(entries["moves"], "moves")),
        notes=tuple(_note(each, players) for each in _items(entries.get("notes", nothing), "notes")),
        sealed=_sealed(entries.get("sealed", nothing), players),
    )
    return evolve(save, edited=not save.matches(_text(checksum, "checksum")))


def _note(node: Node, players: int) -> Note:
    entries = _record(node, "this note", ("after", "by", "text"), ())
    seat = _seat(_text(entries["by"], "by"), entries["by"], players)
    return Note(max(0, _number(entries["after"], "after")), seat, _text(entries["text"], "text"))


def _sealed(node: Node, players: int) -> tuple[tuple[int, str], ...]:
    return tuple((_seat(name, node, players), move) for name, move in _text_by_name(node, "sealed").items())


def _seat(name: str, node: Node, players: int) -> int:
    if not re.fullmatch(r"p[1-9][0-9]{0,2}", name) or int(name[1:]) > players:
        raise bad_save(f"there is no player `{name[:40]}` in this game", node.span)
    return int(name[1:]) - 1


def _bundle(given: Node, files: Node) -> Bundle:
    bundle = Bundle(links={"": _text_by_name(given, "given")})
    for file in _items(files, "files"):
        entries = _record(file, "this file of rules", ("name", "text"), ("uses",))
        name = _text(entries["name"], "name")
        if not name or name in bundle.texts:
            raise bad_save("each file of rules needs a name of its own", entries["name"].span)
        bundle.texts[name] = _text(entries["text"], "text")
        if "uses" in entries:
            bundle.links[name] = _text_by_name(entries["uses"], "uses")
    return bundle


def _record(node: Node, what: str, needed: tuple[str, ...], optional: tuple[str, ...]) -> dict[str, Node]:
    if not isinstance(node.value, dict):
        raise _not_a(node, what, "a set of `key: value` lines")
    absent = [key for key in needed if key not in node.value]
    for key, value in node.value.items():
        if key not in needed + optional:
            hint = lookalike(value.span) or did_you_mean(key, absent) or did_you_mean(key, optional)
            raise bad_save(f"a save has no `{key[:40]}`", value.span, hint)
    if missing := [f"`{key}`" for key in absent]:
        raise bad_save(f"{what} has no {listed(missing)}", node.span if "format" not in needed else NOWHERE)
    return node.value


def _not_a(node: Node, what: str, wanted: str) -> SaveError:
    return bad_save(f"{what} should be {wanted}", node.span, lookalike(node.span))


def _text(node: Node, key: str) -> str:
    if not isinstance(node.value, str):
        raise _not_a(node, f"this part of `{key}`", "text")
    return node.value if key == "text" else node.value.translate(_STRAY_BYTES)


def _number(node: Node, key: str) -> int:
    if not isinstance(node.value, str) or not re.fullmatch(r"[-+]?[0-9]{1,4000}", node.value):
        raise _not_a(node, f"`{key}`", "a whole number")
    return int(node.value)


def _items(node: Node, key: str) -> list[Node]:
    if node.value and not isinstance(node.value, list):
        raise _not_a(node, f"`{key}`", "a list")
    return node.value if isinstance(node.value, list) else []


def _texts(node: Node, key: str) -> tuple[str, ...]:
    return tuple(_text(item, key) for item in _items(node, key))


def _text_by_name(node: Node, key: str) -> dict[str, str]:
    if node.value and not isinstance(node.value, dict):
        raise _not_a(node, f"`{key}`", "a set of `name: value` pairs")
    entries = node.value if isinstance(node.value, dict) else {}
    return {name.translate(_STRAY_BYTES): _text(value, key) for name, value in entries.items()}
