"""The word-level form as the text of a WebAssembly module.

Nothing traps. A function that fails sets one word of memory and returns, and its callers look at that word.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import assert_never

from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.assembly import FAILED
from rulesrun_interpreter.backend.wasm.words import COMPARISONS, Function, Kind, Word

_PAGE = 65_536
_FAILED = f"i32.const {FAILED}"


def functions_text(functions: Sequence[Function], exports: Sequence[Function]) -> str:
    printer = _Printer(_failing(functions))
    for function in functions:
        printer.function(function)
    printer.lines += [f'(export "{number}" (func ${each.name}))' for number, each in enumerate(exports)]
    return "\n".join(printer.lines)


def module_text(functions: str, size: int) -> str:
    """With a memory of at least so many bytes, which never grows."""
    pages = size // _PAGE + 1
    return f'(module (memory (export "memory") {pages} {pages}) {functions})'


def _failing(functions: Sequence[Function]) -> set[Function]:
    callers = defaultdict(list)
    for function in functions:
        for callee in function.callees:
            callers[callee].append(function)
    found = [function for function in functions if function.fails]
    failing = set(found)
    for function in found:
        found += [caller for caller in callers[function] if caller not in failing]
        failing.update(callers[function])
    return failing


def _value(word: Word) -> str:
    if isinstance(word, int):
        return f"i64.const {w.signed(word)}"
    if type(word) is w.Local:
        return f"local.get {word.number}"
    if type(word) is w.Load:
        address, offset = _place(word)
        return f"{address} i64.load offset={offset}"
    if type(word) is w.Select:
        return f"{_value(word.then)} {_value(word.otherwise)} {_condition(word.condition)} select"
    assert type(word) is w.Operation
    if word.kind in COMPARISONS:
        return f"{_operation(word)} i64.extend_i32_u"
    if word.kind is Kind.REMAINDER_OF_HALVES:
        return f"{' '.join(map(_half, word.args))} {word.kind} i64.extend_i32_u"
    return f"{_operation(word)} i64.reinterpret_f64" if word.kind[0] == "f" else _operation(word)


def _operation(word: w.Operation) -> str:
    kind = word.kind
    reads_floats = kind is Kind.FROM_FLOAT or (kind[0] == "f" and kind is not Kind.TO_FLOAT)
    after = " f64.reinterpret_i64 " if reads_floats else " "
    return after.join(map(_value, word.args)) + after + kind


def _condition(word: Word) -> str:
    if type(word) is w.Operation and word.kind in COMPARISONS:
        return _operation(word)
    return f"{_value(word)} i64.const 0 i64.ne"


def _half(word: Word) -> str:
    return f"i32.const {word & w.LOW_HALF}" if isinstance(word, int) else f"{_value(word)} i32.wrap_i64"


def _place(load: w.Load) -> tuple[str, int]:
    if isinstance(load.address, int):
        return _half(load.address + load.offset), 0
    return _half(load.address), load.offset


class _Printer:
    def __init__(self, failing: set[Function]) -> None:
        self.lines: list[str] = []
        self._failing = failing

    def function(self, function: Function) -> None:
        parameters, others = " i64" * function.parameters, " i64" * (function.locals - function.parameters)
        self.lines.append(f"(func ${function.name} (param{parameters}) (result i64) (local{others}) block $fail")
        self._body(function.body)
        self.lines.append(f"i64.const 0 return end {_FAILED} i32.const 1 i32.store i64.const 0)")

    def _body(self, body: w.Body) -> None:
        for statement in body:
            self._statement(statement)

    def _nested(self, opening: str, body: w.Body, closing: str = "end") -> None:
        self.lines.append(opening)
        self._body(body)
        self.lines.append(closing)

    def _branch(self, label: str, condition: Word) -> None:
        self.lines.append(f"br {label}" if isinstance(condition, int) else f"{_condition(condition)} br_if {label}")

    def _statement(self, statement: w.Statement) -> None:
        write = self.lines.append
        match statement:
            case w.Set():
                if isinstance(target := statement.target, w.Local):
                    write(f"{_value(statement.value)} local.set {target.number}")
                else:
                    address, offset = _place(target)
                    write(f"{address} {_value(statement.value)} i64.store offset={offset}")
            case w.Branch():
                self._branch(f"${id(statement.label)}", statement.condition)
            case w.Block():
                self._nested(f"block ${id(statement.label)}", statement.body)
            case w.Fail():
                self._branch("$fail", statement.condition)
            case w.Call(function, args, result):
                given = " ".join(map(_value, args))
                if result is None:
                    write(f"{given} return_call ${function.name}")
                    return
                write(f"{given} call ${function.name} local.set {result.number}")
                if function in self._failing:
                    write(f"{_FAILED} i32.load br_if $fail")
            case w.If(condition, then, otherwise):
                self._nested(f"{_condition(condition)} if", then, "else" if otherwise else "end")
                if otherwise:
                    self._nested("", otherwise)
            case w.Loop():
                self._nested(f"loop ${id(statement.label)}", statement.body)
            case w.Switch(index, labels):
                write(f"{_half(index)} br_table {' '.join(f'${id(label)}' for label in labels)}")
            case w.Return(value):
                write(f"{_value(value)} return")
            case w.Try(body, handler):
                self._nested("block block $fail", body, "br 1 end")
                self._nested(f"{_FAILED} i32.const 0 i32.store", handler)
            case w.Copy(target, source, size):
                write(f"{_half(target)} {_half(source)} {_half(size)} memory.copy")
            case w.Clear(target, size):
                write(f"{_half(target)} i32.const 0 {_half(size)} memory.fill")
            case _:
                assert_never(statement)
