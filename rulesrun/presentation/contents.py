"""What one zone, variable or note holds, as the viewer sees it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from attrs import frozen

from rulesrun.presentation.ink import DIM, GLUE, Ink, ink, joined
from rulesrun.presentation.look import DRAWN, TIGHT, Form
from rulesrun.presentation.sentences import prose, trc_ink
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.table import Content, Item, Kind, Piece, Way
from rulesrun.presentation.things import described
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.display import SCORE, types_in
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.stores import Store, Variable, Zone, ZoneKind

PLAYER = "Player"
_LONGEST_OPEN_PILE, _MOST_REMEMBERED = 6, 4
_WAYS = {"count": Way.COUNT, "top": Way.TOP, "columns": Way.COLUMNS, "explained": Way.CARDS, "list": Way.PIECES}
# A name and its owners.
Address = tuple[str, tuple[str, ...]]


@frozen(slots=False)
class Source:
    """A zone or a variable, or, with no `store`, a note. `owners` are the names of types.

    With `in_full`, `display` may name it but not shorten it. `marks` is what the last move changed.
    """

    sight: Sight
    name: str
    store: Store | None
    owners: tuple[str, ...]
    form: Form
    in_full: bool
    marks: frozenset[Address] = frozenset()

    @property
    def _category(self) -> str:
        return "zone" if self.store else "note"

    def get(self, property: str) -> Any:
        return self.sight.look.display.get(self._category, self.name, property)

    @cached_property
    def _asked_as(self) -> str | None:
        return None if self.in_full else self.get("as")

    @cached_property
    def _has_text(self) -> bool:
        return bool(self.get("text")) and not (self.in_full and self.store)

    @cached_property
    def item(self) -> Item:
        look, store = self.sight.look, self.store
        faces = store.holds.pieces if isinstance(store, Zone) and self._way is Way.COLUMNS else ()
        names = store.family.names if isinstance(store, Zone) else []
        return Item(
            self.name,
            look.heading(self._category, self.name, ("label",) if self.in_full else self.form),
            Kind(store.kind) if isinstance(store, Zone) else Kind.VARIABLE if store else Kind.NOTE,
            self._way,
            doc=prose(store.doc) if store else "",
            emoji=look.fill(emoji, {}).text if (emoji := self.get("emoji")) else "",
            group=None if self.owners else self.get("group"),
            is_personal=self.owners[:1] == (PLAYER,),
            is_extra=bool(self.get("extra")) and not self.in_full,
            hides_when_empty=self.get("hide") == "empty" and not self.in_full,
            faces=tuple(described(look, names[face], ("short", *self.form)) for face in faces),
            asked_as=self._asked_as,
            is_hidden=self.get("hide") is True,
        )

    @cached_property
    def _way(self) -> Way:
        zone = self.store
        if self._has_text or not isinstance(zone, Zone):
            return Way.TEXT
        if self._asked_as:
            return _WAYS[self._asked_as]
        if len(zone.holds.pieces) == 1 and not zone.is_slot:
            return Way.COUNT
        return Way.CARDS if any(self.sight.look.has_cards(each) for each in zone.holds.types) else Way.PIECES

    def content(self, owners: tuple[str, ...] = ()) -> Content:
        seat = int(owners[0][1:]) - 1 if self.item.is_personal else None
        is_private = self._is_private(seat)
        # A hand has a line of its own, so it has room for whole names.
        source = Source(self.sight, self.name, self.store, self.owners, DRAWN, self.in_full) if is_private else self
        held = self.sight.content(self.name, owners) if isinstance(self.store, Zone) else None
        return Content(
            self.item,
            source.text(owners, "  " if is_private else " " if owners or self.form == TIGHT else ", "),
            tuple(source._pieces(held, owners)) if held else (),
            None if held is None else len(held),
            seat,
            is_private,
            (self.name, owners) in self.marks,
        )

    def has_changed(self, owners: tuple[str, ...]) -> bool:
        """Whether it is other than it is before the setup. A note never is."""
        if isinstance(self.store, Variable):
            return self.sight.content(self.name, owners) not in ([], t.plain(self.store.type, self.store.initial))
        return self.store is not None and self.sight.content(self.name, owners) != []

    def _is_private(self, seat: int | None) -> bool:
        zone = self.store
        if not isinstance(zone, Zone) or zone.viewers is None or self._has_text or self._asked_as or zone.is_slot:
            return False
        return self.owners == (PLAYER,) and seat is not None and zone.viewers[seat] == {seat} == {self.sight.seat}

    def _pieces(self, held: list[str | None], owners: Sequence[str]) -> list[Piece]:
        assert isinstance(self.store, Zone)
        if self.store.kind is ZoneKind.ROW:
            possible = self.sight.remembered(self.name, owners)["positions"] or [None] * len(held)
            pairs = zip(held, possible, strict=True)
            return [self._piece(name, 1) if name else Piece(None, guess=self._guess(each)) for name, each in pairs]
        seen = [name for name in held if name is not None]
        counts = Counter(seen).items() if self.store.is_bag else [(name, 1) for name in seen]
        known = self.sight.remembered(self.name, owners)["known"] if len(seen) < len(held) else []
        unseen = Piece(None, len(held) - len(seen), guess=self.sight.look.pieces(known, self.form))
        return [*(self._piece(name, count) for name, count in counts), *([unseen] if unseen.count else [])]

    def _piece(self, name: str, count: int) -> Piece:
        return Piece(described(self.sight.look, name, self.form), count, self.sight.explanation(name))

    def text(self, owners: Sequence[str], separator: str) -> Ink:
        """Empty if there is nothing there."""
        sight = self.sight
        if self._has_text:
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
        if content is True and owners and self._is_on_a_grid:
            return ink("■")
        if isinstance(t.definite(self.store.type), t.Bag):
            return sight.look.pieces(content, self.form, separator)
        return sight.look.plain(content, self.form, ", " if isinstance(content, list) else " ")

    @cached_property
    def _is_on_a_grid(self) -> bool:
        board = self.sight.game.program.domains.get(self.owners[-1])
        return bool(board and board.is_grid)

    def _owner_value(self, type: str, name: str) -> int:
        """`type` is the name of a type."""
        declared = types_in(self.sight.game.program)[type]
        if isinstance(declared, Domain):
            return self.sight.look.position_on(declared, name)
        return declared.family.names.index(name)

    def _zone(self, zone: Zone, content: list[str | None] | None, owners: Sequence[str], separator: str) -> Ink:
        look, way = self.sight.look, self._asked_as
        if not content:
            return ink("?") if content is None else Ink()
        seen = [name for name in content if name is not None]
        if way == "count" or (len(zone.holds.pieces) == 1 and not zone.is_slot):
            return ink(len(content))
        if way == "explained" and len(seen) == len(content):
            notes = ((look.thing(name, self.form), self.sight.explanation(name).styled(DIM)) for name in seen)
            return joined((joined(each).glued() for each in notes), "  ")
        if zone.kind is ZoneKind.ROW:
            cells = [each.thing.symbol if each.thing else each.guess for each in self._pieces(content, owners)]
            return joined((ink(f"{at}:", DIM) + cell.glued() for at, cell in enumerate(cells, 1)), " ")
        if not seen:
            return self._unseen(zone, len(content), self.sight.remembered(self.name, owners)["known"])
        is_long_pile = zone.is_pile and len(seen) > _LONGEST_OPEN_PILE and not way and not self.in_full
        if way == "top" or is_long_pile or len(seen) < len(content):
            more = "" if way == "top" or len(content) == 1 else f"{GLUE}+{len(content) - 1}"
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
        if known and (is_brief or self.in_full):
            return trc_ink("a hidden zone", "{count} (has {pieces})", count=count, pieces=pieces)
        return ink(count)

    def _guess(self, possible: list[str] | None) -> Ink:
        """What all the faces that an unseen piece may still be have in common."""
        look = self.sight.look
        if possible and len(possible) == 1:
            return look.thing(possible[0], self.form)
        attributes = zip(*(look.attributes(name) for name in possible or ()), strict=False)
        certain = [each[0] if len(set(each)) == 1 and each[0][1] is not None else None for each in attributes]
        parts = [look.value(each[0], each[1], self.form) if each else ink("?") for each, _ in groupby(certain)]
        return joined(parts, "" if len(parts) < 3 else " ") if None in certain else joined([*parts, "?"], "")
