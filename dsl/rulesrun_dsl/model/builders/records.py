"""Records and messages."""

from __future__ import annotations

from collections.abc import Iterable

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import truth_of
from rulesrun_dsl.model.expressions import Apply, Expr, Message, Part, StockText, number
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.source import NOWHERE, Span


def record(values: Iterable[Expr], span: Span = NOWHERE) -> Expr:
    fields = tuple(values)
    return Apply(Op.RECORD, fields, t.Record(tuple(each.type for each in fields)), span)


def one_of(type: t.OneOf, case: int, values: Iterable[Expr]) -> Expr:
    return Apply(Op.RECORD, (number(case), *values), type)


def is_case(value: Expr, case: int) -> Expr:
    assert isinstance(value.type, t.OneOf)
    return truth_of(Op.EQUAL, Part(value, 0, t.Number(0, len(value.type.cases) - 1), value.span), number(case))


def fields_of(value: Expr) -> list[Expr]:
    assert isinstance(value.type, t.Record)
    return [Part(value, at, type, value.span) for at, type in enumerate(value.type.fields)]


def fields_of_case(value: Expr, case: int) -> list[Expr]:
    assert isinstance(value.type, t.OneOf)
    return [Part(value, at, type, value.span, case) for at, type in enumerate(value.type.cases[case].fields, 1)]


def message(*parts: str | Expr, span: Span = NOWHERE) -> Message:
    texts = tuple(part if isinstance(part, str) else None for part in parts)
    return Message(texts, tuple(part for part in parts if isinstance(part, Expr)), span)


def stock_message(text: str, span: Span = NOWHERE, **parts: str | Expr) -> Message:
    """One of the language's own, which is worded in the reader's language when it is told. `text` is `marked`."""
    values = {key: part for key, part in parts.items() if isinstance(part, Expr)}
    names = {key: part for key, part in parts.items() if isinstance(part, str)}
    return Message(StockText(text, tuple(values), names), tuple(values.values()), span)
