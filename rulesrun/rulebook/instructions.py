"""Statements, as instructions. A step is written out wherever it is used."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from attrs import evolve

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.clauses import holding
from rulesrun.rulebook.document import LINK, Item, defined, link, prose, strong, unstyled
from rulesrun.rulebook.facts import Facts, item_of
from rulesrun.rulebook.groups import going_through
from rulesrun.rulebook.names import piece_in, store_in
from rulesrun.rulebook.values import conditions, counted_in, let, quantity
from rulesrun.rulebook.voice import Local, Voice
from rulesrun_dsl import syntax as s
from rulesrun_dsl.english import noun_for
from rulesrun_dsl.model import types as t
from rulesrun_dsl.syntax.statements import EXTRA_TURN

_Wording = TypeVar("_Wording", bound=Callable[..., str | list[Item]])
ABOUT_TO_MOVE = "the player about to move"
_LONGEST_SENTENCE = 170
INSTRUCTIONS: dict[type, Callable[[Voice, Any], str | list[Item]]] = {}


def instructs(*kinds: type[s.Node]) -> Callable[[_Wording], _Wording]:
    """Register how a kind of statement is put: as one sentence, or as items."""

    def register(wording: _Wording) -> _Wording:
        INSTRUCTIONS.update(dict.fromkeys(kinds, wording))
        return wording

    return register


def instructions(voice: Voice, body: s.Body) -> list[Item]:
    items: list[Item] = []
    for node in map(voice.facts.rules.meant, body):
        if isinstance(node, s.Let):
            after, item = let(voice, node)
            made = [item]
        elif isinstance(node, s.AskForPieces):
            after, phrase = voice.naming(node.name)
            made = [Item(f"{prose(node.doc)} {_picking(voice, node)} Call these {phrase}.".lstrip())]
        elif isinstance(node, s.OwnVariable):
            after, phrase = voice.naming(node.name)
            start = voice.value(node.initial) if node.initial else "nothing"
            made = [Item(f"{prose(node.doc)} Keep track of {phrase}, starting with {start}.".lstrip())]
        else:
            said = INSTRUCTIONS[type(node)](voice.within(node), node)
            after, made = voice, [Item(e.sentence(said))] if isinstance(said, str) else said
            if made and node.doc and not isinstance(node, s.Phase):
                made[0] = evolve(made[0], line=f"{prose(node.doc)} {made[0].line}")
        if voice.facts.origin(node) is not voice.layer:
            made = [evolve(item, line=item.line + voice.facts.change_mark(node)) for item in made]
        voice = after
        items += made
    return items


def _picking(voice: Voice, node: s.AskForPieces) -> str:
    match node.size:
        case None:
            size = "any number"
        case s.AtLeast(least):
            size = f"at least {voice.operand(least)}"
        case s.Binary(least, "..", most):
            size = f"from {voice.operand(least)} to {voice.operand(most)}"
        case exact:
            size = voice.value(exact) if voice.known(exact) is not None else f"as many as {voice.operand(exact)}"
    player = voice.operand(node.player) if node.player else voice.me
    picks = "pick" + "s" * (player != e.YOU) + ", in secret," * bool(node.secret)
    fewer = " (or all, if there are too few)" * bool(node.size)
    asked = f"{e.verb(player, 'is')} asked {voice.value(node.question)}"
    return e.sentence(f"{asked}, and {picks} {size} from {voice.operand(node.source)}{fewer}")


def under(start: str, items: Sequence[Item]) -> list[Item]:
    """Instructions that go on from `start`: in the same sentence, if there is only a short one."""
    guards = [item for item in items if item.role == "guard"]
    if guards and (paid := [item for item in items if item.role == "do"]):
        return [*under(start, [item for item in items if item.role != "do"]), *under(start, paid)]
    role = "guard" if guards else "do"
    is_short = len(items) == 1 and not items[0].children and ". " not in items[0].line
    if is_short and len(unstyled(start + items[0].line)) < _LONGEST_SENTENCE:
        return [Item(f"{e.capital(start)}, {e.small(items[0].line)}", role=role)]
    return [Item(e.sentence(f"{start}:"), items, role)] if items else []


def split_head(items: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    """The guards, with the `let`s before the last of them; and all that is done."""
    end = max((at + 1 for at, item in enumerate(items) if item.role == "guard"), default=0)
    head = [item for item in items[:end] if item.role != "do"]
    return head, [*(item for item in items[:end] if item.role == "do"), *items[end:]]


def reminders(facts: Facts, start: str, *events: s.Node) -> list[Item]:
    names = [
        link(f"trigger-{each.name.text}", strong(e.capital(e.spoken(each.name.text))))
        for each in facts.triggers(*events)
    ]
    return [Item(e.sentence(f"{start}, follow the {noun_for(len(names), 'rule')} {e.series(names)}"))] if names else []


def reactions(facts: Facts, name: str, spends: bool) -> list[Item]:
    return reminders(facts, "first" + ", once you have paid" * spends, s.Around("before", (s.Name(name),)))


def _boundary(voice: Voice, edge: str, scope: str) -> list[Item]:
    phases = [None, *map(s.Name, voice.phases)] if scope == "turn" else [None]
    events = (s.Boundary(edge, s.Name(scope), phase) for phase in phases)
    return reminders(voice.facts, f"at the {edge} of the {'turn' if scope == 'turn' else 'phase'}", *events)


def _bounded(voice: Voice, scope: str, body: s.Body) -> list[Item]:
    return [*_boundary(voice, "start", scope), *instructions(voice, body), *_boundary(voice, "end", scope)]


@instructs(s.If)
def _if(voice: Voice, node: s.If) -> list[Item]:
    items: list[Item] = []
    rest: s.Body = (node,)
    while len(rest) == 1 and isinstance(branch := rest[0], s.If):
        known, marks = voice.known(branch.condition), voice.option_marks(branch.condition)
        rest = branch.body if known else branch.otherwise
        if known is None:
            clause = voice.clause(branch.condition)
            start = f"{'otherwise, ' * bool(items)}if {clause}{'' if e.is_marked(clause) else marks}"
            items += under(start, instructions(voice, branch.body) or [Item("Do nothing.")])
        elif marks:
            last = [evolve(item, line=item.line + marks) for item in instructions(voice, rest)]
            return [*items, *under("otherwise", last)] if items else last
    last = instructions(voice, rest)
    return [*items, *under("otherwise", last)] if items else last


@instructs(s.ForEach)
def _for_each(voice: Voice, node: s.ForEach) -> list[Item]:
    inner, groups = going_through(voice, (s.ForClause(node.name, node.source), *node.clauses))
    items, that = instructions(inner, node.body), e.capital(inner.locals[node.name.text].phrase) + " "
    if len(groups) == len(items) == 1 and not items[0].children and items[0].line.startswith(that + "takes"):
        each = groups[0].one + "," * (", " in groups[0].one)
        return [Item(f"In turn, each {each} {items[0].line.removeprefix(that)}")]
    return under(f"for {e.series(f'each {found.one}' for found in groups)}", items)


@instructs(s.Repeat)
def _repeat(voice: Voice, node: s.Repeat) -> list[Item]:
    if voice.known(node.condition) is (node.word == "while"):
        line = f"Repeat until a rule ends it{voice.option_marks(node.condition)}:"
        return [Item(line, instructions(voice, node.body))]
    test = f"{'as long as' if node.word == 'while' else 'until'} {voice.clause(node.condition)}"
    return [Item(f"Repeat {test} (check before each time):", instructions(voice, node.body))]


@instructs(s.RepeatTimes)
def _repeat_times(voice: Voice, node: s.RepeatTimes) -> list[Item]:
    times = quantity(voice, node.times, "time")
    times = {"1 time": "once", "2 times": "twice"}.get(unstyled(times), times.replace("one time", "once", 1))
    return [Item(f"Do this {times}:", instructions(voice, node.body))]


@instructs(s.Phase)
def _phase(voice: Voice, node: s.Phase) -> list[Item]:
    name = node.name.text
    inside = _bounded(evolve(voice, phases=(*voice.phases, name)), name, node.body)
    return [Item(f"{strong(e.capital(e.spoken(name)) + ' phase')}. {prose(node.doc)}".rstrip(), inside)]


@instructs(s.Turns)
def _turns(voice: Voice, node: s.Turns) -> list[Item]:
    first = voice.value(node.first) if node.first else "player 1"
    line = f"Take {'one turn each' if node.once else 'turns'} in seat order, starting with {first}"
    if node.until:
        stop = evolve(voice, me=ABOUT_TO_MOVE).clause(node.until)
        line += f", {'but stop if' if node.once else 'until'} {stop} (check before each turn)"
    return [Item(f"{line}. On your turn:", _bounded(evolve(voice, me=e.YOU), "turn", node.body))]


def _offered(voice: Voice, node: s.Choose) -> str:
    names = dict.fromkeys(action for name in node.names for action in voice.facts.actions_called(name.text))
    actions = e.series(map(voice.facts.action, names), "or")
    return f"the {actions} action" if len(names) == 1 else f"one action: {actions}"


def _order(voice: Voice, does: str) -> str:
    """`take ...` to whoever reads, or `that player takes ...`."""
    return e.bare_verb(does) if voice.me == e.YOU else e.verb(voice.me, does)


@instructs(s.Choose)
def _choose(voice: Voice, node: s.Choose) -> str:
    return _order(voice, f"takes {_offered(voice, node)}")


def _mentions_terms(items: Sequence[Item]) -> bool:
    return any(f"{LINK}term-" in item.line or _mentions_terms(item.children) for item in items)


@instructs(s.As)
def _as(voice: Voice, node: s.As) -> list[Item]:
    """The player is named in each instruction, unless a term is used: there the reader must know who `you` is."""
    player = voice.operand(node.player)
    if voice.facts.category(node.player) == "local" or (len(node.body) == 1 and isinstance(node.body[0], s.Choose)):
        items = instructions(evolve(voice, me=player), node.body)
        if isinstance(node.body[0], s.Choose) or not _mentions_terms(items):
            return items
    # A local that stands for `you` means the player who was acting before.
    before = {name: Local("the player who was acting") for name, each in voice.locals.items() if each.phrase == e.YOU}
    inner = evolve(voice, me=e.YOU, locals=voice.locals | before)
    return [Item(e.sentence(f"{e.verb(player, 'does')} this, as “you”:"), instructions(inner, node.body))]


@instructs(s.Together)
def _together(voice: Voice, node: s.Together) -> str:
    choice = node.body[0]
    assert isinstance(choice, s.Choose)
    players = voice.operand(node.players) if node.players else "all players"
    return (
        f"at the same time and in secret, {players} each decide on {_offered(voice, choice)}. "
        "Then they carry these out in seat order"
    )


def refusal(voice: Voice, reason: s.Node | None) -> str:
    """A reason with blanks to fill in says no more than its condition does."""
    if not isinstance(reason, s.Message) or not all(isinstance(part, str) for part in reason.parts):
        return ""
    return f" (If not: {voice.value(reason)})"


@instructs(s.Require)
def _require(voice: Voice, node: s.Require) -> list[Item]:
    if voice.known(node.condition):
        return []
    item = conditions(voice, "", node.condition)
    return [Item(e.capital(item.line.lstrip()) + refusal(voice, node.reason), item.children, "guard")]


@instructs(s.Spend)
def _spend(voice: Voice, node: s.Spend) -> list[Item]:
    is_number = isinstance(voice.facts.type_of(node.source), t.Number)
    if node.destination is None or is_number or voice.facts.category(node.source) == "variable":
        return _spend_of_variable(voice, node)
    guard = Item(e.sentence(holding(voice, node.pieces, node.source)), role="guard")
    return [guard, *instructions(voice, (s.MovePieces(None, node.pieces, (node.source,), node.destination),))]


def _spend_of_variable(voice: Voice, node: s.Spend) -> list[Item]:
    is_bag = item_of(voice.facts.type_of(node.source)) is not None
    enough = s.Binary(node.pieces, "within", node.source) if is_bag else s.Binary(node.source, ">=", node.pieces)
    changes = [s.Assign(node.source, "-=", node.pieces)]
    changes += [s.Assign(node.destination.zone, "+=", node.pieces)] if node.destination else []
    guard = Item(e.sentence(voice.clause(enough)), role="guard")
    return [guard, *(Item(e.sentence(_assign(voice, each))) for each in changes)]


def _is_used_at_once(step: s.Step, parameter: s.Name) -> bool:
    """Whether a step's value is needed only once, before anything has changed."""
    uses = [node for line in step.body for node in s.descendants(line) if node == parameter]
    return len(uses) == len(step.body) == 1 and not hasattr(step.body[0], "body")


