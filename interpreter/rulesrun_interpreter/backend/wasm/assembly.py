"""The module that is being put together, and the function that is being written."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.faults import CannotCompile
from rulesrun_interpreter.backend.wasm.words import BYTES, Function, Label, Load, Local, Word

# The memory starts with words that stay 0, which is what the parts of none are if they are read in vain.
ZERO_WORDS = 64
# Set by a function that fails.
FAILED = ZERO_WORDS * BYTES
# Where the next list that is gathered item by item may start.
SCRATCH_TOP = FAILED + BYTES
SCRATCH = Load(SCRATCH_TOP)
_FIRST_ADDRESS, _MOST_FIXED_BYTES = SCRATCH_TOP + BYTES, 1 << 30

# Given a writer and the parameters, it writes a function's body, and may give its result.
Write = Callable[..., Word | None]


class Module:
    """`facts` is what the library's per-game constants and tables are worked out from."""

    def __init__(self, facts: Any = None) -> None:
        self.facts = facts
        self.functions: list[Function] = []
        # What the memory starts with, by address. All else starts as zero.
        self.data: list[tuple[int, bytes]] = []
        self.end = _FIRST_ADDRESS
        self._functions: dict[Hashable, Function] = {}
        self._unwritten: list[tuple[Function, Write]] = []
        self._tables: dict[bytes, int] = {}
        self._shared: dict[Hashable, int] = {}

    def reserve(self, words: int) -> int:
        address, self.end = self.end, self.end + words * BYTES
        if self.end > _MOST_FIXED_BYTES:
            raise CannotCompile("its zones and tables need more than a gigabyte")
        return address

    def table(self, words: Sequence[int]) -> int:
        """The handle of words that never change."""
        data = array("q", map(w.signed, words)).tobytes()
        if data not in self._tables:
            self._tables[data] = self.reserve(len(words))
            self.data.append((self._tables[data], data))
        return self._tables[data] | len(words) << 32

    def shared(self, key: Hashable, make: Callable[[], int]) -> int:
        if key not in self._shared:
            self._shared[key] = make()
        return self._shared[key]

    def function(self, key: Hashable, name: str, parameters: int, write: Write) -> Function:
        """It is written, once, by `finish`. The name is for a profiler, and is never text from a rules file."""
        if key not in self._functions:
            function = self._functions[key] = Function(f"{name}.{len(self.functions)}", parameters, parameters)
            self.functions.append(function)
            self._unwritten.append((function, write))
        return self._functions[key]

    def forget(self) -> None:
        """Let go of the code and the data, once they are in use. The addresses are still known."""
        for function in self.functions:
            function.body.clear()
        for each in (self.functions, self.data, self._functions, self._tables):
            each.clear()

    def finish(self) -> None:
        while self._unwritten:
            function, write = self._unwritten.pop()
            out = Writer(self, function)
            if (result := write(out, *map(Local, range(function.parameters)))) is not None:
                out.leave(result)


