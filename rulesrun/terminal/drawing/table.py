"""The whole table, as one seat sees it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from rulesrun.presentation.contents import NOTHING, Item
from rulesrun.presentation.ink import BOLD, DIM, GLUE, Ink, fitted, ink, joined
from rulesrun.presentation.look import DRAWN, TIGHT, Form
from rulesrun.presentation.sight import Sight
from rulesrun.terminal.drawing.boards import board
from rulesrun.terminal.drawing.columns import Column, side_by_side, tabulated, widest
from rulesrun.terminal.drawing.outlines import outlined
from rulesrun.terminal.drawing.shapes import gallery, has_shapes
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.display import SCORE, types_in
from rulesrun_dsl.model.stores import Variable

HEADER, PLAYER = "header", "Player"


@frozen
class Density:
    """`parts` is how many stretches of a long table may stand side by side; with more than one, so may blocks."""

    form: Form
    extras: bool
    parts: int
    spaced: bool


_DENSITIES = (
    Density(DRAWN, extras=True, parts=1, spaced=True),
    Density(DRAWN, extras=True, parts=4, spaced=True),
    Density(TIGHT, extras=True, parts=4, spaced=True),
    Density(TIGHT, extras=False, parts=4, spaced=True),
    Density(TIGHT, extras=False, parts=4, spaced=False),
)


def table(sight: Sight, width: int, height: int) -> list[Ink]:
    """In the roomiest layout that is no taller than `height`, or else in the tightest."""
    drawn: dict[object, list[Ink]] = {}
    for density in _DENSITIES:
        lines = _Table(sight, density, width, False, drawn).lines()
        if len(lines) <= height:
            break
    return lines


def table_in_full(sight: Sight, width: int) -> list[Ink]:
    """Also what `display` hides or only counts."""
    return _Table(sight, _DENSITIES[0], width, True, {}).lines()


@frozen
class _Table:
    """`drawn` has the blocks of the layouts tried before this one, most of which it shares."""

    sight: Sight
    density: Density
    width: int
    in_full: bool
    drawn: dict[object, list[Ink]]

    def lines(self) -> list[Ink]:
        items = list(self._items())
        blocks = [fitted(block, self.width) for block in self._blocks(items) if block]
        if self.density.parts > 1:
            blocks = self._beside_a_tall_board(blocks)
        lines = self._header([item for item in items if _group(item) == HEADER])
        for block in blocks:
            lines += [Ink()] * self.density.spaced + block
        return lines

    def _beside_a_tall_board(self, blocks: list[list[Ink]]) -> list[list[Ink]]:
        rest = [line for block in blocks[1:] for line in (Ink(), *block)][1:]
        if rest and len(blocks[0]) > 7 and widest(blocks[0]) + 4 + widest(rest) <= self.width:
            return [side_by_side([blocks[0], rest], self.width)]
        return blocks

    def _items(self) -> Iterator[Item]:
        sight, program = self.sight, self.sight.game.program
        found = [
            Item(
                sight,
                name,
                store,
                tuple(t.bare_name(each.type) for each in store.owners),
                self.density.form,
                self.in_full,
            )
            for name, store in program.stores.items()
            if not (isinstance(store, Variable) and store.own)
        ]
        notes = sorted(sight.look.display.notes.items(), key=lambda note: note[0] == SCORE)
        found += [
            Item(sight, name, None, (owner,) if owner else (), self.density.form, self.in_full)
            for name, owner in notes
            if name != SCORE or program.scoring.lines
        ]
        for item in found:
            if self.in_full or not (item.get("hide") is True or (item.get("extra") and not self.density.extras)):
                yield item

    def _blocks(self, items: Sequence[Item]) -> Iterator[list[Ink]]:
        """Boards first, then what belongs to the game, then the players; `order` moves any of them to the front."""
        display = self.sight.look.display
        order = display.get("game", "game", "order") or ()
        loose = _ordered([item for item in items if not item.owners and _group(item) != HEADER], order)
        owners = [item.owners[-1] for item in items if item.owners and item.owners != (PLAYER,)]
        drawn_on = self._drawn_on(owners)
        boards = dict.fromkeys(drawn_on.get(name, name) for name in owners)
        sections = [*boards, *(item.name for item in loose), PLAYER]
        pending: list[Item] = []
        for name in sorted(sections, key=lambda each: order.index(each) if each in order else len(order)):
            if name not in boards and name != PLAYER:
                pending += [item for item in loose if item.name == name]
                continue
            yield self._loose(pending)
            pending = []
            if display.get("board", name, "hide") and not self.in_full:
                continue
            own = [item for item in items if item.owners and drawn_on.get(item.owners[-1], item.owners[-1]) == name]
            own = _ordered(own, display.get("board", name, "order"))
            key = (self.density.form, self.density.parts > 1 and name != PLAYER, *(item.name for item in own))
            if key not in self.drawn:
                self.drawn[key] = self._players(own) if name == PLAYER else self._board(name, own)
            yield self.drawn[key]
            yield self._hands(own) if name == PLAYER else []
        yield self._loose(pending)

    def _drawn_on(self, boards: Sequence[str]) -> dict[str, str]:
        """The grid of each board of corners or edges, unless `display` hides either or asks for another layout."""
        domains, display = self.sight.game.program.domains, self.sight.look.display
        grids = {name: grid.name for name in boards if name in domains and (grid := domains[name].grid)}
        return {
            name: grid
            for name, grid in grids.items()
            if not any(display.get("board", each, word) for each in (name, grid) for word in ("as", "hide"))
        }

    def _board(self, name: str, items: Sequence[Item]) -> list[Ink]:
        """`items` may also be those of its corners and edges."""
        boards = dict.fromkeys(item.owners[-1] for item in items)
        if list(boards) != [name] and (drawn := outlined(self.sight.game.program.domains[name], items, self.width)):
            return drawn
        return [line for each in boards for line in self._alone(each, [i for i in items if i.owners[-1] == each])]

    def _alone(self, name: str, items: Sequence[Item]) -> list[Ink]:
        owner = t.of_declared(types_in(self.sight.game.program)[name])
        places = [t.plain(owner, each) for each in t.values_of(owner) or ()]
        return board(name, places, items, self.width, self.density.parts)

    def _header(self, items: Sequence[Item]) -> list[Ink]:
        sight, look = self.sight, self.sight.look
        title = look.heading("game", "game") if look.display.get("game", "game", "label") else ink(sight.game.title)
        when = "game over" if sight.to_move is None else f"move {sight.decisions + 1}"
        left = joined([title.styled(BOLD), look.heading("phase", sight.phase) if sight.phase else "", when], " · ")
        right = joined(map(self._captioned, items), "   ")
        if left.width + 3 + right.width <= self.width:
            return [(left + right.padded(min(self.width, 100) - left.width, "right")).stripped()]
        return fitted(filter(None, [left, right]), self.width)

    def _captioned(self, item: Item) -> Ink:
        content = item.drawn((), ", ")
        if not content and (item.get("hide") == "empty" or item.store is None):
            return Ink()
        whole = joined([item.heading.styled(DIM), content or NOTHING], GLUE)
        return whole.glued() if whole.width < self.width // 2 else whole

    def _loose(self, items: Sequence[Item]) -> list[Ink]:
        galleries = [self._gallery(item, (), item.heading.styled(DIM)) for item in items]
        items = [item for item, drawn in zip(items, galleries, strict=True) if not drawn]
        groups = dict.fromkeys(map(_group, items))
        lines = (joined((self._captioned(item) for item in items if _group(item) == each), "   ") for each in groups)
        return [*filter(None, lines), *(line for drawn in galleries for line in drawn)]

    def _gallery(self, item: Item, owners: Sequence[str], heading: Ink) -> list[Ink]:
        return gallery(item, owners, heading, self.width) if has_shapes(item) else []

    def _players(self, items: Sequence[Item]) -> list[Ink]:
        sight, look, program = self.sight, self.sight.look, self.sight.game.program
        has_tokens = any(map(look.is_token, program.piece_types.values()))
        names = (
            ("▶ " if seat == sight.to_move else "  ")
            + joined([look.player(seat).clipped(12), "(" + look.token(seat) + ")" if has_tokens else ""], GLUE)
            for seat in range(sight.game.players)
        )
        columns = [column for item in items for column in item.columns(program.players.names)]
        return tabulated([Column(Ink(), tuple(names)), *columns], self.width)

    def _hands(self, items: Sequence[Item]) -> list[Ink]:
        owner = f"p{(self.sight.seat or 0) + 1}"
        lines: list[Ink] = []
        for item in items if self.sight.seat in range(self.sight.game.players) else ():
            heading = ink("Your ", BOLD) + item.heading.styled(BOLD)
            if drawn := self._gallery(item, [owner], heading):
                lines += drawn
            elif item.is_private_to(owner) and (content := item.drawn([owner], "  ")):
                lines.append(heading + ": " + content)
        return lines


def _group(item: Item) -> str | None:
    group: str | None = None if item.owners else item.get("group")
    return group


def _ordered(items: list[Item], order: Sequence[str] | None) -> list[Item]:
    names = order or ()
    return sorted(items, key=lambda item: names.index(item.name) if item.name in names else len(names))
