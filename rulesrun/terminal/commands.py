"""The commands at the prompt."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from attrs import frozen

from rulesrun.bots import BEST, make_bot
from rulesrun.presentation.ink import BOLD, DIM, Ink, ink, joined
from rulesrun.saves.save import legal_move
from rulesrun.terminal import authoring, explaining, offers
from rulesrun.terminal.choices import Choice, folded
from rulesrun.terminal.console import Console
from rulesrun.terminal.drawing.columns import Column, tabulated
from rulesrun.terminal.drawing.scores import breakdown
from rulesrun.terminal.drawing.table import table_in_full
from rulesrun.terminal.scenes import Completion, scene_of
from rulesrun_dsl.diagnostics import did_you_mean
from rulesrun_dsl.english import counted
from rulesrun_interpreter.text.moves import IllegalMove


@frozen
class Command:
    argument: str
    doc: str
    run: Callable[[Console, str], None]

    @property
    def takes_a_move(self) -> bool:
        return self.argument in ("MOVE", "[NAME]")


def named(console: Console, word: str) -> Command | None:
    """An action on offer wins over the command of its name, which a colon always reaches."""
    name, words = folded(word), console.match.look.words
    if any(name in (folded(each), folded(words.name("action", each))) for each in console.match.state.offered):
        return None
    name = name.removeprefix(":")
    return COMMANDS.get({"?": "help", "exit": "quit"}.get(name, name))


def spelt(console: Console, name: str) -> str:
    return name if named(console, name) and name not in _FOR_AUTHORS else f":{name}"


def _of_use(console: Console) -> dict[str, Command]:
    has_windows = bool(console.match.game.checked.rules.windows)
    return {name: each for name, each in COMMANDS.items() if name != "autopass" or has_windows}


def completions(console: Console, word: str) -> Iterator[Completion]:
    for name, command in _of_use(console).items():
        shown = f":{name}" if word.startswith(":") else spelt(console, name)
        if shown.startswith(word.casefold()):
            yield Completion(shown + " " * bool(command.argument), shown, command.doc)


def _action_called(console: Console, word: str, *, in_full: bool = False) -> str | None:
    words, actions = console.match.look.words, console.match.game.program.actions
    spellings = {folded(each): name for name in actions for each in (name, words.name("action", name))}
    begun = {name for spelling, name in spellings.items() if spelling.startswith(folded(word))}
    return spellings.get(folded(word)) or (begun.pop() if len(begun) == 1 and not in_full else None)


def _help(console: Console, topic: str) -> None:
    state, sight, width = console.match.state, console.sight, console.screen.width
    if not topic:
        listed = _of_use(console)
        names = (ink(f"  {spelt(console, name)} {each.argument}", BOLD).stripped() for name, each in listed.items())
        columns = [
            Column(Ink(), tuple(each.glued() for each in names)),
            Column(Ink(), tuple(ink(each.doc) for each in listed.values())),
        ]
        console.screen.answer(
            [
                *explaining.how_to_move(sight, state.offered, width, console.screen.is_interactive),
                ink("Commands", DIM),
                *tabulated(columns, width),
            ]
        )
    elif (about := explaining.about(sight, topic)) and not _action_called(console, topic, in_full=True):
        console.screen.answer(about)
    elif action := _action_called(console, topic):
        legal = [each for each in Choice.of(sight).onward() if each.name == action]
        lines = offers.in_full(legal, width) or [explaining.action_line(sight, action)]
        if not legal:
            reason = offers.why_none(state, sight, action) if action in state.offered else "it is not on offer"
            lines.append(ink(f"  Not now: {reason}."))
        console.screen.answer(lines)
    elif command := COMMANDS.get(topic.lstrip(":").casefold()):
        console.say(f"{topic} {command.argument}  {command.doc}")
    else:
        known = [*state.game.program.actions, *COMMANDS, *state.game.program.stores, *sight.look.members]
        console.say(
            f"There is no action, piece, zone or command called `{topic[:40]}`. {did_you_mean(topic, known)}".rstrip()
        )


def _moves(console: Console, _: str) -> None:
    console.screen.answer(offers.in_full(Choice.of(console.sight).onward(), console.screen.width))


def _why(console: Console, text: str) -> None:
    state, sight, words = console.match.state, console.sight, console.match.look.words
    if not text:
        return console.say("Give the move after it, to learn whether it is legal and why not.")
    try:
        return console.say(f"`{state.parse(text, words).spelt(words)}` is legal.")
    except IllegalMove as refusal:
        action = _action_called(console, text)
        is_barred = action in state.offered and all(move.action != action for move in sight.moves)
        return console.say(f"No: {offers.why_none(state, sight, action) if action and is_barred else refusal}.")


def _hint(console: Console, _: str) -> None:
    console.screen.wait("Thinking…")
    # Not the game's seed: a hint depends only on what the seat knows.
    move = console.move_of(make_bot(BEST, console.think), seed=0)
    choice = Choice(console.sight, (move,), ("", ""))
    meaning = choice.meaning() if console.match.look.display.get("action", move.action, "explain") else Ink()
    spelling = ink(move.spelt(console.match.look.words), BOLD)
    console.screen.answer([joined(["Hint: " + spelling, meaning.styled(DIM)], "  ")])


def _score(console: Console, _: str) -> None:
    console.screen.answer(breakdown(console.sight, console.screen.width) or [ink("This game has no points.")])


def _log(console: Console, _: str) -> None:
    match = console.match
    story = scene_of(match, match.state, match.state.to_move, None).story
    console.screen.answer(story or [ink("Nothing has happened yet.")], from_the_end=True)


def _look(console: Console, _: str) -> None:
    console.screen.answer(table_in_full(console.sight, console.screen.width))


def _rules(console: Console, _: str) -> None:
    console.screen.answer(explaining.rules(console.sight))


def _undo(console: Console, sure: str) -> None:
    match = console.match
    decision = match.last_decision(match.humans, forced_too=not console.skips_forced_moves)
    if decision is None:
        return console.say("There is no move to take back.")
    if not _is_agreed(console, decision):
        return console.say("Nothing is taken back.")
    if match.reveals.any_since(decision):
        question = ink("Something hidden has been seen since that move. Undo it anyway, and mark the save?")
        if sure.casefold() != "yes" and not console.confirms(question):
            return console.say("Nothing is taken back.")
        match.mark("undo past a reveal")
    taken_back = match.state.decisions - decision
    match.course.go_back_to(decision)
    console.keep()
    return console.say(f"Taken back: {counted(taken_back, 'move')}.")


def _is_agreed(console: Console, decision: int) -> bool:
    """A choice that was made in secret is taken back only by the player who made it, or with their leave."""
    match = console.match
    state, made = match.before(decision), match.course.decisions[decision]
    is_sealed = state.is_simultaneous or legal_move(state, made.move).secret_arguments
    if made.seat == match.state.to_move or not is_sealed:
        return True
    name = match.look.player(made.seat)
    return console.confirms("That takes back a sealed choice. " + name + ", do you agree?")


def _save(console: Console, name: str) -> None:
    if name:
        console.keeper.move_to(Path(os.path.expanduser(name.strip("\"'"))), console.match.save)
    else:
        console.keeper.keep(console.match.save)
    console.say(f"Saved in {console.keeper.path}, and again after every move.")


def _autopass(console: Console, when: str) -> None:
    seat, when = console.match.state.to_move, when.casefold()
    if seat is None or not console.match.game.checked.rules.windows:
        return console.say("Nothing in this game can be done at any time, so there is nothing to pass.")
    if when == "off":
        console.autopassing.pop(seat, None)
        return console.say("You will be asked each time that you could act.")
    if when not in ("", "always"):
        return console.say("Type `autopass`, `autopass always` or `autopass off`.")
    console.autopassing[seat] = when == "always"
    but = "" if when else ", except in your own turns"
    return console.say(f"From your next move on, the table carries on for you{but}. `autopass off` ends that.")


def _quit(console: Console, _: str) -> None:
    console.is_quitting = True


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
    "autopass": Command("[WHEN]", "Don't stop me for what may be done at any time. WHEN: always, off.", _autopass),
    "save": Command("[FILE]", "Say where the game is saved, or save it there from now on.", _save),
    "quit": Command("", "Leave. `rulesrun resume` goes on with the game.", _quit),
    "eval": Command("VALUE", "Work out a value of the rules language in this position.", authoring.evaluate),
    "reload": Command("", "Play the game so far again, under the edited rules file.", authoring.reload),
    "example": Command("NAME", "Print this position as an `example` block.", authoring.example),
}
