"""Boards that have a geometry, drawn to scale in SVG. What lies on a place is HTML inside it, so that it wraps."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from attrs import frozen

from rulesrun.pictures.kit import colour_in, colour_of, tinted
from rulesrun.pictures.markup import Child, Html, classed, points, tag, together
from rulesrun.pictures.pieces import BLOCKS, MOST_ON_A_PLACE, Painter
from rulesrun.presentation.table import Board, Content, Kind, Layout, Place, Point, Way

# A cell is this wide in the picture's own units.
_UNIT = 100
_MOST_IN_A_RING, _MOST_ON_A_WIDE_MAP, _MOST_KEPT = 16, 36, 4096
_RIM, _HUB = 250.0, 88.0
# On the page, in pixels: a cell at most, and a whole board at most unless its cells would be smaller than the least.
_LARGEST_CELL, _LARGEST_BOARD, _SMALLEST_CELL = 104, 560, 34
_LARGEST_OWN_BOARD, _LARGEST_MAP, _MAP_MARGIN = 400, 900, 58


def is_drawn_to_scale(board: Board) -> bool:
    if board.layout is Layout.RING:
        return 2 < len(board.places) <= _MOST_IN_A_RING
    return board.layout in (Layout.SQUARES, Layout.HEXES, Layout.MAP) and bool(board.places)


def board_picture(painter: Painter, board: Board, seat: int | None = None) -> Html:
    """The shared board, or one seat's own copy."""
    drawing = _Drawing(painter, board, seat)
    if board.layout is Layout.RING:
        return _svg(board, drawing.ring(), (-_RIM - 8, -_RIM - 8), (2 * _RIM + 16, 2 * _RIM + 16), 0.8)
    width, height = (side * _UNIT for side in board.size)
    if board.layout is Layout.MAP:
        xs, ys = zip(*(_scaled(place.centre) for place in board.places), strict=True)
        spans = (max(xs) - min(xs), max(ys) - min(ys))
        width_to_height = 1.0 if len(board.places) > _MOST_ON_A_WIDE_MAP else 1.3
        scale = min(1.3, (_LARGEST_MAP - 2 * _MAP_MARGIN) / max(spans[0], width_to_height * spans[1], 1))
        margin = _MAP_MARGIN / scale
        size = (spans[0] + 2 * margin, spans[1] + 2 * margin)
        return _svg(board, drawing.map(scale), (min(xs) - margin, min(ys) - margin), size, scale)
    most = _LARGEST_BOARD if seat is None else _LARGEST_OWN_BOARD
    most = _LARGEST_MAP if board.layers or board.is_cropped else most
    cell = max(_SMALLEST_CELL, min(_LARGEST_CELL, most / max(board.size[0], board.size[1] * 1.2)))
    margin = 22.0 if board.layers else 6.0
    return _svg(board, drawing.cells(), (-margin, -margin), (width + 2 * margin, height + 2 * margin), cell / _UNIT)


def _svg(board: Board, parts: Child, corner: Point, size: Point, scale: float) -> Html:
    return tag(
        "svg",
        classed("board", board.layout, tiled=board.asked_as == "tiles"),
        parts,
        viewBox=points([corner, size]),
        width=size[0] * scale,
        height=size[1] * scale,
        role="group",
        aria_label=board.heading.text,
    )


def _scaled(point: Point) -> Point:
    return point[0] * _UNIT, point[1] * _UNIT


@lru_cache(maxsize=16)
def _least_gap(centres: tuple[Point, ...]) -> float:
    return min(filter(None, (math.dist(*pair) for pair in combinations(centres, 2))), default=math.inf)


def _polar(radius: float, turns: float) -> Point:
    """Clockwise from the top."""
    return radius * math.sin(turns * math.tau), -radius * math.cos(turns * math.tau)


@lru_cache(maxsize=_MOST_KEPT)
def _label(text: str, at: Point, size: float, classes: str = "") -> Html:
    return tag("text", classes, text.replace("_", " "), x=at[0], y=at[1], font_size=size, aria_hidden="true")


