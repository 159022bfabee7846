"""The YAML of an experiment, read as people type it. Each mistake is told at its line."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import evolve

from rulesrun.saves import SaveError
from rulesrun.saves.tree import Node, parse_tree
from rulesrun_dsl.diagnostics import RulesError, SettingError, did_you_mean, mistake
from rulesrun_dsl.english import listed
from rulesrun_dsl.files import read_text
from rulesrun_dsl.source import Source, Span

_PLAINER = str.maketrans("\xa0\u2007\u202f\u3000“”„‘，［］｛｝＃", '    """\',[]{}#', "\u200b")
# A full-width colon needs no space after it, and YAML's does. One inside a bot's name must not get one.
_WIDE_COLON_AFTER_KEY = re.compile(r"(?<!mcts)(?<!\.py)： ?", re.IGNORECASE)
_CLOSING_QUOTE = re.compile(r"’(?!\w)")
_TABBED, _SPACED = (re.compile(rf"^{start}[ \t]*(?=[^\s#])", re.MULTILINE) for start in (" *\t", " "))
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
_TIGHT_COLON = re.compile(r"\s*[\w ]+:\S")
_NUMBER = re.compile(r"[-+]?(\d{1,19}|\d{1,3}([,_ ]\d{3}){1,5})")
_RANGE = re.compile(r"(-?\d{1,18}) *(?:to|\.\.) *(-?\d{1,18})(?: +by +([1-9]\d{0,17}))?")
_TRUTHS = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}


def read_tree(path: Path) -> Node:
    source = _plain(Source(str(path), read_text(path)))
    try:
        return parse_tree(source, "an experiment")
    except SaveError as error:
        problem = error.diagnostics[0]
        # YAML notices a key with no space after its colon only on a later line.
        for line in range(problem.span.line, 0, -1):
            if (found := _TIGHT_COLON.match(text := source.line_text(line))) and ": " not in text:
                at = source.line_starts[line - 1] + found.end() - 2
                raise mistake(problem.title, Span(source, at, at + 1), "put a space after the colon") from None
        raise RulesError([problem]) from None


def _plain(source: Source) -> Source:
    """The same lines, without what keyboards, word processors and pasting have brought."""
    typed = source.text.translate(_PLAINER)
    if (tabbed := _TABBED.search(typed)) and _SPACED.search(typed):
        # How deep a tab goes among spaces is a guess, and a wrong one could give a line to another arm.
        span = Span(Source(source.name, typed), tabbed.start(), tabbed.end())
        raise mistake("this line is indented with a tab, and others with spaces", span, "use one or the other")
    typed = _WIDE_COLON_AFTER_KEY.sub(": ", _FENCE.sub("", typed).expandtabs(4))
    return Source(source.name, _CLOSING_QUOTE.sub("'", typed.replace("：", ":")))


@contextmanager
def at(span: Span) -> Iterator[None]:
    """A wrong game, option, variant or bot is this file's mistake, and is shown where the file names it."""
    try:
        yield
    except RulesError as error:
        placed = [each if each.span.source.name else evolve(each, span=span) for each in error.diagnostics]
        if isinstance(error, SettingError) or placed != list(error.diagnostics):
            raise RulesError(placed) from None
        raise


def folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


def place(node: Node) -> Span:
    """An empty value has no text of its own to point at."""
    return node.key if node.value == "" and node.key.source.name else node.span


def mapping(node: Node | None, example: str) -> dict[str, Node]:
    if node is None or node.value == "":
        return {}
    if not isinstance(node.value, dict):
        raise mistake("this should be lines of `name: value`", node.span, f"as in `{example}`")
    return node.value


def keyed(node: Node, known: Collection[str], what: str, example: str) -> dict[str, Node]:
    """Keys may be in any letter case, and have spaces or hyphens for underscores. All wrong ones are told at once."""
    found, wrong = {}, list[RulesError]()
    for written, value in mapping(node, example).items():
        key = re.sub("[ -]", "_", folded(written))
        if key in found:
            wrong.append(mistake(f"`{key}` is given twice", value.key))
        elif key not in known:
            notes = [f"Its keys are {listed(known, 'and', 20)}."]
            wrong.append(
                mistake(f"{what} has no key called `{written}`", value.key, did_you_mean(key, known), notes=notes)
            )
        found[key] = value
    if wrong:
        raise RulesError([error.diagnostics[0] for error in wrong])
    return found


def text(node: Node) -> str:
    if not isinstance(node.value, str):
        raise mistake("this should be one value, and not several", node.span)
    if not node.value.strip():
        raise mistake("this needs a value", place(node))
    return " ".join(node.value.split())


def items(node: Node | None, most: int = 1_000) -> list[Node]:
    """A YAML list, or values with commas between them. `2 to 4`, and `10 to 30 by 5`, stand for their numbers."""
    if node is None:
        return []
    if isinstance(node.value, dict):
        raise mistake("this should be a list", node.span, "as in `[2, 3, 4]`")
    given = node.value
    if isinstance(given, str):
        given = [Node(part.strip(), node.span) for part in text(node).removesuffix(",").split(",")]
    found = []
    for each in given:
        if isinstance(each.value, str) and (ends := _RANGE.fullmatch(each.value)):
            numbers = range(int(ends[1]), int(ends[2]) + 1, int(ends[3] or 1))
            if not 0 < len(numbers) <= most:
                raise mistake(f"a range must have from 1 to {most:,} numbers, lowest first", each.span)
            found += [Node(str(number), each.span) for number in numbers]
        else:
            found.append(each)
    return found


def whole(node: Node, least: int | None = 1) -> int:
    written = folded(text(node))
    if not _NUMBER.fullmatch(written):
        raise mistake(f"`{written}` is not a whole number", node.span, "write it in digits, as in `2000`")
    number = int(re.sub("[,_ ]", "", written))
    if least is not None and number < least:
        raise mistake(f"this must be {least} or more", node.span)
    return number


def truth(node: Node) -> bool:
    if (found := _TRUTHS.get(folded(text(node)))) is None:
        raise mistake(f"`{text(node)}` should be yes or no", node.span)
    return found


def setting(node: Node) -> str:
    """An option's value as the rules would write it. YAML has taken a `[fig, olive]` for a list of its own."""
    if isinstance(node.value, list):
        return f"[{', '.join(map(setting, node.value))}]"
    return folded(found) if (found := text(node)).isdigit() else found
