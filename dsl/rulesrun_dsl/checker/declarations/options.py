"""Options, and the settings that change them and the attributes of faces."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.context import World
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.diagnostics import RulesError, did_you_mean, listed, mistake, wrong_setting
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conversions import stored
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.program import Option
from rulesrun_dsl.parsing import parse_expression
from rulesrun_dsl.source import Source, Span

_TRUTHS = {
    **dict.fromkeys(["yes", "on", "true"], "yes"),
    **dict.fromkeys(["no", "off", "false"], "no"),
}


def option(world: World, name: s.Name) -> Option:
    return world.once(("option", name.text), name, lambda: _declare(world, world.rules.options[name.text]))


def _declare(world: World, node: s.Option) -> Option:
    scope, name = Scope(world, "an option"), node.name.text
    default = scope.constant(node.default)
    type = t.widened(default.type)
    if node.low and node.high:
        default = scope.constant(node.default, t.NUMBER)
        type = t.Number(scope.constant(node.low, t.NUMBER).data, scope.constant(node.high, t.NUMBER).data)
        if not type.low <= default.data <= type.high:
            raise mistake(f"`{name}` is {default.data}, and must be {allowed(type)}", node.default.span)
    value = setting(scope, name, type) or default
    world.options[name] = Option(name, type, value.data, default.data, node.name.span, node.doc)
    return world.options[name]


def setting(scope: Scope, key: str, type: t.Type) -> Expr | None:
    """The value that was given for an option or for `face.attribute`, if any."""
    given = scope.world.settings.pop(key, None)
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


def refuse_unused_settings(world: World, title: str) -> None:
    for key, given in world.settings.items():
        known = list(world.options)
        if "." in key:
            known = [
                f"{name}.{attribute}"
                for type_name, rows in world.rules.rows.items()
                for attribute in world.types[type_name].attributes
                for name in rows
            ]
        choices = f"Its options are {listed(world.options, 'and', 50)}." if world.options else "It has no options."
        what = "face with an attribute" if "." in key else "option"
        error = wrong_setting(f"{title} has no {what} called `{key}`", did_you_mean(key, known), choices)
        raise RulesError([evolve(error.diagnostics[0], span=given.span)]) if isinstance(given, s.Node) else error
