"""Write a file so that nothing is lost if the writing fails, and name one in a command."""

from __future__ import annotations

import errno
import os
import shlex
import shutil
from contextlib import suppress
from pathlib import Path


def shell_word(path: str | os.PathLike[str]) -> str:
    """A path as it can be pasted into a command."""
    text = os.fspath(path)
    if all(each.isalnum() or each in "/\\:._-" for each in text):
        return text
    return f'"{text}"' if os.name == "nt" else shlex.quote(text)


def replace_bytes(path: str | os.PathLike[str], data: bytes) -> None:
    """The file holds all of the old or all of the new, whenever this is stopped. A link and a mode are kept."""
    target = Path(os.path.realpath(path))
    if os.path.exists(target):
        if not os.path.isfile(target):
            raise OSError(errno.EINVAL, "it is not a regular file", os.fspath(path))
        if not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only", os.fspath(path))
    draft = target.parent / f".rulesrun-{os.urandom(6).hex()}.tmp"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()
