"""Mangle real rules files, by characters, tokens and lines, and hold that each result is a game or a located error."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from functools import cache
from random import Random

from rulesrun import Game, IllegalMove, RulesError, shipped_games
from rulesrun.testing.pieces import check_conservation
from rulesrun.testing.random_games import play_at_random
from rulesrun_dsl.formatting import formatted
from rulesrun_dsl.parsing import parse_file
from rulesrun_dsl.source import Source
from rulesrun_interpreter.examples.runner import run_examples
from tests.hardening.invariants import hold_memory
from tests.hardening.outcomes import NAME, checked_text, hold_located
from tests.hardening.programs.games import game_text
from tests.language.cases import playable_cases

_LONGEST_WITH_EXAMPLES = 2500
_TOKEN = re.compile(r'"[^"\n]*"|\w+|[=!<>+-]=|\.\.|\S')
_CHARACTERS = [
    *"()[]{}\"'#:,.=+-*/%<>!\\_ \t\n\r09azAZ",
    *"\0\x1b\x7f\x0b\x0c\x85\xa0\u2028\u202e\u200d\u0301\ufeff\u3000\ud800“”’：（é한ก²٣½ßİ😀",
    *("{{", "}}", "{}", "##", "\n    ", "9" * 19, "9" * 20, "(" * 120),
]
_VALUES = [
    *("0", "1", "-1", "2", "33", "10000", "9223372036854775807", "(-9223372036854775807 - 1)", "yes", "none", "me"),
    *("[]", "[[]]", "[none]", "[[1], []]", "[me, none]", "(1..0)", "box", "Player", "p1", "others", "next_player"),
    *("north", "Direction", "first([])", "min([])", "random(1..2)", "random(Player)", "(0 of [])", "[x for x in []]"),
]
_WRAPPERS = [
    *("[_]", "[_, _]", "[_, none]", "(_ if yes else none)", "(none if p1.eliminated else _)", "(2 of _)", "(_ + _)"),
    *("(_ - _)", "(_ == _)", "(_ in _)", "(_ within _)", "(_.._)", "_[1]", "_.number", "[x for x in _]", "each _"),
    *("[x in _ by most x]", "count(_, _)", "position(_, _)", "reachable(x from _ through _)", "([] + _)", "(_ + [])"),
    *(f"{name}(_)" for name in ["count", "sum", "min", "any", "all", "first", "last", "top", "sole", "distinct"]),
    *(f"{name}(_)" for name in ["reversed", "random", "clockwise", "abs", "copies", "parts", "neighbours"]),
]


@cache
def corpus() -> list[list[str]]:
    """The shipped games and the language's tests, without comments and blank lines."""
    games = [path.read_text(encoding="utf-8") for path in shipped_games().values()]
    return [[_bare(text) for text in texts] for texts in (games, [case.text for case in playable_cases()]) if texts]


def _bare(text: str) -> str:
    return "".join(f"{line}\n" for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#"))


def _original(random: Random) -> str:
    draw = random.random()
    return game_text(random.randrange(1000)) if draw < 0.1 else random.choice(corpus()[0 if draw < 0.3 else -1])


def mangled(seed: int) -> str:
    """For the parser: several changes of any sort, in a stretch of a file."""
    random = Random(seed)
    text = _original(random)
    tops = re.split(r"(?m)^(?=\S)", text)
    text = "".join([tops[1], *random.sample(tops, min(len(tops), 2))])[:2500] if len(text) > 2500 else text
    for _ in range(random.randint(1, 8)):
        text = random.choice([_by_character, _by_character, _by_token, _by_line])(random, text or " ")
    return text


def reworded(seed: int) -> str:
    """For the checker: a change or two, after which the file still parses."""
    random = Random(seed)
    text = _original(random)
    text = re.sub(r"(?m)^example .*\n(?: .*\n)*", "", text) if len(text) > _LONGEST_WITH_EXAMPLES else text
    tops = re.split(r"(?m)^(?=\S)", text)
    for at in random.choices(range(len(tops)), [len(top) for top in tops], k=random.choice([1, 1, 1, 2, 3])):
        tries = (random.choice([_by_value, _by_value, _by_token, _by_line])(random, tops[at]) for _ in range(5))
        tops[at] = next((top for top in tries if top != tops[at] and not parse_file(Source(NAME, top))[1]), tops[at])
    return "".join(tops)


def _by_character(random: Random, text: str) -> str:
    at, character = random.randrange(len(text)), random.choice(_CHARACTERS)
    ways = [
        character + text[at:],
        character + text[at + 1 :],
        text[at + random.randint(1, 5) :],
        text[max(0, at - 3) :],
    ]
    return text[:at] + ("" if random.random() < 0.03 else random.choice(ways))


def _by_token(random: Random, text: str) -> str:
    tokens = list(_TOKEN.finditer(text))
    if not tokens:
        return text
    token, other = random.choice(tokens), random.choice(tokens)[0]
    alike = [each[0] for each in tokens if each[0].isidentifier() == token[0].isidentifier()]
    new = random.choice(["", other, f"{other} {token[0]}", random.choice(alike), random.choice(alike)])
    return text[: token.start()] + new + text[token.end() :]


def _by_value(random: Random, text: str) -> str:
    """Another value where one is likely to stand: after a sign, or after a word that leads to one."""
    before = r"(?:[=(\[,+*{<>-] ?|\b(?:in|to|from|of|if|by|with|where|move|spend|show|require|until|as|deal|award) )"
    values = list(re.finditer(rf"{before}(\w+(?:\.\w+)*(?:\([^()\n]*\))?)", text))
    if not values:
        return text
    value = random.choice(values)
    other = random.choice([random.choice(values)[1], random.choice(_VALUES)])
    wrapped = re.sub("_", lambda _: random.choice([value[1], value[1], other]), random.choice(_WRAPPERS))
    return text[: value.start(1)] + random.choice([other, wrapped]) + text[value.end(1) :]


def _by_line(random: Random, text: str) -> str:
    lines = text.split("\n")
    at = random.randrange(len(lines))
    line, other = lines[at], random.choice(lines if random.random() < 0.8 else _original(random).split("\n"))
    moved = line[: len(line) - len(line.lstrip())] + other.lstrip()
    ways = [[], [line, line], [moved], [moved, line], [moved, line], [f"    {line}"], [line.removeprefix("    ")]]
    lines[at : at + 1] = random.choice(ways)
    return "\n".join(lines)


def hold_parsed(text: str) -> Counter[str]:
    source = Source(NAME, text)
    problems = parse_file(source)[1]
    if problems:
        hold_located(RulesError(problems))
        return Counter(refused=1)
    assert not parse_file(Source(NAME, formatted(source)))[1], "formatting breaks a file"
    return Counter(parsed=1)


def hold_checked(text: str) -> Counter[str]:
    try:
        game = Game(checked_text(text))
    except RulesError as error:
        hold_located(error)
        return Counter(refused=1)
    played = play_at_random(game, 0, 25, narrating=True)
    try:
        if state := played.last:
            check_conservation(state)
            hold_memory(state, 0)
            for move in state.moves()[:3]:
                with suppress(IllegalMove):
                    state.parse(f"{move} 1")
            state.log(0), state.view(0), state.breakdown(0), state.winners, state.measures(), state.estimates()
            state.sample(0, 0).playout(0, 5)
        if played.error:
            raise played.error
    except RulesError as error:
        hold_located(error)
        return Counter({"stopped in play": 1})
    for result in run_examples(game):
        if result.failures:
            hold_located(RulesError(result.failures))
    return Counter(played=1)
