"""The score line by line, and the result."""

from __future__ import annotations

from rulesrun.presentation.ink import BOLD, Ink, in_a_list, ink
from rulesrun.presentation.look import Look
from rulesrun.presentation.second_person import YOU
from rulesrun.presentation.sight import Sight
from rulesrun.terminal.drawing.columns import Column, tabulated
from rulesrun_interpreter.play.scoring import Verdict


def breakdown(sight: Sight, width: int) -> list[Ink]:
    """A column for each player, which takes few lines however many play. What is still secret is a `?`."""
    if not sight.breakdown:
        return []
    look = sight.look
    names = [*(look.heading("line", name) for name in sight.breakdown), ink("total", BOLD)]
    columns = [Column(Ink(), tuple(names))]
    for seat in range(sight.game.players):
        points = [*(line[seat] for line in sight.breakdown.values()), sight.score(seat)]
        *lines, total = (ink("?" if each is None else each) for each in points)
        columns.append(Column(look.player(seat), (*lines, total.styled(BOLD)), "right"))
    return tabulated(columns, width, 3)


def outcome(look: Look, verdict: Verdict) -> Ink:
    names = [look.player(at) + f" (p{at + 1})" * (look.names[at] != f"p{at + 1}") for at in verdict.winners]
    if not names:
        line = ink("Nobody wins.")
    elif len(names) == look.game.players > 1:
        line = ink("Everybody wins." if verdict.share == 1 else "It is a draw.")
    elif verdict.share < 1:
        line = in_a_list(names) + " share the win."
    else:
        line = in_a_list(names) + (" win." if len(names) > 1 or look.names[verdict.winners[0]] == YOU else " wins.")
    return line.styled(BOLD) + (f" The tie is broken by `{verdict.tie_break}`." if verdict.tie_break else "")
