"""Text, pieces, and what one zone or variable holds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from attrs import Factory, frozen

from rulesrun.pictures.figures import figure
from rulesrun.pictures.kit import Kit, classes_of, colour_in, tinted
from rulesrun.pictures.markup import Attributes, Child, Html, classed, tag, together
from rulesrun.pictures.pointing import Pointer
from rulesrun.presentation.ink import BLANK, GLUE, Ink
from rulesrun.presentation.table import Content, Fact, Kind, Piece, Thing, Way
from rulesrun_dsl.wording import tr

# More of one face, or of a whole zone, are drawn once with their number.
_MOST_ALIKE, _MOST_SPREAD_OUT = 5, 26
MOST_ON_A_PLACE = 6
_LONGEST_GLYPH, _LONGEST_GUESS = 3, 16
_FEW_WORDS = 7
_PIPS = "⚀⚁⚂⚃⚄⚅"
BLOCKS = frozenset("█▓▒░")


@frozen
class Painter:
    kit: Kit
    pointer: Pointer = Factory(Pointer)

    def text(self, words: Ink, *, is_tight: bool = False) -> Html:
        """A thing's name gets its picture before it, or, where room is tight, in its place."""
        runs = (self._run(text, style, is_tight) for text, style in words.runs)
        return self.kit.once((words.runs, is_tight), lambda: together(runs))

    def _run(self, text: str, style: str, is_tight: bool) -> Child:
        thing = self.kit.pictured.get(text.replace(GLUE, " ")) if not text.isdigit() else None
        if thing and (art := self.art(thing)):
            name = tag("span", classed(unseen=is_tight), _spaced(text))
            return tag("span", f"named {classes_of(style)}", art, name, title=text)
        return tag("span", classes_of(style), _spaced(text)) if style else _spaced(text)

    def art(self, thing: Thing) -> Html | None:
        """Its own picture, or that of the thing that it is named after."""
        thing = thing if thing.emoji or thing.image else self.kit.pictured.get(thing.label.text, thing)
        if thing.image and (address := self.kit.address_of(thing.image)):
            return tag("img", "art", src=address, alt="")
        return tag("span", "art", thing.emoji, aria_hidden="true") if thing.emoji else None

    # One piece

    def piece(
        self, piece: Piece, *, is_card: bool = False, is_tight: bool = False, more: Attributes | None = None
    ) -> Html:
        """`is_card` asks for all that is written on it."""
        name = (piece.thing.type, piece.thing.name) if piece.thing else None
        key = (name, piece.count, piece.explanation.runs, piece.guess.runs, is_card, is_tight, *(more or {}).items())
        return self.kit.once(key, lambda: self._piece(piece, is_card, is_tight, more))

    def _piece(self, piece: Piece, is_card: bool, is_tight: bool, more: Attributes | None) -> Html:
        thing, badge = piece.thing, tag("span", "badge", str(piece.count)) if piece.count > 1 else None
        if thing is None:
            return self._back(piece, badge)
        if thing.type in self.kit.dice:
            shape, face = "die", self._die(thing)
        elif thing.is_token or (thing.owner is not None and _is_glyph(thing.symbol)):
            shape, face = "token", tag("span", "", self.art(thing) or thing.symbol.text, aria_hidden="true")
        elif (is_card or thing.type in self.kit.cards or thing.figure) and not is_tight:
            return self.card(thing, piece.explanation, badge, with_facts=is_card, more=more)
        else:
            return self._chip(thing, badge, is_tight, more)
        name = tag("span", "unseen", thing.label.text)
        return tag("span", f"{shape} {self.tint(thing)}", face, name, badge, title=_about(thing), more=more)

    def tint(self, thing: Thing) -> str:
        return tinted(thing.colour if thing.owner is None else self.kit.player_colours[thing.owner])

    def card(
        self,
        thing: Thing,
        explanation: Ink = BLANK,
        badge: Html | None = None,
        *,
        with_facts: bool = True,
        more: Attributes | None = None,
    ) -> Html:
        art = figure(thing.figure) if thing.figure else self._own_art(thing)
        if art is None and _is_glyph(thing.symbol) and not _is_a_word(thing.symbol.text):
            face = [
                tag("span", "glyph", thing.symbol.text, aria_hidden="true"),
                tag("span", "unseen", thing.label.text),
            ]
        elif art is None:
            face = [tag("span", "title", self.text(thing.symbol, is_tight=True))]
        else:
            face = [tag("span", "scene", art), tag("span", "title", _spaced(thing.label.text))]
        facts, doc = (thing.facts, thing.doc) if with_facts else ((), "")
        lines = [tag("span", "fact", self.text(explanation))] if explanation else self.facts(facts)
        letters = len(doc) + (explanation.width or sum(fact.heading.width + fact.value.width for fact in facts))
        shape = classed(
            "card", illustrated=letters and art and not thing.figure, wordy=letters > _FEW_WORDS and not art
        )
        inside = [face, lines, tag("span", "fact doc", doc) if doc else None, badge]
        return tag("span", f"{shape} {self.tint(thing)}", inside, title=_about(thing), more=more)

    def facts(self, facts: Sequence[Fact]) -> list[Html]:
        return [
            tag("span", "fact", tag("span", "dim", self.text(each.heading)), " ", self.text(each.value, is_tight=True))
            for each in facts
            if each.value
        ]

    def _own_art(self, thing: Thing) -> Html | None:
        return self.art(thing) if thing.emoji or thing.image else None

    def _chip(self, thing: Thing, badge: Html | None, is_tight: bool, more: Attributes | None) -> Html:
        art = self.art(thing)
        if art:
            face = [art, tag("span", classed(unseen=is_tight), _spaced(thing.label.text))]
        elif is_tight or not _is_glyph(thing.symbol) or thing.symbol.text.isdigit():
            face = [self.text(thing.symbol, is_tight=True)]
        else:
            face = [self.text(thing.label)]
        shape = "chip bare" if is_tight else "chip"
        return tag("span", f"{shape} {self.tint(thing)}", face, badge, title=_about(thing), more=more)

    def _die(self, thing: Thing) -> Html:
        shown = thing.symbol.text
        pips = _PIPS[int(shown) - 1] if shown in list("123456") else None
        return tag("span", "pips" if pips else "", self._own_art(thing) or pips or shown, aria_hidden="true")

    def _back(self, piece: Piece, badge: Html | None) -> Html:
        guess = tag("span", "guess", self.text(piece.guess)) if piece.guess else None
        if piece.guess.width > _LONGEST_GUESS:
            guess = tag("span", "unseen", piece.guess.text)
        return tag(
            "span",
            classed("card back", stack=badge),
            badge,
            tag("span", "unseen", tr("face down")),
            guess,
            title=piece.guess.text or None,
        )

    # One zone or variable

    def content(self, content: Content, *, is_tight: bool = False) -> Html:
        """Empty if there is nothing there."""
        item = content.item
        if item.way is Way.COLUMNS and content.count is not None and all(each.thing for each in content.pieces):
            drawn: Child = list(self._tallies(content))
        elif item.way is Way.COUNT and content.count:
            drawn = tag("span", "count", tag("span", "art", item.emoji, aria_hidden="true"), str(content.count))
        elif item.way in (Way.PIECES, Way.CARDS, Way.TOP) and content.pieces:
            drawn = list(self._pieces(content, is_tight))
        elif not BLOCKS.isdisjoint(content.text.text):
            drawn = tag("span", "mosaic", (_patch(text, style) for text, style in content.text.runs))
        elif content.text:
            drawn = tag("span", "value", self.text(content.text, is_tight=is_tight))
        else:
            return Html()
        return tag("span", classed("pieces", marked=content.is_marked), drawn)

    def cards_beside(self, content: Content) -> Html | None:
        """A few cards that lie face up, where `display` gives only words for them."""
        things = [piece.thing for piece in content.pieces for _ in range(piece.count)]
        are_cards = 0 < len(things) <= _MOST_ALIKE + 1 and all(each and each.type in self.kit.cards for each in things)
        is_wanted = are_cards and content.item.way is Way.TEXT
        return tag("span", "pieces", self._pieces(content, False), aria_hidden="true") if is_wanted else None

    def _tallies(self, content: Content) -> Iterator[Html]:
        counts = Counter[str]()
        for piece in content.pieces:
            counts[piece.thing.name if piece.thing else ""] += piece.count
        for face in content.item.faces:
            count = counts[face.name]
            more = self.pointer.at_piece(content, face, None) if count else {}
            yield self.kit.once((face.name, count, *more.items()), partial(self._tally, face, count, more))

    def _tally(self, face: Thing, count: int, more: Attributes) -> Html:
        art, classes = self.art(face), classed("chip tally", self.tint(face), none=not count)
        name = [art, tag("span", "unseen", face.label.text)] if art else self.text(face.label)
        return tag("span", classes, name, " ", tag("b", "", str(count)), title=face.label.text, more=more)

    def _pieces(self, content: Content, is_tight: bool) -> Iterator[Html]:
        item, pieces = content.item, content.pieces
        total = sum(piece.count for piece in pieces)
        is_heap = item.way is Way.TOP or (item.kind is Kind.PILE and total > _MOST_ALIKE + 1 and pieces[0].thing)
        copies = Counter[str]()
        for piece in pieces[:1] if is_heap else pieces:
            thing, is_card = piece.thing, item.way is Way.CARDS
            if thing is None and item.kind is Kind.ROW and total <= _MOST_SPREAD_OUT:
                yield from (self.piece(Piece(None, guess=piece.guess)) for _ in range(piece.count))
            elif thing is None:
                yield self.piece(piece)
            elif is_heap or not self._is_spread_out(thing, piece.count, total, content, is_tight):
                shown = Piece(thing, 1, piece.explanation) if is_heap else piece
                more = self.pointer.at_piece(content, thing, None)
                yield self.piece(shown, is_card=is_card, is_tight=is_tight, more=more)
            else:
                for _ in range(piece.count):
                    more = self.pointer.at_piece(content, thing, copies[thing.name])
                    copies[thing.name] += 1
                    yield self.piece(Piece(thing, 1, piece.explanation), is_card=is_card, is_tight=is_tight, more=more)
        if is_heap and total > 1 and item.way is not Way.TOP:
            yield tag("span", "value dim", f"+{total - 1}")

    def _is_spread_out(self, thing: Thing, count: int, total: int, content: Content, is_tight: bool) -> bool:
        if count == 1 or is_tight:
            return count == 1 or (total <= MOST_ON_A_PLACE and (thing.owner is not None or bool(self.art(thing))))
        is_own_card = thing.type in self.kit.cards and (content.is_private or total <= _MOST_ALIKE + 1)
        is_loose = is_own_card or thing.type in self.kit.dice or thing.is_token
        return is_loose and count <= _MOST_ALIKE and total <= _MOST_SPREAD_OUT


def _patch(text: str, style: str) -> Html:
    return tag("span", classed(tinted(colour_in(style)), solid=BLOCKS.issuperset(text)), text)


def _is_glyph(symbol: Ink) -> bool:
    return 0 < symbol.width <= _LONGEST_GLYPH


def _is_a_word(text: str) -> bool:
    return len(text) > 1 and text.isalpha() and not text.isupper()


def _spaced(label: str) -> str:
    return re.sub(r"(?<=[^\W_])_(?=[^\W_])", " ", label)


def _about(thing: Thing) -> str:
    facts = [f"{fact.heading.text}: {fact.value.text}" for fact in thing.facts]
    return "\n".join(filter(None, [thing.label.text, *facts, thing.doc]))
