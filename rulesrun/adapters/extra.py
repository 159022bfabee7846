"""What to say when the libraries behind an adapter are not installed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_the_extra(adapter: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'the {adapter} adapter needs the `rl` extra: pip install "rulesrun[rl]"'
        raise ModuleNotFoundError(advice, name=error.name) from None
