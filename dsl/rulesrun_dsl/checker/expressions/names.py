"""What a name means: a local, an option, a term, a zone, a type, or one of the game's things."""

from __future__ import annotations

from functools import partial

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins import BUILTINS
from rulesrun_dsl.checker.chosen_zones import keep_choice
from rulesrun_dsl.checker.declarations import options
from rulesrun_dsl.checker.declarations.types import may_be_undeclared_thing, named_type, store_called, things_called
from rulesrun_dsl.checker.expressions.recursive_terms import invoked
from rulesrun_dsl.checker.expressions.term_changes import with_changes
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import Label, RulesError, mistake
from rulesrun_dsl.english import listed
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.locals import pinned, shared, under
from rulesrun_dsl.model.builders.seating import every, next_in_order, next_to_play, round_the_table
from rulesrun_dsl.model.builders.stores import read
from rulesrun_dsl.model.expressions import CHANCE, Expr, Local, ZoneRead, const
from rulesrun_dsl.model.index import Thing
from rulesrun_dsl.model.statements import Let
from rulesrun_dsl.model.stores import BOX, growth_of
from rulesrun_dsl.source import Span

SPECIAL_NAMES = {
    "me": "The player whose turn or action it is.",
    "others": "The other players, in seat order from the one after `me`.",
    "next_player": "Who takes the next turn, as things stand, even if they are to miss it.",
    "next_to_play": "Who plays next, as things stand, passing over those who are to miss a turn.",
    BOX: "The hidden zone where every piece starts. Its count of each piece type is public.",
}


def name_value(scope: Scope, name: s.Name, want: t.Type | None) -> Expr:
    context, rules, text = scope.context, scope.context.rules, name.text
    if text in scope.locals:
        value = scope.locals[text]
        if value is None:
            raise already_reported()
        if text.isidentifier():
            context.symbols.refer(name, "local", value.span, value.type)
        return value.at(name.span)
    if text == "me":
        return scope.player(name.span)
    if text in rules.options:
        option = options.option(context, name)
        context.symbols.refer(name, "option", option.span, option.type, option.doc)
        return const(option.type, option.value)
    if text in rules.terms:
        return use_term(scope, name, None, name.span)
    declared = rules.components.get(text)
    if isinstance(declared, s.Piece | s.Board) or text == context.symbols.players.name:
        type = named_type(context, name)
        growth = growth_of(t.of_declared(type))
        return read(growth.in_play, span=name.span) if growth else every(type)
    things = things_called(context, name)
    fitting = [thing for thing in things if want and _fits(thing, want)]
    if isinstance(declared, s.Zone | s.Variable) and not declared.owners and not fitting:
        return read(store_called(context, name), span=name.span)
    if things:
        return _one_of(context, name, fitting or things)
    return _special(scope, name, want)


def _fits(thing: Thing, want: t.Type) -> bool:
    wanted = t.pieces_in(want) or t.definite(want.item if isinstance(want, t.List) else want)
    return t.join(thing.value.type, wanted) is not None


def _one_of(context: Context, name: s.Name, things: list[Thing]) -> Expr:
    if len(things) > 1:
        spellings = [f"`{t.bare_name(thing.value.type)}.{name.text}`" for thing in things]
        raise mistake(f"more than one thing is called `{name.text}`", name.span, f"write {listed(spellings)}")
    context.symbols.refer(name, things[0].category, things[0].span, things[0].value.type, things[0].doc)
    return things[0].value


def _special(scope: Scope, name: s.Name, want: t.Type | None) -> Expr:
    context = scope.context
    if name.text == "others":
        return round_the_table(scope.player(name.span), 1, name.span)
    if name.text == "next_player":
        return next_in_order(context.symbols.own, context.symbols.players, name.span)
    if name.text == "next_to_play":
        return next_to_play(context.symbols.own, context.symbols.players, name.span)
    if name.text == BOX:
        pieces = t.pieces_in(want) if want else None
        boxes = [box for family, box in context.symbols.boxes.items() if pieces is None or family is pieces.family]
        if len(boxes) != 1:
            raise mistake("the box holds pieces of every type", name.span, "say which, as in `count(box, Card)`")
        return read(boxes[0], span=name.span)
    declared = context.rules.components.get(name.text)
    if isinstance(declared, s.Zone | s.Variable):
        owner = declared.owners[0].text
        example = "me" if owner == context.symbols.players.name else owner.lower()
        raise mistake(f"each {owner} has a `{name.text}`", name.span, f"say whose, as in `{example}.{name.text}`")
    if name.text in BUILTINS or name.text in context.symbols.makers:
        forms = BUILTINS[name.text].forms if name.text in BUILTINS else (f"{name.text}(...)",)
        hint = f"write {listed(f'`{form}`' for form in forms)}" + (
            ", or `deal 1 from PILE` to move it" * (name.text == "top")
        )
        raise mistake(f"`{name.text}` needs brackets with values in them", name.span, hint)
    raise unknown_name(scope, name, "")


