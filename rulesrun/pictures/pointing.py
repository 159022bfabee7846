"""How a page makes parts of a picture something to point at."""

from __future__ import annotations

from rulesrun.pictures.markup import Attributes
from rulesrun.presentation.table import Content, Thing


class Pointer:
    """Each method gives the attributes to add to one part. Here there are none, which makes a still picture."""

    def at_place(self, board: str, name: str, seat: int | None) -> Attributes:
        """`seat` is whose own copy of the board it is on."""
        return {}

    def at_piece(self, content: Content, thing: Thing, copy: int | None) -> Attributes:
        """`copy` counts from 0 among those alike, and is None where one picture stands for them all."""
        return {}

    def at_player(self, seat: int) -> Attributes:
        return {}
