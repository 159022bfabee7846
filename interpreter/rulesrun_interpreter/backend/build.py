"""One build of a game: silent for playouts, or narrating. Both use the same slots."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import mistake
from rulesrun_dsl.expressions import Expr, Var
from rulesrun_dsl.source import Span
from rulesrun_interpreter import budget
from rulesrun_interpreter.backend import nodes
from rulesrun_interpreter.backend.blocks import block, segment_name
from rulesrun_interpreter.backend.loops import clause
from rulesrun_interpreter.backend.values import value
from rulesrun_interpreter.backend.writer import Module, Writer
from rulesrun_interpreter.ir import Segment, Unit
from rulesrun_interpreter.layout import Layout
from rulesrun_interpreter.passes.metering import most_yields

Slots = list[Any]
RawMove = tuple[Any, ...]

# Random play draws from a 64-bit multiplicative generator of its own, so that it never disturbs the game's chance.
_MULTIPLIER, _MASK = 0xD1342543DE82EF95, 2**64 - 1


class Build:
    """By decision, `listers` give the legal moves and `resumers` play one. A narrating function also takes `emit`."""

    def __init__(self, unit: Unit, layout: Layout, narrates: bool) -> None:
        self.unit, self.layout, self.narrates = unit, layout, narrates
        self.module = module = Module(unit, layout, narrates)
        with limits.room_to_recurse():
            state: list[str | Var] = ["s", "e"] if narrates else ["s"]
            for segment in unit.segments:
                write = partial(block, statements=segment.body)
                module.define(segment_name(segment), [*state, *segment.parameters], write, narrates)
            listers = [
                module.function(each.actions, ["s"], partial(self._list, each.actions)) for each in unit.decisions
            ]
            self.listers: list[Callable[[Slots], list[RawMove]]] = [module.finished(each) for each in listers]
            module.namespace["segments"] = {each.number: self.segment(each) for each in unit.segments}
        self.resumers = [self.segment(each.resume) for each in unit.decisions]

    def segment(self, segment: Segment) -> Any:
        return self.module.finished(nodes.name(segment_name(segment)))

    def function(self, parameters: Sequence[Var], expr: Expr) -> Callable[..., Any]:
        """A function of the slots and these parameters, for an expression that changes nothing."""

        def write(out: Writer) -> None:
            out.write("s[_0] = _1", self.layout.steps, budget.FRESH)
            out.write("return _0", value(out, expr))

        with limits.room_to_recurse():
            made: Callable[..., Any] = self.module.finished(self.module.function(expr, ["s", *parameters], write))
        return made

    def _list(self, actions: tuple[str, ...], out: Writer) -> None:
        moves, most = nodes.name("moves"), 0
        out.write("_0 = []\ns[_1] = _2", moves, self.layout.steps, budget.FRESH)
        for name in actions:
            listing = self.unit.listings[name]
            out.write("_0 = s[_1]", out.var(listing.me), self.layout.actor)
            clause(out, listing.moves, lambda move: out.write("_0.append(_1)", moves, value(out, move)))
            if (most := most + most_yields(listing.moves)) > limits.CANDIDATES:
                error = out.constant(partial(_too_many, name, listing.span))
                out.write("if _0(_1) > _2: raise _3()", out.constant(len), moves, limits.CANDIDATES, error)
        out.write("return _0", moves)

    @cached_property
    def playout(self) -> Callable[[Slots, int, int], int]:
        """Plays at random from a stream until the end, the limit, or a decision with no move; counts the decisions."""
        listers, resumers, at = self.listers, self.resumers, self.layout.decision

        def playout(slots: Slots, stream: int, limit: int) -> int:
            for played in range(limit):
                decision = slots[at]
                if decision < 0 or not (moves := listers[decision](slots)):
                    return played
                stream = stream * _MULTIPLIER & _MASK
                onward = resumers[decision](slots, moves[(stream >> 34) % len(moves)])
                while onward:
                    onward = onward(slots)
            return limit

        return playout


def _too_many(action: str, span: Span) -> Exception:
    title = f"with `{action}`, one decision has more than the limit of {limits.CANDIDATES:,} moves"
    return mistake(title, span, "ask for its arguments one at a time, with a `choose` as its last step")
