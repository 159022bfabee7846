"""The list of moves, `apply` and the reasons for a refusal agree; and a copy is independent of its original."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from rulesrun.testing.random_games import MistakeOnTheWay, Probe, expect_same, failure, knowledge
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import IllegalMove, Move
from rulesrun_interpreter.text.words import PLAIN

_NONSENSE = ("", "? ?")
_MOVES_ON_A_COPY = 5


def check_moves(probe: Probe) -> None:
    state, legal = probe.state, probe.state.moves()
    check_spellings(legal)
    for move in probe.some(legal, 6):
        _check_legal(state, move)
    before = _everything(state)
    tried: list[Move | str] = [*probe.illegal_moves(), *_NONSENSE]
    for wrong in tried:
        attempt = state.copy()
        if _is_refused(attempt, wrong):
            expect_same(f"`{wrong}` is refused, and yet changes the game", before, _everything(attempt))


def check_spellings(moves: Iterable[Move]) -> None:
    """No two of these are written alike, or equal."""
    by_text: dict[str, Move] = {}
    by_value: dict[Move, Move] = {}
    for move in moves:
        if other := by_text.get(str(move)):
            title = f"two legal moves are both written `{move}`, so a player cannot pick between them"
        elif other := by_value.get(move):
            title = f"`{other}` and `{move}` are different moves, and yet are equal"
        else:
            by_text[str(move)] = by_value[move] = move
            continue
        notes = f"one has:   {other.arguments}", f"the other: {move.arguments}"
        raise failure(title, *notes, span=move.program.actions[move.action].span)


def _check_legal(state: State, move: Move) -> None:
    if reason := state.why_not(str(move)) or state.game.refusal(state.slots, move.raw, PLAIN):
        raise failure(f"`{move}` is listed as legal, and is refused", reason)
    if (read := state.parse(str(move))).raw != move.raw:
        notes = f"listed: {move.arguments}", f"read:   {read.arguments}"
        raise failure(f"`{move}` is listed as legal, and when typed is read as `{read}`", *notes)
    try:
        state.copy().apply(str(move))
    except IllegalMove as refusal:
        raise failure(f"`{move}` is listed as legal, and is refused", str(refusal)) from None
    except RulesError as error:
        raise MistakeOnTheWay(error.diagnostics, [move]) from None


def _is_refused(state: State, wrong: Move | str) -> bool:
    """False only if the text is a short way to type a legal move."""
    raw = wrong.raw if isinstance(wrong, Move) and wrong.action in state.offered else None
    if raw and not state.game.refusal(state.slots, raw, PLAIN):
        raise failure(f"`{wrong}` is not listed as legal, and there is no reason against it")
    reason = state.why_not(str(wrong))
    if reason is None and state.parse(str(wrong)) in state.moves():
        return False
    try:
        state.apply(wrong)
    except IllegalMove as refusal:
        if not reason or not str(refusal).strip():
            raise failure(f"`{wrong}` is refused with no reason") from None
        return True
    raise failure(f"`{wrong}` is not listed as legal, and can be played")


def check_copies(probe: Probe) -> None:
    state, seat = probe.state, probe.seats()[0]
    before, known = _everything(state), knowledge(state, seat)
    first, second = state.copy(), state.copy()
    expect_same("a copy is not the same as its original", before, _everything(first))
    for copy in (first, second):
        for move in probe.later[:_MOVES_ON_A_COPY]:
            copy.apply(move)
        copy.memory(seat)
        expect_same("playing on a copy changes the original", before, _everything(state))
    expect_same("playing on a copy changes what is known in the original", known, knowledge(state, seat))
    expect_same("two copies have different futures", _everything(first), _everything(second))
    # A mistake in the rules that this meets is for the other checks to report.
    with suppress(RulesError):
        state.playout(probe.seed(), _MOVES_ON_A_COPY)
    expect_same("a playout changes the state that it starts from", before, _everything(state))


def _everything(state: State) -> dict[str, Any]:
    slots, layout = list(state.slots), state.game.layout
    # Any question about a position counts its steps in these two, and starts them afresh.
    slots[layout.steps] = slots[layout.trail] = None
    return {
        "pieces, variables and chance": slots,
        "player to move": state.to_move,
        "legal moves": state.moves(),
        "decisions made": state.decisions,
        "log": state.events(None, 1),
    }
