"""Any game as a PettingZoo environment or an OpenSpiel game. Each library is imported only when its adapter is."""

import importlib
from types import ModuleType

__all__ = ["openspiel", "pettingzoo"]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
