"""Where a bag is picked piece by piece, a person may type several pieces at once. They stand for several moves."""

from __future__ import annotations

from contextlib import suppress

from rulesrun_dsl.wording import listed, tr
from rulesrun_interpreter.play.compiled import PickSoFar
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import IllegalMove, Move
from rulesrun_interpreter.text.reading import Reader
from rulesrun_interpreter.text.words import PLAIN, Words


def several_moves(state: State, text: str, words: Words = PLAIN) -> list[Move] | None:
    """The moves, if the text names several pieces. Raises IllegalMove unless they can all be made in turn."""
    game = state.game
    if (pick := game.pick(state.slots)) is None:
        return None
    with suppress(IllegalMove):
        state.parse(text, words)
        return None
    if (readings := Reader(game.program, words).picks(text, state.offered[0], pick.type)) is None:
        return None
    legal = [each for each in readings if _refusal(pick, *each, words) is None]
    if not legal:
        raise IllegalMove(_refusal(pick, *readings[0], words))
    if len(legal) > 1:
        bags = [f"`{words.value(pick.type, bag)}`" for bag, _ in legal]
        raise IllegalMove(tr("that could be {moves}", moves=listed(bags, "or", 6)))
    [(bag, stops)], family = legal, pick.type.family
    numbers = [list(game.program.actions).index(name) for name in state.offered]
    moves = [game.move_for((numbers[0], piece)) for piece in family.unpack(bag)]
    # The last piece that there is room for ends the pick by itself.
    is_open = family.size(pick.picked) + len(moves) < pick.most
    return [*moves, game.move_for((numbers[1],))] if stops and is_open else moves


def _refusal(pick: PickSoFar, bag: int, stops: bool, words: Words) -> str | None:
    family = pick.type.family
    left, before = family.without(pick.pool, pick.picked), family.size(pick.picked)
    if not bag:
        return tr("name a piece")
    if lacking := family.without(bag, left):
        return tr("that is {pieces} more than there is to pick", pieces=words.value(pick.type, lacking))
    if before + family.size(bag) > pick.most:
        return tr("pick no more than {number}", number=pick.most - before)
    if stops and before + family.size(bag) < pick.least and bag != left:
        return tr("pick at least {number}", number=pick.least - before)
    return None


def moves_meant(state: State, text: str, words: Words = PLAIN) -> list[Move]:
    """One move, or several pieces. Raises IllegalMove with the reason."""
    return several_moves(state, text, words) or [state.parse(text, words)]
