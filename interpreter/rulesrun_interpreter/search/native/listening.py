"""What is done with each event of a game between native bots: it is counted, and each observer remembers it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from rulesrun_dsl import limits
from rulesrun_dsl.model.statements import NAMING, Pick, Restate, Rotate, Show, Shuffle, Swap, changed_zones
from rulesrun_dsl.model.values import as_int
from rulesrun_interpreter.backend.wasm.generator.context import Listener
from rulesrun_interpreter.backend.wasm.library.primitives import NONE, Fault, Row, Struct, Words, constant, static
from rulesrun_interpreter.backend.wasm.library.rules import PLAYERS
from rulesrun_interpreter.backend.wasm.library.zones import pieces_in
from rulesrun_interpreter.backend.wasm.subset.names import Routine
from rulesrun_interpreter.ir.statements import Transfer
from rulesrun_interpreter.ir.topics import EffectRuns, TriggerRuns
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.knowledge.origins import ANYTHING, mask_of
from rulesrun_interpreter.knowledge.sight import PUBLIC
from rulesrun_interpreter.runtime import raw_events
from rulesrun_interpreter.search.native.carrying import TAKES, Load, Moving
from rulesrun_interpreter.search.native.counts import (
    count_deed,
    count_effect,
    count_gain,
    count_run,
    count_turn,
    effect_names,
    trigger_names,
)
from rulesrun_interpreter.search.native.heap import position_of
from rulesrun_interpreter.search.native.masks import mask_words
from rulesrun_interpreter.search.native.remembering import (
    Handling,
    remember_denial,
    remember_exchange,
    remember_move,
    remember_pointing,
    remember_restating,
    remember_showing,
    remember_shuffle,
)
from rulesrun_interpreter.search.native.watching import look_again, sweep, watch_as


class _Site(Struct):
    """The numbers of the trigger that it is part of, and of the trigger or effect that it begins; or -1.

    `detail` is a `Moving` or a `Handling`.
    """

    cause: int
    begins: int
    detail: int


class _Events(Struct):
    """Counted as `play.log_limits` counts them, so that Python is left to judge a game that may pass its limits."""

    in_decision: int
    in_game: int


EVENTS = static(_Events)
REMEMBERS = constant(lambda game: game.extra is not None and game.program.secrets.any)
_LOAD = static(Load)


def _described(
    triggers: Mapping[str, int], effects: Mapping[str, int], site: raw_events.Site[raw_events.Subject]
) -> Row:
    subject, layout = site.subject, site.layout
    detail: Row = ()
    if isinstance(subject, Transfer):
        family, among = subject.source.zone.family, subject.fixed_mask
        allowed = mask_of(family, family.faces(as_int(among.value))) if among else ANYTHING
        detail = (
            *(TAKES.index(subject.how), subject.how in NAMING, subject.told, *subject.veils),
            *(subject.shared, subject.bottom, mask_words(layout.program, allowed)),
        )
    elif isinstance(subject, Shuffle | Restate | Swap | Rotate | Show):
        pick = subject.pick if isinstance(subject, Restate | Show) else None
        zones = [layout.start[zone] for zone in dict.fromkeys(changed_zones(subject))]
        detail = (*subject.veils, pick is Pick.ALL, pick is Pick.POSITION, zones)
    begins = triggers[subject.name] if isinstance(subject, TriggerRuns) else -1
    return (
        triggers.get(site.cause or "", -1),
        effects[subject.face] if isinstance(subject, EffectRuns) else begins,
        detail,
    )


def reach_decision() -> None:
    if EVENTS.in_decision > limits.MANY_EVENTS:
        EVENTS.in_game += EVENTS.in_decision
    if EVENTS.in_decision > limits.EVENTS or EVENTS.in_game > limits.EVENTS_IN_A_GAME:
        raise Fault
    EVENTS.in_decision = 0
    if REMEMBERS:
        look_again()
        sweep()


def _heard(site: _Site, does_something: bool) -> None:
    EVENTS.in_decision += 1
    if does_something:
        count_deed(site.cause)


def _moved(site: _Site, source: int, target: int, pieces: Words, actor: int, left: int, positions: Words) -> None:
    _heard(site, len(pieces) > 0)
    count_gain(source, target, pieces)
    _LOAD.move = Moving(site.detail)
    _LOAD.source = source
    _LOAD.target = target
    _LOAD.pieces = pieces
    _LOAD.actor = actor
    _LOAD.left = left
    _LOAD.positions = positions
    if REMEMBERS:
        sweep()
    for observer in range(PUBLIC, PLAYERS):
        if REMEMBERS and watch_as(observer):
            remember_move(_LOAD)


def _shuffled(site: _Site, slot: int, actor: int) -> None:
    _heard(site, True)
    for observer in range(PUBLIC, PLAYERS):
        if REMEMBERS and watch_as(observer):
            remember_shuffle(Handling(site.detail), slot, actor)


def _restated(site: _Site, slot: int, pieces: Words, positions: Words, actor: int) -> None:
    _heard(site, True)
    for observer in range(PUBLIC, PLAYERS):
        if REMEMBERS and watch_as(observer):
            remember_restating(Handling(site.detail), slot, positions, actor)


def _exchanged(site: _Site, sources: Words, targets: Words, actor: int) -> None:
    _heard(site, True)
    for at, target in enumerate(targets):
        count_gain(sources[at], target, pieces_in(target))
    for observer in range(PUBLIC, PLAYERS):
        if REMEMBERS and watch_as(observer):
            remember_exchange(Handling(site.detail), sources, targets, actor)


def _revealed(site: _Site, slot: int, pieces: Words, positions: Words, viewers: Words, actor: int) -> None:
    _heard(site, True)
    for observer in range(PUBLIC, PLAYERS):
        if REMEMBERS and watch_as(observer) and (int(viewers) == NONE or position_of(viewers, observer) >= 0):
            remember_showing(Handling(site.detail), slot, pieces, positions)


def _pointed(site: _Site, slot: int, matching: Words, positions: Words) -> None:
    _heard(site, True)
    for observer in range(PUBLIC, PLAYERS):
        if REMEMBERS and watch_as(observer):
            remember_pointing(slot, matching, positions)


def _denied(site: _Site, slot: int, matching: Words) -> None:
    _heard(site, True)
    for observer in range(PUBLIC, PLAYERS):
        if REMEMBERS and watch_as(observer):
            remember_denial(slot, matching)


def _told(site: _Site, value: int) -> None:
    _heard(site, True)


def _assigned(site: _Site, owner: int, value: int) -> None:
    _heard(site, True)


def _scored(site: _Site, seat: int, points: int) -> None:
    _heard(site, points != 0)


def _played(site: _Site, seat: int, move: int) -> None:
    _heard(site, False)


def _turn_began(site: _Site, seat: int) -> None:
    _heard(site, False)
    count_turn(seat)


def _effect_ran(site: _Site, seat: int) -> None:
    _heard(site, False)
    count_effect(site.begins, seat)


def _passed(site: _Site) -> None:
    _heard(site, False)
    if site.begins >= 0:
        count_run(site.begins)


_HOOKS: dict[type, Routine] = {
    raw_events.Moved: _moved,
    raw_events.Shuffled: _shuffled,
    raw_events.Restated: _restated,
    raw_events.Exchanged: _exchanged,
    raw_events.Revealed: _revealed,
    raw_events.Pointed: _pointed,
    raw_events.Denied: _denied,
    raw_events.Drawn: _told,
    raw_events.Announced: _told,
    raw_events.Assigned: _assigned,
    raw_events.Scored: _scored,
    raw_events.Played: _played,
    raw_events.TurnBegan: _turn_began,
    raw_events.EffectRan: _effect_ran,
    raw_events.Passed: _passed,
}


def listener_for(unit: Unit) -> Listener:
    triggers = {name: at for at, name in enumerate(trigger_names(unit))}
    effects = {name: at for at, name in enumerate(effect_names(unit))}
    return Listener(_HOOKS, partial(_described, triggers, effects))
