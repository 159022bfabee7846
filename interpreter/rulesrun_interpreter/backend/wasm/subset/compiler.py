"""From a library function's syntax tree to the word-level form."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cache
from inspect import isfunction
from typing import Any

from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.assembly import Module, Writer
from rulesrun_interpreter.backend.wasm.library import primitives as p
from rulesrun_interpreter.backend.wasm.subset.names import (
    NotInSubset,
    Routine,
    Typed,
    annotated,
    fields_of,
    global_of,
    meaning_of,
    source_of,
)
from rulesrun_interpreter.backend.wasm.subset.operators import BUILT_IN, as_type, binary, negative, truth
from rulesrun_interpreter.backend.wasm.words import Function, Label, Load, Local, Word

# A function may be given where a parameter is annotated as `Callable`.
Argument = Word | Function | Routine


def compiled(module: Module, routine: Routine, known: tuple[Argument, ...] = ()) -> Function:
    """`known` has the values of the parameters that it is specialised for."""
    types = source_of(routine).parameters.values()

    def write(out: Writer, *parameters: Local) -> Word:
        given, fixed = iter(parameters), iter(known)
        return _written_out(out, routine, [next(given) if type else next(fixed) for type in types])

    return module.function((routine, known), routine.__name__, len(types) - len(known), write)


def call(out: Writer, routine: Routine, *args: Argument) -> Word:
    if routine in p.INLINED or routine in p.GENERATED:
        return _written_out(out, routine, args)
    known, words = list[Argument](), list[Word]()
    for (name, type), arg in zip(source_of(routine).parameters.items(), args, strict=True):
        if type is None and isinstance(arg, w.Computed):
            raise NotInSubset(f"`{name}` of `{routine.__name__}` is not known when it is compiled")
        if type is None:
            known.append(arg)
        else:
            assert isinstance(arg, Word)
            words.append(arg)
    return out.call(compiled(out.module, routine, tuple(known)), *words)


def _written_out(out: Writer, routine: Routine, args: Sequence[Argument]) -> Word:
    if routine in p.GENERATED:
        result: Word | None = out.module.facts.generate(out, routine, *args)
        return 0 if result is None else result
    return _Compiler(out, routine).run(args)


@cache
def _calls(node: ast.AST) -> bool:
    if isinstance(node, ast.Call | ast.Name | ast.Constant):
        return isinstance(node, ast.Call)
    return any(map(_calls, ast.iter_child_nodes(node)))


class _Compiler:
    def __init__(self, out: Writer, routine: Routine) -> None:
        self._out, self._routine, self._source = out, routine, source_of(routine)
        self._names: dict[str, object] = {}
        self._locals: dict[str, Local] = {}
        # For each loop under way: where `break` goes, and where `continue` does.
        self._loops: list[tuple[Label, Label]] = []

    def run(self, args: Sequence[Argument]) -> Word:
        out, source = self._out, self._source
        self._locals = {name: out.local() for name in source.assignments}
        for (name, type), arg in zip(source.parameters.items(), args, strict=True):
            if not isinstance(arg, Word):
                self._names[name] = arg
            elif name in self._locals:
                out.set(self._locals[name], arg)
                self._names[name] = Typed(self._locals[name], type or int)
            else:
                self._names[name] = Typed(out.kept(arg), type or int)
        if isinstance(only := source.body[0] if source.body else None, ast.Return) and only.value:
            return as_type(self._value(only.value), source.result)
        self._result = out.local(0)
        with out.block() as self._end:
            self._block(source.body)
        return self._result

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            try:
                with self._out.scope():
                    self._statement(statement)
            except (NotInSubset, KeyError, ValueError) as error:
                error.add_note(f"in {self._routine.__module__}, line {statement.lineno}")
                raise

    def _statement(self, statement: ast.stmt) -> None:
        out = self._out
        match statement:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                copies = [Typed(out.local(each.word), each.type) for each in map(self._value, values)]
                for target, value in zip(targets, copies, strict=True):
                    self._assign(target, value)
            case ast.Assign([target], given):
                self._assign(target, self._value(given))
            case ast.Assign(targets, given):
                value = self._value(given)
                value = Typed(out.local(value.word), value.type)
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, annotation, ast.expr() as given):
                type = annotated(self._routine, annotation) or int
                self._assign(target, Typed(as_type(self._value(given), type), type))
            case ast.AugAssign(target, operator, given):
                place, type = self._place(target)
                before = Typed(out.kept(place) if _calls(given) else place, type)
                out.set(place, binary(out, operator.__class__, before, self._value(given)).word)
            case ast.Expr(given):
                self._value(given)
            case ast.If(condition, body, otherwise):
                self._if(condition, body, otherwise)
            case ast.While(condition, body, []):
                with out.block() as done, out.loop() as again:
                    self._branch(done, condition, False)
                    self._loop_body(body, done)
                    out.branch(again)
            case ast.For(target, items, body, []):
                self._for(target, items, body)
            case ast.Break():
                out.branch(self._loops[-1][0])
            case ast.Continue():
                out.branch(self._loops[-1][1])
            case ast.Return(returned):
                if returned:
                    out.set(self._result, as_type(self._value(returned), self._source.result))
                out.branch(self._end)
            case ast.Raise(ast.Name("Fault")):
                out.fail()
            case ast.Try(body, [ast.ExceptHandler(ast.Name("Fault"), None, handler)], [], []):
                out.attempt(lambda: self._block(body), lambda: self._block(handler))
            case ast.Pass():
                pass
            case _:
                raise NotInSubset(ast.unparse(statement))

    def _if(self, condition: ast.expr, body: list[ast.stmt], otherwise: list[ast.stmt]) -> None:
        out = self._out
        with out.block() as done:
            with out.block() as skip:
                known = self._branch(skip, condition, False)
                if known is not False:
                    self._block(body)
                    out.branch(done, int(bool(otherwise)))
            if known is not True:
                self._block(otherwise)

    def _loop_body(self, body: list[ast.stmt], done: Label) -> None:
        with self._out.block() as onward:
            self._loops.append((done, onward))
            self._block(body)
            self._loops.pop()

    def _for(self, target: ast.expr, items: ast.expr, body: list[ast.stmt]) -> None:
        out = self._out
        position: ast.expr | None = None
        passes: AbstractContextManager[Local]
        match items, target:
            case ast.Call(ast.Name("range"), args), _:
                ends = [each.word for each in self._values(args)]
                start, stop, step = (0, ends[0], 1) if len(ends) == 1 else (*ends, 1)[:3]
                if not isinstance(step, int):
                    raise NotInSubset("the step of a range must be a constant")
                passes = out.counting(start, stop, step)
            case ast.Call(ast.Name("enumerate"), [listed]), ast.Tuple([position, target]):
                passes = out.each(self._value(listed).word)
            case _:
                passes = out.each(self._value(items).word)
        count = out.local(0)
        with out.block() as done, passes as item:
            self._assign(target, Typed(item))
            if position:
                self._assign(position, Typed(count))
                out.set(count, count + 1)
            self._loop_body(body, done)

    def _assign(self, target: ast.expr, value: Typed) -> None:
        if isinstance(target, ast.Name):
            is_constant = self._source.assignments[target.id] == 1 and target.id not in self._names
            if is_constant and isinstance(value.word, int):
                self._names[target.id] = value
                return
            self._names[target.id] = Typed(self._locals[target.id], value.type)
        elif _calls(target):
            value = Typed(self._out.kept(value.word), value.type)
        place, type = self._place(target)
        self._out.set(place, as_type(value, type))

    def _place(self, target: ast.expr) -> tuple[Local | Load, type]:
        place, type = self._value(target)
        if isinstance(place, Load):
            return Load(self._out.kept(place.address), place.offset), type
        if not isinstance(place, Local):
            raise NotInSubset(f"{ast.unparse(target)} cannot be assigned")
        return place, type

    def _branch(self, label: Label, condition: ast.expr, sense: bool) -> bool | None:
        """Branch if the condition is as `sense` says, and give its value if that is known."""
        out = self._out
        match condition:
            case ast.UnaryOp(ast.Not(), inner):
                known = self._branch(label, inner, not sense)
                return None if known is None else not known
            case ast.BoolOp(operator, values):
                settling = isinstance(operator, ast.Or)
                with out.block() as settled:
                    for value in values[:-1]:
                        if self._branch(label if sense == settling else settled, value, settling) is settling:
                            return settling
                    self._branch(label, values[-1], sense)
                return None
        word = truth(self._value(condition))
        out.branch(label, word if sense else w.negated(word))
        return bool(word) if isinstance(word, int) else None

    def _values(self, nodes: Sequence[ast.expr]) -> list[Any]:
        """In order: what a later call could change is read first."""
        values: list[object] = []
        for node in nodes:
            if _calls(node):
                values = [Typed(self._out.kept(v.word), v.type) if isinstance(v, Typed) else v for v in values]
            values.append(self._meaning(node))
        return values

    def _value(self, node: ast.expr) -> Typed:
        value = self._meaning(node)
        if not isinstance(value, Typed):
            raise NotInSubset(f"{ast.unparse(node)} is not a word")
        return value

    def _meaning(self, node: ast.expr) -> object:
        out = self._out
        match node:
            case ast.Name(name):
                if name in self._names:
                    return self._names[name]
                return meaning_of(out.module, global_of(self._routine, name))
            case ast.Constant(constant):
                return meaning_of(out.module, constant)
            case ast.Attribute(owner, name):
                if not isinstance(whole := self._meaning(owner), Typed):
                    return meaning_of(out.module, getattr(whole, name))
                position, type = fields_of(whole.type)[name]
                return Typed(w.item(whole.word, position), type)
            case ast.Subscript(items, ast.Slice(start, stop, None)):
                return self._slice(items, start, stop)
            case ast.Subscript(items, index):
                return Typed(w.item(*(as_type(each, int) for each in self._values([items, index]))))
            case ast.BinOp(left, operator, right):
                return binary(out, operator.__class__, *self._values([left, right]))
            case ast.UnaryOp(ast.USub(), inner):
                return negative(self._value(inner))
            case ast.UnaryOp(ast.Invert(), inner):
                return Typed(as_type(self._value(inner), int) ^ -1)
            case ast.UnaryOp(ast.Not(), inner):
                return Typed(w.negated(truth(self._value(inner))))
            case ast.Compare(first, operators, others):
                values = self._values([first, *others])
                holds = binary(out, operators[0].__class__, *values[:2]).word
                for at, comparison in enumerate(operators[1:], 1):
                    holds &= binary(out, comparison.__class__, *values[at : at + 2]).word
                return Typed(holds)
            case ast.BoolOp():
                return self._either(node, ast.Constant(1), ast.Constant(0))
            case ast.IfExp(condition, then, otherwise):
                return self._either(condition, then, otherwise)
            case ast.Call(function, args, []):
                return self._call(self._meaning(function), self._values(args))
        raise NotInSubset(ast.unparse(node))

    def _slice(self, items: ast.expr, start: ast.expr | None, stop: ast.expr | None) -> Typed:
        whole, first, *last = self._values([items, start or ast.Constant(0), *filter(None, [stop])])
        words, skipped = self._out.kept(whole.word), self._out.kept(first.word)
        length = (last[0].word if last else w.length_of(words)) - skipped
        return Typed(w.handle((words & w.LOW_HALF) + (skipped << 3), length), p.Words)

    def _either(self, condition: ast.expr, then: ast.expr, otherwise: ast.expr) -> Typed:
        out, result = self._out, self._out.local()
        with out.block() as done:
            with out.block() as skip:
                known = self._branch(skip, condition, False)
                if known is not False:
                    out.set(result, (value := self._value(then)).word)
                    out.branch(done)
            if known is not True:
                out.set(result, (value := self._value(otherwise)).word)
        return value if known is not None and isinstance(value.word, int) else Typed(result, value.type)

    def _call(self, function: Any, args: list[Any]) -> Typed:
        if function is p.size_of:
            return Typed(len(fields_of(args[0])))
        if function in BUILT_IN:
            return BUILT_IN[function](self._out, *args)
        if isinstance(function, type) and issubclass(function, p.Pointer):
            return Typed(as_type(args[0], int), function)
        if isinstance(function, Function):
            return Typed(self._out.call(function, *(each.word for each in args)))
        if not isfunction(function):
            raise NotInSubset(f"{function} cannot be called")
        source = source_of(function)
        given = [
            as_type(arg, type or int) if isinstance(arg, Typed) else arg
            for arg, type in zip(args, source.parameters.values(), strict=True)
        ]
        return Typed(call(self._out, function, *given), source.result)
