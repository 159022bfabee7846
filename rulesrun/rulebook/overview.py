"""The game in brief, with which a rulebook opens, and the aid of one page with which it ends."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.components import piece_table
from rulesrun.rulebook.document import Block, Heading, Item, Panel, Paragraph, lines_of, link, listing, strong
from rulesrun.rulebook.endings import aim, reachable, score_lines, ways_to_end, who_wins
from rulesrun.rulebook.facts import Facts
from rulesrun.rulebook.instructions import offered, phase_link
from rulesrun.rulebook.phrasing import tr
from rulesrun.rulebook.voice import Voice
from rulesrun_dsl import syntax as s

# An aid has room for so many rows about pieces, and so many reminders.
_FACES_ON_THE_AID, _REMINDERS_ON_THE_AID = 14, 8
# Past this, the aid is set in smaller type.
_LETTERS_ON_A_PAGE = 5000


def offered_by(facts: Facts, body: s.Body) -> list[str]:
    """The actions that these lines offer, themselves or through their steps."""
    names: list[s.Name] = []
    bodies, steps = [body], set()
    for lines in bodies:
        for node, _ in reachable(Voice(facts), lines):
            names += node.names if isinstance(node, s.Choose) else ()
            step = facts.rules.terms.get(node.name.text) if isinstance(node, s.RunStep) else None
            if isinstance(step, s.Step) and step.name not in steps:
                steps.add(step.name)
                bodies.append(step.body)
    return facts.actions_called(names)


def actions_in_order(facts: Facts) -> list[str]:
    """As play comes to them, each followed by those that it leads to."""
    ordered: dict[str, None] = {}
    waiting = [*offered_by(facts, facts.rules.flow), *facts.rules.actions]
    while waiting:
        if (name := waiting.pop(0)) not in ordered:
            ordered[name] = None
            waiting[:0] = offered_by(facts, facts.rules.actions[name].body or ())
    return list(ordered)


def _summary(facts: Facts, name: str) -> str:
    node, title = facts.rules.actions[name], e.capital(facts.action(name))
    if node.held:
        title = tr("{action} (with {face:a})", action=title, face=facts.word("thing", node.held.face.text))
    return tr("{name}: {meaning}", name=title, meaning=facts.doc(node)) if node.doc else title


def course(facts: Facts, body: s.Body, in_detail: bool) -> Iterator[Item]:
    """The phases and the turns, with the actions that they offer."""
    for node in body:
        if isinstance(node, s.If) and (known := Voice(facts).known(node.condition)) is not None:
            yield from course(facts, node.body if known else node.otherwise, in_detail)
        elif isinstance(node, s.Phase):
            title = e.capital(phase_link(facts, node.name.text))
            yield Item(e.sentences(f"{title}.", facts.doc(node)), list(course(facts, node.body, in_detail)))
        elif any(isinstance(each, s.Phase) for each in s.descendants(node)):
            inside = list(course(facts, (*getattr(node, "body", ()), *getattr(node, "otherwise", ())), in_detail))
            is_loop = isinstance(node, s.Repeat | s.RepeatTimes | s.ForEach | s.Turns)
            start = tr("On your turn:") if isinstance(node, s.Turns) else tr("Again and again:")
            yield from [Item(e.sentences(facts.doc(node), start), inside)] if is_loop else inside
        elif names := offered_by(facts, (node,)):
            yield _decisions(facts, node, names, in_detail)


def _decisions(facts: Facts, node: s.Node, names: list[str], in_detail: bool) -> Item:
    actions = e.series(map(facts.action, names), "or")
    if not isinstance(node, s.Turns) and not (isinstance(node, s.Repeat) and node in facts.rules.flow):
        return Item(e.sentences(facts.doc(node), tr("Players choose: {actions}.", actions=actions)))
    choices = [each for each, _ in reachable(Voice(facts), node.body) if isinstance(each, s.Choose)]
    is_fixed = bool(choices) and (choices[0] in node.body or len(choices) == 1)
    first = facts.actions_called(choices[0].names) if is_fixed else names
    later = e.series((facts.action(name) for name in names if name not in first), "or")
    after = tr("The turn may also call for {actions}.", actions=later) if len(first) < len(names) else ""
    is_one = is_fixed and choices[0] in node.body
    start = tr("On your turn, take one action:") if is_one else tr("On your turn, as the rules offer them:")
    if in_detail:
        return Item(
            e.sentences(facts.doc(node), start),
            [*(Item(_summary(facts, name)) for name in first), *([Item(after)] if after else [])],
        )
    return Item(e.sentences(start, e.series(map(facts.action, first), "or") + ".", after))


def at_any_time(facts: Facts) -> list[Item]:
    items = []
    for name, window in facts.rules.windows.items():
        actions = offered(facts, s.Choose((s.Name(name),)))
        line = tr(
            "Before each decision under “How to play”, everybody in turn may choose {actions}, or carry on.",
            actions=actions,
        )
        if window.steps:
            steps = e.series(
                (link(f"term-{each.text}", strong(facts.word("", each.text))) for each in window.steps), "or"
            )
            line = e.sentences(line, tr("They may also do so before {steps}.", steps=steps))
        items.append(Item(e.sentences(line, tr("This goes round until nobody acts."))))
    return items


def in_brief(facts: Facts) -> list[Block]:
    return [
        Paragraph(e.sentences(strong(tr("The aim.")), aim(facts), _sources_of_points(facts))),
        Paragraph(strong(tr("The course of play."))),
        *listing([*course(facts, facts.rules.flow, True), *at_any_time(facts)]),
        Paragraph(strong(tr("How the game ends."))),
        *listing(ways_to_end(facts)),
    ]


def _sources_of_points(facts: Facts) -> str:
    lines = [name for name, node in facts.rules.scoring.items() if isinstance(node, s.ScoreLine)]
    names = e.series(link("scoring", facts.word("line", name)) for name in lines)
    return tr("Points come from {lines}.", lines=names) if lines else ""


def aid(facts: Facts) -> list[Block]:
    rules = facts.rules
    general = [each for each in facts.general_triggers if each.doc]
    reminders = [Item(facts.doc(each)) for each in general if each.event != s.Boundary("start", s.Name("game"), None)]
    numbers = [
        Item(e.sentences(facts.doc(node) or facts.title("", name), strong(facts.option_value(name))))
        for name, node in rules.options.items()
    ]
    scores = [*score_lines(facts), *who_wins(facts)]
    parts: list[tuple[str, list[Block]]] = [
        (tr("How to play"), listing([*course(facts, rules.flow, False), *at_any_time(facts)])),
        (tr("Actions"), listing([Item(_summary(facts, name)) for name in actions_in_order(facts)])),
        (tr("Remember"), listing(reminders[:_REMINDERS_ON_THE_AID])),
        (tr("The end"), listing(ways_to_end(facts))),
        (tr("Scoring"), listing(scores)),
        (tr("Numbers"), listing(numbers)),
        *_small_tables(facts),
    ]
    blocks = [block for title, inside in parts if inside for block in (Paragraph(strong(title)), *inside)]
    is_dense = sum(map(len, lines_of(blocks))) > _LETTERS_ON_A_PAGE
    return [Panel("aid dense" if is_dense else "aid", [Heading(2, tr("Player aid"), "aid"), *blocks])]


def _small_tables(facts: Facts) -> Iterator[tuple[str, list[Block]]]:
    """Those of pieces that a player has to look up, as far as there is room. A card with text speaks for itself."""
    room = _FACES_ON_THE_AID
    for name, piece in facts.program.piece_types.items():
        is_read = 2 * sum(bool(face.doc) for face in piece.faces) > len(piece.faces)
        is_listed = not any(isinstance(row, s.EveryFace) for row in facts.rules.rows[name].values())
        if is_listed and len(piece.faces) <= room and piece.attributes and not is_read:
            room -= len(piece.faces)
            yield e.capital(e.plural(facts.word("piece", name))), piece_table(facts, piece)
