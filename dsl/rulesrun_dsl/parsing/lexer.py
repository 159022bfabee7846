"""The grammar, and the tokens of a text."""

from __future__ import annotations

import contextlib
import os
import sys
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token
from lark.lexer import BasicLexer, LexerThread
from platformdirs import user_cache_path

STARTS = (
    *("top_line", "option_line", "component_line", "face_line", "place_line", "term_line", "case_row", "action_line"),
    *("trigger_line", "scoring_line", "display_line", "statement", "example_line", "given_line", "expression"),
    *("translation", "translated"),
    "lasting_line",
)
RESERVED = frozenset({"and", "elif", "else", "for", "if", "in", "no", "none", "not", "or", "where", "yes"})


@cache
def grammar() -> Lark:
    text = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    # The contextual lexer would read `total` as `to tal`.
    options = {"parser": "lalr", "lexer": "basic", "start": list(STARTS)}
    with contextlib.suppress(OSError, RuntimeError):
        return Lark(text, cache=_private_cache(), **options)
    return Lark(text, **options)


def _private_cache() -> str | bool:
    """Lark unpickles its cache, so the file must be where no other user can write."""
    folder = user_cache_path("rulesrun", appauthor=False)
    if not folder.is_absolute():
        # With no home folder, `~` would be a folder in the working one, which may be a stranger's.
        return False
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    if hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & 0o022):
        return False
    return str(folder / f"grammar-{sys.version_info.major}.{sys.version_info.minor}.cache")


@cache
def _lexer() -> BasicLexer:
    """One that ignores nothing. `Lark.lex` would build it again for every text."""
    settings = copy(grammar().lexer_conf)
    settings.ignore, settings.skip_validation = (), True
    return BasicLexer(settings)


def tokens_of(text: str, offset: int = 0) -> list[Token]:
    """Every token, spaces, comments and stray characters included. `offset` is where the text stands in its file."""
    thread: Any = LexerThread.from_text(_lexer(), text)
    tokens: list[Token] = list(thread.lex(None))
    if offset:
        for token in tokens:
            token.start_pos, token.end_pos = start_of(token) + offset, end_of(token) + offset
    return tokens


def start_of(token: Token) -> int:
    return token.start_pos or 0


def end_of(token: Token) -> int:
    return token.end_pos or 0


def is_word(token: Token) -> bool:
    return token.type == "NAME" or token.isidentifier()
