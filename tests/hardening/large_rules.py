"""Rules at each limit, just past it, and merely large or awkward within the limits."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from attrs import frozen

import rulesrun
from rulesrun import State
from rulesrun_dsl import limits

Files = str | dict[str, str]


def game(flow: str | Iterable[str] = 'say "x"', players: int = 2, **sections: str | Iterable[str]) -> str:
    """A game with the variable `n`, whose flow is followed by one decision."""
    parts = {"components": (), "flow": flow, "actions": (), **sections}
    always = {"components": ["n = 0"], "flow": ["as p1: choose wait"], "actions": ["wait"]}
    lines = ['game "Large"', f"players {players}"]
    for name, body in parts.items():
        body = body.splitlines() if isinstance(body, str) else body
        lines += [f"{name}:", *(f" {line}" for line in (*body, *always.get(name, ())))]
    return "\n".join(lines) + "\n"


def names(count: int, stem: str = "x", between: str = ", ") -> str:
    return between.join(f"{stem}{at}" for at in range(count))


def nested(headers: Iterable[str], last: str) -> list[str]:
    return [" " * depth + line for depth, line in enumerate([*headers, last])]


def chain(count: int, body: str, first: str = "n + 1") -> list[str]:
    """Terms t0 to t{count - 1}, each made from the one before, which is `@` in the body."""
    return [f"t0 = {first}", *(f"t{at} = {body.replace('@', f't{at - 1}')}" for at in range(1, count))]


def steps(count: int, times: int = 1) -> list[str]:
    bodies = [["n += 1"], *([f"s{at}"] * times for at in range(count - 1))]
    return [line for at, body in enumerate(bodies) for line in (f"step s{at}:", *(f" {each}" for each in body))]


def padded(size: int) -> str:
    return game().ljust(size, "#")


def with_libraries(count: int, size: int = 0) -> Files:
    libraries = {f"l{at}.rules": 'library "L"\n'.ljust(size, "#") for at in range(count)}
    return {"game.rules": game() + "".join(f"use l{at}\n" for at in range(count)), **libraries}


def variant_files(count: int) -> Files:
    files = {f"v{at}.rules": f'variant "V" of "v{at + 1}.rules"\n' for at in range(count - 1)}
    return files | {f"v{count - 1}.rules": game()}


def write(files: Files, folder: Path) -> Path:
    files = {"game.rules": files} if isinstance(files, str) else files
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return folder / next(iter(files))


def play(path: Path, decisions: int = 3) -> State:
    """All that playing at a table asks of a game."""
    loaded = rulesrun.load(path)
    state = loaded.start(1)
    while not state.over and state.decisions < decisions:
        state.view(0), state.memory(0), state.sample(0, 1), state.why_not(state.offered[0] + " 0")
        state.apply(str(state.moves()[-1]))
    state.log(0), state.scores, state.winners, loaded.playout(1, decisions)
    return state


@frozen
class Limit:
    """`rules(most)` works, and `rules(past)` is refused with `named` in the message."""

    rules: Callable[[int], Files]
    most: int
    past: int
    named: str


def exactly(rules: Callable[[int], Files], most: int, named: str = "") -> Limit:
    return Limit(rules, most, most + 1, named or f"{most:,}")


def about(rules: Callable[[int], Files], limit: int, cost: float = 1) -> Limit:
    """For a limit that also counts a little of what stands round the thing measured."""
    return Limit(rules, int(limit / cost * 0.95), int(limit / cost * 1.05) + 1, f"{limit:,}")


def choice(parameters: str, *components: str, setup: str = 'say "x"') -> str:
    return game("as p1: choose pick", components=components, actions=[f"pick({parameters})"], setup=setup)


LIMITS = {
    "bytes in a file": exactly(padded, limits.TEXT_BYTES),
    "bytes in all files": about(lambda size: with_libraries(2, size // 2), limits.TEXT_BYTES),
    "files": exactly(lambda count: with_libraries(count - 1), limits.FILES),
    "files built on each other": exactly(variant_files, limits.FILES),
    "brackets": about(lambda depth: game(f"n = {'(' * depth}n{')' * depth}"), limits.NESTING),
    "lists in lists": exactly(lambda depth: game(f"n = count({'[' * depth}n{']' * depth})"), limits.LIST_NESTING),
    "calls in calls": about(lambda depth: game(f"n = {'abs(' * depth}n{')' * depth}"), limits.NESTING),
    "a chain of signs": about(lambda count: game("n = " + " + ".join(["n"] * count)), limits.NESTING),
    "blocks": about(lambda depth: game(nested(["if n == 0:"] * depth, "n = 1")), limits.NESTING),
    "blocks on one line": about(lambda depth: game("if n == 0: " * depth + "n = 1"), limits.NESTING),
    "terms in terms": exactly(lambda count: game(f"n = t{count - 1}", terms=chain(count, "@ + 1")), limits.NESTING),
    "steps in steps": exactly(lambda count: game(f"s{count - 1}", terms=steps(count)), limits.NESTING),
    "nesting with terms written out": about(
        lambda depth: game("n = t9", terms=chain(10, "@" + " + n" * (depth - 1), "n" + " + n" * (depth - 1))),
        limits.INLINED_NESTING,
        10,
    ),
    "values for max": about(lambda count: game(f"n = max({'n, ' * count})"), limits.CHAIN),
    "guards": about(
        lambda count: game("as p1: choose x", actions=["x:", *(f" require n != {at + 1}" for at in range(count))]),
        limits.CHAIN,
    ),
    "scoring lines": exactly(
        lambda count: game(scoring=[*(f"l{at} = n" for at in range(count)), "highest wins"]), 400, "limit"
    ),
    "loops": exactly(lambda depth: game(nested(["for x in [n]:"] * depth, "n += 1")), limits.LOOP_NESTING),
    "loops in a query": exactly(lambda depth: game(f"n = count(x{' for x in [n]' * depth})"), limits.LOOP_NESTING),
    "arguments": exactly(lambda count: choice(", ".join(f"a{at} in n..n" for at in range(count))), limits.LOOP_NESTING),
    "digits": exactly(lambda digits: game(f"n = {'1' * digits}"), limits.DIGITS, f"{limits.LARGEST_NUMBER:,}"),
    "a name": exactly(lambda n: game(f"{'v' * n} = 1", components=f"{'v' * n} = 0"), limits.NAME),
    "a message": exactly(lambda n: game(f'say "{"a" * n}"'), limits.MESSAGE),
    "a written number": exactly(lambda number: game(f"n = {number}"), limits.LARGEST_NUMBER),
    "a sum": exactly(lambda number: game(f"n = 5\nn += {number - 5}"), limits.LARGEST_NUMBER),
    "a product": Limit(lambda root: game(f"n = {root}\nn = n * n"), 3037000499, 3037000500, f"{2**63 - 1:,}"),
    "players": exactly(lambda count: game(players=count), limits.PLAYERS),
    "pieces": exactly(
        lambda count: game(
            "move all Coin from box to pile\nshuffle pile",
            components=[f"piece Coin: {count} of coin", "pile: pile of Coin, hidden"],
        ),
        limits.PIECES,
    ),
    "faces": exactly(
        lambda count: game(
            "move all Card from box to deck\nshuffle deck\ndeal 5 from deck to each hand",
            components=[
                f"piece Card(v: 1..{count // 2}, w: 1..2): 1 of each",
                *["piece Spare: 0 of spare"] * (count % 2),
                "deck: pile of Card, hidden",
                "each Player: hand: bag of Card, seen by owner",
            ],
        ),
        limits.PIECES,
    ),
    "states": exactly(
        lambda count: game(
            "move die from box to cup\nroll cup",
            components=[f"piece Die(changing pips: 1..{count}): 1 of die", "cup: bag of Die, hidden"],
        ),
        limits.PIECES,
    ),
    "places": exactly(lambda count: choice("at in Track", f"board Track: list of {count}"), limits.PLACES),
    "pairs": about(
        lambda count: choice("at in [(Track[1], n) for n in 1..500]", f"board Track: list of {count // 500}"),
        limits.PAIRS,
    ),
    "cells": Limit(
        lambda side: choice(
            "cell in Cell where cell.held == none",
            f"board Cell: grid of {side} by 100",
            "piece Stone: 10000 of stone",
            "each Cell: held: slot of Stone",
        ),
        100,
        101,
        f"{limits.PLACES:,}",
    ),
    "cells in lines": Limit(
        lambda length: game(f"n = count(lines(Cell, {length}))", components="board Cell: grid of 100 by 100"),
        50,
        51,
        "2,000,000",
    ),
    "a written list": exactly(lambda count: game(f"n = count([{'n, ' * count}])"), limits.LIST_LENGTH),
    "a range kept as a list": exactly(
        lambda count: game(f"kept = n + 1..{count}", components="kept: list of number"), limits.LIST_LENGTH
    ),
    "a list that grows": exactly(
        lambda count: game(f"kept = 1..9990\nrepeat {count - 9990} times: kept += 1", components="kept = [1]"),
        limits.LIST_LENGTH,
    ),
    "a query's list": exactly(
        lambda count: game(f"kept = [x + n for x in 1..{count}]", components="kept = [1]"), limits.LIST_LENGTH
    ),
    "items in lists of lists": Limit(
        lambda rows: game(f"kept = [1..10000 for x in n + 1..{rows}]", components="kept = [[1]]"),
        199,
        201,
        f"{limits.LIST_ITEMS:,}",
    ),
    "actions that ask each other": about(
        lambda count: game(actions=[*(f"x{at}: require can x{at + 1}" for at in range(count)), f"x{count}"]),
        limits.NESTING,
    ),
    "moves": Limit(lambda count: choice(f"a in 1..{count}, b in 1..100"), 1000, 1001, f"{limits.CANDIDATES:,}"),
    "parts of a bag": Limit(
        lambda faces: choice(
            "cards in parts(hand)",
            f"piece Card(v: 1..{faces}): 1 of each",
            "hand: bag of Card",
            setup="move all Card from box to hand",
        ),
        16,
        17,
        f"{limits.CANDIDATES:,}",
    ),
    "steps in a loop": about(lambda count: game(f"for x in n..{count}: if x < 0: n = 1"), limits.STEPS),
    "steps in a query": about(lambda count: game(f"n = sum(x for x in n..{count})"), limits.STEPS),
    "steps in a guard": about(lambda count: choice(f"a in 1..1 where all(x >= 0 for x in n..{count})"), limits.STEPS),
    "steps in scoring": about(
        lambda count: game(players=1, scoring=[f"total = sum(x for x in n..{count})", "highest wins"]), limits.STEPS
    ),
    "steps at load": about(lambda count: game(options=[f"total = sum(x for x in 1..{count})"]), limits.STEPS),
    "zones and variables": exactly(
        lambda count: game(
            components=[
                "board Spot: list of 9999",
                *(f"each Spot: v{at} = 0" for at in range(10)),
                *(f"w{at} = 0" for at in range(count - 99_991)),
            ]
        ),
        limits.SLOTS,
    ),
    "terms written out": about(
        lambda parts: game(["n = t"] * (parts // 1000), terms=f"t = count([{'1, ' * 995}])"), limits.CODE_SIZE
    ),
    "statements written out": about(
        lambda count: game(["s"] * (count // 100), terms=["step s:", *[" let a = 1"] * 99]), limits.STATEMENTS
    ),
    "effects in effects": exactly(
        lambda depth: game(
            "as p1: do effect of echo",
            components=[
                f"effects nest {depth} deep",
                *("piece Card:", " 1 of echo:", "  n += 1", f"  if n < {depth}: do effect of echo"),
            ],
        ),
        limits.EFFECT_DEPTH,
    ),
}
