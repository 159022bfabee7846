"""The whole table, fitted to a window."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from rulesrun.presentation.ink import BOLD, DIM, GLUE, Ink, fitted, ink, joined
from rulesrun.presentation.scene import Scene
from rulesrun.presentation.sentences import tr_ink
from rulesrun.presentation.table import Board, Content, Item, Kind, Loose, Players, Section, Table
from rulesrun.terminal.drawing.boards import BAREST, WHOLE, Boards, can_be_cropped, is_mostly_empty
from rulesrun.terminal.drawing.cards import cards_on, key_to, tokens_on
from rulesrun.terminal.drawing.columns import NOTHING, Column, columns_of, side_by_side, tabulated, widest
from rulesrun.terminal.drawing.shapes import gallery, has_shapes


@frozen
class Density:
    """`parts` is how many stretches of a long table may stand side by side; with more than one, so may blocks."""

    is_tight: bool
    extras: bool
    parts: int
    spaced: bool


_DENSITIES = (
    Density(is_tight=False, extras=True, parts=1, spaced=True),
    Density(is_tight=False, extras=True, parts=4, spaced=True),
    Density(is_tight=False, extras=True, parts=4, spaced=False),
    Density(is_tight=True, extras=True, parts=4, spaced=True),
    Density(is_tight=True, extras=True, parts=4, spaced=False),
    Density(is_tight=True, extras=False, parts=4, spaced=False),
)
# A board that takes no more lines than this is never cut down.
_SHORT_BOARD = 6
_ROOM_FOR_THE_KEY = 6


def table(scene: Scene, width: int, height: int) -> list[Ink]:
    """In the roomiest layout that is no taller than `height`, or else in the tightest, with its large boards cropped.

    The key to the cards has the room that is left.
    """
    drawing = _Drawing(scene.table, scene.tight_table or scene.table, width, in_full=False)
    cards = cards_on(scene.table, _offered(scene))
    key = key_to(cards, width)
    while drawing.crop_the_tallest(height - min(len(key), _ROOM_FOR_THE_KEY)):
        pass
    for density in _DENSITIES:
        lines = drawing.lines(density)
        if len(lines) + len(key) + bool(key) <= height and (not key or not density.is_tight):
            return [*lines, *[Ink()] * bool(key), *key]
    density = next((each for each in _DENSITIES[1:] if len(drawing.lines(each)) <= height), _DENSITIES[-1])
    density = evolve(density, spaced=False) if key else density
    key = key_to(cards, width, height - len(drawing.lines(density)))
    return [*drawing.lines(density, lacks_more=bool(cards) and not key), *key]


def table_in_full(whole: Table, width: int) -> list[Ink]:
    key = key_to(cards_on(whole, set()), width)
    return [*_Drawing(whole, whole, width, in_full=True).lines(_DENSITIES[0]), *[Ink()] * bool(key), *key]


def _offered(scene: Scene) -> set[str]:
    actions = scene.question.actions if scene.question else ()
    arguments = {id(each): each for action in actions for offer in action.offers for each in offer.arguments}
    return {part.name for argument in arguments.values() for part in argument.parts}


def header(table: Table, width: int, contents: Sequence[Content] = ()) -> list[Ink]:
    left = joined([table.title.styled(BOLD), table.phase, table.moment], " · ")
    right = joined((_captioned(content, width) for content in contents), "   ")
    if left.width + 3 + right.width <= width:
        return [(left + right.padded(min(width, 100) - left.width, "right")).stripped()]
    return fitted(filter(None, [left, right]), width)


def _captioned(content: Content, width: int) -> Ink:
    if not content.text and (content.item.hides_when_empty or content.item.kind is Kind.NOTE):
        return Ink()
    whole = joined([content.item.heading.styled(DIM), content.text or NOTHING], GLUE)
    return whole.glued() if whole.width < width // 2 else whole


class _Drawing:
    """It keeps each section once drawn, since most layouts share most of them."""

    def __init__(self, roomy: Table, tight: Table, width: int, in_full: bool) -> None:
        self._roomy, self._tight, self._width, self._in_full = roomy, tight, width, in_full
        self._cuts = dict.fromkeys(range(len(roomy.sections)), WHOLE)
        self._drawn: dict[object, list[list[Ink]]] = {}

    def lines(self, density: Density, *, lacks_more: bool = False) -> list[Ink]:
        table = self._tight if density.is_tight else self._roomy
        items = [
            *(content.item for content in table.header),
            *(item for each in table.sections for item in _items(each)),
        ]
        if lacks_more or (not density.extras and any(item.is_extra for item in items)):
            table = evolve(table, moment=table.moment + " " + tr_ink("(more in `look`)").styled(DIM))
        blocks = [block for at in self._cuts for block in self._section(at, density)]
        if density.parts > 1:
            blocks = self._beside_a_tall_board(blocks)
        lines = header(table, self._width, [each for each in table.header if density.extras or not each.item.is_extra])
        for block in blocks:
            lines += [Ink()] * density.spaced + block
        return lines

    def crop_the_tallest(self, height: int) -> bool:
        """Whether any board has been cut down further: one that is mostly empty, or any if the table is too tall."""
        boards = {at: each for at, each in enumerate(self._roomy.sections) if isinstance(each, Board)}
        heights = {
            at: lines
            for at, board in boards.items()
            if can_be_cropped(board) and self._cuts[at] < BAREST
            if (lines := sum(map(len, self._section(at, _DENSITIES[-1])))) > _SHORT_BOARD
        }
        if heights and len(self.lines(_DENSITIES[-1])) <= height:
            heights = {at: heights[at] for at in heights if self._cuts[at] == WHOLE and is_mostly_empty(boards[at])}
        if heights:
            self._cuts[max(heights, key=heights.__getitem__)] += 1
        return bool(heights)

    def _beside_a_tall_board(self, blocks: list[list[Ink]]) -> list[list[Ink]]:
        rest = [line for block in blocks[1:] for line in (Ink(), *block)][1:]
        if rest and len(blocks[0]) > 7 and widest(blocks[0]) + 4 + widest(rest) <= self._width:
            return [side_by_side([blocks[0], rest], self._width)]
        return blocks

    def _section(self, at: int, density: Density) -> list[list[Ink]]:
        section = (self._tight if density.is_tight else self._roomy).sections[at]
        is_board, has_extras = isinstance(section, Board), any(item.is_extra for item in _items(section))
        key = (
            at,
            self._cuts[at],
            density.is_tight,
            has_extras and density.extras,
            density.parts if is_board else isinstance(section, Loose) and density.spaced,
        )
        if key not in self._drawn:
            blocks = self._blocks(
                _without_extras(section) if has_extras and not density.extras else section, at, density
            )
            self._drawn[key] = [fitted(block, self._width) for block in blocks if block]
        return self._drawn[key]

    def _blocks(self, section: Section, at: int, density: Density) -> Iterator[list[Ink]]:
        match section:
            case Board():
                yield Boards(self._roomy.players, self._width, density.parts, self._cuts[at], density.is_tight).lines(
                    section
                )
            case Loose(contents):
                yield self._loose(contents, density.spaced)
            case Players() if not section.is_hidden:
                tokens = tokens_on(self._roomy)
                yield [*self._players(section), *(["  " + tokens] if tokens else [])]
                yield self._hands([each for player in section.players if player.is_viewer for each in player.contents])

    def _loose(self, contents: Sequence[Content], is_spaced: bool) -> list[Ink]:
        """Where there is room, a long item has lines of its own."""
        plain, lines = [content for content in contents if not has_shapes(content)], []
        for group in dict.fromkeys(each.item.group for each in plain):
            texts = [_captioned(each, self._width) for each in plain if each.item.group == group]
            long = [text for text in texts if is_spaced and text.width >= self._width // 2]
            lines += [joined((text for text in texts if text not in long), "   "), *long]
        for content in filter(has_shapes, contents):
            lines += gallery(content, content.item.heading.styled(DIM), self._width, self._in_full)
        return list(filter(None, lines))

    def _players(self, section: Players) -> list[Ink]:
        names = (
            ("▶ " if player.is_to_move else "  ")
            + joined([player.name.clipped(12), "(" + player.token + ")" if player.token else ""], GLUE)
            for player in section.players
        )
        columns = [Column(Ink(), tuple(names))]
        for item in section.items:
            columns += columns_of(item, [c for player in section.players for c in player.contents if c.item is item])
        return tabulated(columns, self._width)

    def _hands(self, contents: Sequence[Content]) -> list[Ink]:
        lines: list[Ink] = []
        for content in contents:
            heading = tr_ink("Your {zone}", zone=content.item.heading).styled(BOLD)
            if has_shapes(content) and (content.is_private or self._in_full):
                lines += gallery(content, heading, self._width, self._in_full)
            elif content.is_private and content.text:
                lines.append(heading + ink(": ") + content.text)
        return lines


def _items(section: Section) -> list[Item]:
    if isinstance(section, Loose):
        return [content.item for content in section.contents]
    return [item for each in (section, *getattr(section, "layers", ())) for item in each.items]


def _without_extras(section: Section) -> Section:
    def kept(contents: Sequence[Content]) -> tuple[Content, ...]:
        return tuple(content for content in contents if not content.item.is_extra)

    def of_board(board: Board) -> Board:
        places = tuple(evolve(place, contents=kept(place.contents)) for place in board.places)
        items = tuple(item for item in board.items if not item.is_extra)
        return evolve(board, items=items, places=places, layers=tuple(map(of_board, board.layers)))

    if isinstance(section, Loose):
        return Loose(kept(section.contents))
    if isinstance(section, Board):
        return of_board(section)
    return evolve(section, items=tuple(item for item in section.items if not item.is_extra))