@instructs(s.RunStep)
def _run_step(voice: Voice, node: s.RunStep) -> list[Item]:
    facts, name = voice.facts, node.name.text
    step = facts.rules.terms[name]
    assert isinstance(step, s.Step)
    inner, lets = evolve(voice.within(step), locals={}, calls=(*voice.calls, node.name.span), step=name), []
    for parameter, argument in zip(step.parameters or (), node.arguments or (), strict=True):
        is_steady = isinstance(argument, s.Name) and facts.category(argument) not in ("variable", "term")
        if is_steady or facts.is_zone(argument) or voice.known(argument) is not None:
            noun = voice.locals.get(argument.text, Local("")).noun if isinstance(argument, s.Name) else ""
            inner = inner.binding(parameter, Local(voice.operand(argument), noun, voice.known(argument) is not None))
        elif _is_used_at_once(step, parameter):
            inner = inner.binding(parameter, Local(voice.operand(argument)))
        else:
            inner, item = let(inner, s.Let(parameter, argument), voice)
            lets.append(item)
    head, done = split_head([*lets, *instructions(inner, step.body)])
    spends = any(isinstance(each, s.Spend) for each in step.body)
    first = [] if name in facts.rules.actions or name in facts.rules.asked else reactions(facts, name, spends)
    marks = facts.change_mark(step) if facts.origin(step) is not voice.layer else ""
    returns = any(isinstance(facts.rules.meant(each), s.Return) for each in s.descendants(step))
    if done and (first or marks or returns or (step.doc and len(done) > 1)):
        title = f"{strong(e.capital(e.spoken(name)))}.{marks} {prose(step.doc)}".rstrip()
        return [*head, Item(title, [*first, *done])]
    return [*(evolve(item, line=item.line + marks) for item in head), *first, *done]


