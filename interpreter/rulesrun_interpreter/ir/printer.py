"""The intermediate form as text, to read and to test by."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from typing import assert_never

from attrs import Factory, define

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.expressions import (
    Address,
    Apply,
    Around,
    Bind,
    Can,
    Collect,
    Const,
    Expr,
    Invoke,
    Local,
    Lookup,
    Loop,
    MakePiece,
    Memo,
    Memoised,
    Message,
    Metered,
    OnBoard,
    Part,
    Pool,
    Random,
    Reach,
    Some,
    Var,
    VariableRead,
    ZoneRead,
    exact,
)
from rulesrun_dsl.model.statements import Assign, Block, For, If, Let, Rotate, While
from rulesrun_dsl.model.values import Value, as_int, as_items
from rulesrun_interpreter.ir import statements as ir
from rulesrun_interpreter.ir.statements import Lowered, Segment, lowered
from rulesrun_interpreter.ir.unit import Unit

_LONGEST_CONSTANT = 60


def unit_text(unit: Unit) -> str:
    return "\n".join(_Printer().unit(unit)) + "\n"


def expression_text(expr: Expr) -> str:
    return _Printer().value(expr)


@define
class _Printer:
    """Locals and memos are numbered as they are met, so the text does not depend on what was compiled before."""

    _vars: dict[Var, str] = Factory(dict)
    _memos: dict[Memo, str] = Factory(dict)

    def unit(self, unit: Unit) -> Iterator[str]:
        for store in unit.stores():
            yield f"slot {store.name}{f'[{store.count}]' if store.owners else ''}: {t.bare_name(store.type)}"
        for each in unit.decisions:
            yield f"decision {each.number}: {', '.join(each.actions)} -> {_label(each.resume)}"
        for name, listing in unit.listings.items():
            yield f"listing {name}({self._declared([listing.me])}) = {self.value(listing.moves)}"
            if listing.fallback:
                yield f"    or, if that fails, {self.value(listing.fallback)}"
        for segment in unit.segments:
            kind = "plain segment" if segment.is_plain else "segment"
            yield f"{kind} {_label(segment)}({self._declared(segment.parameters)}):"
            yield from self._indented(segment.body)
        # Printing one memo may meet another.
        printed = 0
        while printed < len(self._memos):
            memo, name = list(self._memos.items())[printed]
            yield f"{name}({self._declared(memo.inputs)}) = {self.value(memo.body)}"
            printed += 1

    def _var(self, var: Var) -> str:
        return self._vars.setdefault(var, f"{var.name}%{len(self._vars)}")

    def _declared(self, variables: Iterable[Var]) -> str:
        return ", ".join(f"{self._var(var)}: {t.bare_name(var.type)}" for var in variables)

    def _values(self, exprs: Iterable[Expr]) -> str:
        return ", ".join(map(self.value, exprs))

    def _indented(self, block: Block) -> Iterator[str]:
        for statement in map(lowered, block):
            yield f"    {self._head(statement)}"
            for position, inner in enumerate(statement.blocks()):
                if position and inner:
                    yield "    else:"
                yield from (f"    {line}" for line in self._indented(inner))

    def _head(self, statement: Lowered) -> str:
        match statement:
            case Let(var, value):
                return f"let {self._declared([var])} = {self.value(value)}"
            case Assign(target, value):
                return f"{self.value(target)} = {self.value(value)}"
            case If(condition):
                return f"if {self.value(condition)}:"
            case While(condition):
                return f"while {self.value(condition)}:"
            case For(var, source):
                return f"for {self._declared([var])} in {self.value(source)}:"
            case ir.Transfer(how, amount, source, target):
                result = f"let {self._declared([statement.result])} = " if statement.result else ""
                return f"{result}transfer {how} {self.value(amount)} from {self.value(source)} to {self.value(target)}"
            case ir.Handling(effect):
                zone = f"each {effect.zone.name}, " if isinstance(effect, Rotate) else ""
                return f"{type(effect).__name__.lower()} {zone}{self._values(effect.expressions())}"
            case ir.Note(topic, values):
                return f"note {type(topic).__name__}({self._values(values)})"
            case ir.Call(segment, arguments):
                return f"call {_label(segment)}({self._values(arguments)})"
            case ir.Enter(segments, index, arguments):
                return f"enter [{', '.join(map(_label, segments))}][{self.value(index)}]({self._values(arguments)})"
            case ir.Jump(segment):
                return f"jump {_label(segment)}"
            case ir.Goto(address):
                return f"goto {self.value(address)}"
            case ir.Wait(decision, player):
                return f"wait for {self.value(player)} at decision {decision}"
            case ir.Finish():
                return "finish"
            case ir.Suspend():
                return "suspend"
            case ir.Fail(reason):
                return f"fail {reason!r}"
            case ir.Charge(steps):
                return f"charge {self.value(steps)}"
            case ir.KeepFrames(restore):
                return "restore frames" if restore else "keep frames"
            case _:
                assert_never(statement)

    def value(self, expr: Expr) -> str:
        name = expr.op.name.lower()
        match node := exact(expr):
            case Const():
                return textwrap.shorten(_constant(node.type, node.value), _LONGEST_CONSTANT, placeholder=" …")
            case Local():
                return self._var(node.var)
            case ZoneRead() | VariableRead():
                return node.store.name + (f"[{self.value(node.index)}]" if node.store.owners else "")
            case Bind() | Loop() | Reach():
                return f"{name}({self._var(node.var)} from {self.value(node.source)}: {self.value(node.body)})"
            case Part():
                return f"{self.value(node.whole)}.{node.position}"
            case Address():
                return f"@{node.segment}"
            case Collect():
                name += f"_{node.collector}"
            case Can():
                name += f"<{node.action}>"
            case Invoke():
                name += f"<{node.function.name}>"
            case Around():
                name += f"<{node.length}>"
            case Metered():
                name += f"<{node.rate.steps}/{node.rate.items}>"
            case Memoised():
                name = self._memos.setdefault(node.memo, f"memo{len(self._memos)}")
            case Apply() | Random() | Some() | Lookup() | OnBoard() | MakePiece() | Pool() | Message():
                pass
            case _:
                assert_never(node)
        return f"{name}({self._values(expr.args)})"


def _label(segment: Segment) -> str:
    return f"{segment.name}@{segment.number}"


def _constant(type: t.Type, value: Value) -> str:
    match None if value is None else t.definite(type):
        case t.List(item):
            return f"[{', '.join(_constant(item, each) for each in as_items(value)[:_LONGEST_CONSTANT])}]"
        case t.Record(fields):
            return f"({', '.join(map(_constant, fields, as_items(value)))})"
        case t.OneOf(cases):
            case, *values = as_items(value)
            return f"#{case}{_constant(cases[as_int(case)], tuple(values))}"
    return "shelf" if type is t.SHELF else t.spell(type, value)
