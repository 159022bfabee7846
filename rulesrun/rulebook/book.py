"""The sections of a rulebook, in order."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from rulesrun.rulebook import actions, clauses, handling
from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.components import components
from rulesrun.rulebook.document import (
    Block,
    Heading,
    Item,
    Items,
    Paragraph,
    code,
    paragraphs,
    prose,
    strong,
    table,
    text,
)
from rulesrun.rulebook.facts import Facts, item_of, said, variant_name
from rulesrun.rulebook.groups import key_phrase
from rulesrun.rulebook.instructions import ABOUT_TO_MOVE, instructions, reactions
from rulesrun.rulebook.names import term_clause, term_value
from rulesrun.rulebook.values import conditions, definition
from rulesrun.rulebook.voice import Voice
from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.merging import variants
from rulesrun_dsl.model import types as t
from rulesrun_interpreter.game import Game

# Importing these registers how each kind of node is put.
__all__ = ["clauses", "handling", "rulebook"]

_START, _END = (s.Boundary(edge, s.Name("game"), None) for edge in ("start", "end"))
_VERBS = {"add": "Adds", "replace": "Changes", "remove": "Removes"}
_SECTIONS = {
    **{"options": "the option", "components": "the component", "terms": "the rule for", "actions": "the action"},
    **{"triggers": "the rule", "scoring": "the scoring of", "flow": "the phase"},
}


def rulebook(game: Game) -> list[Block]:
    facts = Facts(game.checked)
    with limits.room_to_recurse():
        return [
            *_opening(facts),
            *_differences(facts),
            *components(facts),
            *_setup(facts),
            Heading(2, "How to play", "play"),
            actions.steps(instructions(Voice(facts), facts.rules.flow)),
            *actions.actions(facts, actions.sample_moves(game)),
            *actions.effects(facts),
            *_triggers(facts),
            *_ending(facts),
            *_glossary(facts),
            *_options(facts),
        ]


def _opening(facts: Facts) -> Iterator[Block]:
    program = facts.program
    players, allowed = len(program.players.names), program.player_range
    yield Heading(1, text(program.title))
    yield from paragraphs(program.doc)
    line = f"These rules are for {strong(e.counted(players, 'player'))}"
    if len(allowed) > 1:
        line += f". The game takes {allowed[0]} to {allowed[-1]}, and some numbers may differ for another count"
    seats = f" Sit in order, from player 1 ({code('p1')}) to player {players}." if players > 1 else ""
    yield Paragraph(f"{line}.{seats}")


def _differences(facts: Facts) -> Iterator[Block]:
    items = []
    for layer in facts.variants:
        changes = [Item(_change(facts, change)) for change in facts.rules.changes if change.layer is layer]
        for part, body in (("setup", facts.rules.setup), ("course of play", facts.rules.flow)):
            added = [node for node in body if facts.origin(node) is layer and not facts.is_replacement(node)]
            if added and not any(part in each.line for each in changes):
                changes.append(Item(f"Adds to the {part}."))
        items.append(Item(f"{strong(e.capital(variant_name(layer)))}. {prose(layer.doc)}".rstrip(), changes))
    for name, option in facts.program.options.items():
        if option.value != option.default:
            now, before = (said(option.type, value) for value in (option.value, option.default))
            items.append(
                Item(f"{strong(e.capital(e.spoken(name)))} is {now}, not {before}. {prose(option.doc)}".rstrip())
            )
    for key, value in facts.checked.recipe.settings.items():
        face, dot, attribute = key.partition(".")
        if dot:
            items.append(Item(f"For {code(text(face))}, {strong(e.spoken(attribute))} is {text(value)}."))
    if items:
        yield from (Heading(2, "What is different", "changes"), Items(items))


def _change(facts: Facts, change: variants.Change) -> str:
    whole = {
        "players": "the number of players",
        "setup": "the setup",
        "flow": "the course of play",
        "display": "the look",
    }
    if change.name == change.section and change.name in whole:
        return f"Changes {whole[change.name]}."
    if change.name == variants.RESULT:
        return f"{_VERBS[change.verb]} who wins."
    what = _SECTIONS.get(change.section, f"the {e.spoken(change.section)}")
    return f"{_VERBS[change.verb]} {what} “{e.spoken(change.name)}”."


def _at(facts: Facts, event: s.Node) -> Iterator[Item]:
    for node in facts.triggers(event):
        title = f"{strong(e.capital(e.spoken(node.name.text)))}.{facts.change_mark(node)} {prose(node.doc)}"
        yield Item(title.rstrip(), instructions(Voice(facts).within(node), node.body))


def _setup(facts: Facts) -> Iterator[Block]:
    items = [*instructions(Voice(facts), facts.rules.setup), *_at(facts, _START)]
    yield Heading(2, "Setup", "setup")
    yield actions.steps(items) if items else Paragraph("There is nothing to set up.")


def _triggers(facts: Facts) -> Iterator[Block]:
    triggers = [node for node in facts.rules.triggers.values() if node.event not in (_START, _END)]
    if triggers:
        yield Heading(2, "Rules that apply by themselves", "triggers")
    line = "If several apply at one moment, follow them in this order." * (len(triggers) > 1)
    if any(isinstance(node.event, s.PieceCrosses | s.Empties) for node in triggers):
        line += " Those about a piece that has moved wait until the action or instruction in hand is finished."
    if line:
        yield Paragraph(line.lstrip())
    for node in triggers:
        yield from actions.trigger(facts, node)


def _end_of(facts: Facts, body: s.Body) -> str | None:
    """When the flow runs out, or None if it never does."""
    match last := body[-1]:
        case s.Phase():
            return _end_of(facts, last.body)
        case s.Turns(once=None, until=None):
            return None
        case s.Turns(once=None, until=s.Node() as until):
            return f"when, before a turn, {Voice(facts, ABOUT_TO_MOVE).clause(until)}"
    return "when all that is under “How to play” is done"


def _ending(facts: Facts) -> Iterator[Block]:
    scoring, voice = facts.rules.scoring, Voice(facts)
    ends = [node for node in facts.nodes if isinstance(node, s.End)]
    endings = [node for node in ends if node.scope.text == "game"]
    finished = _end_of(facts, facts.rules.flow)
    if any(node.scope.text not in ("game", "turn") for node in ends) or not (finished or endings):
        finished = "when all that is under “How to play” is done"
    yield Heading(2, "The end, and who wins", "scoring")
    yield Paragraph(
        f"The game ends {', or '.join(filter(None, [finished, 'as soon as a rule says so' * bool(endings)]))}."
    )
    if closing := list(_at(facts, _END)):
        yield Items(closing)
    if lines := [_score_line(voice.within(node), node) for node in scoring.values() if isinstance(node, s.ScoreLine)]:
        yield from (Paragraph("Your score is the total of:" if lines[1:] else "Your score is:"), Items(lines))
    if isinstance(teams := scoring.get(variants.TEAMS), s.Teams):
        shared = evolve(voice, me="the player").value(teams.team)
        yield Paragraph(
            f"Players are a team if this is the same for them: {shared}. "
            f"A team adds up its scores, and wins or loses together.{facts.change_mark(teams)}"
        )
    if variants.ZERO_SUM in scoring:
        yield Paragraph("The scores add up to 0: what one player gains, others lose.")
    result = _result(voice, scoring.get(variants.RESULT), "team" if teams else "player")
    if any(node.winners for node in endings):
        result = f"If a rule that ends the game says who wins, that decides it. Otherwise {e.small(result)}"
    yield Paragraph(result if finished or not all(node.winners for node in endings) else "That rule says who wins.")


def _explained(title: str, doc: str, exact: Item) -> Item:
    """The author's words, and then the rule itself."""
    return evolve(
        exact, line=f"{title} {prose(doc)} Exactly: {e.small(exact.line)}" if doc else f"{title} {exact.line}"
    )


