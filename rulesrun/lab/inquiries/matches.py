"""Play one bot against another."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.lab.analysis.evidence import Evidence
from rulesrun.lab.analysis.matches import Match, match_of
from rulesrun.lab.design.arms import Arm, Study
from rulesrun.lab.design.trials import in_whole_rounds, trial


def matches_study(
    like: Arm, bots: Sequence[str], others: str, games: int, is_team: bool, is_paired: bool = False
) -> Study:
    """Each of the bots at a table of the `others`. A team is all of one bot, and is always paired with a baseline."""
    games = in_whole_rounds(games, like.game.players)
    arms = [trial(like, bot, bot if is_team else others, games) for bot in bots]
    if is_team or is_paired:
        return Study("", ((trial(like, others, others, games), *arms),))
    return Study("", tuple((arm,) for arm in arms))


def matches_in(evidence: Evidence, others: str, is_team: bool) -> dict[str, Match]:
    """By the tested bot."""
    found = {}
    for group in evidence.groups:
        baseline = group[0] if group[1:] else None
        for result in group[1:] or group:
            if match := match_of(result, baseline, others, is_team):
                found[match.tested] = match
    return found