def unknown_name(scope: Scope, name: s.Name, what: str) -> RulesError:
    context, rules = scope.context, scope.context.rules
    if may_be_undeclared_thing(context, name):
        return already_reported()
    if what == "zone":
        known = [BOX, *scope.locals, *(key for key, node in rules.components.items() if isinstance(node, s.Zone))]
    else:
        known = [
            *scope.locals,
            *rules.options,
            *rules.terms,
            *rules.components,
            *context.symbols.things,
            *context.symbols.makers,
        ]
        known += [*SPECIAL_NAMES, *BUILTINS, context.symbols.players.name]
    # Of names that differ only in case, a local is the likelier.
    folded = {each.casefold() for each in scope.locals}
    known = [each for each in known if each in scope.locals or each.casefold() not in folded]
    return context.reporter.unknown(what, name, known, "say which, as in `each hand`" if name.text == "each" else "")


def use_term(scope: Scope, name: s.Name, arguments: tuple[s.Node, ...] | None, span: Span) -> Expr:
    term = scope.context.rules.terms[name.text]
    if isinstance(term, s.Step):
        if any(isinstance(each, s.Return) and each.value for each in s.descendants(term)):
            hint = f"write `let result = {span.text}` on a line above"
            raise mistake(f"`{name.text}` is a step, and cannot be run from here", name.span, hint)
        raise mistake(f"`{name.text}` is a step, and has no value", name.span, "a step stands on a line of its own")
    lets: list[Let] = []
    if term.depth:
        value = invoked(scope, name, term, given_values(scope, name, term, arguments), partial(_term_value, term))
    else:
        value = _term_value(term, called(scope, name, term, arguments, lets))
    scope.context.symbols.refer(name, "term", term.name.span, value.type, term.doc)
    return under(lets, value) if lets or not value.is_atom else value.at(span)


def _term_value(term: s.Term, inner: Scope) -> Expr:
    try:
        return with_changes(inner, term, inner.value(term.value))
    except RulesError as error:
        raise inner.located(error) from None


def given_values(
    scope: Scope, name: s.Name, declared: s.Term | s.Step, arguments: tuple[s.Node, ...] | None
) -> list[Expr]:
    parameters, arguments = declared.parameters or (), arguments or ()
    if len(parameters) != len(arguments):
        takes = f"({', '.join(parameter.text for parameter in parameters)})" if parameters else "no values"
        here = [Label(declared.name.span, "declared here")]
        raise mistake(f"`{name.text}` takes {takes}, and is given {len(arguments)}", name.span, others=here)
    return [scope.value(argument) for argument in arguments]


def called(
    scope: Scope, name: s.Name, declared: s.Term | s.Step, arguments: tuple[s.Node, ...] | None, lets: list[Let]
) -> Scope:
    """The scope inside a term or step. A zone that it is given stays that zone; all else is worked out first."""
    values = given_values(scope, name, declared, arguments)
    inner = scope.entering(name)
    for parameter, value in zip(declared.parameters or (), values, strict=True):
        if isinstance(value, ZoneRead):
            value = pinned(value, lets, parameter.text)
        elif isinstance(declared, s.Step) or value.size > 2 or CHANCE in value.reads:
            given, value = value, shared(value, parameter.text, lets, value.span)
            if isinstance(declared, s.Step) and isinstance(value, Local) and value is not given:
                lets += keep_choice(value.var, given, scope.context.symbols.chosen_zones)
        inner = inner.binding(parameter, value)
    return inner
