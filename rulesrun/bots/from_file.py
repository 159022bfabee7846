"""A user's own bot: a class in a Python file. Whatever goes wrong in it is told with its file and line."""

from __future__ import annotations

import contextlib
import hashlib
import inspect
import os
import sys
import traceback
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from rulesrun.bots.decision import Bot, BotError, Decision, detached, legal_answer
from rulesrun_dsl.diagnostics import Diagnostic, RulesError, did_you_mean, wrong_setting
from rulesrun_dsl.english import listed
from rulesrun_dsl.source import NOWHERE, Source, Span
from rulesrun_interpreter.text.moves import Move


class FileSpec(str):
    """`file.py:Name`, with the file as it was read: it makes the same bot after an edit, or on another machine."""

    path: str
    name: str
    content: bytes


def file_spec(spec: str, folder: Path | None = None) -> FileSpec:
    if isinstance(spec, FileSpec):
        return spec
    read = FileSpec(spec)
    written, read.name = spec.rsplit(":", 1)
    read.path = str(folder / written) if folder else written
    if not os.path.isfile(read.path):
        raise wrong_setting(f"there is no file `{read.path}` for the bot `{read.name}`")
    try:
        read.content = Path(read.path).read_bytes()
    except OSError as error:
        raise wrong_setting(f"the bot's file `{read.path}` cannot be read: {error.strerror}") from None
    return read


class FileBot:
    def __init__(self, spec: FileSpec) -> None:
        self._spec, made = spec, bot_class(spec)
        self._choose_span = _span_of(made.choose, spec)
        with _running(
            spec, f"the bot `{spec.name}` could not be made with no arguments", _span_of(made.__init__, spec)
        ):
            self._bot = made()

    def choose(self, decision: Decision) -> Move:
        own = detached(decision)
        with _running(self._spec, f"the bot `{self._spec.name}` went wrong", self._choose_span):
            answer = self._bot.choose(own)
        if type(answer) is Move and answer in decision.moves:
            return answer
        return legal_answer(answer, decision.sample(), self._spec.name, self._choose_span)


def bot_class(spec: FileSpec) -> type[Bot]:
    path, name = spec.path, spec.name
    with _running(spec, f"the bot's file `{path}` could not be loaded", NOWHERE):
        module = _module(path, Path(path).absolute(), spec.content)
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    if name not in classes:
        bots = [key for key, value in classes.items() if value.__module__ == module.__name__]
        others = f"It has {listed(bots, 'and')}." if bots else ""
        raise wrong_setting(f"`{path}` has no class called `{name}`", did_you_mean(name, bots), others)
    if not callable(getattr(classes[name], "choose", None)):
        raise BotError([Diagnostic(f"the class `{name}` in `{path}` has no method `choose(self, decision)`")])
    return classes[name]


def look_beside(path: Path) -> None:
    """Let a bot's file import the modules in its folder. They come last, and so never stand in for Python's own."""
    if (folder := str(path.absolute().parent)) not in sys.path:
        sys.path.append(folder)


@lru_cache(maxsize=32)
def _module(path: str, absolute: Path, content: bytes) -> ModuleType:
    """Run a file once for each version of it. It may import the modules beside it, as a script may."""
    module = ModuleType("rulesrun_bot_" + hashlib.sha256(bytes(absolute) + content).hexdigest()[:16])
    module.__file__ = str(absolute)
    # Dataclasses and pickle look a class's module up by its name.
    sys.modules[module.__name__] = module
    look_beside(absolute)
    exec(compile(content, path, "exec", dont_inherit=True), vars(module))
    return module


@contextlib.contextmanager
def _running(spec: FileSpec, failure: str, otherwise: Span) -> Iterator[None]:
    """Run the user's code. What it prints goes to standard error, out of the way of results."""
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except RulesError:
        raise
    except (Exception, SystemExit) as error:
        path = spec.path
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
        reason = str(error)
        if isinstance(error, SyntaxError) and error.filename == path and error.lineno:
            lines, reason = [error.lineno], error.msg
        title = f"{failure} ({type(error).__name__}{': ' * bool(reason)}{reason})"
        raise BotError([Diagnostic(title, _line(spec, lines[-1]) if lines else otherwise)]) from None


def _span_of(function: object, spec: FileSpec) -> Span:
    code = function.__code__ if inspect.isfunction(function) else None
    return _line(spec, code.co_firstlineno) if code and code.co_filename == spec.path else NOWHERE


def _line(spec: FileSpec, number: int) -> Span:
    source = Source(spec.path, spec.content.decode(errors="replace"))
    number = min(number, len(source.line_starts))
    text, start = source.line_text(number), source.line_starts[number - 1]
    return Span(source, start + len(text) - len(text.lstrip()), start + len(text))
