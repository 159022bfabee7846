"""A saved game's players, options and variants, under rules read afresh from the disk."""

from __future__ import annotations

import os
from contextlib import chdir, nullcontext

from attrs import frozen

from rulesrun.loading import disk, reference_to
from rulesrun.saves.save import Save
from rulesrun_dsl.compiler import compile_rules
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.files import Disk
from rulesrun_dsl.source import Source, Span
from rulesrun_interpreter.game import Game


def under_rules(save: Save, rules: str, *, trace: bool = False) -> Game:
    """The variant files stay those that the save carries."""
    recipe, reference = save.recipe, reference_to(rules)
    finder = _KeptVariants(disk(), save)
    return Game(compile_rules(finder, reference, recipe.players, recipe.settings, recipe.variants), trace=trace)


def under_edited_files(save: Save, *, trace: bool = False) -> Game:
    """Every file that the game was started from, as it is now."""
    recipe = save.recipe
    with chdir(save.folder) if os.path.isdir(save.folder) else nullcontext():
        checked = compile_rules(disk(), recipe.reference, recipe.players, recipe.settings, recipe.variants)
    return Game(checked, trace=trace)


@frozen
class _KeptVariants:
    disk: Disk
    save: Save

    def find(self, reference: str, beside: Source | None, span: Span) -> Source:
        recipe = self.save.recipe
        if beside is None and reference in recipe.variants:
            return recipe.bundle.find(reference, beside, span)
        try:
            return self.disk.find(reference, beside, span)
        except RulesError:
            if beside is None or reference not in recipe.bundle.links.get(beside.name, {}):
                raise
            return recipe.bundle.find(reference, beside, span)
