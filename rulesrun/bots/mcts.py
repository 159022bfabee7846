"""Information-set search: sequential halving among the moves at hand, and a tree below them."""

from __future__ import annotations

from time import monotonic

from attrs import frozen

from rulesrun.bots.decision import Decision
from rulesrun.bots.tree import Tree
from rulesrun_interpreter.search.judging import judge_of
from rulesrun_interpreter.text.moves import Move


@frozen
class MctsBot:
    """With `seconds`, a round of the search also stops when it has used its share of the time."""

    simulations: int
    seconds: float | None = None

    def choose(self, decision: Decision) -> Move:
        if len(decision.moves) == 1:
            return decision.moves[0]
        deadline = monotonic() + (float("inf") if self.seconds is None else self.seconds)
        tree = Tree(judge_of(decision.game), decision.sample())
        root, left = tree.root, self.simulations
        candidates = [at for at, move in enumerate(root.moves) if move in decision.moves]
        decision.random.shuffle(candidates)
        field = candidates = candidates[: max(2, left // 2)]
        while len(field) > 1 and left >= len(field) and not root.solution():
            rounds = _rounds(len(field))
            share_ends = (now := monotonic()) + (deadline - now) / rounds
            for _ in range(max(1, left // (rounds * len(field)))):
                # Every candidate meets the same deal and the same random numbers, so that luck cancels out.
                sample, seed = decision.sample().silenced(), decision.random.getrandbits(48)
                for at in field:
                    if at not in root.proven and monotonic() <= deadline:
                        tree.simulate(sample, at, seed)
                        left -= 1
                if monotonic() > share_ends or root.solution():
                    break
            size = (len(field) + 1) // 2
            while size > 2 and size * _rounds(size) > left:
                size -= 1
            field = _best(tree, field, candidates)[:size]
        return root.moves[max(root.proven, key=root.mean) if root.solution() else _best(tree, field, candidates)[0]]


def _rounds(size: int) -> int:
    return (size - 1).bit_length()


def _best(tree: Tree, field: list[int], candidates: list[int]) -> list[int]:
    """The field, best first. Once some of it is proven good or bad, the moves that dropped out get another look."""
    root = tree.root
    contenders = candidates if any(at in root.proven for at in field) else field
    return sorted(contenders, key=lambda at: (root.visits[at] > 0, root.mean(at)), reverse=True)
