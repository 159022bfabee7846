"""What one zone, variable or note shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from attrs import frozen

from rulesrun.presentation.ink import DIM, GLUE, Ink, ink, joined
from rulesrun.presentation.look import TIGHT, Form
from rulesrun.presentation.sight import Sight
from rulesrun.terminal.drawing.columns import Column
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.display import SCORE, types_in
from rulesrun_dsl.model.stores import Store, Zone, ZoneKind
from rulesrun_dsl.model.values import as_int

NOTHING = ink("·", DIM)
_LONGEST_OPEN_PILE, _MOST_REMEMBERED = 6, 4


@frozen
class Item:
    """Something to draw: a zone or a variable, or, with no `store`, a note. `owners` are the names of types.

    With `in_full`, `display` may name it but not shorten it.
    """

    sight: Sight
    name: str
    store: Store | None
    owners: tuple[str, ...]
    form: Form
    in_full: bool

    def get(self, property: str) -> Any:
        return self.sight.look.display.get("zone" if self.store else "note", self.name, property)

    @property
    def heading(self) -> Ink:
        form = ("label",) if self.in_full else self.form
        return self.sight.look.heading("zone" if self.store else "note", self.name, form)

    @property
    def way(self) -> str | None:
        way: str | None = None if self.in_full else self.get("as")
        return way

    @property
    def has_text(self) -> bool:
        return bool(self.get("text")) and not (self.in_full and self.store)

    def is_private_to(self, owner: str) -> bool:
        """Whether this is the viewer's own hand: drawn in full below the table, and only counted in it."""
        zone, seat = self.store, self.sight.seat
        if not isinstance(zone, Zone) or zone.viewers is None or seat is None or self.has_text or self.way:
            return False
        return (
            self.owners == ("Player",) and owner == f"p{seat + 1}" and zone.viewers[seat] == {seat} and not zone.is_slot
        )

    def drawn(self, owners: Sequence[str] = (), separator: str = " ") -> Ink:
        """Empty if there is nothing there."""
        key = (self.name, self.store, *owners, separator, self.form, self.in_full)
        if key not in self.sight.cells:
            self.sight.cells[key] = self._drawn(owners, separator)
        return self.sight.cells[key]

    def _drawn(self, owners: Sequence[str], separator: str) -> Ink:
        sight = self.sight
        if self.has_text:
            values = [self._owner_value(*each) for each in zip(self.owners, owners, strict=True)]
            return sight.fill(self.get("text"), values, self.form, separator)
        if self.store is None:
            score = sight.score(int(owners[0][1:]) - 1) if self.name == SCORE else ""
            return ink("?" if score is None else score)
        content = sight.content(self.name, owners)
        if isinstance(self.store, Zone):
            return self._zone(self.store, content, owners, separator)
        if content is None or content is False or (content == 0 and self.get("hide") == "empty"):
            return Ink()
        if isinstance(t.definite(self.store.type), t.Bag):
            return sight.look.pieces(content, self.form, separator)
        return sight.look.plain(content, self.form, ", " if isinstance(content, list) else " ")

    def _owner_value(self, type: str, name: str) -> int:
        """`type` is the name of a type."""
        owner = t.of_declared(types_in(self.sight.game.program)[type])
        return as_int(next(each for each in t.values_of(owner) or () if t.plain(owner, each) == name))

    def _zone(self, zone: Zone, content: list[str | None] | None, owners: Sequence[str], separator: str) -> Ink:
        look = self.sight.look
        if not content:
            return ink("?") if content is None else Ink()
        seen, count = [name for name in content if name is not None], ink(len(content))
        is_stock = len(zone.holds.pieces) == 1 and not zone.is_slot
        if self.way == "count" or is_stock:
            return count
        if self.way == "explained" and len(seen) == len(content):
            notes = ((look.thing(name, self.form), self.sight.explanation(name).styled(DIM)) for name in seen)
            return joined((joined(each).glued() for each in notes), "  ")
        if zone.kind is ZoneKind.ROW:
            possible = self.sight.remembered(self.name, owners)["positions"] or [None] * len(content)
            cells = [look.thing(a, self.form) if a else self._guess(b) for a, b in zip(content, possible, strict=True)]
            return joined((ink(f"{at}:", DIM) + cell.glued() for at, cell in enumerate(cells, 1)), " ")
        if not seen:
            return self._unseen(zone, len(content), self.sight.remembered(self.name, owners)["known"])
        long_pile = zone.is_pile and len(seen) > _LONGEST_OPEN_PILE and not self.way and not self.in_full
        if self.way == "top" or long_pile or len(seen) < len(content):
            more = "" if self.way == "top" or len(content) == 1 else f"{GLUE}+{len(content) - 1}"
            return look.thing(seen[0], self.form) + ink(more, DIM)
        if zone.is_pile:
            return joined((look.thing(name, self.form) for name in seen), separator)
        return look.pieces(seen, self.form, separator)

    def _unseen(self, zone: Zone, count: int, known: list[str]) -> Ink:
        """With what the viewer remembers to be there, if that is a few pieces in a hand and there is room."""
        pieces = self.sight.look.pieces(known, self.form)
        if zone.is_slot:
            return pieces or ink("?")
        is_brief = zone.is_bag and len(known) <= _MOST_REMEMBERED and self.form != TIGHT
        return ink(count) + (" (has " + pieces + ")" if known and (is_brief or self.in_full) else "")

    def _guess(self, possible: list[str] | None) -> Ink:
        """What all the faces that an unseen piece may still be have in common."""
        look = self.sight.look
        if possible and len(possible) == 1:
            return look.thing(possible[0], self.form)
        attributes = zip(*(look.attributes(name) for name in possible or ()), strict=False)
        certain = [each[0] if len(set(each)) == 1 and each[0][1] is not None else None for each in attributes]
        parts = [look.value(each[0], each[1], self.form) if each else ink("?") for each, _ in groupby(certain)]
        return joined(parts, "" if len(parts) < 3 else " ") if None in certain else joined([*parts, "?"], "")

    def columns(self, rows: Sequence[str]) -> list[Column]:
        """One column with a cell for each owner, or, `as columns`, one for each face."""
        sight, zone = self.sight, self.store
        if self.way == "columns" and isinstance(zone, Zone):
            contents = [sight.content(self.name, [row]) for row in rows]
            counts = [None if each is None or None in each else Counter(each) for each in contents]
            return [
                Column(
                    sight.look.thing(face, ("short", *self.form)),
                    tuple(ink("?") if each is None else ink(each[face] or "") or NOTHING for each in counts),
                    "right",
                )
                for face in (zone.family.names[piece] for piece in zone.holds.pieces)
            ]
        cells = [
            ink(len(sight.content(self.name, [row])) or "") if self.is_private_to(row) else self.drawn([row])
            for row in rows
        ]
        if self.get("hide") == "empty" and not self.in_full and not any(cells):
            return []
        is_number = all(cell.text.lstrip("-").isdigit() or cell.text in ("", "?") for cell in cells)
        return [Column(self.heading, tuple(cell or NOTHING for cell in cells), "right" if is_number else "left")]
