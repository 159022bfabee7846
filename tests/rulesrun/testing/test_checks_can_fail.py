"""Each inherited check passes on a sound game, and fails once the fault that it looks for is put in."""

import os

import pytest
from attrs import evolve

from rulesrun import IllegalMove, Move, State
from rulesrun.saves import read_save
from rulesrun.testing import resuming, seeds, suite
from rulesrun.testing.setups import Setup
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_interpreter.game import Game
from rulesrun_interpreter.knowledge import events
from tests.rulesrun.testing.helpers import PASSING, edited, written

ORIGINAL = {name: getattr(State, name) for name in vars(State) if not name.startswith("__")}


@pytest.fixture
def tested(tmp_path, monkeypatch):
    """The other process is slow to start, and has none of the faults put in here, so it runs only when asked for."""

    def test(text=PASSING, *, seeds_too=False, games=26, **settings):
        if not seeds_too:
            monkeypatch.setattr(suite, "check_seeds", lambda *_: None)
        results = suite.run_suite(Setup(str(written(tmp_path, text)), players=2), games, **settings)
        assert not results.errors, RulesError(results.errors)
        return results

    return test


def said(results, check):
    assert not results.passed
    return str(RulesError(results.findings[check].diagnostics))


def slot_of(state, zone, index=0):
    return state.game.layout.start[state.game.program.stores[zone]] + index


def test_a_sound_game_passes_every_check(tested):
    results = tested(seeds_too=True)
    assert results.passed and results.ran == set(suite.CHECKS) and results.games == 26


def test_a_decision_with_no_legal_move_comes_with_a_save_that_meets_it_again(tested):
    results = tested(edited(PASSING, "        deal 1 from deck to me.hand\n", ""))
    assert "p1 has no legal move here" in said(results, "decisions") and "after 4 moves" in said(results, "decisions")
    assert results.ran == {"decisions"}
    save = read_save(results.findings["decisions"].save)
    with pytest.raises(RulesError, match="p1 has no legal move here"):
        list(save.states(save.game()))


def test_a_mistake_in_the_setup_of_some_seeds(tested):
    text = edited(PASSING, "flow:\n", "    if random(1..4) == 1:\n        deal 20 from deck to p1.hand\nflow:\n")
    assert "game.rules:13:" in (message := said(tested(text), "decisions")) and "at the start of seed" in message


def test_a_game_that_never_ends(tested):
    endless = 'game "Endless"\nplayers 2\nflow:\n    take turns: choose wait\nactions:\n    wait\n'
    results = tested(endless, games=1, max_moves=30)
    assert "has not ended after 30 moves" in said(results, "ending")
    assert len(read_save(results.findings["ending"].save).moves) == 30


def test_a_game_of_just_the_most_moves_has_ended(tested):
    assert tested(max_moves=8, games=1).passed and "ending" in tested(max_moves=7, games=1).findings


def test_a_piece_that_is_lost_for_one_decision_only(tested, monkeypatch):
    def states(played):
        found = whole(played)
        found[3].slots = found[3].slots[:]
        found[3].slots[slot_of(found[3], "deck")] = found[3].slots[slot_of(found[3], "deck")][1:]
        return found

    whole = suite.RandomGame.states
    monkeypatch.setattr(suite.RandomGame, "states", states)
    assert "in place of 2" in (message := said(tested(), "conservation")) and "after 3 moves" in message


def test_a_piece_that_is_made(tested, monkeypatch):
    def apply(state, move):
        ORIGINAL["apply"](state, move)
        state.slots[slot_of(state, "kept")] += 1

    monkeypatch.setattr(State, "apply", apply)
    assert "10 `card(1)` in place of 2" in said(tested(), "conservation")


def test_a_listed_move_that_is_refused(tested, monkeypatch):
    monkeypatch.setattr(Game, "refusal", lambda *_: "never")
    assert "is listed as legal, and is refused" in said(tested(), "moves")


def test_a_move_that_is_left_off_the_list(tested, monkeypatch):
    monkeypatch.setattr(State, "moves", lambda state: ORIGINAL["moves"](state)[:1])
    assert "is not listed as legal" in said(tested(games=200), "moves")


def test_two_moves_that_are_written_alike(tested, monkeypatch):
    monkeypatch.setattr(State, "moves", lambda state: ORIGINAL["moves"](state) * 2)
    assert "two legal moves are both written" in said(tested(), "moves")


def test_two_moves_that_are_written_alike_are_told_apart_at_their_action(tested, monkeypatch):
    monkeypatch.setattr(Move, "__str__", lambda move: move.action)
    message = said(tested(games=1), "moves")
    assert "both written `keep`" in message and "game.rules:16:" in message and "the other: {'held': 'card(" in message


