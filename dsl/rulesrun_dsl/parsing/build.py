"""Lark's tree for one line becomes nodes of the syntax tree."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from attrs import evolve, fields
from lark import Token, Tree

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.parsing.lexer import tokens_of
from rulesrun_dsl.parsing.lines import parse_line
from rulesrun_dsl.source import Source, Span

_LONGEST = {"name": ("name", limits.NAME), "message": ("message", limits.MESSAGE), "text": ("text", limits.MESSAGE)}


def read_line(source: Source, tokens: Sequence[Token], start: str) -> s.Node:
    node: s.Node = _build(source, parse_line(source, tokens, start))
    return node


def parse_expression(span: Span) -> s.Node:
    """The value written at a span: inside a message's braces, after `--set NAME=`, or typed at the table."""
    text = span.source.text[span.start : span.end]
    tokens = [token for token in tokens_of(text, span.start) if token.type not in ("SPACE", "NEWLINE")]
    if not tokens:
        raise mistake("a value is missing here", span)
    return read_line(span.source, tokens, "expression")


def _build(source: Source, tree: Any) -> Any:
    if not isinstance(tree, Tree):
        return tree
    rule = str(tree.data)
    if rule in ("word", "section_kind"):
        return " ".join(map(str, tree.children))
    if rule == "sequence":
        return tuple(_build(source, child) for child in tree.children)
    span = Span(source, tree.meta.start_pos, tree.meta.end_pos)
    if rule in _LONGEST and len(span.text.strip('"')) > _LONGEST[rule][1]:
        what, most = _LONGEST[rule]
        raise mistake(f"this {what} is longer than the limit of {most:,} characters", span)
    if rule == "message":
        return _message(span)
    if rule == "typed_move":
        return s.Text(" ".join(re.sub("#.*", "", source.text[span.start : span.end]).split()), span=span)
    children = [_build(source, child) for child in tree.children]
    if rule in _SPECIAL:
        return _placed(_SPECIAL[rule](*children), span)
    node_class, body_at = _node_class(rule)
    if body_at < len(children):
        children[body_at] = _body(children[body_at])
    return node_class(*children, span=span)


@cache
def _node_class(rule: str) -> tuple[type[s.Node], int]:
    """The class that a rule builds, and which of its children is a one-line body."""
    node_class = getattr(s, rule.title().replace("_", ""))
    names = [attribute.name for attribute in fields(node_class) if not attribute.kw_only]
    return node_class, names.index("body") if "body" in names else len(names)


def _placed(node: s.Node, span: Span) -> s.Node:
    if isinstance(node, s.Replace) and isinstance(node.declaration, s.Phase):
        return s.Replace(evolve(node.declaration, span=span), span=span)
    return evolve(node, span=span)


def _body(line: s.Node | None) -> s.Body:
    return () if line is None else (line,)


def _message(span: Span) -> s.Message:
    parts: list[str | s.Node] = []
    start = span.start + 1
    for match in re.finditer(r"\{([^{}]*)\}|[^{}]+|.", span.source.text[start : span.end - 1]):
        if match[1] is not None:
            parts.append(parse_expression(Span(span.source, start + match.start(1), start + match.end(1))))
        elif match[0] in "{}":
            at = Span(span.source, start + match.start(), start + match.end())
            raise mistake(f"this `{match[0]}` has no partner", at, "a value in a message is written {like_this}")
        else:
            parts.append(match[0])
    return s.Message(tuple(parts), span=span)


def _walk(function: s.Name, name: s.Name, start: s.Node, onward: s.Node) -> s.Call:
    span = Span(name.span.source, name.span.start, onward.span.end)
    return s.Call(function, (s.Walk(name, start, onward, span=span),))


def _watched(zone: s.Node) -> s.Watched:
    """A zone is read as a value would be, since a condition starts in the same way."""
    match zone:
        case s.Name():
            return s.Watched(zone, (), span=zone.span)
        case s.Field(s.Name() as owner, name):
            return s.Watched(name, (owner,), span=zone.span)
        case s.Index(s.Field(s.Name() as owner, name), (s.Name() as place,)):
            return s.Watched(name, (owner, place), span=zone.span)
    raise mistake("a trigger watches a zone by its name", zone.span, "write `deck`, or `player.hand` for anybody's")


def _comes_true(condition: s.Node) -> s.Node:
    """A zone may be called `can` or `each`."""
    if isinstance(condition, s.Can | s.Each) and condition.span.text.split()[1:] == ["empties"]:
        word, span = condition.span.text.split()[0], condition.span
        return s.Empties(_watched(s.Name(word, span=Span(span.source, span.start, span.start + len(word)))))
    return s.ComesTrue(condition)


