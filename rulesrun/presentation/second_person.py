"""Reword styled lines to tell a player what they did themselves: rules and `display` speak of players by name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from rulesrun.presentation.ink import Ink, ink
from rulesrun.presentation.sentences import in_a_list
from rulesrun_dsl.english import plain_verb

YOU = "You"
_VERB_AFTER = r"({})([a-z]+s)\b(?! (?:are|were|have|go)\b)"
_VERB, _LATER_VERB = re.compile(_VERB_AFTER.format("^ ?|, and ")), re.compile(_VERB_AFTER.format(", and "))


def plural_verbs(text: Ink) -> Ink:
    """`rolls a 1, and loses 5` as it follows `You`, or several names."""
    if not text:
        return text
    (first, style), *rest = text.runs
    later = ((part if own else _LATER_VERB.sub(_plain, part), own) for part, own in rest)
    return Ink(((_VERB.sub(_plain, first), style), *later))


def _plain(found: re.Match[str]) -> str:
    return found[1] + plain_verb(found[2])


def without_repeats(clauses: Sequence[Ink]) -> list[Ink]:
    """`takes 2 red, takes 1 coin` becomes `takes 2 red and 1 coin`."""
    kept = []
    for verb, run in groupby(clauses, lambda clause: clause.text.partition(" ")[0]):
        alike = list(run)
        if not (verb.isascii() and verb.isalpha()):
            # Only English has its verb first.
            kept += alike
            continue
        objects = [rest for clause in alike if (rest := clause.cut(ink(verb).width + 1)[1])]
        if len(objects) > 1 and len(set(objects)) == 1:
            objects = [objects[0] + (" twice" if len(objects) == 2 else f" {len(objects)} times")]
        kept += [f"{verb} " + in_a_list(objects)] if len(alike) > 1 and objects else alike
    return kept


def possessive(name: Ink) -> Ink:
    return ink("your") if name.text == YOU else name + "'s"


def as_object(name: Ink) -> Ink:
    return ink("you", name.runs[0][1]) if name.text == YOU else name


def capitalised(line: Ink) -> Ink:
    """Only our own words: the name of a piece or a place stays as it is typed."""
    if line.text.startswith(("the ", "your ", "some ", "each ")):
        (first, style), *rest = line.runs
        return Ink(((first[0].upper() + first[1:], style), *rest))
    return line


def uncapitalised(line: Ink) -> Ink:
    if line.text.startswith(("The ", "You ", "Your ", "Some ", "Each ", "Dealt ", "Back ", "Shown ")):
        (first, style), *rest = line.runs
        return Ink(((first[0].lower() + first[1:], style), *rest))
    return line
