"""Sit down to a game, new or saved, and say on leaving where it is kept."""

from __future__ import annotations

from typing import Any

from attrs import frozen

from rulesrun.files import shell_word
from rulesrun.presentation.ink import DIM, Ink, ink
from rulesrun.saves import SaveError
from rulesrun.saves.keeper import Keeper
from rulesrun.terminal.match import Match
from rulesrun.terminal.opening import opened_screen
from rulesrun.terminal.session import Session
from rulesrun_dsl.wording import marked, tr, trn

# Seconds that a person waits for a bot. With nobody waiting it keeps no clock, so that a seed gives one game.
_PATIENCE = 1.0


@frozen
class Manner:
    """`think` is the most seconds that the best bot takes over a move, if that was asked for."""

    plain: bool
    as_json: bool
    think: float | None


def sit_down(match: Match, keeper: Keeper, manner: Manner) -> Match:
    """Returns the game as it was left. Raises SaveError if its last moves could not be saved."""
    if match.game.trace and match.game.has_secrets and match.humans:
        match.mark(marked("`--trace` showed the secrets"))
    plain = manner.plain or match.game.trace or not match.humans
    with opened_screen(plain=plain, as_json=manner.as_json) as screen:
        session = Session(match, keeper, screen, manner.think or (_PATIENCE if screen.is_interactive else None))
        if ignored := _ignored_display(match):
            screen.answer([ignored])
        try:
            session.run()
        finally:
            unsaved = _last_try(session)
            if keeper.path and keeper.kept:
                screen.keep(_where(session, len(keeper.kept.moves)))
    if unsaved:
        raise unsaved
    return session.match


def _ignored_display(match: Match) -> Ink:
    count = sum(any("`display`" in note for note in each.notes) for each in match.game.warnings)
    text = tr("Lines of `display` that are left out: {count}. `rulesrun check` says why.", count=count)
    return ink(text, DIM) if count else Ink()


def _last_try(session: Session) -> SaveError | None:
    try:
        session.keeper.keep(session.match.save)
    except SaveError as error:
        return error
    return None


def _where(session: Session, saved: int) -> list[Ink]:
    assert session.keeper.path
    path, state = shell_word(session.keeper.path), session.match.state
    if session.match.language != session.match.game.checked.display.language:
        path += f" --language {session.match.language.code}"
    if state.over and saved == state.decisions:
        return [ink(tr("Saved. See it again:"), DIM) + f" rulesrun replay {path}"]
    lead = trn("Saved after {count:,} move. Go on with:", "Saved after {count:,} moves. Go on with:", saved)
    return [ink(f"{lead} rulesrun resume {path}")]


def result_of(match: Match) -> dict[str, Any]:
    """For `--json`. An unfinished game keeps its seed and its secret scores to itself."""
    state = match.state
    return {
        "game": match.game.title,
        "players": match.game.players,
        "seats": list(match.seats),
        "over": state.over,
        "decisions": state.decisions,
        "marks": match.marks,
        "seed": match.seed if state.over else None,
        "scores": state.scores if state.over else None,
        "breakdown": state.breakdown() if state.over else None,
        "winners": state.winners,
    }
