"""Load rules from text, and hold that the only outcomes are a game or a located error."""

from __future__ import annotations

import json
import traceback
from pathlib import Path

from rulesrun import Game, RulesError
from rulesrun.loading import disk
from rulesrun_dsl.compiler import Checked, compile_rules

NAME = "stranger.rules"


def checked_text(text: str, players: int | None = None, name: str = NAME) -> Checked:
    finder = disk()
    finder.unsaved = {Path(name).resolve(): text}
    return compile_rules(finder, name, players)


def game_from(text: str, players: int | None = None, **build: bool) -> Game:
    return Game(checked_text(text, players), **build)


def hold_located(error: RulesError) -> None:
    """Every mistake points into a file, and can be shown."""
    assert error.diagnostics, "a refusal with no message"
    for each in error.diagnostics:
        span = each.span
        assert span.source.name, f"a mistake with no place: {each.title}"
        assert 0 <= span.start <= span.end <= len(span.source.text) + 1, f"a place outside the file: {each.title}"
        json.dumps(each.as_json())
    str(error).encode()


def kind_of(fault: BaseException) -> str:
    """Faults of one kind have one cause, as far as can be told."""
    if isinstance(fault, AssertionError | RulesError) and str(fault):
        title = fault.diagnostics[0].title if isinstance(fault, RulesError) else str(fault).splitlines()[0]
        return "".join("`" if "`" in word or any(map(str.isdigit, word)) else f" {word}" for word in title.split())[:90]
    frame = traceback.extract_tb(fault.__traceback__)[-1]
    where = "generated code" if frame.filename == "<rules>" else f"{Path(frame.filename).name}:{frame.name}"
    return f"{type(fault).__name__} in {'a deep walk' if isinstance(fault, RecursionError) else where}"
