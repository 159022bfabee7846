"""The key to the cards that lie face up: their attributes and their `##` text."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from attrs import frozen

from rulesrun.presentation.ink import DIM, Ink, ink, joined
from rulesrun.presentation.sentences import trn_ink
from rulesrun.presentation.table import Board, Content, Kind, Loose, Piece, Table, Thing, Way
from rulesrun.terminal.drawing.columns import Column, folded
from rulesrun.terminal.drawing.shapes import has_shapes

_LONGEST_MERE_SYMBOL = 3


@frozen
class Card:
    """Where room is short, those of the lowest `rank` stay."""

    thing: Thing
    explanation: Ink
    rank: tuple[bool, int]


def cards_on(table: Table, offered: set[str]) -> list[Card]:
    """Each once. Those that a move names matter most, and other players' least."""
    legends = {section.name for section in table.sections if isinstance(section, Board) and section.is_legend}
    found: dict[str, Card] = {}
    for content in _contents(table):
        for piece in _face_up(content):
            if (thing := piece.thing) and thing.type not in legends and _has_more_to_it(thing, piece.explanation):
                card = Card(thing, piece.explanation, (thing.name not in offered, len(found)))
                found.setdefault(thing.label.text, card)
    return list(found.values())


def _has_more_to_it(thing: Thing, explanation: Ink) -> bool:
    """A symbol that is longer than a few letters is taken to say what the `explain` does."""
    if explanation:
        return bool(thing.doc) or thing.symbol == thing.label or thing.symbol.width <= _LONGEST_MERE_SYMBOL
    return bool(thing.doc) or any(fact.value for fact in thing.facts)


def _contents(table: Table) -> Iterator[Content]:
    own = [content for player in table.players if player.is_viewer for content in player.contents]
    yield from (content for content in own if content.is_private)
    shared = [*table.header, *(each for part in table.sections if isinstance(part, Loose) for each in part.contents)]
    boards = [each for part in table.sections if isinstance(part, Board) for each in (part, *part.layers)]
    shared += [content for board in boards for place in board.places for content in place.contents]
    yield from (content for content in shared if content.item.kind is not Kind.BAG)
    yield from own
    yield from shared
    yield from (content for player in table.players for content in player.contents)


def tokens_on(table: Table) -> Ink:
    """What the letters before the players' tokens stand for."""
    things = (piece.thing for content in _contents(table) for piece in content.pieces)
    tokens = {each.type: each for each in things if each and each.is_token and len(each.symbol.runs) > 1}
    return joined((joined([ink(each.symbol.runs[0][0]), each.noun.styled(DIM)]) for each in tokens.values()), "   ")


def _face_up(content: Content) -> Sequence[Piece]:
    if content.item.way is not Way.CARDS or content.item.asked_as or has_shapes(content):
        return ()
    return content.pieces[:1] if content.item.kind is Kind.PILE else content.pieces


def key_to(cards: Sequence[Card], width: int, height: int | None = None) -> list[Ink]:
    """As many as fit in the height, and a mark for the others."""
    lines = _tables(cards, width)
    if height is None or len(lines) <= height:
        return lines
    if height < 1:
        return []
    ranks = sorted(card.rank for card in cards)

    def best(count: int) -> list[Ink]:
        return _tables([card for card in cards if card.rank < ranks[count]], width)

    shown = bisect_left(range(1, len(cards)), height, key=lambda count: len(best(count)))
    mark = trn_ink("(`look` explains {count} more piece)", "(`look` explains {count} more pieces)", len(cards) - shown)
    return [*best(shown), mark.styled(DIM)]


def _tables(cards: Sequence[Card], width: int) -> list[Ink]:
    """One for each type that has columns of facts, and one for all the rest."""
    tables: dict[str, list[Card]] = {}
    for card in cards:
        tables.setdefault(card.thing.type if card.thing.facts and not card.explanation else "", []).append(card)
    return [line for each in tables.values() for line in _table(each, width)]


def _table(cards: Sequence[Card], width: int) -> list[Ink]:
    facts = [] if any(card.explanation for card in cards) else zip(*(card.thing.facts for card in cards), strict=True)
    columns = [
        Column.of(each[0].heading, [fact.value for fact in each]) for each in facts if any(f.value for f in each)
    ]
    names = Column(cards[0].thing.noun if columns else Ink(), tuple(card.thing.symbol for card in cards))
    notes = tuple(joined([card.explanation, ink(card.thing.doc)], "  ").styled(DIM) for card in cards)
    return folded([names, *columns, *([Column(Ink(), notes)] if any(notes) else [])], width, 2, 4, wraps=True)
