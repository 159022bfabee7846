"""The lines of the rules that the rulebook points to, quoted as they are written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulesrun.rulebook.document import Block, Heading, Panel, Paragraph, Quote, lines_of, strong, targets
from rulesrun.rulebook.facts import Facts, file_stem
from rulesrun.rulebook.phrasing import tr
from rulesrun.rulebook.placing import behind, is_told
from rulesrun_dsl import syntax as s
from rulesrun_dsl.source import Source, printable


def appendix(facts: Facts, blocks: Sequence[Block]) -> list[Block]:
    anchors = dict.fromkeys(each for line in lines_of(blocks) for each in targets(line) if each in facts.cited)
    nodes = [_declaration_of(facts, node) for anchor in anchors for node in facts.cited[anchor]]
    nodes += [term for node in nodes for term in behind(facts, node) if not is_told(term)]
    if not nodes:
        return []
    quoted: dict[Source, set[int]] = {facts.program.span.source: set()}
    for node in nodes:
        quoted.setdefault(node.span.source, set()).update(_lines(node))
    intro = tr(
        "These lines are quoted from the rules file, which decides any doubt. The text points to them by number, "
        "after a §."
    )
    quotes = [block for source, lines in quoted.items() for block in _quotes(facts, source, lines)]
    return [Panel("appendix", [Heading(2, tr("Appendix: the exact rules"), "appendix"), Paragraph(intro), *quotes])]


def _lines(node: s.Node) -> range:
    source = node.span.source
    end = max(each.span.end for each in s.descendants(node) if each.span.source.name == source.name)
    return range(node.span.line, source.locate(end)[0] + 1)


def _declaration_of(facts: Facts, node: s.Node) -> s.Node:
    """A line of an action, term or trigger is quoted with the rest of it, which gives its names a meaning."""
    rules, span = facts.rules, node.span
    for each in (*rules.terms.values(), *rules.actions.values(), *rules.triggers.values()):
        if each.span.source.name == span.source.name and each.span.start <= span.start and span.line in _lines(each):
            return each
    return node


def _quotes(facts: Facts, source: Source, numbers: set[int]) -> Iterator[Block]:
    if not numbers:
        return
    if source.name != facts.program.span.source.name:
        yield Paragraph(strong(file_stem(source.name)))
    written = {number: printable(source.line_text(number).expandtabs(4)).rstrip() for number in sorted(numbers)}
    kept = {number: line for number, line in written.items() if line.strip() and not line.lstrip().startswith("#")}
    margin = min(len(line) - len(line.lstrip()) for line in kept.values())
    yield Quote([(facts.anchor(source.name, number), number, line[margin:]) for number, line in kept.items()])
