"""The sections of a rulebook, in order."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from rulesrun.rulebook import bookkeeping, choices, clauses, definitions, handling, overview
from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.appendix import appendix
from rulesrun.rulebook.changes import differences
from rulesrun.rulebook.components import components
from rulesrun.rulebook.document import (
    Block,
    Heading,
    Item,
    Panel,
    Paragraph,
    code,
    listing,
    paragraphs,
    strong,
    table,
    text,
)
from rulesrun.rulebook.drawing import styles
from rulesrun.rulebook.endings import score_lines, who_wins
from rulesrun.rulebook.facts import Facts
from rulesrun.rulebook.instructions import instructions
from rulesrun.rulebook.names import label
from rulesrun.rulebook.pages import as_html
from rulesrun.rulebook.phrasing import tr, trn
from rulesrun.rulebook.placing import Placer
from rulesrun.rulebook.voice import Voice
from rulesrun.rulebook.worked import worked_examples
from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_interpreter.game import Game

# Importing these registers how each kind of node is put.
__all__ = ["bookkeeping", "clauses", "handling", "rulebook"]

_START, _END = (s.Boundary(edge, s.Name("game"), None) for edge in ("start", "end"))


def rulebook(game: Game) -> list[Block]:
    facts = Facts(game)
    placer = Placer(facts)
    with limits.room_to_recurse():
        examples = worked_examples(game)
        listed, long_lists = components(facts)
        blocks = [
            *_opening(facts),
            *placer.summary(Heading(2, tr("In brief"), "brief"), *overview.in_brief(facts)),
            *differences(facts),
            *listed,
            *_setup(placer),
            *_play(placer),
            *_actions(placer, examples),
            *_faces(placer),
            *_triggers(placer),
            *_scoring(placer),
            *examples.get(None, ()),
            *placer.leftovers(Heading(2, tr("Other terms"), "terms")),
            *_options(facts),
            *long_lists,
        ]
        aid = overview.aid(facts)
        return [*blocks, *appendix(facts, [*blocks, *aid]), *aid]


def web_page(game: Game) -> str:
    return as_html(rulebook(game), styles(game, "page.css"))


def _opening(facts: Facts) -> Iterator[Block]:
    players, allowed = len(facts.program.players.names), facts.program.player_range
    yield Heading(1, facts.word("game", "game"))
    yield from paragraphs(facts.program.doc)
    count = strong(trn("{count} player", "{count} players", players))
    other_counts = tr(
        "The game takes {fewest} to {most}, and some numbers may differ for another count.",
        fewest=allowed[0],
        most=allowed[-1],
    )
    seats = tr("Sit in order, from player 1 to player {last}.", last=players)
    line = tr("These rules are for {players}.", players=count)
    yield Paragraph(e.sentences(line, other_counts if len(allowed) > 1 else "", seats if players > 1 else ""))


def _at(facts: Facts, event: s.Node) -> list[Item]:
    return [definitions.trigger(facts, node) for node in facts.triggers(event)]


def _setup(placer: Placer) -> list[Block]:
    facts = placer.facts
    items = listing([*instructions(Voice(facts), facts.rules.setup), *_at(facts, _START)], True)
    return placer.section(Heading(2, tr("Setup"), "setup"), *items or [Paragraph(tr("There is nothing to set up."))])


def _play(placer: Placer) -> list[Block]:
    facts = placer.facts
    items = listing(instructions(Voice(facts), facts.rules.flow), True) or [Paragraph(tr("Nothing changes."))]
    windows = [Paragraph(item.line) for item in overview.at_any_time(facts)]
    return placer.section(Heading(2, tr("How to play"), "play"), *items, *windows)


def _actions(placer: Placer, examples: Mapping[str | None, Sequence[Block]]) -> Iterator[Block]:
    facts = placer.facts
    if facts.rules.actions:
        yield Heading(2, tr("Actions"), "actions")
        yield Paragraph(
            tr(
                "“You” are the player who takes the action. You may take one only when the rules offer it, if every "
                "“only if” holds before you start, and if you have all that it tells you to spend."
            )
        )
    for name in overview.actions_in_order(facts):
        node, voice = facts.rules.actions[name], Voice(facts)
        blocks = paragraphs(node.doc)
        if node.held:
            voice, zone = definitions.watched(voice, node.held.watched)
            face = facts.word("thing", node.held.face.text)
            if (store := facts.program.stores[node.held.watched.zone.text]).owners and store.owners[0].is_player:
                zone = e.owned(e.you(), label(facts, store))
                for owner in node.held.watched.owners[:1]:
                    voice = voice.binding(owner, e.you())
            blocks.append(Paragraph(tr("It needs {face:a} in {zone}.", face=face, zone=zone)))
        blocks += listing(choices.action(voice.within(node), node), True)
        blocks.append(Panel("typed", [Paragraph(tr("To type: {move}", move=code(choices.typed(facts, name))))]))
        yield from placer.section(
            Heading(3, facts.title("action", name) + facts.change_mark(node), f"action-{name}"), *blocks
        )
        yield from examples.get(name, ())


def _faces(placer: Placer) -> list[Block]:
    facts = placer.facts
    items = [item for face in facts.faces if (item := definitions.face(facts, face))]
    if not items:
        return []
    depth = facts.program.effect_depth
    intro = e.sentences(
        tr("Carry out an effect only when a rule says so.") if facts.program.effects else "",
        tr("Effects may lie within one another up to {depth} deep.", depth=depth) if depth > 1 else "",
    )
    heading = Heading(2, tr("Pieces with rules of their own"), "effects")
    return placer.section(heading, *paragraphs(intro), *listing(items))


def _triggers(placer: Placer) -> list[Block]:
    facts = placer.facts
    general = [each for each in facts.general_triggers if each.event != _END]
    left = [each for each in general if f"trigger-{each.name.text}" not in placer.stated]
    if not left:
        return []
    waits = any(isinstance(each.event, s.PieceCrosses | s.Empties | s.ComesTrue) and not each.at_once for each in left)
    intro = e.sentences(
        tr("If several apply at one moment, follow them in this order.") if left[1:] else "",
        tr("Unless it says “before” or “at once”, a rule waits until the action in hand is finished.") if waits else "",
    )
    items = [definitions.trigger(facts, node) for node in left]
    return placer.section(
        Heading(2, tr("Rules that apply by themselves"), "triggers"), *paragraphs(intro), *listing(items)
    )


def _scoring(placer: Placer) -> list[Block]:
    facts = placer.facts
    blocks = listing(_at(facts, _END))
    if lines := score_lines(facts):
        blocks += [Paragraph(tr("Your score is made up of:")), *listing(lines)]
    blocks.append(Paragraph(e.sentences(*(item.line for item in who_wins(facts)))))
    return placer.section(Heading(2, tr("Scoring, and who wins"), "scoring"), *blocks)


def _options(facts: Facts) -> Iterator[Block]:
    rows = [
        [
            e.sentences(facts.word("", name) if facts.is_translated else "", code(text(name))),
            facts.said(option.type, option.value) + facts.option_mark(name),
            facts.doc(facts.rules.options[name]),
        ]
        for name, option in facts.program.options.items()
    ]
    if rows:
        yield Heading(2, tr("Options"), "options")
        yield Paragraph(tr("These values are already written into the rules above."))
        yield from table([tr("Option"), tr("Value"), tr("Meaning")], rows)
