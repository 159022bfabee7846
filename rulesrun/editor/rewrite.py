"""Format files where they lie."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable
from pathlib import Path

from rulesrun.loading import shipped_games
from rulesrun_dsl.diagnostics import did_you_mean, wrong_setting
from rulesrun_dsl.files import SUFFIX, hidden_extension, is_rules_file
from rulesrun_dsl.formatting import formatted
from rulesrun_dsl.source import Source


def rules_files(names: Iterable[str]) -> list[Path]:
    """The files that were named, those in or below the folders that were named, and shipped games."""
    found: dict[Path, Path] = {}
    for name in names:
        path = Path(name)
        if path.is_dir():
            inside = sorted(each for each in path.rglob("*") if is_rules_file(each.name) and each.is_file())
            paths = [each for each in inside if not any(p.startswith(".") for p in each.relative_to(path).parts)]
        elif known := [each for each in (path, Path(name + SUFFIX)) if each.exists()]:
            paths = known[:1]
        elif name in shipped_games():
            paths = [shipped_games()[name]]
        else:
            near = [*shipped_games(), *map(str, path.parent.glob("*" + SUFFIX))]
            hint = hidden_extension(path) or did_you_mean(name, near)
            raise wrong_setting(f"there is no file, folder or game called `{name}`", hint)
        for each in paths:
            found.setdefault(each.resolve(), each)
    return list(found.values())


def reformatted(name: str, text: str) -> str:
    """A file whose first line ends as on Windows keeps that for all its lines."""
    result = formatted(Source(name, text))
    return result.replace("\n", "\r\n") if re.match(r"[^\r\n]*\r\n", text) else result


def differences(name: str, before: str, after: str) -> str:
    old, new = (re.split(r"\r\n|\r|\n", text.removesuffix("\n").removesuffix("\r")) for text in (before, after))
    lines = difflib.unified_diff(old, new, name, name, lineterm="")
    return "\n".join(lines).replace("\t", "→") or f"{name}: only the encoding or the ends of lines differ"
