"""Terms, steps, triggers and the rules of faces, each as an item that leads with its name and its `##` text."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from attrs import evolve

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import Item, strong
from rulesrun.rulebook.facts import Facts
from rulesrun.rulebook.groups import going_through
from rulesrun.rulebook.instructions import (
    around,
    body_of,
    has_gaps,
    in_prose,
    inside_of,
    phase_link,
    settings_in,
    shapes_the_course,
)
from rulesrun.rulebook.names import is_whole_place, label, term_clause, term_value
from rulesrun.rulebook.phrasing import tr, trn
from rulesrun.rulebook.voice import NotPlain, Voice
from rulesrun_dsl import syntax as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.wording import marked

_BOUNDARIES = {
    ("start", "turn"): marked("At the start of your turn"),
    ("end", "turn"): marked("At the end of your turn"),
    ("start", "game"): marked("At the start of the game"),
    ("end", "game"): marked("At the end of the game"),
    ("start", "phase"): marked("At the start of the {phase} phase"),
    ("end", "phase"): marked("At the end of the {phase} phase"),
}
_CHANGES = {
    "+=": marked("Add {value} to {term}."),
    "-=": marked("Take {value} off {term}."),
    "=": marked("Change {term} to {value}."),
}


def titled(facts: Facts, node: s.Declaration, category: str = "") -> str:
    title = e.capital(facts.word(category, node.name.text).removeprefix("my "))
    return f"{strong(title)}.{facts.change_mark(node)}"


def described(facts: Facts, node: s.Node, exactly: Callable[[], Item], is_wanted: bool = True) -> Item:
    """The author's words, and then the rule in a sentence, if that is plain and adds to them."""
    try:
        if is_wanted or not node.doc:
            exact = exactly()
            return evolve(exact, line=e.sentences(facts.doc(node), e.capital(exact.line)))
    except NotPlain:
        pass
    if node.doc:
        return Item(in_prose(facts, node))
    return Item(e.sentences(tr("See {rule}.", rule=facts.cite(node)), settings_in(facts, node)), gap=node)


def term(facts: Facts, name: str) -> Item:
    node = facts.rules.terms[name]
    if isinstance(node, s.Step):
        return step(facts, Item(titled(facts, node)), name)
    has_number = any(isinstance(each, s.Number) and each.value > 1 for each in s.descendants(node))
    has_number = has_number or isinstance(node.value, s.Number | s.Literal)
    # A variant's term may have kept the text of the one that it replaces.
    is_wanted = has_number or bool(facts.options_in(node)) or facts.origin(node) is not None
    item = described(facts, node, partial(_definition, inside_of(facts, node), node), is_wanted)
    changers = dict.fromkeys(
        each.held.face.text for each in facts.rules.term_changes if each.held and each.term == node.name
    )
    changed = tr("It is changed by {faces}.", faces=e.series(facts.word("thing", each) for each in changers))
    line = e.sentences(titled(facts, node), item.line, changed if changers else "")
    return evolve(item, line=line, anchor=f"term-{name}")


def _definition(voice: Voice, node: s.Term) -> Item:
    name, parameters, value = node.name.text, node.parameters or (), voice.decided(node.value)
    if voice.facts.type_of(value) is t.TRUTH and (known := voice.known(value)) is not None:
        return Item(tr("As a rule, {clause}.", clause=term_clause(voice, name, parameters, bool(known))))
    if voice.facts.type_of(value) is t.TRUTH:
        start = term_clause(voice, name, parameters, True)
        if len(parts := voice.parts(value, "and")) > 2:
            below = [Item(e.capital(tr("{clause}.", clause=voice.clause(part)))) for part in parts]
            return Item(tr("{term} if all of these are so:", term=start), below)
        return Item(tr("{term} if {clause}.", term=start, clause=voice.clause(value)))
    start = term_value(voice, name, parameters)
    if isinstance(value, s.Cases):
        return Item(tr("{name:+is} the first of these that applies:", name=start), list(cases(voice, value.rows)))
    return Item(tr("{name:+is} {value}.", name=start, value=voice.value(node.value)))


