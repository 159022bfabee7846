"""Statements, as instructions. The author's `##` text leads, and what has no plain sentence points to the appendix."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from attrs import evolve

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import Item, every_item, link, strong, unstyled
from rulesrun.rulebook.facts import Facts
from rulesrun.rulebook.groups import going_through
from rulesrun.rulebook.phrasing import tr, trn
from rulesrun.rulebook.voice import NotPlain, Voice
from rulesrun_dsl import syntax as s
from rulesrun_dsl.wording import marked

_Wording = TypeVar("_Wording", bound=Callable[..., str | list[Item]])
INSTRUCTIONS: dict[type, Callable[[Voice, Any], str | list[Item]]] = {}
_LONGEST_SENTENCE = 150
# Lines that shape the course of play, which are set out even under `##` text.
_COURSE = s.Choose | s.Ask | s.AskForPieces | s.Turns | s.Phase | s.Together


def instructs(*kinds: type[s.Node]) -> Callable[[_Wording], _Wording]:
    """Register how a kind of statement is put: as sentences, or as items. It may raise NotPlain."""

    def register(wording: _Wording) -> _Wording:
        INSTRUCTIONS.update(dict.fromkeys(kinds, wording))
        return wording

    return register


def instructions(voice: Voice, body: s.Body) -> list[Item]:
    items: list[Item] = []
    for node in map(voice.facts.rules.meant, body):
        made = _line(voice.within(node), node)
        if voice.facts.origin(node) is not voice.layer:
            made = [evolve(item, line=item.line + voice.facts.change_mark(node)) for item in made]
        items += made
        if isinstance(node, s.Let | s.OwnVariable | s.AskForPieces):
            voice = voice.naming(node.name, voice.facts.type_of(node.value) if isinstance(node, s.Let) else None)
    return items


def _line(voice: Voice, node: s.Node) -> list[Item]:
    facts, is_course = voice.facts, shapes_the_course(node)
    try:
        if type(node) not in INSTRUCTIONS:
            raise NotPlain
        said = INSTRUCTIONS[type(node)](voice, node)
    except NotPlain:
        return [_unsaid(voice, node)]
    items = [Item(e.capital(said))] if isinstance(said, str) else said
    if not node.doc or not items or isinstance(node, s.Phase):
        return items
    if is_course or items[0].step:
        return [evolve(items[0], line=e.sentences(facts.doc(node), items[0].line)), *items[1:]]
    if len([*every_item(items)]) > 2 and not has_gaps(items):
        return [Item(facts.doc(node), items)]
    return [Item(_line_in_prose(voice, node))]


def _line_in_prose(voice: Voice, node: s.Node) -> str:
    """Later lines use what a `let` names."""
    line = in_prose(voice.facts, node)
    return (
        e.capital(tr("{name}: {meaning}", name=_called(voice, node), meaning=line)) if isinstance(node, s.Let) else line
    )


def _called(voice: Voice, node: s.Let) -> str:
    return voice.naming(node.name, voice.facts.type_of(node.value)).locals[node.name.text]


def shapes_the_course(node: s.Node) -> bool:
    return any(isinstance(each, _COURSE) for each in s.descendants(node))


def in_prose(facts: Facts, node: s.Node) -> str:
    """The author's words, the values of the options that they cannot give, and where to find the rule itself."""
    return e.sentences(facts.doc(node), settings_in(facts, node), facts.cite(node))


def settings_in(facts: Facts, node: s.Node) -> str:
    values = [f"{facts.word('', name)}: {facts.option_value(name)}" for name in facts.options_in(node)]
    return f"({e.capital('; '.join(values))}.)" if values else ""


