"""How values and states lie in memory, and the way between that and Python's values.

Every value is one word. A list is a handle of words that never change, and a record is the address of its fields.
A bag is its one word if its family needs no more, and else the address of its words.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.meanings.shelves import Shelf
from rulesrun_dsl.model.pieces import Family
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.model.values import Value, as_int, as_items
from rulesrun_interpreter.backend.wasm.faults import Fault
from rulesrun_interpreter.backend.wasm.words import BYTES, LOW_HALF, signed
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.runtime.layout import Layout, Slots

# No value but a number is below 0, and a number that comes to be this one is left to Python, as an overflow is.
# Its low half is 0, so that it does no harm as an index in what is worked out and not needed.
NONE = -0x7A3C_59E1_0000_0000
# Given words, it finds them a place and gives their handle; and the other way about.
Put = Callable[[Sequence[int]], int]
Get = Callable[[int], Sequence[int]]


class Packing:
    """A family's bags: the fields that Python has, with none across two words."""

    def __init__(self, family: Family) -> None:
        self.family, self.width, self.capacity = family, family.width, family.capacity
        self.per_word = min(64 // self.width, max(1, len(family.names)))
        self.words = max(1, -(-len(family.names) // self.per_word))
        self.ones = sum(1 << self.width * at for at in range(self.per_word))
        self.guards = self.ones << self.width - 1

    def split(self, bag: int) -> list[int]:
        bits, fields = self.width * self.per_word, self.guards - self.ones
        return [bag >> bits * at & fields for at in range(self.words)]

    def joined(self, words: Sequence[int]) -> int:
        return sum(word << self.width * self.per_word * at for at, word in enumerate(words))


class Field(NamedTuple):
    """Where a value lies in a word. If it may be none, that is 0, and the others start from 1."""

    shift: int
    bits: int
    low: int
    may_be_none: bool


class Cases:
    """A `OneOf`: the number of its case in the low bits, and above that its fields, or else their address."""

    def __init__(self, type: t.OneOf) -> None:
        self.bits = max(0, len(type.cases) - 1).bit_length()
        self.fields = [self._packed(case) for case in type.cases]
        self.all_packed = None not in self.fields

    def _packed(self, case: t.Record) -> list[Field] | None:
        fields, shift = [], self.bits
        for type in case.fields:
            if (ends := bounds(t.definite(type))) is None:
                return None
            may_be_none = isinstance(type, t.Maybe)
            fields.append(Field(shift, (ends[1] - ends[0] + may_be_none).bit_length(), ends[0], may_be_none))
            shift += fields[-1].bits
        return fields if shift < 63 else None


def bounds(type: t.Type) -> tuple[int, int] | None:
    """The least and greatest word of a type that is no more than a whole number."""
    match type:
        case t.Number(low, high):
            return low, high
        case t.Named(domain):
            return 0, max(0, len(domain.names) - 1)
        case t.Piece():
            return 0, max(0, len(type.family.names) - 1)
    return (0, 1) if type is t.TRUTH else None


class Forms:
    """The live state is a word for each of the layout's slots, and then the bags of zones that need several."""

    def __init__(self, unit: Unit, layout: Layout, reserve: Callable[[int], int]) -> None:
        self._unit, self._layout = unit, layout
        self._packings: dict[Family, Packing] = {}
        self._cases: dict[int, tuple[t.OneOf, Cases]] = {}
        self.state = reserve(len(layout.initial))
        self.state_words = len(layout.initial)
        self.bags: dict[Zone, int] = {}
        for zone in unit.program.zones:
            if zone.is_bag and (words := self.packing(zone.family).words) > 1:
                self.bags[zone] = reserve(zone.count * words)
                self.state_words += zone.count * words

    def packing(self, family: Family) -> Packing:
        if family not in self._packings:
            self._packings[family] = Packing(family)
        return self._packings[family]

    def cases(self, type: t.OneOf) -> Cases:
        if id(type) not in self._cases:
            self._cases[id(type)] = type, Cases(type)
        return self._cases[id(type)][1]

    @cached_property
    def _frame(self) -> t.Record:
        return t.Record(tuple(each.type for each in self._unit.inner_frames))

    def shape(self, type: t.Type) -> t.Type:
        """The type that says how a value of this one is kept, if it is not none."""
        type = t.definite(type)
        if isinstance(type, t.Stack):
            return t.Record((type.item, type))
        if type is t.FRAME:
            return self._frame
        # The words of its bags, one after another.
        return t.List(t.NUMBER) if type is t.SHELF else type

    def is_plain(self, type: t.Type) -> bool:
        """Whether its word is all there is to a value."""
        match type := self.shape(type):
            case t.Bag():
                return self.packing(type.family).words == 1
            case t.OneOf():
                return self.cases(type).all_packed
        return not isinstance(type, t.List | t.Record)

    def encode(self, type: t.Type, value: Value, put: Put) -> int:
        """Raises Fault for a number that a word cannot stand for."""
        if value is None:
            return NONE
        if isinstance(value, Shelf):
            return put([word for bag in value.bags for word in self.packing(value.family).split(bag)])
        match type := self.shape(type):
            case t.Bag():
                words = self.packing(type.family).split(as_int(value))
                return words[0] if len(words) == 1 else put(words) & LOW_HALF
            case t.List(t.METER):
                return 0
            case t.List(item):
                return put([self.encode(item, each, put) for each in as_items(value)])
            case t.Record(fields):
                return put([self.encode(*each, put) for each in zip(fields, as_items(value), strict=True)]) & LOW_HALF
            case t.OneOf():
                return self._encoded_case(type, as_int(as_items(value)[0]), as_items(value)[1:], put)
        word = signed(as_int(value))
        if type is not t.GENERATOR and (word != value or word == NONE):
            raise Fault
        return word

    def _encoded_case(self, type: t.OneOf, case: int, values: tuple[Value, ...], put: Put) -> int:
        cases = self.cases(type)
        if (fields := cases.fields[case]) is None:
            return case | self.encode(type.cases[case], values, put) << cases.bits
        return case + sum(
            as_int(value) - field.low + field.may_be_none << field.shift
            for field, value in zip(fields, values, strict=True)
            if value is not None
        )

    def decode(self, type: t.Type, word: int, get: Get) -> Value:
        if type is t.GENERATOR:
            return word % 2**64
        if word == NONE:
            return None
        match type := self.shape(type):
            case t.Bag():
                packing = self.packing(type.family)
                return packing.joined([word] if packing.words == 1 else get(word | packing.words << 32))
            case t.List(item):
                return tuple(self.decode(item, each, get) for each in get(word))
            case t.Record(fields):
                return tuple(
                    self.decode(*each, get) for each in zip(fields, get(word | len(fields) << 32), strict=True)
                )
            case t.OneOf():
                return self._decoded_case(type, word, get)
        return bool(word) if type is t.TRUTH else word

    def _decoded_case(self, type: t.OneOf, word: int, get: Get) -> Value:
        cases = self.cases(type)
        case = word % (1 << cases.bits)
        if (fields := cases.fields[case]) is None:
            return (case, *as_items(self.decode(type.cases[case], word >> cases.bits, get)))
        values: list[Value] = [case]
        for field, field_type in zip(fields, type.cases[case].fields, strict=True):
            stored = (word >> field.shift) % (1 << field.bits) - field.may_be_none
            values.append(None if stored < 0 else self.decode(field_type, stored + field.low, get))
        return tuple(values)

    def encode_state(self, slots: Slots, put: Put) -> list[int]:
        words = [0] * self.state_words
        for slot, (store, index) in enumerate(self._layout.owner):
            if isinstance(store, Zone) and store in self.bags:
                bag = self.packing(store.family).split(slots[slot])
                words[slot] = self.bags[store] + index * len(bag) * BYTES
                start = (words[slot] - self.state) // BYTES
                words[start : start + len(bag)] = bag
            else:
                words[slot] = self.encode(store.type, slots[slot], put)
        return words

    def decode_state(self, get: Get) -> Slots:
        words = get(self.state | len(self._layout.owner) << 32)
        return [self.decode(store.type, word, get) for (store, _), word in zip(self._layout.owner, words, strict=True)]
