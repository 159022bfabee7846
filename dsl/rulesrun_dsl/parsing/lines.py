"""Parse one logical line, deciding for each word whether it is a keyword or a name."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from lark import Token, Tree
from lark.parsers.lalr_analysis import Shift

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.parsing import slips
from rulesrun_dsl.parsing.lexer import RESERVED, end_of, grammar, is_word, start_of
from rulesrun_dsl.source import Source, Span

_END = "$END"
_Stack = tuple[int, Any]


def parse_line(source: Source, tokens: Sequence[Token], start: str) -> Tree[Token]:
    slips.check_tokens(source, tokens)
    tree = _tree(tokens, _token_kinds(source, tokens, start), start)
    _check_depth(tree, Span(source, start_of(tokens[0]), end_of(tokens[-1])))
    return tree


@cache
def _parser() -> Any:
    return grammar().parse_interactive(start="expression").parser_state.parse_conf


@cache
def _table() -> Any:
    return _parser().parse_table


@cache
def _builders() -> dict[int, Any]:
    """Lark's callback for each rule of the table. A rule is slow to hash, so they are kept by identity."""
    rules = {
        id(rule): rule for state in _table().states.values() for action, rule in state.values() if action is not Shift
    }
    return {key: None if _only_passes_on(rule) else _parser().callbacks[rule] for key, rule in rules.items()}


def _only_passes_on(rule: Any) -> bool:
    """Most reductions only carry a value up from one level of precedence to the next."""
    if len(rule.expansion) != 1 or rule.alias or not rule.options.expand1 or any(rule.options.empty_indices):
        return False
    return not rule.expansion[0].is_term and not rule.expansion[0].name.startswith("_")


def _tree(tokens: Sequence[Token], kinds: list[str], start: str) -> Tree[Token]:
    """Run the table over a reading that it accepts. This takes half the time of Lark's own loop with positions."""
    states, builders = _table().states, _builders()
    stack, values, starts = [_table().start_states[start]], list[Any](), list[int]()
    for position, kind in enumerate((*kinds, _END)):
        while kind != _END or stack[-1] != _table().end_states[start]:
            action, argument = states[stack[-1]][kind]
            if action is Shift:
                token = tokens[position]
                stack.append(argument)
                values.append(token if kind == token.type else token.update(type=kind))
                starts.append(position)
                break
            if (build := builders[id(argument)]) is None:
                stack[-1] = states[stack[-2]][argument.origin.name][1]
                continue
            kept = len(values) - len(argument.expansion)
            first = starts[kept] if argument.expansion else position
            made = build(values[kept:])
            if isinstance(made, Tree) and made.meta.empty and first < position:
                made.meta.empty, made.meta.start_pos, made.meta.end_pos = (
                    False,
                    start_of(tokens[first]),
                    end_of(tokens[position - 1]),
                )
            del stack[kept + 1 :], values[kept:], starts[kept:]
            stack.append(states[stack[-1]][argument.origin.name][1])
            values.append(made)
            starts.append(first)
    tree: Tree[Token] = values[-1]
    return tree


def _token_kinds(source: Source, tokens: Sequence[Token], start: str) -> list[str]:
    """The first reading of the line that the parse table accepts, found by a dry run that builds nothing."""
    kinds = [""] * (len(tokens) + 1)
    first: _Stack = (_table().start_states[start], None)
    furthest, stuck = 0, [first]
    waiting = [(0, first, kind) for kind in reversed(_readings(tokens, 0))]
    for _ in range(50 * len(kinds)):
        if not waiting:
            break
        position, stack, kinds[position] = waiting.pop()
        after = _advance(stack, kinds[position], start)
        if after is None:
            continue
        if position == len(tokens):
            return kinds[:-1]
        if position + 1 > furthest:
            furthest, stuck = position + 1, []
        if position + 1 == furthest:
            stuck.append(after)
        waiting += [(position + 1, after, kind) for kind in reversed(_readings(tokens, position + 1))]
    expected = {
        kind
        for stack in stuck
        for kind in _table().states[stack[0]]
        if kind.isupper() and _advance(stack, kind, start) is not None
    }
    raise slips.unexpected(source, tokens, furthest, expected, start)


def _readings(tokens: Sequence[Token], position: int) -> tuple[str, ...]:
    if position == len(tokens):
        return (_END,)
    token = tokens[position]
    if token == "(":
        return (token.type, "_RANGE_OPEN")
    if token == "bag":
        return (token.type, "BAG_TYPE", "NAME")
    if token.type == "NAME" or token in RESERVED or not is_word(token):
        return (token.type,)
    following = tokens[position + 1] if position + 1 < len(tokens) else None
    if following is not None and following in ("(", ".", "[") and start_of(following) == end_of(token):
        return ("NAME", token.type)
    return (token.type, "NAME")


def _advance(stack: _Stack, kind: str, start: str) -> _Stack | None:
    table = _table()
    states = table.states
    while entry := states[stack[0]].get(kind):
        action, argument = entry
        if action is Shift:
            return (argument, stack)
        for _ in argument.expansion:
            stack = stack[1]
        stack = (states[stack[0]][argument.origin.name][1], stack)
        if kind == _END and stack[0] == table.end_states[start]:
            return stack
    return None


def _check_depth(tree: Tree[Token], span: Span) -> None:
    level = [tree]
    # A line and a name each add levels of their own to an expression's.
    for _ in range(limits.NESTING + 4):
        level = [
            grandchild
            for node in level
            for child in node.children
            if isinstance(child, Tree)
            for grandchild in (child.children if child.data == "sequence" else [child])
            if isinstance(grandchild, Tree)
        ]
        if not level:
            return
    raise mistake(f"this nests more than {limits.NESTING} deep, the limit", span, "name parts of it as terms")
