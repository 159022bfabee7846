"""One simulation: from the live sample down the tree, on at random to the horizon, and back up with its worth."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.arena import allocate, copied, mark, release
from rulesrun_interpreter.backend.wasm.library.primitives import Struct, Words, buffer, constant, static
from rulesrun_interpreter.backend.wasm.library.rules import PLAYERS, STATE_WORDS, is_over, restore, save, to_move
from rulesrun_interpreter.backend.wasm.library.tidying import tidy
from rulesrun_interpreter.search.judging import LONGEST_ROLLOUT, STRETCH, Horizon
from rulesrun_interpreter.search.native.draws import DRAWS, draw_below
from rulesrun_interpreter.search.native.heap import are_equal, copy_into
from rulesrun_interpreter.search.native.recurrence import RECURRENCE, credit_moves, note_move
from rulesrun_interpreter.search.native.stepping import IS_OPEN, listed, play, play_at_random
from rulesrun_interpreter.search.native.tree import (
    Edge,
    Node,
    Proof,
    edge_of,
    node_here,
    promising,
    proof_of_worth,
    prove,
    visit,
)
from rulesrun_interpreter.search.native.worth import SIGN, WORTH, judge, standing

PLAYS_TO_THE_END = constant(lambda game: game.extra.horizon is Horizon.END)
PLAYS_TO_A_SCORE = constant(lambda game: game.extra.horizon is Horizon.SCORING)
_DEEPEST = 60
# A new node with no more moves has each tried at once, to see whether it ends the game. With more, it earns that.
_FEW_MOVES, _MOVES_A_VISIT = 16, 8

_NODES = buffer(lambda _: _DEEPEST)
_EDGES = buffer(lambda _: _DEEPEST)
_ARE_CERTAIN = buffer(lambda _: _DEEPEST)
STANDING_BEFORE = buffer(lambda game: len(game.program.players.names))
_STANDING = buffer(lambda game: len(game.program.players.names))


class _Range(Struct):
    """Of all the worths so far."""

    lowest: int
    highest: int


RANGE = static(_Range)


def simulate(root: Node, first: int, move: int, seed: int) -> None:
    """`move` is the root's move number `first`."""
    own_draws = DRAWS.seed
    DRAWS.seed = seed
    node = root
    edge = edge_of(root, first)
    proof = Proof(0)
    depth = 0
    while True:
        _NODES[depth] = int(node)
        _EDGES[depth] = int(edge)
        _ARE_CERTAIN[depth] = 1
        depth += 1
        proof = edge.proof
        if proof:
            break
        is_certain = _play_noted(move)
        _ARE_CERTAIN[depth - 1] = int(is_certain)
        if is_over() or depth == _DEEPEST or (edge.visits == 0 and (SIGN or not IS_OPEN)):
            break
        moves = listed()
        if edge.visits == 0 and len(moves) > _FEW_MOVES:
            break
        node = Node(edge.child) if edge.child != 0 else node_here(moves)
        if not node:
            break
        edge.child = int(node) if is_certain else 0
        if (
            IS_OPEN
            and not SIGN
            and not node.has_tried_endings
            and node.size <= _FEW_MOVES + _MOVES_A_VISIT * node.visits
        ):
            moves = copied(moves)
            _try_endings(node, moves, depth + 1)
        proof = node.solution
        if proof or edge.visits == 0:
            break
        at = promising(node, RANGE.highest - RANGE.lowest)
        edge = edge_of(node, at)
        move = moves[at]
    if proof:
        copy_into(WORTH, 0, proof.worth)
    elif is_over():
        judge(depth)
        proof = proof_of_worth() if _ARE_CERTAIN[depth - 1] != 0 else Proof(0)
    else:
        judge(depth + _roll_out(seed, depth))
    _back_up(depth, proof)
    DRAWS.seed = own_draws


def _play_noted(move: int) -> bool:
    if RECURRENCE.is_kept and to_move() == RECURRENCE.seat:
        note_move(move)
    return play(move)


def _try_endings(node: Node, moves: Words, length: int) -> None:
    """A rollout would seldom notice the one move that ends the game."""
    node.has_tried_endings = True
    here = allocate(STATE_WORDS)
    save(here)
    start = mark()
    for at, move in enumerate(moves):
        if play(move) and is_over():
            judge(length)
            prove(node, edge_of(node, at), proof_of_worth())
        restore(here)
        release(start)
        if node.solution:
            return


def _roll_out(seed: int, played: int) -> int:
    """Random moves up to the horizon, of which `played` are made already. It counts those that it makes."""
    if PLAYS_TO_THE_END:
        return _play_at_random(seed, LONGEST_ROLLOUT)
    made = 0
    if PLAYS_TO_A_SCORE:
        for horizon in range(STRETCH, LONGEST_ROLLOUT + 1, STRETCH):
            if horizon > played:
                made += _play_at_random(seed + horizon, horizon - played - made)
                if is_over():
                    break
                standing(_STANDING)
                if not are_equal(_STANDING, STANDING_BEFORE):
                    break
    return made


def _play_at_random(seed: int, limit: int) -> int:
    if not RECURRENCE.is_kept:
        return play_at_random(seed, limit)
    start = mark()
    for made in range(limit):
        if is_over():
            return made
        tidy(start)
        moves = listed()
        _play_noted(moves[draw_below(len(moves))])
    return limit


def _back_up(depth: int, proof: Proof) -> None:
    for seat in range(PLAYERS):
        RANGE.lowest = min(RANGE.lowest, WORTH[seat])
        RANGE.highest = max(RANGE.highest, WORTH[seat])
    for at in range(depth - 1, -1, -1):
        node = Node(_NODES[at])
        visit(node, Edge(_EDGES[at]))
        if proof and _ARE_CERTAIN[at] != 0:
            prove(node, Edge(_EDGES[at]), proof)
            proof = node.solution
        else:
            proof = Proof(0)
    if RECURRENCE.is_kept:
        credit_moves(WORTH[RECURRENCE.seat])
