"""Statements put together with no regard for types, out of the values at the edges of the language.

Each is an action of its own, so one load tries many: those that the checker accepts are played in both builds.
"""

from __future__ import annotations

import re
from collections import Counter
from random import Random

from rulesrun import Game, RulesError
from rulesrun.testing.pieces import check_conservation
from rulesrun.testing.random_games import expect_same
from tests.hardening.invariants import hold_memory
from tests.hardening.outcomes import checked_text, hold_located

TABLE = """\
game "Soup"
players 2
components:
    board Cell: hex of 2 by 2
    board Spot: ring of 3
    piece Card(v: 1..2): 2 of each
    piece Die(changing pips: 1..2): 3 of die
    piece Gem(worth: number or none = none, needs: bag of Card = [card(1)]): 0 of gem
    heap: bag of Card or Die
    deck: pile of Card, top shown
    line: row of Card or Die
    pocket: slot of Die
    gems: bag of Gem
    each Player:
        each Spot: z: bag of Card
    n = 1
    most = 9223372036854775807
    who: Player or none
    some: list of number = [2, 1]
    grid: list of list of Player
setup:
    move [card(1), die(2)] from box to heap
    move card(2) from box to deck
    move [die(1), card(1)] from box to line
flow:
    as p1: choose all_of
actions all_of:
    wait
"""
VALUES = [
    *("0", "1", "-1", "n", "most", "(-most - 1)", "9223372036854775807", "yes", "(n == 1)", "none", "me", "who"),
    *("[]", "[[]]", "[none]", "[[1], []]", "[me, none]", "(1..0)", "some", "grid", "Player", "others", "next_player"),
    *("north", "east", "a1", "Cell", "Spot", "Card", "Die", "Gem", "gem", "die", "card(1)", "card(n)", "die(2)"),
    *("heap", "line", "pocket", "gems", "top(deck)", "me.z", "(each z)", "first([])", "min([])", "(0 of gem)", "x"),
]
# In what follows, `_` is any value, `X` one that may use `x`, and `@` a zone.
ZONES = ["heap", "line", "pocket", "deck", "gems", "box", "each z", "me.z", "me.z[_]", "line[_]"]
FORMS = [
    *("[_]", "[_, _]", "(_ if _ else _)", "(_ if n == 1 else _)", "(_ if n == 2 else _)", "(_ if yes else _)", "-_"),
    *(f"(_ {sign} _)" for sign in ["+", "+", "-", "*", "/", "%", "==", "<", "in", "within", "..", "of", "and"]),
    *("_[_]", "Cell[_, _]", "[X for x in _]", "[X for x in _]", "[x in _ where X]", "[x in _ while X]"),
    *("[x in _ by most X]", "[x in _ with least x]", "reachable(x from _ through X)", "lines(Cell, _)"),
    *(f"_.{name}" for name in ["number", "v", "pips", "worth", "needs", "score", "z"]),
    *(f"{name}(_, _)" for name in ["count", "position", "parts", "max", "ray"]),
    *(f"{name}(_)" for name in ["count", "sum", "min", "any", "all", "first", "last", "top", "sole", "distinct"]),
    *(f"{name}(_)" for name in ["reversed", "random", "clockwise", "abs", "copies", "parts", "neighbours", "die"]),
]
STATEMENTS = [
    *[': say "{_}"'] * 8,
    *(f": {name} {sign} _" for name in ["n", "who", "some", "grid"] for sign in ["=", "+="]),
    *(": move _ from @ to @", ": move up to _ from @ to @", ": move all _ from @ to @", ": move all _ to @"),
    *(": move @ to @", ": spend _ from @ to @", ": deal _ from @ to @", ": deal up to 1 of _ from @ to @"),
    *(
        ": deal all from @ to @",
        ": swap @ with @",
        ": roll @",
        ": roll _ in @",
        ": set pips of @ to _",
        ": show @ to _",
    ),
    *(": show _ in @", ": point out x in @ where X", ': for x in _: say "{X}"', ": repeat _ % 3 times: n += 1"),
    *(": eliminate _", ": give turn to _", ": end game won by _", ": do effect of _", ': require _ because "{_}"'),
    *('(x in _): say "{X}"', '(x in _): say "{x}"', '(x in _ when _): say "{x}"', "(x in _): spend x from @ to @"),
]


def soup(seed: int, statements: int = 60) -> str:
    random = Random(seed)

    def filled(form: str, depth: int, has_x: bool = False) -> str:
        form = re.sub("@", lambda _: random.choice(ZONES), form)
        return re.sub("_|X", lambda hole: value(depth, has_x or hole[0] == "X"), form)

    def value(depth: int, has_x: bool) -> str:
        if random.random() < 0.4 * depth:
            return filled(random.choice(FORMS), depth - 1, has_x)
        return "x" if has_x and random.random() < 0.6 else random.choice(VALUES)

    lines = (filled(random.choice(STATEMENTS), random.choice([1, 1, 2])) for _ in range(statements))
    return TABLE + "".join(f"    do{at}{line}\n" for at, line in enumerate(lines))


def hold_soup(text: str) -> Counter[str]:
    seen, lines = Counter[str](), text.splitlines(keepends=True)
    while True:
        try:
            checked = checked_text("".join(lines))
            states = [Game(checked, optimise=optimise).start(0) for optimise in (False, True)]
            break
        except RulesError as error:
            hold_located(error)
            wrong = {each.span.line for each in error.diagnostics if lines[each.span.line - 1].startswith("    do")}
            if not wrong:
                return seen + Counter(["tables refused"])
            seen["statements refused"] += len(wrong)
            lines = [line for number, line in enumerate(lines, 1) if number not in wrong]
    expect_same("the optimised build has other moves", *({"moves": each.moves()} for each in states))
    for at in range(min(len(states[0].moves()), 200)):
        results = []
        for state in (each.copy() for each in states):
            try:
                state.apply(move := state.moves()[at])
                check_conservation(state)
                hold_memory(state, 1)
                results.append({str(move): (state.snapshot(), state.log(1), state.winners)})
            except RulesError as error:
                hold_located(error)
                results.append({str(move): "an error"})
        expect_same("the optimised build plays another game", *results)
        seen["moves stopped in play" if "an error" in results[0].values() else "moves played"] += 1
    return seen