def test_two_moves_that_are_equal(tested, monkeypatch):
    monkeypatch.setattr(Move, "__eq__", lambda move, other: move.action == other.action)
    monkeypatch.setattr(Move, "__hash__", lambda move: 0)
    assert "are different moves, and yet are equal" in said(tested(games=1), "moves")


def test_a_move_whose_text_means_another(tested, monkeypatch):
    monkeypatch.setattr(State, "parse", lambda state, *text: ORIGINAL["parse"](state, *text) and state.moves()[0])
    assert "and when typed is read as" in said(tested(), "moves")


def test_a_refusal_with_no_reason(tested, monkeypatch):
    monkeypatch.setattr(State, "why_not", lambda state, text: ORIGINAL["why_not"](state, text) and "")
    assert "is refused with no reason" in said(tested(), "moves")


def test_a_refused_move_that_is_half_applied(tested, monkeypatch):
    def apply(state, move):
        try:
            ORIGINAL["apply"](state, move)
        except IllegalMove:
            state.slots = state.slots[:]
            state.slots[state.game.layout.chance] += 1
            raise

    monkeypatch.setattr(State, "apply", apply)
    assert "is refused, and yet changes the game" in said(tested(), "moves")


def test_a_legal_move_that_random_play_passed_by_and_that_meets_a_mistake(tested):
    text = """
        game "One bad number"
        players 2
        components:
            total = 0
        flow:
            as p1: choose name
        actions:
            name(n in 1..6): total = 6 / (n - 2)
    """
    results = tested(text, games=1)
    assert "decisions" not in results.findings and "game.rules:8:" in said(results, "moves")
    assert read_save(results.findings["moves"].save).moves == ("name 2",)


def test_a_copy_that_shares_a_list_with_its_original(tested, monkeypatch):
    def apply(state, move):
        shared = state.slots
        ORIGINAL["apply"](state, move)
        shared[slot_of(state, "kept")] = state.slots[slot_of(state, "kept")]

    def check(probe):
        with monkeypatch.context() as patch:
            patch.setattr(State, "apply", apply)
            suite.check_copies(evolve(probe, state=own_slots(probe.state)))

    def own_slots(state):
        state = state.copy()
        state.slots = state.slots[:]
        return state

    monkeypatch.setitem(suite._AT_A_DECISION, "copies", check)
    assert "playing on a copy changes the original" in said(tested(games=101), "copies")


def test_a_copy_with_another_future(tested, monkeypatch):
    def copy(state):
        twin = ORIGINAL["copy"](state)
        twin.slots = twin.slots[:]
        twin.slots[state.game.layout.chance] += 1
        return twin

    monkeypatch.setattr(State, "copy", copy)
    assert "a copy is not the same as its original" in said(tested(), "copies")


@pytest.mark.parametrize(
    ("method", "leak", "where"),
    [
        ("view", lambda state, seat: state.snapshot(), "in: view"),
        ("memory", lambda state, seat: {"deck": {"known": state.snapshot()["deck"], "positions": []}}, "in: memory"),
        ("breakdown", lambda state, seat: ORIGINAL["breakdown"](state), "in: scoring lines"),
        (
            "why_not",
            lambda state, text: (why := ORIGINAL["why_not"](state, text)) and f"{why} {state.snapshot()['deck']}",
            "in: refusals",
        ),
    ],
)
def test_something_shown_that_depends_on_a_secret(tested, monkeypatch, method, leak, where):
    monkeypatch.setattr(State, method, leak)
    assert "can tell apart two positions" in (message := said(tested(), "secrets")) and where in message


def test_a_scoring_line_that_gives_a_secret_away_is_named(tested, monkeypatch):
    monkeypatch.setattr(State, "breakdown", lambda state, seat=None: ORIGINAL["breakdown"](state))
    assert "│     cards = sum(" in said(tested(), "secrets")


def test_samples_that_depend_on_the_true_cards_would_give_a_telling_hint(tested, monkeypatch):
    def sample(state, seat, seed):
        return ORIGINAL["sample"](state, seat, seed + hash(state.slots[slot_of(state, "deck")]) % 1000)

    monkeypatch.setattr(State, "sample", sample)
    assert "in: samples" in said(tested(), "secrets")


def test_a_log_that_names_a_hidden_card(tested, monkeypatch):
    monkeypatch.setattr(events, "is_seen_by", lambda *_: True)
    open_deck = edited(PASSING, "    deal all from box to deck\n", "    deal all from box to deck\n    shuffle deck\n")
    message = said(tested(open_deck), "secrets")
    assert "the log tells" in message and "│         move held from me.hand to me.kept" in message


