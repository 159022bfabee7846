"""The libraries that only some runs need."""

from __future__ import annotations

import importlib
from typing import Any

from rulesrun_dsl.diagnostics import wrong_setting


def extra(module: str, name: str, wanted_by: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise wrong_setting(f'{wanted_by} needs the `{name}` extra: pip install "rulesrun[{name}]"') from None
