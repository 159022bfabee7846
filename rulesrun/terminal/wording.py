"""Small things that several messages need."""

from __future__ import annotations

import os
import shlex


def shell_word(path: os.PathLike[str]) -> str:
    """A path as it can be pasted into a command."""
    text = os.fspath(path)
    if all(each.isalnum() or each in "/\\:._-" for each in text):
        return text
    return f'"{text}"' if os.name == "nt" else shlex.quote(text)
