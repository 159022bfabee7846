"""What a file declares, read from its syntax alone, so that it is known however wrong the rest is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import frozen

from rulesrun_dsl import syntax as s
from rulesrun_dsl.source import Span

_CATEGORIES: dict[type, str] = {
    **{s.Option: "option", s.Piece: "type", s.Board: "type", s.Face: "face", s.Place: "place", s.Zone: "zone"},
    **{s.Variable: "variable", s.Term: "term", s.Step: "step", s.Action: "action", s.Trigger: "trigger"},
    **{s.ScoreLine: "scoring line", s.Measure: "measure", s.Phase: "phase", s.Variant: "variant"},
}
# These give a file its outline, but nothing in the rules uses their names.
UNNAMED = ("section", "example")


@frozen
class Declared:
    """`span` is that of the name, and `line` that of the line. `owner` is the type that it belongs to, if any."""

    name: str
    category: str
    span: Span
    line: Span
    doc: str = ""
    owner: str = ""
    children: tuple[Declared, ...] = ()


def declared_in(body: s.Body, owner: str = "") -> Iterator[Declared]:
    for line in body:
        node = line.declaration if isinstance(line, s.Replace) else line
        inside: s.Body = getattr(node, "body", None) or ()
        match node:
            case s.Section(kind, group):
                title = f"{kind} {group.text}" if group else kind
                groups = [Declared(group.text, "group", group.span, node.span, node.doc)] if group else []
                yield Declared(title, "section", node.span, line.span, children=(*groups, *declared_in(inside)))
            case s.Example(title):
                yield Declared(title.value.strip() or "example", "example", title.span, line.span)
            case s.EachBlock(name):
                children = tuple(declared_in(inside, owner or name.text))
                yield Declared(f"each {name.text}", "section", name.span, line.span, children=children)
            case s.SeveralFaces(names=names) | s.Awarded(names):
                category = "face" if isinstance(node, s.SeveralFaces) else "scoring line"
                yield from (Declared(each.text, category, each.span, each.span, node.doc, owner) for each in names)
            case s.Piece(name, attributes) | s.Board(name, attributes):
                parts = [
                    Declared(each.name.text, "attribute", each.name.span, each.span, owner=name.text)
                    for each in attributes or ()
                ]
                children = (*parts, *declared_in(inside, name.text))
                yield Declared(name.text, "type", name.span, line.span, node.doc, children=children)
            case s.AskForPieces(move=name):
                yield Declared(name.text, "action", name.span, line.span, node.doc)
            case s.Declaration(name) if type(node) in _CATEGORIES:
                children = tuple(declared_in(inside))
                yield Declared(name.text, _CATEGORIES[type(node)], name.span, line.span, node.doc, owner, children)
            case _:
                yield from declared_in((*inside, *(node.otherwise if isinstance(node, s.If) else ())))


def flattened(declarations: Iterable[Declared]) -> Iterator[Declared]:
    for each in declarations:
        if each.category not in UNNAMED:
            yield each
        yield from flattened(each.children)
