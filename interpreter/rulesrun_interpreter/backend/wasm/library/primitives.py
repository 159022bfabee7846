"""What the subset has beside Python's own syntax. The bodies here are never run: `subset` knows each by name."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar, cast, overload

from attrs import frozen

from rulesrun_dsl.model.program import Program
from rulesrun_interpreter.backend.wasm.faults import Fault as Fault
from rulesrun_interpreter.backend.wasm.forms import NONE as NONE
from rulesrun_interpreter.backend.wasm.forms import Forms
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.runtime.layout import Layout

_Function = TypeVar("_Function", bound=Callable[..., object])
_Struct = TypeVar("_Struct", bound="Struct")

# A parameter whose value is known when the call is compiled. The function is compiled once for each value.
Known: TypeAlias = int
Row: TypeAlias = "Sequence[int | float | Row | None]"


class Pointer:
    """Casts to and from `int` cost nothing."""

    def __init__(self, word: int) -> None:
        raise NotImplementedError

    def __int__(self) -> int:
        raise NotImplementedError


class Struct(Pointer):
    """The address of a word for each annotated field, in their order."""


class Words(Pointer):
    """An address, with a length in its high half. Indexes are not checked, and a slice is a view."""

    def __len__(self) -> int:
        raise NotImplementedError

    def __iter__(self) -> Iterator[int]:
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> Words: ...
    def __getitem__(self, index: int | slice) -> int | Words:
        raise NotImplementedError

    def __setitem__(self, index: int, value: int) -> None:
        raise NotImplementedError


class Facts(Protocol):
    @property
    def unit(self) -> Unit: ...
    @property
    def layout(self) -> Layout: ...
    @property
    def program(self) -> Program: ...
    @property
    def forms(self) -> Forms: ...
    @property
    def extra(self) -> Any: ...


@frozen(eq=False)
class Constant:
    work_out: Callable[[Facts], int]
    type: type = int


@frozen(eq=False)
class Table:
    work_out: Callable[[Facts], Row]


@frozen(eq=False)
class Buffer:
    size: Callable[[Facts], int]


@frozen(eq=False)
class Static:
    type: type


def constant(work_out: Callable[[Facts], int]) -> int:
    return cast(int, Constant(work_out))


def table(work_out: Callable[[Facts], Row]) -> Words:
    """Words that never change. A sequence among them becomes a handle, and None becomes NONE."""
    return cast(Words, Table(work_out))


def buffer(size: Callable[[Facts], int]) -> Words:
    """Words that start as zero. They take no room until they are touched."""
    return cast(Words, Buffer(size))


def static(type: type[_Struct]) -> _Struct:
    """One of a struct, which starts as zero."""
    return cast(_Struct, Static(type))


INLINED: set[object] = set()
GENERATED: set[object] = set()


def inline(function: _Function) -> _Function:
    INLINED.add(function)
    return function


def generated(function: _Function) -> _Function:
    """Its body is written for each game, by `generator.interface`."""
    GENERATED.add(function)
    return function


def shift_right(word: int, by: int) -> int:
    """Without the sign."""
    raise NotImplementedError


def lowest_bit(word: int) -> int:
    """Its position, or 64."""
    raise NotImplementedError


def leading_zeros(word: int) -> int:
    raise NotImplementedError


def bit_count(word: int) -> int:
    raise NotImplementedError


def quotient(word: int, by: int) -> int:
    """Without signs, and so quicker than `//`."""
    raise NotImplementedError


def remainder(word: int, by: int) -> int:
    """Without signs, and so quicker than `%`."""
    raise NotImplementedError


def short_remainder(word: int, by: int) -> int:
    """Of the low halves, which is quicker still."""
    raise NotImplementedError


def sqrt(value: float) -> float:
    raise NotImplementedError


def as_float(word: int) -> float:
    """The same bits."""
    raise NotImplementedError


def as_word(value: float) -> int:
    """The same bits."""
    raise NotImplementedError


def address(pointer: Pointer) -> int:
    raise NotImplementedError


def words_at(start: int, length: int) -> Words:
    raise NotImplementedError


def size_of(struct: type[Struct]) -> int:
    """In words."""
    raise NotImplementedError


def copy(target: Words, source: Words) -> None:
    """All of the source, which may overlap. A loop is quicker for a few words."""
    raise NotImplementedError


def clear(target: Words) -> None:
    raise NotImplementedError