def cases(voice: Voice, rows: Sequence[s.Node]) -> Iterator[Item]:
    for row in rows:
        if not isinstance(row, s.Case):
            raise NotPlain
        if row.condition is None or voice.known(row.condition):
            yield Item(tr("Otherwise: {value}.", value=voice.value(row.value)))
            return
        if voice.known(row.condition) is None:
            yield Item(tr("If {clause}: {value}.", clause=voice.clause(row.condition), value=voice.value(row.value)))


def step(facts: Facts, use: Item, name: str) -> Item:
    """The step, stated under an item that names it."""
    node = facts.rules.terms[name]
    assert isinstance(node, s.Step)
    voice, depth = inside_of(facts, node), ""
    if node.depth and isinstance(most := voice.known(node.depth), int):
        depth = trn("It may use itself, {count} deep.", "It may use itself, up to {count} deep.", most)
    items = body_of(voice, node, node.body)
    is_also_an_action = name in facts.rules.actions or name in facts.rules.asked
    marks = "" if facts.change_mark(node) in use.line else facts.change_mark(node)
    line = e.sentences(use.line + marks, facts.doc(node), depth)
    return Item(line, items if is_also_an_action else around(facts, node.name, items), f"term-{name}", gap=use.gap)


def trigger(facts: Facts, node: s.Trigger, voice: Voice | None = None) -> Item:
    """It is headed by its name, unless it stands under a face, whose `voice` is then given."""
    inner, when, gap = event_of((voice or Voice(facts)).within(node), node)
    when = tr("{event}, at once:", event=when) if node.at_once else tr("{event}:", event=when)
    items = body_of(inner, node, node.body) or [Item(tr("Nothing changes."))]
    if voice:
        return Item(when, items, gap=gap)
    return Item(e.sentences(titled(facts, node), facts.doc(node), when), items, f"trigger-{node.name.text}", gap=gap)


def event_of(voice: Voice, node: s.Trigger) -> tuple[Voice, str, s.Node | None]:
    facts = voice.facts
    match event := node.event:
        case s.Boundary(edge, scope, phase):
            message = _BOUNDARIES.get((edge, scope.text), _BOUNDARIES[edge, "phase"])
            when = tr(message, phase=phase_link(facts, scope.text))
            if phase:
                when = tr("{event} in the {phase} phase", event=when, phase=phase_link(facts, phase.text))
            return voice, when, None
        case s.Around():
            return *_around(voice, event), None
        case s.PieceCrosses() | s.Empties() | s.RunsShort():
            return *_of_a_zone(voice, event), None
    assert isinstance(event, s.ComesTrue)
    inner = voice.naming(event.each.name) if event.each else voice
    try:
        if event.each is None:
            return voice, tr("Each time it comes true that {clause}", clause=voice.clause(event.condition)), None
        inner, found = going_through(voice, event.each, ())
        clause = inner.clause(event.condition)
        return inner, tr("Each time it comes true of {item:a} that {clause}", item=found.one, clause=clause), None
    except NotPlain:
        return inner, tr("Each time {rule} comes true", rule=facts.cite(event)), None if node.doc else event


def _around(voice: Voice, event: s.Around) -> tuple[Voice, str]:
    rules, names = voice.facts.rules, []
    for name in (each.text for each in event.names):
        action = rules.actions.get(name) or rules.asked.get(name)
        for parameter in (
            [each.name for each in action.parameters or ()] if action else rules.terms[name].parameters or ()
        ):
            voice = voice.naming(parameter)
        names.append(strong(voice.facts.word("action" if action else "", name)))
    message = marked("Just before {actions}") if event.moment == "before" else marked("After {actions}")
    return voice, tr(message, actions=e.series(names, "or"))


