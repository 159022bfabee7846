"""What the box beside the table offers: the actions, the choices that are not on the table, and moves to confirm."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set

from attrs import frozen

from rulesrun.pictures.figures import figure
from rulesrun.pictures.markup import Html, tag
from rulesrun.pictures.pieces import Painter
from rulesrun.presentation.choices import Action
from rulesrun.presentation.previews import preview
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.table import Board, Piece
from rulesrun.presentation.things import described
from rulesrun.web.picking import TAKE_BACK, Picking
from rulesrun.web.steps import ACTION, PIECE, PLACE, TURN, VALUE, Route, figure_in, kind_of, name_in, step
from rulesrun_dsl.wording import tr

_MOST_TO_CONFIRM = 12


@frozen
class Button:
    """`look` is `lit`, `picked`, `instead` or `barred`, as on the table."""

    step: str
    face: Html | str
    look: str = "lit"
    about: str = ""


@frozen
class Row:
    heading: str
    buttons: list[Button]


@frozen
class Ready:
    move: str
    words: str
    preview: Html


@frozen
class Prompt:
    """`listed` repeats what is lit on the table, for a small screen or a screen reader."""

    actions: list[Button]
    about: str
    picked: list[Button]
    rows: list[Row]
    listed: list[Button]
    advice: str
    ready: list[Ready]


@frozen
class Prompter:
    sight: Sight
    painter: Painter
    boards: Mapping[str, Board]

    def prompt(self, picking: Picking, actions: tuple[Action, ...], shown: Set[str]) -> Prompt:
        is_settled = len(picking.actions) == 1
        lit = [each for each in picking.onward if each in shown]
        headings = list(dict.fromkeys(_heading(route) for each in lit for route in picking.onward[each][:1]))
        return Prompt(
            [self._action(picking, action) for action in actions],
            picking.actions[0].doc if is_settled else "",
            [
                Button(TAKE_BACK + each, self._face(each, picking.routes[0]), "picked")
                for each in picking.steps
                if kind_of(each) not in (ACTION, TURN, VALUE)
            ],
            list(self._rows(picking, shown)) if is_settled or picking.steps else [],
            [Button(each, self._face(each, picking.onward[each][0])) for each in lit],
            tr("On the table, choose: {what}", what=" / ".join(headings)) if lit and not picking.finished else "",
            [self._ready(route) for route in picking.finished[:_MOST_TO_CONFIRM]],
        )

    def _action(self, picking: Picking, action: Action) -> Button:
        own, word = step(ACTION, action.name), action.word.replace("_", " ")
        if action.name == picking.chosen_action:
            return Button(TAKE_BACK + own, word, "picked", action.doc)
        look = "barred" if not action.offers else "lit" if action in picking.actions else "instead"
        return Button(own, word, look, action.refusal or action.doc)

    def _rows(self, picking: Picking, shown: Set[str]) -> Iterator[Row]:
        """A value that has been chosen keeps its row, so that another can be tried."""
        live = {action.name for action in picking.actions}
        for earlier, taken in zip(picking.trail, [*picking.steps, None], strict=True):
            if taken is not None and kind_of(taken) not in (VALUE, TURN):
                continue
            options = {
                each: routes[0]
                for each, routes in earlier.onward.items()
                if each not in shown and any(route.action.name in live for route in routes)
            }
            if kind_of(next(iter(options), "")) == TURN:
                heading, options = tr("Turn it"), dict(sorted(options.items()))
            elif options:
                heading = _heading(next(iter(options.values())))
            else:
                continue
            looks = {each: "lit" if taken is None else "picked" if each == taken else "instead" for each in options}
            yield Row(heading, [Button(each, self._face(each, route), looks[each]) for each, route in options.items()])

    def _face(self, chosen: str, route: Route) -> Html | str:
        look, name, kind = self.sight.look, name_in(chosen), kind_of(chosen)
        if kind == TURN:
            board = route.action.parameters[route.stages[0].position].board
            shape = figure_in(chosen, self.boards[board or ""])
            return tag("span", "", figure(shape, (0, 0)), role="img", aria_label=name.replace(";", "; "))
        if kind == PIECE and name in look.members:
            return self.painter.piece(Piece(described(look, name)))
        return self.painter.text(look.thing(name)) if kind != PLACE else look.thing(name).text.replace("_", " ")

    def _ready(self, route: Route) -> Ready:
        offer = route.offer
        words = " ".join(filter(None, [route.action.word, *(each.word for each in offer.arguments)]))
        told = offer.preview or preview(self.sight, offer.move)
        return Ready(offer.move, words.replace("_", " "), self.painter.text(told))


def _heading(route: Route) -> str:
    return route.action.parameters[route.stages[0].position].heading
