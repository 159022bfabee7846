"""From what a seat sees to its scene."""

from __future__ import annotations

from rulesrun.presentation.asking import question_of
from rulesrun.presentation.narration import story_of
from rulesrun.presentation.scene import Scene
from rulesrun.presentation.scores import ending_of, scores_of
from rulesrun.presentation.sight import Sight
from rulesrun.presentation.tabling import table_of


def scene_of(sight: Sight, *, tight: bool = False, refusals: bool = True) -> Scene:
    """With `tight` it has a tight table too. Without `refusals`, an action that has no legal move does not say why."""
    return Scene(
        sight.seat,
        sight.to_move,
        sight.decisions,
        table_of(sight),
        story_of(sight),
        scores_of(sight),
        question_of(sight, refusals=refusals),
        ending_of(sight.look, verdict) if (verdict := sight.verdict) else None,
        table_of(sight, tight=True) if tight else None,
    )
