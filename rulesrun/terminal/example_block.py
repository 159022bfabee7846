"""The position at the table, written as an `example` that is known to arrive at it."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from itertools import groupby

from rulesrun.terminal.match import Match
from rulesrun_dsl import syntax as s
from rulesrun_dsl.files import is_rules_file
from rulesrun_dsl.model import types as t
from rulesrun_dsl.model.stores import Owner, Store, Zone
from rulesrun_dsl.parsing import parse_file
from rulesrun_dsl.source import Source
from rulesrun_interpreter.examples.runner import run_example
from rulesrun_interpreter.game import game_of
from rulesrun_interpreter.play.state import State

_INDENT = " " * 4
_FURTHEST_BACK = 12


def example_block(match: Match, title: str) -> str:
    """`given` cannot enter the middle of a turn, so it may give an earlier position and the moves since.

    Where it can give none, the seed and all the moves lead there.
    """
    now = match.state.decisions
    # The numbers of a growing board's places depend on the order of play.
    for start in () if match.game.program.growths else range(now, max(-1, now - _FURTHEST_BACK), -1):
        text = _written(match, title, list(_given(match.before(start))), start)
        if _arrives(text, match.state):
            return text
    return _written(match, title, [], 0)


def _written(match: Match, title: str, given: list[str], start: int) -> str:
    game, recipe = match.game, match.game.recipe
    lines = [f"players {game.players}", f"seed {match.seed % 2**64}"]
    for variant in recipe.variants:
        lines.append(f"# needs the variant in {variant}" if is_rules_file(variant) else f"with variant {variant}")
    for name, text in recipe.settings.items():
        option = game.program.options.get(name)
        lines.append(f"with {name} = {t.spell(option.type, option.value) if option else text}")
    lines += given
    lines += [f"p{made.seat + 1}: {made.move}" for made in match.course.decisions[start:]]
    lines.append(f"expect to_move == p{(match.state.to_move or 0) + 1}")
    heading = 'example "{}":'.format(title.translate(str.maketrans('"“”', "'''")))
    return "\n".join([heading, *(_INDENT + line for line in lines)])


def _given(state: State) -> Iterator[str]:
    program, snapshot = state.game.program, state.snapshot()
    yield f"given {state.phase + ', ' if state.phase else ''}p{(state.to_move or 0) + 1} to move:"
    for store in program.stores.values():
        values = []
        for owners in store.owner_names():
            value = snapshot[store.name]
            for owner in owners:
                value = value[owner]
            values.append((_target(store, owners), _spelt(value, isinstance(store, Zone))))
        usual = max((value for _, value in values), key=[value for _, value in values].count)
        if store.owners and (is_usual := [value == usual for _, value in values]).count(True) > max(
            1, len(values) // 3
        ):
            others = (each for each, alike in zip(values, is_usual, strict=True) if not alike)
            values = [(f"each {store.name}", usual), *others]
        for target, value in values:
            yield from textwrap.wrap(f"{target} = {value}", 112, initial_indent=_INDENT, subsequent_indent=2 * _INDENT)
    for line in program.awards:
        for seat, points in enumerate(state.breakdown()[line]):
            if points:
                yield f"{_INDENT}p{seat + 1}.score.{line} = {points}"


def _target(store: Store, owners: tuple[str, ...]) -> str:
    names = [_place(owner, name) for owner, name in zip(store.owners, owners, strict=True)]
    return ".".join([*names[:1], store.name]) + "".join(f"[{name}]" for name in names[1:])


def _place(owner: Owner, name: str) -> str:
    return f"{t.bare_name(owner.type)}[{name}]" if name.isdigit() else name


def _spelt(value: object, is_zone: bool = False) -> str:
    if not isinstance(value, list):
        return t.spell(t.TRUTH, value) if value is None or isinstance(value, bool) else str(value)
    runs = [(each, len(list(run))) for each, run in groupby(value)] if is_zone else [(each, 1) for each in value]
    return "[" + ", ".join(f"{count} of " * (count > 1) + _spelt(each) for each, count in runs) + "]"


def _arrives(text: str, state: State) -> bool:
    file, problems = parse_file(Source("example", text))
    if problems or not isinstance(example := file.body[0], s.Example):
        return False
    result = run_example(example, lambda *_: game_of(state))
    return not result.failures and result.state is not None and _position(result.state) == _position(state)


def _position(state: State) -> object:
    return state.snapshot(), state.scores, state.phase, state.to_move, state.moves()
