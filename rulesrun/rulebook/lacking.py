"""What lacks `##` text: the declarations that have none, and the lines that the rulebook can then only quote."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import frozen

from rulesrun.rulebook import document as d
from rulesrun.rulebook.book import rulebook
from rulesrun_dsl import syntax as s
from rulesrun_dsl.source import Span
from rulesrun_interpreter.game import Game


@frozen
class Lack:
    """One that `is_quoted` leaves a hole in the rulebook, which has no plain sentence for it."""

    span: Span
    what: str
    is_quoted: bool


def lacking(game: Game) -> list[Lack]:
    """In the order of the files and their lines. A library is not its user's to mend."""
    lists = (block for block in d.unpacked(rulebook(game)) if isinstance(block, d.Items))
    gaps = {item.gap.span: item.gap for block in lists for item in d.every_item(block.items) if item.gap}
    found = {node.span: Lack(node.span, what, node.span in gaps) for what, node in _undocumented(game)}
    found |= {span: Lack(span, _line(node), True) for span, node in gaps.items() if span not in found}
    if not game.program.doc:
        found[game.program.span] = Lack(game.program.span, "the game", False)
    own = [each for each in found.values() if each.span.source.name not in game.checked.rules.libraries]
    return sorted(own, key=lambda each: (each.span.source.name, each.span.start))


def _line(node: s.Node) -> str:
    if isinstance(node, s.Parameter):
        return f"the action that chooses `{node.name.text}`"
    return "this line"


def _undocumented(game: Game) -> Iterator[tuple[str, s.Declaration]]:
    rules = game.checked.rules
    phases = [each for line in rules.flow for each in s.descendants(line) if isinstance(each, s.Phase)]
    faces = [row for rows in rules.rows.values() for row in rows.values() if isinstance(row, s.Face)]
    lasting = [*rules.term_changes, *rules.triggers.values(), *rules.actions.values()]
    holders = {held.face.text for each in lasting if (held := getattr(each, "held", None))}
    kinds: dict[str, list[s.Declaration]] = {
        "option": [*rules.options.values()],
        "variable": [each for each in rules.components.values() if isinstance(each, s.Variable)],
        "face": [face for face in faces if face.body or face.name.text in holders],
        "term": [each for each in rules.terms.values() if isinstance(each, s.Term)],
        "step": [each for each in rules.terms.values() if isinstance(each, s.Step)],
        "phase": [*phases],
        "action": [each for each in rules.actions.values() if not each.held],
        "trigger": [each for each in rules.triggers.values() if not each.held],
        "scoring line": [each for each in rules.scoring.values() if isinstance(each, s.ScoreLine)],
    }
    for kind, nodes in kinds.items():
        yield from ((f"the {kind} `{node.name.text}`", node) for node in nodes if not node.doc)
