"""Actions: their arguments, their heads of guards, and the `before` triggers that are part of them."""

from __future__ import annotations

from itertools import pairwise

from attrs import evolve

from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations.lasting import for_the_holder, is_in_force, trigger_body
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.reporter import already_reported
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.diagnostics import RulesError, mistake
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.builders.conditions import is_none, negated
from rulesrun_dsl.model.builders.conversions import (
    as_list,
    convert,
    either,
    in_64_bits,
    narrowed,
    present,
    stored,
    without_repeats,
)
from rulesrun_dsl.model.builders.placements import each_in_order
from rulesrun_dsl.model.builders.queries import where, yielding
from rulesrun_dsl.model.expressions import Collect, Collector, Expr, Loop, Var, list_type, local
from rulesrun_dsl.model.failure import rules_out_none
from rulesrun_dsl.model.program import Action
from rulesrun_dsl.model.statements import (
    Block,
    Cancellable,
    Caused,
    DoEffect,
    If,
    Let,
    Parameter,
    Require,
    Statement,
    is_spend,
    walk,
)

SCOPES = ("turn", "game")


def scope_names(context: Context) -> list[str]:
    """All that can start and end."""
    lines = (*context.rules.flow, *context.rules.terms.values())
    return context.lazy.once(
        "scopes",
        s.Name(""),
        lambda: [*SCOPES, *(n.name.text for line in lines for n in s.descendants(line) if isinstance(n, s.Phase))],
    )


def is_guard(statement: Statement) -> bool:
    return isinstance(statement, Require) or is_spend(statement)


def split_head(block: Block) -> tuple[Block, Block]:
    """The head is the leading run of guards and `let`s, up to its last guard. An `if` of guards is a guard."""
    end = 0
    for position, statement in enumerate(block):
        inside = list(walk((statement,)))
        if not all(is_guard(each) or isinstance(each, If | Let) for each in inside):
            break
        if any(map(is_guard, inside)):
            end = position + 1
    return _with_guards_of_effects(block[:end], block[end:])


def _with_guards_of_effects(head: Block, body: Block) -> tuple[Block, Block]:
    """They join the head from any line of the body, as long as it is known before the move whose effect that is."""
    named = {each.var for each in body if isinstance(each, Let)}
    guards = [
        guard
        for guard, effect in pairwise(body)
        if isinstance(guard, If) and isinstance(effect, DoEffect) and guard.span == effect.span
        if not any(expr.reads or expr.free & named for expr in effect.expressions())
    ]
    return (*head, *guards), tuple(each for each in body if each not in guards)


def refuse_guards(
    block: Block, why: str, hint: str = "a move's guards come first in its action, before any effect"
) -> None:
    for statement in walk(block):
        if is_guard(statement):
            word = "require" if isinstance(statement, Require) else "spend"
            raise mistake(f"`{word}` {why}", statement.span, hint)


def with_reactions(scope: Scope, name: str, body: Block) -> Block:
    """The body of an action or step, after its `before` triggers, which see its arguments and may cancel it."""
    label = object()
    before = reactions(scope, "before", name, label)
    return (Cancellable(name, label, (*before, *body), span=before[0].span),) if before else body


def triggers_around(scope: Scope, moment: str, name: str) -> list[s.Trigger]:
    return [
        each
        for each in scope.context.rules.triggers.values()
        if isinstance(each.event, s.Around) and each.event.moment == moment and is_in_force(scope, each.held)
        if any(subject.text == name for subject in each.event.names)
    ]


def reactions(scope: Scope, moment: str, name: str, cancels: object = None) -> list[Caused]:
    made = []
    for trigger in triggers_around(scope, moment, name):
        inner = scope.entering(s.Name(f"{trigger.name.text}:", span=trigger.event.span))
        body = trigger_body(evolve(inner, locals=scope.locals, cancels=cancels, is_reacting=True), trigger)
        refuse_guards(body, "cannot be used in a trigger", "to stop the action, write `if ...: cancel`")
        made.append(Caused(trigger.name.text, body, span=trigger.span))
    return made


def check_action(context: Context, node: s.Action) -> Action:
    name, me = node.name.text, Var("me", context.player)
    if name in context.rules.groups:
        raise mistake(f"`{name}` names both an action and a group of actions", node.name.span)
    scope, places, guard = for_the_holder(Scope(context, Region.ACTION, local(me)), node.held)
    parameters, head, body = check_move(scope, node, local(me))
    return Action(name, me, places + parameters, guard + head, body, node.group, node.name.span, node.doc)


