"""Each legal move as the things that one points at to make it.

A step is a short text that a page sends back: `do:walk`, `at:Sail:3`, `piece:lion`, `player:p2`, `value:amount:3`, or
`turn:` and the cells of a shape as it is turned.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from rulesrun.presentation.choices import Action, Argument, Offer, Parameter, Sort
from rulesrun.presentation.table import Board, Cell, Figure, Layout, Table

ACTION, PLACE, PIECE, PLAYER, VALUE, TURN = "do", "at", "piece", "player", "value", "turn"
# A shape on hexes can be turned and flipped in twelve ways. Any more, and the places are picked one by one.
_MOST_TURNINGS = 12


def step(kind: str, *names: str) -> str:
    return ":".join([kind, *names])


def kind_of(text: str) -> str:
    return text.partition(":")[0]


def name_in(text: str) -> str:
    return text.rpartition(":")[2]


@frozen
class Stage:
    """Steps that may be taken in any order, towards the argument at this `position`."""

    position: int
    steps: tuple[str, ...]
    is_begun: bool = False


@frozen
class Route:
    """What is still to be pointed at, to make one move."""

    action: Action
    offer: Offer
    stages: tuple[Stage, ...]

    def after(self, taken: str) -> Route | None:
        if kind_of(taken) == ACTION:
            return self if name_in(taken) == self.action.name else None
        if not self.stages or taken not in self.stages[0].steps:
            return None
        stage, later = self.stages[0], self.stages[1:]
        at = stage.steps.index(taken)
        left = stage.steps[:at] + stage.steps[at + 1 :]
        return Route(self.action, self.offer, (Stage(stage.position, left, True), *later) if left else later)


def boards_of(table: Table) -> dict[str, Board]:
    boards = (section for section in table.sections if isinstance(section, Board))
    return {each.name: each for board in boards for each in (board, *board.layers)}


def cells_of(board: Board | None) -> dict[str, Cell]:
    is_grid = board is not None and board.layout in (Layout.SQUARES, Layout.HEXES)
    return {place.thing.name: place.lattice[0] for place in board.places} if board and is_grid else {}


def figure_in(turn: str, board: Board) -> Figure:
    """It is held by its cell at (0, 0)."""
    cells = (cell.split(",") for cell in name_in(turn).split(";"))
    return Figure(tuple((int(column), int(row)) for column, row in cells), board.layout is Layout.HEXES)


def routes_of(action: Action, boards: Mapping[str, Board]) -> Iterator[Route]:
    named = {place.thing.name: board.name for board in boards.values() for place in board.places}
    shapes = [_shapes(action, at, boards) for at in range(len(action.parameters))]
    for offer in action.offers:
        stages = (
            Stage(at, steps)
            for at, (parameter, argument) in enumerate(zip(action.parameters, offer.arguments, strict=True))
            for steps in shapes[at].get(argument.name) or _stages(parameter, argument, named)
            if steps
        )
        yield Route(action, offer, tuple(stages))


def _stages(parameter: Parameter, argument: Argument, boards_by_place: Mapping[str, str]) -> list[tuple[str, ...]]:
    names = [part.name for part in argument.parts]
    match parameter.sort:
        case Sort.PIECE | Sort.PIECES:
            return [tuple(step(PIECE, name) for name in names)]
        case Sort.PLACE | Sort.PLACES:
            return [tuple(step(PLACE, parameter.board or "", name) for name in names)]
        case Sort.PLAYER:
            return [tuple(step(PLAYER, name) for name in names)]
        case Sort.PAIR:
            return [
                (step(PLACE, boards_by_place[name], name),)
                if name in boards_by_place and not name.isdecimal()
                else (step(VALUE, f"{parameter.name}.{at}", name),)
                for at, name in enumerate(names)
            ]
        case _:
            return [tuple(step(VALUE, parameter.name, name) for name in names)]


def _shapes(action: Action, at: int, boards: Mapping[str, Board]) -> dict[str, list[tuple[str, ...]]]:
    """If this argument is a shape on a grid, then for each value: how it is turned, and where it is held."""
    parameter = action.parameters[at]
    if parameter.sort is not Sort.PLACES or not (cells := cells_of(boards.get(parameter.board or ""))):
        return {}
    found: dict[str, list[tuple[str, ...]]] = {}
    turnings: dict[tuple[Argument, ...], set[tuple[str, ...]]] = defaultdict(set)
    for offer in action.offers:
        argument = offer.arguments[at]
        names = [part.name for part in argument.parts]
        if len(names) < 2 or not all(name in cells for name in names):
            continue
        if argument.name not in found:
            handle = _middle(names, cells)
            offsets = sorted((cells[name][0] - cells[handle][0], cells[name][1] - cells[handle][1]) for name in names)
            turn = step(TURN, ";".join(f"{column},{row}" for column, row in offsets))
            found[argument.name] = [(turn,), (step(PLACE, parameter.board or "", handle),)]
        turnings[offer.arguments[:at]].add(found[argument.name][0])
    return found if all(len(each) <= _MOST_TURNINGS for each in turnings.values()) else {}


def _middle(names: Sequence[str], cells: Mapping[str, Cell]) -> str:
    def distance(name: str) -> int:
        return sum((cells[name][0] - cells[other][0]) ** 2 + (cells[name][1] - cells[other][1]) ** 2 for other in names)

    return min(names, key=lambda name: (distance(name), cells[name]))
