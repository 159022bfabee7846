"""The commands at the prompt."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import frozen

from rulesrun.bots import BEST, decide, make_bot
from rulesrun.terminal import authoring, explaining, offers
from rulesrun.terminal.choices import Choice, folded
from rulesrun.terminal.drawing.columns import Column, tabulated
from rulesrun.terminal.drawing.ink import BOLD, DIM, Ink, ink, joined
from rulesrun.terminal.drawing.scores import breakdown
from rulesrun.terminal.drawing.table import table_in_full
from rulesrun.terminal.scenes import Completion, scene_of
from rulesrun_dsl.diagnostics import did_you_mean
from rulesrun_dsl.english import counted
from rulesrun_interpreter.text.moves import IllegalMove

if TYPE_CHECKING:
    from rulesrun.terminal.session import Session


@frozen
class Command:
    argument: str
    doc: str
    run: Callable[[Session, str], None]

    @property
    def takes_a_move(self) -> bool:
        return self.argument in ("MOVE", "[NAME]")


def named(session: Session, word: str) -> Command | None:
    """An action on offer wins over the command of its name, which a colon always reaches."""
    name, words = folded(word), session.match.look.words
    if any(name in (folded(each), folded(words.name("action", each))) for each in session.match.state.offered):
        return None
    name = name.removeprefix(":")
    return COMMANDS.get({"?": "help", "exit": "quit"}.get(name, name))


def spelt(session: Session, name: str) -> str:
    return name if named(session, name) and name not in _FOR_AUTHORS else f":{name}"


def completions(session: Session, word: str) -> Iterator[Completion]:
    for name, command in COMMANDS.items():
        shown = f":{name}" if word.startswith(":") else spelt(session, name)
        if shown.startswith(word.casefold()):
            yield Completion(shown + " " * bool(command.argument), shown, command.doc)


def _action_called(session: Session, word: str, *, in_full: bool = False) -> str | None:
    words, actions = session.match.look.words, session.match.game.program.actions
    spellings = {folded(each): name for name in actions for each in (name, words.name("action", name))}
    begun = {name for spelling, name in spellings.items() if spelling.startswith(folded(word))}
    return spellings.get(folded(word)) or (begun.pop() if len(begun) == 1 and not in_full else None)


def _help(session: Session, topic: str) -> None:
    state, sight, width = session.match.state, session.sight, session.screen.width
    if not topic:
        names = (ink(f"  {spelt(session, name)} {each.argument}", BOLD).stripped() for name, each in COMMANDS.items())
        columns = [
            Column(Ink(), tuple(each.glued() for each in names)),
            Column(Ink(), tuple(ink(each.doc) for each in COMMANDS.values())),
        ]
        session.screen.answer(
            [
                *explaining.how_to_move(sight, state.offered, width, session.screen.is_interactive),
                ink("Commands", DIM),
                *tabulated(columns, width),
            ]
        )
    elif (about := explaining.about(sight, topic)) and not _action_called(session, topic, in_full=True):
        session.screen.answer(about)
    elif action := _action_called(session, topic):
        legal = [each for each in Choice.of(sight).onward() if each.name == action]
        lines = offers.in_full(legal, width) or [explaining.action_line(sight, action)]
        if not legal:
            reason = offers.why_none(state, sight, action) if action in state.offered else "it is not on offer"
            lines.append(ink(f"  Not now: {reason}."))
        session.screen.answer(lines)
    elif command := COMMANDS.get(topic.lstrip(":").casefold()):
        session.say(f"{topic} {command.argument}  {command.doc}")
    else:
        known = [*state.game.program.actions, *COMMANDS, *state.game.program.stores, *sight.look.members]
        session.say(
            f"There is no action, piece, zone or command called `{topic[:40]}`. {did_you_mean(topic, known)}".rstrip()
        )


def _moves(session: Session, _: str) -> None:
    session.screen.answer(offers.in_full(Choice.of(session.sight).onward(), session.screen.width))


def _why(session: Session, text: str) -> None:
    state, sight, words = session.match.state, session.sight, session.match.look.words
    if not text:
        return session.say("Give the move after it, to learn whether it is legal and why not.")
    try:
        return session.say(f"`{state.parse(text, words).spelt(words)}` is legal.")
    except IllegalMove as refusal:
        action = _action_called(session, text)
        is_barred = action in state.offered and all(move.action != action for move in sight.moves)
        return session.say(f"No: {offers.why_none(state, sight, action) if action and is_barred else refusal}.")


def _hint(session: Session, _: str) -> None:
    session.screen.wait("Thinking…")
    # Not the game's seed: a hint depends only on what the seat knows.
    move = decide(make_bot(BEST, session.think), session.match.state, seed=0)
    choice = Choice(session.sight, (move,), ("", ""))
    meaning = choice.meaning() if session.match.look.display.get("action", move.action, "explain") else Ink()
    spelling = ink(move.spelt(session.match.look.words), BOLD)
    session.screen.answer([joined(["Hint: " + spelling, meaning.styled(DIM)], "  ")])


def _score(session: Session, _: str) -> None:
    session.screen.answer(breakdown(session.sight, session.screen.width) or [ink("This game has no points.")])


def _log(session: Session, _: str) -> None:
    match = session.match
    story = scene_of(match, match.state, match.state.to_move, None).story
    session.screen.answer(story or [ink("Nothing has happened yet.")], from_the_end=True)


def _look(session: Session, _: str) -> None:
    session.screen.answer(table_in_full(session.sight, session.screen.width))


def _rules(session: Session, _: str) -> None:
    session.screen.answer(explaining.rules(session.sight))


def _undo(session: Session, sure: str) -> None:
    match = session.match
    decision = match.last_decision(match.humans, forced_too=not session.skips_forced_moves)
    if decision is None:
        return session.say("There is no move to take back.")
    if match.has_revealed_since(decision):
        question = ink("Something hidden has been seen since that move. Undo it anyway, and mark the save?")
        if sure.casefold() != "yes" and not session.confirms(question):
            return session.say("Nothing is taken back.")
        match.mark("undo past a reveal")
    taken_back = match.state.decisions - decision
    match.go_back_to(decision)
    session.keep()
    return session.say(f"Taken back: {counted(taken_back, 'move')}.")


def _save(session: Session, name: str) -> None:
    if name:
        session.keeper.move_to(Path(os.path.expanduser(name.strip("\"'"))), session.match.save)
    else:
        session.keeper.keep(session.match.save)
    session.say(f"Saved in {session.keeper.path}, and again after every move.")


def _quit(session: Session, _: str) -> None:
    session.is_quitting = True


_FOR_AUTHORS = ("eval", "reload", "example")
COMMANDS = {
    "help": Command("[NAME]", "This, or what one action, piece or zone is.", _help),
    "moves": Command("", "The legal moves, with what each is.", _moves),
    "why": Command("MOVE", "Whether a move is legal, and why not.", _why),
    "hint": Command("", "What the best bot would play, knowing what you know.", _hint),
    "score": Command("", "The score so far, line by line.", _score),
    "look": Command("", "All that you can see, with nothing shortened.", _look),
    "log": Command("", "All that has happened.", _log),
    "rules": Command("", "How the game is played.", _rules),
    "undo": Command("", "Take back the last move that was typed.", _undo),
    "save": Command("[FILE]", "Say where the game is saved, or save it there from now on.", _save),
    "quit": Command("", "Leave. `rulesrun resume` goes on with the game.", _quit),
    "eval": Command("VALUE", "Work out a value of the rules language in this position.", authoring.evaluate),
    "reload": Command("", "Play the game so far again, under the edited rules file.", authoring.reload),
    "example": Command("NAME", "Print this position as an `example` block.", authoring.example),
}
