"""The commands at the prompt."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from attrs import frozen

from rulesrun.presentation.asking import why_none
from rulesrun.presentation.hints import hint
from rulesrun.presentation.ink import BOLD, DIM, Ink, ink, joined
from rulesrun.presentation.naming import action_spellings, folded
from rulesrun.presentation.naming import spellings as names_shown
from rulesrun.presentation.scores import scores_of
from rulesrun.presentation.tabling import table_of
from rulesrun.saves.save import legal_move
from rulesrun.terminal import authoring, explaining, offers
from rulesrun.terminal.console import Console, as_sentence, is_yes
from rulesrun.terminal.drawing.columns import Column, tabulated
from rulesrun.terminal.drawing.scores import breakdown
from rulesrun.terminal.drawing.table import table_in_full
from rulesrun.terminal.scenes import Completion, story_at, told
from rulesrun_dsl.diagnostics import SettingError, closest
from rulesrun_dsl.wording import marked, marked_in, tr, tr_parts, trc, trn
from rulesrun_interpreter.text.moves import IllegalMove


@frozen
class Command:
    """`name`, `argument` and `doc` are in English, and are translated when they are shown."""

    name: str
    argument: str
    doc: str
    run: Callable[[Console, str], None]

    @property
    def takes_a_move(self) -> bool:
        return self.argument in ("MOVE", "[NAME]")

    @property
    def word(self) -> str:
        """What is typed for it in the language in force. Its English name always works too."""
        return trc("command", self.name)


def command_called(word: str) -> Command | None:
    name = folded(word).removeprefix(":")
    english = COMMANDS.get({"?": "help", "exit": "quit"}.get(name, name))
    return english or next((each for each in COMMANDS.values() if folded(each.word) == name), None)


def named(console: Console, word: str) -> Command | None:
    """An action on offer wins over the command of its name, which a colon always reaches."""
    if action_spellings(console.match.look).get(folded(word)) in console.match.state.offered:
        return None
    return command_called(word)


def spelt(console: Console, name: str) -> str:
    word = COMMANDS[name].word
    return word if named(console, word) and name not in _FOR_AUTHORS else f":{word}"


def closest_to(word: str) -> str | None:
    """The English name of the command that was probably meant."""
    names = {spelling: name for name, each in COMMANDS.items() for spelling in (name, each.word)}
    return names.get(closest(word.lstrip(":"), names) or "")


def _of_use(console: Console) -> dict[str, Command]:
    has_windows = bool(console.match.game.checked.rules.windows)
    return {name: each for name, each in COMMANDS.items() if name != "autopass" or has_windows}


def completions(console: Console, word: str) -> Iterator[Completion]:
    for name, command in _of_use(console).items():
        shown = f":{command.word}" if word.startswith(":") else spelt(console, name)
        if shown.startswith(word.casefold()):
            yield Completion(shown + " " * bool(command.argument), shown, tr(command.doc))


def _action_called(console: Console, word: str, *, in_full: bool = False) -> str | None:
    spellings = action_spellings(console.match.look)
    begun = {name for spelling, name in spellings.items() if spelling.startswith(folded(word))}
    return spellings.get(folded(word)) or (begun.pop() if len(begun) == 1 and not in_full else None)


def _help(console: Console, topic: str) -> None:
    state, sight, width = console.match.state, console.sight, console.screen.width
    if not topic:
        listed = _of_use(console)
        names = (ink(f"  {spelt(console, name)} {tr(each.argument)}", BOLD).stripped() for name, each in listed.items())
        columns = [
            Column(Ink(), tuple(each.glued() for each in names)),
            Column(Ink(), tuple(ink(tr(each.doc)) for each in listed.values())),
        ]
        console.screen.answer(
            [
                *explaining.how_to_move(sight, state.offered, width, console.screen.is_interactive),
                ink(tr("Commands"), DIM),
                *tabulated(columns, width),
            ]
        )
    elif (about := explaining.about(sight, topic)) and not _action_called(console, topic, in_full=True):
        console.screen.answer(about)
    elif action := _action_called(console, topic):
        legal = [each for each in console.question.choices if each.name == action]
        lines = offers.in_full(sight, legal, width) or [explaining.action_line(sight, action)]
        if not legal:
            reason = why_none(sight, action) if action in state.offered else tr("it is not on offer")
            lines.append(ink("  " + tr("Not now: {reason}.", reason=reason)))
        console.screen.answer([*lines, *about])
    elif command := command_called(topic):
        console.say(f"{topic} {tr(command.argument)}  {tr(command.doc)}")
    else:
        known = [*state.game.program.actions, *COMMANDS, *names_shown(sight.look)]
        known += [*sight.look.words.labels.values(), *(each.word for each in COMMANDS.values())]
        guess = tr("did you mean `{word}`?", word=meant) if (meant := closest(topic, known)) else ""
        unknown = tr("There is no action, piece, zone or command called `{word}`.", word=topic[:40])
        console.say(f"{unknown} {guess}".rstrip())


def _moves(console: Console, _: str) -> None:
    console.screen.answer(offers.in_full(console.sight, console.question.choices, console.screen.width))


def _why(console: Console, text: str) -> None:
    state, sight, words = console.match.state, console.sight, console.match.look.words
    if not text:
        return console.say(tr("Give the move after it, to learn whether it is legal and why not."))
    try:
        return console.say(tr("`{move}` is legal.", move=state.parse(text, words).spelt(words)))
    except IllegalMove as refusal:
        action = _action_called(console, text)
        is_barred = action in state.offered and all(move.action != action for move in sight.moves)
        reason = why_none(sight, action) if action and is_barred else str(refusal)
        return console.say(f"{tr('No:')} {as_sentence(reason)}")


def _hint(console: Console, _: str) -> None:
    console.screen.wait(tr("Thinking…"))
    console.screen.answer(hint(console.sight, console.think).lines)


def _score(console: Console, _: str) -> None:
    console.screen.answer(
        breakdown(scores_of(console.sight), console.screen.width) or [ink(tr("This game has no points."))]
    )


def _log(console: Console, _: str) -> None:
    match = console.match
    story = told(story_at(match, match.state, match.state.to_move, None), console.screen.width)
    console.screen.answer(story or [ink(tr("Nothing has happened yet."))], from_the_end=True)


def _look(console: Console, _: str) -> None:
    console.screen.answer(table_in_full(table_of(console.sight, in_full=True), console.screen.width))


def _rules(console: Console, _: str) -> None:
    console.screen.answer(explaining.rules(console.sight))


def _undo(console: Console, sure: str) -> None:
    match = console.match
    decision = match.last_decision(match.humans, forced_too=not console.skips_forced_moves)
    if decision is None:
        return console.say(tr("There is no move to take back."))
    if not _is_agreed(console, decision):
        return console.say(tr("Nothing is taken back."))
    if match.reveals.any_since(decision):
        question = ink(tr("Something hidden has been seen since that move. Undo it anyway, and mark the save?"))
        if not is_yes(sure) and not console.confirms(question):
            return console.say(tr("Nothing is taken back."))
        match.mark(marked("undo past a reveal"))
    taken_back = match.state.decisions - decision
    match.course.go_back_to(decision)
    console.keep()
    return console.say(trn("Taken back: {count:,} move.", "Taken back: {count:,} moves.", taken_back))


def _is_agreed(console: Console, decision: int) -> bool:
    """A choice that was made in secret is taken back only by the player who made it, or with their leave."""
    match = console.match
    state, made = match.before(decision), match.course.decisions[decision]
    is_sealed = state.is_simultaneous or legal_move(state, made.move).secret_arguments
    if made.seat == match.state.to_move or not is_sealed:
        return True
    question = tr_parts("That takes back a sealed choice. {name}, do you agree?", name=match.look.player(made.seat))
    return console.confirms(joined(question, ""))


def _save(console: Console, name: str) -> None:
    if name:
        try:
            console.keeper.move_to(Path(os.path.expanduser(name.strip("\"'"))), console.match.save)
        except SettingError as error:
            refusal = error.diagnostics[0]
            return console.say("\n".join([tr("Not saved: {reason}.", reason=refusal.title), *refusal.notes]))
    else:
        console.keeper.keep(console.match.save)
    return console.say(tr("Saved in {path}, and again after every move.", path=console.keeper.path))


def _autopass(console: Console, when: str) -> None:
    seat, when = console.match.state.to_move, when.casefold()
    if seat is None or not console.match.game.checked.rules.windows:
        return console.say(tr("Nothing in this game can be done at any time, so there is nothing to pass."))
    if when in ("off", trc("autopass", "off")):
        console.autopassing.pop(seat, None)
        return console.say(tr("You will be asked each time that you could act."))
    if when not in ("", "always", trc("autopass", "always")):
        return console.say(tr("Type `autopass`, `autopass always` or `autopass off`."))
    console.autopassing[seat] = bool(when)
    if when:
        return console.say(tr("From your next move on, the table carries on for you. `autopass off` ends that."))
    return console.say(
        tr("From your next move on, the table carries on for you, except in your own turns. `autopass off` ends that.")
    )


def _quit(console: Console, _: str) -> None:
    console.is_quitting = True


_FOR_AUTHORS = ("eval", "reload", "example")
_COMMANDS = (
    Command(
        marked_in("command", "help"), marked("[NAME]"), marked("This, or what one action, piece or zone is."), _help
    ),
    Command(marked_in("command", "moves"), "", marked("The legal moves, with what each is."), _moves),
    Command(marked_in("command", "why"), marked("MOVE"), marked("Whether a move is legal, and why not."), _why),
    Command(marked_in("command", "hint"), "", marked("What the best bot would play, knowing what you know."), _hint),
    Command(marked_in("command", "score"), "", marked("The score so far, line by line."), _score),
    Command(marked_in("command", "look"), "", marked("All that you can see, with nothing shortened."), _look),
    Command(marked_in("command", "log"), "", marked("All that has happened."), _log),
    Command(marked_in("command", "rules"), "", marked("How the game is played."), _rules),
    Command(marked_in("command", "undo"), "", marked("Take back the last move that was typed."), _undo),
    Command(
        marked_in("command", "autopass"),
        marked("[WHEN]"),
        marked("Don't stop me for what may be done at any time. WHEN: always, off."),
        _autopass,
    ),
    Command(
        marked_in("command", "save"),
        marked("[FILE]"),
        marked("Say where the game is saved, or save it there from now on."),
        _save,
    ),
    Command(marked_in("command", "quit"), "", marked("Leave. `rulesrun resume` goes on with the game."), _quit),
    Command(
        marked_in("command", "eval"),
        marked("VALUE"),
        marked("Work out a value of the rules language in this position."),
        authoring.evaluate,
    ),
    Command(
        marked_in("command", "reload"),
        "",
        marked("Play the game so far again, under the edited rules file."),
        authoring.reload,
    ),
    Command(
        marked_in("command", "example"),
        marked("NAME"),
        marked("Print this position as an `example` block."),
        authoring.example,
    ),
)
COMMANDS = {each.name: each for each in _COMMANDS}
