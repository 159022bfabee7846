"""The meanings that the language has had. A save's format is the edition that it was played under."""

from __future__ import annotations

FIRST_EDITION, LATEST_EDITION = 1, 2


def each_assigns_at_once(edition: int) -> bool:
    """In the first edition, `each x = ...` worked out each owner's value after changing those before it."""
    return edition > FIRST_EDITION
