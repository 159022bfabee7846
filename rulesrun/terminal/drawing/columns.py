"""Columns of text, fitted to a width."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest

from attrs import evolve, frozen

from rulesrun.presentation.ink import DIM, Ink, ink, joined
from rulesrun.presentation.table import Content, Item, Way

NOTHING = ink("·", DIM)
_NARROWEST_WRAPPED = 14


@frozen(slots=False)
class Column:
    heading: Ink
    cells: tuple[Ink, ...]
    align: str = "left"

    @staticmethod
    def of(heading: Ink, cells: Sequence[Ink]) -> Column:
        """Numbers stand to the right, and an empty cell has a dot."""
        is_number = all(cell.text.lstrip("-").isdigit() or cell.text in ("", "?") for cell in cells)
        return Column(heading, tuple(cell or NOTHING for cell in cells), "right" if is_number else "left")

    @cached_property
    def width(self) -> int:
        return max(cell.width for cell in (self.heading, *self.cells))


def marked(content: Content) -> Ink:
    """Underlined if the last move changed it."""
    return content.text.styled("bold underline") if content.is_marked else content.text


def columns_of(item: Item, contents: Sequence[Content]) -> list[Column]:
    """One column with a cell for each owner, or one for each face. The viewer's own hand is only counted."""
    if item.way is Way.COLUMNS:
        return [Column.of(face.symbol, [_count_of(face.name, each) for each in contents]) for face in item.faces]
    cells = [ink(each.count or "") if each.is_private else each.text for each in contents]
    return [] if item.hides_when_empty and not any(cells) else [Column.of(item.heading, cells)]


def _count_of(face: str, content: Content) -> Ink:
    if content.count is None or not all(piece.thing for piece in content.pieces):
        return ink("?")
    return ink(sum(piece.count for piece in content.pieces if piece.thing and piece.thing.name == face) or "")


def natural_width(columns: Sequence[Column], gap: int) -> int:
    return sum(column.width + gap for column in columns) - gap


def tabulated(columns: Sequence[Column], width: int, gap: int = 2) -> list[Ink]:
    """Too wide a table has its long cells wrapped, or is split into bands that each repeat the first column."""
    while gap > 1 and natural_width(columns, gap) > width:
        gap -= 1
    if natural_width(columns, gap) <= width or len(columns) <= 2:
        return _wrapped(columns, width, gap)
    fit = next(end for end in range(len(columns), 1, -1) if end == 2 or natural_width(columns[:end], gap) <= width)
    bands = _wrapped(columns[:fit], width, gap) + tabulated([columns[0], *columns[fit:]], width, gap)
    if sum(min(column.width, _NARROWEST_WRAPPED) + gap for column in columns) - gap > width:
        return bands
    return min(_wrapped(columns, width, gap), bands, key=len)


def _wrapped(columns: Sequence[Column], width: int, gap: int) -> list[Ink]:
    widths = [min(column.width, width) for column in columns]
    for _ in range(sum(widths) + gap * (len(columns) - 1) - width):
        widest = widths.index(max(widths))
        widths[widest] = max(2, widths[widest] - 1)
    rows = list(zip(*(column.cells for column in columns), strict=True))
    if any(column.heading for column in columns):
        rows.insert(0, tuple(column.heading.styled(DIM) for column in columns))
    return [
        joined(
            (part.padded(size, column.align) for part, size, column in zip(parts, widths, columns, strict=True)),
            " " * gap,
        ).stripped()
        for row in rows
        for parts in zip_longest(*map(Ink.wrapped, row, widths), fillvalue=Ink())
    ]


def folded(columns: Sequence[Column], width: int, gap: int, most: int, *, wraps: bool = False) -> list[Ink]:
    """A long table in up to `most` parts side by side, if they fit. One that `wraps` is never split into bands."""
    rows = len(columns[0].cells)
    for parts in range(min(most, rows // (2 if wraps else 3)), 1, -1):
        size = -(-rows // parts)
        pieces = [[evolve(each, cells=each.cells[at : at + size]) for each in columns] for at in range(0, rows, size)]
        for spacing in range(gap, 0, -1):
            if sum(natural_width(piece, spacing) + 2 * spacing for piece in pieces) - 2 * spacing <= width:
                return side_by_side([tabulated(piece, width, spacing) for piece in pieces], width, 2 * spacing)
    return _wrapped(columns, width, gap) if wraps and 4 * len(columns) < width else tabulated(columns, width, gap)


def side_by_side(blocks: Sequence[list[Ink]], width: int, gap: int = 4) -> list[Ink]:
    """Blocks of lines beside each other as far as they fit, and then below."""
    done: list[Ink] = []
    band: list[Ink] = []
    for block in blocks:
        used = widest(band)
        if band and used + gap + widest(block) <= width:
            pairs = zip_longest(band, block, fillvalue=Ink())
            band = [(left.padded(used + gap) + right).stripped() for left, right in pairs]
        else:
            done, band = done + band, block
    return done + band


def widest(lines: Sequence[Ink]) -> int:
    return max((line.width for line in lines), default=0)