def _unsaid(voice: Voice, node: s.Node) -> Item:
    facts, children = voice.facts, []
    if shapes_the_course(node) and (body := getattr(node, "body", ())) and not isinstance(node, s.Ask):
        voice = voice.naming(node.name) if isinstance(node, s.ForEach) else voice
        children = turn(voice, body) if isinstance(node, s.Turns) else instructions(voice, body)
    if node.doc:
        return Item(_line_in_prose(voice, node), children)
    if isinstance(node, s.Let):
        line = tr("Work out {name} by {rule}.", name=_called(voice, node), rule=facts.cite(node))
    else:
        line = tr("As {rule} says:", rule=facts.cite(node)) if children else tr("Follow {rule}.", rule=facts.cite(node))
    return Item(e.sentences(line, "" if children else settings_in(facts, node)), children, gap=node)


def has_gaps(items: Iterable[Item]) -> bool:
    return any(item.gap for item in every_item(items))


def under(start: str, items: Sequence[Item]) -> list[Item]:
    """Instructions that go on from `start`: on the same line, if there is only a short one."""
    is_single = len(items) == 1 and not (items[0].children or items[0].step or items[0].phase)
    if is_single and len(unstyled(start + items[0].line)) < _LONGEST_SENTENCE:
        return [evolve(items[0], line=f"{e.capital(start)} {e.small(items[0].line)}")]
    return [Item(e.capital(start), items)] if items else []


def reminders(facts: Facts, message: str, *events: s.Node) -> list[Item]:
    """The message names the `{rules}` that these events set off."""
    names = [
        link(f"trigger-{each.name.text}", strong(facts.title("", each.name.text))) for each in facts.triggers(*events)
    ]
    return [Item(tr(message, rules=e.series(names)))] if names else []


def around(facts: Facts, name: s.Name, items: Sequence[Item]) -> list[Item]:
    """The instructions of an action or step, between its triggers."""
    before = reminders(
        facts, marked("Before this takes effect, once it is paid for: {rules}."), s.Around("before", (name,))
    )
    return [*before, *items, *reminders(facts, marked("Afterwards: {rules}."), s.Around("after", (name,)))]


def turn(voice: Voice, body: s.Body) -> list[Item]:
    phases = [None, *map(s.Name, voice.phases)]
    start, end = ([s.Boundary(edge, s.Name("turn"), phase) for phase in phases] for edge in ("start", "end"))
    return [
        *reminders(voice.facts, marked("At the start of the turn: {rules}."), *start),
        *instructions(evolve(voice, me=e.you()), body),
        *reminders(voice.facts, marked("At the end of the turn: {rules}."), *end),
    ]


def phase(voice: Voice, node: s.Phase) -> list[Item]:
    start, end = (s.Boundary(edge, node.name, None) for edge in ("start", "end"))
    return [
        *reminders(voice.facts, marked("At the start of the phase: {rules}."), start),
        *instructions(evolve(voice, phases=(*voice.phases, node.name.text)), node.body),
        *reminders(voice.facts, marked("At the end of the phase: {rules}."), end),
    ]


def phase_link(facts: Facts, name: str) -> str:
    return link(f"phase-{name}", strong(facts.word("phase", name)))


@instructs(s.Phase)
def _phase(voice: Voice, node: s.Phase) -> list[Item]:
    line = tr("Play the {phase} phase.", phase=phase_link(voice.facts, node.name.text))
    return [Item(line, phase(voice, node), phase=node)]


@instructs(s.If)
def _if(voice: Voice, node: s.If) -> list[Item]:
    items: list[Item] = []
    rest: s.Body = (node,)
    while len(rest) == 1 and isinstance(branch := rest[0], s.If):
        known, marks = voice.known(branch.condition), voice.option_marks(branch.condition)
        rest = branch.body if known else branch.otherwise
        if known is None:
            done = instructions(voice, branch.body)
            runs_a_step = any(voice.facts.category(each) == "step" for each in s.descendants(branch.condition))
            if done or rest or runs_a_step:
                items += _branch(voice, branch, done or [Item(tr("Do nothing."))], not items)
        elif marks:
            last = [evolve(item, line=item.line + marks) for item in instructions(voice, rest)]
            return [*items, *under(tr("Otherwise:"), last)] if items else last
    last = instructions(voice, rest)
    return [*items, *under(tr("Otherwise:"), last)] if items else last


