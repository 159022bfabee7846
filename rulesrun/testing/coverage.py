"""Which actions, triggers, effects and branches play has reached. It reads the events of games loaded with `trace`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from attrs import Factory, define, evolve, field, frozen

from rulesrun_dsl import syntax as s
from rulesrun_dsl.files import LIBRARY
from rulesrun_dsl.model.statements import Block, Cancellable, Caused, For, If, Recursive, Statement, While, Whole, walk
from rulesrun_dsl.source import Span
from rulesrun_dsl.syntax.nodes import descendants
from rulesrun_interpreter.game import Game, game_of
from rulesrun_interpreter.play.state import State

KINDS = ("action", "trigger", "effect", "branch")
# Each load of a file has spans of its own, so a place is known by its file's name and where it starts and ends.
Place = tuple[str, int, int]
# What shows that a part was reached: an event's kind, its place, and for a branch the way taken.
Mark = tuple[str, Place, str | None]


@frozen
class Part:
    kind: str
    name: str
    mark: Mark
    span: Span = field(eq=False)
    never: str = field(eq=False)


@define
class Coverage:
    """An action that a variant replaces is another part, so a part is reached if it is under any of the rules seen."""

    parts: dict[Mark, Part] = Factory(dict)
    marks: set[Mark] = Factory(set)
    _games: list[Game] = Factory(list)

    def add(self, state: State) -> None:
        game = game_of(state)
        if game not in self._games:
            self._games.append(game)
            self.parts |= {part.mark: part for part in _parts(game) if not _is_standard(part.span)}
        for event in state.events():
            if event.kind in ("played", "chose") and event.name:
                self.marks.add(("played", _place(game.program.actions[event.name].span), None))
            elif event.kind in ("trigger", "line", "branch") and event.span:
                self.marks.add((event.kind, _place(event.span), event.name if event.kind == "branch" else None))

    def missed(self) -> list[Part]:
        """An `if` that goes neither way is listed once."""
        missed = {mark: part for mark, part in self.parts.items() if mark not in self.marks}
        for (kind, place, way), part in list(missed.items()):
            if way == "yes" and (kind, place, "no") in missed:
                del missed[kind, place, "no"]
                missed[part.mark] = evolve(part, never=f"`{part.name}` is never reached")
        return sorted(missed.values(), key=_in_reading_order)

    def totals(self) -> dict[str, tuple[int, int]]:
        """Of each kind of part, how many were reached, and how many there are."""
        marks = {kind: {mark for mark, part in self.parts.items() if part.kind == kind} for kind in KINDS}
        return {kind: (len(each & self.marks), len(each)) for kind, each in marks.items()}


def _parts(game: Game) -> Iterator[Part]:
    program = game.program
    for name, action in program.actions.items():
        mark = ("played", _place(action.span), None)
        yield Part("action", name, mark, action.span, f"the action `{name}` is never played")
    for trigger in program.triggers:
        yield _trigger(game, trigger.name, trigger.span, trigger.body)
    for effect in program.effects:
        if mark_of_body := _first_line(effect.body):
            name = effect.piece_type.faces[effect.face].name
            yield Part("effect", name, mark_of_body, effect.span, f"the effect of `{name}` is never done")
    # The checker adds conditions and loops of its own, and an action's head is a guard that never runs.
    written = {
        _place(node.span): node
        for layer in game.checked.stack.layers
        for declaration in layer.body
        for node in descendants(declaration)
        if isinstance(node, s.If | s.ForEach | s.Repeat | s.RepeatTimes)
    }
    bodies = [action.body for action in program.actions.values()]
    bodies += [trigger.body for trigger in program.triggers] + [effect.body for effect in program.effects]
    for statement in walk(sum(bodies, program.setup + program.flow)):
        if isinstance(statement, Caused):
            yield _trigger(game, statement.trigger, statement.span, statement.body)
        elif node := written.get(_place(statement.span)):
            yield from _branches(statement, node)


def _trigger(game: Game, name: str, span: Span, body: Block) -> Part:
    written = game.checked.rules.triggers.get(name)
    # A lasting one starts whether or not its face is in force, and then looks.
    if written and written.held and (mark := _first_line(body, after=written.held.watched.span)):
        return Part("trigger", name, mark, span, f"this rule of `{written.held.face.text}` never runs")
    return Part("trigger", name, ("trigger", _place(span), None), span, f"the trigger `{name}` never runs")


def _branches(statement: Statement, node: s.Node) -> Iterator[Part]:
    span = statement.span
    if isinstance(statement, If) and isinstance(node, s.If):
        condition = node.condition.span.text
        for way, never in (("yes", "never holds"), ("no", "always holds")):
            yield Part("branch", condition, ("branch", _place(span), way), span, f"`{condition}` {never}")
    elif isinstance(statement, For | While) and (mark := _first_line(statement.body)):
        yield Part("branch", span.text, mark, span, "the inside of this loop never runs")


def _first_line(block: Block, after: Span | None = None) -> Mark | None:
    written = (each for each in walk(block) if each.span.source.name and each.span != after)
    first = next((each for each in written if not isinstance(each, Caused | Cancellable | Whole | Recursive)), None)
    return ("line", _place(first.span), None) if first else None


def _place(span: Span) -> Place:
    return span.source.name, span.start, span.end


def _in_reading_order(part: Part) -> tuple[str, int]:
    return part.span.source.name, part.span.start


def _is_standard(span: Span) -> bool:
    """A game need not use all of the standard library."""
    return Path(span.source.name).parent == LIBRARY
