"""Declare a piece type: its faces, how many there are of each, and its states."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.types import type_of
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import stored
from rulesrun_dsl.model.expressions import const
from rulesrun_dsl.model.index import Maker, Thing
from rulesrun_dsl.model.pieces import Changing, Face, PieceType, maker_name
from rulesrun_dsl.model.values import Items, Value
from rulesrun_dsl.source import Span


def declare_piece(context: Context, node: s.Piece) -> PieceType:
    scope, name = Scope(context, Region.PIECE), node.name.text
    changing = tuple(_changing(scope, attribute) for attribute in node.attributes or () if attribute.changing)
    listed_by = [attribute for attribute in node.attributes or () if not attribute.changing and not attribute.default]
    faces: list[Face] = []
    made: dict[Items, int] = {}
    types: list[t.Type] = []
    for row in context.rules.rows[name].values():
        if isinstance(row, s.Face):
            faces.append(Face(row.name.text, _copies(scope, row.copies), row.name.span, row.doc))
        elif isinstance(row, s.EveryFace):
            types = [type_of(scope, attribute.type) for attribute in listed_by]
            for values, face in _every_face(scope, node, row, listed_by, types):
                made[values] = len(faces)
                faces.append(face)
    if not faces:
        if any(isinstance(row, s.Broken) for row in node.body):
            raise already_reported()
        raise mistake(f"`{name}` has no faces left", node.name.span, "remove the piece as a whole")
    family = context.symbols.families[name]
    piece_type = PieceType(name, family, len(family.names), tuple(faces), changing, span=node.name.span, doc=node.doc)
    _within_limits(context, piece_type, node)
    _enter(context, piece_type)
    if made:
        context.symbols.makers[maker_name(name)] = Maker(piece_type, tuple(types), made)
    return piece_type


def _listable(type: t.Type, attribute: s.Attribute) -> Sequence[Value]:
    values = t.values_of(type)
    if values is None:
        hint = "give it a range such as `1..6`, or a kind"
        raise mistake(
            f"`{attribute.name.text}` has too many values for the limit of {limits.PIECES:,} faces and states",
            attribute.span,
            hint,
        )
    if isinstance(type, t.Piece):
        return [each.piece(face) for each in type.types for face in range(len(each.faces))]
    return values


def _changing(scope: Scope, attribute: s.Attribute) -> Changing:
    type = type_of(scope, attribute.type)
    if isinstance(held := t.definite(type), t.Piece) and held.types[0].changing:
        raise mistake("a piece's state cannot be a piece that has a state itself", attribute.span)
    values = tuple(_listable(type, attribute))
    start = values[0]
    if attribute.default:
        start = scope.known(stored(scope.value(attribute.default, type), type), attribute.default.span).value
    if start not in values:
        raise mistake(f"`{attribute.name.text}` cannot start as this", attribute.span)
    return Changing(attribute.name.text, type, values, start)


def _copies(scope: Scope, node: s.Node) -> int:
    copies = scope.whole_number(node)
    if copies < 0:
        raise mistake(f"this is {copies} pieces, and there cannot be fewer than 0", node.span)
    return copies


def _every_face(
    scope: Scope, node: s.Piece, row: s.EveryFace, attributes: list[s.Attribute], types: list[t.Type]
) -> Iterator[tuple[Items, Face]]:
    if not attributes:
        hint = "name the face, as in `5 of coin`"
        raise mistake("`of each` needs an attribute with no default, to make a face for each value", row.span, hint)
    choices = [_listable(type, attribute) for type, attribute in zip(types, attributes, strict=True)]
    if prod(map(len, choices)) > limits.PIECES:
        raise mistake(f"this makes more faces than the limit of {limits.PIECES:,}", row.span)
    for values in product(*choices):
        inner = scope
        for attribute, type, value in zip(attributes, types, values, strict=True):
            inner = inner.binding(attribute.name, const(type, value))
        name = f"{maker_name(node.name.text)}({','.join(map(t.spell, types, values))})"
        if row.pattern:
            name = "".join(part if isinstance(part, str) else _spelt(inner, part) for part in row.pattern.parts)
            if not re.fullmatch(r"[^\s,()]+", name) or name.isdigit():
                raise mistake(f"`{name}` could not be typed in a move", row.pattern.span, "make it one word")
        yield values, Face(_not_too_long(name, row.span), _copies(inner, row.copies), row.span, row.doc)


def _spelt(scope: Scope, node: s.Node) -> str:
    value = scope.constant(node)
    return t.spell(value.type, value.value)


def _within_limits(context: Context, new: PieceType, node: s.Piece) -> None:
    totals = context.quota.totals + Counter(
        pieces=sum(face.copies for face in new.faces), faces=len(new.faces) * new.states
    )
    if (pieces := totals["pieces"]) > limits.PIECES:
        raise mistake(f"this makes {pieces:,} pieces, past the limit of {limits.PIECES:,}", node.name.span)
    if (faces := totals["faces"]) > limits.PIECES:
        many = f"{faces:,}" if faces <= limits.LARGEST_NUMBER else "too many"
        raise mistake(f"this makes {many} faces and states, past the limit of {limits.PIECES:,}", node.name.span)
    context.quota.totals, names = totals, set()
    for face in new.faces:
        if face.name in names or any(thing.category == "face" for thing in context.symbols.things.get(face.name, ())):
            raise mistake(f"two faces are called `{face.name}`", face.span)
        names.add(face.name)


def _enter(context: Context, piece_type: PieceType) -> None:
    family = piece_type.family
    family.types.append(piece_type)
    for piece in piece_type.pieces:
        name = piece_type.faces[piece_type.face_of(piece)].name
        if piece_type.changing:
            state = ",".join(map(t.spell, (part.type for part in piece_type.changing), piece_type.state_of(piece)))
            name = f"{name[:-1]},{state})" if name.endswith(")") else f"{name}({state})"
        family.names.append(_not_too_long(name, piece_type.span))
        family.type_of.append(piece_type)
    for index, face in enumerate(piece_type.faces):
        value = const(t.Piece((piece_type,)), piece_type.piece(index))
        context.symbols.things.setdefault(face.name, []).append(Thing(value, "face", face.span, face.doc))


def _not_too_long(name: str, span: Span) -> str:
    if len(name) > limits.NAME:
        raise mistake(f"this makes a name, `{name[:30]}…`, longer than the limit of {limits.NAME} characters", span)
    return name
