"""Say what is wrong with a line that does not parse, in the language's own words."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import cache

from lark import Token

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import RulesError, closest, listed, mistake
from rulesrun_dsl.parsing.lexer import RESERVED, end_of, grammar, is_word, start_of
from rulesrun_dsl.parsing.outline import CLOSERS, OPENERS
from rulesrun_dsl.source import Source, Span, is_control

_CHARACTER_HABITS = {
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`, or `!=` for “is not”",
    ";": "put each statement on a line of its own",
    "{": "a block is a `:` and indented lines",
    "}": "a block is a `:` and indented lines",
    "'": 'text goes in "double quotes"',
    "‘": 'text goes in "double quotes"',
    "’": 'text goes in "double quotes"',
    "–": "write `-`",
    "—": "write `-`",
    "−": "write `-`",
    "×": "write `*`",
    "…": "write `..`",
}
_OPERATORS = {"PLUS", "MINUS", "STAR", "SLASH", "PERCENT", "DOT", "LSQB", "LPAR", "LESSTHAN", "MORETHAN"}
_OPERATOR_WORDS = {"==", "!=", "<=", ">=", "..", "in", "not", "within", "of", "and", "or", "if"}
_LINE_NAMES = {
    "top_line": "a section such as `components:`",
    "statement": "a statement",
    "example_line": "a line of an example",
}


def check_tokens(source: Source, tokens: Sequence[Token]) -> None:
    depth = 0
    for token in tokens:
        depth += (token in OPENERS) - (token in CLOSERS)
        if depth > limits.NESTING:
            raise mistake(f"brackets nest more than {limits.NESTING} deep, the limit", _span(source, token))
        if token.type == "NUMBER" and (len(token) > limits.DIGITS or int(token) > limits.LARGEST_NUMBER):
            raise mistake(f"this number is past the limit of {limits.LARGEST_NUMBER:,}", _span(source, token))
        if token.type == "STRAY" or (token.type == "NAME" and not token.isidentifier()):
            at = next(i for i, c in enumerate(token) if not ("_" + c if i else c).isidentifier())
            raise _strange_character(source, start_of(token) + at)
        if token.type == "STRING" and not token.isprintable():
            for at, character in enumerate(token):
                if is_control(character):
                    raise _strange_character(source, start_of(token) + at)


def _strange_character(source: Source, offset: int) -> RulesError:
    character, span = source.text[offset], Span(source, offset, offset + 1)
    if character in '"“”':
        return mistake("this text has no closing quote", span, 'end it with " on the same line')
    plain = unicodedata.normalize("NFKC", character)
    hint = _CHARACTER_HABITS.get(character) or (f"write `{plain}`" if plain != character and plain.isascii() else "")
    if character.isascii() and character.isprintable():
        return mistake(f"`{character}` has no meaning here", span, hint)
    name = unicodedata.name(character, "control character").lower()
    return mistake(f"the character U+{ord(character):04X} ({name}) cannot be used here", span, hint or "remove it")


def unexpected(source: Source, tokens: Sequence[Token], position: int, expected: set[str], start: str) -> RulesError:
    """The mistake of a line that could be read up to `position`, where one of `expected` had to come."""
    opener = _unclosed(tokens)
    at_end = position == len(tokens)
    token = tokens[-1] if at_end else tokens[position]
    if opener is not None and (at_end or (token.line or 0) > (opener.line or 0)):
        return mistake(f"this `{opener}` is never closed", _span(source, opener))
    wanted = _wanted(expected) if position or start not in _LINE_NAMES else _LINE_NAMES[start]
    if at_end:
        span = Span(source, end_of(token), end_of(token) + 1)
        if "COLON" in expected:
            return mistake("this line needs a `:` at its end", span, "add `:`")
        return mistake("this line stops too soon", span, f"expected {wanted}")
    keywords = [word for kind in expected if (word := _spellings().get(kind, "")).isidentifier()]
    hint = _habit(tokens, position, expected)
    if not hint and is_word(token) and (match := closest(token, keywords)):
        hint = f"did you mean `{match}`?"
    if not hint and position == 1 and tokens[0].type == "NAME" and (match := closest(tokens[0], _openers(start))):
        return mistake(
            f"a line here cannot start with `{tokens[0]}`", _span(source, tokens[0]), f"did you mean `{match}`?"
        )
    shown = "this text" if token.type == "STRING" else f"`{token}`"
    return mistake(f"{shown} does not fit here", _span(source, token), hint or f"expected {wanted}")


def _habit(tokens: Sequence[Token], position: int, expected: set[str]) -> str:
    token, before = tokens[position], tokens[position - 1] if position else ""
    spelt = {_spellings().get(kind) for kind in expected}
    if token == "=" and "==" in spelt:
        return "to compare, write `==`"
    if token == "==" and "=" in spelt:
        return "to give a value, write `=`"
    if tokens[0] == "while" and position == 1:
        return "write `repeat while`"
    if tokens[:2] == ["move", "all"] and len(tokens) > 2 and tokens[2] == "from":
        return "to move all that a zone holds, write `move ZONE to ZONE`"
    if (before, token) == ("/", "/"):
        return "`/` already divides and rounds down; a comment starts with `#`"
    if (before, token) == ("else", "if"):
        return "write `elif`"
    if isinstance(before, Token) and before.type == "NUMBER" and token.type == "NAME" and "of" in spelt:
        return f"a quantity is written `{before} of {token}`"
    if token in RESERVED and "NAME" in expected and "NUMBER" not in expected:
        return f"`{token}` is a word of the language, and cannot be a name"
    return ""


def _unclosed(tokens: Sequence[Token]) -> Token | None:
    opened: list[Token] = []
    for token in tokens:
        if token in OPENERS:
            opened.append(token)
        elif token in CLOSERS and opened:
            opened.pop()
    return opened[-1] if opened else None


def _wanted(expected: set[str]) -> str:
    spellings = _spellings()
    words = {spellings[kind] for kind in expected if kind in spellings}
    described = []
    if {"NAME", "NUMBER", "LPAR"} <= expected:
        described.append("a value")
        words -= {"(", "[", "-", "not", "can", "each", "yes", "no", "none"}
    else:
        kinds = {"NAME": "a name", "NUMBER": "a number", "STRING": '"text in quotes"'}
        described += [text for kind, text in kinds.items() if kind in expected]
    if expected & {"STAR", "DOT"} and "LSQB" in expected:
        words -= _OPERATOR_WORDS | {spellings[kind] for kind in _OPERATORS}
    ending = ["the end of the line"] if "$END" in expected else []
    return listed([*described, *(f"`{word}`" for word in sorted(words)), *ending], most=8)


@cache
def _spellings() -> dict[str, str]:
    return {terminal.name: terminal.pattern.value for terminal in grammar().terminals if terminal.pattern.type == "str"}


def _openers(start: str) -> list[str]:
    choices = grammar().parse_interactive(start=start).choices()
    return [word for kind, word in _spellings().items() if kind in choices]


def _span(source: Source, token: Token) -> Span:
    return Span(source, start_of(token), end_of(token))
