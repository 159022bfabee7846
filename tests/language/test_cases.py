"""Every `.rules` file here does what it says, and every build of it plays the same game."""

from random import Random

import pytest

from rulesrun import RulesError
from rulesrun_interpreter.ir.verifier import verify
from tests.language.cases import FOLDER, LONGEST_GAME, Case, all_cases, faults, faults_of

SEEDS = (1, 2)


@pytest.mark.parametrize("case", all_cases(), ids=str)
def test_case(case):
    report(faults(case))


@pytest.mark.slow
@pytest.mark.parametrize(
    "case", [case for case in all_cases() if not case.expects("error") and not case.setting("slow")], ids=str
)
def test_every_build_of_a_case_plays_the_same_game(case):
    optimised, plain = case.load(), case.load(optimise=False)
    verify(optimised.unit)
    verify(plain.unit)
    report([f"unoptimised: {each}" for each in faults_of(case, plain)])
    for seed in SEEDS:
        narrated = course(optimised, seed)
        assert course(plain, seed) == narrated
        assert course(optimised, seed, silent=True)[0] == course(plain, seed, silent=True)[0] == narrated[0]
        assert outcome(optimised, seed) == outcome(plain, seed) == outcome(optimised, seed, narrate_start=True)


def report(differences):
    if differences:
        pytest.fail("\n\n".join(differences), pytrace=False)


def course(game, seed, silent=False):
    """Each position of a random game, to its end or its mistake; and what each seat was told."""
    positions, random = [], Random(seed)
    try:
        state = game.start(seed).silenced() if silent else game.start(seed)
        while True:
            moves = state.moves()
            positions.append((state.snapshot(), state.to_move, [str(move) for move in moves], state.scores))
            if state.over or state.decisions == LONGEST_GAME:
                break
            state.apply(random.choice(moves))
        return [*positions, state.winners], [] if silent else [state.log(seat) for seat in range(game.players)]
    except RulesError as error:
        return [*positions, where(error)], []


def outcome(game, seed, narrate_start=False):
    try:
        end = (game.start(seed) if narrate_start else game).playout(seed, LONGEST_GAME)
        return end.over, end.decisions, end.scores, end.winners, end.state.snapshot()
    except RulesError as error:
        return where(error)


def where(error):
    # Builds may run out of steps at different lines of one cycle.
    return [(each.title, "steps" in each.title or each.span.line) for each in error.diagnostics]


GAME = 'game "G"\nplayers 1\nflow:\n    as p1: choose wait{}\nactions:\n    wait\n'


@pytest.mark.parametrize(
    ("text", "complaints"),
    [
        (GAME.format(""), []),
        (GAME.format(", wiat  # error: `wiat` ... `wait`"), []),
        (GAME.format(", wiat"), ["surplus error"]),
        (GAME.format("  # error: anything"), ["missing error"]),
        (GAME.format(", wiat  # error: other words"), ["surplus error", "missing error"]),
        (GAME.format(", wiat\n# error: `wiat`"), ["surplus error", "missing error"]),
        (GAME.format(", wiat  # warning: `wiat`"), ["surplus error", "missing warning"]),
        (GAME.format("") + 'example "E":\n    expect over\n', ["surplus error in play"]),
    ],
)
def test_the_runner_notices_missing_and_surplus_mistakes(text, complaints):
    found = faults(Case("made up", FOLDER / "made_up.rules", text))
    assert [each.partition(":")[0].partition(" at ")[0] for each in found] == complaints
