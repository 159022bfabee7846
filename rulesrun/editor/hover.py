"""What to show of a name under the pointer."""

from __future__ import annotations

import re
from pathlib import Path

from rulesrun.editor.symbols import Symbol, Symbols
from rulesrun.rulebook.document import prose
from rulesrun.rulebook.pages import markdown_line
from rulesrun_dsl.checker.builtins import BUILTINS
from rulesrun_dsl.model import types as t
from rulesrun_dsl.source import printable

_CATEGORIES = {"special": "built-in name", "built-in": "built-in function", "group": "group of actions"}
_LONGEST_LINE = 200


def hover_text(symbols: Symbols, symbol: Symbol) -> str | None:
    """Markdown: the declaration, what it is with its type, and its `##` text."""
    if symbol.category in ("unknown", "keyword"):
        return None
    declared, index = symbols.declaration(symbol), symbols.study.alone.index
    written = symbol.name
    if symbol.category == "built-in":
        written = "\n".join(BUILTINS[symbol.name].forms)
    elif declared and declared.name == symbol.name and symbol.category != "local":
        written = declared.line.text.removesuffix(":").replace("( ", "(").replace(", )", ")")
    written = printable(written if len(written) <= _LONGEST_LINE else written[:_LONGEST_LINE] + "…")
    what = _CATEGORIES.get(symbol.category, symbol.category)
    if declared and declared.owner and symbol.category in ("zone", "variable", "attribute"):
        what += f" of each {declared.owner}"
    if symbol.type and symbol.category != "type":
        what += f": {_described(symbol.type)}"
    if index and symbol.category == "option" and (option := index.options.get(symbol.name)):
        what += f", now {t.spell(option.type, option.value)}"
    if symbol.declared.source.name and not symbols.study.holds(symbol.declared):
        what += f" (in {Path(symbol.declared.source.name).name})"
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", written))])
    paragraphs = [markdown_line(prose(part)) for part in (what, *symbol.doc.split("\n\n")) if part.strip()]
    return "\n\n".join([f"{fence}rules\n{written}\n{fence}", *paragraphs])


def _described(type: t.Type) -> str:
    is_ranged = isinstance(type, t.Number) and -1_000_000 < type.low < type.high < 1_000_000
    return t.describe(type) + (f" from {type.low} to {type.high}" if is_ranged and isinstance(type, t.Number) else "")
