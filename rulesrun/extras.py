"""What to say when the libraries of an extra are not installed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rulesrun_dsl.diagnostics import Diagnostic, SettingError


class MissingExtra(SettingError, ModuleNotFoundError):
    """A command tells of it as of any wrong setting, and a program can catch it as any failed import."""


@contextmanager
def needs_extra(extra: str, wanted_by: str) -> Iterator[None]:
    """For a block that imports the extra's libraries."""
    try:
        yield
    except ImportError as error:
        missing = MissingExtra([Diagnostic(f'{wanted_by} needs the `{extra}` extra: pip install "rulesrun[{extra}]"')])
        missing.name = error.name
        raise missing from None
