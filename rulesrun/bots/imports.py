"""The modules that a bot's file imports, directly or through each other. They are found without being run."""

from __future__ import annotations

import ast
import hashlib
import os
import pkgutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

from attrs import Factory, define

from rulesrun.bots.from_file import FileSpec
from rulesrun.processes import PACKAGES

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_IMPORTERS = {"import_module", "__import__"}


@define
class Imports:
    """By name: a hash of each of the user's `own` modules, and of the sizes and dates of each `installed` library."""

    own: dict[str, str] = Factory(dict)
    installed: dict[str, str] = Factory(dict)


def imports_of(bot: FileSpec) -> Imports:
    """For a bot that has been loaded, and so has added to `sys.path` what it needs. Python's own are left out."""
    found, seen = Imports(), set()
    waiting = list(_named_in(bot.content, Path(bot.path), ""))
    while waiting:
        name = waiting.pop()
        top, parent = name.partition(".")[0], name.rpartition(".")[0]
        if name in seen or top in sys.stdlib_module_names or any(top == package.name for package in PACKAGES):
            continue
        seen.add(name)
        waiting += filter(None, [parent])
        if not (spec := _find(name)) or not spec.origin or not os.path.isfile(spec.origin):
            continue
        path = Path(spec.origin)
        with suppress(OSError):
            if _LIBRARY_FOLDERS.isdisjoint(path.parts):
                found.own[name] = text_hash(content := path.read_bytes())
                waiting += _named_in(content, path, spec.parent or "")
            else:
                found.installed[name] = _stamp(spec, path)
    return found


def module_hash(name: str) -> str | None:
    """Of the file that `import name` would run, as `Imports.own` has it."""
    spec = _find(name)
    with suppress(OSError):
        return text_hash(Path(spec.origin).read_bytes()) if spec and spec.origin else None
    return None


def text_hash(content: bytes) -> str:
    """The same on Windows, where git ends lines in another way."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _find(name: str) -> ModuleSpec | None:
    parent, _, last = name.rpartition(".")
    with suppress(ImportError, ValueError):
        if not parent:
            return find_spec(name)
        # `find_spec` would run the package.
        if (package := _find(parent)) and (folders := package.submodule_search_locations):
            spec = PathFinder.find_spec(last, list(folders))
            if spec and spec.origin:
                spec.name = name
            return spec
    return None


def _named_in(content: bytes, path: Path, package: str) -> Iterator[str]:
    """Whatever may be a module, imports inside functions too."""
    try:
        tree = ast.parse(content)
    except (SyntaxError, ValueError, RecursionError):
        return
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(module=module, names=aliases, level=level):
                with suppress(ImportError):
                    source = resolve_name("." * level + (module or ""), package)
                    yield from (f"{source}.{alias.name}" for alias in aliases)
                    if aliases[0].name == "*" and (spec := _find(source)):
                        yield from _modules_in(list(spec.submodule_search_locations or ()), source)
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called)) if called in _IMPORTERS:
                match node.args:
                    case [ast.Constant(value=str(name)), *_] if not name.startswith("."):
                        yield name
                    case _:
                        # A name that is worked out in play could be that of any module beside this one.
                        yield from _modules_in([str(path.absolute().parent)], package)


def _modules_in(folders: list[str], package: str) -> Iterator[str]:
    for module in pkgutil.iter_modules(folders):
        yield (name := f"{package}.{module.name}" if package else module.name)
        if module.ispkg:
            yield from _modules_in([os.path.join(folder, module.name) for folder in folders], name)


def _stamp(spec: ModuleSpec, path: Path) -> str:
    """A library may be gigabytes, which are too many to read."""
    files = path.parent.rglob("*") if spec.submodule_search_locations else [path]
    statuses = [each.stat() for each in files if "__pycache__" not in each.parts and each.is_file()]
    return text_hash(repr(sorted((status.st_size, status.st_mtime_ns) for status in statuses)).encode())
