"""`a(b)` and `can a`: terms, built-ins, pieces made from their attributes, and actions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins import BUILTINS
from rulesrun_dsl.checker.declarations.types import things_called
from rulesrun_dsl.checker.expressions.names import unknown_name, use_term
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.english import counted, listed
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import truth_of
from rulesrun_dsl.model.builders.conversions import mismatch
from rulesrun_dsl.model.expressions import NO, Can, Expr, Lookup, MakePiece, const
from rulesrun_dsl.model.folding import folded
from rulesrun_dsl.model.operations import Op
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.values import Items, as_int


def check_call(scope: Scope, node: s.Call, want: t.Type | None) -> Expr:
    context, name, arguments = scope.context, node.name, node.arguments
    for argument in arguments:
        if isinstance(argument, s.NamedArgument):
            raise mistake("values are given here in order, without names", argument.span, "to compare, write `==`")
    if name.text in context.rules.terms:
        return use_term(scope, name, arguments, node.span)
    faces = [thing for thing in things_called(context, name) if thing.category == "face"]
    if name.text in context.symbols.makers:
        piece_type, types, made = context.symbols.makers[name.text]
        context.symbols.refer(name, "type", piece_type.span, t.Piece((piece_type,)), piece_type.doc)
        return _piece(scope, node, piece_type, types, made)
    if faces and isinstance(type := faces[0].value.type, t.Piece) and type.types[0].changing:
        context.symbols.refer(name, "face", faces[0].span, type, faces[0].doc)
        return _piece(scope, node, type.types[0], [], {(): type.types[0].face_of(as_int(faces[0].value.value))})
    if builtin := BUILTINS.get(name.text):
        if not builtin.takes(len(arguments)):
            forms = listed(f"`{form}`" for form in builtin.forms)
            raise mistake(
                f"`{name.text}` cannot be given {counted(len(arguments), 'value')}", node.span, f"write {forms}"
            )
        context.symbols.refer(name, "built-in", node.span, doc=builtin.doc)
        return builtin.check(scope, node.span, *arguments)
    if faces or name.text in {*scope.locals, *context.rules.options, *context.rules.components}:
        raise mistake(f"`{name.text}` takes no values in brackets", name.span)
    raise unknown_name(scope, name, "term")


def _piece(
    scope: Scope, node: s.Call, piece_type: PieceType, types: Sequence[t.Type], faces: Mapping[Items, int]
) -> Expr:
    """A piece from its attributes and then, if they are given, the parts of its state."""
    parts = piece_type.changing if len(node.arguments) > len(types) else ()
    wanted = [*types, *(part.type for part in parts)]
    if len(node.arguments) != len(wanted):
        takes = listed(map(t.describe, wanted), "and")
        raise mistake(f"`{node.name.text}` takes {takes}, and is given {len(node.arguments)}", node.span)
    values = [scope.typed(argument, type) for argument, type in zip(node.arguments, wanted, strict=True)]
    table = {
        (*key, *state): piece_type.piece(face, state or None)
        for key, face in faces.items()
        for state in product(*(part.values for part in parts))
    }
    result = t.Piece((piece_type,))
    possible = t.values_of(values[0].type) if len(values) == 1 and isinstance(values[0].type, t.Named) else None
    if possible and all((value,) in table for value in possible):
        return folded(Lookup(tuple(table[value,] for value in possible), values[0], result, node.span))
    piece = folded(MakePiece(table, tuple(values), result, node.span))
    return scope.known(piece, node.span) if all(value.is_const for value in values) else piece


def check_can(scope: Scope, node: s.Can, want: t.Type | None) -> Expr:
    player = scope.typed(node.player, scope.context.player) if node.player else scope.player(node.span)
    any_can: Expr = NO
    for name in actions_called(scope.context, node.name):
        any_can = truth_of(Op.OR, any_can, Can(name, player, t.TRUTH, node.span), node.span)
    return any_can


def actions_called(context: Context, name: s.Name) -> list[str]:
    """One action, or each action of a group."""
    actions = context.rules.actions
    if name.text in actions:
        context.symbols.refer(name, "action", actions[name.text].name.span, doc=actions[name.text].doc)
        return [name.text]
    if name.text not in context.rules.groups:
        raise context.reporter.unknown("action", name, [*actions, *context.rules.groups])
    members = [key for key, action in actions.items() if action.group == name.text]
    if members:
        context.symbols.refer(
            name, "group", actions[members[0]].name.span, doc=f"The actions {listed(members, 'and')}."
        )
    return members


def check_walk(scope: Scope, node: s.Walk, want: t.Type | None) -> Expr:
    raise mismatch(const(t.Simple("a search for `reachable`"), None), "a value", node.span)
