"""What the player to move is asked, with the moves on offer and the reasons against the others."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from rulesrun.presentation.choices import Action, Argument, Choice, Offer, Parameter, Part, Sort
from rulesrun.presentation.ink import BOLD, Ink, ink, joined
from rulesrun.presentation.look import DRAWN, Look
from rulesrun.presentation.phrases import Phrases
from rulesrun.presentation.previews import preview
from rulesrun.presentation.scene import Question
from rulesrun.presentation.sentences import prose, tr_ink
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.things import described
from rulesrun_dsl.model import program, statements
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Shape
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.wording import tr
from rulesrun_interpreter.text.moves import IllegalMove, Move
from rulesrun_interpreter.text.spelling import BETWEEN_BAGS

# Previews are made at once for an action with so few moves, and for so many in all. The others wait to be asked for.
_FEW_MOVES, _MOST_PREVIEWS = 12, 36
_MOST_TRIED = 60


def question_of(sight: Sight, *, previews: bool = True, refusals: bool = True) -> Question | None:
    """Both previews and refusals take a little time."""
    if not sight.moves or sight.seat is None:
        return None
    look = sight.look
    legal: dict[str, list[Move]] = {}
    for move in sight.moves:
        legal.setdefault(move.action, []).append(move)
    actions, left = [], _MOST_PREVIEWS if previews else 0
    for name in dict.fromkeys([*legal, *sight.offered]):
        moves = legal.get(name, [])
        is_previewed = len(moves) <= min(_FEW_MOVES, left)
        left -= len(moves) if is_previewed else 0
        offers = tuple(_offers(sight, moves, is_previewed))
        actions.append(action_of(look, name, offers, why_none(sight, name) if refusals and not moves else ""))
    lead = (
        tr_ink("Your move:") if look.is_you(sight.seat) else tr_ink("{name}, your move:", name=look.player(sight.seat))
    )
    asked = [Phrases(look).message(sight.question)] if sight.question else []
    return Question(lead.styled(BOLD), (*asked, *_pick_so_far(sight)), tuple(actions), sight.pick is not None)


def action_of(look: Look, name: str, offers: tuple[Offer, ...] = (), refusal: str = "") -> Action:
    declared = look.game.program.actions[name]
    parameters = tuple(_parameter(look, declared, each) for each in declared.parameters)
    return Action(name, look.words.name("action", name), prose(declared.doc), parameters, offers, refusal)


def _parameter(look: Look, action: program.Action, declared: statements.Parameter) -> Parameter:
    name, type = declared.var.name, t.definite(declared.var.type)
    board = t.board_of(type) or (type.domain if isinstance(type, t.Named) and type.domain.is_board else None)
    return Parameter(
        name,
        look.words.word(name).replace("_", " "),
        _sort(type),
        board.name if board else None,
        _zones(action, declared),
        bool(declared.when),
    )


def _zones(action: program.Action, declared: statements.Parameter) -> tuple[str, ...]:
    """Those that the action moves these pieces from, or else those that it lists them by."""
    if (pieces := t.pieces_in(declared.var.type)) is None:
        return ()
    derived, sources = {declared.var}, []
    for each in statements.walk(action.head + action.body):
        if isinstance(each, statements.Let) and not derived.isdisjoint(each.value.free):
            derived.add(each.var)
        elif isinstance(each, statements.MovePieces) and not derived.isdisjoint(each.amount.free):
            sources.append(each.source.zone)
    listed = [each for each in declared.domain.reads if isinstance(each, Zone)]
    for zones in (sources, listed):
        if names := {zone.name for zone in zones if set(zone.holds.types) & set(pieces.types)}:
            return tuple(sorted(names))
    return ()


def _sort(type: t.Type) -> Sort:
    match type:
        case t.Bag():
            return Sort.PIECES
        case t.List() if t.board_of(type):
            return Sort.PLACES
        case t.Piece():
            return Sort.PIECE
        case t.Number():
            return Sort.NUMBER
        case t.Named(domain) if domain.is_board:
            return Sort.PLACE
        case t.Named(domain) if domain.shape is not Shape.KIND:
            return Sort.PAIR if domain.parts else Sort.PLAYER
        case _:
            return Sort.VALUE


def _offers(sight: Sight, moves: Sequence[Move], is_previewed: bool) -> Iterator[Offer]:
    if not moves:
        return
    look = sight.look
    types = [t.definite(each.var.type) for each in sight.game.program.actions[moves[0].action].parameters]
    bags = [at for at, type in enumerate(types) if isinstance(type, t.Bag | t.List)]
    made: dict[tuple[int, Any], Argument] = {}
    for move in moves:
        for at, value in enumerate(move.raw[1:]):
            if (at, value) not in made:
                made[at, value] = _argument(look, types[at], value, is_second_bag=at in bags[1:])
        # The words of a bag, with its counts, can run into those of the next argument.
        is_typed_apart = len(types) > 1 and (bags or move.is_spelt_in_full)
        yield Offer(
            str(move),
            tuple(made[each] for each in enumerate(move.raw[1:])),
            move.spelt(look.words) if is_typed_apart else "",
            preview(sight, move) if is_previewed else Ink(),
        )


def _argument(look: Look, type: t.Type, value: Any, is_second_bag: bool) -> Argument:
    if value is None:
        return Argument("", "", is_given=False)
    if isinstance(type, t.Bag | t.List):
        ranks = type.family.unpack(value) if isinstance(type, t.Bag) else value
        names = zip(t.plain(type, value), ranks, strict=True)
        parts = tuple(Part(name, _word(look, type.item, name, in_a_bag=True), rank) for name, rank in names)
        counts = [(f"{count} " if count > 1 else "", part) for part, count in Counter(parts).items()]
        lead = [BETWEEN_BAGS] if is_second_bag else []
        name = " ".join([*lead, *(count + part.name for count, part in counts)])
        return Argument(name, " ".join([*lead, *(count + part.word for count, part in counts)]), parts)
    name = t.spell(type, value)
    word = _word(look, type, name, in_a_bag=False)
    halves = [t.spell(*each) for each in t.pair_parts(type, value)] if t.parts_of(type) else []
    return Argument(
        name, word, tuple(Part(each, look.words.name("thing", each)) for each in halves) or (Part(name, word),)
    )


def _word(look: Look, type: t.Type, name: str, in_a_bag: bool) -> str:
    """`die(six)` is `six`, where it could be nothing else. In a bag a number would be read as a count."""
    word = look.words.name("thing", name)
    stem, _, inside = word.removesuffix(")").partition("(")
    if not isinstance(type, t.Piece) or len(type.types) > 1 or not stem:
        return word
    is_its_name = inside.isidentifier() and stem == type.types[0].name.lower()
    return inside if is_its_name or (inside.isdecimal() and not in_a_bag) else word


def _pick_so_far(sight: Sight) -> Iterator[Ink]:
    if (pick := sight.pick) is None:
        return
    names = t.plain(pick.type, pick.picked)
    least, most = (max(0, min(each, pick.most) - len(names)) for each in (pick.least, pick.most))
    if least == most:
        wanted = ink(most)
    elif most >= pick.type.family.size(pick.pool) - len(names):
        wanted = tr_ink("at least {least}", least=least) if least else tr_ink("any")
    else:
        wanted = tr_ink("{least} to {most}", least=least, most=most) if least else tr_ink("up to {most}", most=most)
    if names:
        so_far = sight.look.pieces(names, separator="and")
        yield tr_ink("So far: {pieces}. Pick {how_many} more.", pieces=so_far, how_many=wanted)
    else:
        yield tr_ink("Pick {how_many}.", how_many=wanted)


def why_not(sight: Sight, text: str) -> str | None:
    """The reason that a move is illegal, or None."""
    try:
        sight.parse(text)
    except IllegalMove as refusal:
        return str(refusal)
    return None


def why_none(sight: Sight, action: str) -> str:
    """Why an action has no legal move: the reason that refuses most of what one might try."""
    tries, no_reason = [action], tr("you have no legal `{action}` now", action=sight.look.words.name("action", action))
    for parameter in (each for each in sight.game.program.actions[action].parameters if not each.when):
        type = t.definite(parameter.var.type)
        if isinstance(type, t.List):
            # Places taken at random would only be refused for being no choice.
            return no_reason
        type = type.item if isinstance(type, t.Bag) else type
        values = [t.spell(type, each) for each in (t.values_of(type) or [1])[:_MOST_TRIED]]
        tries = [f"{begun} {value}" for value in values for begun in tries][:_MOST_TRIED]
    reason, count = Counter(why_not(sight, each) for each in tries).most_common(1)[0]
    return reason if reason and count * 2 > len(tries) else no_reason


def meaning(sight: Sight, choice: Choice) -> Ink:
    """What a choice is: what the move would do, or what `display` or the rules say of it, or what the place holds."""
    look, action = sight.look, choice.action
    if len(choice.words) == 1:
        return ink(action.doc) or (preview(sight, choice.offer.move) if choice.offer else Ink())
    if len(choice.offers) == 1 and (told := choice.offers[0].preview or preview(sight, choice.offers[0].move)):
        return told
    template = look.display.get("action", action.name, "explain")
    if template and not choice.picked:
        values = sight.parse(choice.offers[0].move).raw[1 : choice.fixed + 1]
        if explained := sight.fill(template, values):
            return explained
    parameter = action.parameters[choice.fixed if choice.picked else choice.fixed - 1]
    if parameter.sort is Sort.PLACE and parameter.board and choice.name:
        return joined(_at_place(sight, parameter.board, choice.name), "; ")
    if choice.name not in look.members or parameter.sort is Sort.PLACES:
        return Ink()
    thing = described(look, choice.name)
    facts = joined((fact.heading + " " + fact.value for fact in thing.facts if fact.value), ", ")
    return joined([sight.explanation(choice.name) or facts, thing.doc], "  ")


def _at_place(sight: Sight, board: str, place: str) -> Iterator[Ink]:
    look, program = sight.look, sight.game.program
    for store in program.stores.values():
        if isinstance(store, Zone) and store.owners and t.bare_name(store.owners[-1].type) == board:
            owners = [f"p{(sight.seat or 0) + 1}", place][-len(store.owners) :]
            if seen := list(filter(None, sight.content(store.name, owners) or ())):
                yield joined([look.heading("zone", store.name), look.pieces(seen, DRAWN)])
    facts = described(look, place, DRAWN, program.domains[board]).facts
    yield joined((fact.heading + " " + fact.value for fact in facts if fact.value), ", ")
