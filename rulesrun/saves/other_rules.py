"""A saved game's players, options and variants, under rules read afresh from the disk."""

from __future__ import annotations

import os
from contextlib import chdir, nullcontext

from attrs import evolve, frozen

from rulesrun.loading import disk, reference_to, shipped_games
from rulesrun.saves.save import Save
from rulesrun_dsl.compiler import compile_rules
from rulesrun_dsl.diagnostics import RulesError
from rulesrun_dsl.files import SUFFIX, Disk, is_rules_file
from rulesrun_dsl.merging.layers import Stack
from rulesrun_dsl.source import Source, Span
from rulesrun_dsl.syntax import Header
from rulesrun_interpreter.game import Game


def under_rules(save: Save, rules: str, *, trace: bool = False) -> Game:
    """`rules` takes the place of the game; or of one of the save's variant files, if it has its name or title."""
    recipe, fresh = save.recipe, reference_to(rules)
    if fresh.isidentifier() and fresh not in shipped_games():
        fresh += SUFFIX
    header = Stack(disk()).open(fresh)[1] if any(is_rules_file(each) for each in recipe.variants) else None
    variants = [fresh if header and _is_edit_of(save, each, fresh, header) else each for each in recipe.variants]
    reference = recipe.reference if fresh in variants and is_rules_file(fresh) else fresh
    finder = _OneFileAfresh(disk(), save, fresh)
    return Game(
        compile_rules(finder, reference, recipe.players, recipe.settings, variants, recipe.edition), trace=trace
    )


def _is_edit_of(save: Save, variant: str, fresh: str, header: Header) -> bool:
    if header.kind != "variant" or not is_rules_file(variant):
        return False
    kept = Stack(save.recipe.bundle).open(variant)[1]
    return os.path.basename(variant) == os.path.basename(fresh) or kept.title.value == header.title.value


def under_edited_files(save: Save, *, trace: bool = False, is_trusted: bool = False) -> Game:
    """Every file that the game was started from, as it is now. A save that is not trusted names only rules files."""
    recipe, files = save.recipe, evolve(disk(), only_rules_files=not is_trusted)
    with chdir(save.folder) if os.path.isdir(save.folder) else nullcontext():
        checked = compile_rules(
            files, recipe.reference, recipe.players, recipe.settings, recipe.variants, recipe.edition
        )
    return Game(checked, trace=trace)


@frozen
class _OneFileAfresh:
    """Of the files that the user named, all but one are the save's. What they bring in is read afresh, if it can be."""

    disk: Disk
    save: Save
    fresh: str

    def find(self, reference: str, beside: Source | None, span: Span) -> Source:
        recipe = self.save.recipe
        if beside is None and reference != self.fresh:
            return recipe.bundle.find(reference, beside, span)
        try:
            return self.disk.find(reference, beside, span)
        except RulesError:
            if beside is None or reference not in recipe.bundle.links.get(beside.name, {}):
                raise
            return recipe.bundle.find(reference, beside, span)
