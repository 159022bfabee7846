"""What is wrong with a game, as far as one arm's games can show it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulesrun.lab.analysis.evidence import Result
from rulesrun.lab.analysis.matches import Match
from rulesrun.lab.analysis.worth import RARE
from rulesrun.lab.design.measures import effect_faces
from rulesrun.lab.design.records import CRASHED
from rulesrun.lab.verdict.findings import Claim, Finding, Kind, percent, rounded
from rulesrun_dsl.english import counted, listed

_FEWEST_GAMES, _FEWEST_OFFERS = 20, 150
# A fair game must seldom be accused of anything, so each flaw gets a small part of the usual 5%.
_ACCUSING = 0.005
_FELT_EDGE = 0.03
# How far from an even share to certainty the leader's wins must be, by how much of the game has gone.
_RUNAWAY = {20: 0.65, 30: 0.7, 40: 0.8, 50: 0.9}
_RUNAWAY_DOUBT, _OFTEN_A_LEADER = 0.1, 0.3


def unfinished(result: Result, where: str = "", baseline: Result | None = None) -> Iterator[Finding]:
    """`where` is put after the count, as in ` with 3 players`."""

    crashed, stopped = (baseline.crashed, baseline.stopped) if baseline else (0, 0)

    def share(count: int, before: int) -> str:
        against = f" (against {f'{before:,}' if before else 'none'} {baseline.arm.name})" if baseline else ""
        return f"{count:,} of {counted(result.games, 'game')}{where}{against}"

    if result.crashed:
        records = [fault.record for fault in result.faults if fault.record.ending == CRASHED]
        cause = "".join(f": {each.fault.splitlines()[0].removeprefix('error: ')}" for each in records[:1])
        yield Finding(Kind.CRASHES, None, f"{share(result.crashed, crashed)} crashed{cause}.")
    if result.stopped:
        limit = counted(result.arm.method.max_moves, "move")
        text = f"{share(result.stopped, stopped)} never ended: still going after {limit}."
        yield Finding(Kind.NEVER_ENDS, None, text)


def crashed_in_trial(trial: Result | None, found: Iterable[Finding]) -> list[Finding]:
    """Unless a crash has been found already."""
    if not trial or any(each.kind is Kind.CRASHES for each in found):
        return []
    bots = listed(dict.fromkeys(trial.arm.bots), "and")
    return [each for each in unfinished(trial, f" played by {bots}") if each.kind is Kind.CRASHES]


def never_used(result: Result, names: Iterable[str] | None = None) -> Iterator[Finding]:
    """Of these actions, faces and triggers; or of every action and face."""
    game = result.arm.game
    if result.games < _FEWEST_GAMES:
        return
    for name in dict.fromkeys([*game.uses.names, *effect_faces(game)] if names is None else names):
        chosen, games = result.sums.get(f"chosen.{name}"), counted(result.games, "game")
        if chosen and chosen.count >= _FEWEST_OFFERS and chosen.ratio < RARE:
            times = f"{chosen.count:,} times that they could"
            how = f"hardly ever chose `{name}`: {chosen.total:,} of" if chosen.total else f"never chose `{name}`, in"
            claim = Claim(f"chosen.{name}", float(chosen.ratio), RARE, is_of_the_change=True)
            yield Finding(Kind.NEVER_USED, name, f"The bots {how} the {times}.", claim)
        elif _never(result, f"offered.{name}"):
            yield Finding(Kind.NEVER_USED, name, f"`{name}` was never a legal move, in {games}.")
        elif _never(result, f"effect.{name}"):
            yield Finding(Kind.NEVER_USED, name, f"The effect of `{name}` never ran, in {games}.")
        elif names is not None and _never(result, f"ran.{name}"):
            yield Finding(Kind.NEVER_USED, name, f"The trigger `{name}` never ran, in {games}.")
        elif names is not None and _never(result, f"taken.{name}"):
            yield Finding(Kind.NEVER_USED, name, f"The bots never used `{name}`, in {games}.")


def _never(result: Result, measure: str) -> bool:
    return measure in result.sums and not result.sums[measure].total


def all_luck(match: Match, searches: bool) -> Iterator[Finding]:
    """Of a match against random play. If the bot `searches`, the game is the likelier cause."""
    if not match.is_no_better:
        return
    rivals = "a random team wins" if match.is_team else "an even share is"
    figures = f"{match.tested} wins {percent(match.wins)}{' against random play' * (not match.is_team)}"
    figures += f", and {rivals} {percent(match.even)}"
    if searches:
        text = f"Choices hardly matter, as far as the bots can see: {figures}."
    else:
        text = f"These bots do no better than chance, so their figures say little: {figures}. Leave out --seats."
    yield Finding(Kind.ALL_LUCK, None, text)


def favoured_seat(result: Result, questions: int = 1) -> str | None:
    """The best seat, if some seat is surely, and by enough to feel, off an even share."""
    if not result.fairness:
        return None
    even, seats = result.fairness.even, result.seats
    alpha = _ACCUSING / questions / (len(seats) if len(seats) > 2 else 1)
    for seat in seats:
        low, high = result.surely(f"wins.{seat}", alpha)
        if not low <= even <= high and abs(wins_of(result, seat) - even) >= _FELT_EDGE:
            return max(seats, key=lambda each: wins_of(result, each))
    return None


def wins_of(result: Result, seat: str) -> float:
    return result.estimates[f"wins.{seat}"].value


def seat_edge(result: Result, where: str = "", questions: int = 1) -> Iterator[Finding]:
    if not result.fairness or not (best := favoured_seat(result, questions)):
        return
    even, worst = result.fairness.even, min(result.seats, key=lambda each: wins_of(result, each))
    shares = [f"{seat} wins {percent(wins_of(result, seat))}" for seat in (best, worst)]
    text = f"The seats are not equal{where}: {listed(shares, 'and')}, where {percent(even)} is even."
    furthest = max((best, worst), key=lambda each: round(abs(wins_of(result, each) - even), 9))
    yield Finding(Kind.SEAT_EDGE, best, text, Claim(f"wins.{furthest}", wins_of(result, furthest), even))


def runaway_leader(result: Result, where: str = "") -> Iterator[Finding]:
    """A lead that is only the best seat's edge is no finding of its own."""
    if not result.fairness or result.games < _FEWEST_GAMES:
        return
    usual = max(wins_of(result, seat) for seat in result.seats)
    for at, needed in _RUNAWAY.items():
        found = result.estimates.get(name := f"leader_wins.{at}")
        if not found or found.games < _OFTEN_A_LEADER * result.games or usual > 1 - _RUNAWAY_DOUBT:
            continue
        least = result.surely(name, _ACCUSING)[0]
        if found.value >= usual + needed * (1 - usual) and least >= usual + (needed - _RUNAWAY_DOUBT) * (1 - usual):
            text = (
                f"The early leader runs away{where}: whoever leads after {at}% of a game wins {percent(found.value)}."
            )
            yield Finding(Kind.RUNAWAY_LEADER, None, text, Claim(name, found.value, (1 + usual) / 2))
            return


def usage(result: Result, name: str) -> str:
    """How much an action or a face is used, to follow its name."""
    found = result.estimates
    share, times = found[f"used.{name}"].value, found[f"taken.{name}"].value
    return f"is used by {percent(share)} of players, {rounded(times)} times a game"
