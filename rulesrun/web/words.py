"""The fixed words of the templates and the script. They stand here so that the catalogues find them."""

from __future__ import annotations

from rulesrun_dsl.wording import tr, trc


def words() -> dict[str, str]:
    return {
        "actions": tr("Actions"),
        "again": tr("Play another game"),
        "cancel": tr("Start the move again"),
        "close": tr("Close"),
        "confirm": tr("Confirm"),
        "final_scores": tr("Final scores"),
        "hint": trc("button", "Hint"),
        "keyboard": tr("Tab reaches what is lit, and the arrow keys the rest. Enter chooses. Escape starts again."),
        "language": tr("Language"),
        "lately": tr("Lately"),
        "listed": tr("List these choices"),
        "log": trc("button", "Log"),
        "needs_script": tr("This table needs JavaScript."),
        "note": trc("button", "Note"),
        "note_label": tr("Pin a note to this moment. Everyone can read it, and the replay shows it."),
        "nothing_yet": tr("Nothing has happened yet."),
        "offline": tr("The table cannot be reached. Trying again…"),
        "picked": tr("Chosen so far"),
        "pin": tr("Pin it"),
        "rules": trc("button", "Rules"),
        "scores": tr("Scores"),
        "stop": tr("Stop me for what may be done at any time"),
        "stop_always": trc("when to be stopped", "Always"),
        "stop_never": trc("when to be stopped", "Never"),
        "stop_own_turns": trc("when to be stopped", "In my turns"),
        "table": tr("The table"),
        "thinking": tr("Thinking…"),
        "undo": trc("button", "Undo"),
    }
