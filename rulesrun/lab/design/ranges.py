"""The values that `tune` may give to an option."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from rulesrun_dsl.diagnostics import did_you_mean, wrong_setting
from rulesrun_dsl.english import listed
from rulesrun_dsl.model import types as t
from rulesrun_interpreter.game import Game

_RANGE = re.compile(r"(-?\d{1,18}) *(?:to|\.\.) *(-?\d{1,18})")


@frozen
class Axis:
    """`start` is the position of the value that the game has now, or else of the middle one."""

    name: str
    values: Sequence[int | str]
    start: int


def axes_of(game: Game, written: Sequence[str]) -> list[Axis]:
    """Each is `NAME`, `NAME=2..9` or `NAME=a,b,c`."""
    if not written:
        raise wrong_setting("there is nothing to tune", "Give `--option NAME`.", _choices(game))
    axes = [_axis(game, *map(str.strip, each.partition("="))) for each in written]
    for at, axis in enumerate(axes):
        if axis.name in [each.name for each in axes[:at]]:
            raise wrong_setting(f"`--option {axis.name}` is given twice")
    return axes


def with_values(game: Game, values: dict[str, int | str]) -> Game:
    settings = game.recipe.settings | {name: str(value) for name, value in values.items()}
    return Game(evolve(game.recipe, settings=settings).compile())


def _axis(game: Game, name: str, equals: str, given: str) -> Axis:
    option = game.program.options.get(name)
    if not option and "." not in name:
        raise wrong_setting(
            f"{game.title} has no option called `{name}`", did_you_mean(name, game.options), _choices(game)
        )
    if equals:
        values = _given(name, given)
        # The ends of a range, or all of a list: a wrong one gets the usual message, before any game is played.
        for value in (values[0], values[-1]) if isinstance(values, range) else values:
            with_values(game, {name: value})
    elif not (values := _declared(option.type) if option else ()):
        hint = f"Say which values to try, as in `--option {name}=1..10` or `--option {name}=2,5,8`."
        in_the_rules = f"Or give it one in the rules, as in `{name} = 5 (1 to 10)`."
        is_a_number = option and isinstance(option.type, t.Number)
        raise wrong_setting(f"`{name}` has no range to search", hint, in_the_rules * bool(is_a_number))
    now = game.options.get(name)
    now = ("yes" if now else "no") if isinstance(now, bool) else now
    is_among = isinstance(now, int if isinstance(values, range) else int | str) and now in values
    return Axis(name, values, values.index(now) if is_among else len(values) // 2)


def _declared(type: t.Type) -> Sequence[int | str]:
    if isinstance(type, t.Number) and type != t.NUMBER:
        return range(type.low, type.high + 1)
    if isinstance(type, t.Named):
        return list(type.domain.names)
    return ["no", "yes"] if type is t.TRUTH else []


def _given(name: str, text: str) -> Sequence[int | str]:
    if ends := _RANGE.fullmatch(text):
        if numbers := range(int(ends[1]), int(ends[2]) + 1):
            return numbers
        raise wrong_setting(f"`{name}={text}` has no values", "Put the lowest first.")
    # A comma inside brackets belongs to one value.
    words = list(dict.fromkeys(map(str.strip, re.split(r",(?![^\[]*\])", text))))
    if not all(words):
        raise wrong_setting(
            f"`{name}={text}` leaves a value empty", f"Write it as in `{name}=1..10` or `{name}=2,5,8`."
        )
    return sorted(map(int, words)) if all(re.fullmatch(r"-?\d{1,18}", word) for word in words) else words


def _choices(game: Game) -> str:
    return f"Its options are {listed(game.options, 'and', 50)}." if game.options else "It has no options."