class Writer:
    def __init__(self, module: Module, function: Function) -> None:
        self.module, self.function, self.body = module, function, function.body
        self.is_trying = False
        self._locals = function.parameters

    def local(self, value: Word | None = None) -> Local:
        made = Local(self._locals)
        self._locals += 1
        if self._locals > self.function.locals:
            self.function.locals = self._locals
        if value is not None:
            self.body.append(w.Set(made, value))
        return made

    def kept(self, value: Word) -> Word:
        """The value, worked out now, in a form that can be used again."""
        return value if isinstance(value, int | Local) else self.local(value)

    @contextmanager
    def scope(self) -> Iterator[None]:
        """The locals that are made inside it are used again afterwards."""
        before = self._locals
        yield
        self._locals = before

    def set(self, target: Local | Load, value: Word) -> None:
        self.body.append(w.Set(target, value))

    def call(self, function: Function, *args: Word) -> Local:
        assert len(args) == function.parameters, function.name
        if not self.is_trying:
            self.function.callees.add(function)
        result = self.local()
        self.body.append(w.Call(function, args, result))
        return result

    def go_on(self, function: Function, *args: Word) -> None:
        """Leave this function for another."""
        self.function.callees.add(function)
        self.body.append(w.Call(function, args, None))

    def leave(self, result: Word = 0) -> None:
        self.body.append(w.Return(result))

    def branch(self, label: Label, condition: Word = 1) -> None:
        if condition != 0:
            self.body.append(w.Branch(label, condition))

    def fail(self, condition: Word = 1) -> None:
        if condition != 0:
            self.function.fails |= not self.is_trying
            self.body.append(w.Fail(condition))

    @contextmanager
    def apart(self) -> Iterator[w.Body]:
        """What is written inside is left for the caller to put in its place."""
        outer, self.body = self.body, []
        yield self.body
        self.body = outer

    @contextmanager
    def block(self) -> Iterator[Label]:
        label = Label()
        with self.apart() as body:
            yield label
        self.body.append(w.Block(label, body))

    @contextmanager
    def when(self, condition: Word) -> Iterator[None]:
        with self.apart() as body:
            yield
        self.body.append(w.If(condition, body, []))

    @contextmanager
    def otherwise(self) -> Iterator[None]:
        """Straight after `when`."""
        test = self.body[-1]
        assert isinstance(test, w.If)
        with self.apart() as test.otherwise:
            yield

    @contextmanager
    def loop(self) -> Iterator[Label]:
        """A branch to the label goes round again."""
        label = Label()
        with self.apart() as body:
            yield label
        self.body.append(w.Loop(label, body))

    @contextmanager
    def counting(self, start: Word, stop: Word, step: int = 1) -> Iterator[Local]:
        """As `range`."""
        at, stop = self.local(start), stop if isinstance(stop, int) else self.local(stop)

        def is_before_stop(position: Word) -> Word:
            return w.less(position, stop) if step > 0 else w.less(stop, position)

        with self.when(is_before_stop(start if isinstance(start, int) else at)), self.loop() as again:
            yield at
            self.set(at, at + step)
            self.branch(again, is_before_stop(at))

    @contextmanager
    def each(self, items: Word) -> Iterator[Local]:
        items = self.kept(items)
        start = self.kept(items & w.LOW_HALF)
        with self.counting(start, start + (w.length_of(items) << 3), BYTES) as at:
            yield self.local(Load(at))

    def switch(self, index: Word, cases: Sequence[Hashable], write: Callable[[Any], None]) -> None:
        """Run what `write` writes for the case at an index. Equal cases are written once."""
        labels = {case: Label() for case in cases}
        if len(labels) <= 1:
            for case in labels:
                write(case)
            return
        with self.block() as done:
            self.body.append(w.Switch(index, [labels[case] for case in cases]))
            for case, label in labels.items():
                self.body[:] = [w.Block(label, self.body[:])]
                with self.scope():
                    write(case)
                self.branch(done)

    def attempt(self, body: Callable[[], object], handler: Callable[[], object]) -> None:
        scratch, was_trying, self.is_trying = self.local(SCRATCH), self.is_trying, True
        with self.apart() as tried:
            body()
        self.is_trying = was_trying
        with self.apart() as handled:
            self.set(SCRATCH, scratch)
            handler()
        self.body.append(w.Try(tried, handled))

    def divided(self, left: Word, right: Word) -> tuple[Word, Word]:
        """The quotient, rounded down, and the remainder. The caller rules out what would trap."""
        if isinstance(left, int) and isinstance(right, int) and right:
            return divmod(w.signed(left), w.signed(right))
        left, right = self.kept(left), self.kept(right)
        if isinstance(right, int) and right > 0 and right.bit_count() == 1:
            return w.apply(w.Kind.SHIFT_RIGHT, left, right.bit_length() - 1), left & right - 1
        quotient = self.local(w.apply(w.Kind.DIVIDE, left, right))
        rest = self.local(left - quotient * right)
        rounded_up = w.unequal(rest, 0) & w.less(rest ^ right, 0)
        return quotient - rounded_up, rest + right * rounded_up
