"""Build Python `ast` nodes from fixed templates, in which `_0`, `_1` and so on stand for other nodes."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

_AT: dict[str, Any] = {"lineno": 1, "col_offset": 0}
_LOAD, _STORE = ast.Load(), ast.Store()
Filler = ast.expr | int | None
_Maker = Callable[[Sequence[Filler]], Any]


def name(identifier: str) -> ast.expr:
    return ast.Name(identifier, _LOAD, **_AT)


def literal(value: int | None) -> ast.expr:
    return ast.Constant(value, **_AT)


def expression(template: str, *parts: Filler) -> ast.expr:
    made: ast.expr = _maker(template, "eval")(parts)
    return made


def statements(template: str, *parts: Filler) -> list[ast.stmt]:
    made: list[ast.stmt] = _maker(template, "exec")(parts)
    return made


def call(function: ast.expr, *arguments: Filler) -> ast.expr:
    return ast.Call(function, [_node(each) for each in arguments], [], **_AT)


def tuple_of(items: Sequence[ast.expr]) -> ast.expr:
    return ast.Tuple(list(items), _LOAD, **_AT)


def either(kind: type[ast.And | ast.Or], values: Sequence[ast.expr]) -> ast.expr:
    flat = [
        each
        for value in values
        for each in (value.values if isinstance(value, ast.BoolOp) and isinstance(value.op, kind) else [value])
    ]
    return ast.BoolOp(kind(), flat, **_AT)


def branch(test: ast.expr, body: list[ast.stmt], otherwise: list[ast.stmt] | None = None) -> ast.stmt:
    return ast.If(test, body or [ast.Pass(**_AT)], otherwise or [], **_AT)


def for_each(target: ast.expr, items: ast.expr, body: list[ast.stmt]) -> ast.stmt:
    return ast.For(_stored(target), items, body or [ast.Pass(**_AT)], [], **_AT)


def while_so(test: ast.expr, body: list[ast.stmt]) -> ast.stmt:
    return ast.While(test, body or [ast.Pass(**_AT)], [], **_AT)


def attempt(body: list[ast.stmt], error: ast.expr, otherwise: list[ast.stmt]) -> ast.stmt:
    return ast.Try(body or [ast.Pass(**_AT)], [ast.ExceptHandler(error, None, otherwise, **_AT)], [], [], **_AT)


def function(identifier: str, parameters: Sequence[str], body: list[ast.stmt]) -> ast.stmt:
    made = ast.parse("def f(): pass").body[0]
    assert isinstance(made, ast.FunctionDef)
    made.name, made.body = identifier, body or made.body
    made.args.args = [ast.arg(parameter, **_AT) for parameter in parameters]
    return made


def _node(part: Filler) -> ast.expr:
    return part if isinstance(part, ast.expr) else literal(part)


def _stored(target: Filler) -> ast.expr:
    if isinstance(target, ast.Name):
        return ast.Name(target.id, _STORE, **_AT)
    if isinstance(target, ast.Tuple):
        return ast.Tuple([_stored(each) for each in target.elts], _STORE, **_AT)
    assert isinstance(target, ast.Subscript)
    return ast.Subscript(target.value, target.slice, _STORE, **_AT)


@cache
def _maker(template: str, mode: str) -> _Maker:
    tree: Any = ast.parse(template, mode=mode)
    return _compiled(tree.body) or (lambda _: list(tree.body) if mode == "exec" else tree.body)


def _compiled(node: object) -> _Maker | None:
    """What makes a copy of the node with its holes filled; None if it has no hole, and so can be shared."""
    if isinstance(node, ast.Name) and node.id[0] == "_":
        index = int(node.id[1:])
        if isinstance(node.ctx, ast.Store):
            return lambda parts: _stored(parts[index])
        return lambda parts: _node(parts[index])
    if not isinstance(node, ast.AST | list):
        return None
    values = node if isinstance(node, list) else [getattr(node, field) for field in node._fields]
    pairs = [(value, _compiled(value)) for value in values]
    if not any(maker for _, maker in pairs):
        return None
    if isinstance(node, list):
        return lambda parts: [maker(parts) if maker else value for value, maker in pairs]
    kind = type(node)
    return lambda parts: kind(*[maker(parts) if maker else value for value, maker in pairs], **_AT)
