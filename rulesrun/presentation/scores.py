"""The score line by line, and the result."""

from __future__ import annotations

from rulesrun.presentation.ink import BOLD, Ink, joined
from rulesrun.presentation.look import Look
from rulesrun.presentation.scene import Ending, ScoreLine, Scores
from rulesrun.presentation.second_person import as_object
from rulesrun.presentation.sentences import in_a_list, tr_ink
from rulesrun.presentation.sight import Sight
from rulesrun_dsl.wording import Several
from rulesrun_interpreter.play.scoring import Verdict


def scores_of(sight: Sight) -> Scores | None:
    if not sight.breakdown:
        return None
    look, seats = sight.look, range(sight.game.players)
    lines = (ScoreLine(look.heading("line", name), tuple(points)) for name, points in sight.breakdown.items())
    total = ScoreLine(tr_ink("total"), tuple(map(sight.score, seats)))
    return Scores(tuple(map(look.player, seats)), tuple(lines), (total,))


def ending_of(look: Look, verdict: Verdict) -> Ending:
    names = [_with_seat(look, seat) for seat in verdict.winners]
    tie_break = Ink()
    if verdict.tie_break:
        tie_break += look.tie_rule or tr_ink("The tie is broken by `{rule}`.", rule=verdict.tie_break)
    return Ending(joined([outcome(look, verdict, names).styled(BOLD), tie_break]), tuple(verdict.winners))


def _with_seat(look: Look, seat: int) -> Ink:
    name = look.player(seat)
    return name if name.text == f"p{seat + 1}" else tr_ink("{name} (p{number})", name=name, number=seat + 1)


def outcome(look: Look, verdict: Verdict, names: list[Ink]) -> Ink:
    """`names` are those of the winners."""
    if not names:
        return tr_ink("Nobody wins.")
    if len(names) == look.game.players > 1:
        return tr_ink("Everybody wins.") if verdict.share == 1 else tr_ink("It is a draw.")
    who = in_a_list([names[0], *map(as_object, names[1:])])
    if verdict.share < 1:
        return tr_ink("{who} share the win.", who=who)
    is_plural = len(names) > 1 or look.is_you(verdict.winners[0])
    return tr_ink("{who:+wins}.", who=Several(who) if is_plural else who)