def _score_line(voice: Voice, node: s.ScoreLine) -> Item:
    title = f"{strong(e.capital(e.spoken(node.name.text)))}.{voice.facts.change_mark(node)}"
    if node.value is None:
        return Item(f"{title} {prose(node.doc) or 'The points that you scored under this name in play.'}")
    return _explained(title, node.doc, definition(voice, "you score", node.value))


def _won_by(voice: Voice, winners: s.Node) -> str:
    match winners:
        case s.Conditional(s.Name("Player"), condition, s.ListOf(())):
            return f"You all win if {voice.clause(condition)}. Otherwise you all lose."
    many = item_of(voice.facts.type_of(winners)) is not None
    return f"The winner{'s are' if many else ' is'} {voice.value(winners)}. If that is nobody, all lose."


def _result(voice: Voice, node: s.Node | None, side: str) -> str:
    if isinstance(node, s.WonBy):
        line = _won_by(voice, node.winners)
    elif isinstance(node, s.Ranking):
        keys = ", then ".join(
            key_phrase(evolve(voice, me="that player"), key, "that player") for key in node.tie_breaks
        )
        ties = f"A tie goes to the {side} with {keys}. If that is tied too, they" if keys else f"Tied {side}s"
        line = f"The {side} with the {node.word} score wins. {ties} share the win."
    else:
        return "The game is a draw."
    return line + voice.facts.change_mark(node)


def _glossary(facts: Facts) -> Iterator[Block]:
    entries: dict[str, Item] = {}
    while waiting := [name for name in facts.terms if name not in entries]:
        entries |= {name: _term(facts, name) for name in waiting}
    if entries:
        yield Heading(2, "What the terms mean", "terms")
        yield Paragraph("Here “you” are whoever is acting or being scored, or between turns the player about to move.")
        yield Items([entries[name] for name in sorted(entries, key=lambda name: name.removeprefix("my_"))])


def _term(facts: Facts, name: str) -> Item:
    node = facts.rules.terms[name]
    voice, parameters = Voice(facts, step=name).within(node), node.parameters or ()
    for parameter in parameters:
        voice, _ = voice.naming(parameter)
    if isinstance(node, s.Step):
        inputs = f", for {e.series(voice.locals[each.text].phrase for each in parameters)}" if parameters else ""
        item = Item(f"Do this{inputs}:", [*reactions(facts, name, False), *instructions(voice, node.body)])
    elif facts.type_of(node.value) is t.TRUTH:
        item = conditions(voice, f"{term_clause(voice, name, parameters, True)} if", node.value)
    else:
        is_plural = any(map(e.looks_plural, name.split("_")))
        verb = "is" if not item_of(facts.type_of(node.value)) else "are" if is_plural else "consists of"
        item = definition(voice, f"{term_value(voice, name, parameters)} {verb}", node.value)
    title = f"{strong(e.capital(e.spoken(name).removeprefix('my ')))}.{facts.change_mark(node)}"
    return evolve(_explained(title, node.doc, item), anchor=f"term-{name}")


def _options(facts: Facts) -> Iterator[Block]:
    rows = [
        [code(text(name)), said(option.type, option.value) + facts.option_mark(name), prose(option.doc)]
        for name, option in facts.program.options.items()
    ]
    if rows:
        yield Heading(2, "Options", "options")
        yield Paragraph("These values are already written into the rules above.")
        yield from table(["Option", "Value", "Meaning"], rows)
