"""The search for one move: a look at each, and then sequential halving among the likeliest.

It goes a step at a time, a step being one move of the field on the present sample, so that Python can stop it.
"""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.arena import allocate, copied, mark, release
from rulesrun_interpreter.backend.wasm.library.primitives import Fault, Struct, Words, leading_zeros, static
from rulesrun_interpreter.backend.wasm.library.rules import STATE_WORDS, is_over, legal_moves, restore, save, to_move
from rulesrun_interpreter.search.native.draws import DRAWS, draw, shuffle
from rulesrun_interpreter.search.native.endgames import best_ending
from rulesrun_interpreter.search.native.heap import sort
from rulesrun_interpreter.search.native.recurrence import RECURRENCE, keep_recurrence
from rulesrun_interpreter.search.native.samples import HAS_SECRETS, handed_memory, new_sample, start_sampling
from rulesrun_interpreter.search.native.simulation import (
    PLAYS_TO_A_SCORE,
    PLAYS_TO_THE_END,
    RANGE,
    STANDING_BEFORE,
    simulate,
)
from rulesrun_interpreter.search.native.stepping import IS_OPEN, SEARCHER, STEPS, note_position, play
from rulesrun_interpreter.search.native.tree import Node, clear_tree, edge_of, new_node, proof_of_worth, prove
from rulesrun_interpreter.search.native.uses import narrowed
from rulesrun_interpreter.search.native.worth import HAS_ESTIMATE, RESULT, SIGN, WIN, WORTH, judge, standing

LOOKING, CONFIRMING, HALVING, DONE = range(4)
# A move is taken for a win in one if it wins on so many samples out of so many.
_CONFIRMATIONS = 32
_MANY_MOVES = 16
# What a move's record in later play counts for, at most, in simulations of its own.
_RECURRENCE_WEIGHT = 32
_ENDGAME_MOVES_A_SIMULATION, _MOST_ENDGAME_MOVES = 50, 200_000
_NO_VALUE, _WINS_AT_ONCE = -1 << 61, 1 << 60


class Search(Struct):
    """`order` has the positions of all the `moves`, and the first `size` of it are the field. `values` are by position.

    A pass tries each of the field on one `sample`, and has come as far as `next`. `left` counts simulations.
    """

    best: int
    simulations: int
    stage: int
    left: int
    moves: Words
    root: Node
    order: Words
    values: Words
    size: int
    next: int
    passes: int
    spent_in_round: int
    sample: Words
    sample_mark: int
    seed: int


SEARCH = static(Search)


def begin(seed: int, simulations: int, moves: Words, leaning: Words, memory: Words) -> None:
    """For the seat to move in the live state, who has this memory."""
    SEARCHER.seat = to_move()
    SEARCHER.leaning = leaning
    DRAWS.seed = seed
    SEARCH.simulations = 0
    SEARCH.stage = LOOKING
    SEARCH.left = simulations
    SEARCH.moves = moves
    SEARCH.order = allocate(len(moves))
    SEARCH.values = allocate(len(moves))
    SEARCH.sample = allocate(STATE_WORDS)
    SEARCH.size = len(moves)
    SEARCH.passes = 0
    for at in range(len(moves)):
        SEARCH.order[at] = at
    shuffle(SEARCH.order)
    SEARCH.best = SEARCH.order[0]
    clear_tree(simulations)
    SEARCH.root = new_node(len(moves))
    if not SEARCH.root:
        raise Fault
    RANGE.lowest = -_NO_VALUE
    RANGE.highest = _NO_VALUE
    RECURRENCE.is_kept = False
    if PLAYS_TO_THE_END and IS_OPEN and len(moves) > _MANY_MOVES:
        keep_recurrence(to_move(), moves)
    start_sampling(to_move(), memory)
    _begin_pass()


def think(work: int) -> bool:
    """Go on for about so many decisions of play. True once `SEARCH.best` is the answer."""
    last = STEPS.work + work
    while SEARCH.stage != DONE and STEPS.work < last:
        restore(SEARCH.sample)
        release(SEARCH.sample_mark)
        at = SEARCH.order[SEARCH.next]
        SEARCH.next += 1
        if SEARCH.stage == HALVING:
            _simulate(at)
        else:
            _look_at(at)
        if SEARCH.next == SEARCH.size or (SEARCH.stage == HALVING and _must_stop()):
            _end_pass()
    return SEARCH.stage == DONE


def search(seed: int, simulations: int, leaning: Words, bits: Words, memory: Words, work: int) -> bool:
    """Begin with a memory from Python, and think."""
    SEARCH.best = 0
    SEARCH.simulations = 0
    note_position()
    moves = narrowed(copied(legal_moves()), leaning)
    begin(seed, simulations, moves, leaning, handed_memory(bits, memory) if HAS_SECRETS else memory)
    return think(work)


def think_at_most(simulations: int, work: int) -> bool:
    """Go on, but with no more than so many simulations in all."""
    SEARCH.left = min(SEARCH.left, simulations - SEARCH.simulations)
    return think(work)


def runner_up() -> int:
    """Once the search is over. There are two moves at least."""
    return SEARCH.order[1] if SEARCH.order[0] == SEARCH.best else SEARCH.order[0]


