"""Mistakes as data, and the one place that turns them into text."""

from __future__ import annotations

import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from attrs import frozen

from rulesrun_dsl.source import NOWHERE, Span, printable

_EXCERPT_WIDTH = 160


@frozen
class Label:
    span: Span
    text: str = ""


@frozen
class Diagnostic:
    title: str
    span: Span = NOWHERE
    hint: str = ""
    others: tuple[Label, ...] = ()
    notes: tuple[str, ...] = ()
    severity: Literal["error", "warning"] = "error"

    def as_json(self) -> dict[str, Any]:
        return {
            "severity": self.severity,
            "message": self.title,
            **_position(self.span),
            "hint": self.hint,
            "related": [{"message": label.text, **_position(label.span)} for label in self.others],
            "notes": list(self.notes),
        }


class RulesError(Exception):
    """A fault in the rules, found at load or in play."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(tuple(diagnostics))
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(render, self.diagnostics))


class SettingError(RulesError, ValueError):
    """A game, player count, option or variant that was asked for and is not to be had."""


def mistake(
    title: str, span: Span = NOWHERE, hint: str = "", others: Iterable[Label] = (), notes: Iterable[str] = ()
) -> RulesError:
    return RulesError([Diagnostic(title, span, hint, tuple(others), tuple(notes))])


def warning(
    title: str, span: Span, hint: str = "", others: Iterable[Label] = (), notes: Iterable[str] = ()
) -> Diagnostic:
    return Diagnostic(title, span, hint, tuple(others), tuple(notes), "warning")


def wrong_setting(title: str, *notes: str) -> SettingError:
    return SettingError([Diagnostic(title, notes=tuple(note for note in notes if note))])


def closest(word: str, known: Iterable[str]) -> str | None:
    by_folded = {name.casefold(): name for name in sorted(known) if name != word}
    matches = difflib.get_close_matches(word.casefold()[:100], by_folded, n=1, cutoff=0.7)
    matches = matches or [name for name in by_folded if _is_one_slip_from(word.casefold(), name)]
    return by_folded[matches[0]] if matches else None


def _is_one_slip_from(word: str, name: str) -> bool:
    """One wrong letter, or two neighbours swapped: in a short word, too much for difflib."""
    if len(word) != len(name) or len(word) < 3:
        return False
    wrong = [at for at, (one, other) in enumerate(zip(word, name, strict=True)) if one != other]
    return len(wrong) == 1 or (len(wrong) == 2 and wrong[1] == wrong[0] + 1 and sorted(word) == sorted(name))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    match = closest(word, known)
    return f"did you mean `{match}`?" if match else ""


def render(diagnostic: Diagnostic) -> str:
    lines = [f"{diagnostic.severity}: {diagnostic.title}"]
    shown: Span | None = None
    for label in (Label(diagnostic.span, diagnostic.hint), *diagnostic.others):
        if not label.span.source.name:
            lines += [f"  {label.text}"] if label.text else []
            continue
        same_line = shown is not None and (shown.source, shown.line) == (label.span.source, label.span.line)
        excerpt, underline = _excerpt(label)
        if not same_line:
            lines += [f"  {label.span}", excerpt, underline]
        elif lines[-1].endswith("^") and underline.index("^") > len(lines[-1]):
            lines[-1] += underline[len(lines[-1]) :]
        else:
            lines.append(underline)
        shown = label.span
    return printable("\n".join(lines + [f"  {note}" for note in diagnostic.notes]))


def _excerpt(label: Label) -> tuple[str, str]:
    span = label.span
    text, start = span.source.line_text(span.line), span.column - 1
    if start > _EXCERPT_WIDTH:
        text, start = "…" + text[start - 40 :], 41
    text = text[: start + _EXCERPT_WIDTH].rstrip()
    marks = "^" * max(1, _width(text[start : start + span.end - span.start]))
    gutter = f"{span.line:>5}"
    return (
        f"{gutter} │ {text}".replace("\t", "    "),
        f"{' ' * len(gutter)} │ {' ' * _width(text[:start])}{marks} {label.text}".rstrip(),
    )


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.category(c) in ("Mn", "Me", "Cf") else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text.replace("\t", "    ")
    )


def _position(span: Span) -> dict[str, Any]:
    if not span.source.name:
        return {"file": None, "line": None, "column": None}
    return {"file": span.source.name, "line": span.line, "column": span.column}