@instructs(s.Return)
def _return(voice: Voice, node: s.Return) -> str:
    step = f"“{e.spoken(voice.step)}”"
    return f"{step} ends here" + (f": its result is {voice.value(node.value)}" if node.value else "")


@instructs(s.Assign)
def _assign(voice: Voice, node: s.Assign) -> str:
    target, value = voice.value(node.target), voice.value(node.value)
    store = store_in(voice, node.target)
    type = store.type if store else voice.facts.type_of(node.target)
    if node.operator != "=" and type and isinstance(t.definite(type), t.Named) and not isinstance(node.target, s.Each):
        return f"set {target} to {voice.value(s.Binary(node.target, node.operator[0], node.value))}"
    if node.operator == "+=":
        return f"add {value} to {'the end of ' * isinstance(type and t.definite(type), t.List)}{target}"
    if node.operator == "-=":
        return f"{'remove' if item_of(type) else 'subtract'} {value} from {target}"
    if node.value in (s.Literal("none"), s.ListOf(())):
        return f"clear {target}"
    if store and type is t.TRUTH and isinstance(node.target, s.Field) and voice.known(node.value):
        owner = voice.operand(node.target.owner)
        return f"mark {'yourself' if owner == e.YOU else owner} as {defined(e.spoken(store.name))}"
    if store and type is t.TRUTH and store.owners and voice.known(node.value) is False:
        return f"remove {target} mark"
    return f"set {target} to {'yourself' if value == e.YOU else value}"


