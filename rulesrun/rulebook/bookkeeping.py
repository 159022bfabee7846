"""Instructions that change variables, scores and the order of turns."""

from __future__ import annotations

from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.document import Item, defined, link
from rulesrun.rulebook.facts import item_of
from rulesrun.rulebook.instructions import instructs
from rulesrun.rulebook.names import marked_as, piece_in, store_in, term_value
from rulesrun.rulebook.phrasing import tr
from rulesrun.rulebook.values import points
from rulesrun.rulebook.voice import Voice
from rulesrun_dsl import syntax as s
from rulesrun_dsl.model import types as t
from rulesrun_dsl.syntax.statements import EXTRA_TURN
from rulesrun_dsl.wording import marked

_TURN_ORDER = {
    "skip": marked("{players:+misses} a turn."),
    "eliminate": marked("{players:+is} out of the game."),
    "reinstate": marked("{players:+is} back in the game."),
    EXTRA_TURN: marked("{players:+gets} an extra turn."),
}


@instructs(s.Return)
def _return(voice: Voice, node: s.Return) -> str:
    if node.value is None:
        return tr("Skip the rest of this step.")
    if isinstance(node.value, s.Call) and isinstance(voice.facts.rules.terms.get(node.value.name.text), s.Step):
        return tr("The step ends, with {result}.", result=term_value(voice, node.value.name.text, node.value.arguments))
    return tr("The step ends, and its result is {result}.", result=voice.value(node.value))


@instructs(s.Assign)
def _assign(voice: Voice, node: s.Assign) -> str:
    store, known = store_in(voice, node.target), voice.known(node.value)
    if store and isinstance(node.target, s.Field) and isinstance(known, int) and store.type is t.TRUTH:
        message = marked("{owner:+is} now {state}.") if known else marked("{owner:+is} no longer {state}.")
        return tr(message, owner=voice.operand(node.target.owner), state=marked_as(voice.facts, store))
    target, value = voice.value(node.target), voice.value(node.value)
    type = t.definite(store.type) if store else voice.facts.type_of(node.target)
    if node.operator != "=" and isinstance(type, t.Named):
        value = voice.value(s.Binary(node.target, node.operator[0], node.value))
    elif node.operator == "+=" and isinstance(type, t.List):
        return tr("Add {value} to the end of {target}.", value=value, target=target)
    elif node.operator == "+=":
        return tr("Add {value} to {target}.", value=value, target=target)
    elif node.operator == "-=":
        message = marked("Remove {value} from {target}.") if item_of(type) else marked("Take {value} off {target}.")
        return tr(message, value=value, target=target)
    if node.value in (s.Literal("none"), s.ListOf(())):
        return tr("Clear {target}.", target=target)
    if value == e.you():
        return tr("You become {target}.", target=target)
    return tr("Set {target} to {value}.", target=target, value=value)


@instructs(s.Say)
def _say(voice: Voice, node: s.Say) -> list[Item]:
    """It is the computer's commentary, and no rule."""
    return []


def _players(voice: Voice, node: s.Node) -> str:
    words = voice.operand(node)
    return tr("each of {players}", players=words) if item_of(voice.facts.type_of(node)) else words


@instructs(s.Award)
def _award(voice: Voice, node: s.Award) -> str:
    players, line = _players(voice, node.players), link("scoring", defined(voice.facts.word("line", node.line.text)))
    return tr(
        "{players:+scores} {points}, under {line}.", players=players, points=points(voice, node.amount), line=line
    )


@instructs(s.DoEffect)
def _do_effect(voice: Voice, node: s.DoEffect) -> str:
    return tr("Carry out the effect of {piece}.", piece=piece_in(voice, node.piece))


@instructs(s.Cancel)
def _cancel(voice: Voice, node: s.Cancel) -> str:
    return tr("Cancel what was about to happen. What was paid for it stays paid.")


@instructs(s.TurnOrder)
def _turn_order(voice: Voice, node: s.TurnOrder) -> str:
    return tr(_TURN_ORDER[node.verb], players=_players(voice, node.players))


@instructs(s.GiveTurn)
def _give_turn(voice: Voice, node: s.GiveTurn) -> str:
    return tr("{player:+takes} the next turn.", player=voice.operand(node.player))


@instructs(s.ReverseTurns)
def _reverse_turns(voice: Voice, node: s.ReverseTurns) -> str:
    return tr("Reverse the order of turns.")