@frozen
class _Drawing:
    painter: Painter
    board: Board
    seat: int | None

    def _held(self, place: Place) -> list[Content]:
        return [content for content in place.seen_as(self.seat) if content.text]

    def _place(self, board: Board, place: Place, classes: str, *parts: Child) -> Html:
        held = self._held(place)
        said = [" ".join(filter(None, [each.item.heading.text, _in_words(each)])) for each in held]
        name = ": ".join(filter(None, [f"{board.heading.text} {place.thing.label.text}", ", ".join(said)]))
        is_marked = any(each.is_marked for each in place.seen_as(self.seat)) or (place.is_marked and self.seat is None)
        return tag(
            "g",
            classed("place", classes, marked=is_marked, empty=not held),
            tag("title", "", "\n".join([name, *(f"{f.heading.text}: {f.value.text}" for f in place.thing.facts)])),
            parts,
            role="group",
            aria_label=name,
            more=self.painter.pointer.at_place(board.name, place.thing.name, self.seat),
        )

    def _box(self, held: Sequence[Content], centre: Point, size: Point, largest: float) -> Html | None:
        """The letters are as large as lets it all fit."""
        if not held:
            return None
        words = [_words(self.painter, content) for content in held]
        letters = largest
        while letters > 4 and not _fits(words, size[0] / letters, size[1] / letters):
            letters *= 0.92
        inside = tag("div", "on-place", (self.painter.content(content, is_tight=True) for content in held))
        x, y = centre[0] - size[0] / 2, centre[1] - size[1] / 2
        return tag("foreignObject", "", inside, x=x, y=y, width=size[0], height=size[1], font_size=letters)

    def _ground(self, place: Place) -> str:
        """A place takes its own colour, or that of a value there, or of a piece on it which is nobody's."""
        held = self._held(place)
        things = [piece.thing for each in held for piece in each.pieces if piece.thing]
        values = [colour_of(each.text) for each in held if each.item.kind is Kind.VARIABLE]
        colours = [place.thing.colour, *(each.colour for each in things if each.owner is None), *values]
        return tinted(next(filter(None, colours), ""))

    # Squares and hexes

    def cells(self) -> Iterator[Html]:
        board = self.board
        for place in board.places:
            centre, held = _scaled(place.centre), self._held(place)
            outline = _polygon(place.outline, centre)
            if board.asked_as == "tiles" and held:
                yield self._place(board, place, "cell", _tile(held, centre), outline)
                continue
            side = 86.0 if board.layout is Layout.SQUARES else 54.0 if board.layers else 76.0
            name = str(place.lattice[0][0]) if board.is_numbered else place.thing.label.text
            inside = self._box(held, centre, (side, side), 19 if board.layers else 56) or _label(
                name, centre, 24, "faint"
            )
            ground = self._ground(place)
            if board.layers and held:
                inside = together(inside, _label(place.thing.label.text, (centre[0], centre[1] - 36), 12, "faint"))
            yield self._place(board, place, classed("cell", ground, filled=ground), outline, inside)
        yield from self._layers(1.0)

    # Maps, and what lies over a board

    def map(self, scale: float) -> Iterator[Html]:
        board = self.board
        centres = {place.thing.name: _scaled(place.centre) for place in board.places}
        # A town and its name must fit between the nearest two.
        gap = _least_gap(tuple(centres.values()))
        letters = min(13 / scale, gap / 6)
        radius = min(letters * 2.5, gap * 0.36) if board.items else letters * 0.75
        links = {tuple(sorted((place.thing.name, other))) for place in board.places for other in place.joins}
        for ends in sorted(links) if not board.layers else ():
            yield tag("polyline", "link", points=points(centres[end] for end in ends))
        yield from self._layers(scale)
        for place in board.places:
            (x, y), held = centres[place.thing.name], self._held(place)
            yield self._place(
                board,
                place,
                f"town {tinted(place.thing.colour)}",
                tag("circle", "ground", cx=x, cy=y, r=radius),
                self._box(held, (x, y), (radius * 1.7, radius * 1.7), letters * 1.5),
                _label(place.thing.label.text, (x, y - radius - letters * 0.7), letters, "name"),
            )

    def _layers(self, scale: float) -> Iterator[Html]:
        for layer in sorted(self.board.layers, key=lambda each: each.layout is Layout.CORNERS):
            in_all, so_far = Counter(frozenset(place.outline) for place in layer.places), Counter[frozenset[Point]]()
            for place in layer.places:
                if layer.layout is Layout.CORNERS:
                    yield self._corner(layer, place)
                    continue
                ends = frozenset(place.outline)
                yield self._line(layer, place, so_far[ends] - (in_all[ends] - 1) / 2, scale)
                so_far[ends] += 1

    def _corner(self, layer: Board, place: Place) -> Html:
        x, y = _scaled(place.centre)
        inside = self._box(self._held(place), (x, y), (40.0, 40.0), 22)
        return self._place(layer, place, "corner", tag("circle", "ground", cx=x, cy=y, r=12), inside)

    def _line(self, layer: Board, place: Place, lane: float, scale: float) -> Html:
        """`lane` sets parallel joins side by side."""
        (x1, y1), (x2, y2) = sorted(map(_scaled, place.outline))
        length, held, is_join = math.hypot(x2 - x1, y2 - y1) or 1.0, self._held(place), layer.layout is Layout.JOINS
        along, width = ((x2 - x1) / length, (y2 - y1) / length), 13 / scale if is_join else 11.0
        aside, trim = lane * width * 1.25, min(length / 4, 13 / scale)
        middle = ((x1 + x2) / 2 - along[1] * aside, (y1 + y2) / 2 + along[0] * aside)
        turn = f"translate({points([middle])}) rotate({math.degrees(math.atan2(along[1], along[0])):.1f})"
        bar = tag(
            "rect", "ground", x=trim - length / 2, y=-width / 2, width=length - 2 * trim, height=width, rx=width / 3
        )
        words = " ".join(each.text.text for each in held) or (place.thing.symbol.text if is_join else "")
        colour = colour_of(held[0].text) if held else colour_of(place.thing.symbol) or place.thing.colour
        drawn = tag("g", "", bar, _label(words, (0.0, 0.0), width * 0.78), transform=turn)
        return self._place(layer, place, f"{'join' if is_join else 'edge'} {tinted(colour)}", drawn)

    # A ring

    def ring(self) -> Iterator[Html]:
        board, count = self.board, len(self.board.places)
        side = min(110.0, 2 * 186 * math.sin(math.pi / count) * 0.96)
        yield tag("circle", "rim", r=_RIM + 6)
        for at, place in enumerate(board.places):
            start, middle, end = at / count, (at + 0.5) / count, (at + 1) / count
            wedge = _wedge("ground", start, end), _wedge("halo", start, end, 5)
            name = _label(place.thing.symbol.text, _polar(_HUB + 21, middle), min(17.0, 70 / place.thing.symbol.width))
            inside = self._box(self._held(place), _polar(186, middle), (side, side), 30)
            yield self._place(board, place, f"cell filled {self._ground(place)}", wedge, name, inside)
        for at in range(0, count, board.breaks) if board.breaks else ():
            yield tag("polyline", "break", points=points([_polar(_HUB, at / count), _polar(_RIM + 6, at / count)]))
        yield tag("circle", "hub", r=_HUB - 4)
        yield _label(board.heading.text, (0.0, -14.0), min(28.0, 280 / max(1, board.heading.width)), "heading")
        yield _label("↻", (0.0, 26.0), 36, "heading")


