"""A term that uses itself becomes a function, made once for each place that first uses it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import evolve, frozen

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.checker.signatures import Signature, UnderWay, settled
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import stored
from rulesrun_dsl.model.builders.numbers import arithmetic
from rulesrun_dsl.model.expressions import NONE, Apply, Can, Expr, Invoke, Recursion, Some, Var, local, number
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.source import Span


@frozen
class _Term(UnderWay):
    """The function takes the depth of each term in `counted`, its own last; then who is acting; then its values."""

    function: Recursion
    counted: tuple[str, ...]
    most: int
    depth: Expr


def declared_depth(scope: Scope, node: s.Node) -> int:
    depth = Scope(scope.context, Region.TERM).whole_number(node)
    if not 1 <= depth <= limits.CALL_DEPTH:
        raise mistake(f"this is {depth}, and must be from 1 up to the limit of {limits.CALL_DEPTH}", node.span)
    return depth


def acting_as(scope: Scope, actor: Expr) -> Scope:
    """With a value that stands for `scope.actor`."""
    if scope.me is None:
        return scope
    return scope.acting(Some(actor, None, scope.context.player) if isinstance(actor.type, t.Maybe) else actor)


def invoked(scope: Scope, name: s.Name, term: s.Term, values: Sequence[Expr], check: Callable[[Scope], Expr]) -> Expr:
    """`check` gives the term's value in a scope that has its parameters."""
    assert term.depth
    if isinstance(inside := scope.recursions.get(name.text), _Term):
        deeper = arithmetic("+", inside.depth, number(1))
        checked = Apply(Op.NOT_TOO_DEEP, (deeper,), t.Number(1, inside.most), name.span)
        return _call(scope, inside, checked, inside.signature.passed(values), name.span)
    most, occurrences = declared_depth(scope, term.depth), scope.context.symbols.occurrences
    noted = len(occurrences)

    def attempt(signature: Signature) -> tuple[tuple[_Term, Expr], t.Type]:
        del occurrences[noted:]
        inner, made = _inside(scope.entering(name), term, signature, most)
        value = check(inner)
        return (made, value), value.type

    (made, value), signature = settled([each.type for each in values], True, attempt, term.name.span)
    assert signature.result
    if asking := next((each for each in value.walk() if isinstance(each, Can)), None):
        raise mistake("a term that uses itself cannot ask `can`", asking.span, "give it the answer as a value")
    made.function.original = stored(scope.certain(value, "a term that uses itself"), signature.result)
    made.function.body = made.function.original
    return _call(scope, made, number(1), list(map(stored, values, signature.parameters)), name.span)


def _inside(scope: Scope, term: s.Term, signature: Signature, most: int) -> tuple[Scope, _Term]:
    outer = {name: each for name, each in scope.recursions.items() if isinstance(each, _Term)}
    depths = {name: Var("depth", t.Number(1, limits.CALL_DEPTH)) for name in (*outer, term.name.text)}
    actors = [Var("me", scope.actor.type)] if scope.me else []
    inner, parameters = acting_as(scope, local(actors[0])) if actors else scope, []
    for parameter, type in zip(term.parameters or (), signature.parameters, strict=True):
        inner, var = inner.with_var(parameter, type)
        parameters.append(var)
    function = Recursion(term.name.text, term.name.span, (*depths.values(), *actors, *parameters), NONE, NONE)
    made = _Term(signature, function, tuple(depths), most, NONE)
    terms = {name: evolve(each, depth=local(depths[name])) for name, each in {**outer, term.name.text: made}.items()}
    return evolve(inner, recursions=terms, calls_outside=len(inner.calls)), made


def _call(scope: Scope, term: _Term, depth: Expr, values: Sequence[Expr], span: Span) -> Expr:
    outer = [each.depth for name in term.counted[:-1] if isinstance(each := scope.recursions[name], _Term)]
    assert term.signature.result
    return Invoke(
        term.function, (*outer, depth, *([scope.actor] if scope.me else []), *values), term.signature.result, span
    )
