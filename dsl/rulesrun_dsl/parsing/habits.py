"""What people write out of habit, from other languages or from plain English, and what to write instead."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from lark import Token

_BLOCK = "a block is a `:` and indented lines"
_QUOTES = 'text goes in "double quotes"'
CHARACTERS = {
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`, or `!=` for “is not”",
    "~": "write `not`, or `!=` for “is not”",
    ";": "put each statement on a line of its own",
    "?": "write `A if CONDITION else B`",
    "^": "there are no powers: multiply with `*`",
    "$": "a name needs no sign before it",
    "@": "a name needs no sign before it",
    "\\": "a line goes on to the next only inside brackets",
    **dict.fromkeys("{}", _BLOCK),
    **dict.fromkeys("'‘’`", _QUOTES),
    **dict.fromkeys("–—−", "write `-`"),
    "×": "write `*`",
    "÷": "write `/`",
    "≤": "write `<=`",
    "≥": "write `>=`",
    "≠": "write `!=`",
    "…": "write `..`",
    "、": "write `,`",
}


class Habit(NamedTuple):
    """`pattern` is matched against a line's tokens, set apart by spaces, with `▸` before the one that does not fit.

    Its group `at` is what gets underlined, if not that token. `starts` are the kinds of line that it is looked for in.
    """

    pattern: str
    advice: str
    starts: tuple[str, ...] = ()


_TOP, _STATEMENT = ("top_line",), ("statement",)
_SECTION = "(?:options|components|terms|setup|flow|actions|triggers|scoring|display|translations)"
# With their likely misspellings.
_OF_TURNS = r"(\S+ ){0,2}▸?(t?urns?|tu?rns?|turs?|truns?|tunrs?)\b"
_MOVE = "write `move PIECES from ZONE to ZONE`, as in `move 2 of coin from box to each purse`"
_HABITS = (
    # Comments and operators
    Habit(r"^(?P<at>▸/ [/*]|▸?- -)", "a comment starts with `#`"),
    Habit(r"(?P<at>/ ▸/)", "`/` already divides and rounds down; a comment starts with `#`"),
    Habit(r"(?P<at>\* ▸\*)", "there are no powers: multiply with `*`"),
    Habit(r"(?P<at>▸\+ \+|\+ ▸\+)$", "write `+= 1`"),
    Habit(r"(?P<at>▸- -)$", "write `-= 1`"),
    Habit(r"(?P<at>▸(?P<sign>[*/%]) =)", "write it out: `x = x {sign} ...`"),
    Habit(r"(?P<at>(?P<sign>[=!]=) ▸=) ", "write `{sign}`"),
    Habit(r"(?P<at>< ▸>)", "write `!=`"),
    Habit(r"(?P<at>▸?= ▸?(?P<sign>[<>]))", "write `{sign}=`"),
    Habit(r"(?P<at>▸?: ▸?=)", "to give a value, write `=`", _STATEMENT),
    Habit(r"(?P<at>▸is (not )?empty)\b", "compare its count with 0, as in `count(deck) == 0`"),
    Habit(r"[=(] (?P<at>roll) ▸", "for a random number, write `random(1..6)`"),
    Habit(r"(?P<at>▸is not)\b", "to compare, write `!=`", ("statement", "term_line", "action_line", "case_row")),
    Habit(r"▸(is|equals)\b", "to compare, write `==`", ("statement", "term_line", "action_line", "case_row")),
    Habit(r"▸(AND|OR)\b", "the words of the language are in small letters"),
    Habit(r"▸mod\b", "the remainder is `%`"),
    Habit(r" [<>]=? [^:,()]*▸[<>]", "compare two things at a time, and join them with `and`"),
    Habit(r"(?P<at>\b\d+ \. ▸\d+)", "numbers are whole: count in a smaller unit, such as half points"),
    Habit(r"(?P<at>\.\. ▸\.)", "a range has two dots: `1..6`"),
    Habit(r"\bin \d+ ▸to\b", "a range is written `1..6`"),
    Habit(r"\. (?P<at>append|push|add) ▸\(", "add to a list with `+=`, and to a zone with `move`"),
    Habit(r"\. (?P<at>(?P<name>\w+)) ▸\(", "write `{name}(...)`, with the value inside the brackets"),
    # Statements
    Habit(r"^(?P<at>else ▸if|elsif|elseif)\b", "write `elif`"),
    Habit(r"^(?P<at>(?P<word>while|until)) ", "write `repeat {word}`", _STATEMENT),
    Habit(r"^(?P<at>loop|do|repeat) ▸?:", "write `repeat while CONDITION:`, or `repeat 3 times:`", _STATEMENT),
    Habit(r"^repeat (?!while|until).*▸:", "write `repeat 3 times:`, or `repeat while CONDITION:`", _STATEMENT),
    Habit(r"^(?P<at>unless) ", "write `if not`", _STATEMENT),
    Habit(r"^(?P<at>otherwise) ▸?:", "write `else:`", _STATEMENT),
    Habit(r"^(?P<at>foreach|for (each|every)) (?!in )", "write `for NAME in LIST:`", _STATEMENT),
    Habit(r"^for ▸\(", "write `for NAME in LIST:`; the numbers from 1 to 6 are `1..6`", _STATEMENT),
    Habit(r"▸(then|do)( :)?$|^(el)?if .*▸then\b", "write `:`", _STATEMENT),
    Habit(r"^(?P<at>var|const|local|int) ▸", "write `let`; a variable is declared under `components:`", _STATEMENT),
    Habit(r"^(?P<at>var|let|const|int|variable) ▸", "a variable is declared as `NAME = VALUE`", ("component_line",)),
    Habit(r"^(?P<at>set) \S+ ▸(to|=)", "a variable is changed by `NAME = VALUE`", _STATEMENT),
    Habit(r"^(?P<at>print|echo|log) ", 'write `say "..."`', _STATEMENT),
    Habit(r"^(?P<at>def|function|fn|func) ▸", "under `terms:`, write `NAME(VALUES) = ...` or `step NAME(VALUES):`"),
    Habit(r"^(?P<at>return) ", "a term is its value, as in `double(x) = 2 * x`; `end turn` leaves a turn"),
    Habit(r"^(?P<at>switch|match|case) ▸", "write `if` and `elif`, or a case table", _STATEMENT),
    Habit(r"^(?P<at>draw) ▸", "write `deal 1 from ZONE to ZONE`", _STATEMENT),
    Habit(rf"^(?P<at>take|give) (?!{_OF_TURNS}|▸?[-+=:.(\[]).*(▸| from | to )", _MOVE, _STATEMENT),
    Habit(r"^(?P<at>steal|transfer|place|send|get|gain|receive) ▸\w", _MOVE, _STATEMENT),
    Habit(r"^(?P<at>move all ▸?from)\b", "to move all that a zone holds, write `move ZONE to ZONE`"),
    Habit(r"^(move|deal|spend) .*▸(into|onto)\b", "write `to`"),
    Habit(r"^deal (up to )?\d+ ▸\w+ from", "only the number is needed, as in `deal 2 from deck`"),
    Habit(r"^deal (?!.* from ).*▸to\b", "say where from: `deal 2 from ZONE to ZONE`"),
    Habit(r"^choose \w+ ▸or\b", "put commas between the actions"),
    Habit(r"^choose \w+ ▸\(", "only the action is named here: the player picks its arguments"),
    Habit(r"▸wins?$", "write `end game won by PLAYER`", _STATEMENT),
    Habit(
        r"^(?P<at>discard|put|return|pay) ▸\w+( \. \w+)*$", "write `move ... to ZONE`, or declare a `step`", _STATEMENT
    ),
    # The file
    Habit(r'^(?P<word>game|library|example) ▸[^"]', 'the title goes in quotes: `{word} "..."`', _TOP),
    Habit(r"^players (▸[:=]|\d+ ▸(-|\.\.))", "write `players 2`, or `players 2 to 4`", _TOP),
    Habit(r"^(?P<at>replace) ▸players ", "leave it out: a variant's `players` line replaces the game's", _TOP),
    Habit(r"^▸(import|include|require)\b", "write `use`", _TOP),
    Habit(
        rf"^(?P<at>▸?{_SECTION}) ▸?:( ▸)?$",
        "a section starts at the margin",
        ("statement", "component_line", "term_line"),
    ),
    Habit(r"^(?P<at>▸?(piece|board|kind)) ▸?\w+ [:(]", "this belongs under `components:`", ("top_line", "statement")),
    Habit(
        r"^(?P<at>▸?\w+ ▸?: (bag|pile|row|slot)) of ",
        "a zone is declared under `components:`",
        ("top_line", "statement"),
    ),
    Habit(r"^▸(move|deal|shuffle|take|choose|if|for|repeat|phase)\b", "indent it under `setup:` or `flow:`", _TOP),
    Habit(r"^\w+ : (?P<at>\w+) ▸of ", "a zone is a `bag`, `pile`, `row` or `slot`", ("component_line",)),
    Habit(r"^(?P<at>when|at|after|before) ▸", "a trigger starts with its name: `NAME: when ...:`", ("trigger_line",)),
    Habit(r"^\w+ \( (secret )?\w+ ▸[:),]", "say what it is chosen from: `NAME in LIST`", ("action_line",)),
    Habit(r"^\w+( \( .*\))? ▸:", "a term is `NAME = VALUE`, and statements go in a `step NAME:`", ("term_line",)),
    Habit(
        r"▸:",
        "a place has no effect of its own: give it an action, or make the places faces of a `piece`",
        ("place_line",),
    ),
    Habit(r"^\w+ ▸:", "write `=`", ("option_line", "scoring_line")),
)


def advice_for(tokens: Sequence[Token], position: int, start: str) -> tuple[int, int, str] | None:
    """The first and last token of the habit that stopped a line at `position`, and the advice for it."""
    words = ['"' if token.type == "STRING" else str(token) for token in tokens] + [""]
    words[position] = "▸" + words[position]
    # Only the line's start and the place of the slip matter, and patterns are slow on a very long line.
    if position > 200:
        return None
    text = " ".join(words[: position + 20]).rstrip()
    for habit in _HABITS:
        if (not habit.starts or start in habit.starts) and (match := re.search(habit.pattern, text)):
            groups = match.groupdict()
            first, last = (text.count(" ", 0, at) for at in match.span("at")) if "at" in groups else (position,) * 2
            return first, min(last, len(tokens) - 1), habit.advice.format(**groups)
    return None
