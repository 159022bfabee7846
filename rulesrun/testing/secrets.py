"""Secrets and samples. A sample is the second of two states that differ only in what one seat cannot see."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from attrs import evolve

from rulesrun.testing.escapes import is_in_sight, may_glimpse, where_logs_part, where_memories_part
from rulesrun.testing.pieces import check_conservation
from rulesrun.testing.random_games import Probe, expect_same, failure, knowledge
from rulesrun.testing.secret_arguments import check_secret_arguments
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.source import NOWHERE, Span
from rulesrun_interpreter.knowledge.events import Event
from rulesrun_interpreter.knowledge.log import sentence
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.text.moves import Move
from rulesrun_interpreter.text.words import PLAIN

# In a game whose length varies widely, one long playout proves nothing.
_PLAYOUT_TRIES = 3
_SAMPLES_TRACED = 4


def check_secrets(probe: Probe) -> None:
    state = probe.state
    for seat in probe.seats():
        try:
            twin = state.sample(seat, probe.seed())
        except RulesError:
            continue  # The check of samples reports this.
        title = f"{PLAIN.player(seat)} can tell apart two positions that differ only in what they cannot see"
        # A sample is handed the seat's own moves; here they must be found again, from the other pieces.
        twin.arrive(twin.slots)
        tried, seed = probe.illegal_moves(), probe.seed()
        shown, other = (_all_shown(each, seat, tried, seed) for each in (state, twin))
        if shown != other:
            expect_same(title, shown, other, span=_line_that_tells(state, twin, seat, tried))
        if probe.later:
            _check_next_move(probe, twin, seat)
    check_secret_arguments(probe)


def _all_shown(state: State, seat: int, tried: list[Move], seed: int) -> dict[str, Any]:
    """A hint comes from samples, so the same samples mean the same hint."""
    shown = knowledge(state, seat) | {"samples": state.sample(seat, seed).snapshot()}
    if not state.over:
        shown["scoring lines"] = state.breakdown(seat)
    if state.to_move == seat:
        shown["legal moves"] = [str(move) for move in state.moves()]
        shown["refusals"] = {str(move): state.why_not(move) for move in tried}
    return shown


def _line_that_tells(state: State, twin: State, seat: int, tried: list[Move]) -> Span:
    """The scoring line or the action, if any, that shows the seat something else in each of the two."""
    program, lines, others = state.game.program, state.breakdown(seat), twin.breakdown(seat)
    spans = [line.span for line in program.scoring.lines if lines[line.name] != others[line.name]]
    if state.to_move == seat:
        moves = [*state.moves(), *twin.moves(), *tried]
        spans += [program.actions[move.action].span for move in moves if state.why_not(move) != twin.why_not(move)]
    return spans[0] if spans else NOWHERE


def _check_next_move(probe: Probe, twin: State, seat: int) -> None:
    """Play moves that look the same to the seat: only what the rules reveal may then tell the two apart."""
    state, move = probe.state.copy(), probe.later[0]
    alike = [each for each in twin.moves() if _as_seen(state, each, seat) == _as_seen(state, move, seat)]
    if not alike:
        return
    state.apply(move)
    try:
        twin.apply(probe.random.choice(alike))
    except RulesError:
        return
    if _course(state) != _course(twin):
        return  # The rules branched on a secret, or on chance, and the table sees what follows.
    who = PLAIN.player(seat)
    for told, other in zip(state.events(seat, 1), twin.events(seat, 1), strict=False):
        if told != other:
            if _gives_away(state, seat, told, other):
                span = where_logs_part(state, twin, seat)
                raise failure(
                    f"the log tells {who} what they cannot see", f'"{sentence(told)}"', moves=[move], span=span
                )
            return
    if state.view(seat) == twin.view(seat) and state.memory(seat) != twin.memory(seat) and not may_glimpse(state):
        title = f"{who} remembers something that they were never shown"
        expect_same(title, state.memory(seat), twin.memory(seat), [move], where_memories_part(state, twin, seat))


def _as_seen(state: State, move: Move, seat: int) -> object:
    if state.to_move == seat:
        return move
    if state.is_simultaneous:
        return None
    return move.action, {name: value for name, value in move.arguments.items() if name not in move.secret_arguments}


def _course(state: State) -> list[object]:
    return [(event.kind, event.span, event.source, event.target) for event in state.events(None, 1)]


def _gives_away(state: State, seat: int, told: Event, other: Event) -> bool:
    if told.kind in ("played", "chose"):
        return True
    if told.kind == "shown" and (told.viewers is None or seat in told.viewers):
        return False
    unseen = not any(is_in_sight(state, seat, zone) for zone in (told.source, told.target))
    only_pieces_differ = evolve(told, pieces=other.pieces) == other
    return told.kind in ("moved", "shown", "rolled", "turned") and unseen and only_pieces_differ


def check_samples(probe: Probe) -> None:
    state = probe.state
    for seat in probe.seats():
        who, sample = PLAIN.player(seat), state.sample(seat, probe.seed())
        expect_same(f"a sample for {who} does not keep what they know", knowledge(state, seat), knowledge(sample, seat))
        check_conservation(sample)
        for what, each in (("the game", state), ("a sample", sample)):
            if wrong := next(_misremembered(state.memory(seat), each.snapshot(), ""), None):
                raise failure(f"{what} does not have in `{wrong}` what {who} remembers to be there")
        check_origins(probe, seat)
        try:
            ends = any(sample.playout(probe.seed(), probe.max_moves).over for _ in range(_PLAYOUT_TRIES))
        except RulesError as error:
            note = f"Met in playing on from a sample for {who}: a deal of what they cannot see, such as bots search."
            raise RulesError([evolve(each, notes=(note,)) for each in error.diagnostics]) from None
        if not ends:
            raise failure(f"a sample for {who} does not end within {probe.max_moves:,} more random moves")


def check_origins(probe: Probe, seat: int) -> None:
    """No sample has a piece where it cannot have got to."""
    state, who = probe.state, PLAIN.player(seat)
    if not state.game.program.secrets.hidden_zones:
        return
    origins = probe.origins(seat)
    for _ in range(_SAMPLES_TRACED):
        for zone, piece in origins.impossible(state.sample(seat, probe.seed())):
            title = f"a sample for {who} has a piece in `{zone}` that cannot have got there"
            raise failure(title, f"By the moves that {who} saw, it holds one `{piece}` too many.")


def _misremembered(memory: Any, held: Any, where: str) -> Iterator[str]:
    if memory is None:
        return
    if isinstance(held, dict):
        for name, inner in memory.items():
            yield from _misremembered(inner, held[name], f"{where} {name}".strip())
        return
    places = zip(memory["positions"], held, strict=False)
    if not Counter(memory["known"]) <= Counter(held) or any(may and piece not in may for may, piece in places):
        yield where
