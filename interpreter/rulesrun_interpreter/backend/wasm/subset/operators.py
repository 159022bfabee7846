"""The subset's operators and built-in functions."""

from __future__ import annotations

import ast
from collections.abc import Callable

from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.assembly import Writer
from rulesrun_interpreter.backend.wasm.library import primitives as p
from rulesrun_interpreter.backend.wasm.subset.names import NotInSubset, Typed
from rulesrun_interpreter.backend.wasm.words import Kind, Word

_OF_INTEGERS: dict[type[ast.AST], Kind] = {
    ast.Add: Kind.ADD,
    ast.Sub: Kind.SUBTRACT,
    ast.Mult: Kind.MULTIPLY,
    ast.BitAnd: Kind.AND,
    ast.BitOr: Kind.OR,
    ast.BitXor: Kind.XOR,
    ast.LShift: Kind.SHIFT_LEFT,
    ast.RShift: Kind.SHIFT_RIGHT,
    ast.Eq: Kind.EQUAL,
    ast.Lt: Kind.LESS,
    ast.LtE: Kind.AT_MOST,
}
_OF_FLOATS: dict[type[ast.AST], Kind] = {
    ast.Add: Kind.FLOAT_ADD,
    ast.Sub: Kind.FLOAT_SUBTRACT,
    ast.Mult: Kind.FLOAT_MULTIPLY,
    ast.Div: Kind.FLOAT_DIVIDE,
    ast.Eq: Kind.FLOAT_EQUAL,
    ast.Lt: Kind.FLOAT_LESS,
    ast.LtE: Kind.FLOAT_AT_MOST,
}
_DIRECT: dict[object, Kind] = {
    p.shift_right: Kind.SHIFT_RIGHT_UNSIGNED,
    p.lowest_bit: Kind.LOWEST_BIT,
    p.leading_zeros: Kind.LEADING_ZEROS,
    p.bit_count: Kind.BIT_COUNT,
    p.quotient: Kind.DIVIDE_UNSIGNED,
    p.remainder: Kind.REMAINDER_UNSIGNED,
    p.short_remainder: Kind.REMAINDER_OF_HALVES,
}


def as_type(value: Typed, wanted: type) -> Word:
    if (value.type is float) != (wanted is float):
        raise NotInSubset("a float and an integer are mixed: convert one")
    return value.word


def binary(out: Writer, operator: type[ast.AST], left: Typed, right: Typed) -> Typed:
    if operator in (ast.Gt, ast.GtE):
        return binary(out, ast.Lt if operator is ast.Gt else ast.LtE, right, left)
    if operator is ast.NotEq:
        return Typed(w.negated(binary(out, ast.Eq, left, right).word))
    other = as_type(right, left.type)
    if operator in (ast.FloorDiv, ast.Mod) and left.type is not float:
        return Typed(out.divided(left.word, other)[operator is ast.Mod])
    kind = (_OF_FLOATS if left.type is float else _OF_INTEGERS).get(operator)
    if kind is None:
        raise NotInSubset(f"{operator.__name__} is not an operator of {left.type.__name__}")
    is_float = left.type is float and kind not in w.COMPARISONS
    return Typed(w.apply(kind, left.word, other), float if is_float else int)


def negative(value: Typed) -> Typed:
    return Typed(value.word ^ -(2**63), float) if value.type is float else Typed(0 - value.word)


def truth(value: Typed) -> Word:
    """A word that is 0 for no."""
    return w.length_of(value.word) if value.type is p.Words else as_type(value, int)


def _extreme(out: Writer, operator: type[ast.AST], best: Typed, *others: Typed) -> Typed:
    for other in others:
        best, other = Typed(out.kept(best.word), best.type), Typed(out.kept(other.word), other.type)
        best = Typed(w.select(binary(out, operator, other, best).word, other.word, best.word), best.type)
    return best


def _absolute(out: Writer, value: Typed) -> Typed:
    value = Typed(out.kept(value.word), value.type)
    return _extreme(out, ast.Gt, value, negative(value))


def _done(out: Writer, statement: w.Statement) -> Typed:
    out.body.append(statement)
    return Typed(0)


def _direct(kind: Kind) -> Callable[..., Typed]:
    return lambda _, *args: Typed(w.apply(kind, *(each.word for each in args)))


BUILT_IN: dict[object, Callable[..., Typed]] = {
    **{function: _direct(kind) for function, kind in _DIRECT.items()},
    len: lambda _, items: Typed(w.length_of(items.word)),
    min: lambda out, *args: _extreme(out, ast.Lt, *args),
    max: lambda out, *args: _extreme(out, ast.Gt, *args),
    abs: _absolute,
    bool: lambda _, value: Typed(w.unequal(truth(value), 0)),
    int: lambda _, value: Typed(w.apply(Kind.FROM_FLOAT, value.word) if value.type is float else value.word),
    float: lambda _, value: value if value.type is float else Typed(w.apply(Kind.TO_FLOAT, value.word), float),
    p.sqrt: lambda _, value: Typed(w.apply(Kind.FLOAT_ROOT, as_type(value, float)), float),
    p.as_float: lambda _, value: Typed(value.word, float),
    p.as_word: lambda _, value: Typed(value.word),
    p.address: lambda _, pointer: Typed(pointer.word & w.LOW_HALF),
    p.words_at: lambda _, start, length: Typed(w.handle(start.word, length.word), p.Words),
    p.copy: lambda out, target, source: _done(out, w.Copy(target.word, source.word, w.length_of(source.word) << 3)),
    p.clear: lambda out, target: _done(out, w.Clear(target.word, w.length_of(target.word) << 3)),
}