def watched(voice: Voice, node: s.Watched) -> tuple[Voice, str]:
    """The zone, and the voice in which its owner is `that player`."""
    facts = voice.facts
    zone = facts.program.stores[node.zone.text]
    owners = [facts.noun(owner.type) for owner in zone.owners]
    for name, owner in zip(node.owners, owners, strict=False):
        voice = voice.binding(name, tr("that {noun}", noun=owner))
    if not owners:
        return voice, e.the(label(facts, zone))
    place = e.a(owners[0]) if is_whole_place(facts, zone) else e.owned(e.a(owners[0]), label(facts, zone))
    return voice, tr("{zone} at {place}", zone=place, place=e.a(owners[1])) if owners[1:] else place


def _of_a_zone(voice: Voice, event: s.PieceCrosses | s.Empties | s.RunsShort) -> tuple[Voice, str]:
    voice, zone = watched(voice, event.watched)
    if isinstance(event, s.Empties):
        return voice, tr("When the last piece has left {zone}", zone=zone)
    if event.piece is None:
        return voice, tr("Before taking more from {zone} than is there", zone=zone)
    noun = voice.facts.noun(voice.facts.type_of(event.piece))
    voice = voice.binding(event.piece, tr("that {noun}", noun=noun))
    if isinstance(event, s.RunsShort):
        return voice, tr("Before taking more of {piece:a} from {zone} than is there", piece=noun, zone=zone)
    if event.direction == "enters":
        return voice, tr("When {piece:a} has come into {zone}", piece=noun, zone=zone)
    return voice, tr("When {piece:a} has left {zone}", piece=noun, zone=zone)


def face(facts: Facts, node: s.Face) -> Item | None:
    """Its effect and its lasting rules, if it has any."""
    rules, voice, items = facts.rules, Voice(facts).within(node), []
    if effect := body_of(voice, evolve(node, doc=""), node.body):
        items.append(Item(tr("Its effect:"), effect))
    lasting: list[s.TermChange | s.Trigger | s.Action] = [
        *rules.term_changes,
        *rules.triggers.values(),
        *rules.actions.values(),
    ]
    own = [(each.held, each) for each in lasting if each.held and each.held.face == node.name]
    for zone in dict.fromkeys(held.watched for held, _ in own):
        inner, place = watched(voice, zone)
        below = [_lasting(inner, held, rule) for held, rule in own if held.watched == zone]
        items.append(Item(tr("While it lies in {zone}, once for each copy:", zone=place), below))
    if not items:
        return None
    is_as_written = not (facts.origin(node) or any(map(facts.options_in, [node, *(rule for _, rule in own)])))
    if (
        node.doc
        and (is_as_written or has_gaps(items))
        and not any(map(shapes_the_course, [node, *(rule for _, rule in own)]))
    ):
        lines = dict.fromkeys(map(facts.cite, [*node.body, *(rule for _, rule in own)]))
        return Item(e.sentences(titled(facts, node, "thing"), facts.doc(node), *lines))
    return Item(e.sentences(titled(facts, node, "thing"), facts.doc(node)), items)


def _lasting(voice: Voice, held: s.Held, rule: s.TermChange | s.Trigger | s.Action) -> Item:
    facts = voice.facts
    if isinstance(rule, s.Action):
        return Item(tr("It gives the action {action}.", action=facts.action(rule.name.text)))
    if isinstance(rule, s.Trigger):
        item = trigger(facts, evolve(rule, doc=""), voice)
    else:
        item = described(facts, rule, partial(_term_change, voice, rule))
    return evolve(item, line=e.sentences(tr("For its owner alone:") if held.only_for else "", item.line))


def _term_change(voice: Voice, node: s.TermChange) -> Item:
    changed = voice.facts.rules.terms[node.term.text]
    voice = evolve(voice, locals=voice.locals | inside_of(voice.facts, changed).locals)
    name = term_value(voice, node.term.text, changed.parameters or ())
    if isinstance(node.value, s.Literal) and node.value.word != "none":
        line = tr(
            "{clause}.", clause=term_clause(voice, node.term.text, changed.parameters or (), node.value.word == "yes")
        )
    else:
        line = tr(
            _CHANGES[node.operator], term=name, value=voice.binding(node.term, tr("its value so far")).value(node.value)
        )
    return Item(e.sentences(tr("If {clause}:", clause=voice.clause(node.condition)) if node.condition else "", line))