def test_a_log_that_names_a_secret_argument(tested, monkeypatch):
    def events(state, seat=None, last=None):
        whole = [event for event in ORIGINAL["events"](state, None, last) if event.kind == "played"]
        return whole if last == 1 and seat is not None else ORIGINAL["events"](state, seat, last)

    monkeypatch.setattr(State, "events", events)
    assert "the log tells" in (message := said(tested(), "secrets")) and ": keep card(" in message


def test_a_sample_that_forgets_the_seats_own_hand(tested, monkeypatch):
    monkeypatch.setattr(State, "sample", lambda state, seat, seed: ORIGINAL["sample"](state, 1 - seat, seed))
    assert "does not keep what they know" in said(tested(), "samples")


def test_a_sample_that_makes_a_piece(tested, monkeypatch):
    def sample(state, seat, seed):
        twin = ORIGINAL["sample"](state, seat, seed)
        twin.slots[slot_of(twin, "deck")] = (0,) * len(twin.slots[slot_of(twin, "deck")])
        return twin

    monkeypatch.setattr(State, "sample", sample)
    assert "pieces have been made or lost" in said(tested(), "samples")


def test_a_memory_that_is_not_true(tested, monkeypatch):
    wrong = {"deck": {"known": ["card(1)"] * 3, "positions": []}}
    monkeypatch.setattr(State, "memory", lambda state, seat: wrong)
    assert "does not have in `deck` what" in said(tested(), "samples")


def test_a_sample_that_cannot_be_played_on(tested):
    """Nobody is told that p1 has the key, so a sample may give it to another."""
    text = """
        game "The key"
        players 2
        components:
            piece Card: 1 each of key, stone, stick
            each Player: hand: bag of Card, seen by owner
        setup:
            repeat until key in p1.hand:
                move p1.hand to box
                deal 1 from box to p1.hand
        flow:
            as p2: choose wait
            as p1: choose unlock
        actions:
            wait
            unlock: spend key from me.hand to box
    """
    results = tested(text)
    assert "decisions" not in results.findings and "Met in playing on from a sample for p2" in said(results, "samples")


def test_a_sample_that_does_not_end(tested, monkeypatch):
    monkeypatch.setattr(State, "playout", lambda state, seed, limit: ORIGINAL["playout"](state, seed, 0))
    assert "does not end within" in said(tested(), "samples")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda save: evolve(save, moves=save.moves[:-1]), "a save of 8 moves is read as 7"),
        (lambda save: evolve(save, seed=save.seed + 1, moves=()), "a save of 8 moves is read as 0"),
        (lambda save: evolve(save, moves=save.moves[1::-1] + save.moves[2:]), "is refused"),
    ],
)
def test_a_save_that_loses_something(tested, monkeypatch, damage, message):
    monkeypatch.setattr(resuming, "read_save", lambda path: damage(read_save(path)))
    assert message in said(tested(), "saves")


def test_a_save_that_resumes_as_another_game(tested, monkeypatch):
    def misread(path):
        path.write_text(path.read_text("utf-8").replace("sum(held.points", "sum(held.points + 1"), "utf-8")
        return read_save(path)

    monkeypatch.setattr(resuming, "read_save", misread)
    assert "in: scores" in said(tested(), "saves")


def test_a_game_that_depends_on_the_process(tested, monkeypatch):
    monkeypatch.setattr(State, "moves", lambda state: ORIGINAL["moves"](state)[::-1])
    assert "seed 0 gives two different games in two processes" in said(tested(seeds_too=True, games=1), "seeds")


def refuse_to_play(game, seed, max_moves):
    raise ValueError(f"game {seed}, hash seed {os.environ['PYTHONHASHSEED']}")


@pytest.mark.parametrize(("ours", "theirs"), [("1", "2"), ("2", "1"), ("random", "1")])
def test_the_other_process_has_another_hash_seed_and_its_failure_is_reported(tested, monkeypatch, ours, theirs):
    monkeypatch.setenv("PYTHONHASHSEED", ours)
    monkeypatch.setattr(seeds, "record", refuse_to_play)
    assert f"game 0, hash seed {theirs}" in said(tested(seeds_too=True, games=1), "seeds")


def test_a_fault_is_still_reported_when_its_save_cannot_be_written(tested, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(written(tmp_path, "a file, where a folder should be", "data")))
    results = tested(max_moves=2, games=1)
    assert "It could not be saved" in said(results, "ending") and results.findings["ending"].save is None
