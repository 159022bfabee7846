"""`rulesrun new`: a rules file to start from."""

from __future__ import annotations

import filecmp
import os
import shutil
from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

from rulesrun.cli.common import JsonOption, print_json, say
from rulesrun.files import shell_word
from rulesrun.loading import disk, reference_to
from rulesrun_dsl.diagnostics import mistake, wrong_setting
from rulesrun_dsl.english import listed
from rulesrun_dsl.files import SUFFIX, file_and_sheet, is_table
from rulesrun_dsl.merging.tables import tables_in
from rulesrun_dsl.parsing import parse_file
from rulesrun_dsl.source import NOWHERE, Source, is_control


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file to write; `.rules` is added.")],
    original: Annotated[
        str | None, typer.Option("--from", metavar="GAME", help="Copy this game, in place of the small one.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Write a small working game, or a copy of a shipped one, to edit. No file is ever overwritten."""
    path = Path(name.removesuffix(SUFFIX) + SUFFIX)
    if not path.name.removesuffix(SUFFIX).strip(". ") or any(map(is_control, name)):
        raise wrong_setting(f"`{name}` cannot be the name of a game", "Give a name such as `my_game`.")
    source = None if original is None else disk().find(reference_to(original), None, NOWHERE)
    tables = _tables_to_copy(source, path.parent) if source else {}
    _write_new(path, source.text if source else _starter(path.stem))
    for copy, table in tables.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(table, copy)
    if json:
        print_json({"file": str(path), "from": original})
        return
    typed = shell_word(os.path.join(os.curdir, path) if str(path).startswith("-") else path)
    say(f"Wrote {listed(map(str, [path, *tables]), 'and')}. Next:")
    say(f"  rulesrun play {typed}\n  rulesrun test {typed} --watch")


def _starter(name: str) -> str:
    words = "".join(" " if character in '_-"\\{}“”＂' else character for character in name).split()
    title = " ".join(words) or "My game"
    text = resources.files("rulesrun.cli").joinpath("starter" + SUFFIX).read_text(encoding="utf-8")
    return text.replace("TITLE", title[0].upper() + title[1:])


def _tables_to_copy(original: Source, folder: Path) -> dict[Path, Path]:
    """The tables in the original's folder or below it, by where the copy will look for them."""
    copies = {}
    for named in tables_in(parse_file(original)[0].body):
        file = Path(file_and_sheet(named.value)[0])
        if not is_table(named.value) or file.anchor or os.pardir in file.parts:
            continue
        disk().find(named.value, original, named.span)
        table, copy = Path(original.name).parent / file, folder / file
        if not os.path.lexists(copy):
            copies[copy] = table
        elif not (copy.is_file() and filecmp.cmp(table, copy, shallow=False)):
            raise mistake(f"another `{copy}` is already there, and is left as it is", hint="choose another folder")
    return copies


def _write_new(path: Path, text: str) -> None:
    try:
        file = path.open("x", encoding="utf-8", errors="replace")
    except FileExistsError:
        raise mistake(f"`{path}` is already there, and is left as it is", hint="choose another name") from None
    except FileNotFoundError:
        raise wrong_setting(f"cannot write `{path}`: there is no folder `{path.parent}`") from None
    try:
        with file:
            file.write(text)
    except OSError:
        path.unlink()
        raise
