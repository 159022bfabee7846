"""Pieces, zones and messages, as they stand in a sentence."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attrs import frozen

from rulesrun.presentation.ink import Ink, ink, joined
from rulesrun.presentation.look import SPOKEN, Look
from rulesrun.presentation.second_person import YOU, as_object, plural_verbs, possessive
from rulesrun.presentation.sentences import in_a_list, tr_ink, trc_ink
from rulesrun_dsl import english
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.stores import Zone
from rulesrun_dsl.wording import with_particles
from rulesrun_interpreter.text.words import Utterance, ZoneName


@frozen
class Phrases:
    look: Look

    def message(self, message: Utterance) -> Ink:
        parts: list[Ink] = []
        for said in message:
            if not isinstance(said, str):
                parts.append(self.look.value(said.type, said.value, SPOKEN, "and") or tr_ink("nothing"))
            elif said:
                parts.append(ink(with_particles(said, before=joined(parts, "").text)))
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
        """`subject` is the player whom the sentence is about."""
        look, owner = self.look, self.owner(zone)
        name = look.heading("zone", zone.name)
        if zone.of_some:
            board = look.heading("board", zone.of_some)
            return tr_ink("some {owner}'s {zone}", owner=board, zone=name)
        place = look.thing(zone.owners[-1]) if len(zone.owners) > (owner is not None) else None
        if place and zone.board:
            name, place = joined([look.heading("board", zone.board) if place.text.isdigit() else "", place]), None
        elif owner is None:
            name = tr_ink("the {zone}", zone=name)
        return self._at(self._owned(name, owner, subject), place)

    def variable(self, variable: ZoneName) -> Ink:
        owner = self.owner(variable)
        place = self.look.thing(variable.owners[-1]) if len(variable.owners) > (owner is not None) else None
        return self._at(self._owned(self.look.heading("zone", variable.name), owner, None), place)

    def _owned(self, name: Ink, owner: int | None, subject: int | None) -> Ink:
        if owner is None:
            return name
        if self.look.is_you(owner):
            return tr_ink("your {zone}", zone=name)
        if owner == subject:
            return tr_ink("their {zone}", zone=name)
        return tr_ink("{owner:'s} {zone}", owner=self.look.player(owner), zone=name)

    def _at(self, name: Ink, place: Ink | None) -> Ink:
        return tr_ink("{zone} at {place}", zone=name, place=place) if place else name

    def zones(self, zones: Iterable[ZoneName | None]) -> Ink:
        names = [self.zone(zone) for zone in dict.fromkeys(zones) if zone]
        return in_a_list(names, most=None if len(names) <= 12 else 10)

    def what(self, pieces: Sequence[str] | None, count: int | None, zone: ZoneName) -> Ink:
        look, program = self.look, self.look.game.program
        if pieces and len(set(pieces)) == 1 and (token := self._token(pieces[0], len(pieces))):
            return token
        if pieces:
            if len(pieces) == 1 and self._is_plentiful(pieces[0]):
                return look.with_count(pieces[0], 1)
            declared, _ = look.members[pieces[0]]
            if len(pieces) == 1 or set(pieces) != {declared.name.lower()} or look.thing(pieces[0]).text != pieces[0]:
                return look.pieces(pieces, separator="and")
            return self._unnamed([declared.name], count)
        store = program.stores.get(zone.name)
        types = store.holds.types if isinstance(store, Zone) else tuple(program.piece_types.values())
        return self._unnamed([each.name for each in types], count)

    def _token(self, piece: str, count: int) -> Ink:
        """`your worker`, unless `display` has a label for it."""
        look, (declared, _) = self.look, self.look.members[piece]
        if not look.is_token(declared) or look.template(piece, SPOKEN):
            return Ink()
        noun, [(_, owner)] = look.heading("board", declared.name), look.attributes(piece)
        if count == 1:
            return self._owned(noun, owner, None)
        return tr_ink(
            "{count} of {pieces}", count=count, pieces=self._owned(tr_ink("{type:plural}", type=noun), owner, None)
        )

    def _unnamed(self, types: Sequence[str], count: int | None) -> Ink:
        """`3 coins`, by the name of their type."""
        look = self.look
        noun = look.words.word(types[0] if len(types) == 1 else "piece").lower()
        plural = look.display.get("piece", types[0], "plural")
        many = look.fill(plural, {}).text if plural else english.plural(noun)
        one = many[:-1] if plural and many.endswith("s") and len(types) > 1 else noun if many.isascii() else many
        if not count:
            return tr_ink("some {pieces}", pieces=many)
        if counter := look.counter(types[0]):
            return tr_ink("{count} {counter} {piece}", count=count, counter=counter, piece=many)
        return trc_ink("pieces by their type", "{count} {pieces}", count=count, pieces=one if count == 1 else many)

    def _is_plentiful(self, piece: str) -> bool:
        """Such a piece reads better with its count: `1 coin`, but not `1 ace`."""
        declared, value = self.look.members[piece]
        copies = 0 if isinstance(declared, Domain) else declared.faces[declared.face_of(value)].copies
        return copies > 3 and "(" not in piece and not self.look.thing(piece).text[-1:].isdigit()
