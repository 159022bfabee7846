"""What is allowed, but is probably not meant: declarations that nothing uses.

Uses are looked for in the text of every file, not in the merged rules. So a variant block, whether or not it is in
play, counts as a use, and so does a line that a variant has replaced or removed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from attrs import Factory, define

from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import Diagnostic
from rulesrun_dsl.merging.variants import Rules
from rulesrun_dsl.model.index import Index
from rulesrun_dsl.model.pieces import maker_name
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.source import Span
from rulesrun_dsl.syntax.declarations import CARRY_ON

_HINTS = {
    "option": "setting it changes nothing",
    "zone": "no rule moves a piece there, or looks at it",
    "variable": "no rule changes it, or reads it",
    "piece": "no zone holds it, so it stays in the box",
    "board": "no rule or zone speaks of its places",
    "kind": "no rule or piece speaks of it",
    "term": "use it, or delete it",
    "step": "to run it, write its name on a line of its own",
    "action": "no `choose` offers it",
    "scoring line": "no `award` is for it",
}
# What a name may have been found to mean, for it to be a use of each sort of declaration.
_MEANINGS = {"piece": ("type", "face"), "board": ("type", "place"), "kind": ("type", "value")}


def find_warnings(rules: Rules, index: Index, program: Program) -> list[Diagnostic]:
    uses = _Uses(index)
    for file in index.files:
        for node in file.body:
            uses.note(node)
    return [
        Diagnostic(f"the {what} `{node.name.text}` is never used", node.name.span, _HINTS[what], severity="warning")
        for what, node in _declarations(rules)
        if node.span.source.name not in rules.libraries and not uses.has(what, node, program)
    ]


def _declarations(rules: Rules) -> Iterator[tuple[str, s.Declaration]]:
    for table in (rules.options, rules.components, rules.terms, rules.actions, rules.scoring):
        for node in table.values():
            match node:
                case s.Board(shape=s.Shape("kind")):
                    yield "kind", node
                case s.ScoreLine(value=None):
                    yield "scoring line", node
                case s.Option() | s.Zone() | s.Variable() | s.Piece() | s.Board() | s.Term() | s.Step() | s.Action():
                    yield type(node).__name__.lower(), node


@define
class _Uses:
    index: Index
    mentions: dict[str, list[Span]] = Factory(lambda: defaultdict(list))
    in_examples: set[str] = Factory(set)
    offered: set[str] = Factory(set)
    meanings: dict[Span, set[str]] = Factory(lambda: defaultdict(set))

    def __attrs_post_init__(self) -> None:
        for reference in self.index.references:
            self.meanings[reference.span].add(reference.category)

    def note(self, top: s.Node) -> None:
        if isinstance(top, s.Example):
            self.in_examples.update(node.text for node in s.descendants(top) if isinstance(node, s.Name))
            return
        declaring: set[int] = set()
        for node in s.descendants(top):
            match node:
                case s.Translation(s.Name() as name):
                    declaring.add(id(name))
                case s.Declaration(name) | s.Remove(name) | s.Attribute(name=name):
                    declaring.add(id(name))
                case s.SeveralFaces(names=names) | s.Awarded(names):
                    declaring.update(map(id, names))
                case s.Section(group=s.Name(group), window=s.Window()):
                    self.offered.update((group, CARRY_ON))
                case s.Choose(names):
                    self.offered.update(name.text for name in names)
                case s.Name(text) if id(node) not in declaring:
                    self.mentions[text].append(node.span)

    def has(self, what: str, node: s.Declaration, program: Program) -> bool:
        name = node.name.text
        if isinstance(node, s.Action):
            return bool(self.offered & {name, node.group})
        # A term may be there to make the examples short.
        if what == "term" and name in self.in_examples:
            return True
        names = [name]
        if name in program.piece_types:
            names += [maker_name(name), *(face.name for face in program.piece_types[name].faces)]
        elif name in program.domains:
            names += program.domains[name].names
        return self._mentioned(names, _MEANINGS.get(what, (what,)))

    def _mentioned(self, names: Iterable[str], categories: tuple[str, ...]) -> bool:
        """A name in text that is not in play has no known meaning, and gets the benefit of the doubt."""
        return any(
            span not in self.meanings or not self.meanings[span].isdisjoint(categories)
            for name in names
            for span in self.mentions.get(name, ())
        )
