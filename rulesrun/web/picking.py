"""How far a player has got in pointing out a move. The page holds the steps, so the server remembers nothing of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from attrs import frozen

from rulesrun.presentation.choices import Action
from rulesrun.web.steps import ACTION, TURN, Route, kind_of, name_in, step

TAKE_BACK = "-"


@frozen(slots=False)
class Picking:
    """`routes` are the moves that the `steps` may still lead to. A step that names the action always comes first."""

    routes: Sequence[Route]
    steps: tuple[str, ...] = ()
    earlier: Picking | None = None

    @property
    def start(self) -> Picking:
        return self.earlier.start if self.earlier else self

    @property
    def trail(self) -> list[Picking]:
        """From the start to this one."""
        return [*(self.earlier.trail if self.earlier else ()), self]

    @property
    def chosen_action(self) -> str | None:
        return name_in(self.steps[0]) if self.steps and kind_of(self.steps[0]) == ACTION else None

    @cached_property
    def actions(self) -> list[Action]:
        return list({route.action.name: route.action for route in self.routes}.values())

    @cached_property
    def onward(self) -> dict[str, list[Route]]:
        """Each step that may come next. Among several actions, one must be chosen before a second argument."""
        is_open = len(self.actions) == 1 or not self.steps
        found: dict[str, list[Route]] = {}
        for route in self.routes:
            if route.stages and (is_open or route.stages[0].is_begun):
                for each in dict.fromkeys(route.stages[0].steps):
                    found.setdefault(each, []).append(route)
        return found

    @property
    def finished(self) -> list[Route]:
        """The whole moves that are ready to be confirmed."""
        is_meant = bool(self.steps) or len(self.routes) == 1
        return [route for route in self.routes if not route.stages and is_meant]

    def following(self, steps: Iterable[str]) -> Picking:
        """Those that lead nowhere are passed over."""
        picking = self
        for each in steps:
            is_misplaced = kind_of(each) == ACTION and picking.steps
            routes = [after for route in picking.routes if (after := route.after(each))]
            if routes and not is_misplaced:
                picking = Picking(routes, (*picking.steps, each), picking)
        return picking

    def to_move(self, move: str) -> Picking:
        route = next((each for each in self.start.routes if each.offer.move == move), None)
        if route is None:
            return self.start
        steps = (each for stage in route.stages for each in stage.steps)
        return self.start.following([step(ACTION, route.action.name), *steps])

    def clicked(self, click: str) -> Picking | None:
        """None if that is no part of any move."""
        if click.startswith(TAKE_BACK):
            return self._without(click.removeprefix(TAKE_BACK))
        if kind_of(click) == ACTION:
            others = self.steps[1:] if self.chosen_action else self.steps
            chosen = self.start.following([click, *others])
            return chosen._hurried() if chosen.chosen_action else None
        for picking in reversed(self.trail):
            if click in picking.onward:
                # In place of the step that was taken from there.
                return picking.following([click, *self.steps[len(picking.steps) + 1 :]])._hurried()
        return None

    def _without(self, unwanted: str) -> Picking:
        if unwanted not in self.steps or kind_of(unwanted) == ACTION:
            return self.start
        at = len(self.steps) - 1 - self.steps[::-1].index(unwanted)
        return self.trail[at].following(self.steps[at + 1 :])

    def _hurried(self) -> Picking:
        """Past steps that leave no choice. A shape starts out turned one way."""
        picking = self
        while len(picking.actions) == 1 and picking.onward and not picking.finished:
            first = next(iter(picking.onward))
            if len(picking.onward) > 1 and kind_of(first) != TURN:
                break
            picking = picking.following([first])
        return picking
