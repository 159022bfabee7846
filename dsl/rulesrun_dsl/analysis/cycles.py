"""Refuse the cycles among actions and effects that could never finish."""

from __future__ import annotations

from graphlib import CycleError, TopologicalSorter

from rulesrun_dsl import limits
from rulesrun_dsl.diagnostics import Label, mistake
from rulesrun_dsl.model.calls import called_by, head_expressions, may_choose, reached
from rulesrun_dsl.model.expressions import HEADS, Can
from rulesrun_dsl.model.program import Action, CardEffect, Program
from rulesrun_dsl.model.statements import Choose, last_steps, walk


def asked_by(action: Action) -> list[Can]:
    """Each `can` in an action's head."""
    return [
        each
        for expr in head_expressions(action)
        if HEADS in expr.reads
        for each in expr.walk()
        if isinstance(each, Can)
    ]


def refuse_cycles(program: Program) -> None:
    actions = program.actions
    asks = {name: asked_by(action) for name, action in actions.items()}
    offers = {
        name: [other for each in walk(action.body) if isinstance(each, Choose) for other in each.actions]
        for name, action in actions.items()
    }
    try:
        TopologicalSorter({name: [can.action for can in cans] for name, cans in asks.items()}).prepare()
    except CycleError as error:
        cycle = set(error.args[1])
        name, can = next((name, can) for name in actions if name in cycle for can in asks[name] if can.action in cycle)
        raise mistake(f"whether `{name}` is legal depends on itself", can.span) from None
    for name, action in actions.items():
        last = set(last_steps(action.body))
        for statement in walk(action.body):
            if (
                isinstance(statement, Choose)
                and statement not in last
                and name in reached(statement.actions, offers.__getitem__)
            ):
                hint = "a `choose` that can come back to its own action must be the action's last step"
                raise mistake(f"this can lead to `{name}` again before `{name}` is finished", statement.span, hint)
    weights: dict[str, int] = {}

    def weight(name: str, depth: int) -> int:
        """The size of a head, with those that it asks about written out."""
        if name not in weights and depth <= limits.NESTING:
            own = sum(expr.size for expr in head_expressions(actions[name]))
            weights[name] = own + sum(weight(can.action, depth + 1) for can in asks[name])
        if depth > limits.NESTING or (asks[name] and weights[name] > limits.CODE_SIZE // 10):
            most = f"{limits.CODE_SIZE // 10:,} parts, or {limits.NESTING} deep"
            raise mistake(
                f"with each `can` written out, this action's head passes the limit of {most}", actions[name].span
            )
        return weights[name]

    for name in actions:
        weight(name, 0)
    for effect in program.effects:
        inner = reached(called_by(program, effect.body), lambda each: called_by(program, each.body))
        if program.declared_effect_depth is None and any(isinstance(each, CardEffect) for each in inner):
            hint = "say how far that may go, with `effects nest 3 deep` in `components:`"
            raise mistake("this effect can do another effect", effect.span, hint)
    for statement in program.statements():
        if isinstance(statement, Choose) and statement.together:
            for name in statement.actions:
                if may_choose(program, actions[name].body):
                    here = [Label(actions[name].span, "this holds a `choose`")]
                    raise mistake(
                        f"`{name}` is chosen together, so it cannot lead to another choice", statement.span, others=here
                    )
