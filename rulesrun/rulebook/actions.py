"""Actions, the options of a question, triggers and the effects of faces."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress

from attrs import evolve

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import Block, Heading, Item, Items, Paragraph, code, paragraphs, prose, strong, text
from rulesrun.rulebook.facts import Facts, noun_of
from rulesrun.rulebook.groups import group, such_that
from rulesrun.rulebook.instructions import instructions, instructs, reactions, reminders, split_head
from rulesrun.rulebook.names import is_whole_place, label
from rulesrun.rulebook.voice import Local, Voice
from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.statements import Ask, is_spend, walk
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.text.spelling import BETWEEN_BAGS

_SAMPLE_DECISIONS = 400


def sample_moves(game: Game) -> dict[str, str]:
    """For as many actions as a little random play comes to, a move that was legal."""
    wanted = {name for name, action in game.program.actions.items() if action.parameters}
    found: dict[str, str] = {}
    chance, state = random.Random(0), None
    # A game that goes wrong in play still has a rulebook.
    with suppress(RulesError):
        for decision in range(_SAMPLE_DECISIONS):
            if wanted <= found.keys():
                break
            state = game.start(seed=decision) if state is None or state.over else state
            if not (moves := state.moves()):
                break
            found = {move.action: str(move) for move in reversed(moves)} | found
            state.apply(moves[int(chance.random() * len(moves))])
    return found


def steps(items: list[Item]) -> Block:
    if len(items) > 1 or (items and items[0].children):
        return Items(items, numbered=len(items) > 1)
    return Paragraph(items[0].line if items else "Nothing happens.")


def actions(facts: Facts, samples: dict[str, str]) -> Iterator[Block]:
    if facts.rules.actions:
        yield Heading(2, "Actions", "actions")
        yield Paragraph(
            "“You” are the player who takes the action. You may take one only when the rules offer it, "
            "and only if all its conditions hold before any of it is done."
        )
    for name, node in facts.rules.actions.items():
        yield Heading(3, e.capital(e.spoken(name)) + facts.change_mark(node), f"action-{name}")
        yield from paragraphs(node.doc)
        yield from _action(facts, node, samples.get(name))
    if answers := [_answer(facts, node) for name, node in facts.rules.asked.items() if name in facts.program.actions]:
        yield Heading(2, "Answers", "answers")
        yield Paragraph("What each answer does is given where its question is asked. On the computer:")
        yield Items(answers)


def _answer(facts: Facts, node: s.Action) -> Item:
    line = f"{strong(e.capital(e.spoken(node.name.text)))}: type {code(_typed(facts, node))}."
    picks = (each for each in facts.program.statements() if isinstance(each, Ask) and each.picking)
    if any(answer.name == node.name.text for pick in picks for answer in pick.answers):
        line += f" {prose(node.doc)}"
    return Item(line, anchor=f"action-{node.name.text}")


def _action(facts: Facts, node: s.Action, sample: str | None) -> Iterator[Block]:
    name, voice, choices = node.name.text, Voice(facts).within(node), []
    for parameter in node.parameters or ():
        voice, choice = _choice(voice, parameter)
        choices.append(choice)
    head, done = split_head(instructions(voice, node.body or ()))
    spends = any(map(is_spend, walk(facts.program.actions[name].head)))
    done = [*reactions(facts, name, spends), *done]
    done += reminders(facts, "afterwards", s.Around("after", (node.name,)))
    for title, items in (("Choose:", choices), ("Conditions:", head)):
        if items:
            yield from (Paragraph(strong(title)), Items(items))
    if done and (choices or head):
        yield Paragraph(strong("Then:"))
    yield steps(done) if done else Paragraph("Play goes on.")
    example = f", for example {code(text(sample))}" if sample and node.parameters else ""
    yield Paragraph(f"On the computer, type {code(_typed(facts, node))}{example}.")


@instructs(s.Ask)
def _ask(voice: Voice, node: s.Ask) -> list[Item]:
    player = voice.operand(node.player) if node.player else voice.me
    options = [_option(voice, each) for each in node.body if isinstance(each, s.Action)]
    line = f"{e.verb(player, 'is')} asked {voice.value(node.question)}, and {'choose' + 's' * (player != e.YOU)}:"
    return [Item(e.capital(line), options)]


def _option(voice: Voice, node: s.Action) -> Item:
    facts, name, choices = voice.facts, node.name.text, []
    for parameter in node.parameters or ():
        voice, choice = _choice(voice, parameter)
        choices.append(evolve(choice, line=f"Choose the {e.small(choice.line)}"))
    head, done = split_head(instructions(voice, node.body or ()))
    spends = any(isinstance(each, s.Spend) for each in node.body or ())
    conditions = [evolve(each, line=f"Only if {e.small(each.line)}") if each.role == "guard" else each for each in head]
    items = [*choices, *conditions, *reactions(facts, name, spends), *done]
    items += reminders(facts, "afterwards", s.Around("after", (node.name,)))
    title = f"{strong(e.capital(e.spoken(name)))}. {prose(node.doc)}"
    return Item(title.rstrip(), items)


def _choice(voice: Voice, node: s.Parameter) -> tuple[Voice, Item]:
    inner = voice.choosing(node.name)
    local, domain = inner.locals[node.name.text], voice.decided(node.domain)
    offers = []
    for alternative in [domain.then, domain.otherwise] if isinstance(domain, s.Conditional) else [domain]:
        found = group(voice, alternative)
        words = f"one of {found.whole}" if found.whole else f"any {found.one}"
        if isinstance(alternative, s.ListOf):
            words = e.series(map(voice.operand, alternative.items), "or")
        if node.where:
            words += such_that(inner, evolve(found, tail=""), local.phrase, node.where).tail
        offers.append(words)
    if isinstance(domain, s.Conditional):
        offers = [f"if {voice.clause(domain.condition)}, {offers[0]}; otherwise {offers[1]}"]
    line = e.sentence(f"{local.noun}: {offers[0]}")
    if node.when:
        default = f"it is {voice.value(node.default)}" if node.default else "there is none"
        line += f" Choose this only if {voice.clause(node.when)}; otherwise {default}."
    return inner, Item(line + " Keep it secret." * bool(node.secret))


def _typed(facts: Facts, node: s.Action) -> str:
    words, bags = [node.name.text], 0
    for parameter in facts.program.actions[node.name.text].parameters:
        is_bag = isinstance(t.definite(parameter.var.type), t.Bag | t.List)
        bags += is_bag
        word = f"{BETWEEN_BAGS} " * (is_bag and bags > 1) + parameter.var.name.upper() + "..." * is_bag
        words.append(f"[{word}]" if parameter.when else word)
    return text(" ".join(words))


def trigger(facts: Facts, node: s.Trigger) -> Iterator[Block]:
    voice, when = _event(Voice(facts).within(node), node.event)
    name = node.name.text
    yield Heading(3, e.capital(e.spoken(name)) + facts.change_mark(node), f"trigger-{name}")
    yield from paragraphs(node.doc)
    yield Paragraph(strong(e.capital(when)) + ":")
    yield steps(instructions(voice, node.body))


def _around(voice: Voice, event: s.Around) -> tuple[Voice, str]:
    rules, doings = voice.facts.rules, []
    for name in (each.text for each in event.names):
        if action := rules.actions.get(name) or rules.asked.get(name):
            for choice in action.parameters or ():
                voice = voice.choosing(choice.name)
        else:
            for parameter in rules.terms[name].parameters or ():
                voice, _ = voice.naming(parameter)
        doings.append(f"take the “{e.spoken(name)}” action" if action else f"carry out “{e.spoken(name)}”")
    return voice, f"{'just before' if event.moment == 'before' else 'after'} you {e.series(doings, 'or')}"


def _event(voice: Voice, event: s.Node) -> tuple[Voice, str]:
    facts = voice.facts
    if isinstance(event, s.Boundary):
        scope = {"turn": "your turn", "game": "the game"}.get(
            event.scope.text, f"the {e.spoken(event.scope.text)} phase"
        )
        phase = f" in the {e.spoken(event.phase.text)} phase" if event.phase else ""
        return voice, f"at the {event.edge} of {scope}{phase}"
    if isinstance(event, s.Around):
        return _around(voice, event)
    assert isinstance(event, s.PieceCrosses | s.Empties | s.RunsShort)
    zone = facts.program.stores[event.watched.zone.text]
    owners = [e.a(noun_of(owner.type)) for owner in zone.owners]
    for name, owner in zip(event.watched.owners, zone.owners, strict=False):
        voice = voice.binding(name, Local(f"that {noun_of(owner.type)}", noun_of(owner.type)))
    place = " at ".join([e.owned(owners[0], label(zone)), *owners[1:]]) if owners else f"the {label(zone)}"
    place = owners[0] if is_whole_place(facts, zone) else place
    if isinstance(event, s.Empties):
        return voice, f"when the last piece has left {place}"
    noun = noun_of(facts.type_of(event.piece)) if event.piece else ""
    if event.piece:
        voice = voice.binding(event.piece, Local(f"that {noun}", noun))
    if isinstance(event, s.PieceCrosses):
        return voice, f"when {e.a(noun)} has {'come into' if event.direction == 'enters' else 'left'} {place}"
    return voice, f"before taking more{f' of some {noun}' * bool(noun)} from {place} than is there"


def effects(facts: Facts) -> Iterator[Block]:
    faces = [row for rows in facts.rules.rows.values() for row in rows.values() if isinstance(row, s.Face) and row.body]
    if faces:
        yield Heading(2, "Effects", "effects")
        depth = facts.program.effect_depth
        limit = f" Effects may lie within one another up to {depth} deep." if depth > 1 else ""
        yield Paragraph(f"Carry out an effect only when a rule says so.{limit}")
    for face in faces:
        yield Heading(3, e.capital(e.spoken(face.name.text)) + facts.change_mark(face))
        yield from paragraphs(face.doc)
        yield steps(instructions(Voice(facts).within(face), face.body))
