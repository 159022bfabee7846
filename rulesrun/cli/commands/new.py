"""`rulesrun new`: a rules file to start from."""

from __future__ import annotations

import os
from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

from rulesrun.cli.common import JsonOption, print_json, say
from rulesrun.files import shell_word
from rulesrun.loading import disk, reference_to
from rulesrun_dsl.diagnostics import mistake, wrong_setting
from rulesrun_dsl.files import SUFFIX
from rulesrun_dsl.source import NOWHERE, is_control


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
    _write_new(path, _starter(path.stem) if original is None else _text_of(original))
    if json:
        print_json({"file": str(path), "from": original})
        return
    typed = shell_word(os.path.join(os.curdir, path) if str(path).startswith("-") else path)
    say(f"Wrote {path}. Next:")
    say(f"  rulesrun play {typed}\n  rulesrun test {typed} --watch")


def _starter(name: str) -> str:
    words = "".join(" " if character in '_-"\\{}“”＂' else character for character in name).split()
    title = " ".join(words) or "My game"
    text = resources.files("rulesrun.cli").joinpath("starter" + SUFFIX).read_text(encoding="utf-8")
    return text.replace("TITLE", title[0].upper() + title[1:])


def _text_of(game: str) -> str:
    return disk().find(reference_to(game), None, NOWHERE).text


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
