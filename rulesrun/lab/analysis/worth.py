"""What an action or a face is worth, by restricted play: forbid it to one seat, or press it on one, and count the loss.

Each judgement is made twice. Loosely, it picks the suspects from the first games. Then, with `sure`, it is made of
fresh games, which had no part in picking them.
"""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median

from attrs import define

from rulesrun.lab.analysis.evidence import Result
from rulesrun.lab.analysis.matches import SURE, Gap, Match
from rulesrun_dsl.model.program import Order

ACTION = "action"
# A search makes a slip now and then, so a thing that is chosen less often than this is never used.
RARE = 0.01
_FEWEST_OFFERS = 30
# Losses, as parts of an even share of the wins.
_STRONG, _WEAK, _NEGLIGIBLE = 0.3, 0.15, 0.25
_LOOSELY = 0.6
_SELDOM_CHOSEN, _MOSTLY_CHOSEN, _FEW_USES, _MAIN_PART = 0.05, 0.6, 2, 1 / 3


@define(eq=False)
class Thing:
    """`family` is a piece type's name, or ACTION. It has so many `uses` by each user, and is this `part` of all moves.

    `company` is how far its users' wins are from even, in standard errors. The matches are of a seat that is forbidden
    it, that prefers it, and that prefers it and otherwise plays at random.
    """

    name: str
    family: str
    offers: int
    chosen: float
    used: float
    uses: float
    part: float
    company: float
    without: Match | None = None
    preferring: Match | None = None
    mindless: Match | None = None


def things_in(survey: Result) -> list[Thing]:
    """All that the bots were often enough free to use or to leave."""
    program, found, things = survey.arm.game.program, survey.estimates, []
    families = {face.name: name for name, type in program.piece_types.items() for face in type.faces}
    wins = [found[name].value for seat in survey.seats if (name := f"wins.{seat}") in found]
    for name in survey.arm.game.uses.names:
        if (offers := survey.sums[f"chosen.{name}"].count) < _FEWEST_OFFERS or not wins:
            continue
        users, used, company = found.get(f"action_wins.{name}"), found[f"used.{name}"].value, 0.0
        if users and users.interval:
            company = (users.value - sum(wins) / len(wins)) * 4 / (users.interval[1] - users.interval[0])
        taken = found[f"taken.{name}"].value
        uses, part = taken / (used * len(wins)) if used else 0.0, taken / found["decisions"].value
        family = ACTION if name in program.actions else families[name]
        things.append(Thing(name, family, offers, found[f"chosen.{name}"].value, used, uses, part, company))
    return things


def peers_of(thing: Thing, things: Sequence[Thing]) -> list[Thing]:
    return [each for each in things if each.family == thing.family and each is not thing]


def loss(match: Match) -> Gap:
    return -match.gain


def strong_peer(thing: Thing, things: Sequence[Thing]) -> Thing | None:
    """What it must stand out from. Actions need each other, so that is the dearest; among faces, one of the dearer."""
    losses = {each: loss(each.without).value for each in peers_of(thing, things) if each.without}
    if not (peers := sorted(losses, key=losses.__getitem__)):
        return None
    return peers[-1 if thing.family == ACTION else int(0.75 * (len(peers) - 1) + 0.5)]


def weak_peer(thing: Thing, things: Sequence[Thing]) -> Thing | None:
    """One of the less wanted, if the thing is wanted far less than its peers are."""
    peers = sorted(peers_of(thing, things), key=lambda each: each.chosen)
    if not peers or thing.chosen >= peers[len(peers) // 2].chosen / 2:
        return None
    if thing.family == ACTION:
        return peers[-1] if thing.chosen < _SELDOM_CHOSEN else None
    return peers[(len(peers) - 1) // 4]


def is_dominant(thing: Thing, sure: bool) -> bool:
    """A seat loses without this action, and needs no thought beside it."""
    if thing.family != ACTION or not thing.without or not _is_large(loss(thing.without), thing, _STRONG, sure):
        return False
    if not sure:
        return thing.chosen >= _MOSTLY_CHOSEN
    return bool(thing.mindless and loss(thing.mindless).high() < _STRONG * _even(thing))


def stands_out(thing: Thing, peer: Thing | None, things: Sequence[Thing], order: Order | None, sure: bool) -> bool:
    """A seat loses far more without it than without its peer."""
    if not thing.without or not peer or not peer.without:
        return False
    own, other = loss(thing.without), loss(peer.without)
    if thing.family != ACTION and peer.part:
        # A face is missed more for being commoner, and is no stronger for that.
        other *= median([1.0, thing.offers / peer.offers, thing.part / peer.part])
    in_wins = own.value >= 2 * other.value and _is_large(own - other, thing, _STRONG, sure)
    if thing.family != ACTION:
        return in_wins
    points = _points_lost(thing.without, order)
    if thing.uses > _FEW_USES:
        # An action that is most of the moves, or brings most of the points, is simply how the game is played.
        all_points = max(abs(thing.without.score), abs(thing.without.score + points))
        return in_wins and thing.part < _MAIN_PART and points <= all_points / 2
    # Wins cannot fall below none, so that two needed actions may look alike, though one brings far more.
    others = [_points_lost(each.without, order) for each in peers_of(thing, things) if each.without]
    return in_wins or (_is_large(own, thing, _STRONG, sure) and points > 3 * max(0.0, *others) and bool(order))


def is_too_weak(thing: Thing, peer: Thing | None, sure: bool) -> bool:
    """A seat loses far more by preferring it than by preferring its peer, and nothing by going without."""
    if not thing.preferring or not peer or not peer.preferring:
        return False
    own, other = loss(thing.preferring), loss(peer.preferring)
    is_not_missed = thing.without and loss(thing.without).high() < _NEGLIGIBLE * _even(thing)
    if sure and not (is_not_missed or thing.chosen < RARE):
        return False
    large, excess = _WEAK * _even(thing) * (1 if sure else _LOOSELY), own - other
    # Where the peer costs half the wins already, nothing can cost twice as much.
    is_far_worse = own.value >= 2 * other.value or 2 * thing.preferring.wins <= peer.preferring.wins
    return is_far_worse and min(own.value, excess.value) >= large and (not sure or excess.low(SURE) > 0)


def _is_large(gap: Gap, thing: Thing, part: float, sure: bool) -> bool:
    """A thing that few players get hold of is large if it decides their games."""
    large = part * _even(thing) * min(1.0, max(0.2, 2 * thing.used))
    return gap.value >= large and gap.low(SURE) > 0 if sure else gap.value >= _LOOSELY * large and gap.low(1) > 0


def _even(thing: Thing) -> float:
    match = thing.without or thing.preferring
    return max(0.1, match.even if match else 0)


def _points_lost(match: Match, order: Order | None) -> float:
    return (match.score_gain.value if match.score_gain else 0.0) * (1 if order is Order.LOWEST else -1)
