"""Whole samples of the live state, as `play.samples` makes them: new pieces, new pending choices and new chance."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.arena import allocate, mark, release
from rulesrun_interpreter.backend.wasm.library.primitives import Fault, Struct, Words, constant, static, words_at
from rulesrun_interpreter.backend.wasm.library.rules import (
    CHANCE,
    SLOTS,
    STATE_WORDS,
    legal_moves,
    record_choice,
    restore,
    save,
    to_move,
)
from rulesrun_interpreter.search.native.beliefs import belief, without_origins
from rulesrun_interpreter.search.native.dealing import deal, dealers_for
from rulesrun_interpreter.search.native.draws import draw, draw_below
from rulesrun_interpreter.search.native.heap import repeated, start_afresh, take
from rulesrun_interpreter.search.native.masks import WIDTH, forget_masks, mask_from
from rulesrun_interpreter.search.native.zones import REMEMBERED

HAS_SECRETS = constant(lambda game: game.program.secrets.any)
_HAS_SEALED_CHOICES = constant(lambda game: any(each.record for each in game.unit.decisions))
_PENDING = constant(lambda game: game.layout.pending)
_ACTOR = constant(lambda game: game.layout.actor)
_TRIES = 200


class _Sampler(Struct):
    """`true_state` is read by nothing but `new_sample`, and by `stop_sampling`."""

    seat: int
    true_state: Words
    memory: Words
    dealers: Words
    mark: int


_SAMPLER = static(_Sampler)


def handed_memory(bits: Words, words: Words) -> Words:
    """A memory from Python. `bits` has its masks one after another, and `words` names each by its number there.

    For each zone, `words` has its position in a memory, its lot, three lengths, and its bag, masks and origins.
    """
    start_afresh()
    forget_masks()
    masks = take(len(bits) // WIDTH)
    for at in range(len(masks)):
        masks[at] = mask_from(bits[at * WIDTH : (at + 1) * WIDTH])
    memory = repeated(0, len(REMEMBERED))
    while len(words) > 0:
        lists = words[5:]
        known = belief(
            lists[: words[2]], lists[words[2] :][: words[3]], lists[words[2] + words[3] :][: words[4]], words[1]
        )
        for at, mask in enumerate(known.masks):
            known.masks[at] = masks[mask]
        for at in range(0, len(known.origins), 2):
            known.origins[at] = masks[known.origins[at]]
        memory[words[0]] = int(known)
        words = lists[words[2] + words[3] + words[4] :]
    return memory


def start_sampling(seat: int, memory: Words) -> None:
    _SAMPLER.seat = seat
    _SAMPLER.true_state = allocate(STATE_WORDS)
    save(_SAMPLER.true_state)
    _SAMPLER.mark = mark()
    if HAS_SECRETS:
        _SAMPLER.memory = memory
        _SAMPLER.dealers = dealers_for(memory)


def stop_sampling() -> None:
    restore(_SAMPLER.true_state)
    release(_SAMPLER.mark)


def new_sample() -> None:
    """It takes the place of the live state, and of the last sample. A fault says that no deal would do."""
    for _ in range(_TRIES):
        stop_sampling()
        SLOTS[CHANCE] = draw()
        if HAS_SECRETS and not deal(_SAMPLER.dealers):
            # A sample made for another seat need not agree with all that an onlooker knew of origins.
            stop_sampling()
            _SAMPLER.dealers = dealers_for(without_origins(_SAMPLER.memory))
        elif _choose_again() and (to_move() < 0 or to_move() == _SAMPLER.seat or len(legal_moves()) > 0):
            return
    raise Fault


def _choose_again() -> bool:
    """False if a seat that has already chosen would have no move in this deal."""
    if not _HAS_SEALED_CHOICES:
        return True
    pending = Words(SLOTS[_PENDING])
    actor = SLOTS[_ACTOR]
    SLOTS[_PENDING] = 0
    for each in pending:
        choice = words_at(each, 2)
        SLOTS[_ACTOR] = choice[0]
        moves = choice[1:2] if choice[0] == _SAMPLER.seat else legal_moves()
        if len(moves) == 0:
            return False
        record_choice(choice[0], moves[draw_below(len(moves))])
    SLOTS[_ACTOR] = actor
    return True
