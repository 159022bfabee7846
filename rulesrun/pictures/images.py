"""The images that `display` names. Nothing else on the disk is ever read."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path

from rulesrun.loading import games_folder
from rulesrun.presentation.look import Look
from rulesrun.presentation.things import described
from rulesrun_dsl.compiler import Recipe
from rulesrun_dsl.files import is_rules_file

LARGEST_IMAGE = 2_000_000
# An SVG file may hold a script. In an `img` none runs, and this stops it where the file is opened by itself.
IMAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox; frame-ancestors 'none'"
_TYPES = {
    ".png": ("image/png", rb"\x89PNG\r\n"),
    ".jpg": ("image/jpeg", rb"\xff\xd8\xff"),
    ".jpeg": ("image/jpeg", rb"\xff\xd8\xff"),
    ".gif": ("image/gif", rb"GIF8[79]a"),
    ".webp": ("image/webp", rb"RIFF....WEBP"),
    ".svg": ("image/svg+xml", rb".{0,2000}?<svg[\s>]"),
}


class Images:
    def __init__(self, look: Look, recipe: Recipe, folder: str) -> None:
        """The names of the recipe's files start from the folder."""
        has_images = any("image" in each for each in look.display.looks.values())
        self._named = {described(look, name).image for name in look.members if has_images} - {""}
        self._folders = _folders(recipe, folder)
        self.usable = {name for name in self._named if self.read(name)}

    @property
    def missing(self) -> list[str]:
        return sorted(self._named - self.usable)

    def read(self, name: str) -> tuple[bytes, str] | None:
        """The file and its media type, if it is an image that lies in or under the folder of the rules."""
        if name not in self._named or (suffix := Path(name).suffix.lower()) not in _TYPES:
            return None
        media_type, signature = _TYPES[suffix]
        for folder in self._folders:
            with suppress(OSError, ValueError, RuntimeError):
                path = (folder / name).resolve()
                if path.is_relative_to(folder) and path.is_file() and path.stat().st_size <= LARGEST_IMAGE:
                    data = path.read_bytes()
                    return (data, media_type) if re.match(signature, data, re.DOTALL) else None
        return None


def _folders(recipe: Recipe, folder: str) -> list[Path]:
    """A save says where its rules were, and only a folder that really holds them is believed.

    The shipped games' folder comes last, so that a copy of one has its pictures too.
    """
    paths = [Path(folder, name) for name in recipe.bundle.texts if is_rules_file(name)]
    return [*(path.parent.resolve() for path in paths if os.path.isfile(path)), games_folder().resolve()]
