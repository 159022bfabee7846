"""What the lab counts of one game, as it is played: a row of words, which `Columns` says how to read."""

from __future__ import annotations

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rulesrun_dsl.model.program import Order
from rulesrun_dsl.model.statements import walk
from rulesrun_interpreter.backend.wasm.library.primitives import (
    Fault,
    Struct,
    Words,
    buffer,
    clear,
    constant,
    lowest_bit,
    static,
    table,
)
from rulesrun_interpreter.backend.wasm.library.rules import PLAYERS, action_of
from rulesrun_interpreter.backend.wasm.library.scoring import (
    line,
    measure,
    scores,
    sides,
    tie_broken,
    totals,
    winners,
    winning_sides,
)
from rulesrun_interpreter.ir.statements import Note
from rulesrun_interpreter.ir.topics import EffectRuns, Topic, TriggerRuns
from rulesrun_interpreter.ir.unit import Unit
from rulesrun_interpreter.play.digest import COURSE_PARTS, face_names, holdable_faces, holders
from rulesrun_interpreter.play.uses import Uses
from rulesrun_interpreter.search.native.heap import are_equal, copy_into
from rulesrun_interpreter.search.native.uses import name_count, uses_of
from rulesrun_interpreter.search.native.zones import families_of, zone_at

IS_FINISHED, DECISIONS, CHOICES, LEAD_CHANGES, WINNERS, SHARING, TIE_BROKEN, _SINGLE_WORDS = range(8)


class Columns(NamedTuple):
    """Where each list starts in a row, after the single words. `gained` and `sides` are of masks of seats.

    `uses` has three lists by seat for each name: offered, forced and taken.
    """

    offered: int
    taken: int
    ran: int
    fired: int
    gained: int
    turns: int
    effects: int
    uses: int
    course: int
    scores: int
    sides: int
    lines: int
    measures: int
    end: int


def _topics(unit: Unit) -> list[Topic]:
    return [each.topic for segment in unit.segments for each in walk(segment.body) if isinstance(each, Note)]


def trigger_names(unit: Unit) -> list[str]:
    return list(dict.fromkeys(each.name for each in _topics(unit) if isinstance(each, TriggerRuns)))


def effect_names(unit: Unit) -> list[str]:
    return list(dict.fromkeys(each.face for each in _topics(unit) if isinstance(each, EffectRuns)))


@lru_cache(maxsize=1)
def columns_of(unit: Unit) -> Columns:
    program, triggers = unit.program, len(trigger_names(unit))
    players, actions, scoring = len(program.players.names), len(program.actions), program.scoring
    sizes = [actions, actions * players, triggers, triggers, len(holdable_faces(program)), players]
    sizes += [len(effect_names(unit)) * players, 3 * len(Uses(program).names) * players, (COURSE_PARTS - 1) * players]
    sizes += [players, players, len(scoring.lines) * players, len(scoring.measures) * players]
    return Columns(*accumulate(sizes, initial=_SINGLE_WORDS))


def _face_numbers(unit: Unit) -> list[list[int]]:
    numbers = {name: at for at, name in enumerate(holdable_faces(unit.program))}
    return [[numbers.get(name, 0) for name in face_names(family)] for family in families_of(unit.program)]


ROW_WORDS = constant(lambda game: columns_of(game.unit).end)
_OFFERED = constant(lambda game: columns_of(game.unit).offered)
_TAKEN = constant(lambda game: columns_of(game.unit).taken)
_RAN = constant(lambda game: columns_of(game.unit).ran)
_FIRED = constant(lambda game: columns_of(game.unit).fired)
_GAINED = constant(lambda game: columns_of(game.unit).gained)
_TURNS = constant(lambda game: columns_of(game.unit).turns)
_EFFECTS = constant(lambda game: columns_of(game.unit).effects)
_USES = constant(lambda game: columns_of(game.unit).uses)
_COURSE = constant(lambda game: columns_of(game.unit).course)
_SCORES = constant(lambda game: columns_of(game.unit).scores)
_SIDES = constant(lambda game: columns_of(game.unit).sides)
_LINES = constant(lambda game: columns_of(game.unit).lines)
_MEASURES = constant(lambda game: columns_of(game.unit).measures)
_SIGN = constant(lambda game: -1 if game.program.scoring.order is Order.LOWEST else 1)
_FACES = table(lambda game: _face_numbers(game.unit))
_HOLDERS = table(lambda game: [-1 if seat is None else seat for seat in holders(game.layout)])
_IS_IDLE = buffer(lambda game: len(trigger_names(game.unit)))
_TOTALS = buffer(lambda game: len(game.program.players.names))
# Each time that the scores changed: the number of decisions so far, and then the scores.
_CHANGES = buffer(lambda _: 1 << 18)
_ROUNDS = buffer(lambda _: 1 << 17)
_MOVES_THAT_USE = buffer(name_count)
_NAMES_OFFERED = buffer(name_count)


class _Counts(Struct):
    """`leaders` is the mask of the last side to be alone in front. The last change of scores is at `changed`."""

    row: Words
    leaders: int
    changed: int
    opener: int
    rounds: int


COUNTS = static(_Counts)


