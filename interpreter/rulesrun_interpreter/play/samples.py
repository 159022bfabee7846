"""A whole sample of a state: unseen pieces dealt again, pending secret choices made again, and new chance."""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import blake2b
from itertools import chain, count
from struct import Struct

from rulesrun_interpreter.knowledge.assignment import Uniform
from rulesrun_interpreter.knowledge.dealing import Dealer, dealers_for
from rulesrun_interpreter.knowledge.history import Restart
from rulesrun_interpreter.knowledge.memory import Memory, combined, without_origins
from rulesrun_interpreter.knowledge.sight import PUBLIC
from rulesrun_interpreter.play.compiled import CompiledGame
from rulesrun_interpreter.play.faults import no_sample
from rulesrun_interpreter.runtime import chance
from rulesrun_interpreter.runtime.backend import Backend
from rulesrun_interpreter.runtime.layout import RawMove, Slots

_TRIES = 200
_key, _numbers = Struct("<QQ").pack, Struct("<16I").unpack


def future_of(seed: int) -> int:
    """The chance still to come in a sample, which is not that of the game started from the same seed."""
    return chance.mixed(seed + 1 & chance.MASK)


def _fractions(seed: int) -> Iterator[float]:
    blocks = (_numbers(blake2b(_key(seed, block), person=b"sample").digest()) for block in count())
    return map((2.0**-32).__mul__, chain.from_iterable(blocks))


class Sampler:
    """Samples one state for one seat, as often as asked."""

    def __init__(self, game: CompiledGame, slots: Slots, seat: int, memory: Memory, public: Memory) -> None:
        self.game, self.slots, self.seat = game, slots, seat
        self.memory = combined(game.layout, memory, public)
        self.restart = Restart(seat, {PUBLIC: public, seat: memory})
        self._dealers = self._dealers_for(self.memory)
        pick = game.pick(slots)
        self._has_unseen_pick = pick is not None and pick.is_secret and slots[game.layout.actor] != seat

    def _dealers_for(self, memory: Memory) -> list[Dealer]:
        return dealers_for(self.game.layout, self.slots, memory, self.game.secretly_changing)

    def sample(self, build: Backend, seed: int) -> tuple[Slots, list[RawMove] | None]:
        """The slots, and the legal moves unless they are as they were."""
        layout = self.game.layout
        future = future_of(seed)
        if self._dealers == [] and not self.slots[layout.pending] and not self._has_unseen_pick:
            slots = self.slots[:]
            slots[layout.chance] = future
            return slots, None
        random = _fractions(seed & chance.MASK).__next__
        for _ in range(_TRIES):
            slots = self.slots[:]
            if not all(dealer.deal(slots, random) for dealer in self._dealers):
                # A sample made for another seat need not agree with all that an onlooker knew of origins.
                self._dealers = self._dealers_for(without_origins(self.memory))
                continue
            slots[layout.chance] = future
            if not self._choose_again(build, slots, random):
                continue
            if self._has_unseen_pick and not self._pick_again(slots, random):
                continue
            if slots[layout.actor] in (None, self.seat):
                return slots, None
            if legal := build.listers[slots[layout.decision]](slots):
                return slots, legal
        raise no_sample(self.game, self.slots, self.seat)

    def _pick_again(self, slots: Slots, random: Uniform) -> bool:
        """As many pieces as the player to move has picked in secret so far. False if this deal has too few."""
        pick = self.game.pick(slots)
        assert pick is not None
        family = pick.type.family
        pool, count = family.unpack(pick.pool), family.size(pick.picked)
        if len(pool) < count:
            return False
        slots[pick.slot] = family.pack([pool.pop(int(random() * len(pool))) for _ in range(count)])
        return True

    def _choose_again(self, build: Backend, slots: Slots, random: Uniform) -> bool:
        """False if a seat that has already chosen would have no move in this deal."""
        layout = self.game.layout
        if not (pending := slots[layout.pending]):
            return True
        decision, actor = self.game.unit.decisions[slots[layout.decision]], slots[layout.actor]
        assert decision.record is not None
        slots[layout.pending] = ()
        for chooser, move, _ in pending:
            slots[layout.actor] = chooser
            if not (moves := [move] if chooser == self.seat else build.listers[decision.number](slots)):
                return False
            build.runner(decision.record)(slots, None, chooser, moves[int(random() * len(moves))])
        slots[layout.actor] = actor
        return True
