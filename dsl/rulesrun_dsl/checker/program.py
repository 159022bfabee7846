"""Check a whole game, section by section."""

from __future__ import annotations

from collections.abc import Mapping

from rulesrun_dsl import limits
from rulesrun_dsl import syntax as s
from rulesrun_dsl.checker.context import GiveUp, World
from rulesrun_dsl.checker.declarations import options
from rulesrun_dsl.checker.declarations import types as components
from rulesrun_dsl.checker.declarations.actions import check_action, check_effects, check_trigger, refuse_guards
from rulesrun_dsl.checker.declarations.scoring import check_scoring
from rulesrun_dsl.checker.expressions import fields, operators
from rulesrun_dsl.checker.scope import Scope
from rulesrun_dsl.checker.statements import control, handling, moves
from rulesrun_dsl.checker.unused_terms import check_unused_terms
from rulesrun_dsl.diagnostics import Diagnostic, Label, RulesError, mistake, wrong_setting
from rulesrun_dsl.merging import variants
from rulesrun_dsl.merging.layers import Layer
from rulesrun_dsl.merging.variants import Rules
from rulesrun_dsl.model import calls
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.pieces import Domain, PieceType
from rulesrun_dsl.model.program import Program
from rulesrun_dsl.model.statements import Block

# Importing these registers how each kind of statement and expression is checked.
__all__ = ["check", "control", "fields", "handling", "moves", "operators"]


def check(
    rules: Rules,
    game: Layer,
    players: int | None,
    settings: Mapping[str, object],
    problems: list[Diagnostic],
    unread: frozenset[str],
) -> tuple[Program | None, World]:
    """The program, unless there are mistakes, which are added to `problems`; and all that was learnt of its names."""
    allowed = _player_range(rules, game, players, problems)
    seats = Domain("Player", "players", tuple(f"p{seat + 1}" for seat in range(players or allowed[0])))
    world = World(rules, seats, problems, unread, options.settings_from(settings))
    try:
        with world.going_on():
            return _program(world, game, allowed), world
    except GiveUp:
        pass
    return None, world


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
        raise wrong_setting(f"{game.title} is for {span} player{'s' * (allowed[-1] > 1)}, not {players!r}")
    return allowed


def _program(world: World, game: Layer, allowed: range) -> Program | None:
    rules = world.rules
    components.declare_all(world)
    for option in rules.options.values():
        with world.going_on():
            options.option(world, option.name)
    world.options = {name: world.options[name] for name in rules.options if name in world.options}
    _refuse_twins(world)
    if not world.has_failures:
        options.refuse_unused_settings(world, game.title)
    setup, flow = _section(world, "the setup", rules.setup), _section(world, "the flow", rules.flow)
    actions, triggers = {}, []
    for name, action in rules.actions.items():
        with world.going_on():
            actions[name] = check_action(world, action)
    for trigger in rules.triggers.values():
        with world.going_on():
            triggers += check_trigger(world, trigger, actions)
    effects, scoring, depth = tuple(check_effects(world)), check_scoring(world), _effect_depth(world)
    check_unused_terms(world)
    if world.has_failures:
        return None
    if not rules.flow:
        raise mistake("this game has no `flow:`", game.span, "say there who takes turns, and until when")
    if scoring.lines and variants.RESULT not in rules.scoring:
        raise mistake("the scoring does not say who wins", scoring.lines[-1].span, "add `highest wins` below")
    program = Program(
        title=game.title,
        doc=game.doc,
        span=game.span,
        players=world.players,
        player_range=allowed,
        options=world.options,
        domains={name: each for name in rules.components if isinstance(each := world.types.get(name), Domain)},
        piece_types={name: each for name, each in world.types.items() if isinstance(each, PieceType)},
        boxes=world.boxes,
        stores=world.stores,
        own=world.own,
        awards=world.awards,
        setup=setup,
        flow=flow,
        phase_docs=world.phase_docs,
        actions=actions,
        triggers=tuple(triggers),
        trigger_docs={name: node.doc for name, node in rules.triggers.items()},
        effects=effects,
        effect_depth=depth or 1,
        scoring=scoring,
    )
    calls.refuse_cycles(program, depth is not None)
    return program


def _section(world: World, part: str, body: s.Body) -> Block:
    block = Scope(world, part).block(body)
    with world.going_on():
        refuse_guards(block, f"cannot be used in {part}")
    return block


def _effect_depth(world: World) -> int | None:
    node = world.rules.components.get(variants.EFFECT_DEPTH)
    if not isinstance(node, s.EffectDepth):
        return None
    depth: int = Scope(world, "the depth of effects").constant(node.depth, t.NUMBER).data
    if not 1 <= depth <= limits.EFFECT_DEPTH:
        raise mistake(f"effects nest from 1 up to the limit of {limits.EFFECT_DEPTH} deep", node.depth.span)
    return depth


def _refuse_twins(world: World) -> None:
    """Options, terms, types and the game's own zones and variables are all used by their bare names."""
    rules = world.rules
    bare = [node for node in rules.components.values() if not getattr(node, "owners", ())]
    seen: dict[str, s.Name] = {}
    for node in (*rules.options.values(), *bare, *rules.terms.values()):
        if isinstance(node, s.Declaration):
            name = node.name
            things = (
                []
                if isinstance(node, s.Zone | s.Step) or getattr(node, "parameters", None)
                else world.things.get(name.text, [])
            )
            taken = (
                [seen[name.text].span]
                if name.text in seen
                else [thing.span for thing in things if thing.category != "direction"]
            )
            if taken or name.text in ("me", world.players.name):
                others = [Label(span, "this has the name already") for span in taken[:1] if span.source.name]
                world.report(mistake(f"two things are called `{name.text}`", name.span, "pick another name", others))
            seen.setdefault(name.text, name)
