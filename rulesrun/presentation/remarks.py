"""What a save holds besides the game, in words: its marks, and the players' notes."""

from __future__ import annotations

from rulesrun_dsl.wording import tr, tr_template


def told_mark(mark: str) -> str:
    """A save keeps its marks in English."""
    what, after, number = mark.rpartition(", after move ")
    if not after:
        return tr("Marked: {what}.", what=mark)
    return tr("Marked: {what}, after move {number}.", what=tr_template(what), number=number)


def told_note(name: str, text: str) -> str:
    return tr("Note by {player}: {note}", player=name, note=text)
