"""Whole games between `random` and `mcts`, move for move as `decide` would have them played."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.arena import copied, mark
from rulesrun_interpreter.backend.wasm.library.primitives import Facts, Fault, Struct, Words, buffer, constant, static
from rulesrun_interpreter.backend.wasm.library.rules import (
    PLAYERS,
    apply_narrated,
    is_over,
    legal_moves,
    start_narrated,
    to_move,
)
from rulesrun_interpreter.backend.wasm.library.tidying import reset, tidy
from rulesrun_interpreter.search.native.counts import (
    COUNTS,
    DECISIONS,
    ROW_WORDS,
    columns_of,
    count_decision,
    count_lead,
    count_result,
    start_counting,
)
from rulesrun_interpreter.search.native.entropy import random_below, random_word, seed_for_decision
from rulesrun_interpreter.search.native.halving import SEARCH, begin, think
from rulesrun_interpreter.search.native.heap import position_of
from rulesrun_interpreter.search.native.listening import EVENTS, REMEMBERS, reach_decision
from rulesrun_interpreter.search.native.samples import HAS_SECRETS, stop_sampling
from rulesrun_interpreter.search.native.stepping import STEPS
from rulesrun_interpreter.search.native.uses import NAMES, name_count, narrowed
from rulesrun_interpreter.search.native.watching import all_known_to, start_watching

MOST_GAMES, MOST_POSITIONS = 64, 1 << 17
GOING_ON, ALL_PLAYED, LEFT_UNFINISHED = range(3)
_STARTING, _PLAYING, _THINKING = range(3)
# A move of the game itself costs about as much as so many in a simulation.
_WORK_OF_A_MOVE = 20


def _players(game: Facts) -> int:
    return len(game.program.players.names)


# For each bot: its simulations, which are 0 for `random`; whether it leans; and if so, its leaning.
BOTS = buffer(lambda game: _players(game) * (2 + name_count(game)))
# For each game: its seed, and the number of each seat's bot.
ORDERS = buffer(lambda game: MOST_GAMES * (1 + _players(game)))
ROWS = buffer(lambda game: MOST_GAMES * columns_of(game.unit).end)
# The position among the legal moves of each that has been made in this game, as far as there is room.
POSITIONS = buffer(lambda _: MOST_POSITIONS)
# The search and the memories are most of the code, and so are left out if no bot needs them.
SEARCHES = constant(lambda game: game.extra is not None)


class _Batch(Struct):
    played: int
    games: int
    max_moves: int
    counts_leads: bool
    stage: int
    order: Words
    mark: int
    legal: Words


BATCH = static(_Batch)


def play_batch(games: int, max_moves: int, counts_leads: bool, work: int) -> int:
    BATCH.games = games
    BATCH.max_moves = max_moves
    BATCH.counts_leads = counts_leads
    BATCH.played = 0
    BATCH.stage = _STARTING
    return play_on(work)


def play_on(work: int) -> int:
    """Go on for about so many decisions. It stops after a game that fails or does not end, so that it can be read."""
    last = STEPS.work + work
    try:
        while BATCH.played < BATCH.games and STEPS.work < last:
            _step(last - STEPS.work)
    except Fault:
        _next_game()
        return LEFT_UNFINISHED
    return ALL_PLAYED if BATCH.played == BATCH.games else GOING_ON


def _next_game() -> None:
    BATCH.played += 1
    BATCH.stage = _STARTING


def _step(work: int) -> None:
    if BATCH.stage == _STARTING:
        _start()
    elif SEARCHES and BATCH.stage == _THINKING:
        if think(work):
            stop_sampling()
            _make(SEARCH.moves[SEARCH.best])
    elif is_over():
        count_result()
        _next_game()
    elif COUNTS.row[DECISIONS] >= BATCH.max_moves:
        raise Fault
    else:
        _decide()


def _bot_of(seat: int) -> Words:
    return BOTS[BATCH.order[1 + seat] * (2 + NAMES) :][: 2 + NAMES]


def _start() -> None:
    BATCH.order = ORDERS[BATCH.played * (1 + PLAYERS) :][: 1 + PLAYERS]
    BATCH.stage = _PLAYING
    STEPS.work += _WORK_OF_A_MOVE
    EVENTS.in_decision = 0
    EVENTS.in_game = 0
    start_counting(ROWS[BATCH.played * ROW_WORDS :][:ROW_WORDS])
    reset()
    BATCH.mark = mark()
    if REMEMBERS:
        searchers = 0
        for seat in range(PLAYERS):
            searchers |= int(_bot_of(seat)[0] > 0) << seat
        start_watching(searchers)
    start_narrated(BATCH.order[0])
    reach_decision()


def _decide() -> None:
    BATCH.legal = copied(legal_moves())
    if len(BATCH.legal) == 0:
        raise Fault
    seat = to_move()
    bot = _bot_of(seat)
    leaning = bot[2:] if bot[1] != 0 else Words(0)
    moves = narrowed(BATCH.legal, leaning)
    if len(moves) == 1:
        _make(moves[0])
        return
    seed_for_decision(BATCH.order[0], seat, COUNTS.row[DECISIONS])
    if SEARCHES and bot[0] > 0:
        BATCH.stage = _THINKING
        begin(random_word(), bot[0], moves, leaning, all_known_to(seat) if HAS_SECRETS else Words(0))
    else:
        _make(moves[random_below(len(moves))])


def _make(move: int) -> None:
    BATCH.stage = _PLAYING
    STEPS.work += _WORK_OF_A_MOVE
    if COUNTS.row[DECISIONS] < len(POSITIONS):
        POSITIONS[COUNTS.row[DECISIONS]] = position_of(BATCH.legal, move)
    count_decision(to_move(), BATCH.legal, move)
    apply_narrated(move)
    reach_decision()
    if BATCH.counts_leads:
        count_lead()
    tidy(BATCH.mark)
