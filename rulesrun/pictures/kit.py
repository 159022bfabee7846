"""What is settled once for a game: which pieces are cards, and what its colours and pictures are."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from importlib.resources import files

from attrs import Factory, frozen

from rulesrun.pictures.markup import Html
from rulesrun.presentation.ink import Ink
from rulesrun.presentation.look import Look
from rulesrun.presentation.table import Thing
from rulesrun.presentation.things import described
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_interpreter.game import Game

_CUSTOM_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")
_MOST_KEPT = 5000
_TEXT_STYLES = ("bold", "dim", "underline")


@frozen
class Kit:
    """`cards` and `dice` are names of types. `pictured` has each thing with an emoji or an image, by its label.

    `address_of` gives the address of an image that `display` names, or None if it cannot be shown.
    """

    cards: frozenset[str]
    dice: frozenset[str]
    pictured: dict[str, Thing]
    player_colours: tuple[str, ...]
    address_of: Callable[[str], str | None]
    _drawn: dict[Hashable, Html] = Factory(dict)

    def once(self, key: Hashable, draw: Callable[[], Html]) -> Html:
        """Most of a table looks the same after a move as before it."""
        if (found := self._drawn.get(key)) is None:
            if len(self._drawn) >= _MOST_KEPT:
                self._drawn.clear()
            found = self._drawn[key] = draw()
        return found

    @staticmethod
    def of(look: Look, address_of: Callable[[str], str | None] = lambda _: None) -> Kit:
        program = look.game.program
        dealt = {piece for zone in program.zones if not zone.is_box and zone.viewers for piece in _types(zone.holds)}
        dice = {each.name for each in program.piece_types.values() if _is_die(each)}
        cards = {each.name for each in dealt if len(each.faces) > 1 and not look.is_token(each)} - dice
        has_pictures = any("emoji" in each or "image" in each for each in look.display.looks.values())
        things = [described(look, name) for name in look.members if has_pictures]
        pictured = {thing.label.text: thing for thing in reversed(things) if thing.emoji or thing.image}
        colours = tuple(map(look.player_colour, range(look.game.players)))
        return Kit(frozenset(cards), frozenset(dice), pictured, colours, address_of)


def _types(holds: t.Piece) -> set[PieceType]:
    return {holds.family.type_of[piece] for piece in holds.pieces}


def _is_die(piece: PieceType) -> bool:
    return len(piece.changing) == 1 and not piece.attributes and len(piece.changing[0].values) > 2


def tinted(colour: str) -> str:
    """The class that gives an element a colour of `display`."""
    return f"c-{colour.removeprefix('#').lower()}" if colour else ""


def colour_in(style: str) -> str:
    return next((word for word in reversed(style.split()) if word not in _TEXT_STYLES), "")


def colour_of(text: Ink) -> str:
    """The first that it has."""
    return next(filter(None, (colour_in(style) for _, style in text.runs)), "")


def classes_of(style: str) -> str:
    plain = [word for word in _TEXT_STYLES if word in style.split()]
    return " ".join([*plain, "ink", tinted(colour)] if (colour := colour_in(style)) else plain)


def stylesheet() -> str:
    """All that the pictures need, but for `own_colours`. Every rule is under the class `pictured`."""
    return files(__package__).joinpath("pictures.css").read_text(encoding="utf-8")


def own_colours(game: Game) -> str:
    """A rule for each colour that `display` gives as `#rrggbb`."""
    colours = {str(look.get("colour")).lower() for look in game.checked.display.looks.values()}
    return "".join(
        f".{tinted(each)} {{ --c: {each}; }}\n" for each in sorted(colours) if _CUSTOM_COLOUR.fullmatch(each)
    )