def _in_words(content: Content) -> str:
    names = [f"{each.count}× {each.thing.label.text}".removeprefix("1× ") for each in content.pieces if each.thing]
    return ", ".join(names) if names and all(each.thing for each in content.pieces) else content.text.text


def _words(painter: Painter, content: Content) -> list[float]:
    """About how wide each piece or word is, in heights of a letter."""
    things = [(piece.thing, piece.count) for piece in content.pieces if piece.thing]
    is_pictured = all(thing.owner is not None or painter.art(thing) for thing, _ in things)
    if things and is_pictured and content.item.way is not Way.TEXT:
        total = sum(count for _, count in things)
        return [1.32] * total if total <= MOST_ON_A_PLACE else [2.3 if count > 1 else 1.32 for _, count in things]
    return [max(1.0, 0.62 * word.width + 0.3) for _, word in content.text.words()]


def _fits(lines: Sequence[Sequence[float]], width: float, height: float) -> bool:
    rows = 0
    for words in lines:
        room = 0.0
        for word in words:
            rows, room = (rows, room - word) if word <= room else (rows + 1, width - word)
    return 1.3 * rows <= height and all(word <= width for words in lines for word in words)


@lru_cache(maxsize=_MOST_KEPT)
def _polygon(outline: tuple[Point, ...], centre: Point) -> Html:
    """With a halo just inside it, where no neighbour covers that."""
    (x, y), corners = centre, list(map(_scaled, outline))
    halo = points((x + (a - x) * 0.89, y + (b - y) * 0.89) for a, b in corners)
    return together(tag("polygon", "ground", points=points(corners)), tag("polygon", "halo", points=halo))


@lru_cache(maxsize=_MOST_KEPT)
def _wedge(classes: str, start: float, end: float, margin: float = 0.0) -> Html:
    inner, outer = _HUB + margin, _RIM - margin
    near, far = margin / (math.tau * inner), margin / (math.tau * outer)
    corners = ((inner, start + near), (outer, start + far), (outer, end - far), (inner, end - near))
    a, b, c, d = (points([_polar(*each)]) for each in corners)
    return tag("path", classes, d=f"M{a}L{b}A{outer},{outer} 0 0 1 {c}L{d}A{inner},{inner} 0 0 0 {a}Z")


def _tile(lines: Sequence[Content], centre: Point) -> Iterator[Html]:
    """Each line is a band. A run of one letter is a patch of its colour, and block letters are no more than that."""
    height = _UNIT / len(lines)
    for row, line in enumerate(lines):
        x, y, letter = centre[0] - _UNIT / 2, centre[1] - _UNIT / 2 + row * height, _UNIT / max(1, line.text.width)
        for text, style in line.text.runs:
            width, tint = letter * len(text), tinted(colour_in(style))
            is_patch = len(text) > 1 and len(set(text)) == 1
            yield tag("rect", f"patch {tint}" if is_patch else "blank", x=x, y=y, width=width, height=height)
            if not BLOCKS.issuperset(text):
                at, size = (x + width / 2, y + height / 2), min(height * 0.8, letter * 1.4)
                yield _label(text, at, size, "on-patch" if is_patch else f"ink {tint}")
            x += width
