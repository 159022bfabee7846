"""A hash of rulesrun's own code. Games that different code has played are never mixed, whatever its version number."""

from __future__ import annotations

from functools import cache

from rulesrun.bots.imports import text_hash
from rulesrun.processes import PACKAGES


@cache
def code_hash() -> str:
    """Taken once, since a process goes on running the code that it has loaded, though the files change."""
    hashes = [
        f"{path.relative_to(package.parent).as_posix()} {text_hash(path.read_bytes())}"
        for package in PACKAGES
        for path in package.rglob("*")
        if path.suffix in (".py", ".lark") and path.stem.isidentifier()
    ]
    return text_hash("\n".join(sorted(hashes)).encode())
