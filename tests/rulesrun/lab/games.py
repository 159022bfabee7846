"""Small games whose figures are known."""

RACE = """\
game "Race"
players 2 to 4
options:
    rounds = 3 (1 to 5000)
    head_start = 0
    unused = no
    trap = 0
components:
    piece Coin: 4 each of gold, silver
    each Player: purse: bag of Coin
    rolled = 0
setup:
    award head_start to p1 for start
flow:
    repeat rounds times:
        for player in Player:
            as player: choose run, dig
actions:
    run:
        rolled = random(1..6)
        award 6 * rolled / (6 if rolled != trap else 0) to me for steps
    dig:
        require count(me.purse) == 0
        move random([gold, silver]) from box to me.purse
triggers:
    lucky: after run:
        if rolled == 6:
            award 1 to me for luck
scoring:
    awarded start, steps, luck
    treasure = 9 * count(me.purse, gold)
    highest wins
    measure coins = count(me.purse)
    measure golds = count(me.purse, gold)

variant no_digging:
    actions:
        replace dig:
            require no
"""

# One line of play: p1 leads by 2, p2 by 1, they draw level, p2 leads again, and p1 wins by 4.
SCRIPTED = """\
game "Scripted"
players 2
components:
    piece Prize: 1 each of cup, spoon
    each Player: shelf: bag of Prize
    turn = 1
flow:
    take turns from p1 until turn > 5:
        choose gain, never
actions:
    gain(style in 1..2):
        award [2, 3, 1, 1, 5][turn] to me for points
        turn += 1
    never:
        require turn > 99
triggers:
    prize: after gain:
        if turn == 6:
            move cup from box to me.shelf
scoring:
    awarded points
    highest wins
    measure prizes = count(me.shelf)
"""

BOT = """\
class Runner:
    def choose(self, decision):
        return "run"


class Broken:
    def choose(self, decision):
        return 1 / 0
"""

# Everybody throws once, and they win together if the total is high enough.
RAFT = """\
game "Raft"
players 1 to 3
options:
    shore = 4 (1 to 9)
components:
    gone = 0
flow:
    take turns once: choose paddle, drift
actions:
    paddle: gone += random(2..6)
    drift: gone += random(0..2)
scoring:
    won by Player if gone >= shore * count(Player) else []
    measure stuck = gone < 4
"""

# The seats are fair when `gift` is 2 * `toll` + 37.
TOLL = """\
game "Toll"
players 2
options:
    gift = 0 (0 to 1000)
    toll = 0 (0 to 20)
    laps = 2 (1 to 40)
    spare = 5
    flip = no
    sides = 6 (0 to 6)
setup:
    award gift to p2 for points
    award 2 * toll + 37 to p1 for points
flow:
    repeat laps times:
        take turns once: choose throw
actions:
    throw: award random(1..6) * sides / sides to me for points
scoring:
    awarded points
    highest wins
"""
