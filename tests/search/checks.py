"""Hold the native memory, samples and batches of any game to Python's."""

from collections import Counter
from contextlib import contextmanager
from functools import lru_cache
from random import Random
from unittest.mock import patch

from attrs import asdict

from rulesrun import RulesError
from rulesrun.lab.design.arms import Arm, Method, Seats
from rulesrun.lab.run import natively
from rulesrun.lab.run.playing import Player
from rulesrun_interpreter.backend.wasm.engine import Engine
from rulesrun_interpreter.backend.wasm.faults import Fault
from rulesrun_interpreter.knowledge.memory import Known
from rulesrun_interpreter.knowledge.sight import PUBLIC
from rulesrun_interpreter.play.faults import no_sample
from rulesrun_interpreter.play.samples import Sampler
from rulesrun_interpreter.runtime.chance import stream
from rulesrun_interpreter.search.handing import Handover
from rulesrun_interpreter.search.judging import judge_of
from rulesrun_interpreter.search.native import masks, watching
from rulesrun_interpreter.search.native.listening import listener_for
from rulesrun_interpreter.search.native.zones import remembered_slots
from tests.search import probes


class Memories:
    def __init__(self, game):
        exports = [probes.start, probes.make, watching.memory_of, watching.all_known_to, masks.word_of]
        self.game, self.width = game, masks.mask_width(game.program)
        self.engine = Engine(game.unit, game.layout, game.passes, exports, judge_of(game), listener_for(game.unit))

    def mask(self, word):
        if self.width == 1 or word <= 0:
            return word
        if word not in self.masks:
            words = [self.engine.call(masks.word_of, word, at) % 2**64 for at in range(self.width)]
            self.masks[word] = sum(each << 64 * at for at, each in enumerate(words))
        return self.masks[word]

    def read(self, routine, observer):
        get, memory = self.engine.get, {}
        for slot, belief in zip(
            remembered_slots(self.game.layout), get(self.engine.call(routine, observer)), strict=True
        ):
            if belief:
                bag, positions, origins, lot = get(belief | 4 << 32)
                origins = get(origins)
                memory[slot] = Known(
                    self.game.layout.zone_at(slot)[0].family.pack(get(bag)),
                    tuple(map(self.mask, get(positions))),
                    tuple(zip(map(self.mask, origins[::2]), origins[1::2], strict=True)),
                    lot,
                )
        return memory


def hold_memories(game, seeds=(0, 1), longest=60):
    """At each decision of random games, every observer remembers the same in both. Gives the decisions compared."""
    native, compared = Memories(game), 0
    for seed in seeds:
        random, native.masks = Random(seed), {}
        try:
            state = game.start(seed)
            native.engine.call(probes.start, seed)
            while not state.over and state.decisions < longest:
                for observer in range(PUBLIC, game.players):
                    ours, theirs = native.read(watching.memory_of, observer), state._recall(observer)
                    assert ours == theirs, _differences(state, observer, ours, theirs)
                ours, theirs = native.read(watching.all_known_to, state.to_move), state.all_known_to(state.to_move)
                assert ours == theirs, _differences(state, "with an onlooker", ours, theirs)
                compared += 1
                position = random.randrange(len(state.moves()))
                state.apply(state.moves()[position])
                native.engine.call(probes.make, position)
        except RulesError:
            continue
    return compared


def _differences(state, observer, ours, theirs):
    slots = [slot for slot in ours | theirs if ours.get(slot) != theirs.get(slot)]
    lines = [f"{state.game.layout.owner[slot][0].name}: {ours.get(slot)} for {theirs.get(slot)}" for slot in slots]
    return "\n".join(["the native memory is not Python's", f"observer {observer}, move {state.decisions}", *lines])


@lru_cache(maxsize=8)
def _sampling(game):
    engine = Engine(game.unit, game.layout, game.passes, [probes.sample])
    return engine, Handover(engine, game.layout)


@contextmanager
def native_samples():
    """Inside this, `State.sample` deals as the search does. It gives a count of the samples."""
    made, in_python = Counter(), Sampler.sample

    def sample(sampler, build, seed):
        game = sampler.game
        if sampler._has_unseen_pick:
            # The search samples only for the seat to move, which knows its own pick.
            return in_python(sampler, build, seed)
        engine, handover = _sampling(game)
        try:
            engine.call(probes.sample, sampler.seat, stream(seed, 1), *handover.load(sampler.slots, sampler.memory))
        except Fault:
            raise no_sample(game, sampler.slots, sampler.seat) from None
        made["samples"] += 1
        slots = engine.slots()
        is_asked = slots[game.layout.actor] in (None, sampler.seat)
        return slots, None if is_asked else build.listers[slots[game.layout.decision]](slots)

    with patch.object(Sampler, "sample", sample):
        yield made


def hold_batch(game, seats, games=2, max_moves=150):
    """A batch gives the records that Python does, asking the bots move by move. Gives the number played natively."""
    player = Player(Arm("", game, Method(Seats.parse(seats), rotate=True, max_moves=max_moves)))
    expected = [player.play(number) for number in range(games)]
    with (
        patch.object(natively, "_DECISIONS_WORTH_COMPILING", 0),
        patch.object(player, "play", wraps=player.play) as play,
    ):
        records = player.batch(range(games)).records
    for ours, theirs in zip(records, expected, strict=True):
        differing = {name: each for name, each in asdict(ours).items() if each != getattr(theirs, name)}
        assert ours == theirs, f"a batch counts another game\n{differing}"
    assert play.call_count == sum(not each.finished for each in records), "a sound game was left to Python"
    return games - play.call_count
