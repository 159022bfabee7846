"""Options, and the settings that change them and the attributes of faces."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import RulesError, did_you_mean, mistake, wrong_setting
from rulesrun_dsl.english import listed
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import stored
from rulesrun_dsl.model.expressions import Const
from rulesrun_dsl.model.program import Option
from rulesrun_dsl.model.values import as_int
from rulesrun_dsl.parsing import parse_expression
from rulesrun_dsl.source import Source, Span

_TRUTHS = {
    **dict.fromkeys(["yes", "on", "true"], "yes"),
    **dict.fromkeys(["no", "off", "false"], "no"),
}


def option(context: Context, name: s.Name) -> Option:
    return context.lazy.once(("option", name.text), name, lambda: _declare(context, context.rules.options[name.text]))


def _declare(context: Context, node: s.Option) -> Option:
    scope, name = Scope(context, Region.OPTION), node.name.text
    default = scope.constant(node.default)
    type = t.widened(default.type)
    if node.low and node.high:
        default = scope.constant(node.default, t.NUMBER)
        type = t.Number(scope.whole_number(node.low), scope.whole_number(node.high))
        if not type.low <= as_int(default.value) <= type.high:
            raise mistake(f"`{name}` is {default.value}, and must be {allowed(type)}", node.default.span)
    value = setting(scope, name, type) or default
    context.symbols.options[name] = Option(name, type, value.value, default.value, node.name.span, node.doc)
    return context.symbols.options[name]


def setting(scope: Scope, key: str, type: t.Type) -> Const | None:
    """The value that was given for an option or for `face.attribute`, if any."""
    given = scope.context.settings.pop(key, None)
    if given is None:
        return None
    if isinstance(given, s.Node):
        return scope.known(stored(scope.value(given, type), type, given.span), given.span)
    text = _TRUTHS.get(given.strip().casefold(), given) if type is t.TRUTH else given
    try:
        source = Source("", text)
        node = parse_expression(Span(source, 0, len(source.text)))
        return scope.known(stored(scope.value(node, type), type), node.span)
    except RulesError as error:
        causes = [each for each in error.diagnostics if each.hint.startswith("did you mean")]
        raise wrong_setting(
            f"`{key}` cannot be `{given}`: it must be {allowed(type)}",
            *(f"{each.title}; {each.hint}" for each in causes),
        ) from None


def allowed(type: t.Type) -> str:
    if isinstance(type, t.Number):
        return "a whole number" + ("" if type == t.NUMBER else f" from {type.low} to {type.high}")
    if isinstance(type, t.Named):
        return listed(type.domain.names)
    return t.describe(type) + (", written like `[a, b]`" if isinstance(type, t.Bag | t.List) else "")


def settings_from(given: Mapping[str, object]) -> dict[str, s.Node | str]:
    """Settings as text in the language, from text or from Python's values."""
    return {
        unicodedata.normalize("NFC", str(key)).strip(): value if isinstance(value, s.Node) else as_text(value)
        for key, value in given.items()
    }


def as_text(value: object) -> str:
    if isinstance(value, s.Node):
        return value.span.text
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_text, value))}]"
    return "none" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)


def refuse_unused_settings(context: Context, title: str) -> None:
    for key, given in context.settings.items():
        known = list(context.symbols.options)
        if "." in key:
            known = [
                f"{name}.{attribute}"
                for type_name, rows in context.rules.rows.items()
                for attribute in context.symbols.types[type_name].attributes
                for name in rows
            ]
        choices = (
            f"Its options are {listed(context.symbols.options, 'and', 50)}."
            if context.symbols.options
            else "It has no options."
        )
        what = "face with an attribute" if "." in key else "option"
        error = wrong_setting(f"{title} has no {what} called `{key}`", did_you_mean(key, known), choices)
        raise RulesError([evolve(error.diagnostics[0], span=given.span)]) if isinstance(given, s.Node) else error
