"""A bot knows what its seat knows, and no more."""

from collections import Counter

import pytest

import rulesrun
from rulesrun.bots import BotError, decide, make_bot
from rulesrun_interpreter.knowledge import recall
from rulesrun_interpreter.knowledge.remembering import remember as real_remember


class Spy:
    def choose(self, decision):
        self.decision = decision
        return decision.moves[0]


def offered(state, seed=1):
    decide(spy := Spy(), state, seed)
    return spy.decision


def played(game, moves):
    state, bot = game.start(3), make_bot("random")
    for _ in range(moves):
        after = state.copy()
        after.apply(decide(bot, state, 3))
        if after.over:
            break
        state = after
    return state


@pytest.fixture(scope="module")
def zoo():
    return played(rulesrun.load("frankszoo"), 6)


def test_a_decision_offers_what_the_seat_knows(zoo):
    decision, seat = offered(zoo), zoo.to_move
    assert (decision.seat, decision.moves, decision.game) == (seat, zoo.moves(), zoo.game)
    assert (decision.view, decision.log, decision.memory) == (zoo.view(seat), zoo.log(seat), zoo.memory(seat))
    assert decision.events == zoo.events(seat)
    first, second = decision.sample(), decision.sample()
    assert first.view(seat) == zoo.view(seat)
    assert zoo.snapshot() != first.snapshot() != second.snapshot()
    assert decision.sample(5).snapshot() == decision.sample(5).snapshot()
    assert not [
        name for name in dir(decision) if name[0] != "_" and isinstance(getattr(decision, name), rulesrun.State)
    ]


def test_a_bot_from_a_file_does_not_have_the_true_state_even_in_private(zoo, tmp_path, capsys):
    (tmp_path / "nosy.py").write_text(
        "class Nosy:\n    def choose(self, decision):\n"
        "        print([each.snapshot() for each in vars(decision).values() if hasattr(each, 'snapshot')])\n"
        "        return decision.moves[0]\n"
    )
    decide(make_bot(f"{tmp_path / 'nosy.py'}:Nosy"), zoo, 1)
    found = capsys.readouterr().err
    assert "'hand'" in found and str(zoo.snapshot()["hand"]) not in found


def test_the_random_stream_follows_from_the_seed_the_seat_and_the_decision(zoo):
    later = zoo.copy()
    later.apply(later.moves()[0])
    draws = [offered(state, seed).random.random() for state, seed in [(zoo, 1), (zoo, 2), (zoo, -1), (later, 1)]]
    assert len(set(draws)) == 4
    assert offered(zoo.sample(zoo.to_move, 9), 1).random.random() == draws[0]


@pytest.mark.parametrize("name", rulesrun.shipped_games())
def test_a_choice_does_not_depend_on_secrets_and_changes_nothing(name):
    state = played(rulesrun.load(name), 7)
    before, twin = state.snapshot(), state.sample(state.to_move, 1)
    for bot in map(make_bot, ["random", "greedy", "mcts:24"]):
        assert decide(bot, state, 4) == decide(bot, twin, 4) and decide(bot, state, 5) in state.moves()
    assert state.snapshot() == before


def test_a_move_that_is_no_longer_legal_is_refused():
    class Stubborn:
        def choose(self, decision):
            return first

    state = rulesrun.load("tictactoe").start(1)
    state.apply(first := state.moves()[0])
    with pytest.raises(BotError, match="`Stubborn` chose `put a1`, which is not legal"):
        decide(Stubborn(), state, 1)


def test_there_is_no_decision_after_the_end():
    with pytest.raises(ValueError, match="the game is over"):
        decide(make_bot("random"), rulesrun.load("tictactoe").playout(1).state, 1)


def test_a_game_of_bots_reads_each_event_once_for_each_observer(monkeypatch):
    read = Counter()

    def remember(memory, events, watcher):
        read.update((id(event), watcher.observer) for event in events)
        real_remember(memory, events, watcher)

    monkeypatch.setattr(recall, "remember", remember)
    state, bot = rulesrun.load("frankszoo").start(1), make_bot("greedy")
    for _ in range(60):
        state.apply(decide(bot, state, 1))
    assert len(read) > 300 and set(read.values()) == {1}


def test_copies_that_part_ways_keep_their_own_memories():
    game = rulesrun.load("hanabi")
    state = game.start(1)
    branches = [state.copy() for _ in state.moves()]
    for branch, move in zip(branches, state.moves(), strict=True):
        branch.apply(move)
        alone = game.start(1)
        alone.apply(move)
        assert branch.memory(1) == alone.memory(1)
    assert state.memory(1) == game.start(1).memory(1)
    assert len({str(branch.memory(1)) for branch in branches}) > 2
