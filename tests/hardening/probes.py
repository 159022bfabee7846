"""Library functions that let a test step the native engine, and that write down what its narrating build tells."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.generator.context import Listener
from rulesrun_interpreter.backend.wasm.library import rules
from rulesrun_interpreter.backend.wasm.library.arena import ARENA
from rulesrun_interpreter.backend.wasm.library.primitives import NONE, Struct, Words, buffer, static
from rulesrun_interpreter.backend.wasm.library.tidying import compact
from rulesrun_interpreter.runtime import raw_events

_TOLD = buffer(lambda _: 1 << 20)


class _Heard(Struct):
    count: int


_HEARD = static(_Heard)


def start(seed: int) -> Words:
    _HEARD.count = 0
    rules.start_narrated(seed)
    return _TOLD[: _HEARD.count]


def moves() -> Words:
    return rules.legal_moves()


def play(move: int) -> Words:
    _HEARD.count = 0
    rules.apply_narrated(move)
    compact(ARENA.start)
    return _TOLD[: _HEARD.count]


def _note(word: int) -> None:
    if len(_TOLD) > _HEARD.count:
        _TOLD[_HEARD.count] = word
        _HEARD.count += 1


def _note_all(site: int, first: int, second: int, ones: Words, others: Words) -> None:
    _note(Words(site)[0])
    _note(first)
    _note(second)
    for each in ones:
        _note(each)
    for each in others:
        _note(each)


def _moved(site: int, source: int, target: int, pieces: Words, actor: int, left: int, positions: Words) -> None:
    _note_all(site, source, target, pieces, positions)
    _note(actor)
    _note(left)


def _two(site: int, first: int, second: int) -> None:
    _note_all(site, first, second, Words(0), Words(0))


def _restated(site: int, slot: int, pieces: Words, positions: Words, actor: int) -> None:
    _note_all(site, slot, actor, pieces, positions)


def _exchanged(site: int, sources: Words, targets: Words, actor: int) -> None:
    _note_all(site, actor, 0, sources, targets)


def _revealed(site: int, slot: int, pieces: Words, positions: Words, viewers: Words, actor: int) -> None:
    _note_all(site, slot, actor, pieces, positions)
    _note(NONE if int(viewers) == NONE else len(viewers))


def _pointed(site: int, slot: int, matching: Words, positions: Words) -> None:
    _note_all(site, slot, 0, matching, positions)


def _denied(site: int, slot: int, matching: Words) -> None:
    _note_all(site, slot, 0, matching, Words(0))


def _first(site: int, first: int, second: int) -> None:
    _two(site, first, 0)


def _one(site: int, value: int) -> None:
    _two(site, 0, 0)


def _none(site: int) -> None:
    _two(site, 0, 0)


LISTENER = Listener(
    {
        raw_events.Moved: _moved,
        raw_events.Shuffled: _two,
        raw_events.Restated: _restated,
        raw_events.Exchanged: _exchanged,
        raw_events.Revealed: _revealed,
        raw_events.Pointed: _pointed,
        raw_events.Denied: _denied,
        raw_events.Scored: _two,
        raw_events.Assigned: _first,
        raw_events.Played: _first,
        raw_events.EffectRan: _one,
        raw_events.Drawn: _one,
        raw_events.Announced: _one,
        raw_events.TurnBegan: _one,
        raw_events.Passed: _none,
    },
    lambda site: [site.span.start],
)


def as_noted(event):
    """What the functions above write down for one of Python's raw events."""
    return [NONE if each is None else each for each in (event[0].span.start, *_parts(raw_events.decode(event)))]


def _parts(event):
    match event:
        case raw_events.Moved(site, source, target, _, actor, left, _, positions):
            zone = site.subject.source.zone
            rest = [0] * bool(left) if zone.is_bag else zone.pieces(left)
            return source, target, *event.pieces(), *(positions or ()), actor, rest[0] if rest else -1
        case raw_events.Shuffled(_, slot, _, actor):
            return slot, actor
        case raw_events.Restated(_, slot, pieces, positions, _, actor):
            return slot, actor, *pieces, *positions
        case raw_events.Exchanged(_, ways, actor):
            return actor, 0, *(way[0] for way in ways), *(way[1] for way in ways)
        case raw_events.Revealed(_, slot, pieces, positions, viewers, actor):
            return slot, actor, *pieces, *positions, None if viewers is None else len(viewers)
        case raw_events.Pointed(_, slot, matching, positions):
            return slot, 0, *matching, *positions
        case raw_events.Denied(_, slot, matching):
            return slot, 0, *matching
        case raw_events.Scored(_, seat, points):
            return seat, points
        case raw_events.Assigned(_, first, _) | raw_events.Played(_, first, _):
            return first, 0
    return 0, 0
