"""What the checker learnt of the text: what each name means, and the type and value of each expression."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from attrs import frozen

from rulesrun_dsl import syntax as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.expressions import Const
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.program import Option
from rulesrun_dsl.model.stores import Store
from rulesrun_dsl.model.values import Items
from rulesrun_dsl.source import Span
from rulesrun_dsl.syntax.binding import uses_of_locals

# Where the terms and steps that lead to an expression are used, the outermost first.
Calls = tuple[Span, ...]


@frozen
class Reference:
    """One use of a name."""

    span: Span
    name: str
    category: str
    declared: Span
    type: t.Type | None
    doc: str


@frozen
class Thing:
    """A face, place or other named value."""

    value: Const
    category: str
    span: Span
    doc: str = ""


class Maker(NamedTuple):
    """What builds the pieces of an `of each`: the types of its attributes, and the face for each set of values."""

    piece_type: PieceType
    types: tuple[t.Type, ...]
    faces: Mapping[Items, int]


class Occurrence(NamedTuple):
    """An expression as it was checked. One inside a term or step occurs once for each use of that."""

    node: s.Node
    calls: Calls
    type: t.Type
    constant: Const | None


@frozen(eq=False, repr=False)
class Index:
    """Rules with mistakes have one too, of all that could be checked."""

    players: Domain
    options: Mapping[str, Option]
    types: Mapping[str, Domain | PieceType]
    stores: Mapping[str, Store]
    things: Mapping[str, Sequence[Thing]]
    makers: Mapping[str, Maker]
    references: tuple[Reference, ...]
    occurrences: tuple[Occurrence, ...]
    files: tuple[s.File, ...]

    @property
    def player(self) -> t.Named:
        return t.Named(self.players)

    def reference_at(self, span: Span) -> Reference | None:
        return self._references.get(span)

    def type_of(self, node: s.Node) -> t.Type | None:
        """As it was last checked. None for an expression that never was, as in a term that nothing uses."""
        found = self._occurrences.get((node.span, type(node)))
        return found[-1].type if found else None

    def constant_of(self, node: s.Node, calls: Calls = ()) -> Const | None:
        """The value, if it is known before the game starts, and is the same wherever `calls` lead to the node."""
        found = self._occurrences.get((node.span, type(node)), ())
        constants = [each.constant for each in found if each.calls[len(each.calls) - len(calls) :] == calls]
        first = constants[0] if constants else None
        return first if first and all(each and each.value == first.value for each in constants) else None

    @cached_property
    def locals(self) -> tuple[Reference, ...]:
        """By syntax alone, for lines that the checker may never come to: terms, steps, `display` and `expect`."""
        return tuple(
            Reference(use.span, use.text, "local", binder.span, None, "")
            for file in self.files
            for top in file.body
            for node in s.descendants(top)
            if isinstance(node, s.Term | s.Step | s.Display | s.Expect)
            for use, binder in uses_of_locals(node)
        )

    @cached_property
    def _references(self) -> dict[Span, Reference]:
        return {each.span: each for each in self.references}

    @cached_property
    def _occurrences(self) -> dict[tuple[Span, type], list[Occurrence]]:
        found = defaultdict(list)
        for each in self.occurrences:
            found[each.node.span, type(each.node)].append(each)
        return dict(found)
