"""The search below the first move: upper confidence bounds, on a table of what each seat would see."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import lru_cache
from math import inf, sqrt
from operator import itemgetter
from random import Random
from typing import Any

from attrs import Factory, define

from rulesrun_dsl.model.stores import Zone
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.play.state import State
from rulesrun_interpreter.search.judging import Judge
from rulesrun_interpreter.text.moves import Move

Worth = list[float]
_EXPLORATION = 0.5
_DEEPEST = 60
_MOST_TRIED = 16


@define
class Node:
    """One seat's decision, as that seat sees it. `proven` has the moves whose outcome under best play is known.

    A win is `unbeatable`, unless there is a score to win by more.
    """

    seat: int
    moves: list[Move]
    visits: list[int]
    totals: list[float]
    unbeatable: float
    proven: dict[int, Worth] = Factory(dict)

    @staticmethod
    def of(state: State, judge: Judge) -> Node:
        moves = state.moves()
        return Node(state.to_move or 0, moves, [0] * len(moves), [0.0] * len(moves), inf if judge.sign else 1.0)

    def mean(self, at: int) -> float:
        return self.proven[at][self.seat] if at in self.proven else self.totals[at] / max(1, self.visits[at])

    def solution(self) -> Worth | None:
        """The outcome of best play, once a move is known to win outright, or all moves are known."""
        best = max(self.proven.values(), key=itemgetter(self.seat), default=None)
        return best if best and (best[self.seat] >= self.unbeatable or len(self.proven) == len(self.moves)) else None

    def promising(self, random: Random, spread: float) -> int:
        if untried := [at for at, visits in enumerate(self.visits) if not visits and at not in self.proven]:
            return untried[int(random.random() * len(untried))]
        # Square roots alone, since they are rounded alike on every machine, and logarithms are not.
        reach = _EXPLORATION * spread * sqrt(sqrt(sum(self.visits)))
        return max(
            range(len(self.moves)),
            key=lambda at: self.mean(at) + (0 if at in self.proven else reach / sqrt(self.visits[at])),
        )


class Tree:
    """Positions that a seat cannot tell apart share a node, so no seat acts on another's secrets or pending choice."""

    def __init__(self, judge: Judge, sample: State) -> None:
        self.root = Node.of(sample, judge)
        self._judge, self._layout = judge, sample.game.layout
        self._is_open, self._sights = _sights(sample.game)
        self._looks_for_wins = self._is_open and not judge.sign
        self._nodes: dict[Hashable, Node] = {}
        self._lowest, self._highest = inf, -inf

    def simulate(self, sample: State, first: int, seed: int) -> None:
        """Play the root's move `first` on the sample, go down the tree, add a node, and roll out from there."""
        random, state, before = Random(seed), sample.copy(), self._judge.standing(sample)
        node, at = self.root, first
        path: list[tuple[Node, int, bool]] = []
        while True:
            is_new = not node.visits[at]
            if (proof := node.proven.get(at)) is not None:
                path.append((node, at, True))
                break
            path.append((node, at, self._apply(state, node.moves[at])))
            if state.over:
                proof = self._judge.worth(state)
                break
            if len(path) >= _DEEPEST or (is_new and not self._looks_for_wins):
                break
            node = self._node(state)
            if (proof := node.solution()) is not None or is_new:
                break
            at = node.promising(random, self._highest - self._lowest)
        worth = proof or self._judge.worth(self._judge.played_on(state, seed, len(path), before))
        self._lowest, self._highest = min(self._lowest, *worth), max(self._highest, *worth)
        for node, at, is_certain in reversed(path):
            node.visits[at] += 1
            node.totals[at] += worth[node.seat]
            if proof and is_certain:
                node.proven[at] = proof
            proof = node.solution() if proof and is_certain else None

    def _apply(self, state: State, move: Move) -> bool:
        """Play a move, and say whether it is sure to do the same again: no secret and no chance had a part in it."""
        chance, together = state.slots[self._layout.chance], state.is_simultaneous
        state.apply(move)
        return self._is_open and not together and state.slots[self._layout.chance] == chance

    def _prove_endings(self, node: Node, state: State) -> None:
        """Try each move once, since a rollout would seldom notice the one that ends the game."""
        for at, move in enumerate(node.moves if len(node.moves) <= _MOST_TRIED else ()):
            if self._apply(after := state.copy(), move) and after.over:
                node.proven[at] = self._judge.worth(after)

    def _node(self, state: State) -> Node:
        key = (self._sights[state.to_move or 0](state.slots), *(move.raw for move in state.moves()))
        if key not in self._nodes:
            self._nodes[key] = Node.of(state, self._judge)
            if self._looks_for_wins:
                self._prove_endings(self._nodes[key], state)
        return self._nodes[key]


@lru_cache(maxsize=16)
def _sights(game: Game) -> tuple[bool, list[Callable[[list[Any]], Hashable]]]:
    """Whether the game is without secrets, and for each seat a function from a state's slots to those that it sees."""
    program, layout = game.program, game.layout
    # Choices made together do not count: `pending` is in no node's key anyway.
    is_open = not program.secrets.in_the_position
    unseen = {layout.chance, layout.steps, layout.trail, layout.pending}
    public = {*program.stores.values(), *program.awards.values()}

    def sees(seat: int, slot: int) -> bool:
        store, index = layout.owner[slot]
        if is_open:
            return slot not in unseen
        return store.seen_by(seat, index) if isinstance(store, Zone) else store in public

    return is_open, [
        itemgetter(layout.decision, layout.actor, *(slot for slot in range(len(layout.owner)) if sees(seat, slot)))
        for seat in range(game.players)
    ]
