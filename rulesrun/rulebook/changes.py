"""What the variants and settings have changed, in one list."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import Block, Heading, Item, Items, prose, strong, text
from rulesrun.rulebook.facts import Facts
from rulesrun.rulebook.phrasing import tr
from rulesrun_dsl.merging import variants
from rulesrun_dsl.merging.layers import Layer
from rulesrun_dsl.wording import marked

_VERBS = {"add": marked("Adds {what}."), "replace": marked("Changes {what}."), "remove": marked("Removes {what}.")}
_WHOLE = {
    "players": marked("the number of players"),
    "setup": marked("the setup"),
    "flow": marked("the course of play"),
}
_NAMED = {
    "options": marked("the option “{name}”"),
    "components": marked("the component “{name}”"),
    "terms": marked("the rule for “{name}”"),
    "actions": marked("the action “{name}”"),
    "triggers": marked("the rule “{name}”"),
    "scoring": marked("the scoring of “{name}”"),
    "flow": marked("the phase “{name}”"),
}


def differences(facts: Facts) -> Iterator[Block]:
    items = []
    for layer in facts.variants:
        # One that only changes the look, as a translation does, changes no rule.
        if changes := _changes(facts, layer):
            title = strong(tr("The variant “{variant}”", variant=facts.variant_name(layer)))
            items.append(Item(e.sentences(f"{title}.", prose(layer.doc)), changes))
    for name, option in facts.program.options.items():
        if option.value != option.default:
            now, before = (facts.said(option.type, value) for value in (option.value, option.default))
            line = tr("{option} is {now}, not {before}.", option=strong(facts.title("", name)), now=now, before=before)
            items.append(Item(e.sentences(line, facts.doc(facts.rules.options[name]))))
    for key, value in facts.checked.recipe.settings.items():
        face, dot, attribute = key.partition(".")
        if dot:
            face, attribute = facts.word("thing", face), strong(facts.word("", attribute))
            items.append(
                Item(tr("For {face}, {attribute} is {value}.", face=face, attribute=attribute, value=text(value)))
            )
    if items:
        yield from (Heading(2, tr("What is different"), "changes"), Items(items))


def _changes(facts: Facts, layer: Layer) -> list[Item]:
    own = [change for change in facts.rules.changes if change.layer is layer and change.section != "display"]
    own = [change for change in own if not (change.verb == "add" and change.name == change.section)]
    lines = [tr(_VERBS[change.verb], what=_changed(facts, change)) for change in own]
    for part, body in (("setup", facts.rules.setup), ("flow", facts.rules.flow)):
        adds = any(facts.origin(node) is layer and not facts.is_replacement(node) for node in body)
        if adds and not any(change.name == part for change in own):
            lines.append(tr("Adds to {what}.", what=tr(_WHOLE[part])))
    return [Item(line) for line in lines]


def _changed(facts: Facts, change: variants.Change) -> str:
    if change.name == change.section and change.name in _WHOLE:
        return tr(_WHOLE[change.name])
    if change.name == variants.RESULT:
        return tr("who wins")
    if change.section in _NAMED:
        return tr(_NAMED[change.section], name=facts.word("", change.name))
    return tr("the {type} “{name}”", type=facts.word("piece", change.section), name=facts.word("thing", change.name))