def percent_for(at: int) -> int:
    """What the search took the move to be worth, of 100 for a win; or -1 if it never played it out."""
    edge = edge_of(SEARCH.root, at)
    if edge.visits == 0 and not edge.proof:
        return -1
    return max(0, min(100, (_value_of(at) * 100 + WIN // 2) // WIN))


def _begin_pass() -> None:
    """Every move of a pass meets the same deal and the same random numbers, so that luck cancels out."""
    new_sample()
    note_position()
    if PLAYS_TO_A_SCORE:
        standing(STANDING_BEFORE)
    save(SEARCH.sample)
    SEARCH.sample_mark = mark()
    SEARCH.seed = draw()
    SEARCH.next = 0


def _look_at(at: int) -> None:
    """Note what the move is worth at once, and more than any other if it wins."""
    is_certain = play(SEARCH.moves[at])
    SEARCH.values[at] = WIN // 2
    if is_over() or ((SIGN or HAS_ESTIMATE) and _field_for(SEARCH.left) < len(SEARCH.moves)):
        judge(1)
        SEARCH.values[at] = WORTH[SEARCH.root.seat] + _WINS_AT_ONCE * (RESULT.outright >> SEARCH.root.seat & 1)
        if is_certain and is_over():
            prove(SEARCH.root, edge_of(SEARCH.root, at), proof_of_worth())


def _simulate(at: int) -> None:
    if not edge_of(SEARCH.root, at).proof and SEARCH.left > 0:
        simulate(SEARCH.root, at, SEARCH.moves[at], SEARCH.seed)
        SEARCH.left -= 1
        SEARCH.simulations += 1
        SEARCH.spent_in_round += 1


def _must_stop() -> bool:
    return SEARCH.left <= 0 or int(SEARCH.root.solution) != 0


def _is_better(one: int, other: int) -> bool:
    return SEARCH.values[one] > SEARCH.values[other]


def _rounds(size: int) -> int:
    return 64 - leading_zeros(size - 1)


def _field_for(simulations: int) -> int:
    return min(len(SEARCH.moves), max(2, simulations // 2))


def _end_pass() -> None:
    if SEARCH.stage != HALVING:
        _end_look()
    elif _must_stop() or _is_round_over():
        _end_round()
    if SEARCH.stage != DONE:
        _begin_pass()


def _end_look() -> None:
    sort(SEARCH.order[: SEARCH.size], _is_better)
    winners = 0
    while winners < SEARCH.size and SEARCH.values[SEARCH.order[winners]] > _WINS_AT_ONCE // 2:
        winners += 1
    SEARCH.passes += 1
    if winners == 0:
        _begin_halving()
    elif SEARCH.passes < _CONFIRMATIONS:
        SEARCH.stage = CONFIRMING
        SEARCH.size = winners
    else:
        SEARCH.best = SEARCH.order[0]
        SEARCH.stage = DONE


def _begin_halving() -> None:
    """If there are too many moves, half of the field is those that gain most at once, and the rest any others."""
    SEARCH.stage = HALVING
    SEARCH.size = _field_for(SEARCH.left)
    SEARCH.spent_in_round = 0
    SEARCH.best = SEARCH.order[0]
    shuffle(SEARCH.order[SEARCH.size // 2 :])
    if SEARCH.left < 2:
        SEARCH.stage = DONE


def _is_round_over() -> bool:
    """Whether another pass would take more than the round's share of what is left."""
    open = 0
    for at in SEARCH.order[: SEARCH.size]:
        open += int(not edge_of(SEARCH.root, at).proof)
    share = (SEARCH.left + SEARCH.spent_in_round) // _rounds(SEARCH.size)
    return open == 0 or SEARCH.spent_in_round + open > share


def _value_of(at: int) -> int:
    edge = edge_of(SEARCH.root, at)
    if edge.proof:
        return edge.proof.worth[SEARCH.root.seat]
    visits = edge.visits
    total = edge.total
    if RECURRENCE.is_kept and RECURRENCE.visits[at] > 0:
        weight = min(RECURRENCE.visits[at], _RECURRENCE_WEIGHT)
        visits += weight
        total += RECURRENCE.totals[at] // RECURRENCE.visits[at] * weight
    # A move that was never tried is better than a sure loss, and no more.
    return total // visits if visits > 0 else RANGE.lowest + 1


def _end_round() -> None:
    """The worse half drops out. Once some of the field is proven, the moves that dropped out get another look."""
    root = SEARCH.root
    contenders = SEARCH.order if RECURRENCE.is_kept or root.solution else SEARCH.order[: SEARCH.size]
    for at in contenders:
        if edge_of(root, at).proof:
            contenders = SEARCH.order
    for at in contenders:
        is_beaten = int(root.solution) != 0 and not edge_of(root, at).proof
        SEARCH.values[at] = _NO_VALUE if is_beaten else _value_of(at)
    sort(contenders, _is_better)
    SEARCH.best = SEARCH.order[0]
    size = (SEARCH.size + 1) // 2
    while size > 2 and size * _rounds(size) > SEARCH.left:
        size -= 1
    # If the last two were proven bad, there is a new last two.
    SEARCH.size = max(2, size)
    has_open_moves = not edge_of(root, SEARCH.order[0]).proof or not edge_of(root, SEARCH.order[1]).proof
    SEARCH.spent_in_round = 0
    if root.solution and not SIGN:
        _refine_ending()
    if root.solution or SEARCH.left < SEARCH.size or (size == 1 and not has_open_moves):
        SEARCH.stage = DONE


def _refine_ending() -> None:
    is_won = SEARCH.root.solution.outright >> SEARCH.root.seat & 1 != 0
    if is_won or SEARCH.root.solution.lost >> SEARCH.root.seat & 1 != 0:
        restore(SEARCH.sample)
        allowance = min(_MOST_ENDGAME_MOVES, _ENDGAME_MOVES_A_SIMULATION * SEARCH.left)
        SEARCH.best = best_ending(SEARCH.moves, SEARCH.best, is_won, allowance)