@instructs(s.Say)
def _say(voice: Voice, node: s.Say) -> str:
    return f"announce {voice.value(node.message)}"


def _players(voice: Voice, node: s.Node, does: str) -> str:
    words = voice.operand(node)
    return e.verb(f"each of {words}" if item_of(voice.facts.type_of(node)) else words, does)


@instructs(s.Award)
def _award(voice: Voice, node: s.Award) -> str:
    line, known = link("scoring", defined(e.spoken(node.line.text))), voice.known(node.amount)
    if isinstance(known, int) and known < 0:
        does = f"loses {e.counted(-known, 'point')}{voice.option_marks(node.amount)}"
    elif known is not None or counted_in(voice, node.amount):
        does = f"scores {quantity(voice, node.amount, 'point')}"
    else:
        does = f"scores {voice.value(node.amount)}"
    return f"{_players(voice, node.players, does)} (under {line})"


@instructs(s.DoEffect)
def _do_effect(voice: Voice, node: s.DoEffect) -> str:
    return _order(voice, f"carries out {link('effects', 'the effect')} of {piece_in(voice, node.piece)}")


@instructs(s.End)
def _end(voice: Voice, node: s.End) -> str:
    scope = node.scope.text
    ends = f"the {scope if scope in ('turn', 'game') else f'{e.spoken(scope)} phase'} ends at once"
    if node.winners is None:
        return ends
    if node.winners in (s.ListOf(()), s.Literal("none")):
        return f"{ends}, and nobody wins"
    return (
        f"{ends}, and {e.verb(voice.operand(node.winners), 'wins', bool(item_of(voice.facts.type_of(node.winners))))}"
    )


@instructs(s.Cancel)
def _cancel(voice: Voice, node: s.Cancel) -> str:
    return "cancel what was about to happen; what was paid for it stays paid"


@instructs(s.TurnOrder)
def _turn_order(voice: Voice, node: s.TurnOrder) -> str:
    does = {"skip": "misses a turn", "eliminate": "is out of the game", "reinstate": "is back in the game"}
    does[EXTRA_TURN] = "gets an extra turn"
    if any(isinstance(each, s.TurnOrder) and each.verb == "reinstate" for each in voice.facts.nodes):
        does |= {"eliminate": "is out, until a rule says otherwise", "reinstate": "is back in"}
    return _players(voice, node.players, does[node.verb])


@instructs(s.GiveTurn)
def _give_turn(voice: Voice, node: s.GiveTurn) -> str:
    return _players(voice, node.player, "takes the next turn")


@instructs(s.ReverseTurns)
def _reverse_turns(voice: Voice, node: s.ReverseTurns) -> str:
    return "reverse the order of turns"
