"""Uniformly random play, on the fastest path."""

from __future__ import annotations

from hashlib import blake2b
from struct import Struct

from rulesrun_dsl.diagnostics import RulesError
from rulesrun_interpreter.play.compiled import CompiledGame
from rulesrun_interpreter.play.faults import no_legal_move, noted
from rulesrun_interpreter.runtime.chance import MASK
from rulesrun_interpreter.runtime.layout import Slots

# A playout with no limit of its own stops here, as unfinished.
LONGEST_PLAYOUT = 1_000_000
# Moves are picked by numbers of their own, sixteen from each hash, so picking never disturbs the game's chance.
_BLOCK = 16
_key, _numbers = Struct("<QQ").pack, Struct(f"<{_BLOCK}I").unpack


def play_out(game: CompiledGame, slots: Slots, seed: int, limit: int | None) -> int:
    """Play on in these slots, and count the decisions made."""
    play, played, left = game.silent.playout, 0, LONGEST_PLAYOUT if limit is None else limit
    try:
        while left > 0:
            numbers = _numbers(blake2b(_key(seed & MASK, played)).digest())
            count = play(slots, numbers if left >= _BLOCK else numbers[:left])
            played += count
            left -= count
            if count < _BLOCK:
                break
        if left > 0 and slots[game.layout.decision] >= 0:
            raise no_legal_move(game, slots)
    except RulesError as error:
        raise noted(error, f"Reached in the playout of seed {seed}.") from None
    return played
