"""Whatever is done to the order of turns, `next_to_play` names who does play next."""

from hypothesis import given
from hypothesis import strategies as st

GAME = """\
game "Order"
players 4
components:
    foretold: Player or none
actions:
    freeze(player in Player): skip player
    hurry(player in Player): give extra turn to player
    call(player in Player): give turn to player
    oust(player in [p3, p4]): eliminate player
    flip: reverse turns
    done:
        foretold = next_to_play
        end turn
flow:
    take turns:
        repeat while yes: choose freeze, hurry, call, oust, flip, done
"""
CHANGES = [f"{verb} p{seat}" for verb in ("freeze", "hurry", "call") for seat in (1, 2, 3, 4)] + ["oust p3", "flip"]


def test_next_to_play_comes_true(rules):
    game = rules(GAME)

    @given(st.lists(st.lists(st.sampled_from(CHANGES), max_size=6), min_size=3, max_size=6))
    def check(turns):
        state = game.start(0)
        for moves in turns:
            for move in [*moves, "done"]:
                state.apply(move)
            assert state.snapshot()["foretold"] == f"p{state.to_move + 1}"

    check()
