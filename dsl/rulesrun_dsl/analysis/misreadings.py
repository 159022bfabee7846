"""Warn of values that mean something else than they seem to say."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import Factory, define

from rulesrun_dsl import syntax as s
from rulesrun_dsl.analysis.changed_states import zones_with_changed
from rulesrun_dsl.diagnostics import Diagnostic, warning
from rulesrun_dsl.merging.variants import Rules
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.calls import reached
from rulesrun_dsl.model.index import Occurrence
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.values import as_int


def misread_values(occurrences: Iterable[Occurrence], rules: Rules, program: Program) -> list[Diagnostic]:
    """The parts of an expression occur before it does. A line of a term gets one warning, however often it is used."""
    reader = _Reader(rules, program)
    found: dict[object, Diagnostic] = {}
    for occurrence in occurrences:
        reader.latest[id(occurrence.node)] = occurrence
        for each in reader.warnings(occurrence.node):
            found.setdefault((each.span, each.title), each)
    return list(found.values())


@define
class _Reader:
    rules: Rules
    program: Program
    latest: dict[int, Occurrence] = Factory(dict)
    _changed_in: dict[tuple[PieceType, int], set[str]] = Factory(dict)

    def warnings(self, node: s.Node) -> Iterator[Diagnostic]:
        match node:
            case s.Call(s.Name("count"), (items,)) if "count" not in self.rules.terms:
                yield from self._as_one_bag(items, "`count` counts the bags, and not their pieces")
            case s.Call(s.Name("any"), (items,)) if "any" not in self.rules.terms:
                yield from self._as_one_bag(items, "`any` asks for a bag, even an empty one")
            case s.Binary(left, "-", right) if self._is_one_lot(right):
                yield from self._as_one_bag(left, "`-` takes out a whole bag that is equal, or else nothing")
            case s.Binary(left, "in" | "not in", right):
                if isinstance(self._type(left), t.Piece):
                    yield from self._as_one_bag(right, "`in` looks for a bag of just that piece")
                yield from self._in_any_state(left, right)
                yield from self._in_any_state(right, left)
            case s.Binary(left, "within" | "reduced by" | "==" | "!=", right):
                yield from self._in_any_state(left, right)
                yield from self._in_any_state(right, left)
            case s.Binary(times, "of", s.Binary(_, "+" | "-") as both):
                yield from _times_both(node, times, both)

    def _type(self, node: s.Node) -> t.Type | None:
        return t.definite(found.type) if (found := self.latest.get(id(node))) else None

    def _is_one_lot(self, node: s.Node) -> bool:
        """Whether it reads as some pieces, and not as a list of bags."""
        type = self._type(node)
        return not isinstance(type, t.List) or not isinstance(type.item, t.Bag) or type.gathered

    def _as_one_bag(self, node: s.Node, what_happens: str) -> Iterator[Diagnostic]:
        if isinstance(type := self._type(node), t.List) and type.gathered:
            text = node.span.text if isinstance(node, s.Name | s.Call) else "..."
            yield warning(
                f"this is a list of bags, so {what_happens}",
                node.span,
                f"for one bag of them all, write `sum({text})`",
                notes=[f"If the list is meant, write `[part for part in {text}]`."],
            )

    def _in_any_state(self, sought: s.Node, among: s.Node) -> Iterator[Diagnostic]:
        """`count` takes a face that is named alone to mean any state, and the comparisons do not."""
        for name, type, face in self._faces_named_alone(sought):
            if (type, face) not in self._changed_in:
                self._changed_in[type, face] = zones_with_changed(self.program, type, face)
            if zones := sorted(self._changed_in[type, face] & self._names_in(among)):
                zone = among.span.text if isinstance(among, s.Name | s.Field) else "ZONE"
                exact = type.family.names[type.piece(face)]
                yield warning(
                    f"here `{name.span.text}` means only `{exact}`, and its state can change in `{zones[0]}`",
                    name.span,
                    f"for any state, write `count({zone}, {type.faces[face].name}) > 0`",
                    notes=[f"If only that state is meant, write `{exact}`."],
                )

    def _faces_named_alone(self, node: s.Node) -> Iterator[tuple[s.Node, PieceType, int]]:
        match node:
            case s.ListOf(items):
                for item in items:
                    yield from self._faces_named_alone(item)
            case s.Binary(_, "of", pieces):
                yield from self._faces_named_alone(pieces)
            case s.Name(text) | s.Field(_, s.Name(text)):
                found = self.latest.get(id(node))
                if found and found.constant and isinstance(found.type, t.Piece) and found.type.family.has_state:
                    piece = as_int(found.constant.value)
                    type = found.type.family.type_of[piece]
                    if type.changing and type.faces[type.face_of(piece)].name == text:
                        yield node, type, type.face_of(piece)

    def _names_in(self, node: s.Node) -> set[str]:
        """With those in the terms that it uses."""

        def names(top: s.Node) -> list[str]:
            return [each.text for each in s.descendants(top) if isinstance(each, s.Name)]

        terms = self.rules.terms
        return set(reached(names(node), lambda name: names(terms[name]) if name in terms else ()))


def _times_both(node: s.Node, times: s.Node, both: s.Binary) -> Iterator[Diagnostic]:
    """`2 of gold + tin` is `2 of (gold + tin)`."""
    is_bracketed = node.span.end > both.span.end
    if not is_bracketed and times != s.Number(1):
        many, first, second = (each.span.text for each in (times, both.left, both.right))
        yield warning(
            f"this is {many} of all of `{both.span.text}`",
            node.span,
            f"for {many} of the first alone, write `({many} of {first}) {both.operator} {second}`",
            notes=[f"If all of it is meant, write `{many} of ({both.span.text})`."],
        )