def check_move(scope: Scope, node: s.Action, mover: Expr) -> tuple[tuple[Parameter, ...], Block, Block]:
    """The arguments, head and body of an action or an option. Its `before` triggers are those of the mover."""
    reporter, parameters = scope.context.reporter, list[Parameter]()
    named, defaults = set[str](), list[Let]()
    for each in node.parameters or ():
        try:
            if each.name.text in named:
                raise mistake(f"two arguments are called `{each.name.text}`", each.name.span)
            named.add(each.name.text)
            scope, parameter = _parameter(scope, each)
            if each.default:
                scope, parameter = _with_default(scope, each, parameter, defaults)
            parameters.append(parameter)
        except RulesError as error:
            scope.report(error)
            scope = scope.binding(each.name, None)
    # The later arguments have worked out each default for themselves. From here on it is kept.
    scope = evolve(scope, locals=scope.locals | {each.var.name: local(each.var, each.var.span) for each in defaults})
    head, body = split_head(scope.block(node.body or ()))
    head = (*defaults, *head)
    with reporter.going_on():
        reacting = evolve(scope, me=mover, locals={name: scope.locals[name] for name in named})
        body = with_reactions(reacting, node.name.text, body)
    if len(parameters) < len(node.parameters or ()):
        raise already_reported()
    with reporter.going_on():
        refuse_guards(body, "comes too late here")
        for expr in (expr for statement in walk(head) for expr in statement.expressions()):
            scope.certain(expr, "whether a move is legal")
    return tuple(parameters), head, body


def _parameter(scope: Scope, node: s.Parameter) -> tuple[Scope, Parameter]:
    def condition(inner: Scope, clause: s.Node | None) -> Expr | None:
        return inner.certain(inner.typed(clause, t.TRUTH), "whether a move is legal") if clause else None

    domain = scope.settled(without_repeats(as_list(scope.certain(scope.value(node.domain), "a choice"))))
    domain = _without_none(scope, node, narrowed(domain))
    if isinstance(type := list_type(domain).item, t.List) and t.board_of(type):
        domain = scope.settled(without_repeats(each_in_order(domain)))
    type = list_type(domain).item
    inner_type = t.definite(type)
    if (isinstance(inner_type, t.List) and not t.board_of(type)) or inner_type in (t.NO_ITEM, t.NONE):
        hint = "an argument is a number, yes or no, a player, a place, a list of places, a piece or a bag"
        raise mistake(f"a player cannot choose from {t.describe(domain.type)}", node.domain.span, hint)
    if isinstance(type, t.Maybe):
        hint = f"add `where {node.name.text} != none`; or, to leave an argument out, `when CONDITION`"
        raise mistake("none cannot be one of the choices", node.domain.span, hint)
    if isinstance(type, t.Number) and not t.NUMBER.low <= type.low <= type.high <= t.NUMBER.high:
        type, domain = t.NUMBER, stored(domain, evolve(list_type(domain), item=t.NUMBER))
    when = condition(scope, node.when)
    scope, var = scope.with_var(node.name, t.maybe(type) if when else type)
    reason = scope.certain(scope.value(node.reason), "a reason") if node.reason else None
    return scope, Parameter(var, domain, condition(scope, node.where), when, reason, bool(node.secret))


def _with_default(scope: Scope, node: s.Parameter, parameter: Parameter, lets: list[Let]) -> tuple[Scope, Parameter]:
    assert node.default
    given = local(parameter.var, node.name.span)
    before = evolve(scope, locals={name: each for name, each in scope.locals.items() if name != node.name.text})
    default = before.certain(in_64_bits(before.value(node.default, t.definite(given.type))), "a default")
    wanted = t.definite(given.type)
    if isinstance(wanted, t.Named | t.Bag) and default.type is not t.NONE and not isinstance(default.type, t.Maybe):
        default = convert(default, wanted)
    value = either(negated(is_none(given)), present(given), default, node.name.span)
    lets.append(Let(Var(node.name.text, value.type, node.name.span), value))
    return scope.binding(node.name, value), evolve(parameter, defaulted=lets[-1].var)


def _without_none(scope: Scope, node: s.Parameter, domain: Expr) -> Expr:
    """The choices but none, if the argument's own `where` refuses that."""
    type = list_type(domain)
    if not isinstance(type.item, t.Maybe) or node.where is None:
        return domain
    inner, var = scope.with_var(node.name, type.item)
    if not rules_out_none(inner.typed(node.where, t.TRUTH), local(var)):
        return domain
    clause = Loop(var, domain, where(negated(is_none(local(var))), yielding(local(var))))
    return scope.settled(Collect(Collector.LIST, clause, evolve(type, item=type.item.inner, exact=False), domain.span))