def _trigger(name: s.Name, at_once: str | None, event: s.Node, each: s.ForClause | None, line: s.Node | None) -> s.Node:
    if each and not isinstance(event, s.ComesTrue):
        raise mistake("only a trigger on a condition takes `for`", each.span, "put the `for` on a line inside it")
    if isinstance(event, s.ComesTrue):
        event = evolve(event, each=each)
    return s.Trigger(name, event, _body(line), bool(at_once))


# The rules whose children are not simply the fields of the class of the same name.
_SPECIAL: dict[str, Callable[..., s.Node]] = {
    "name": lambda token: s.Name(str(token)),
    "number": lambda token: s.Number(int(token)),
    "literal": lambda token: s.Literal(str(token)),
    "text": lambda token: s.Text(token[1:-1]),
    "picture": lambda token: s.Picture(token[1:-1]),
    "list_of": lambda items: s.ListOf(items or ()),
    "pair": lambda first, others: s.Pair((first, *others)),
    "name_list": lambda *names: s.ListOf(names),
    "bracketed": lambda query: query,
    "query": lambda element, first, others: s.Query(element, (first, *others)),
    "call_on_query": lambda name, query: s.Call(name, (query,)),
    "walk": _walk,
    "player_can": lambda player, name: s.Can(name, player),
    "placing": lambda *parts: s.Placing(parts[:-1], parts[-1]),
    "otherwise": lambda value: s.Case(value, None),
    "bag_type": lambda _word, name: s.BagType(name),
    "elif_": lambda condition, line: s.Else(condition, _body(line)),
    "else_": lambda line: s.Else(None, _body(line)),
    "replace_phase": lambda name, line: s.Replace(s.Phase(name, _body(line))),
    "move_zones": lambda *parts: s.MoveZones(parts[:-1], parts[-1]),
    "game_header": lambda title: s.Header("game", title),
    "library_header": lambda title: s.Header("library", title),
    "variant_header": lambda title, base: s.Header("variant", title, base),
    "example": lambda title: s.Example(title, ()),
    "face": lambda copies, name, arguments, line=None: s.Face(name, copies, arguments or (), _body(line)),
    "listed_place": lambda name, arguments: s.Place(name, arguments, None),
    "named_board": lambda name, attributes, places: s.Board(name, attributes, None, places),
    "board": lambda name, attributes, shape: s.Board(name, attributes, shape, ()),
    "kind": lambda name, attributes, places: s.Board(name, attributes, s.Shape("kind", None), places or ()),
    "outline": lambda word, grid: s.Shape(word, None, grid=grid),
    "growing": lambda word, zone: s.Shape(word, None, around=zone),
    "joining": lambda *ends: s.Shape("joins", None, ends=ends),
    "board_from_table": lambda name, attributes, table, shape=None: s.Board(name, attributes, shape, (table,)),
    "kind_from_table": lambda name, attributes, table: s.Board(name, attributes, s.Shape("kind", None), (table,)),
    "inferred_variable": lambda name, initial: s.Variable(name, None, initial),
    "ask": lambda player, question: s.Ask(player, question, ()),
    "inferred_own_variable": lambda name, initial: s.OwnVariable(name, None, initial),
    "hidden": lambda: s.Sight("hidden"),
    "seen_by": lambda viewers: s.Sight("seen by", viewers),
    "top_shown": lambda: s.Sight("top shown"),
    "count_hidden": lambda: s.Sight("count hidden"),
    "bare_action": lambda name, parameters: s.Action(name, parameters, None),
    "term": lambda name, parameters, depth, value: s.Term(name, parameters, value, depth),
    "step": lambda name, parameters, depth, line: s.Step(name, parameters, _body(line), depth),
    "section": lambda kind, group, window: s.Section(kind, group, (), window),
    "trigger": _trigger,
    "empties": lambda zone: s.Empties(_watched(zone)),
    "runs_short": lambda zone, piece: s.RunsShort(_watched(zone), piece),
    "comes_true": _comes_true,
    "lasting_actions": lambda group: s.Section("actions", group),
    "watched_whole": lambda zone: s.Watched(zone, ()),
    "watched": lambda owner, zone, place: s.Watched(zone, (owner, place) if place else (owner,)),
    "bare_display": lambda name, properties: s.Display(None, name, properties),
    "given_here": lambda line: s.Given(None, None, _body(line)),
    "given_at_first_decision": lambda line: s.Given(None, None, _body(line), at_first_decision=True),
    "given_phase": lambda phase, player, line: s.Given(phase, player, _body(line)),
    "given_turn": lambda player, line: s.Given(None, player, _body(line)),
}
