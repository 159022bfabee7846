"""Play one of our games and OpenSpiel's in step, and fail at the first difference.

Every other module in this folder, but the tests, is one game. It has a subclass of `Pairing`, and `PAIRINGS`:
the game as it is shipped first, then other options, variants and numbers of players.
"""

from __future__ import annotations

from collections import Counter, deque
from functools import cached_property
from importlib import import_module
from pathlib import Path
from random import Random

import pyspiel

import rulesrun


class Disagreement(AssertionError):
    pass


def agree(what, ours, theirs):
    if ours != theirs:
        raise Disagreement(f"{what}: ours {ours}, OpenSpiel's {theirs}")


class Pairing:
    """A shipped game and its counterpart. A subclass translates their actions; it may override any step of `play`.

    OpenSpiel leads: it is given a random move and then random outcomes of chance, which become our script.
    """

    # How many games the tests play.
    sample = 25

    def __init__(self, name, counterpart, **settings):
        self.name, self.counterpart, self.settings = name, counterpart, settings

    def __str__(self):
        return self.counterpart

    @cached_property
    def our_game(self):
        return rulesrun.load(self.name, **self.settings)

    @cached_property
    def their_game(self):
        return pyspiel.load_game(self.counterpart)

    def move(self, match, player, action):
        """Our text for one of their legal actions, asked before it is played."""
        raise NotImplementedError

    def outcome(self, match, action):
        """Our name for one of their outcomes of chance, asked before it happens."""
        raise NotImplementedError

    def play(self, seed):
        """One game in step. Gives the number of decisions compared."""
        match = Match(self, seed)
        try:
            self.start(match)
            while not match.theirs.is_terminal():
                self.step(match)
            self.compare_result(match)
        except (Disagreement, rulesrun.IllegalMove) as error:
            moves = "; ".join(match.moves)
            raise Disagreement(f"{self}, seed {seed}: {error}\nafter: {moves}\n{match.theirs}") from None
        return len(match.moves)

    def start(self, match):
        match.their_chance()
        match.ours = self.our_game.start(match.seed, chance=match.script)

    def step(self, match):
        """One of their decisions: one of ours, or one for each player if they choose at once."""
        theirs = match.theirs
        agree("outcomes of chance not yet drawn", [], [name for name, _ in match.outcomes])
        agree("whether the game is over", match.ours.over, False)
        agree("whether all choose at once", match.ours.is_simultaneous, theirs.is_simultaneous_node())
        self.compare_position(match)
        if theirs.is_simultaneous_node():
            action, move = self.decide(match, 0)
            actions = [action]
            for player in range(1, theirs.num_players()):
                match.our_move(move)
                action, move = self.decide(match, player)
                actions.append(action)
            theirs.apply_actions(actions)
        else:
            action, move = self.decide(match, theirs.current_player())
            theirs.apply_action(action)
        match.their_chance()
        match.our_move(move)

    def decide(self, match, player):
        """Compare the player to move and the legal moves, and pick one: their action and our text."""
        agree("the player to move", match.ours.to_move, player)
        legal = [(action, self.move(match, player, action)) for action in match.theirs.legal_actions(player)]
        agree("the legal moves", sorted(map(str, match.ours.moves())), sorted(move for _, move in legal))
        return self.pick(match, legal)

    def pick(self, match, legal):
        return match.random.choice(legal)

    def compare_position(self, match):
        """Whatever else of the position the two can be asked, at each decision."""

    def compare_result(self, match):
        """The winners are those with their highest return: everybody, in a draw."""
        returns = match.theirs.returns()
        agree("whether the game is over", match.ours.over, True)
        agree("the winners", match.ours.winners, [seat for seat, each in enumerate(returns) if each == max(returns)])


class Match:
    """One game in both implementations. `outcomes` holds those of their chance that ours has still to draw."""

    def __init__(self, pairing, seed):
        self.pairing, self.seed, self.random = pairing, seed, Random(seed)
        self.ours, self.theirs = None, pairing.their_game.new_initial_state()
        self.outcomes, self.moves = deque(), []

    def their_chance(self):
        """Play their chance nodes at random, noting each outcome and the odds under our names."""
        while self.theirs.is_chance_node():
            actions, weights = zip(*self.theirs.chance_outcomes(), strict=True)
            names = {action: self.pairing.outcome(self, action) for action in actions}
            odds = Counter()
            for action, weight in zip(actions, weights, strict=True):
                odds[names[action]] += weight
            (action,) = self.random.choices(actions, weights)
            if len(odds) > 1:
                self.outcomes.append((names[action], odds))
            self.theirs.apply_action(action)

    def script(self, names):
        """Give our game their next outcome, having seen that both draw it with the same odds."""
        if len(set(names)) == 1:
            return 0
        if not self.outcomes:
            raise Disagreement(f"ours draws one of {names}, and OpenSpiel draws nothing")
        name, odds = self.outcomes.popleft()
        agree(
            "the odds",
            {each: round(count / len(names), 9) for each, count in Counter(names).items()},
            {each: round(weight, 9) for each, weight in odds.items()},
        )
        return names.index(name)

    def our_move(self, move):
        self.moves.append(move)
        # Reading a move's text costs far more than playing it, so the listed move is used if there is one.
        self.ours.apply(next((each for each in self.ours.moves() if str(each) == move), move), chance=self.script)


def pairings():
    """The pairings of each game, by the name of its module."""
    names = sorted(path.stem for path in Path(__file__).parent.glob("*.py"))
    modules = {name: import_module(f"{__package__}.{name}") for name in names if not name.startswith("test_")}
    return {name: module.PAIRINGS for name, module in modules.items() if hasattr(module, "PAIRINGS")}