def start_counting(row: Words) -> None:
    clear(row)
    clear(_IS_IDLE)
    COUNTS.row = row
    COUNTS.leaders = 0
    COUNTS.changed = 0
    COUNTS.rounds = 0
    clear(_CHANGES[: 1 + PLAYERS])


def count_decision(seat: int, moves: Words, chosen: int) -> None:
    row = COUNTS.row
    row[DECISIONS] += 1
    row[CHOICES] += len(moves)
    row[_TAKEN + action_of(chosen) * PLAYERS + seat] += 1
    # The moves of an action lie together.
    last = -1
    for move in moves:
        row[_OFFERED + action_of(move)] += int(action_of(move) != last)
        last = action_of(move)
    _count_uses(seat, moves, chosen)


def _count_uses(seat: int, moves: Words, chosen: int) -> None:
    uses = COUNTS.row[_USES + seat :]
    count = 0
    for move in moves:
        for name in uses_of(move):
            if _MOVES_THAT_USE[name] == 0:
                _NAMES_OFFERED[count] = name
                count += 1
            _MOVES_THAT_USE[name] += 1
    for name in _NAMES_OFFERED[:count]:
        uses[3 * name * PLAYERS] += 1
        uses[(3 * name + 1) * PLAYERS] += int(_MOVES_THAT_USE[name] == len(moves))
        _MOVES_THAT_USE[name] = 0
    for name in uses_of(chosen):
        uses[(3 * name + 2) * PLAYERS] += 1


def count_turn(seat: int) -> None:
    COUNTS.row[_TURNS + seat] += 1
    if COUNTS.rounds == 0 or seat == COUNTS.opener:
        if COUNTS.rounds == len(_ROUNDS):
            raise Fault
        COUNTS.opener = seat
        _ROUNDS[COUNTS.rounds] = COUNTS.row[DECISIONS]
        COUNTS.rounds += 1


def count_effect(effect: int, seat: int) -> None:
    COUNTS.row[_EFFECTS + effect * PLAYERS + seat] += 1


def count_run(trigger: int) -> None:
    COUNTS.row[_RAN + trigger] += 1
    _IS_IDLE[trigger] = 1


def count_deed(trigger: int) -> None:
    """Something was done, as part of this trigger if it is not below 0."""
    if trigger >= 0:
        COUNTS.row[_FIRED + trigger] += _IS_IDLE[trigger]
        _IS_IDLE[trigger] = 0


def count_gain(source: int, target: int, pieces: Words) -> None:
    seat = _HOLDERS[target]
    if seat >= 0 and seat != _HOLDERS[source]:
        faces = Words(_FACES[zone_at(target).family])
        for piece in pieces:
            COUNTS.row[_GAINED + faces[piece]] |= 1 << seat


def count_lead() -> None:
    """The lead changes hands when one side is alone in front, and the last to be so was another."""
    masks = COUNTS.row[_SIDES:_LINES]
    try:
        totals(_TOTALS)
    except Fault:
        # A scoring line need only make sense at the end.
        return
    if are_equal(_TOTALS, _scores_at(COUNTS.changed)):
        return
    sides(masks)
    COUNTS.changed += 1 + PLAYERS
    if COUNTS.changed + PLAYERS >= len(_CHANGES):
        raise Fault
    _CHANGES[COUNTS.changed] = COUNTS.row[DECISIONS]
    copy_into(_scores_at(COUNTS.changed), 0, _TOTALS)
    leaders = 0
    best = 0
    for seat in range(PLAYERS):
        if lowest_bit(masks[seat]) == seat:
            total = 0
            for each in range(PLAYERS):
                total += _SIGN * _TOTALS[each] * (masks[seat] >> each & 1)
            if seat == 0 or total >= best:
                leaders = masks[seat] if seat == 0 or total > best else 0
                best = total
    if leaders != 0:
        COUNTS.row[LEAD_CHANGES] += int(COUNTS.leaders != 0 and COUNTS.leaders & leaders == 0)
        COUNTS.leaders = leaders


def _scores_at(change: int) -> Words:
    return _CHANGES[change + 1 : change + 1 + PLAYERS]


def _course_point(part: int) -> int:
    """As `digest.course_points`."""
    decisions = COUNTS.row[DECISIONS]
    point = decisions * part // COURSE_PARTS
    latest = point
    for start in _ROUNDS[: COUNTS.rounds]:
        if 0 <= point - start <= decisions // COURSE_PARTS:
            latest = start
    return latest


def count_result() -> None:
    row = COUNTS.row
    for part in range(1, COURSE_PARTS):
        point, change = _course_point(part), COUNTS.changed
        while _CHANGES[change] > point:
            change -= 1 + PLAYERS
        copy_into(row, _COURSE + (part - 1) * PLAYERS, _scores_at(change))
    scores(row[_SCORES:_SIDES])
    sides(row[_SIDES:_LINES])
    row[WINNERS] = winners()
    row[SHARING] = winning_sides()
    row[TIE_BROKEN] = int(tie_broken())
    for at in range(_MEASURES - _LINES):
        row[_LINES + at] = line(at // PLAYERS, at % PLAYERS)
    for at in range(ROW_WORDS - _MEASURES):
        row[_MEASURES + at] = measure(at // PLAYERS, at % PLAYERS)
    row[IS_FINISHED] = 1
