"""How a game looks: the checked `display` section."""

from __future__ import annotations

from typing import Any

from attrs import Factory, frozen

from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.expressions import Expr, Var
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.wording import ENGLISH, Language

COLOURS = ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "brown", "grey", "white")


SCORE = "score"


_NAMING = ("label", "short", "colour")


_PLACING = ("text", "hide", "extra", "group")


PROPERTIES = {
    "thing": (*_NAMING, "alias", "symbol", "emoji", "image"),
    "piece": (*_NAMING, "symbol", "emoji", "image", "plural", "counter", "explain"),
    "board": ("label", "symbol", "order", "as", "breaks", "numbered", "facing", "hide"),
    "zone": (*_NAMING, *_PLACING, "emoji", "as", "told", "quiet"),
    "note": (*_NAMING, *_PLACING, "emoji"),
    "action": ("label", "alias", "told", "listed", "explain"),
    "phase": ("label", "quiet", "numbered"),
    "line": ("label",),
    "game": ("label", "language", "order"),
}


@frozen(eq=False)
class Phrase:
    """An `optional` phrase is left out when a value in it is none, empty, 0 or no."""

    parts: tuple[str | Expr, ...]
    optional: bool


@frozen(eq=False)
class Template:
    """A message in `display`. `given` are the values that it may name, and `viewer` is its `me`."""

    phrases: tuple[Phrase, ...]
    given: tuple[Var, ...]
    viewer: Var


# The value of a property.
Look = bool | int | str | tuple[str, ...] | Template | None


@frozen(eq=False)
class Display:
    """`looks` has the properties of each category and name. `notes` has what each note is a column of, or None.

    `labels` has the names of things as their tables spell them, for where no property says otherwise. `names`
    has the translated names: each is also the label of whatever has that name and no label.
    """

    looks: dict[tuple[str, str], dict[str, Look]] = Factory(dict)
    notes: dict[str, str | None] = Factory(dict)
    labels: dict[str, str] = Factory(dict)
    names: dict[str, str] = Factory(dict)

    @property
    def language(self) -> Language:
        """That of the table's own words, unless the reader asks for another."""
        code = self.get("game", "game", "language")
        return Language(code) if code else ENGLISH

    def get(self, category: str, name: str, property: str) -> Any:
        return self.looks.get((category, name), {}).get(property)


def types_in(program: Program) -> dict[str, Domain | PieceType]:
    return {program.players.name: program.players, **program.domains, **program.piece_types}
