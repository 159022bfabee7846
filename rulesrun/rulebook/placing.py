"""State each step, term and trigger once, where the rulebook first needs it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from attrs import Factory, define, evolve

from rulesrun.rulebook import definitions
from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import (
    Block,
    Heading,
    Item,
    Items,
    Panel,
    Paragraph,
    lines_of,
    link,
    listing,
    paragraphs,
    targets,
    unmarked,
)
from rulesrun.rulebook.facts import Facts
from rulesrun.rulebook.phrasing import tr
from rulesrun_dsl import syntax as s


@define
class Placer:
    """It is given the sections in their order. `stated` has the heading that each rule stands under, by its anchor."""

    facts: Facts
    stated: dict[str, str] = Factory(dict)
    owed: list[str] = Factory(list)

    def section(self, heading: Heading, *blocks: Block) -> list[Block]:
        """With notes on what it is the first to mention, and then a section for each phase that it plays."""
        phases: list[Item] = []
        placed = [
            evolve(block, items=self._placed(block.items, heading.line, phases)) if isinstance(block, Items) else block
            for block in blocks
        ]
        notes: list[Item] = []
        mentioned = list(self._mentioned(placed))
        for anchor in mentioned:
            if anchor not in self.stated:
                self.stated[anchor] = heading.line
                notes += self._placed([self._note(anchor)], heading.line, phases)
                mentioned += self._mentioned([Items(notes[-1:])])
        done = [heading, *placed, *([Panel("notes", [Items(notes)])] if notes else [])]
        return [*done, *(block for item in phases for block in self.phase(item))]

    def summary(self, heading: Heading, *blocks: Block) -> list[Block]:
        """With notes on its terms alone. The steps and rules that it names are left to the sections after it."""
        anchors = dict.fromkeys(each for line in lines_of(blocks) for each in targets(line))
        terms = [name for name, node in self.facts.rules.terms.items() if isinstance(node, s.Term)]
        notes = [definitions.term(self.facts, name) for name in terms if f"term-{name}" in anchors]
        self.stated |= {note.anchor: heading.line for note in notes}
        self.owed += self._mentioned([*blocks, Items(notes)])
        return [heading, *blocks, *([Panel("notes", [Items(notes)])] if notes else [])]

    def leftovers(self, heading: Heading) -> list[Block]:
        """What only the summary has mentioned."""
        left = [anchor for anchor in dict.fromkeys(self.owed) if anchor not in self.stated]
        return self.section(heading, *listing([self._note(anchor) for anchor in left])) if left else []

    def phase(self, item: Item) -> list[Block]:
        assert item.phase
        name = item.phase.name.text
        title = e.capital(tr("the {phase} phase", phase=self.facts.word("phase", name)))
        heading = Heading(3, title + self.facts.change_mark(item.phase), f"phase-{name}")
        doc = paragraphs(item.phase.doc)
        return self.section(heading, *doc, *listing(item.children, True) or [Paragraph(tr("Nothing changes."))])

    def _placed(self, items: Sequence[Item], heading: str, phases: list[Item]) -> list[Item]:
        placed = []
        self.stated |= {item.anchor: heading for item in items if item.anchor}
        for item in items:
            anchor = f"term-{item.step}"
            if item.phase:
                phases.append(item)
                item = evolve(item, children=())
            elif item.step and anchor not in self.stated:
                item = definitions.step(self.facts, item, item.step)
            elif item.step and self.stated[anchor] != heading:
                where = tr("(See “{section}”.)", section=link(anchor, unmarked(self.stated[anchor])))
                item = evolve(item, line=e.sentences(item.line, where))
            if item.anchor:
                self.stated[item.anchor] = heading
            placed.append(evolve(item, children=self._placed(item.children, heading, phases)))
        return placed

    def _note(self, anchor: str) -> Item:
        kind, _, name = anchor.partition("-")
        if kind == "term":
            return definitions.term(self.facts, name)
        return definitions.trigger(self.facts, self.facts.rules.triggers[name])

    def _mentioned(self, blocks: Iterable[Block]) -> Iterator[str]:
        for anchor in (each for line in lines_of(blocks) for each in targets(line)):
            if anchor.startswith(("term-", "trigger-")):
                yield anchor
            for node in self.facts.cited.get(anchor, ()):
                yield from (f"term-{term.name.text}" for term in behind(self.facts, node) if is_told(term))


def is_told(term: s.Term | s.Step) -> bool:
    """Whether it is worth a note even where only a quoted rule uses it."""
    return bool(term.doc) or isinstance(term, s.Step)


def behind(facts: Facts, node: s.Node) -> list[s.Term | s.Step]:
    """The terms and steps that a rule uses, and those that they use in turn unless they have a note of their own."""
    found: dict[str, s.Term | s.Step] = {}
    waiting = [node]
    for rule in waiting:
        for name in (each for each in s.descendants(rule) if isinstance(each, s.Name)):
            term = facts.rules.terms.get(name.text)
            if term and name.text not in found and facts.category(name) in ("term", "step") and name is not term.name:
                found[name.text] = term
                waiting += [] if is_told(term) else [term]
    return list(found.values())
