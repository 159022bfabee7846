"""Light what can be chosen on the table, and say why the rest cannot."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from rulesrun.pictures.markup import Attributes
from rulesrun.pictures.pointing import Pointer
from rulesrun.presentation.choices import Action, Parameter, Sort
from rulesrun.presentation.table import Board, Content, Table, Thing
from rulesrun.web.picking import TAKE_BACK, Picking
from rulesrun.web.steps import (
    ACTION,
    PIECE,
    PLACE,
    PLAYER,
    TURN,
    VALUE,
    Route,
    boards_of,
    cells_of,
    figure_in,
    kind_of,
    name_in,
    step,
)
from rulesrun_dsl.wording import tr

_MOST_REASONS = 3
_SORTS = {PIECE: (Sort.PIECE, Sort.PIECES), PLACE: (Sort.PLACE, Sort.PLACES), PLAYER: (Sort.PLAYER,)}


class Lighting(Pointer):
    """`shown` gathers the steps that were found on the table as it was drawn. The others need buttons."""

    def __init__(self, picking: Picking, actions: Sequence[Action], table: Table, seat: int) -> None:
        self._picking, self._seat, self._boards = picking, seat, boards_of(table)
        self._numbered = {name: cells_of(board) for name, board in self._boards.items() if board.is_numbered}
        self._picked = Counter(picking.steps)
        self._instead = {each for earlier in picking.trail for each in earlier.onward}
        self._parameters = [each for action in _in_question(picking, actions) for each in action.parameters]
        self._own = {
            (content.item.name, piece.thing.name)
            for content in table.players[seat].contents
            for piece in content.pieces
            if piece.thing
        }
        self._turn = next((each for each in picking.steps if kind_of(each) == TURN), None)
        self._covered = {each for route in picking.finished[:1] for each in self._under_the_shape(route)}
        self.shown: set[str] = set()

    def at_place(self, board: str, name: str, seat: int | None) -> Attributes:
        own = step(PLACE, board, name)
        if column := self._column_of(board, name):
            return self._attributes(column, column in self._picked, is_its_place=False)
        is_asked = own in self._instead or any(each.board == board for each in self._parameters)
        if not is_asked or seat not in (None, self._seat):
            return {}
        attributes = self._attributes(own, own in self._picked)
        if own in self._covered:
            attributes["class"] += " covered"
        if self._turn and (routes := self._picking.onward.get(own)):
            attributes["data-covers"] = " ".join(self._under_the_shape(routes[0]))
        return attributes

    def at_piece(self, content: Content, thing: Thing, copy: int | None) -> Attributes:
        own, zone = step(PIECE, thing.name), content.item.name
        routes = self._picking.onward.get(own, ())
        asking = {route.action.parameters[route.stages[0].position] for route in routes} or self._parameters
        is_anothers = content.seat not in (None, self._seat) and (zone, thing.name) in self._own
        if is_anothers or not any(zone in each.zones for each in asking):
            return {}
        if copy is not None:
            return self._attributes(own, copy < self._picked[own])
        attributes = self._attributes(own, own in self._picked and not routes)
        return attributes | ({"data-picked": str(self._picked[own])} if own in self._picked else {})

    def at_player(self, seat: int) -> Attributes:
        own = step(PLAYER, f"p{seat + 1}")
        is_asked = any(each.sort is Sort.PLAYER for each in self._parameters)
        return self._attributes(own, own in self._picked) if is_asked else {}

    def _column_of(self, board: str, name: str) -> str | None:
        """Where `display` numbers the columns of a grid, a cell stands for its number in a move."""
        cell = self._numbered.get(board, {}).get(name)
        numbers = (
            step(VALUE, each.name, str(cell[0])) for each in self._parameters if cell and each.sort is Sort.NUMBER
        )
        return next((each for each in numbers if each in self._instead), None)

    def _attributes(self, own: str, is_picked: bool, *, is_its_place: bool = True) -> dict[str, str]:
        is_lit = own in self._picking.onward
        look = "picked" if is_picked else "lit" if is_lit else "instead" if own in self._instead else "barred"
        if look == "lit" and is_its_place:
            self.shown.add(own)
        return {
            "class": look,
            "role": "button",
            "tabindex": "0" if look in ("picked", "lit") and is_its_place else "-1",
            "aria-pressed": "true" if is_picked else "false",
            "data-step": TAKE_BACK + own if is_picked else own,
            **({"aria-description": tr("cannot be chosen now")} if look == "barred" else {}),
        }

    def _under_the_shape(self, route: Route) -> Iterator[str]:
        for parameter, argument in zip(route.action.parameters, route.offer.arguments, strict=True):
            if self._turn and parameter.sort is Sort.PLACES:
                yield from (step(PLACE, parameter.board or "", part.name) for part in argument.parts)


def _in_question(picking: Picking, actions: Sequence[Action]) -> list[Action]:
    return [action for action in actions if picking.chosen_action in (None, action.name)]


def reasons_against(
    click: str, picking: Picking, actions: Sequence[Action], table: Table, why_not: Callable[[str], str | None]
) -> list[tuple[str, str]]:
    """Each action that such a thing could be chosen for, and what the rules say against this one."""
    if kind_of(click) == ACTION:
        return [(action.word, action.refusal) for action in actions if action.name == name_in(click) and action.refusal]
    found: dict[str, str] = {}
    for action in _in_question(picking, actions):
        route = next((each for each in (*picking.routes, *picking.start.routes) if each.action is action), None)
        fitting = [at for at, parameter in enumerate(action.parameters) if _fits(click, parameter)]
        if not fitting:
            continue
        if route is None:
            found.setdefault(action.refusal, action.word)
            continue
        open_at = route.stages[0].position if route.stages else fitting[-1]
        at = next((each for each in fitting if each >= open_at), fitting[-1])
        if at > open_at:
            reason = tr("first choose the {argument}", argument=action.parameters[open_at].heading)
        elif (argument := _argument(click, picking, action.parameters[at], boards_of(table))) is None:
            reason = tr("the shape would leave the board")
        else:
            names = [argument if each == at else given.name for each, given in enumerate(route.offer.arguments)]
            reason = why_not(" ".join(filter(None, [action.name, *names]))) or tr("choose this action first")
        found.setdefault(reason, action.word)
    return [(word, reason) for reason, word in found.items() if reason][:_MOST_REASONS]


def _fits(click: str, parameter: Parameter) -> bool:
    is_elsewhere = kind_of(click) == PLACE and click != step(PLACE, parameter.board or "", name_in(click))
    return parameter.sort in _SORTS.get(kind_of(click), ()) and not is_elsewhere


def _argument(click: str, picking: Picking, parameter: Parameter, boards: Mapping[str, Board]) -> str | None:
    """As it would be typed, with what was clicked."""
    turn = next((each for each in picking.steps if kind_of(each) == TURN), None)
    cells = cells_of(boards.get(parameter.board or ""))
    if turn and parameter.board and parameter.sort is Sort.PLACES and name_in(click) in cells:
        (column, row), names = cells[name_in(click)], {cell: name for name, cell in cells.items()}
        under = [names.get((column + x, row + y), "") for x, y in figure_in(turn, boards[parameter.board]).cells]
        return " ".join(under) if all(under) else None
    is_several = parameter.sort in (Sort.PIECES, Sort.PLACES)
    return " ".join(map(name_in, [*(each for each in picking.steps if is_several and _fits(each, parameter)), click]))
