"""What has been compiled for each game, kept for as long as the game is, or until its room is needed."""

from __future__ import annotations

import gc
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from rulesrun_interpreter.backend.wasm.faults import CannotCompile
from rulesrun_interpreter.game import Game

_Compiled = TypeVar("_Compiled")
_KEPT: WeakKeyDictionary[Game, dict[Hashable, Any]] = WeakKeyDictionary()


def compiled_for(game: Game, make: Callable[..., _Compiled], *arguments: Hashable) -> _Compiled:
    """`make(game, *arguments)`, which must not hold on to the game. Raises CannotCompile."""
    key = make, arguments
    made: _Compiled | None = _KEPT.get(game, {}).get(key)
    if made is None:
        try:
            made = make(game, *arguments)
        except CannotCompile:
            if not _KEPT:
                raise
            # Where a process's addresses are limited, there is room for only a few engines.
            _KEPT.clear()
            gc.collect()
            made = make(game, *arguments)
        _KEPT.setdefault(game, {})[key] = made
    return made
