"""The one layout of a rules file. It changes spaces, blank lines and quotes, and leaves lines broken where they are."""

from __future__ import annotations

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.formatting.layout import laid_out, tidy_comment
from rulesrun_dsl.formatting.spacing import Spacing
from rulesrun_dsl.parsing import parse_file
from rulesrun_dsl.parsing.lexer import tokens_of
from rulesrun_dsl.source import Source, Span

__all__ = ["formatted"]


def formatted(source: Source) -> str:
    """Raises RulesError if a line cannot be read. Mistakes of any other kind do not stand in the way."""
    file, problems = parse_file(source)
    if problems:
        raise RulesError(problems)
    text = laid_out(source, Spacing.of(file))
    if text != source.text:
        again, problems = parse_file(Source(source.name, text))
        with limits.room_to_recurse():
            same = not problems and again.body == file.body and _comments(text) == _comments(source.text)
        if not same:
            title = "this file is left as it is, because formatting would change what it says"
            raise mistake(title, Span(source, 0, 1), "this is a fault in rulesrun: please report it")
    return text


def _comments(text: str) -> list[str]:
    return [tidy_comment(token) for token in tokens_of(text) if token.type == "COMMENT"]
