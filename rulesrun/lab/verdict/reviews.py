"""The verdict of a review."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from rulesrun.lab.analysis.matches import SURE, Match, pooled
from rulesrun.lab.analysis.review import Charge, Review
from rulesrun.lab.verdict import flaws, games
from rulesrun.lab.verdict.findings import Finding, Kind, doubted, in_order, percent
from rulesrun_dsl.english import counted, listed

# Here the bots are not in doubt, so a thing that they never use is a lesser flaw.
_ORDER = [Kind.CRASHES, Kind.NEVER_ENDS, Kind.ALL_LUCK, Kind.TOO_STRONG, Kind.SEAT_EDGE, Kind.RUNAWAY_LEADER]


def on_review(review: Review) -> list[Finding]:
    main, several = review.main, bool(review.surveys[1:])
    found = [
        each for survey in review.surveys for each in flaws.unfinished(survey, f" with {survey.arm.name}" * several)
    ]
    found += flaws.crashed_in_trial(review.crashed_trial, found)
    for players, reason in review.refusals.items():
        found.append(Finding(Kind.CRASHES, None, f"The rules do not load for {counted(players, 'player')}: {reason}."))
    runaways = [
        each for survey in review.surveys for each in flaws.runaway_leader(survey, f" with {survey.arm.name}" * several)
    ]
    seats = list(_seat_edges(review)) or list(_even_seats(review))
    found += doubted([*seats, *runaways[:1]], *review.surveys)
    found += doubted([*games.how_long(main), *games.how_close(main)], main)
    return in_order([*found, *flaws.never_used(main), *_skill(review), *map(_charged, review.charges)], _ORDER)


def _seat_edges(review: Review) -> Iterator[Finding]:
    """One for each seat that is favoured at some number of players."""
    surveys = sorted(review.surveys, key=lambda each: len(each.seats))
    edges = [(survey, edge) for survey in surveys for edge in flaws.seat_edge(survey, questions=len(surveys))]
    for seat in dict.fromkeys(edge.subject for _, edge in edges):
        own = [(survey, edge) for survey, edge in edges if edge.subject == seat]
        if not seat or not surveys[1:]:
            yield own[0][1]
            continue
        shares = [
            f"{percent(flaws.wins_of(survey, seat))} with {survey.arm.name} ({percent(survey.fairness.even)} is even)"
            for survey, _ in own
            if survey.fairness
        ]
        yield Finding(
            Kind.SEAT_EDGE, seat, f"The seats are not equal: {seat} wins {listed(shares, 'and')}.", own[0][1].claim
        )


def _even_seats(review: Review) -> Iterator[Finding]:
    if review.main.fairness and review.surveys[1:]:
        counts = listed(map(str, sorted(len(each.seats) for each in review.surveys)))
        yield Finding(Kind.WINS, None, f"No seat is surely ahead, with {counts} players.")
    else:
        yield from games.who_wins(review.main)


def _skill(review: Review) -> Iterator[Finding]:
    if not (skill := review.skill):
        return
    paying = [match for match in review.ladder if match.is_better]
    if not paying and (luck := list(flaws.all_luck(skill, searches=True))):
        yield from luck
    elif not skill.is_better and not paying:
        yield Finding(Kind.SKILL, None, f"It is not clear that skill counts: {_against(skill)}.")
    else:
        yield Finding(Kind.SKILL, None, f"Skill counts: {_against(skill)}. {_thinking_longer(review.ladder)}".strip())


def _thinking_longer(ladder: Sequence[Match]) -> str:
    if not ladder:
        return ""
    above = list(takewhile(lambda match: not match.is_better, reversed(ladder)))
    if not above:
        return f"Thinking longer keeps paying, as far as {ladder[-1].tested}."
    # Each step may be too small to show alone.
    if pooled([match.gain for match in above]).low(SURE) > 0:
        return f"Thinking longer than {above[-1].others} still pays a little."
    return f"Thinking longer than {above[-1].others} shows no sure gain."


def _against(match: Match) -> str:
    if match.is_team and match.score_gain and match.gain.low() <= 0:
        return f"{match.tested} scores {match.score:.1f}, and random play {match.score - match.score_gain.value:.1f}"
    if match.is_team:
        return f"{match.tested} wins {percent(match.wins)}, and random play {percent(match.even)}"
    return f"{match.tested} wins {percent(match.wins)} against random play, where {percent(match.even)} is even"


def _charged(charge: Charge) -> Finding:
    thing, peer = charge.thing, charge.peer
    match = thing.without if charge.is_strong else thing.preferring
    assert match
    who, wins = "a team" if match.is_team else "a seat", percent(match.wins)
    if charge.is_strong:
        text = f"`{thing.name}` is too strong: {who} that may not use it wins {wins}"
        if peer and peer.without:
            text += f", and one without `{peer.name}` {percent(peer.without.wins)}"
            text += _in_points(match, peer.without)
        elif thing.mindless:
            text += f", and one that always does, with no other thought, {percent(thing.mindless.wins)}"
        return Finding(Kind.TOO_STRONG, thing.name, f"{text}.")
    assert peer and peer.preferring
    text = f"`{thing.name}` is too weak: nobody misses it, and {who} that prefers it wins {wins}"
    return Finding(Kind.TOO_WEAK, thing.name, f"{text}, against {percent(peer.preferring.wins)} for `{peer.name}`.")


def _in_points(match: Match, peer: Match) -> str:
    """Where the wins alone do not tell the two apart."""
    if match.gain.value <= 2 * peer.gain.value or not match.score_gain or not peer.score_gain:
        return ""
    return f"; but it costs {abs(match.score_gain.value):.1f} points, against {abs(peer.score_gain.value):.1f}"
