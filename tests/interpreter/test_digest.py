from collections import Counter
from random import Random

import pytest

import rulesrun
from rulesrun_interpreter.play.digest import Digester

PASSING = """
game "Passing"
players 3
components:
    piece Card: 1 each of ace, king, queen
    piece Die(changing pips: 1..6): 1 of die
    board Pit: list of 2
    each Player:
        hand: bag of Card, seen by owner
        each Pit: cup: slot of Die
setup:
    deal 1 of Card from box to each hand
flow:
    as p1: choose go
actions:
    go:
        rotate each hand by 1
        move die(3) from box to p2.cup[2]
triggers:
    idle: after go:
        move up to 1 of ace from box to me.hand
    busy: after go:
        say "done"
"""


def from_events(state):
    """The same figures, the slow way."""
    seats, program = state.game.program.players.names, state.game.program
    faces = {
        type.family.names[piece]: type.faces[type.face_of(piece)].name
        for type in program.piece_types.values()
        for piece in type.pieces
    }
    gained, ran, fired, idle = [set() for _ in seats], Counter(), Counter(), set()
    for event in state.events():
        if event.kind == "trigger":
            ran[event.name] += 1
            idle.add(event.name)
        elif event.cause in idle and not (event.kind == "award" and not event.count):
            idle.remove(event.cause)
            fired[event.cause] += 1
        if event.kind == "moved":
            for seat, name in enumerate(seats):
                if name in event.target.owners and name not in event.source.owners:
                    gained[seat].update(faces[piece] for piece in event.pieces)
    return gained, ran, fired


@pytest.mark.parametrize("name", list(rulesrun.shipped_games()))
def test_a_digest_says_what_the_events_do(name):
    game = rulesrun.load(name)
    state, random = game.start(3), Random(3)
    while not state.over and state.decisions < 300:
        state.apply(random.choice(state.moves()))
    digester = Digester(game)
    digest = digester.digest(state)
    assert digest[:3] == from_events(state)
    turns = Counter(event.seat for event in state.events() if event.kind == "turn")
    assert digest.turns == [turns[seat] for seat in range(game.players)]
    assert set().union(*digest.gained) <= set(digester.faces)


def test_passed_hands_and_personal_boards_count_and_an_idle_trigger_does_not(rules):
    game = rules(PASSING)
    state = game.start(1)
    before = state.snapshot()["hand"]
    state.apply("go")
    after = state.snapshot()["hand"]
    gained, ran, fired, *_ = Digester(game).digest(state)
    assert gained == [{*before[seat], *after[seat], *["die"] * (seat == "p2")} for seat in ("p1", "p2", "p3")]
    assert (ran, fired) == ({"idle": 1, "busy": 1}, {"busy": 1})
