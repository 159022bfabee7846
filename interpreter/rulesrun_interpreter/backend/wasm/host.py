"""A compiled module, running under wasmtime."""

from __future__ import annotations

import atexit
import sys
import weakref
from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from threading import RLock
from typing import TYPE_CHECKING

from rulesrun_dsl import limits
from rulesrun_interpreter.backend.wasm import words as w
from rulesrun_interpreter.backend.wasm.assembly import FAILED, SCRATCH_TOP, Module
from rulesrun_interpreter.backend.wasm.faults import CannotCompile, Fault
from rulesrun_interpreter.backend.wasm.library import arena
from rulesrun_interpreter.backend.wasm.library.primitives import Pointer, Row
from rulesrun_interpreter.backend.wasm.printer import functions_text, module_text
from rulesrun_interpreter.backend.wasm.subset import address_of, compiled
from rulesrun_interpreter.backend.wasm.subset.names import Routine, word_for
from rulesrun_interpreter.backend.wasm.words import BYTES, LOW_HALF

if TYPE_CHECKING:
    import wasmtime


def _has_addresses_to_spare() -> bool:
    if sys.platform == "win32":
        return True
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY


@cache
def _engine(is_roomy: bool) -> wasmtime.Engine:
    """With 4 GB of addresses to itself, a module needs no check on each use of its memory."""
    import wasmtime

    config = wasmtime.Config()
    # Threads would each take addresses of their own, and would not survive a fork.
    config.parallel_compilation = False
    config.wasm_tail_call = True
    if not is_roomy:
        config.signals_based_traps = False
        config.memory_reservation = config.memory_guard_size = config.memory_reservation_for_growth = 0
    engine = wasmtime.Engine(config)
    atexit.register(engine.close)
    return engine


def _close(store: wasmtime.Store, lock: RLock) -> None:
    """At the latest when Python exits: after that, wasmtime's own clearing up prints a traceback."""
    if lock.acquire(blocking=False):
        store.close()


class Instance:
    """The exported functions of the library, and all that they reach. Whoever uses it holds its `lock`."""

    def __init__(self, module: Module, exports: Iterable[Routine]) -> None:
        self.module, self.lock = module, RLock()
        with limits.room_to_recurse():
            functions = {each: compiled(module, each) for each in exports}
            self._arena, self._scratch = address_of(module, arena.ARENA), address_of(module, arena.SCRATCH_AREA)
            module.finish()
            self._start(functions_text(module.functions, list(functions.values())), list(functions))
            for address, data in module.data:
                self._memory[address // BYTES : (address + len(data)) // BYTES] = array("q", data)
            # While the collector is still off, which would go through all of it.
            module.forget()

    def _start(self, text: str, exports: Sequence[Routine]) -> None:
        try:
            import wasmtime
        except (ImportError, OSError, RuntimeError) as error:
            raise CannotCompile(f"wasmtime cannot be loaded: {error}") from None
        refusal, self._trap = "", wasmtime.Trap
        for is_roomy in (True, False) if _has_addresses_to_spare() else (False,):
            end = self.module.end + (arena.MOST_BYTES if is_roomy else arena.BYTES_IF_CRAMPED)
            try:
                self._store = wasmtime.Store(_engine(is_roomy))
                # An empty list at the very end still has an address that can be read.
                module = wasmtime.Module(self._store.engine, module_text(text, end + BYTES))
                instance = wasmtime.Instance(self._store, module, [])
                break
            except wasmtime.WasmtimeError as error:
                refusal = " ".join(str(error).split())[:300]
        else:
            raise CannotCompile(f"wasmtime refused it: {refusal}")
        weakref.finalize(self, _close, self._store, self.lock)
        found = instance.exports(self._store)
        memory = found["memory"]
        assert isinstance(memory, wasmtime.Memory)
        self._memory = memoryview(memory.get_buffer_ptr(self._store)).cast("B").cast("q")
        self.write(self._arena, [self.module.end, end, self.module.end])
        self._functions = dict[Routine, wasmtime.Func]()
        for number, each in enumerate(exports):
            function = found[str(number)]
            assert isinstance(function, wasmtime.Func)
            self._functions[each] = function

    def call(self, routine: Routine, *args: int) -> int:
        """Raises Fault if the function does. It starts afresh, since Ctrl-C may have cut the last call short."""
        self._memory[FAILED // BYTES], self._memory[SCRATCH_TOP // BYTES] = 0, self._scratch
        try:
            result: int = self._functions[routine](self._store, *map(w.signed, args))
        except self._trap:
            # Nothing is meant to trap, but large terms that use themselves could fill the stack.
            raise Fault from None
        if self._memory[FAILED // BYTES]:
            raise Fault
        return result

    def place_of(self, pointer: Pointer) -> int:
        """The address of a static struct or a buffer that an exported function reaches."""
        return address_of(self.module, pointer)

    def write(self, address: int, words: Sequence[int]) -> None:
        start = (address & LOW_HALF) // BYTES
        self._memory[start : start + len(words)] = words if isinstance(words, array) else array("q", words)

    def get(self, handle: int) -> list[int]:
        start = (handle & LOW_HALF) // BYTES
        return self._memory[start : start + (handle >> 32)].tolist()

    def bytes_at(self, address: int, words: int) -> bytes:
        return self._memory[address // BYTES : address // BYTES + words].tobytes()

    def put(self, row: Row) -> int:
        """The handle of a copy in the arena, laid out as a `table` is. Raises Fault if there is no room."""
        words = [word_for(each, self.put) for each in row]
        at = self._arena // BYTES
        start, limit = self._memory[at : at + 2]
        if start + len(words) * BYTES > limit:
            raise Fault
        self._memory[at] = start + len(words) * BYTES
        self.write(start, words)
        return start | len(words) << 32
