"""Say what is wrong with a line that does not parse, in the language's own words."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

from lark import Token

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import Label, RulesError, closest, mistake
from rulesrun_dsl.english import listed
from rulesrun_dsl.parsing import habits
from rulesrun_dsl.parsing.forms import form_of
from rulesrun_dsl.parsing.lexer import RESERVED, end_of, grammar, is_word, start_of
from rulesrun_dsl.parsing.outline import CLOSERS, OPENERS
from rulesrun_dsl.source import Source, Span, is_control

_OPERATORS = {"PLUS", "MINUS", "STAR", "SLASH", "PERCENT", "DOT", "LSQB", "LPAR", "LESSTHAN", "MORETHAN"}
_OPERATOR_WORDS = {"==", "!=", "<=", ">=", "can", "in", "not", "within", "reduced", "of", "and", "or", "if"}
_JOINERS = {"and", "or", "+", "-", "*", "/", "if", "else"}
_BLOCK_WORDS = {"if", "elif", "else", "for", "repeat", "as", "take", "together"}
_LINE_NAMES = {
    "top_line": "a section such as `components:`",
    "statement": "a statement",
    "example_line": "a line of an example, such as `p1: MOVE` or `expect CONDITION`",
    "option_line": "an option, such as `size = 3`",
    "component_line": "a `piece`, `board` or `kind`, a zone or a variable",
    "face_line": "a face, such as `4 of coin`",
    "term_line": "a term, such as `double(x) = 2 * x`, or a `step`",
    "action_line": "an action's name",
    "trigger_line": "a trigger's name",
    "scoring_line": "a scoring line, such as `coins = count(me.purse)`",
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
    hint = habits.CHARACTERS.get(character) or (f"write `{plain}`" if plain != character and plain.isascii() else "")
    if character.isascii() and character.isprintable():
        if source.text.startswith(("&&", "||"), offset):
            span = Span(source, offset, offset + 2)
        elif character == "'" and source.text.startswith("'s ", offset):
            hint = "what belongs to someone is written with a dot: `player.hand`"
        return mistake(f"`{span.text}` has no meaning here", span, hint)
    name = unicodedata.name(character, "control character").lower()
    return mistake(f"the character U+{ord(character):04X} ({name}) cannot be used here", span, hint or "remove it")


def unexpected(source: Source, tokens: Sequence[Token], position: int, expected: set[str], start: str) -> RulesError:
    """The mistake of a line that could be read up to `position`, where one of `expected` had to come."""
    at_end = position == len(tokens)
    token = tokens[-1] if at_end else tokens[position]
    opener = _unclosed(tokens)
    if opener is not None and (at_end or token == ":" or (token.line or 0) > (opener.line or 0)):
        closer = CLOSERS[OPENERS.index(opener)]
        stop = [] if at_end else [Label(_span(source, token), "the line could be read up to here")]
        return mistake(f"this `{opener}` is never closed", _span(source, opener), f"add a `{closer}`", stop)
    if habit := _habit(source, tokens, position, start):
        return habit
    # From here on, a statement that follows a colon is judged as a line of its own.
    if inner := _inner_statement(tokens, position, start):
        tokens, position, start = tokens[inner:], position - inner, "statement"
        if habit := _habit(source, tokens, position, start):
            return habit
    hint = "" if at_end else _likely_fix(tokens, position, expected, start)
    if not hint and (misspelt := _misspelt_opening(source, tokens, position, start)):
        return misspelt
    if position == 1 and start == "statement" and tokens[0] in _openers(start):
        # The first word could also be the name of a variable or a step, but hardly is.
        expected = {kind for kind in expected if _spellings().get(kind) not in ("=", "+=", "-=")} - {"$END"}
    wanted = _wanted(expected) if position or start not in _LINE_NAMES else _LINE_NAMES[start]
    form = form_of(tokens[0], start) if position else []
    if not at_end:
        return _misfit(_span(source, token), hint or f"expected {wanted}", [] if hint else form)
    span = Span(source, end_of(token), end_of(token) + 1)
    if "COLON" in expected:
        return mistake("this line needs a `:` at its end", span, "add `:`")
    if token in _JOINERS:
        return mistake("this line stops too soon", span, "a line goes on to the next only inside brackets")
    return mistake("this line stops too soon", span, f"expected {wanted}", notes=form)


def _habit(source: Source, tokens: Sequence[Token], position: int, start: str) -> RulesError | None:
    habit = habits.advice_for(tokens, position, start)
    if habit is None:
        return None
    first, last, advice = habit
    return _misfit(Span(source, start_of(tokens[first]), end_of(tokens[last])), advice)


def _misfit(span: Span, hint: str, notes: Sequence[str] = ()) -> RulesError:
    shown = "this text" if span.text.startswith(('"', "“")) else f"`{span.text}`"
    return mistake(f"{shown} does not fit here", span, hint, notes=notes)


def _inner_statement(tokens: Sequence[Token], position: int, start: str) -> int:
    """Where the statement starts that follows a colon and holds the slip; 0 if there is none."""
    colons = [at for at, token in enumerate(tokens[: max(0, position - 1)]) if token == ":"]
    opening = {"statement": 1, "action_line": 1, "term_line": 1, "trigger_line": 2}.get(start)
    return colons[-1] + 1 if opening and len(colons) >= opening else 0


def _likely_fix(tokens: Sequence[Token], position: int, expected: set[str], start: str) -> str:
    token, before = tokens[position], tokens[position - 1] if position else None
    spelt = {_spellings().get(kind, "") for kind in expected}
    if token == "=" and "==" in spelt:
        return "to compare, write `==`"
    if token == "==" and "=" in spelt:
        return "to give a value, write `=`"
    if token in CLOSERS:
        opener = _unclosed(tokens[:position])
        if opener is None:
            return "no bracket is open for it to close"
        if OPENERS.index(opener) != CLOSERS.index(token):
            return f"the `{opener}` before it must be closed first, with `{CLOSERS[OPENERS.index(opener)]}`"
    if token == before and is_word(token):
        return "it is written twice"
    if is_word(token) and token not in RESERVED and (match := closest(token, filter(str.isidentifier, spelt))):
        return f"did you mean `{match}`?"
    if ":" in spelt and tokens[0] in _BLOCK_WORDS and ":" not in tokens and token in _openers("statement"):
        return "put a `:` before it"
    if "for" in spelt and token.type == "NAME" and "in" in tokens[position + 1 : position + 2]:
        return "put `for` before it"
    if before is not None and before.type == "NUMBER" and token.type == "NAME" and "of" in spelt:
        return f"a quantity is written `{before} of {token}`"
    if token in RESERVED and "NAME" in expected and "NUMBER" not in expected:
        return f"`{token}` is a word of the language, and cannot be a name"
    if token.type == "STRING" and "NUMBER" in expected:
        return "a name takes no quotes; text is only for `say` and `because`"
    if position == 1 and before is not None and before.type == "NAME" and is_word(token) and "COLON" in expected:
        is_declared = len(tokens) > 2 and tokens[2] in (":", "=", "(") and not closest(before, _openers(start))
        if is_declared and token not in _openers(start):
            return f"a name is one word: `{before}_{token}`"
    return ""


def _misspelt_opening(source: Source, tokens: Sequence[Token], position: int, start: str) -> RulesError | None:
    """A misspelt keyword reads as a name, so the line goes wrong only further on."""
    first = tokens[0]
    # `iff (a + b) > 1:` gets as far as it does by reading as a step with a value.
    is_early = position == 1 or (position > 1 and tokens[1] in OPENERS and start == "statement")
    match = closest(first, _openers(start)) if is_early and first.type == "NAME" else None
    if match and (position == 1 or abs(len(match) - len(first)) <= 1):
        return mistake(f"a line here cannot start with `{first}`", _span(source, first), f"did you mean `{match}`?")
    return None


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
        words -= {".."} | {spellings[kind] for kind in _OPERATORS}
    # Where no condition can stand, `of` and `in` are part of the line's own form.
    if {"and", "or"} <= words:
        words -= _OPERATOR_WORDS
    ending = ["the end of the line"] if "$END" in expected else []
    return listed([*described, *(f"`{word}`" for word in sorted(words)), *ending], most=8)


@cache
def _spellings() -> dict[str, str]:
    return {terminal.name: terminal.pattern.value for terminal in grammar().terminals if terminal.pattern.type == "str"}


@cache
def _openers(start: str) -> list[str]:
    parser: Any = grammar().parse_interactive(start=start)
    choices = parser.choices()
    return [word for kind, word in _spellings().items() if kind in choices and word.isidentifier()]


def _span(source: Source, token: Token) -> Span:
    return Span(source, start_of(token), end_of(token))
