"""The verdict on one game: its flaws, and then who wins, how long it lasts and how close it is."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.lab.analysis.evidence import Result
from rulesrun.lab.verdict import flaws
from rulesrun.lab.verdict.findings import Claim, Finding, Kind, doubted, in_order, percent, rounded, so_many
from rulesrun_dsl.english import listed

_OFTEN_TIED = 0.05


def on_game(result: Result) -> list[Finding]:
    finished = [*(list(flaws.seat_edge(result)) or who_wins(result)), *flaws.runaway_leader(result)]
    finished += [*how_long(result), *how_close(result)]
    return in_order([*flaws.unfinished(result), *flaws.never_used(result), *doubted(finished, result)])


def who_wins(result: Result) -> Iterator[Finding]:
    """Where no seat is surely favoured."""
    if not (first := result.estimates.get(name := f"wins.{result.seats[0]}")):
        return
    if result.is_cooperative:
        who = "The team" if len(result.seats) > 1 else "The player"
        score = result.estimates.get("score")
        scoring = f", and scores {rounded(score.value)}" if score else ""
        claim = Claim(name, first.value, first.value)
        yield Finding(Kind.WINS, None, f"{who} wins {percent(first.value)} of games{scoring}.", claim)
        return
    if len(set(result.arm.bots)) > 1:
        shares = [
            f"{each.subject} wins {percent(result.estimates[each.name].value)}" for each in result.measures("bot_wins")
        ]
        mixed = "" if result.fairness else " Each kept its seat, so that may be the seat's doing: rotate them."
        yield Finding(Kind.WINS, None, f"From one seat, {listed(shares, 'and')}.{mixed}")
    elif result.fairness:
        even, best = result.fairness.even, max(result.seats, key=lambda seat: flaws.wins_of(result, seat))
        share = f"{percent(flaws.wins_of(result, best))}, where {percent(even)} is even"
        if any(result.fairness.edges):
            text = f"The seats may differ a little: {best} wins {share}."
        else:
            text = f"No seat is clearly ahead: the best, {best}, wins {share}."
        yield Finding(Kind.WINS, None, text, Claim(f"wins.{best}", even, even))


def how_long(result: Result) -> Iterator[Finding]:
    if result.unfinished < result.games:
        yield Finding(Kind.LENGTH, None, f"A game lasts {length(result)}.")


def length(result: Result) -> str:
    found = result.estimates
    if "turns" not in found:
        return so_many(found["decisions"].value, "decision")
    return f"{so_many(found['turns'].value, 'turn')} in {so_many(found['rounds'].value, 'round')}"


def how_close(result: Result) -> Iterator[Finding]:
    if result.is_cooperative:
        return
    found, parts = result.estimates, []
    if "margin" in found:
        parts.append(f"the winner is {so_many(found['margin'].value, 'point')} ahead")
        if leader := found.get("leader_wins.50"):
            parts.append(f"the leader at halfway wins {percent(leader.value)}")
    if "ties" in found and found["ties"].value >= _OFTEN_TIED:
        parts.append(f"{percent(found['ties'].value)} of games are tied")
    if text := listed(parts, "and"):
        yield Finding(Kind.CLOSENESS, None, f"{text[0].upper()}{text[1:]}.")
