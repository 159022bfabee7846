"""Conservation: pieces only move, so a position holds just those that the rules declare."""

from __future__ import annotations

from collections import Counter

from rulesrun.testing.random_games import failure
from rulesrun_dsl.english import listed
from rulesrun_interpreter.play.state import State


def check_conservation(state: State) -> None:
    program, layout = state.game.program, state.game.layout
    found: Counter[str] = Counter()
    for zone in program.zones:
        held = Counter(piece for slot in layout.slots(zone) for piece in zone.pieces(state.slots[slot]))
        for piece, count in held.items():
            type = zone.family.type_of[piece]
            found[type.faces[type.face_of(piece)].name] += count
    declared = {face.name: face.copies for type in program.piece_types.values() for face in type.faces}
    wrong = [
        f"{found[name]} `{name}` in place of {copies}" for name, copies in declared.items() if found[name] != copies
    ]
    if wrong:
        raise failure(f"pieces have been made or lost: there are {listed(wrong, 'and')}")
