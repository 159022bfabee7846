"""Cut failing rules down to a few lines that fail in the same way."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from tests.hardening.outcomes import kind_of

_ATOMS = ("1", "yes", "no", "p1")


def shrunk(text: str, check: Callable[[str], object], kind: str, tries: int = 1500) -> str:
    def fails(candidate: str) -> bool:
        try:
            check(candidate)
        except Exception as fault:
            return kind_of(fault) == kind
        return False

    before = None
    while text != before:
        before = text
        for smaller in (_with_fewer_lines, _with_simpler_values):
            failed = 0
            while tries > 0 and (candidate := next(smaller(text, failed), None)) is not None:
                tries -= 1
                text, failed = (candidate, failed) if fails(candidate) else (text, failed + 1)
    return text


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _with_fewer_lines(text: str, skipped: int) -> Iterator[str]:
    """Without a block, outermost first and uses before declarations; then with a block's lines in its place."""
    lines, ways = text.splitlines(), []
    for start, line in enumerate(lines):
        later = range(start + 1, len(lines))
        end = next((at for at in later if _indent(lines[at]) <= _indent(line)), len(lines))
        is_declaration = "components:" in lines[:start] and "setup:" in lines[start:] and _indent(line) > 0
        ways.append(((is_declaration, _indent(line), -start), start, end, []))
        if re.match(r" +(if|else|for|repeat|as|phase)\b", line):
            ways.append(((False, 99, -start), start, end, [each[4:] for each in lines[start + 1 : end]]))
    for _, start, end, kept in sorted(ways)[skipped:]:
        yield "\n".join([*lines[:start], *kept, *lines[end:]]) + "\n"


def _with_simpler_values(text: str, skipped: int) -> Iterator[str]:
    opened, groups = [], []
    for match in re.finditer(r"\w*[(\[]|[)\]]", text):
        if match[0] not in ")]":
            opened.append(match.start())
        elif opened:
            groups.append((opened.pop(), match.end()))
    ways = [
        (start, end, simpler)
        for start, end in sorted(groups)
        if end - start > 14 and not re.search(r"(piece|board|step) $|\n    $", text[:start])
        for simpler in (*_ATOMS, *[text[a:b] for a, b in sorted(groups) if start < a and b < end][:4])
    ]
    for start, end, simpler in ways[skipped:]:
        yield text[:start] + simpler + text[end:]
