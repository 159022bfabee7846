"""Narrated sentences, joined into the lines of a story."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import define

from rulesrun.presentation.ink import DIM, Ink, ink, joined
from rulesrun.presentation.look import Look
from rulesrun.presentation.scene import Scores, Told
from rulesrun.presentation.second_person import YOU, as_object, capitalised, plural_verbs, without_repeats
from rulesrun.presentation.sentences import in_a_list, trc_ink
from rulesrun_dsl.wording import trc

_THEN = ink(" → ", DIM)


@define
class Sentence:
    """With no seats, the one clause is the whole of it. Without a verb, the first clause is a move as it is typed.

    `listed` is how its move stands in a run of moves. One that `is_aside` tells of what such a move led to.
    One that `is_said` is in the rules' own words.
    """

    seats: list[int]
    clauses: list[Ink]
    has_verb: bool = True
    listed: Ink | None = None
    is_aside: bool = False
    is_said: bool = False
    scores: Scores | None = None


def lines_of(sentences: Sequence[Sentence], look: Look) -> Iterator[Told]:
    """Moves that are `listed` share a line, up to the first thing that is no part of any of them."""
    plain: list[Sentence] = []
    run: list[Sentence] = []
    for sentence in [*sentences, None]:
        if sentence and (sentence.listed is not None or (run and sentence.is_aside)):
            run.append(sentence)
            continue
        if not any(each.listed for each in run):
            plain += run
        else:
            closing = sentence if sentence and sentence.is_said else None
            yield from _one_by_one(plain, look)
            yield _run(run, closing, look)
            plain, sentence = [], None if closing else sentence
        run = []
        plain += [sentence] if sentence else []
    yield from _one_by_one(plain, look)


def _run(run: Sequence[Sentence], closing: Sentence | None, look: Look) -> Told:
    line = Ink()
    for each in run:
        if each.listed:
            move = Sentence(each.seats, [each.listed.glued(), *each.clauses[1:]], has_verb=False)
            line = joined([line, worded(move, look).unstopped()], _THEN)
        elif each.listed is None or len(each.clauses) > 1:
            line = joined([line, ("(" + worded(each, look).unstopped() + ")").styled(DIM)])
    seats = dict.fromkeys(seat for each in run for seat in each.seats)
    return Told(joined([line + ".", worded(closing, look) if closing else ""]), tuple(seats), stands_alone=True)


def _one_by_one(sentences: Sequence[Sentence], look: Look) -> Iterator[Told]:
    """Players who do just the same share a sentence."""
    kept: list[Sentence] = []
    for each in sentences:
        last = kept[-1] if kept else None
        is_the_same = last and last.seats and each.seats and each.clauses[:1] == each.clauses == last.clauses
        if last and is_the_same and each.seats[0] not in last.seats:
            last.seats += each.seats
        else:
            kept.append(each)
    return (Told(worded(each, look), tuple(each.seats), each.scores) for each in kept)


def worded(sentence: Sentence, look: Look) -> Ink:
    if not sentence.seats:
        return capitalised(sentence.clauses[0])
    first, *others = map(look.player, sentence.seats)
    typed = sentence.clauses[: not sentence.has_verb]
    clauses = without_repeats(sentence.clauses[len(typed) :])
    if others or first.text == YOU:
        clauses = list(map(plural_verbs, clauses))
    who, deeds = in_a_list(each.glued() for each in (first, *map(as_object, others))), in_a_row([*typed, *clauses])
    if sentence.has_verb:
        return trc_ink("a sentence made of clauses", "{who} {clauses}.", who=who, clauses=deeds)
    return trc_ink("a move as it is typed, and then clauses", "{who}: {clauses}.", who=who, clauses=deeds)


def in_a_row(clauses: Sequence[Ink]) -> Ink:
    return joined(clauses, trc("between the clauses of a sentence", ", "))
