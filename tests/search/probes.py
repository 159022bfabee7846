"""Ways into the native memory and samples that the product has no need of. These are compiled, and never run."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.arena import mark
from rulesrun_interpreter.backend.wasm.library.primitives import Words
from rulesrun_interpreter.backend.wasm.library.rules import PLAYERS, apply_narrated, legal_moves, start_narrated
from rulesrun_interpreter.backend.wasm.library.tidying import reset, tidy
from rulesrun_interpreter.search.native.counts import ROW_WORDS, start_counting
from rulesrun_interpreter.search.native.draws import DRAWS
from rulesrun_interpreter.search.native.games import BATCH, ROWS
from rulesrun_interpreter.search.native.listening import reach_decision
from rulesrun_interpreter.search.native.samples import handed_memory, new_sample, start_sampling
from rulesrun_interpreter.search.native.watching import start_watching


def start(seed: int) -> None:
    start_counting(ROWS[:ROW_WORDS])
    reset()
    BATCH.mark = mark()
    start_watching((1 << PLAYERS) - 1)
    start_narrated(seed)
    reach_decision()


def make(position: int) -> None:
    apply_narrated(legal_moves()[position])
    reach_decision()
    tidy(BATCH.mark)


def sample(seat: int, seed: int, bits: Words, memory: Words) -> None:
    DRAWS.seed = seed
    start_sampling(seat, handed_memory(bits, memory))
    new_sample()
