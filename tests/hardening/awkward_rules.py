"""Rules that are large or awkward. Each takes its size, so that a test can use a small one and a measure a large."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen

from tests.hardening.large_rules import Files, chain, choice, game, names, nested, steps


@frozen
class Awkward:
    """At the size `small`, the rules are played. At `large` they are played, or refused for a limit that is named."""

    rules: Callable[[int], Files]
    small: int
    large: int


def each(count: int, *lines: str) -> list[str]:
    """The lines again and again, with `@` for the number of the time, and `~` for the next."""
    return [line.replace("@", str(at)).replace("~", str(at + 1)) for at in range(count) for line in lines]


def cards(count: int, *more: str) -> list[str]:
    return [f"piece Card(v: 1..{count}): 1 of each", "deck: pile of Card, hidden", "heap: bag of Card", *more]


COINS = ["piece Coin: 10000 of coin", "here: pile of Coin", "there: pile of Coin"]
GRID = ["board Cell: grid of 100 by 100", "piece Stone: 10000 of stone", "each Cell: held: slot of Stone"]
FILL = "move all Card from box to deck"

MANY = {
    "statements": Awkward(lambda n: game(["n += 1"] * n), 500, 60_000),
    "statements within the limit": Awkward(lambda n: game(["n += 1"] * n), 1, 9_990),
    "moves within the limit": Awkward(
        lambda n: game(
            ["move n of coin from box to here"] * n, components=["piece Coin: 9 of coin", "here: bag of Coin"]
        ),
        1,
        9_990,
    ),
    "locals": Awkward(lambda n: game(["let a0 = n", *each(n, "let a~ = a@ + 1"), f"n = a{n}"]), 500, 30_000),
    "ifs": Awkward(lambda n: game(each(n, "if n == @: n += 1")), 300, 20_000),
    "elifs": Awkward(lambda n: game(["if n < 0: n = 1", *each(n, "elif n == @: n = 2")]), 300, 20_000),
    "case rows": Awkward(lambda n: game("n = t", terms=["t =", *each(n, " @ if n == @"), " 0 otherwise"]), 300, 20_000),
    "decisions": Awkward(lambda n: game(["as p1: choose wait"] * n), 300, 20_000),
    "ifs with decisions": Awkward(lambda n: game(each(n, "if n == @: as p1: choose wait")), 300, 20_000),
    "phases": Awkward(lambda n: game(each(n, "phase f@: n += 1")), 300, 20_000),
    "loops in a row": Awkward(lambda n: game(each(n, "for x in [n, @]: n = x")), 200, 20_000),
    "actions": Awkward(lambda n: game(f"as p1: choose {names(n)}", actions=each(n, "x@: n += @")), 300, 10_000),
    "actions asked about": Awkward(
        lambda n: game("if p1 can all_of: n = 1", **{"actions all_of": each(n, "x@: require n == @")}), 300, 10_000
    ),
    "actions that ask the next": Awkward(
        lambda n: game("as p1: choose x0", actions=[*each(n, "x@: require can x~"), f"x{n}"]), 50, 5_000
    ),
    "actions that offer the next": Awkward(
        lambda n: game("as p1: choose x0", actions=[*each(n, "x@: choose x~"), f"x{n}"]), 100, 10_000
    ),
    "actions at every decision": Awkward(
        lambda n: game(["as p1: choose all_of"] * n, **{"actions all_of": each(n, "x@")}), 20, 2_000
    ),
    "guards": Awkward(lambda n: game("as p1: choose x", actions=["x:", *each(n, " require n != ~")]), 300, 20_000),
    "spends": Awkward(
        lambda n: game(
            "move all Coin from box to here\nas p1: choose x",
            components=COINS,
            actions=["x:", *[" spend coin from here to there"] * n],
        ),
        20,
        3_000,
    ),
    "triggers": Awkward(lambda n: game(triggers=each(n, "t@: after wait: n += 1")), 100, 10_000),
    "reactions": Awkward(lambda n: game(triggers=each(n, "t@: before wait: if n > @: cancel")), 100, 10_000),
    "triggers on every move": Awkward(
        lambda n: game(
            ["move coin from box to here"] * n,
            components=COINS,
            triggers=each(n, "t@: when c enters here: n += 1"),
        ),
        20,
        2_000,
    ),
    "variables": Awkward(lambda n: game(components=each(n, "v@ = 0")), 500, 50_000),
    "zones": Awkward(
        lambda n: game("move all Coin to box", components=[COINS[0], *each(n, "z@: bag of Coin")]), 200, 20_000
    ),
    "zones swept again and again": Awkward(
        lambda n: game(["move all Coin to box"] * n, components=[COINS[0], *each(n, "z@: bag of Coin")]), 20, 2_000
    ),
    "faces by name": Awkward(lambda n: game(components=f"piece Card: 1 each of {names(n)}"), 500, 10_000),
    "faces with effects": Awkward(
        lambda n: game("as p1: do effect of x0", components=["piece Card:", *each(n, " 1 of x@: n += @")]), 200, 10_000
    ),
    "piece types": Awkward(lambda n: game(components=each(n, "piece P@: 1 of x@")), 200, 10_000),
    "kinds": Awkward(lambda n: game(components=each(n, "kind K@: x@")), 200, 10_000),
    "attributes": Awkward(
        lambda n: game(components=f"piece Card(v: 1..{n}, {', '.join(each(n, 'a@: number = v'))}): 1 of each"),
        20,
        5_000,
    ),
    "options that use the next": Awkward(lambda n: game(options=[*each(n, "o@ = o~ + 1"), f"o{n} = 1"]), 50, 20_000),
    "terms": Awkward(lambda n: game(terms=each(n, "t@ = n + @")), 500, 30_000),
    "scoring lines": Awkward(lambda n: game(scoring=[*each(n, "l@ = n + @"), "highest wins"]), 300, 20_000),
    "variants": Awkward(lambda n: game() + "\n".join(each(n, "variant v@:\n options:\n  o = @")), 200, 20_000),
    "values in a message": Awkward(lambda n: game(f'say "{"{n}" * n}"'), 500, 100_000),
    "values for max": Awkward(lambda n: game(f"n = max({'n, ' * n})"), 300, 50_000),
    "conditions in a query": Awkward(lambda n: game(f"n = count(x in 1..3{' where x > n' * n})"), 50, 20_000),
}

HUGE = {
    "blank lines": Awkward(lambda n: game() + "\n" * n, 5_000, 990_000),
    "accents on one letter": Awkward(lambda n: game() + "# a" + "\u0301\u0316" * n, 500, 240_000),
    "a range to choose from": Awkward(lambda n: choice(f"a in 1..{n}"), 100, 10**18),
    "a range to go through": Awkward(lambda n: game(f"for x in n..{n}: n = x"), 100, 10**18),
    "a range of times": Awkward(lambda n: game(f"repeat {n} times: as p1: choose wait"), 100, 10**18),
    "a range at random": Awkward(lambda n: game(f"n = random(1..{n})"), 100, 10**18),
    "a range of faces": Awkward(lambda n: game(components=cards(n)), 100, 10**18),
    "a quantity": Awkward(lambda n: game(f"move up to {n} of coin from box to here", components=COINS), 100, 10**18),
    "a deal": Awkward(
        lambda n: game(f"deal up to {n} from here to each z", components=[*COINS, "each Player: z: bag of Coin"]),
        100,
        400_000,
    ),
    "parts of a state": Awkward(
        lambda n: game(components=f"piece Die({', '.join(each(n, 'changing s@: 1..2'))}): 1 of die"), 5, 20_000
    ),
    "terms that double": Awkward(lambda n: game(f"n = t{n - 1}", terms=chain(n, "@ + @")), 8, 99),
    "steps that double": Awkward(lambda n: game(f"s{n - 1}", terms=steps(n, 2)), 8, 99),
    "asking that doubles": Awkward(
        lambda n: game("as p1: choose x0", actions=[*each(n, "x@: require can x~ and can x~"), f"x{n}"]), 8, 60
    ),
    "a constant list that squares": Awkward(
        lambda n: game(["let a0 = [1, 2]", *each(n, "let a~ = [a@, a@]"), f'say "{{a{n}}}"']), 3, 60
    ),
    "a list that squares in play": Awkward(
        lambda n: game(["let a0 = [n, n]", *each(n, "let a~ = [a@, a@]"), f'say "{{a{n}}}"']), 3, 60
    ),
    "lists of long lists": Awkward(
        lambda n: game(f"kept = [x..x + {n} for x in n..{n}]", components="kept = [[1]]"), 20, 9_000
    ),
    "a number that doubles": Awkward(
        lambda n: game(["let a0 = n + 1", *each(n, "let a~ = a@ + a@"), f'say "{{a{n}}}"']), 20, 20_000
    ),
    "loops that hold secrets": Awkward(
        lambda n: game(nested(["repeat while n > 0:"] * n, "as p1: choose wait"), components=cards(3)),
        8,
        90,
    ),
    "a sorted query of pairs": Awkward(
        lambda n: game(f"n = count([a for a in n..{n} for b in 1..{n} with most a])"), 20, 990
    ),
    "lists taken from lists": Awkward(
        lambda n: game(f"repeat {n} times: n = count(kept - reversed(kept))", components="kept = 1..10000"), 0, 500
    ),
    "a pile shuffled again and again": Awkward(
        lambda n: game(f"move all Coin from box to here\nrepeat {n} times: shuffle here", components=COINS), 2, 400_000
    ),
    "a pile moved again and again": Awkward(
        lambda n: game(
            f"move all Coin from box to here\nrepeat {n} times:\n move here to there\n move there to here",
            components=COINS,
        ),
        2,
        400_000,
    ),
    "a pile dealt again and again": Awkward(
        lambda n: game(
            f"move all Coin from box to here\nrepeat {n} times: deal 1 from here to bottom of here", components=COINS
        ),
        20,
        400_000,
    ),
    "a board turned again and again": Awkward(
        lambda n: game(f"repeat {n} times: rotate each held by 1", components=GRID), 1, 400_000
    ),
    "a wide bag moved again and again": Awkward(
        lambda n: game(
            f"move all Card from box to heap\nrepeat {n} times:\n move heap to box\n move all Card from box to heap",
            components=cards(10_000),
        ),
        0,
        400_000,
    ),
    "a deck dealt out": Awkward(
        lambda n: game(
            f"{FILL}\nshuffle deck\ndeal all from deck to each hand",
            players=32,
            components=cards(n, "each Player: hand: bag of Card, seen by owner"),
        ),
        200,
        10_000,
    ),
    "a card to choose": Awkward(
        lambda n: choice("card in heap", *cards(n), setup="move all Card from box to heap"), 200, 10_000
    ),
    "cards to choose": Awkward(
        lambda n: choice("two in parts(heap, 2)", *cards(n), setup="move all Card from box to heap"), 20, 10_000
    ),
    "a wide bag at every place": Awkward(
        lambda n: game(
            "deal all from box to each z", components=cards(n, f"board Spot: list of {n}", "each Spot: z: bag of Card")
        ),
        100,
        10_000,
    ),
    "an attribute read again and again": Awkward(
        lambda n: game(["let c = top(deck)", "show c", *["if no: n = c.v"] * n], components=cards(10_000)), 2, 20_000
    ),
    "a hint on a large deck": Awkward(
        lambda n: game(f"{FILL}\nshuffle deck\npoint out c in deck where c.v % 2 == 0", components=cards(n)), 50, 10_000
    ),
    "lines on a large board": Awkward(
        lambda n: choice(
            "cell in Cell where not any(all(c.held != none for c in l) for l in lines(Cell, 5) where cell in l)",
            f"board Cell: grid of {n} by {n}",
            *GRID[1:],
        ),
        8,
        100,
    ),
    "lines asked for again and again": Awkward(
        lambda n: game(["n = count(lines(Cell, 50))"] * n, components="board Cell: grid of 100 by 100"), 0, 1_000
    ),
    "a search of a large board": Awkward(
        lambda n: game(
            f"repeat {n} times: n = count(reachable(c from a1 through [x in neighbours(c) where x.held == none]))",
            components=GRID,
        ),
        1,
        1_000,
    ),
    "triggers that feed each other": Awkward(
        lambda n: game(
            "move coin from box to here",
            components=COINS,
            triggers=[
                f"ping: when c enters here: if n < {n}: move c from here to there",
                *("pong: when c enters there:", " n += 1", " move c from there to here"),
            ],
        ),
        50,
        10**18,
    ),
    "turns with no decision": Awkward(lambda n: game(f"take turns until n == {n}: n += 1"), 50, 10**18),
}

AWKWARD = {f"many {name}": rules for name, rules in MANY.items()} | HUGE
