"""Check a whole game, section by section."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.declarations import options
from rulesrun_dsl.checker.declarations.actions import check_action, refuse_guards
from rulesrun_dsl.checker.declarations.components import declare_all
from rulesrun_dsl.checker.declarations.scoring import check_scoring
from rulesrun_dsl.checker.declarations.triggers import check_effects, check_trigger
from rulesrun_dsl.checker.dispatch import Dispatch
from rulesrun_dsl.checker.expressions.term_changes import check_term_change
from rulesrun_dsl.checker.lazy import Lazy
from rulesrun_dsl.checker.quota import Quota
from rulesrun_dsl.checker.regions import Region
from rulesrun_dsl.checker.reporter import GiveUp, Reporter
from rulesrun_dsl.checker.scope import Context, Scope
from rulesrun_dsl.checker.statements.turn_order import gives_extra_turns
from rulesrun_dsl.checker.statements.windows import check_windows, noting_a_pass
from rulesrun_dsl.checker.symbols import Symbols
from rulesrun_dsl.checker.unused_terms import check_unused_terms
from rulesrun_dsl.diagnostics import Diagnostic, Label, RulesError, mistake, wrong_setting
from rulesrun_dsl.english import noun_for
from rulesrun_dsl.merging import variants
from rulesrun_dsl.merging.layers import Layer
from rulesrun_dsl.merging.variants import Rules
from rulesrun_dsl.model.domains import Domain, Shape
from rulesrun_dsl.model.pieces import PieceType
from rulesrun_dsl.model.program import Action, Program, Trigger
from rulesrun_dsl.model.statements import Block


def check(
    rules: Rules,
    game: Layer,
    players: int | None,
    settings: Mapping[str, object],
    problems: list[Diagnostic],
    unread: frozenset[str],
    edition: int,
) -> tuple[Program | None, Context]:
    """The program, unless there are mistakes, which are added to `problems`; and all that was learnt of its names."""
    allowed = _player_range(rules, game, players, problems)
    seats = Domain("Player", Shape.PLAYERS, tuple(f"p{seat + 1}" for seat in range(players or allowed[0])))
    reporter = Reporter(rules, problems, unread)
    quota = Quota(reporter)
    lazy = Lazy(reporter, quota)
    context = Context(
        rules,
        options.settings_from(settings),
        Symbols(seats, gives_extra_turns(rules)),
        reporter,
        quota,
        lazy,
        Dispatch(),
        edition,
    )
    try:
        with context.reporter.going_on():
            return _program(context, game, allowed), context
    except GiveUp:
        pass
    return None, context


def _player_range(rules: Rules, game: Layer, players: int | None, problems: list[Diagnostic]) -> range:
    node = rules.players
    if node is None:
        if not problems:
            problems.append(Diagnostic("this game does not say how many play", game.span, "add `players 2 to 4` below"))
        return range(2, 3)
    allowed = range(node.fewest.value, (node.most or node.fewest).value + 1)
    if not allowed or allowed[0] < 1 or allowed[-1] > limits.PLAYERS:
        title = f"a game has from 1 up to the limit of {limits.PLAYERS} players, the fewest written first"
        raise RulesError([*problems, Diagnostic(title, node.span)])
    if players is not None and (type(players) is not int or players not in allowed):
        span = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else str(allowed[0])
        raise wrong_setting(f"{game.title} is for {span} {noun_for(allowed[-1], 'player')}, not {players!r}")
    return allowed


def _program(context: Context, game: Layer, allowed: range) -> Program | None:
    rules = context.rules
    declare_all(context)
    for option in rules.options.values():
        with context.reporter.going_on():
            options.option(context, option.name)
    context.symbols.options = {
        name: context.symbols.options[name] for name in rules.options if name in context.symbols.options
    }
    _refuse_twins(context)
    if not context.reporter.has_failures:
        options.refuse_unused_settings(context, game.title)
    check_windows(context)
    setup, flow = _section(context, Region.SETUP, rules.setup), _section(context, Region.FLOW, rules.flow)
    actions = {}
    for name, action in rules.actions.items():
        with context.reporter.going_on():
            actions[name] = noting_a_pass(context, check_action(context, action))
    for change in rules.term_changes:
        with context.reporter.going_on():
            check_term_change(context, change)
    effects = tuple(check_effects(context))
    triggers = _triggers(context, actions)
    scoring, depth = check_scoring(context), _effect_depth(context)
    check_unused_terms(context)
    if context.reporter.has_failures:
        return None
    if not rules.flow:
        raise mistake("this game has no `flow:`", game.span, "say there who takes turns, and until when")
    if scoring.lines and variants.RESULT not in rules.scoring:
        raise mistake("the scoring does not say who wins", scoring.lines[-1].span, "add `highest wins` below")
    return Program(
        title=game.title,
        doc=game.doc,
        span=game.span,
        players=context.symbols.players,
        player_range=allowed,
        options=context.symbols.options,
        domains={
            name: each for name in rules.components if isinstance(each := context.symbols.types.get(name), Domain)
        },
        piece_types={name: each for name, each in context.symbols.types.items() if isinstance(each, PieceType)},
        boxes=context.symbols.boxes,
        stores=context.symbols.stores,
        own=context.symbols.own,
        awards=context.symbols.awards,
        scratch=tuple(context.symbols.scratch),
        setup=setup,
        flow=flow,
        phase_docs=context.symbols.phase_docs,
        actions=actions | context.symbols.asked,
        triggers=tuple(triggers),
        trigger_docs={name: node.doc for name, node in rules.triggers.items()},
        effects=effects,
        declared_effect_depth=depth,
        scoring=scoring,
    )


def _section(context: Context, region: Region, body: s.Body) -> Block:
    block = Scope(context, region).block(body)
    with context.reporter.going_on():
        refuse_guards(block, f"cannot be used in {region.value}")
    return block


def _effect_depth(context: Context) -> int | None:
    node = context.rules.components.get(variants.EFFECT_DEPTH)
    if not isinstance(node, s.EffectDepth):
        return None
    depth = Scope(context, Region.EFFECT_DEPTH).whole_number(node.depth)
    if not 1 <= depth <= limits.EFFECT_DEPTH:
        raise mistake(f"effects nest from 1 up to the limit of {limits.EFFECT_DEPTH} deep", node.depth.span)
    return depth


def _refuse_twins(context: Context) -> None:
    """Options, terms, types and the game's own zones and variables are all used by their bare names."""
    rules = context.rules
    bare = [node for node in rules.components.values() if not getattr(node, "owners", ())]
    seen: dict[str, s.Name] = {}
    for node in (*rules.options.values(), *bare, *rules.terms.values()):
        if isinstance(node, s.Declaration):
            name = node.name
            things = (
                []
                if isinstance(node, s.Zone | s.Step) or getattr(node, "parameters", None)
                else context.symbols.things.get(name.text, [])
            )
            taken = (
                [seen[name.text].span]
                if name.text in seen
                else [thing.span for thing in things if thing.category != "direction"]
            )
            if taken or name.text in ("me", context.symbols.players.name):
                others = [Label(span, "this has the name already") for span in taken[:1] if span.source.name]
                context.reporter.report(
                    mistake(f"two things are called `{name.text}`", name.span, "pick another name", others)
                )
            seen.setdefault(name.text, name)


def _triggers(context: Context, actions: dict[str, Action]) -> list[Trigger]:
    """One that comes after an option waits until an `ask` has been met that offers it, which may be in another."""
    asked, checked = context.symbols.asked, dict[str, list[Trigger]]()

    def is_waiting(node: s.Trigger) -> bool:
        names = [name.text for name in node.event.names] if isinstance(node.event, s.Around) else []
        return any(name in context.rules.asked and name not in asked for name in names)

    waiting = list(context.rules.triggers.values())
    while waiting:
        ready = [each for each in waiting if not is_waiting(each)] or waiting[:1]
        for node in ready:
            with context.reporter.going_on():
                checked[node.name.text] = check_trigger(context, node, ChainMap(actions, asked))

        done = {node.name.text for node in ready}
        waiting = [each for each in waiting if each.name.text not in done]
    return [trigger for name in context.rules.triggers for trigger in checked.get(name, ())]
