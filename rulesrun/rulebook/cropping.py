"""The part of a table that an example is about."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from attrs import evolve

from rulesrun.pictures.boards import is_drawn_to_scale
from rulesrun.presentation.table import Board, Content, Kind, Loose, Players, Section, Table, Thing
from rulesrun.rulebook.document import text
from rulesrun.rulebook.phrasing import capital, tr
from rulesrun_dsl import syntax as s

# A zone, variable or note; and its place and its seat, if it has them.
Address = tuple[str, str | None, int | None]


def _contents(table: Table) -> Iterator[tuple[Address, str, Content]]:
    """Each with the words for its owner."""
    names = [player.name.text for player in table.players]
    for content in table.header:
        yield (content.item.name, None, None), "", content
    for section in table.sections:
        if isinstance(section, Loose):
            yield from (((each.item.name, None, None), "", each) for each in section.contents)
        elif isinstance(section, Players):
            for player in section.players:
                yield from (((each.item.name, None, player.seat), player.name.text, each) for each in player.contents)
        else:
            for board, place in ((each, place) for each in (section, *section.layers) for place in each.places):
                for each in place.contents:
                    owner = (
                        f"{'' if each.seat is None else names[each.seat]} {board.heading.text} {place.thing.label.text}"
                    )
                    yield (each.item.name, place.thing.name, each.seat), owner, each


def changes(before: Table, after: Table) -> set[Address]:
    """Without notes, which only follow from the rest, and piles, which an example leaves to chance."""
    old, new = (
        {address: _held(each) for address, _, each in _contents(table) if each.item.kind not in (Kind.NOTE, Kind.PILE)}
        for table in (before, after)
    )
    return {address for address in {*old, *new} if old.get(address, "") != new.get(address, "")}


def without_idle_boards(table: Table, given: set[Address], changed: set[Address], words: set[str]) -> set[Address]:
    """A board is idle if one place was set just to make the position possible, and nothing happens on it."""
    kept = given | changed
    for board in (each for each in table.sections if isinstance(each, Board) and is_drawn_to_scale(each)):
        parts = (board, *board.layers)
        own = {address for address in kept if any(address[0] == item.name for each in parts for item in each.items)}
        named = [place.thing.name for each in parts for place in each.places if place.thing.name in words]
        if named and not own:
            kept |= {(item.name, named[0], None) for item in board.items}
        elif len(own) == 1 and not named and not own & changed and kept - own:
            kept -= own
    return kept


def given_in(table: Table, givens: Sequence[s.Given]) -> set[Address]:
    """What their lines set. A line names a zone, and its owners unless it means them all."""
    found = set()
    targets = [each for given in givens for line in given.body if isinstance(line, s.Placing) for each in line.targets]
    for target in targets:
        words = {each.span.text for each in s.descendants(target) if isinstance(each, s.Name | s.Number)}
        for (name, place, seat), _, _ in _contents(table):
            owners = {place, None if seat is None else f"p{seat + 1}"} - {None}
            if name in words and (isinstance(target, s.Each) or owners <= words):
                found.add((name, place, seat))
    return found


def cropped(table: Table, usual: Table, kept: Collection[Address]) -> Table:
    """The table is in full. A board that is drawn to scale is kept whole or not at all, and as it `usual`ly looks."""
    boards = {each.name: each for each in usual.sections if isinstance(each, Board) and is_drawn_to_scale(each)}
    header = Loose(tuple(each for each in table.header if (each.item.name, None, None) in kept))
    sections = (_section(section, kept) for section in (header, *table.sections))
    shown = (boards.get(each.name, each) if isinstance(each, Board) else each for each in sections if each)
    return evolve(table, header=(), sections=tuple(shown))


def _section(section: Section, kept: Collection[Address]) -> Section | None:
    if isinstance(section, Loose):
        return Loose(tuple(each for each in section.contents if (each.item.name, None, None) in kept))
    if isinstance(section, Players):
        players = (
            evolve(
                player, contents=tuple(each for each in player.contents if (each.item.name, None, player.seat) in kept)
            )
            for player in section.players
        )
        return evolve(section, players=tuple(players))
    names = {item.name for board in (section, *section.layers) for item in board.items}
    matter = {name for name, place, _ in kept if place is not None and name in names}
    if not matter or is_drawn_to_scale(section):
        return section if matter else None
    return _places(section, kept)


def _places(board: Board, kept: Collection[Address]) -> Board:
    places = (
        evolve(
            place,
            contents=tuple(each for each in place.contents if (each.item.name, place.thing.name, each.seat) in kept),
        )
        for place in board.places
    )
    return evolve(board, places=tuple(place for place in places if place.contents))


def summary(table: Table, kept: Collection[Address]) -> str:
    """In a line of words."""
    owners: dict[str, list[str]] = {}
    for address, owner, content in _contents(table):
        if address in kept:
            owners.setdefault(owner.strip(), []).append(f"{content.item.heading.text} {_held(content) or '–'}")
    lines = (f"{owner}: {'; '.join(held)}." if owner else f"{'; '.join(held)}." for owner, held in owners.items())
    return text(" ".join(map(capital, lines)).replace("_", " "))


def _name(thing: Thing) -> str:
    """A token goes by its owner."""
    return (
        tr("player {number}", number=thing.owner + 1)
        if thing.is_token and thing.owner is not None
        else thing.label.text
    )


def _held(content: Content) -> str:
    things = [(each.thing, each.count) for each in content.pieces if each.thing]
    pieces = [(_name(thing), count) for thing, count in things]
    return ", ".join(name if count == 1 else f"{count} × {name}" for name, count in pieces) or content.text.text