def _branch(voice: Voice, node: s.If, done: list[Item], is_first: bool) -> list[Item]:
    try:
        clause, gap = voice.clause(node.condition), None
    except NotPlain:
        clause, gap = tr("the condition of {rule} holds", rule=voice.facts.cite(node)), node
    if voice.decided(node.condition) is not node.condition:
        clause += voice.option_marks(node.condition)
    start = tr("If {clause}:", clause=clause) if is_first else tr("Otherwise, if {clause}:", clause=clause)
    return [evolve(item, gap=gap or item.gap) for item in under(start, done)]


@instructs(s.ForEach)
def _for_each(voice: Voice, node: s.ForEach) -> list[Item]:
    inner, found = going_through(voice, s.ForClause(node.name, node.source), node.clauses)
    return under(tr("For each {item}:", item=found.one), instructions(inner, node.body))


@instructs(s.Repeat)
def _repeat(voice: Voice, node: s.Repeat) -> list[Item]:
    if voice.known(node.condition) is (node.word == "while"):
        line = tr("Repeat until a rule ends it:") + voice.option_marks(node.condition)
    elif node.word == "while":
        line = tr("As long as {clause}:", clause=voice.clause(node.condition))
    else:
        line = tr("Until {clause} (check before each time):", clause=voice.clause(node.condition))
    return [Item(line, instructions(voice, node.body))]


@instructs(s.RepeatTimes)
def _repeat_times(voice: Voice, node: s.RepeatTimes) -> list[Item]:
    if isinstance(known := voice.known(node.times), int):
        line = trn("Do this {number} time:", "Do this {number} times:", known, number=voice.value(node.times))
    else:
        line = tr("Do this as many times as {number}:", number=voice.value(node.times))
    return [Item(line, instructions(voice, node.body))]


def before_a_turn(voice: Voice) -> Voice:
    return evolve(voice, me=tr("the player about to move"))


@instructs(s.Turns)
def _turns(voice: Voice, node: s.Turns) -> list[Item]:
    first = voice.value(node.first) if node.first else tr("player {number}", number=1)
    message = marked("Take one turn each in seat order, starting with {first}.")
    order = tr(message if node.once else marked("Take turns in seat order, starting with {first}."), first=first)
    stop, gap = "", None
    try:
        if node.until:
            stop = tr("Stop when, before a turn, {clause}.", clause=before_a_turn(voice).clause(node.until))
    except NotPlain:
        rule = voice.facts.cite(node)
        stop, gap = (rule, None) if node.doc else (tr("Stop when {rule} says.", rule=rule), node)
    return [Item(e.sentences(order, stop, tr("On your turn:")), turn(voice, node.body), gap=gap)]


def offered(facts: Facts, node: s.Choose) -> str:
    return e.series(map(facts.action, facts.actions_called(node.names)), "or")


@instructs(s.Choose)
def _choose(voice: Voice, node: s.Choose) -> str:
    count, actions = len(voice.facts.actions_called(node.names)), offered(voice.facts, node)
    if count == 1:
        return tr("Take the action {action}.", action=actions)
    return tr("Take one action: {actions}.", actions=actions)


@instructs(s.As)
def _as(voice: Voice, node: s.As) -> str | list[Item]:
    player = voice.operand(node.player)
    match node.body:
        case (s.Choose() as choice,) if len(voice.facts.actions_called(choice.names)) == 1:
            return tr("{player:+takes} the action {action}.", player=player, action=offered(voice.facts, choice))
        case (s.Choose() as choice,):
            return tr("{player:+takes} one action: {actions}.", player=player, actions=offered(voice.facts, choice))
    return [Item(e.capital(tr("{player:+does} this, as “you”:", player=player)), instructions(voice, node.body))]


