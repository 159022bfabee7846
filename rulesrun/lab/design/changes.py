"""Which rules a change touches, read from the two games' text, so that the lab can ask whether the bots met them."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from rulesrun_dsl import syntax as s
from rulesrun_dsl.merging.variants import Rules
from rulesrun_interpreter.game import Game


@frozen
class Touched:
    """Names in the changed game. The `new` ones are not in the game as it was."""

    actions: list[str]
    faces: list[str]
    triggers: list[str]
    new: frozenset[str]


def touched(base: Game, changed: Game) -> Touched:
    """What is new, is written otherwise, or uses an option or a term that is."""
    before, after = base.checked.rules, changed.checked.rules
    altered = {name for name, value in changed.options.items() if base.options.get(name) != value}
    while more := {*_differing(before.terms, after.terms, altered)} - altered:
        altered |= more
    faces, old_faces = _faces(after), _faces(before)
    settings = changed.recipe.settings.items() - base.recipe.settings.items()
    set_faces = [name for key, _ in sorted(settings) if (name := key.partition(".")[0]) in faces]
    actions, old_actions = after.asked | after.actions, before.asked | before.actions
    return Touched(
        _differing(old_actions, actions, altered),
        list(dict.fromkeys(_differing(old_faces, faces, altered) + set_faces)),
        _differing(before.triggers, after.triggers, altered),
        frozenset({*actions, *faces, *after.triggers} - {*old_actions, *old_faces, *before.triggers}),
    )


def _faces(rules: Rules) -> dict[str, s.Node]:
    return {name: row for rows in rules.rows.values() for name, row in rows.items()}


def _differing(before: Mapping[str, s.Node], after: Mapping[str, s.Node], altered: set[str]) -> list[str]:
    return [name for name, node in after.items() if before.get(name) != node or _names(node) & altered]


def _names(node: s.Node) -> set[str]:
    return {each.text for each in s.descendants(node) if isinstance(each, s.Name)}
