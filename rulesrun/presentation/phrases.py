"""Pieces, zones and messages, as they stand in a sentence."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attrs import frozen

from rulesrun.presentation.ink import GLUE, Ink, in_a_list, ink, joined
from rulesrun.presentation.look import SPOKEN, Look
from rulesrun.presentation.second_person import YOU, as_object, plural_verbs, possessive
from rulesrun_dsl import english
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.stores import BOX, Zone
from rulesrun_interpreter.text.words import Utterance, ZoneName


@frozen
class Phrases:
    look: Look

    def message(self, message: Utterance) -> Ink:
        parts = [
            ink(part)
            if isinstance(part, str)
            else self.look.value(part.type, part.value, SPOKEN, "and") or ink("nothing")
            for part in message
            if part != ""
        ]
        for at, part in enumerate(parts):
            if part.text == YOU and at + 1 < len(parts) and parts[at + 1].text.startswith("'s"):
                parts[at : at + 2] = possessive(part), parts[at + 1].cut(2)[1]
            elif part.text == YOU and at:
                parts[at] = as_object(part)
        if parts and parts[0].text == YOU:
            return parts[0] + plural_verbs(joined(parts[1:], ""))
        return joined(parts, "")

    def owner(self, zone: ZoneName) -> int | None:
        players = self.look.game.program.players.names
        return players.index(zone.owners[0]) if zone.owners and zone.owners[0] in players else None

    def is_face_down(self, zone: ZoneName) -> bool:
        store = self.look.game.program.stores.get(zone.name)
        return isinstance(store, Zone) and store.viewers is not None and not any(store.viewers)

    def zone(self, zone: ZoneName, subject: int | None = None) -> Ink:
        look, owner = self.look, self.owner(zone)
        name = ink(BOX) if zone.name == BOX else look.heading("zone", zone.name)
        if zone.of_some:
            return f"some {zone.of_some.lower()}'s " + name
        place = look.thing(zone.owners[-1]) if len(zone.owners) > (owner is not None) else None
        if place and zone.board:
            name, place = (look.heading("board", zone.board) + " " if place.text.isdigit() else "") + place, None
        elif owner is None:
            name = "the " + name
        if owner is not None:
            player = look.player(owner)
            name = (ink("their") if owner == subject and player.text != YOU else possessive(player)) + " " + name
        return name + (" at " + place if place else "")

    def zones(self, zones: Iterable[ZoneName | None]) -> Ink:
        names = [self.zone(zone) for zone in dict.fromkeys(zones) if zone]
        return in_a_list(names if len(names) <= 12 else [*names[:10], f"{len(names) - 10} more"])

    def what(self, pieces: Sequence[str] | None, count: int | None, zone: ZoneName) -> Ink:
        look, program = self.look, self.look.game.program
        if pieces:
            if len(pieces) == 1 and self._is_plentiful(pieces[0]):
                return f"1{GLUE}" + look.thing(pieces[0])
            declared, _ = look.members[pieces[0]]
            if len(pieces) == 1 or set(pieces) != {declared.name.lower()} or look.thing(pieces[0]).text != pieces[0]:
                return look.pieces(pieces, separator="and")
            return self._unnamed([declared.name], count)
        store = program.stores.get(zone.name)
        types = store.holds.types if isinstance(store, Zone) else tuple(program.piece_types.values())
        return self._unnamed([each.name for each in types], count)

    def _unnamed(self, types: Sequence[str], count: int | None) -> Ink:
        """`3 coins`, by the name of their type."""
        look = self.look
        noun = types[0].lower() if len(types) == 1 else "piece"
        plural = look.display.get("piece", types[0], "plural")
        many = look.fill(plural, {}).text if plural else english.plural(noun)
        one = many[:-1] if plural and many.endswith("s") and len(types) > 1 else noun if many.isascii() else many
        return ink(f"{count or 'some'} {one if count == 1 else many}")

    def _is_plentiful(self, piece: str) -> bool:
        """Such a piece reads better with its count: `1 coin`, but not `1 ace`."""
        declared, value = self.look.members[piece]
        copies = 0 if isinstance(declared, Domain) else declared.faces[declared.face_of(value)].copies
        return copies > 3 and "(" not in piece and not self.look.thing(piece).text[-1:].isdigit()
