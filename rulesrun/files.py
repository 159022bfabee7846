"""Write a file so that nothing is lost if the writing fails, and name one in a command."""

from __future__ import annotations

import errno
import os
import shlex
import shutil
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

_DRAFTS = f".rulesrun-{'[0-9a-f]' * 12}.tmp"
_ABANDONED_SECONDS = 60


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
    _clear_abandoned_drafts(target.parent)
    draft = target.parent / f".rulesrun-{os.urandom(6).hex()}.tmp"
    try:
        if not _write_then_name(draft, data):
            with draft.open("xb") as file:
                _write_to_disk(file, data)
        with suppress(OSError):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _write_then_name(draft: Path, data: bytes) -> bool:
    """On Linux a file needs no name until it is whole, so a kill leaves nothing. False where that cannot be done."""
    if not hasattr(os, "O_TMPFILE"):
        return False
    try:
        with open(os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb") as file:
            _write_to_disk(file, data)
            # Python follows the link only when given a folder's descriptor, which an absolute path then ignores.
            os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
    except OSError:
        return False
    return True


def _write_to_disk(file: BinaryIO, data: bytes) -> None:
    file.write(data)
    file.flush()
    os.fsync(file.fileno())


@lru_cache(maxsize=64)
def _clear_abandoned_drafts(folder: Path) -> None:
    """Those of a process that was killed as it wrote. A folder is looked through once, and not at every move."""
    with suppress(OSError):
        for draft in folder.glob(_DRAFTS):
            with suppress(OSError):
                if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                    draft.unlink()
