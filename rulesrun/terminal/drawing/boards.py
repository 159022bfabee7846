"""Boards: a grid as a grid, a ring or a list as a strip, and named places as a table or a map."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from attrs import evolve

from rulesrun.presentation.contents import NOTHING, Item
from rulesrun.presentation.ink import BOLD, DIM, Ink, ink, joined
from rulesrun.presentation.look import TIGHT
from rulesrun.presentation.sight import Sight
from rulesrun.terminal.drawing.columns import Column, folded, natural_width, side_by_side
from rulesrun.terminal.drawing.maps import drawn_map, has_coordinates
from rulesrun.terminal.drawing.tiles import position_of, tiles
from rulesrun_dsl.model.domains import Domain
from rulesrun_dsl.model.stores import Zone

_DIVIDER = ink("┃", DIM)
_PLAYABLE = ink("+", BOLD)
_SHORTEST_CLIPPED = 4


def board(name: str, places: Sequence[str], items: Sequence[Item], width: int, parts: int) -> list[Ink]:
    """`parts` is how many stretches of a long table may stand side by side."""
    sight = items[0].sight
    domain, way = sight.game.program.domains.get(name), sight.look.display.get("board", name, "as")
    if domain and domain.growth:
        places = [place for place in places if position_of(sight, domain, place)]
    if domain and domain.has_directions and (way == "tiles" or (domain.growth and way is None)):
        return _tiled(domain, places, items, width, parts)
    drawn = _map(domain, items, width) if domain and way in (None, "map") else []
    is_all_shown = all(len(item.owners) == 1 and not item.in_full for item in items)
    if drawn and way == "map" and is_all_shown:
        return drawn
    listed = _places(name, places, items, width, parts)
    return [*drawn, Ink(), *listed] if drawn else listed


def _tiled(domain: Domain, places: Sequence[str], items: Sequence[Item], width: int, parts: int) -> list[Ink]:
    """Where all is to be shown, what `display` leaves out of the tiles is listed below them."""
    look = items[0].sight.look
    drawn = [item for item in items if item.get("hide") is not True]
    shared, personal = ([item for item in drawn if len(item.owners) == owners] for owners in (1, 2))
    boards = [tiles(domain, places, shared, (), width)] if shared else []
    for seat in range(look.game.players) if personal else ():
        boards.append([look.player(seat), *tiles(domain, places, personal, (f"p{seat + 1}",), width)])
    hidden = [item for item in items if item.get("hide") is True]
    below = [Ink(), *_places(domain.name, places, hidden, width, parts)] if hidden else []
    return [*(side_by_side(boards, width) if boards else []), *below]


def _map(domain: Domain, items: Sequence[Item], width: int) -> list[Ink]:
    """What is at a place is written after its name, and what is on a join in place of its symbol."""
    look, form, places = items[0].sight.look, items[0].form, domain.between or domain
    if not has_coordinates(places):
        return []
    contents = [joined(item.drawn([name]) for item in items if len(item.owners) == 1) for name in domain.names]
    names = [look.thing(name, form).styled(BOLD) for name in places.names]
    if places is domain:
        names = [joined(each, ":") for each in zip(names, contents, strict=True)]
        lines = {(one, other): Ink() for one, links in enumerate(places.links) for other in links if one < other}
        return drawn_map(places, names, lines, width)
    labels: dict[tuple[int, int], Ink] = {}
    for name, ends, content in zip(domain.names, domain.ends, contents, strict=True):
        symbol = look.thing(name, form)
        label = content or (symbol if symbol.text != name else Ink())
        labels[ends] = joined([labels.get(ends, ""), label], "/")
    return drawn_map(places, names, labels, width)


def _places(name: str, places: Sequence[str], items: Sequence[Item], width: int, parts: int) -> list[Ink]:
    sight, form = items[0].sight, items[0].form
    look, domain = sight.look, sight.game.program.domains.get(name)
    way = look.display.get("board", name, "as")
    way = None if way == "map" else "table" if way == "tiles" else way
    shared = [item for item in items if len(item.owners) == 1]
    personal = [item for item in items if len(item.owners) == 2]
    if domain and domain.is_grid and way is None:
        grids = [_grid(domain, shared, ())] if shared else []
        for seat in range(sight.game.players) if personal else ():
            grids.append([look.player(seat), *_grid(domain, personal, (f"p{seat + 1}",))])
        return side_by_side(grids, width)
    heading, headings = look.heading("board", name), [look.thing(place, form) for place in places]
    if personal and look.display.get("board", name, "facing") and sight.game.players == 2:
        return _facing(heading, headings, places, shared, personal, width)
    rows = [(item.heading, [item.drawn([place]) for place in places], _clips(item)) for item in shared]
    rows += [row for seat in range(sight.game.players) for row in _rows_of(seat, personal, places)]
    strip = _strip(heading, headings, rows, width, look.display.get("board", name, "breaks"))
    in_a_line = bool(domain and domain.is_numbered)
    is_small = not (domain and domain.is_board) and len(strip) == len(rows) + 1
    if way == "strip" or (way is None and (in_a_line or is_small)):
        return strip
    columns = [Column(heading, tuple(headings))]
    columns += [column for item in shared for column in item.columns(places)]
    columns += [Column(label, tuple(cell or NOTHING for cell in cells)) for label, cells, _ in rows[len(shared) :]]
    if domain and not look.display.get("board", name, "order"):
        columns += _constants(sight, domain)
    return folded(columns, width, 2, parts)


def _constants(sight: Sight, domain: Domain) -> Iterator[Column]:
    for attribute in domain.attributes.values():
        if attribute.name in ("column", "row") and has_coordinates(domain):
            continue
        cells = (sight.look.value(attribute.type, value) or NOTHING for value in attribute.values)
        yield Column(ink(attribute.name), tuple(cells))
    if any(domain.links):
        cells = (joined(sight.look.thing(domain.names[each]) for each in links) for links in domain.links)
        yield Column(ink("joins"), tuple(cells))


Row = tuple[Ink, list[Ink], bool]


def _clips(item: Item) -> bool:
    """One name may lose its last letters; a list of pieces may not."""
    return item.form == TIGHT and isinstance(item.store, Zone) and item.store.is_slot


def _rows_of(seat: int, items: Sequence[Item], places: Sequence[str]) -> Iterator[Row]:
    for item in items:
        label = joined([item.sight.look.player(seat), item.heading if len(items) > 1 else ""])
        yield label, [item.drawn([f"p{seat + 1}", place]) for place in places], _clips(item)


def _facing(
    heading: Ink,
    headings: list[Ink],
    places: Sequence[str],
    shared: Sequence[Item],
    personal: Sequence[Item],
    width: int,
) -> list[Ink]:
    """Two players across a table: the viewer's places run left to right, and the other's the opposite way."""
    near = int(personal[0].sight.seat == 1)
    rows = [*_rows_of(1 - near, personal, places[::-1]), *_rows_of(near, personal, places)]
    rows += [(item.heading, [item.drawn([place]) for place in places], False) for item in shared]
    rows.append((heading, [each.styled(DIM) for each in headings], False))
    return _strip(heading, headings[::-1], rows, width, None)


def _strip(heading: Ink, headings: Sequence[Ink], rows: Sequence[Row], width: int, breaks: int | None) -> list[Ink]:
    labels = Column(heading.styled(DIM), tuple(label.styled(DIM) for label, _, _ in rows))
    clippable = max((cell.width for _, cells, clips in rows if clips for cell in cells), default=0)
    for longest in range(max(min(clippable, 12), _SHORTEST_CLIPPED - 1), _SHORTEST_CLIPPED - 2, -1):
        # The last try clips nothing: the strip will be wrapped after all.
        shown = [
            _clipped(cells, longest) if clips and _SHORTEST_CLIPPED <= longest < clippable else cells
            for _, cells, clips in rows
        ]
        columns = []
        for at, title in enumerate(headings):
            columns.append(Column(title.styled(DIM), tuple(cells[at] or NOTHING for cells in shown), "centre"))
            if breaks and (at + 1) % breaks == 0:
                columns.append(Column(_DIVIDER, (_DIVIDER,) * len(rows)))
        if natural_width([labels, *columns], 1) <= width:
            break
    even = max(3, *(column.width for column in columns))
    evened = [
        each if each.heading is _DIVIDER else evolve(each, heading=each.heading.padded(even, "centre"))
        for each in columns
    ]
    columns = evened if natural_width([labels, *evened], 1) <= width else columns
    gap = 2 if natural_width([labels, *columns], 2) <= width else 1
    bands = _bands(labels, columns, width, gap)
    while len(bands) > 1 and len(evener := _bands(labels, columns, width := width - 1, gap)) == len(bands) < width:
        bands = evener
    return [
        joined(((each.heading, *each.cells)[row].padded(each.width, each.align) for each in band), " " * gap).stripped()
        for band in bands
        for row in range(len(rows) + 1)
    ]


def _bands(labels: Column, columns: Sequence[Column], width: int, gap: int) -> list[list[Column]]:
    bands, used = [[labels]], labels.width
    for column in columns:
        if used + gap + column.width > width and len(bands[-1]) > 1:
            bands.append([labels])
            used = labels.width
        bands[-1].append(column)
        used += gap + column.width
    return bands


def _clipped(cells: list[Ink], longest: int) -> list[Ink]:
    clipped = [cell.cut(longest)[0] for cell in cells]
    return clipped if len({cell.text for cell in clipped}) == len({cell.text for cell in cells}) else cells


def _grid(domain: Domain, items: Sequence[Item], player: tuple[str, ...]) -> list[Ink]:
    sight = items[0].sight
    cells = {place: joined(item.drawn([*player, place]) for item in items) for place in domain.names}
    empty = {place for place, cell in cells.items() if not cell}
    playable = empty & {each for move in sight.moves for each in move.arguments.values() if isinstance(each, str)}
    if playable != empty and not player:
        cells |= dict.fromkeys(playable, _PLAYABLE)
    arrivals = [event.target for event in sight.events if event.target and event.target.name in [i.name for i in items]]
    if arrivals and sight.decisions and arrivals[-1].owners[:-1] == player:
        cells[arrivals[-1].owners[-1]] = cells[arrivals[-1].owners[-1]].styled("bold underline")
    numbered = sight.look.display.get("board", domain.name, "numbered")
    letters = [
        str(column) if numbered else "".join(takewhile(str.isalpha, name))
        for column, name in sorted({domain.coordinates(at)[0]: name for at, name in enumerate(domain.names)}.items())
    ]
    size = max(*(cell.width for cell in cells.values()), *map(len, letters))
    is_hex = domain.is_hex
    # On a hex board each row stands half a cell to the right, so a cell needs an even width.
    size += 1 + (is_hex and size % 2 == 0) + (not is_hex and domain.columns <= 10)
    margin = 0 if numbered else len(str(domain.rows))
    lines = []
    for row in range(domain.rows, 0, -1):
        places = (domain.at(column + 1, row) for column in range(domain.columns))
        drawn = (Ink() if place is None else cells[domain.names[place]] or NOTHING for place in places)
        label = ink("" if numbered else row, DIM).padded(margin + is_hex * (row - 1) * size // 2, "right")
        lines.append((label + joined((cell.padded(size, "right") for cell in drawn), "")).stripped())
    return [*lines, " " * (margin - is_hex) + joined((ink(each, DIM).padded(size, "right") for each in letters), "")]
