"""What the library's names stand for: the sources of its functions, its structs, and its per-game values."""

from __future__ import annotations

import ast
import inspect
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple, get_type_hints

from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.assembly import Module
from rulesrun_interpreter.backend.wasm.library import primitives as p

Routine = Callable[..., object]


class NotInSubset(Exception):
    """A fault of the library, and not of any rules."""


class Typed(NamedTuple):
    word: w.Word
    type: type = int


class Source(NamedTuple):
    """A parameter has no type if the function is compiled once for each of its values."""

    body: list[ast.stmt]
    parameters: dict[str, type | None]
    result: type
    assignments: Counter[str]


@cache
def _definitions(module: str) -> dict[str, ast.FunctionDef]:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {each.name: each for each in tree.body if isinstance(each, ast.FunctionDef)}


@cache
def source_of(routine: Routine) -> Source:
    definition = _definitions(routine.__module__)[routine.__name__]
    parameters = {each.arg: annotated(routine, each.annotation) for each in definition.args.args}
    assignments = Counter(_assigned(definition.body))
    body = definition.body[1:] if ast.get_docstring(definition) else definition.body
    return Source(body, parameters, annotated(routine, definition.returns) or int, assignments)


def _assigned(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """It looks at no value, which makes it far quicker than `ast.walk`."""
    for node in nodes:
        match node:
            case ast.Name(name):
                yield name
            case ast.Tuple(inner) | ast.Assign(inner) | ast.ExceptHandler(body=inner):
                yield from _assigned(inner)
            case ast.AugAssign(target) | ast.AnnAssign(target):
                yield from _assigned([target])
            case ast.For():
                yield from _assigned([node.target, *node.body])
            case ast.If() | ast.While():
                yield from _assigned([*node.body, *node.orelse])
            case ast.Try():
                yield from _assigned([*node.body, *node.handlers])


def annotated(routine: Routine, annotation: ast.expr | None) -> type | None:
    if isinstance(annotation, ast.Subscript) or (isinstance(annotation, ast.Name) and annotation.id == "Known"):
        return None
    if isinstance(annotation, ast.Name):
        found = global_of(routine, annotation.id)
        return found if isinstance(found, type) else None
    return int


def global_of(routine: Routine, name: str) -> Any:
    names = vars(sys.modules[routine.__module__])
    return names[name] if name in names else names["__builtins__"][name]


@cache
def fields_of(struct: type) -> dict[str, tuple[int, type]]:
    return {name: (at, type) for at, (name, type) in enumerate(get_type_hints(struct).items())}


def word_for(value: int | float | p.Row | None, handle_for: Callable[[p.Row], int]) -> int:
    if isinstance(value, int):
        return w.signed(value)
    if value is None:
        return p.NONE
    return w.float_bits(value) if isinstance(value, float) else handle_for(value)


def table_of(module: Module, row: p.Row) -> int:
    return module.table([word_for(each, partial(table_of, module)) for each in row])


def meaning_of(module: Module, value: object) -> object:
    """A value that a name has in Python, as a word if it is one."""
    match value:
        case int():
            return Typed(w.signed(int(value)))
        case float():
            return Typed(w.float_bits(value), float)
        case p.Constant():
            return Typed(module.shared(value, lambda: w.signed(int(value.work_out(module.facts)))), value.type)
        case p.Table():
            return Typed(module.shared(value, lambda: table_of(module, value.work_out(module.facts))), p.Words)
        case p.Buffer():
            return Typed(module.shared(value, lambda: _reserved(module, value.size(module.facts))), p.Words)
        case p.Static():
            return Typed(module.shared(value, lambda: module.reserve(len(fields_of(value.type)))), value.type)
    return value


def _reserved(module: Module, size: int) -> int:
    return module.reserve(size) | size << 32


def address_of(module: Module, pointer: p.Pointer) -> int:
    """Where a table, a buffer or a static struct lies."""
    meaning = meaning_of(module, pointer)
    assert isinstance(meaning, Typed) and isinstance(meaning.word, int)
    return meaning.word & w.LOW_HALF


def field_of(module: Module, struct: p.Struct, name: str) -> w.Load:
    static: object = struct
    assert isinstance(static, p.Static)
    return w.item(address_of(module, struct), fields_of(static.type)[name][0])
