"""Read a whole file: each line by the rule that its parent calls for, going on past any that fails."""

from __future__ import annotations

from typing import Any

from attrs import evolve

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import Diagnostic, RulesError, mistake
from rulesrun_dsl.parsing.build import read_line
from rulesrun_dsl.parsing.lexer import is_word
from rulesrun_dsl.parsing.outline import Line, outline
from rulesrun_dsl.source import Source

_SECTION_LINES = {
    "options": "option_line",
    "components": "component_line",
    "terms": "term_line",
    "setup": "statement",
    "flow": "statement",
    "actions": "action_line",
    "triggers": "trigger_line",
    "scoring": "scoring_line",
    "display": "display_line",
    "translations": "translation",
}
_BODY_LINES: dict[type, str] = {
    s.Variant: "top_line",
    s.Example: "example_line",
    s.Given: "given_line",
    s.Translation: "translated",
    s.Ask: "action_line",
    s.Lasting: "lasting_line",
    s.Piece: "face_line",
    s.Board: "place_line",
    s.EachBlock: "component_line",
}
_MOST_MISTAKES = 100


def parse_file(source: Source) -> tuple[s.File, list[Diagnostic]]:
    """The tree of all that could be read, and a mistake for each line that could not."""
    reader = _Reader(source)
    with limits.room_to_recurse():
        body = reader.block(outline(source, reader.problems), "top_line")
    return s.File(source, body, frozenset(reader.unread)), sorted(reader.problems, key=lambda each: each.span.start)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.problems: list[Diagnostic] = []
        self.unread: set[str] = set()

    def block(self, lines: list[Line], start: str) -> s.Body:
        nodes: list[s.Node] = []
        for line in lines:
            if len(self.problems) < _MOST_MISTAKES:
                try:
                    nodes.append(self._with_children(read_line(self.source, line.tokens, start), line))
                    continue
                except RulesError as error:
                    self.problems += error.diagnostics
            self.unread.update(str(token) for token in line.all_tokens() if is_word(token))
            nodes.append(s.Broken(span=line.span(self.source)))
        return self._join_else(nodes)

    def _with_children(self, node: Any, line: Line) -> Any:
        if isinstance(node, s.Replace):
            return evolve(node, declaration=self._with_children(node.declaration, line))
        node = evolve(node, doc=line.doc) if line.doc else node
        if isinstance(node, s.Let | s.Term | s.ScoreLine | s.Measure) and node.value is None:
            if not line.children:
                raise mistake("a value is missing after `=`", node.span, "give one, or a case table indented below")
            return evolve(node, value=s.Cases(self.block(line.children, "case_row"), span=node.span))
        body = getattr(node, "body", None)
        if body and not isinstance(node, s.Board) and not isinstance(body[0], s.Table):
            # What follows the colon on the same line takes the indented lines, if it can have any.
            inner = self._with_children(body[0], evolve(line, doc=""))
            return evolve(node, body=self._join_else([inner]))
        if body is None:
            if line.children:
                raise self._indented_for_nothing(node, line)
            return node
        if not line.children and not body and not isinstance(node, s.Face | s.Board):
            raise mistake("nothing is indented under this line", node.span, "what belongs to it goes below, indented")
        start = _SECTION_LINES[node.kind] if isinstance(node, s.Section) else _BODY_LINES.get(type(node), "statement")
        return evolve(node, body=body + self.block(line.children, start))

    def _indented_for_nothing(self, node: s.Node, line: Line) -> RulesError:
        if isinstance(node, s.Action):
            return mistake("this line needs a `:` at its end", node.span, "add `:`")
        return mistake(
            "this line is indented, but the line above it starts no block",
            line.children[0].span(self.source),
            "a line goes on to the next only inside brackets",
        )

    def _join_else(self, nodes: list[s.Node]) -> s.Body:
        """Fold each `elif` and `else` into the `if` above it, working upwards."""
        joined: list[s.Node] = []
        pending: s.Else | None = None
        otherwise: s.Body = ()
        for node in reversed(nodes):
            takes_else = isinstance(node, s.If) or (isinstance(node, s.Else) and node.condition is not None)
            if pending and not takes_else:
                if not isinstance(node, s.Broken):
                    self._stray_else(pending)
                pending, otherwise = None, ()
            if isinstance(node, s.Else):
                pending = node
                if node.condition is None:
                    otherwise = node.body
                else:
                    otherwise = (s.If(node.condition, node.body, otherwise, span=node.span, doc=node.doc),)
            else:
                joined.append(evolve(node, otherwise=otherwise) if isinstance(node, s.If) else node)
                pending, otherwise = None, ()
        if pending:
            self._stray_else(pending)
        return tuple(reversed(joined))

    def _stray_else(self, node: s.Else) -> None:
        word = "else" if node.condition is None else "elif"
        self.problems.append(Diagnostic(f"this `{word}` follows no `if`", node.span, "line it up under its `if`"))
