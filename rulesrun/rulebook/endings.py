"""Every way in which a game ends, how it is scored, and who wins."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from attrs import evolve

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.definitions import cases, described, event_of, titled
from rulesrun.rulebook.document import Item, link, strong
from rulesrun.rulebook.facts import Facts
from rulesrun.rulebook.groups import key_phrase
from rulesrun.rulebook.instructions import before_a_turn, ending, in_prose, inside_of, phase_link, shapes_the_course
from rulesrun.rulebook.phrasing import tr, trc
from rulesrun.rulebook.values import points
from rulesrun.rulebook.voice import NotPlain, Voice
from rulesrun_dsl import syntax as s
from rulesrun_dsl.merging import variants
from rulesrun_dsl.wording import marked

# A line, and for an `if` whether it is its first branch that is meant.
_Around = tuple[s.Node, bool]


def reachable(voice: Voice, body: s.Body, outer: Sequence[_Around] = ()) -> Iterator[tuple[s.Node, Sequence[_Around]]]:
    """Each line that the options do not rule out, with the lines that it stands under."""
    for node in body:
        yield node, outer
        known = voice.known(node.condition) if isinstance(node, s.If) else None
        for holds, inner in ((True, getattr(node, "body", ())), (False, getattr(node, "otherwise", ()))):
            if inner and known in (None, holds):
                yield from reachable(voice, inner, outer if known is not None else [*outer, (node, holds)])


def ways_to_end(facts: Facts) -> list[Item]:
    last = _last_part(facts, facts.rules.flow)
    scopes = {"game", *(each.name.text for each in last if isinstance(each, s.Phase))}
    rules, ways = facts.rules, []
    used = {each.text for each in facts.nodes if isinstance(each, s.Name) and facts.category(each) in ("step", "term")}
    steps = [each for name, each in rules.terms.items() if isinstance(each, s.Step) and name in used]
    owners = (*rules.actions.values(), *steps, *rules.triggers.values(), *facts.faces)
    for node, outer in reachable(Voice(facts), (*rules.flow, *owners)):
        end = _end_in(facts, node)
        is_only_a_name = outer and isinstance(outer[0][0], s.Step) and outer[0][0].body == (node,)
        if end and end.scope.text in scopes and not is_only_a_name:
            ways.append(_sudden_end(facts, node, end, outer))
    return [*ways, *_running_out(facts, last)]


def _end_in(facts: Facts, node: s.Node) -> s.End | None:
    """A step that does nothing but end the game is another name for that."""
    step = facts.rules.terms.get(node.name.text) if isinstance(node, s.RunStep) else None
    line = step.body[0] if isinstance(step, s.Step) and len(step.body) == 1 else node
    return line if isinstance(line, s.End) else None


def _last_part(facts: Facts, body: s.Body) -> list[s.Node]:
    """The last loop in which anybody decides anything, after the phases and steps that it lies in."""
    for node in reversed(body):
        step = facts.rules.terms.get(node.name.text) if isinstance(node, s.RunStep) else None
        if isinstance(step, s.Step) and shapes_the_course(step) and not step.depth:
            return _last_part(facts, step.body)
        if isinstance(node, s.Phase) and (inside := _last_part(facts, node.body)):
            return [node, *inside]
        if shapes_the_course(node) and not isinstance(node, s.Phase):
            return [node]
    return []


def _running_out(facts: Facts, last: Sequence[s.Node]) -> Iterator[Item]:
    voice, docs = Voice(facts), [facts.doc(each) for each in last if each.doc]
    condition: s.Node | None
    match loop := last[-1] if last else None:
        case s.Turns(once=None, until=s.Node() as condition):
            voice, holds, message = before_a_turn(voice), True, marked("The game ends when, before a turn, {clause}.")
        case s.Repeat(word, condition) if voice.known(condition) is None:
            holds, message = word == "until", marked("The game ends when, before a turn, {clause}.")
            if any(isinstance(each, s.Phase | s.Turns | s.ForEach | s.Together) for each in s.descendants(loop)):
                message = marked("The game ends when, between rounds, {clause}.")
        case s.Turns(once=None) | s.Repeat():
            condition = None
        case _:
            yield Item(tr("The game ends when all that is under “How to play” is done."))
            return
    if condition and loop:
        try:
            yield Item(e.sentences(*docs[-1:], tr(message, clause=voice.clause(condition, holds))))
        except NotPlain:
            line = tr("The game ends when {rule} says.", rule=facts.cite(condition))
            yield Item(e.sentences(*docs[-1:], line), gap=None if docs else loop)
    ends_otherwise = condition or any(isinstance(each, s.End) and each.scope.text == "game" for each in facts.nodes)
    eliminates = any(isinstance(each, s.TurnOrder) and each.verb == "eliminate" for each in facts.nodes)
    if isinstance(loop, s.Turns) and eliminates:
        yield Item(tr("The game ends if everybody is out."))
    elif not ends_otherwise and not any(isinstance(each, s.End) for each in facts.nodes):
        yield Item(tr("No rule ends the game."))


def _sudden_end(facts: Facts, node: s.Node, end: s.End, outer: Sequence[_Around]) -> Item:
    owner, voice = outer[0][0] if outer else node, Voice(facts)
    match owner:
        case s.Action(name):
            title = link(f"action-{name.text}", strong(facts.title("action", name.text))) + "."
            for parameter in owner.parameters or ():
                voice = voice.naming(parameter.name)
        case s.Step():
            title, voice = titled(facts, owner), inside_of(facts, owner)
        case s.Trigger() | s.Face():
            title = titled(facts, owner, "thing" if isinstance(owner, s.Face) else "")
        case s.Phase(name):
            title = e.capital(phase_link(facts, name.text)) + "."
        case _:
            title = ""
    lines = [*(each for each, _ in outer if not isinstance(each, s.Declaration | s.Turns)), node]
    if told := next(
        (each for each in reversed([owner, *lines] if isinstance(owner, s.Trigger) else lines) if each.doc), None
    ):
        return Item(e.sentences(title, in_prose(facts, told)))
    try:
        if any(isinstance(each, s.ForEach | s.As | s.Ask) for each in lines) or _has_lets(facts, lines):
            raise NotPlain
        tests = [(each.condition, holds) for each, holds in outer if isinstance(each, s.If)]
        rule = []
        if isinstance(owner, s.Trigger):
            voice, event, _ = event_of(voice, owner)
            rule.append(tr("{event}:", event=event))
        rule += [tr("If {clause}:", clause=voice.clause(condition, holds)) for condition, holds in tests]
        rule.append(ending(voice, end))
        return Item(e.sentences(title, "" if rule[1:] else facts.doc(owner), rule[0], *map(e.small, rule[1:])))
    except NotPlain:
        line = tr("The game may end here: see {rule}.", rule=facts.cite(lines[-2] if lines[1:] else node))
        return Item(e.sentences(title, facts.doc(owner), line), gap=lines[-2] if lines[1:] else node)


def _has_lets(facts: Facts, lines: Sequence[s.Node]) -> bool:
    """Whether these lines need a value that is worked out before them."""
    lets = {each.name.span for each in facts.nodes if isinstance(each, s.Let | s.OwnVariable)}
    heads = [each.condition if isinstance(each, s.If) else each for each in lines if isinstance(each, s.If | s.End)]
    references = (facts.reference(each) for head in heads for each in s.descendants(head))
    return any(each and each.declared in lets for each in references)


def score_lines(facts: Facts) -> list[Item]:
    items = []
    for node in (each for each in facts.rules.scoring.values() if isinstance(each, s.ScoreLine)):
        if node.value is None:
            item = Item(facts.doc(node) or tr("The points that you scored under this name in play."))
        else:
            item = described(facts, node, partial(_score, Voice(facts).within(node), node.value))
        items.append(evolve(item, line=e.sentences(titled(facts, node, "line"), item.line)))
    return items


def _score(voice: Voice, value: s.Node) -> Item:
    if isinstance(value, s.Cases):
        return Item(tr("You score the first of these that applies:"), list(cases(voice, value.rows)))
    return Item(tr("You score {points}.", points=points(voice, value)))


def _is_always_won_outright(facts: Facts) -> bool:
    """Whether play never runs out, and each ending names its winner."""
    loop = next(reversed(_last_part(facts, facts.rules.flow)), None)
    ends = [node for node in facts.nodes if isinstance(node, s.End) and node.scope.text != "turn"]
    eliminates = any(isinstance(each, s.TurnOrder) and each.verb == "eliminate" for each in facts.nodes)
    is_endless = isinstance(loop, s.Turns) and not (loop.once or loop.until or eliminates)
    return is_endless and bool(ends) and all(node.winners for node in ends)


def aim(facts: Facts) -> str:
    result = facts.rules.scoring.get(variants.RESULT)
    outright = tr("Be named the winner by a rule that ends the game.")
    names_winners = any(isinstance(node, s.End) and node.winners for node in facts.nodes)
    if _is_always_won_outright(facts) or result is None:
        return outright if names_winners else tr("The game is a draw.")
    line = _leader_wins(facts, result) if isinstance(result, s.Ranking) else _won_by(facts, result).line
    return e.sentences(line, tr("A rule that ends the game may name another winner.") if names_winners else "")


def who_wins(facts: Facts) -> list[Item]:
    scoring, items = facts.rules.scoring, []
    if isinstance(teams := scoring.get(variants.TEAMS), s.Teams):
        item = described(facts, teams, partial(_teams, Voice(facts), teams), False)
        line = e.sentences(tr("A team adds up its scores, and wins or loses together."), item.line)
        items.append(evolve(item, line=line + facts.change_mark(teams)))
    result = scoring.get(variants.RESULT)
    names_winners = any(isinstance(node, s.End) and node.winners for node in facts.nodes)
    if _is_always_won_outright(facts):
        items.append(Item(tr("The rule that ends the game says who wins.")))
    elif names_winners:
        items.append(Item(tr("If the rule that ends the game names a winner, that decides it.")))
    if result and not _is_always_won_outright(facts):
        items.append(_ranking(facts, result) if isinstance(result, s.Ranking) else _won_by(facts, result))
    elif not _is_always_won_outright(facts):
        items.append(Item(tr("Any other ending is a draw.") if names_winners else tr("The game is a draw.")))
    if variants.ZERO_SUM in scoring:
        items.append(Item(tr("The scores add up to 0: what one player gains, others lose.")))
    return items


def _teams(voice: Voice, node: s.Teams) -> Item:
    value = evolve(voice, me=tr("the player")).value(node.team)
    return Item(tr("Players are a team if this is the same for them: {value}.", value=value))


def _won_by(facts: Facts, node: s.Node) -> Item:
    assert isinstance(node, s.WonBy)
    voice = Voice(facts)

    def exactly() -> Item:
        match node.winners:
            case s.Conditional(s.Name("Player"), condition, s.ListOf(())):
                return Item(tr("You all win if {clause}. Otherwise you all lose.", clause=voice.clause(condition)))
        return Item(tr("{winners:+wins}. If that is nobody, all lose.", winners=voice.operand(node.winners)))

    item = described(facts, node, exactly, False)
    return evolve(item, line=item.line + facts.change_mark(node))


def _side(facts: Facts) -> str:
    return trc("rulebook", "team") if variants.TEAMS in facts.rules.scoring else trc("rulebook", "player")


def _leader_wins(facts: Facts, node: s.Ranking) -> str:
    message = marked("The {side} with the highest score wins.")
    message = message if node.word == "highest" else marked("The {side} with the lowest score wins.")
    return tr(message, side=_side(facts)) + facts.change_mark(node)


def _ranking(facts: Facts, node: s.Ranking) -> Item:
    def ties() -> Item:
        if not node.tie_breaks:
            return Item(tr("A tie is a shared win."))
        player = tr("that {noun}", noun=trc("rulebook", "player"))
        keys = key_phrase(Voice(facts, player), node.tie_breaks, player)
        message = marked("A tie goes to the {side} with {most}. If that is tied too, they share the win.")
        return Item(tr(message, side=_side(facts), most=keys))

    item = described(facts, node, ties, not node.tie_breaks)
    return evolve(item, line=e.sentences(_leader_wins(facts, node), item.line))
