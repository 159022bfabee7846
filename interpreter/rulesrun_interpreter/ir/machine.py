"""The slots that every game has beside its own, and the types of what they hold."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from rulesrun_dsl import limits
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.expressions import Var
from rulesrun_dsl.model.program import QUEUED, Program, Trigger
from rulesrun_dsl.model.stores import Variable
from rulesrun_dsl.model.values import Value

GAME_OVER = -1
# The last steps of the budget are watched, to find out which lines are going round.
WATCHED_STEPS = 2_000
FRESH_STEPS = limits.STEPS - WATCHED_STEPS


def system(name: str, type: t.Type, initial: Value = None) -> Variable:
    return Variable(name, type, initial, True)


def queued_triggers(program: Program) -> list[Trigger]:
    return [each for each in program.triggers if each.event in QUEUED]


def _record_of(variables: Iterable[Var]) -> t.Record:
    return t.Record(tuple(var.type for var in variables))


class Machine:
    def __init__(self, program: Program, head_values: Mapping[str, Sequence[Var]]) -> None:
        """`head_values` has, for each action that is chosen together, what its effect needs of its head."""
        player, actions = t.Named(program.players), program.actions
        # An action's number, and its arguments.
        self.move = t.OneOf(tuple(_record_of(each.var for each in action.parameters) for action in actions.values()))
        # A queued trigger's number, the acting player, and its parameters.
        self.entry = t.OneOf(tuple(_record_of((each.me, *each.parameters)) for each in queued_triggers(program)))
        # An action's number, and the values that its head read before anybody's choice took effect.
        self.head_values = t.OneOf(tuple(_record_of(head_values.get(name, ())) for name in actions))
        self.sealed_choice = t.Record((player, self.move, self.head_values))
        self.phases = Domain("Phase", Shape.KIND, tuple(program.phase_docs))

        self.decision = system("decision", t.Number(GAME_OVER, limits.CODE_SIZE), GAME_OVER)
        self.actor = system("actor", t.Maybe(player))
        self.chance = system("chance", t.GENERATOR, 0)
        self.steps = system("steps", t.NUMBER, FRESH_STEPS)
        self.trail = system("trail", t.List(t.METER), ())
        self.phase = system("phase", t.Maybe(t.Named(self.phases)))
        self.returns = system("returns", t.Stack(t.ADDRESS))
        self.queue = system("queue", t.List(self.entry), ())
        self.pending = system("pending", t.List(self.sealed_choice, limits.PLAYERS), ())
        # The `after` triggers of actions that are under way, in case an `end` cuts them short.
        self.unfinished = system("unfinished", t.List(self.entry), ())
        # Set by an example, which arranges a position between the setup and the flow.
        self.arranging = system("arranging", t.TRUTH, False)
        self.refilled = system("refilled", t.TRUTH, False)
        self.on_end = system("on end", t.Maybe(t.ADDRESS))
        self.ending = system("ending", t.Maybe(t.NUMBER))
        self.effect_depth = system("effect depth", t.Number(0, limits.EFFECT_DEPTH), 0)
        self.kept_frames = system("kept frames", t.Stack(t.FRAME))

    def variables(self) -> list[Variable]:
        return [each for each in vars(self).values() if isinstance(each, Variable)]