@instructs(s.Together)
def _together(voice: Voice, node: s.Together) -> str:
    choice = node.body[0]
    assert isinstance(choice, s.Choose)
    return tr(
        "At the same time and in secret, {players} each decide on an action: {actions}. They carry these out in seat "
        "order.",
        players=voice.operand(node.players) if node.players else tr("all players"),
        actions=offered(voice.facts, choice),
    )


def conditions(voice: Voice, condition: s.Node, reason: s.Node | None, line: s.Node) -> list[Item]:
    """One item for each part. Where a part has no plain sentence, the author's reason for refusing stands in."""
    parts = [part for part in voice.parts(condition, "and") if not voice.known(part)]
    try:
        return [Item(tr("Only if {clause}.", clause=voice.clause(part))) for part in parts]
    except NotPlain:
        rule = voice.facts.cite(line)
    if isinstance(reason, s.Message):
        return [Item(tr("Only if {rule} allows it. If not: {reason}", rule=rule, reason=voice.value(reason)), gap=line)]
    return [Item(tr("Only if {rule} allows it.", rule=rule), gap=line)]


@instructs(s.Require)
def _require(voice: Voice, node: s.Require) -> list[Item]:
    return conditions(voice, node.condition, node.reason, node)


@instructs(s.Let)
def _let(voice: Voice, node: s.Let) -> str:
    return tr("{name:+is} {value}.", name=_called(voice, node), value=voice.value(node.value))


@instructs(s.OwnVariable)
def _own_variable(voice: Voice, node: s.OwnVariable) -> str:
    start = voice.value(node.initial) if node.initial else tr("nothing")
    return tr(
        "Keep track of {name}, starting with {value}.", name=voice.naming(node.name).locals[node.name.text], value=start
    )


@instructs(s.RunStep)
def _run_step(voice: Voice, node: s.RunStep) -> list[Item]:
    """Only the values that go by another name inside the step are given."""
    facts, name = voice.facts, node.name.text
    inside, given = inside_of(facts, facts.rules.terms[name]), []
    for parameter, argument in zip(facts.rules.terms[name].parameters or (), node.arguments or (), strict=True):
        if (value := voice.value(argument)) != (called := inside.locals[parameter.text]):
            given.append(tr("{name:+is} {value}", name=called, value=value))
    step = link(f"term-{name}", strong(facts.title("", name)))
    return [Item(tr("{step}, where {values}.", step=step, values=e.series(given)) if given else f"{step}.", step=name)]


def inside_of(facts: Facts, node: s.Term | s.Step) -> Voice:
    voice = Voice(facts).within(node)
    for parameter in node.parameters or ():
        uses = (each for each in s.descendants(node) if each == parameter)
        voice = voice.naming(parameter, next(filter(None, map(facts.type_of, uses)), None))
    return voice


@instructs(s.End)
def ending(voice: Voice, node: s.End) -> str:
    if node.scope.text == "turn":
        return tr("The turn ends at once.")
    if node.scope.text != "game":
        return tr("The {phase} phase ends at once.", phase=phase_link(voice.facts, node.scope.text))
    if node.winners is None:
        return tr("The game ends at once.")
    if node.winners in (s.ListOf(()), s.Literal("none")):
        return tr("The game ends at once, and nobody wins.")
    return tr("The game ends at once, and {winners:+wins}.", winners=voice.operand(node.winners))


def body_of(voice: Voice, owner: s.Node, body: s.Body) -> list[Item]:
    """Where no line of a documented rule has a plain sentence, its `##` text is left to say it all."""
    items = instructions(voice, body)
    if owner.doc and items and all(item.gap and not item.children for item in items) and not shapes_the_course(owner):
        return [
            Item(e.sentences(settings_in(voice.facts, owner), tr("In full: {rule}.", rule=voice.facts.cite(owner))))
        ]
    return items
