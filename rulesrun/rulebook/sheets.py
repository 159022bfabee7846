"""Sheets to print and cut out: every card, tile and token, and each board."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from statistics import mode

from attrs import evolve, frozen

from rulesrun.pictures.boards import board_picture, is_drawn_to_scale
from rulesrun.pictures.figures import figure
from rulesrun.pictures.markup import Child, Html, tag
from rulesrun.pictures.pieces import Painter
from rulesrun.presentation.look import DRAWN, SPOKEN, Look
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.table import Board, Figure, Layout, Piece, Place, Thing
from rulesrun.presentation.tabling import table_of
from rulesrun.presentation.things import described
from rulesrun.rulebook import phrasing as e
from rulesrun.rulebook.drawing import painter_of, styles
from rulesrun.rulebook.facts import Facts
from rulesrun.rulebook.pages import page
from rulesrun.rulebook.phrasing import tr
from rulesrun_dsl import syntax as s
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_interpreter.examples.positions import arranged
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import State

# In millimetres. A page has this room on both A4 and US Letter.
_PAGE_WIDTH, _BOARD_HEIGHT = 189.0, 240.0
_LARGEST_CELL, _TOKEN = 30.0, 20.0
_MOST_COPIES, _MOST_SIDES = 150, 8
_LONG_TEXT, _SHORT_NAME, _MOST_NOTES = 170, 9, 12


def sheets(game: Game) -> str:
    """One web page. Raises RulesError if the game cannot be set up."""
    look, painter = painter_of(game)
    state, facts = game.start(seed=0), Facts(game)
    sections = table_of(Sight(state, look, None, is_asked=False), in_full=True).sections
    boards = [each for each in sections if isinstance(each, Board) and not each.is_legend and not _grows(game, each)]
    cells = [_cell_size(each) for each in boards if each.layout in (Layout.SQUARES, Layout.HEXES) and not each.layers]
    press = _Press(facts, look, painter, state, min(cells, default=_LARGEST_CELL))
    changes = [
        *map(facts.variant_name, facts.variants),
        *(f"{key} = {value}" for key, value in game.recipe.settings.items()),
    ]
    title = tr(
        "{game}: components for {players}",
        game=facts.word("game", "game"),
        players=e.trn("{count} player", "{count} players", game.players),
    )
    body = [
        tag("h1", "", title, f" ({', '.join(changes)})" if changes else ""),
        tag(
            "p",
            "",
            tr("Print at full size on one side of the paper, with background colours, and cut along the dashed lines."),
        ),
        *(press.pieces(each) for each in game.program.piece_types.values()),
        *(sheet for board in boards for sheet in press.boards(board)),
    ]
    return page(title, styles(game, "sheets.css"), [tag("main", "pictured", body)])


def _grows(game: Game, board: Board) -> bool:
    return any(growth.board.name == board.name for growth in game.program.growths)


def _cell_size(board: Board) -> float:
    return min(_LARGEST_CELL, (_PAGE_WIDTH - 4) / board.size[0], _BOARD_HEIGHT / board.size[1])


def _millimetres(**sizes: float) -> str:
    return "; ".join(f"--{name}: {size:.2f}mm" for name, size in sizes.items())


@frozen
class _Press:
    """`cell` is the width of the smallest cell of any board, which tokens and shapes must fit."""

    facts: Facts
    look: Look
    painter: Painter
    state: State
    cell: float

    def pieces(self, piece: PieceType) -> Html:
        things: dict[int, list[Thing]] = {}
        for each in piece.pieces:
            things.setdefault(piece.face_of(each), []).append(self._thing(piece, each))
        size, cut, notes = self._size(piece), [], []
        for index, sides in things.items():
            copies, drawn = piece.faces[index].copies, [self._face(piece, each, size) for each in sides[:_MOST_SIDES]]
            cut += [tag("div", f"cut {size}", drawn)] * min(copies, _MOST_COPIES)
            if copies > _MOST_COPIES:
                notes.append(
                    tr(
                        "Only {shown} of the {copies} are here: print more as you need them.",
                        shown=_MOST_COPIES,
                        copies=copies,
                    )
                )
        if piece.changing:
            notes.append(tr("Each strip has the sides of one piece. Fold it, or use a die or counter of your own."))
        name = e.capital(e.plural(self.facts.word("piece", piece.name)))
        heading = tag("h2", "", f"{name} ({sum(face.copies for face in piece.faces)})")
        sizes = _millimetres(token=min(_TOKEN, self.cell - 1), cell=self.cell)
        return tag(
            "section",
            "",
            heading,
            (tag("p", "", note) for note in dict.fromkeys(notes)),
            tag("div", "grid", cut, style=sizes),
        )

    def _thing(self, piece: PieceType, number: int) -> Thing:
        return described(self.look, piece.family.names[number], DRAWN if piece.changing else SPOKEN)

    def _size(self, piece: PieceType) -> str:
        """What is held in a hand or has text is a card. What shows only its owner or a short name is a counter.

        Pieces that lie face down together are of one size, which would otherwise give them away.
        """
        zones = [zone for zone in self.look.game.program.zones if not zone.is_box and zone.viewers is not None]
        alike = {piece}
        for _ in zones:
            alike |= {each for zone in zones if alike & {*zone.holds.types} for each in zone.holds.types}
        things = [self._thing(each, number) for each in alike for number in each.pieces]
        hands = [zone for zone in zones if zone.owners and zone.owners[0].is_player]
        is_held = any(alike & {*zone.holds.types} for zone in hands) and not piece.changing
        if any(each.figure for each in things if each.type == piece.name):
            return "shape"
        if any(each.doc for each in things) or (is_held and len(things) > 1):
            return "playing-card" if any(each.doc or each.facts for each in things) else "playing-card small"
        is_plain = all(self.look.is_token(each) or not each.attributes for each in alike)
        is_short = piece.changing or all(each.label.width <= _SHORT_NAME or each.is_token for each in things)
        return "counter" if is_plain and is_short else "tile"

    def _face(self, piece: PieceType, thing: Thing, size: str) -> Html:
        painter = self.painter
        if tile := self._as_laid(piece, thing):
            return tag("div", "face laid", tile)
        label = thing.label.text.replace("_", " ")
        if size == "counter":
            label = thing.symbol.text if piece.changing else label
            noun = self.facts.word("piece", piece.name) if thing.is_token else label
            inside = (
                painter.piece(Piece(described(self.look, thing.name)))
                if thing.is_token or piece.name in painter.kit.dice
                else painter.art(thing)
            )
            return tag("div", f"face {painter.tint(thing)}", inside, tag("span", "name", noun))
        if thing.figure:
            words = [tag("span", "name", label), painter.facts(thing.facts)]
            return tag("div", painter.tint(thing), _to_scale(thing.figure, words))
        is_pictured = not painter.art(thing) and any(words in painter.kit.pictured for words, _ in thing.label.runs)
        parts = [
            tag("span", "name", label),
            tag("span", "scene", painter.art(thing)),
            tag("span", "pictures", painter.text(thing.label, is_tight=True) if is_pictured else None),
            tag("span", "facts", painter.facts(thing.facts)),
            tag("span", "text long" if len(thing.doc) > _LONG_TEXT else "text", thing.doc),
            tag("span", "type", self.facts.word("piece", piece.name)),
        ]
        return tag("div", f"face {painter.tint(thing)}", parts)

    def _as_laid(self, piece: PieceType, thing: Thing) -> Html | None:
        """On a board that is shown `as tiles`, a tile is drawn as it looks when it lies there."""
        program = self.look.game.program
        for growth in program.growths:
            if (
                any(zone.name == growth.around and piece in zone.holds.types for zone in program.zones)
                and self.look.display.get("board", growth.board.name, "as") == "tiles"
            ):
                origin = s.Index(s.Name(growth.board.name), (s.Number(0), s.Number(0)))
                placing = s.Placing((s.Field(origin, s.Name(growth.around)),), s.Name(thing.name))
                with suppress(RulesError):
                    table = table_of(
                        Sight(arranged(self.state, s.Given(None, None, (placing,))), self.look, None, is_asked=False)
                    )
                    board = next(
                        each for each in table.sections if isinstance(each, Board) and each.name == growth.board.name
                    )
                    place = next(each for each in board.places if each.thing.name == growth.board.names[0])
                    x, y = place.centre[0] - 0.5, place.centre[1] - 0.5
                    moved = evolve(place, centre=(0.5, 0.5), outline=tuple((a - x, b - y) for a, b in place.outline))
                    return board_picture(self.painter, evolve(board, places=(moved,), size=(1.0, 1.0)))
        return None

    def boards(self, board: Board) -> Iterator[Html]:
        """Empty, and one for each player if they have their own."""
        empty = _emptied(board)
        items = [item for each in (board, *board.layers) for item in each.items]
        owners = [f": {name}" for name in self.look.names] if any(item.is_personal for item in items) else []
        for owner in owners if owners and all(item.is_personal for item in items) else ["", *owners]:
            heading = tag("h2", "", e.capital(board.heading.text) + owner)
            if not is_drawn_to_scale(board):
                yield tag("section", "mats", heading, tag("div", "grid", map(self._mat, board.places)))
                continue
            is_grid = board.layout in (Layout.SQUARES, Layout.HEXES) and not board.layers
            # The drawing of a grid has a margin of 0.06 of a cell.
            width = _cell_size(board) * (board.size[0] + 0.12) if is_grid else _PAGE_WIDTH
            yield tag(
                "section",
                "whole",
                heading,
                board_picture(self.painter, empty),
                self._unusual(board),
                style=_millimetres(width=width),
            )

    def _unusual(self, board: Board) -> Iterator[Html]:
        """The few places whose attributes differ from the rest, which the drawing may not show."""
        for part in (board, *board.layers):
            facts = [tuple(fact.value.text for fact in place.thing.facts) for place in part.places]
            odd = [place.thing for place, own in zip(part.places, facts, strict=True) if own != mode(facts)]
            for thing in odd if len(odd) <= _MOST_NOTES else ():
                yield tag("p", "legend", tag("b", "", thing.label.text), self.painter.facts(thing.facts))

    def _mat(self, place: Place) -> Html:
        thing = place.thing
        name = tag("span", "name", thing.label.text.replace("_", " "))
        parts = [name, tag("span", "facts", self.painter.facts(thing.facts)), tag("span", "text", thing.doc)]
        return tag("div", "cut mat", tag("div", f"face {self.painter.tint(thing)}", parts))


def _emptied(board: Board) -> Board:
    places = tuple(evolve(place, contents=(), is_marked=False) for place in board.places)
    return evolve(board, places=places, layers=tuple(map(_emptied, board.layers)))


def _to_scale(shape: Figure, words: Child) -> Html:
    """A shape at the size of the board's cells. Its words are on its top cell, so that they are cut out with it."""
    across = {(x, y): x + shape.is_hex * y / 2 for x, y in shape.cells}
    left, top = min(across.values()), min(shape.cells, key=lambda cell: (-cell[1], cell[0]))
    # The drawing has a margin of 0.15 of a cell.
    place = f"--across: {max(across.values()) - left + 1.3}; --left: {across[top] - left + 0.15}"
    return tag("div", "face", figure(shape), tag("span", "words", words), style=place)
