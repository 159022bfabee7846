"""Semantic colouring: a soft keyword is coloured as a keyword only where it was read as one."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types as lsp

from rulesrun.editor.positions import Positions
from rulesrun.editor.symbols import Symbols
from rulesrun_dsl.parsing.lexer import end_of, is_word, start_of

_BY_CATEGORY = {
    **dict.fromkeys(["zone", "variable", "attribute", "scoring line", "measure"], "property"),
    **dict.fromkeys(["face", "place", "value", "player", "direction"], "enumMember"),
    **dict.fromkeys(["term", "step", "built-in"], "function"),
    **dict.fromkeys(["action", "group"], "method"),
    **dict.fromkeys(["phase", "variant", "file"], "namespace"),
    **{"type": "type", "trigger": "event", "local": "parameter", "keyword": "keyword"},
}
_BY_TOKEN = {"COMMENT": "comment", "NUMBER": "number", "STRING": "string"}
_OPERATORS = frozenset({"+", "-", "*", "/", "%", "=", "+=", "-=", "==", "!=", "<", "<=", ">", ">=", ".."})
_TYPES = [*dict.fromkeys(_BY_CATEGORY.values()), *_BY_TOKEN.values(), "variable", "operator"]
_DECLARATION, _READONLY, _DEFAULT_LIBRARY, _DOCUMENTATION = 1, 2, 4, 8
LEGEND = lsp.SemanticTokensLegend(_TYPES, ["declaration", "readonly", "defaultLibrary", "documentation"])


def semantic_tokens(symbols: Symbols, positions: Positions) -> list[int]:
    data: list[int] = []
    last = lsp.Position(0, 0)
    for start, end, type, modifiers in _coloured(symbols):
        at = positions.position(start)
        column = at.character - (last.character if at.line == last.line else 0)
        length = positions.position(end).character - at.character
        data += [at.line - last.line, column, length, _TYPES.index(type), modifiers]
        last = at
    return data


def _coloured(symbols: Symbols) -> Iterator[tuple[int, int, str, int]]:
    for token in symbols.tokens:
        start, end = start_of(token), end_of(token)
        if token.type == "STRING":
            for offset in range(start + 1, end):
                if offset in symbols.by_start:
                    yield start, offset, "string", 0
                    yield (name := _name(symbols, offset))
                    start = name[1]
            yield start, end, "string", 0
        elif start in symbols.by_start:
            yield _name(symbols, start)
        elif token.type in _BY_TOKEN:
            yield start, end, _BY_TOKEN[token.type], _DOCUMENTATION * token.startswith("##")
        elif is_word(token) or token in _OPERATORS:
            yield start, end, "keyword" if is_word(token) else "operator", 0


def _name(symbols: Symbols, offset: int) -> tuple[int, int, str, int]:
    symbol = symbols.by_start[offset]
    is_declaration = symbol.declared.start == offset and symbols.study.holds(symbol.declared)
    modifiers = _DECLARATION * is_declaration + _READONLY * (symbol.category == "option")
    modifiers += _DEFAULT_LIBRARY * (symbol.category in ("built-in", "built-in name", "special"))
    return offset, symbol.span.end, _BY_CATEGORY.get(symbol.category, "variable"), modifiers
