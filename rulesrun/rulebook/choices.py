"""What a player chooses: the arguments of an action, and the answers to a question."""

from __future__ import annotations

from attrs import evolve

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import Item, strong, text
from rulesrun.rulebook.facts import Facts
from rulesrun.rulebook.groups import group
from rulesrun.rulebook.instructions import around, body_of, conditions, instructs
from rulesrun.rulebook.phrasing import tr
from rulesrun.rulebook.values import quantity
from rulesrun.rulebook.voice import NotPlain, Voice
from rulesrun_dsl import syntax as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.wording import marked
from rulesrun_interpreter.text.spelling import BETWEEN_BAGS


def action(voice: Voice, node: s.Action) -> list[Item]:
    """What to choose, on what conditions, and what then happens."""
    items = []
    for parameter in node.parameters or ():
        inner = voice.naming(parameter.name)
        items.append(_choice(voice, parameter, inner.locals[parameter.name.text]))
        if parameter.where:
            items += conditions(inner, parameter.where, parameter.reason, parameter)
        voice = inner
    # A parameter cannot have `##` text of its own.
    items = [evolve(item, gap=None) for item in items] if node.doc else items
    return [*items, *around(voice.facts, node.name, body_of(voice, node, node.body or ()))]


def _choice(voice: Voice, node: s.Parameter, name: str) -> Item:
    try:
        offer, noun = _offer(voice, voice.decided(node.domain)), voice.noun_for(node.name)
        is_clear = noun == voice.facts.noun(voice.facts.type_of(node.name)) and name == e.the(noun)
        line = tr("Choose {offer}.", offer=offer) if is_clear else tr("Choose {name}: {offer}.", name=name, offer=offer)
        if node.when:
            line = e.sentences(line, tr("Skip this unless {clause}.", clause=voice.clause(node.when)))
        if node.default:
            line = e.sentences(line, tr("If it is skipped, it is {value}.", value=voice.value(node.default)))
        gap = None
    except NotPlain:
        line, gap = tr("Choose {name}, as {rule} allows.", name=name, rule=voice.facts.cite(node)), node
    return Item(e.sentences(line, tr("Keep your choice secret.") if node.secret else ""), gap=gap)


def _offer(voice: Voice, domain: s.Node) -> str:
    match domain:
        case s.ListOf(items):
            return e.series(map(voice.operand, items), "or")
        case s.Call(s.Name("parts"), (pieces, *size)) if "parts" not in voice.facts.rules.terms:
            return _selection(voice, pieces, size[0] if size else None)
    found = group(voice, domain)
    return tr("one of {group}", group=found.whole) if found.whole else tr("any {item}", item=found.one)


def _selection(voice: Voice, pieces: s.Node, size: s.Node | None) -> str:
    found = group(voice, pieces)
    match size:
        case None:
            return tr("any number of {things}", things=found.many)
        case s.AtLeast(least):
            return tr("at least {number} of the {things}", number=voice.operand(least), things=found.many)
        case s.Binary(least, "..", most):
            low, high = voice.operand(least), voice.operand(most)
            return tr("from {low} to {high} of the {things}", low=low, high=high, things=found.many)
    if voice.known(size) is not None:
        return quantity(voice, size, found)
    if any(isinstance(each, s.Call) and each.name.text in ("min", "max") for each in s.descendants(size)):
        raise NotPlain
    return tr("some of the {things}, as many as {number}", things=found.many, number=voice.value(size))


@instructs(s.Ask)
def _ask(voice: Voice, node: s.Ask) -> list[Item]:
    player, answers = voice.operand(node.player) if node.player else voice.me, []
    for answer in (each for each in node.body if isinstance(each, s.Action)):
        title = strong(voice.facts.title("action", answer.name.text))
        answers.append(Item(e.sentences(f"{title}.", voice.facts.doc(answer)), action(voice, answer)))
    message = marked("{player:+chooses} one of these answers to {question}")
    message = message if answers[1:] else marked("{player:+is} asked {question}")
    line = tr(message, player=player, question=voice.value(node.question))
    return [Item(e.capital(line), answers)]


@instructs(s.AskForPieces)
def _ask_for_pieces(voice: Voice, node: s.AskForPieces) -> str:
    player, name = (
        voice.operand(node.player) if node.player else voice.me,
        voice.naming(node.name).locals[node.name.text],
    )
    offer = _selection(voice, node.source, node.size)
    return e.sentences(
        tr("{player:+picks} {name}: {offer}.", player=player, name=name, offer=offer),
        tr("If there are too few, take what there is.") if node.size else "",
        tr("Keep your choice secret.") if node.secret else "",
    )


def typed(facts: Facts, name: str) -> str:
    """How an action is typed at the table."""
    words, bags = [facts.word("action", name) if facts.is_translated else name], 0
    for parameter in facts.program.actions[name].parameters:
        is_bag = isinstance(t.definite(parameter.var.type), t.Bag | t.List)
        bags += is_bag
        word = facts.word("", parameter.var.name).upper().replace(" ", "_") + ("..." if is_bag else "")
        word = f"{BETWEEN_BAGS} {word}" if is_bag and bags > 1 else word
        words.append(f"[{word}]" if parameter.when else word)
    return text(" ".join(words))
