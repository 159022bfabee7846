"""Find the types of a term or step that uses itself, by checking it again until they stop growing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from attrs import define, frozen

from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import mismatch, stored
from rulesrun_dsl.model.evaluator import OutOfSteps
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.source import Span

_Made = TypeVar("_Made")
_MOST_TRIES = 12


@define(eq=False)
class Signature:
    parameters: list[t.Type]
    result: t.Type | None

    def with_room_for(self, result: t.Type | None) -> t.Type | None:
        return t.roomy(t.join(self.result, result) or result) if self.result and result else self.result

    def passed(self, values: Sequence[Expr]) -> list[Expr]:
        """The values of a call from inside. If one needs a wider type, the whole is checked again."""
        for position, (value, type) in enumerate(zip(values, self.parameters, strict=True)):
            if (wider := t.join(type, t.roomy(value.type))) is None:
                raise mismatch(value, f"{t.describe(type)}, as it is first given,")
            if t.roomy(wider) != type:
                self.parameters[position] = t.roomy(wider)
                raise Widened(self)
        return [stored(value, type) for value, type in zip(values, self.parameters, strict=True)]


@frozen
class UnderWay:
    """A term or step whose own lines are being checked."""

    signature: Signature


class Widened(Exception):
    def __init__(self, signature: Signature) -> None:
        self.signature = signature


def settled(
    given: Sequence[t.Type], has_result: bool, attempt: Callable[[Signature], tuple[_Made, t.Type | None]], span: Span
) -> tuple[_Made, Signature]:
    """`attempt` checks the whole with a signature, and gives what it made and the type of its result.

    A call from inside needs that type before it is known, so each likely one is tried in turn.
    """
    parameters, failures = list(map(t.roomy, given)), list[RulesError]()
    likely = dict.fromkeys([t.NUMBER, t.TRUTH, t.List(t.NO_ITEM), *parameters, t.NONE])
    for guess in list[t.Type | None](likely) if has_result else [None]:
        signature = Signature(parameters[:], guess)
        try:
            return _grown(signature, attempt, span), signature
        except OutOfSteps:
            raise
        except RulesError as error:
            failures.append(error)
    # A wrong guess makes mistakes of its own, and so the right one has the fewest, and gets furthest.
    raise min(failures, key=lambda error: (len(error.diagnostics), [-each.span.start for each in error.diagnostics]))


def _grown(signature: Signature, attempt: Callable[[Signature], tuple[_Made, t.Type | None]], span: Span) -> _Made:
    for _ in range(_MOST_TRIES):
        try:
            made, result = attempt(signature)
        except Widened as widened:
            if widened.signature is not signature:
                raise
            continue
        if (wider := signature.with_room_for(result)) == signature.result:
            return made
        signature.result = wider
    raise mistake("this gives, or is given, another sort of value each time that it uses itself", span)
