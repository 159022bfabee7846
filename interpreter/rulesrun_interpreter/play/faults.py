"""Mistakes in the rules that show only in play, and how play came to them."""

from __future__ import annotations

from attrs import evolve

from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.english import counted, noun_for
from rulesrun_dsl.model.expressions import Expr
from rulesrun_dsl.model.program import Action
from rulesrun_dsl.model.values import Value, as_items
from rulesrun_interpreter.play.compiled import CompiledGame
from rulesrun_interpreter.runtime.layout import Slots
from rulesrun_interpreter.text.moves import Move
from rulesrun_interpreter.text.words import PLAIN


def no_legal_move(game: CompiledGame, slots: Slots) -> RulesError:
    decision, actions = game.unit.decisions[slots[game.layout.decision]], game.program.actions
    reasons = [
        f"{name}: {_why(game, slots, game.offered_as(slots, name), list(actions).index(name))}"
        for name in decision.actions
    ]
    return mistake(
        f"{PLAIN.player(slots[game.layout.actor])} has no legal move here", decision.span, "; ".join(reasons)
    )


def _why(game: CompiledGame, slots: Slots, action: Action, number: int) -> str:
    """The reason that refuses the first thing a player might try."""
    tried: list[Value] = []

    def value(expr: Expr) -> Value:
        earlier = [each.var for each in action.parameters[: len(tried)]]
        result: Value = game.function([action.me, *earlier], expr)(slots, slots[game.layout.actor], *tried)
        return result

    try:
        for parameter in action.parameters:
            choices = (None,) if parameter.when and not value(parameter.when) else as_items(value(parameter.domain))
            if not choices:
                return f"there is no {parameter.var.name} to choose"
            tried.append(choices[0])
        return game.refusal(slots, (number, *tried), PLAIN) or "there is nothing to choose"
    except RulesError:
        return "there is nothing to choose"


def noted(error: RulesError, note: str) -> RulesError:
    return RulesError([evolve(each, notes=(*each.notes, note)) for each in error.diagnostics])


def with_the_way_there(error: RulesError, game: CompiledGame, seed: int, moves: list[Move]) -> RulesError:
    dealt = f"with {counted(game.players, 'player')} and seed {seed}"
    if not moves:
        return noted(error, f"Reached at the start, {dealt}.")
    shown = "; ".join(map(str, moves)) if len(moves) <= 30 else "…; " + "; ".join(map(str, moves[-30:]))
    return noted(
        error,
        f"Reached after {len(moves)} {noun_for(len(moves), 'move')}, {dealt}: {shown}",
    )


def no_sample(game: CompiledGame, slots: Slots, seat: int) -> RulesError:
    decision = slots[game.layout.decision]
    span = game.unit.decisions[decision].span if decision >= 0 else game.program.span
    title = f"in every deal tried of the pieces that {PLAIN.player(seat)} cannot see, a player has no legal move here"
    return mistake(title, span, "`show` the pieces that this decision depends on")
