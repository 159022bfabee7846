"""All that is fixed about a piece, place, value or player."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from attrs import evolve

from rulesrun.presentation.ink import Ink, ink
from rulesrun.presentation.look import DRAWN, SPOKEN, Form, Look
from rulesrun.presentation.sentences import prose
from rulesrun.presentation.table import Fact, Figure, Thing
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Attribute, Domain
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.pieces import PieceType


def described(look: Look, name: str, form: Form = DRAWN, board: Domain | None = None) -> Thing:
    """A place is told from a piece of its name, and a numbered one from a number, by its `board`."""
    key = (name, form, board)
    if key not in look.described:
        look.described[key] = _described(look, name, form, board)
    return look.described[key]


def pawn_of(look: Look, seat: int, form: Form) -> Thing:
    return evolve(described(look, f"p{seat + 1}", form), is_token=True)


def _described(look: Look, name: str, form: Form, board: Domain | None) -> Thing:
    declared, value = (board, look.position_on(board, name)) if board else look.members[name]
    label, attributes = look.thing(name), look.attributes_of(declared, value)
    index = declared.face_of(value) if isinstance(declared, PieceType) else value
    players = t.Named(look.game.program.players)
    owners = [each for type, each in attributes if t.definite(type) == players]
    return Thing(
        name,
        declared.name,
        label,
        look.thing(name, form),
        colour=label.runs[0][1].rpartition(" ")[2] if label else "",
        emoji=_picture(look, name, "emoji"),
        image=_picture(look, name, "image"),
        doc=prose(_doc(look, declared, index)),
        facts=tuple(_facts(look, declared, index, form)),
        figure=next(filter(None, (_figure(*each) for each in attributes)), None),
        owner=value if declared is players.domain else next(iter(owners), None),
        is_token=look.is_token(declared),
        noun=look.heading("board", declared.name),
    )


def _doc(look: Look, declared: Domain | PieceType, index: int) -> str:
    if isinstance(declared, PieceType):
        return declared.faces[index].doc
    things = look.game.checked.index.things.get(declared.names[index], [])
    return next((each.doc for each in things if each.doc), "")


def _picture(look: Look, name: str, property: str, depth: int = 3) -> str:
    """Its own, or its type's, or that of the first attribute that has one."""
    if name not in look.members or not depth:
        return ""
    if template := look.template(name, (property,)):
        values = [look.members[name][1], *(each for _, each in look.attributes(name))]
        return look.fill(template, dict(zip(template.given, values, strict=False)), ()).text
    named = (t.plain(type, value) for type, value in look.attributes(name))
    inherited = (_picture(look, each, property, depth - 1) for each in named if isinstance(each, str))
    return next(filter(None, inherited), "")


def _figure(type: t.Type, cells: Any) -> Figure | None:
    board = t.grid_of(type)
    return Figure(tuple(map(board.coordinates, cells)), board.is_hex) if board and cells else None


def _facts(look: Look, declared: Domain | PieceType, index: int, form: Form) -> Iterator[Fact]:
    if declared not in look.unspoken:
        look.unspoken[declared] = [each for each in declared.attributes.values() if _is_unspoken(look, declared, each)]
    for attribute in look.unspoken[declared]:
        yield Fact(attribute.name, heading_of(look, attribute.name), fact_of(look, attribute, index, form))


def heading_of(look: Look, attribute: str) -> Ink:
    return ink(look.words.word(attribute).replace("_", " "))


def fact_of(look: Look, attribute: Attribute, index: int, form: Form = SPOKEN, separator: str = " ") -> Ink:
    """Empty where it is none."""
    value = attribute.values[index]
    return Ink() if value is None else look.value(attribute.type, value, form, separator)


def _is_unspoken(look: Look, declared: Domain | PieceType, attribute: Attribute) -> bool:
    """Whether neither the names of a type's things, nor their picture or position, give this attribute away."""
    if t.grid_of(attribute.type) or (isinstance(declared, Domain) and attribute.name in ("column", "row")):
        return False
    if isinstance(declared, Domain):
        names = declared.names
    else:
        names = [face.name for face in declared.faces]
        label = look.display.get("piece", declared.name, "label")
        parts = [part for phrase in label.phrases for part in phrase.parts] if label else []
        if any(var.name == attribute.name for part in parts if isinstance(part, Expr) for var in part.free):
            return False
    return not all(
        _spells(name, t.plain(attribute.type, value)) for name, value in zip(names, attribute.values, strict=True)
    )


def _spells(name: str, value: object) -> bool:
    if isinstance(value, str):
        return value in name
    return type(value) is int and str(value) in re.findall(r"\d+", name)
