"""The nodes of the search. Positions that a seat cannot tell apart share one, so no seat acts on another's secrets."""

from __future__ import annotations

from rulesrun_interpreter.backend.wasm.library.primitives import (
    Struct,
    Words,
    address,
    buffer,
    clear,
    inline,
    leading_zeros,
    shift_right,
    size_of,
    sqrt,
    static,
)
from rulesrun_interpreter.backend.wasm.library.rules import PLAYERS, move_key, to_move
from rulesrun_interpreter.backend.wasm.library.shapes import with_word
from rulesrun_interpreter.search.native.draws import draw_below
from rulesrun_interpreter.search.native.heap import copy_into
from rulesrun_interpreter.search.native.sights import sight_key
from rulesrun_interpreter.search.native.worth import RESULT, SIGN, WORTH

_EXPLORATION = 0.4
# Once this is full the tree stops growing, and the search goes on.
_ROOM = buffer(lambda _: 3 << 20)
_MOST_BUCKETS = 1 << 17
_BUCKETS = buffer(lambda _: _MOST_BUCKETS)


class Proof(Struct):
    """How the game ends under best play, as `WORTH` and `RESULT` had it."""

    worth: Words
    outright: int
    lost: int


class Edge(Struct):
    """A move. It has a `child` if it is sure to lead there."""

    visits: int
    total: int
    proof: Proof
    child: int


class Node(Struct):
    """One seat's decision. It has a `solution` once a move is known to win outright, or all moves are known."""

    key: int
    next: int
    seat: int
    size: int
    edges: int
    visits: int
    untried: int
    proven: int
    solution: Proof
    has_tried_endings: bool


class _Tree(Struct):
    used: int
    buckets: int


_TREE = static(_Tree)


def clear_tree(simulations: int) -> None:
    _TREE.used = 0
    _TREE.buckets = min(_MOST_BUCKETS, 1 << 64 - leading_zeros(simulations))
    clear(_BUCKETS[: _TREE.buckets])


def _room_for(count: int) -> int:
    """The address of so many zeros, or 0."""
    if _TREE.used + count > len(_ROOM):
        return 0
    room = _ROOM[_TREE.used : _TREE.used + count]
    _TREE.used += count
    clear(room)
    return address(room)


def new_node(size: int) -> Node:
    node = Node(_room_for(size_of(Node) + size * size_of(Edge)))
    if node:
        node.seat = to_move()
        node.size = size
        node.untried = size
        node.edges = int(node) + 8 * size_of(Node)
    return node


@inline
def edge_of(node: Node, at: int) -> Edge:
    return Edge(node.edges + 8 * size_of(Edge) * at)


def node_here(moves: Words) -> Node:
    key = sight_key()
    for move in moves:
        key = with_word(key, move_key(move))
    bucket = shift_right(key, 32) & _TREE.buckets - 1
    node = Node(_BUCKETS[bucket])
    while node and (node.key != key or node.size != len(moves)):
        node = Node(node.next)
    if not node:
        node = new_node(len(moves))
        if node:
            node.key = key
            node.next = _BUCKETS[bucket]
            _BUCKETS[bucket] = int(node)
    return node


def proof_of_worth() -> Proof:
    proof = Proof(_room_for(size_of(Proof) + PLAYERS))
    if proof:
        proof.worth = _ROOM[_TREE.used - PLAYERS : _TREE.used]
        copy_into(proof.worth, 0, WORTH)
        proof.outright = RESULT.outright
        proof.lost = RESULT.lost
    return proof


def prove(node: Node, edge: Edge, proof: Proof) -> None:
    if edge.proof or not proof:
        return
    edge.proof = proof
    node.proven += 1
    node.untried -= int(edge.visits == 0)
    # With a score, there may be a way to win by more.
    if node.proven == node.size or (not SIGN and proof.outright >> node.seat & 1 != 0):
        for at in range(node.size):
            other = edge_of(node, at).proof
            if other and other.worth[node.seat] > proof.worth[node.seat]:
                proof = other
        node.solution = proof


def visit(node: Node, edge: Edge) -> None:
    node.untried -= int(edge.visits == 0 and not edge.proof)
    node.visits += 1
    edge.visits += 1
    edge.total += WORTH[node.seat]


def promising(node: Node, spread: int) -> int:
    """An untried move, or else the one with the best upper confidence bound."""
    if node.untried > 0:
        skipped = draw_below(node.untried)
        for at in range(node.size):
            edge = edge_of(node, at)
            skipped -= int(edge.visits == 0 and not edge.proof)
            if skipped < 0:
                return at
    # The length in bits stands for the logarithm. Square roots are rounded alike on every machine.
    reach = _EXPLORATION * float(spread) * sqrt(float(64 - leading_zeros(node.visits)))
    best = 0
    highest = 0.0
    for at in range(node.size):
        edge = edge_of(node, at)
        if edge.proof:
            bound = float(edge.proof.worth[node.seat])
        else:
            bound = (float(edge.total) + reach * sqrt(float(edge.visits))) / float(edge.visits)
        if at == 0 or bound > highest:
            best = at
            highest = bound
    return best
