"""A term's types come from its use, so one that is never used can only have its names checked."""

from __future__ import annotations

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.builtins import BUILTINS
from rulesrun_dsl.checker.expressions.names import SPECIAL_NAMES, unknown_name
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.syntax.binding import binders_in


def check_unused_terms(context: Context) -> None:
    rules = context.rules
    used = {each.name for each in context.symbols.references.values() if each.category in ("term", "step")}
    known = {
        *rules.options,
        *rules.components,
        *rules.terms,
        *context.symbols.things,
        *context.symbols.makers,
        *BUILTINS,
        *SPECIAL_NAMES,
    }
    known.add(context.symbols.players.name)
    for name, term in rules.terms.items():
        # A library's terms may speak of zones that only the games which use those terms declare.
        if name in used or term.span.source.name in rules.libraries:
            continue
        nodes = list(s.descendants(term))
        bound = {binder.text for binder in binders_in(term)}
        elsewhere = {id(term.name)}
        for node in nodes:
            match node:
                case s.Field() | s.Can() | s.SetState() | s.Phase() | s.NamedArgument():
                    elsewhere.add(id(node.name))
                case s.Action(other) | s.Return(other) | s.AskForPieces(move=other):
                    elsewhere.add(id(other))
                case s.Call(s.Name("placements"), (_, _, *words)) if "placements" not in rules.terms:
                    elsewhere.update(map(id, words))
                case s.Choose(names):
                    elsewhere.update(map(id, names))
                case s.Award(_, _, other) | s.End(other, _):
                    elsewhere.add(id(other))
        for node in nodes:
            if not isinstance(node, s.Name) or id(node) in elsewhere or node.text in known or node.text in bound:
                continue
            if not rules.removal_of(node.text):
                context.reporter.report(unknown_name(Scope(context, Region.TERM), node, ""))
