"""The table as one seat sees it: boards, zones and pieces, as plain data."""

from __future__ import annotations

from enum import StrEnum, auto

from attrs import frozen

from rulesrun.presentation.ink import BLANK, Ink

# A square cell is 1 wide, and so is a hex from side to side. y grows downwards.
Point = tuple[float, float]
# A column and a row. Rows count upwards.
Cell = tuple[int, int]


@frozen
class Figure:
    """A shape. Each row of hexes stands half a cell to the right of the one below."""

    cells: tuple[Cell, ...]
    is_hex: bool


@frozen
class Fact:
    """An attribute of a piece or a place."""

    name: str
    heading: Ink
    value: Ink


@frozen
class Thing:
    """A piece, place, value or player. `name` is how the rules, and the arguments of a move, spell it.

    `label` stands in sentences and `symbol` on the table. `facts` are the attributes that the label does not give away.
    `colour` is one of `display`'s, or `#rrggbb`, or empty. `image` is a file's name as `display` gives it, unchecked.
    A token is a piece that differs from the others of its type only in its `owner`. `noun` is its type, in words.
    """

    name: str
    type: str
    label: Ink
    symbol: Ink
    colour: str = ""
    emoji: str = ""
    image: str = ""
    doc: str = ""
    facts: tuple[Fact, ...] = ()
    figure: Figure | None = None
    owner: int | None = None
    is_token: bool = False
    noun: Ink = BLANK


@frozen
class Piece:
    """`count` alike, lying together. With no `thing` they lie face down, and `guess` is what is known of them.

    `explanation` is what `display` says of it in this position.
    """

    thing: Thing | None
    count: int = 1
    explanation: Ink = BLANK
    guess: Ink = BLANK


class Kind(StrEnum):
    BAG = auto()
    PILE = auto()
    ROW = auto()
    SLOT = auto()
    VARIABLE = auto()
    NOTE = auto()


class Way(StrEnum):
    """How an item asks to be shown."""

    PIECES = auto()
    # Pieces that have something to be read: facts, a doc or a figure.
    CARDS = auto()
    # A count for each of the item's `faces`.
    COLUMNS = auto()
    COUNT = auto()
    TOP = auto()
    # By `Content.text` alone.
    TEXT = auto()


@frozen
class Item:
    """A zone, variable or note: what all its owners' contents have in common.

    One that `is_personal` has a content for each player. One that `is_extra` may be left out where room is short.
    Items of one `group` belong on one line. `asked_as` is the `as` of `display`, if it has one.
    One that `is_hidden` by `display` is only on a table in full.
    """

    name: str
    heading: Ink
    kind: Kind
    way: Way
    doc: str = ""
    emoji: str = ""
    group: str | None = None
    is_personal: bool = False
    is_extra: bool = False
    hides_when_empty: bool = False
    faces: tuple[Thing, ...] = ()
    asked_as: str | None = None
    is_hidden: bool = False


# The name of a board's item that has the players who stand at each place.
PAWNS = "the pawns"


@frozen
class Content:
    """What an item holds for one owner. `text` says it in a line, and is empty if there is nothing there.

    `pieces` are in the zone's order, a pile's top first; those of a bag are counted together. `count` is None if it is
    a secret, or this is no zone. `seat` is whose it is. What `is_private` the viewer alone sees.
    What `is_marked` was changed by the last move.
    """

    item: Item
    text: Ink
    pieces: tuple[Piece, ...] = ()
    count: int | None = None
    seat: int | None = None
    is_private: bool = False
    is_marked: bool = False


@frozen
class Place:
    """`outline` is the polygon of a cell, the two ends of an edge or a join, or empty for a point.

    `lattice` is for drawing with letters: the column and row of a cell or of a place on a map; or the points of a
    corner or an edge, with cells laid like bricks two wide and one high.
    `joins` names the places that it is joined to on a map, or the two that a join lies between;
    `joined_to` has their labels. It `is_in_play` if anything is there, or has changed there.
    """

    thing: Thing
    contents: tuple[Content, ...]
    centre: Point = (0.0, 0.0)
    outline: tuple[Point, ...] = ()
    lattice: tuple[Cell, ...] = ()
    joins: tuple[str, ...] = ()
    is_offered: bool = False
    is_marked: bool = False
    is_in_play: bool = False
    joined_to: tuple[Ink, ...] = ()
    # The seats on whose copy of the board it has zones and all are empty, hidden ones too. None is the shared board.
    empty_for: frozenset[int | None] = frozenset()

    def content(self, item: Item, seat: int | None) -> Content:
        return next(each for each in self.contents if each.item is item and each.seat == seat)

    def seen_as(self, seat: int | None) -> list[Content]:
        """What is here on one player's own copy of the board, or, with None, on the shared one."""
        return [content for content in self.contents if content.seat == seat]


class Layout(StrEnum):
    SQUARES = auto()
    HEXES = auto()
    RING = auto()
    STRIP = auto()
    MAP = auto()
    # Places with no geometry: a row or a panel for each.
    TABLE = auto()
    # These three are layers, which lie on another board.
    CORNERS = auto()
    EDGES = auto()
    JOINS = auto()


@frozen
class Board:
    """All its points lie between (0, 0) and `size`. Its `layers` are drawn over it, in the same coordinates.

    One that `is_cropped` has only the places in and around play, and lacks so many as are `left_out`.
    A map that `is_sketched` was laid out from its joins alone. The "places" of one that `is_kind` are values or pieces;
    it `is_legend` if it has only notes on pieces. `asked_as` and what follows it are from `display`.
    """

    name: str
    heading: Ink
    layout: Layout
    items: tuple[Item, ...]
    places: tuple[Place, ...]
    size: Point = (0.0, 0.0)
    layers: tuple[Board, ...] = ()
    doc: str = ""
    is_cropped: bool = False
    left_out: int = 0
    is_growing: bool = False
    is_sketched: bool = False
    is_kind: bool = False
    is_legend: bool = False
    asked_as: str | None = None
    breaks: int | None = None
    is_numbered: bool = False
    is_facing: bool = False
    is_ordered: bool = False


@frozen
class Loose:
    """What belongs to no place and no player."""

    contents: tuple[Content, ...]


@frozen
class Player:
    """`token` stands for their pieces, and is empty if the game has none. `contents` follow `Players.items`."""

    seat: int
    name: Ink
    colour: str
    token: Ink
    contents: tuple[Content, ...]
    is_to_move: bool = False
    is_viewer: bool = False


@frozen
class Players:
    items: tuple[Item, ...]
    players: tuple[Player, ...]
    is_hidden: bool = False


Section = Board | Loose | Players


@frozen
class Table:
    """`moment` is the move's number in words, or that the game is over. One of the `sections` is the `Players`."""

    title: Ink
    phase: Ink
    moment: Ink
    header: tuple[Content, ...]
    sections: tuple[Section, ...]

    @property
    def players(self) -> tuple[Player, ...]:
        return next(section.players for section in self.sections if isinstance(section, Players))
